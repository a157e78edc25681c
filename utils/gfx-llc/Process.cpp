#include "Process.h"

#include "llvm/Support/ErrorHandling.h"

#include <algorithm>
#include <csignal>
#include <malloc.h>
#include <memory>
#include <string_view>
#include <sys/mman.h>
#include <tuple>
#include <unistd.h>
#include <vector>

namespace gfxgen {
namespace {

/// A sanitizer has a heap and signal stacks of its own, and reserves terabytes.
constexpr bool IsSanitized = GFXGEN_SANITIZED;
constexpr size_t GuardStackBytes = 1 << 16;
/// Many times what any sound input takes.
constexpr size_t ReaderBytes = size_t(1536) << 20, ReaderBytesPerByte = 1000;
constexpr size_t UsualBytesPerByte = 128, MostAdvisedBytes = size_t(4) << 30;
constexpr size_t HugePage = 2 << 20, ThreadHeapBytes = 64 << 20;
/// MADV_POPULATE_WRITE, which older headers lack: one call in place of a fault
/// for each page.
constexpr int PopulateForWriting = 23;

[[noreturn]] void fail(std::string_view Message) {
  std::ignore = write(STDERR_FILENO, Message.data(), Message.size());
  _exit(1);
}

void handleFaultsWith(void (*Handler)(int)) {
  struct sigaction Action{};
  Action.sa_handler = Handler;
  Action.sa_flags = SA_ONSTACK;
  for (const int Signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP})
    sigaction(Signal, &Action, nullptr);
}

/// The advice outlives the blocks, which are never touched.
void adviseHeap(size_t NumBlocks, size_t BlockBytes, int Advice) {
  std::vector<std::unique_ptr<char, decltype(&free)>> Blocks;
  Blocks.reserve(NumBlocks);
  while (!IsSanitized && Blocks.size() != NumBlocks) {
    char *Block = static_cast<char *>(malloc(BlockBytes));
    if (!Block)
      return;
    Blocks.emplace_back(Block, &free);
    const size_t IntoPage = reinterpret_cast<uintptr_t>(Block) % getpagesize();
    madvise(Block - IntoPage, BlockBytes + IntoPage, Advice);
  }
}

} // namespace

void tuneHeap() {
  mallopt(M_TOP_PAD, 2 * HugePage);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  llvm::install_out_of_memory_new_handler();
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    fail("gfx-llc: error: out of memory: the input is too large, or damaged\n");
  });
}

void expectInput(size_t InputBytes) {
  constexpr size_t BlockBytes = 4 * HugePage;
  const size_t Bytes =
      std::min(InputBytes * UsualBytesPerByte, MostAdvisedBytes);
  // With a pad as large as a thread's heap, glibc unmaps none of them.
  if (Bytes >= ThreadHeapBytes)
    mallopt(M_TOP_PAD, ThreadHeapBytes);
  if (Bytes < BlockBytes)
    adviseHeap(1, Bytes / 3, PopulateForWriting);
  else
    adviseHeap(Bytes / BlockBytes, BlockBytes, MADV_HUGEPAGE);
}

ReaderGuard::ReaderGuard(size_t InputBytes) {
  getrlimit(RLIMIT_DATA, &Memory);
  rlimit Lower = Memory;
  Lower.rlim_cur = std::min<rlim_t>(
      Memory.rlim_cur, ReaderBytes + ReaderBytesPerByte * InputBytes);
  if (!IsSanitized)
    setrlimit(RLIMIT_DATA, &Lower);
  coverThread();
  handleFaultsWith([](int) {
    fail("gfx-llc: error: the input is damaged or nested too deeply: LLVM's "
         "reader failed on it\n");
  });
}

ReaderGuard::~ReaderGuard() {
  handleFaultsWith(SIG_DFL);
  setrlimit(RLIMIT_DATA, &Memory);
}

void ReaderGuard::coverThread() {
  thread_local const auto Stack =
      std::make_unique_for_overwrite<char[]>(GuardStackBytes);
  const stack_t Alternate{Stack.get(), 0, GuardStackBytes};
  if (!IsSanitized)
    sigaltstack(&Alternate, nullptr);
}

} // namespace gfxgen
