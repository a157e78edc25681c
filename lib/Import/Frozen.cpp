#include "Import/Frozen.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfxgen {

ValueSet findFrozenValues(ArrayRef<const Instruction *> Freezes) {
  SmallVector<const Instruction *> Work(Freezes);
  ValueSet Frozen;
  while (!Work.empty()) {
    const Instruction *I = Work.pop_back_val();
    // What comes from memory or from a callee lies in a register, poison or
    // not.
    if (!Frozen.insert(I).second || isa<LoadInst>(I) ||
        (isa<CallInst>(I) && !isa<IntrinsicInst>(I)))
      continue;
    for (const Value *Operand : I->operands())
      if (const auto *Source = dyn_cast<Instruction>(Operand))
        Work.push_back(Source);
  }
  return Frozen;
}

} // namespace gfxgen
