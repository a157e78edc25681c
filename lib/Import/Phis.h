// Turns the phis of each block with several predecessors into variables.

#ifndef GFXGEN_IMPORT_PHIS_H
#define GFXGEN_IMPORT_PHIS_H

#include "Import/Operators.h"
#include "Import/Translate.h"

#include "llvm/ADT/DenseSet.h"

namespace gfxgen {

class PhiLowering : ValueMapper {
public:
  PhiLowering(ImportState &State, const OperatorLowering &Operators,
              const SourceFlow &Origins, const ValueSet &Frozen)
      : ValueMapper(State), Operators(Operators), Origins(Origins),
        Frozen(Frozen), FirstVariable(G.Shape.size(), ~0U) {}

  void getPhis();
  void setPhis(uint32_t Succ);
  /// The entry that lanes want of what was an irreducible cycle.
  Ref selector();
  /// In the exit block, of which the returned value is a phi.
  Parts result() const { return Values.lookup(resultKey()); }

private:
  template <typename Visitor> void forEachPhi(uint32_t Block, Visitor Visit);
  Parts incoming(const llvm::Value *Phi, llvm::Type *Ty);
  const llvm::Value *listedValue(const llvm::PHINode &Phi);
  Facts factsInLoop(const llvm::Value *Phi, Facts First) const;
  unsigned bundleSize(const llvm::Value *Key, llvm::Type *Ty) const;
  const llvm::Value *resultKey() const { return &Source.getEntryBlock(); }

  const OperatorLowering &Operators;
  const SourceFlow &Origins;
  const ValueSet &Frozen;
  std::vector<uint32_t> FirstVariable; ///< By block.
  /// What a hub has collected, by phi; the selector's key is null.
  llvm::DenseMap<std::pair<uint32_t, const llvm::Value *>, Parts> Collected;
  /// For blocks with many predecessors, each one's position in the first phi.
  llvm::DenseMap<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>,
                 unsigned>
      PhiPositions;
};

} // namespace gfxgen

#endif
