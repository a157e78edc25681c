// Loads, stores and atomics, cut into pieces that one instruction can move.

#ifndef GFXGEN_IMPORT_ACCESSES_H
#define GFXGEN_IMPORT_ACCESSES_H

#include "Import/Addresses.h"
#include "Import/AliasClasses.h"
#include "Import/Translate.h"

namespace gfxgen {

struct Location {
  Address At;
  Access What;
  Ref Descriptor = NoRef, Index = NoRef, ScalarOffset = NoRef;
};
Location advance(Location Where, uint64_t Bytes);

class MemoryLowering : public AddressBuilder {
public:
  using AddressBuilder::AddressBuilder;

  /// A load may use the scalar cache until global memory may have changed, so
  /// the walk reports where it is.
  void findFirstWrite(const SourceFlow &Origins);
  void enterBlock();
  void pass(const llvm::Instruction &I) { MemoryWritten |= &I == FirstWrite; }

  Refs load(const llvm::LoadInst &I);
  void store(const llvm::StoreInst &I);
  Refs atomic(const llvm::Instruction &I, AtomicNodes *Atomics);

  Location locate(Ref Pointer, unsigned Space, llvm::Align Align,
                  MemoryAccess Memory = {});
  Refs loadWords(const Location &Where, uint64_t Bytes);
  void storeWords(const Location &Where, Parts Words, uint64_t Bytes);
  Refs loadValue(const Location &Where, llvm::Type *Ty);
  void storeValue(const Location &Where, Parts Values, llvm::Type *Ty);
  Ref addAccess(Op Code, unsigned Size, const Location &Where, Parts Data);

  AliasClassifier Aliases{G.Aliases};

private:
  Ref shareAddress(const llvm::Value *Pointer, Ref Address);
  Location locate(const llvm::Instruction &I, const llvm::Value *Pointer,
                  llvm::Align Align);
  Location nextPiece(Location Where, uint64_t Done, uint64_t Total, bool Store);
  Ref loadPiece(Location Where);
  Ref loadOrReuse(unsigned Size, const Location &Where);
  bool isOnlyRead(const llvm::Argument &Arg);
  template <typename Visitor>
  void forEachMember(llvm::Type *Ty, uint64_t Offset, Visitor &Visit);

  llvm::SmallDenseMap<const llvm::Argument *, bool, 8> OnlyRead;
  /// The last load at each base and offset. It is good if it is later than the
  /// last join, effect, and store to its space.
  llvm::SmallDenseMap<std::pair<Ref, int64_t>, Ref, 64> RecentLoads;
  Ref LastJoin = NoRef, LastStore[3] = {};
  /// A partial translation does not see the stores.
  bool ReusesLoads = G.Info.Optimise && !State.Slice;
  /// Blocks from this one on may run after a write to global memory; so may
  /// the rest of the current block once it has written.
  uint32_t FirstWrittenBlock = 0;
  const llvm::Instruction *FirstWrite = nullptr;
  bool MemoryWritten = false;
};

} // namespace gfxgen

#endif
