// Global memory, made page by page as it is touched, and the record of who
// touched each byte that finds data races.

#ifndef GFXSIM_MEMORY_H
#define GFXSIM_MEMORY_H

#include "Numbers.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <bitset>
#include <functional>
#include <memory>
#include <vector>

namespace gfxsim {

enum class Access : U8 { Load, Store, Atomic };

/// A work-item at a point in time. Barriers, and the start of each group,
/// begin a new epoch.
struct Accessor {
  static constexpr U16 Several = 0xffff;
  U32 Epoch = 0;
  U16 Item = 0;
};

/// The last accesses to one byte.
class ByteHistory {
public:
  /// Records an access and says whether it races with an earlier one. Epochs
  /// below GroupStart belong to other groups, which no barrier orders.
  bool races(Access Kind, Accessor Who, U32 GroupStart, bool ChangesValue);

private:
  Accessor Last[3];
};

class Memory {
public:
  static constexpr unsigned PageSize = 256;

  struct Page {
    U8 Bytes[PageSize];
    bool Stored = false;
    /// Stored since the scalar cache was last invalidated.
    std::bitset<PageSize> Stale;
    /// The bytes that belong to some region, and those that may be written.
    std::bitset<PageSize> Mapped, Writable;
    std::unique_ptr<ByteHistory[]> History;
    /// For each word, the last wave that updated it atomically.
    std::unique_ptr<Accessor[]> Updaters;
  };

  /// Gives the word at an aligned address that no region covers.
  using Background = std::function<U32(U64)>;

  explicit Memory(U64 JunkSeed) : JunkSeed(JunkSeed) {}

  enum class Rest { Zeros, Junk };
  /// Content, which must outlive the memory, may be shorter than Size.
  void map(U64 Address, U64 Size, llvm::ArrayRef<U8> Content, Rest Fill,
           bool Writable) {
    Regions.push_back({Address, Size, Content, Fill, Writable});
  }
  /// Makes every address outside the regions readable and writable.
  void mapEverything(Background Content) { Everywhere = std::move(Content); }

  Page &pageAt(U64 Address) {
    U64 Number = Address / PageSize;
    auto &[CachedNumber, Cached] =
        Recent[(Number ^ Number >> 24) % std::size(Recent)];
    if (!Cached || CachedNumber != Number) {
      Cached = &findOrMake(Number);
      CachedNumber = Number;
    }
    return *Cached;
  }

  bool hasRegionAt(U64 Address) const {
    return llvm::any_of(
        Regions, [&](const Region &R) { return Address - R.Address < R.Size; });
  }
  std::vector<U8> copyOut(U64 Address, U64 Size);
  /// Visits every word that no longer holds its first value, in order of
  /// address.
  void forEachChanged(llvm::function_ref<void(U64, U32)> Visit) const;
  void invalidateScalarCache();
  U64 bytesTouched() const { return U64(Pages.size()) * PageSize; }

private:
  struct Region {
    U64 Address, Size;
    llvm::ArrayRef<U8> Content;
    Rest Fill;
    bool Writable;
  };

  U64 JunkSeed;
  std::vector<Region> Regions;
  Background Everywhere;
  llvm::DenseMap<U64, std::unique_ptr<Page>> Pages;
  std::pair<U64, Page *> Recent[64] = {};

  Page &findOrMake(U64 Number);
  void initialise(Page &New, U64 Start) const;
};

} // namespace gfxsim

#endif
