// The library's own heap, which its host does not see. A compilation makes
// thousands of small objects, walks them in the order of their making, and
// frees them all. So a thread hands out the bytes of one slab in order, and a
// slab is used again when all that was in it has been freed, by any thread.
// What is too large for a slab, or finds none free, comes from libc.

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemAlloc.h"

#include <atomic>
#include <bit>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <sys/mman.h>
#include <utility>

namespace {

constexpr size_t Alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

/// Only the pages that are used take memory. Empty if the system refuses.
std::span<char> reserve(size_t Bytes) {
  constexpr size_t HugePage = 2 << 20;
  size_t Mapped = Bytes + HugePage;
  void *Start = mmap(nullptr, Mapped, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Start == MAP_FAILED)
    return {};
  madvise(std::align(HugePage, Bytes, Start, Mapped), Bytes, MADV_HUGEPAGE);
  return {static_cast<char *>(Start), Bytes};
}

template <size_t SlabBytes, size_t NumSlabs, size_t LargestBlock> class Slabs {
public:
  /// Null if it has no room.
  static void *allocate(size_t Bytes) {
    if (Bytes > LargestBlock)
      return nullptr;
    Bytes = llvm::alignToPowerOf2(Bytes + !Bytes, Alignment);
    Cursor &Own = Current;
    if (Bytes > Own.Room && !takeSlab())
      return nullptr;
    ++Own.Blocks;
    Own.Room -= Bytes;
    return std::exchange(Own.Next, Own.Next + Bytes);
  }
  static bool holds(const void *Block) {
    return offsetOf(Block) < Memory.size();
  }
  static void release(const void *Block) {
    changeCount(offsetOf(Block) / SlabBytes, -1);
  }

private:
  static constexpr size_t WordBits = 64;
  static_assert(NumSlabs % WordBits == 0);

  struct Cursor {
    char *Next;
    size_t Room;
    uint32_t Slab;
    int32_t Blocks;
    bool ThreadHasEnded;
  };
  struct AtThreadEnd {
    ~AtThreadEnd() {
      leaveSlab();
      Current.ThreadHasEnded = true;
    }
  };

  static size_t offsetOf(const void *Block) {
    return uintptr_t(Block) - uintptr_t(Memory.data());
  }
  static void changeCount(size_t Slab, int32_t Change) {
    if (Counts[Slab].fetch_add(Change, std::memory_order_acq_rel) == -Change)
      Taken[Slab / WordBits].fetch_and(~(uint64_t(1) << Slab % WordBits),
                                       std::memory_order_release);
  }
  static void leaveSlab() {
    if (const Cursor Old = std::exchange(Current, {}); Old.Next)
      changeCount(Old.Slab, Old.Blocks);
  }
  /// The first that is free, which is the likeliest to be in the cache.
  [[gnu::noinline]] static bool takeSlab() {
    if (Memory.empty() || Current.ThreadHasEnded)
      return false;
    thread_local const AtThreadEnd Guard;
    leaveSlab();
    for (size_t Index = 0; Index != std::size(Taken); ++Index) {
      for (uint64_t Seen = Taken[Index].load(std::memory_order_relaxed);
           ~Seen;) {
        const unsigned Bit = std::countr_one(Seen);
        if (!Taken[Index].compare_exchange_weak(Seen, Seen | uint64_t(1) << Bit,
                                                std::memory_order_acquire))
          continue;
        const uint32_t Slab = Index * WordBits + Bit;
        Current = {&Memory[Slab * SlabBytes], SlabBytes, Slab};
        return true;
      }
    }
    return false;
  }

  /// Empty for the static constructors that run before this one.
  static inline const std::span<char> Memory = reserve(NumSlabs * SlabBytes);
  static inline std::atomic<uint64_t> Taken[NumSlabs / WordBits];
  /// Of the blocks in use. A thread adds its own when it leaves the slab, so
  /// until then the count only falls from zero.
  static inline std::atomic<int32_t> Counts[NumSlabs];
  static inline thread_local Cursor Current;
};

/// Apart, so that arrays do not lie between the instructions of a function.
using Objects = Slabs<32 << 10, 1024, 1 << 10>;
using Arrays = Slabs<256 << 10, 128, 128 << 10>;

void *allocate(size_t Bytes) {
  void *Block = Objects::allocate(Bytes);
  return Block ? Block : Arrays::allocate(Bytes);
}

/// A block of malloc's has its size before it, for realloc.
size_t &sizeOf(void *Block) { return static_cast<size_t *>(Block)[-1]; }

} // namespace

// LLVM's containers call malloc. The linker's --wrap gives these their names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void *__real_malloc(size_t Bytes);
void *__real_realloc(void *Old, size_t Bytes);
void __real_free(void *Block);

void *__wrap_malloc(size_t Bytes) {
  // The end of a slab is the start of the next, so no block may be empty.
  auto *Start = static_cast<char *>(
      allocate(llvm::SaturatingAdd(Bytes + !Bytes, Alignment)));
  if (!Start)
    return __real_malloc(Bytes);
  sizeOf(Start + Alignment) = Bytes;
  return Start + Alignment;
}

void __wrap_free(void *Block) {
  if (Objects::holds(Block))
    Objects::release(Block);
  else if (Arrays::holds(Block))
    Arrays::release(Block);
  else
    __real_free(Block);
}

void *__wrap_realloc(void *Old, size_t Bytes) {
  if (!Objects::holds(Old) && !Arrays::holds(Old))
    return __real_realloc(Old, Bytes);
  void *New = __wrap_malloc(Bytes);
  if (New) {
    std::memcpy(New, Old, std::min(Bytes, sizeOf(Old)));
    __wrap_free(Old);
  }
  return New;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

void *operator new(size_t Bytes) {
  void *Block = allocate(Bytes);
  return Block ? Block : llvm::safe_malloc(Bytes);
}

void *operator new(size_t Bytes, std::align_val_t Wanted) {
  if (size_t(Wanted) <= Alignment)
    return operator new(Bytes);
  void *Block = nullptr;
  if (posix_memalign(&Block, size_t(Wanted), Bytes))
    llvm::report_bad_alloc_error("Allocation failed");
  return Block;
}

void operator delete(void *Block) noexcept { __wrap_free(Block); }

void operator delete(void *Block, size_t) noexcept { operator delete(Block); }

void operator delete(void *Block, std::align_val_t) noexcept {
  operator delete(Block);
}

void operator delete(void *Block, size_t, std::align_val_t) noexcept {
  operator delete(Block);
}
