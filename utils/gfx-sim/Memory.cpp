#include "Memory.h"

#include "llvm/Support/Endian.h"

#include <cstring>

using namespace llvm;

namespace gfxsim {

bool ByteHistory::races(Access Kind, Accessor Who, U32 GroupStart,
                        bool ChangesValue) {
  auto Unordered = [&](Access Earlier) {
    Accessor Other = Last[int(Earlier)];
    return Other.Epoch &&
           (Other.Epoch < GroupStart ||
            (Other.Epoch == Who.Epoch &&
             (Other.Item != Who.Item || Who.Item == Accessor::Several)));
  };
  // A store of the value that is there already gives the same in any order.
  bool Race = Kind == Access::Load
                  ? Unordered(Access::Store) || Unordered(Access::Atomic)
                  : ChangesValue &&
                        (Unordered(Access::Load) || Unordered(Access::Store) ||
                         (Kind == Access::Store && Unordered(Access::Atomic)));
  // To a later store, such a store matters as a load would.
  if (!ChangesValue && Kind == Access::Store)
    Kind = Access::Load;
  Accessor &Mine = Last[int(Kind)];
  if (Unordered(Kind))
    Mine.Item = Accessor::Several;
  else
    Mine = Who;
  return Race;
}

Memory::Page &Memory::findOrMake(U64 Number) {
  std::unique_ptr<Page> &Slot = Pages[Number];
  if (!Slot) {
    Slot = std::make_unique<Page>();
    initialise(*Slot, Number * PageSize);
  }
  return *Slot;
}

void Memory::initialise(Page &New, U64 Start) const {
  for (unsigned At = 0; At < PageSize; At += 4) {
    U32 Word = Everywhere ? Everywhere(Start + At) : junk(JunkSeed, Start + At);
    std::memcpy(New.Bytes + At, &Word, 4);
  }
  if (Everywhere)
    New.Mapped = New.Writable.set();
  for (const Region &R : Regions) {
    const U64 First = std::max(Start, R.Address), Skipped = First - R.Address;
    if (Skipped >= R.Size || First - Start >= PageSize)
      continue;
    const U64 At = First - Start,
              Size = std::min<U64>(R.Size - Skipped, PageSize - At);
    const auto Covered = ~decltype(New.Mapped)() >> (PageSize - Size) << At;
    New.Mapped |= Covered;
    New.Writable =
        R.Writable ? New.Writable | Covered : New.Writable & ~Covered;
    if (R.Fill == Rest::Zeros)
      std::fill_n(New.Bytes + At, Size, 0);
    if (Skipped < R.Content.size())
      copy(R.Content.drop_front(Skipped).take_front(Size), New.Bytes + At);
  }
}

std::vector<U8> Memory::copyOut(U64 Address, U64 Size) {
  std::vector<U8> Bytes;
  Bytes.reserve(Size);
  while (Bytes.size() < Size) {
    const U64 At = Address + Bytes.size();
    append_range(Bytes, ArrayRef(pageAt(At).Bytes)
                            .drop_front(At % PageSize)
                            .take_front(Size - Bytes.size()));
  }
  return Bytes;
}

void Memory::forEachChanged(function_ref<void(U64, U32)> Visit) const {
  std::vector<std::pair<U64, const Page *>> Dirty;
  for (const auto &[Number, P] : Pages)
    if (P->Stored)
      Dirty.emplace_back(Number * PageSize, P.get());
  sort(Dirty, less_first());
  for (auto [Start, P] : Dirty) {
    Page First;
    initialise(First, Start);
    for (unsigned At = 0; At < PageSize; At += 4)
      if (std::memcmp(P->Bytes + At, First.Bytes + At, 4) != 0)
        Visit(Start + At, support::endian::read32le(P->Bytes + At));
  }
}

void Memory::invalidateScalarCache() {
  for (auto &Entry : Pages) {
    Entry.second->Stale.reset();
    Entry.second->Updaters.reset();
  }
}

} // namespace gfxsim
