// A depth-first search finds the height of each value: the longest chain of
// instructions that ends in it. One operand that is too high settles a value,
// so of a long computation the search sees little more than one chain.

#include "Import/Slice.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfxgen {

constexpr unsigned MaxHeight = 64;

ValueSet findSlice(const Function &F, const AtomicNodes &Atomics) {
  struct Frame {
    const Instruction *At;
    /// It is wanted, or may be uniform, whatever its operands are.
    bool Stays;
    unsigned NextOperand = 0, Height = 0;
  };
  ValueSet Slice;
  // A height is zero while its value is on the path.
  DenseMap<const Value *, unsigned, NearbyValues> Heights;
  SmallVector<Frame> Path;
  const auto RaiseUser = [&](unsigned Height) {
    if (!Path.empty() && !Path.back().Stays)
      Path.back().Height = std::max(Path.back().Height, Height);
  };
  const auto Reach = [&](const Instruction &I) {
    const auto [Known, IsNew] = Heights.try_emplace(&I);
    if (!IsNew)
      return RaiseUser(Known->second);
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    Path.push_back(
        {&I, Atomics.contains(&I) || (Call && Call->isConvergent())});
  };
  const auto Search = [&](const Instruction &Root) {
    for (Reach(Root); !Path.empty();) {
      Frame &Top = Path.back();
      const Instruction &I = *Top.At;
      if (Top.Height <= MaxHeight && Top.NextOperand != I.getNumOperands()) {
        if (auto *Next = dyn_cast<Instruction>(I.getOperand(Top.NextOperand++)))
          Reach(*Next);
        continue;
      }
      const unsigned Height = Top.Height + !isa<PHINode>(I);
      Heights[&I] = Height;
      if (Height <= MaxHeight)
        Slice.insert(&I);
      Path.pop_back();
      RaiseUser(Height);
    }
  };
  for (const Value *Atomic : Atomics.keys())
    Search(cast<Instruction>(*Atomic));
  if (any_of(Slice, IsaPred<PHINode>))
    for (const BasicBlock &Block : F)
      Search(*Block.getTerminator());
  return Slice;
}

} // namespace gfxgen
