// Removes the blocks and instructions that have no part in the result.

#include "Import/Simplify/Simplify.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace gfxgen {
namespace {

struct EqualInstructions : DenseMapInfo<Instruction *> {
  static unsigned getHashValue(const Instruction *I) {
    hash_code Hash = hash_combine(I->getOpcode(), I->getType(),
                                  hash_combine_range(I->operand_values()));
    if (const auto *Extract = dyn_cast<ExtractValueInst>(I))
      Hash = hash_combine(Hash, Extract->getIndices());
    else if (const auto *Insert = dyn_cast<InsertValueInst>(I))
      Hash = hash_combine(Hash, Insert->getIndices());
    else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(I))
      Hash = hash_combine(Hash, Shuffle->getShuffleMask());
    return Hash;
  }
  static bool isEqual(const Instruction *A, const Instruction *B) {
    const auto IsMarker = [](const Instruction *I) {
      return I == getEmptyKey() || I == getTombstoneKey();
    };
    return A == B || (!IsMarker(A) && !IsMarker(B) && A->isIdenticalTo(B));
  }
};

} // namespace

static void removeUnreachable(Function &F, ArrayRef<BasicBlock *> Reached) {
  if (Reached.size() == F.size())
    return;
  const DenseSet<const BasicBlock *> IsReached(Reached.begin(), Reached.end());
  for (BasicBlock *Block : Reached)
    for (PHINode &Phi : Block->phis())
      Phi.removeIncomingValueIf([&](unsigned Index) {
        return !IsReached.contains(Phi.getIncomingBlock(Index));
      });
  for (BasicBlock &Block : F)
    if (!IsReached.contains(&Block))
      Block.dropAllReferences();
  for (BasicBlock &Block : make_early_inc_range(F))
    if (!IsReached.contains(&Block))
      Block.eraseFromParent();
}

void cleanFlow(Function &F) {
  const auto Order = to_vector(ReversePostOrderTraversal<Function *>(&F));
  removeUnreachable(F, Order);
  for (BasicBlock *Block : Order) {
    for (PHINode &Phi : make_early_inc_range(Block->phis()))
      if (Value *Only = Phi.hasConstantValue()) {
        Phi.replaceAllUsesWith(Only);
        Phi.eraseFromParent();
      }
    BasicBlock *Before = Block->getSinglePredecessor();
    // In the entry block, a dynamic alloca would become a fixed one.
    if (!Before || !Before->getSingleSuccessor() ||
        any_of(*Block, IsaPred<AllocaInst>))
      continue;
    Block->replaceSuccessorsPhiUsesWith(Before);
    Before->back().eraseFromParent();
    Before->splice(Before->end(), Block);
    Block->eraseFromParent();
  }
}

static bool dependsOnlyOnOperands(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return !isa<PHINode, AllocaInst>(I) && !I.getType()->isVoidTy() &&
         !I.mayReadFromMemory() && !I.mayHaveSideEffects() &&
         !I.hasMetadataOtherThanDebugLoc() &&
         (!Call || (Call->getIntrinsicID() && !Call->isConvergent()));
}

void removeRepeats(Function &F) {
  const DominatorTree Tree(F);
  // In this order, what does not dominate one block dominates no later one.
  DenseSet<Instruction *, EqualInstructions> Latest(F.getInstructionCount());
  for (const DomTreeNode *Node : depth_first(Tree.getRootNode()))
    for (Instruction &I : make_early_inc_range(*Node->getBlock())) {
      if (!dependsOnlyOnOperands(I))
        continue;
      Instruction *&Known = *Latest.insert(&I).first;
      if (Known != &I && Tree.dominates(Known->getParent(), I.getParent())) {
        I.replaceAllUsesWith(Known);
        I.eraseFromParent();
      } else {
        Known = &I;
      }
    }
}

void removeDeadCode(Function &F) {
  DenseSet<const Instruction *> Live;
  SmallVector<const Instruction *> Pending;
  const auto Keep = [&](const Instruction *I) {
    if (I && Live.insert(I).second)
      Pending.push_back(I);
  };
  for (const Instruction &I : instructions(F))
    if (I.isTerminator() || I.mayHaveSideEffects() ||
        (isa<CallBase>(I) && I.getType()->isVoidTy()))
      Keep(&I);
  while (!Pending.empty())
    for (const Value *Operand : Pending.pop_back_val()->operands())
      Keep(dyn_cast<Instruction>(Operand));
  SmallVector<Instruction *> Dead;
  for (Instruction &I : instructions(F))
    if (!Live.contains(&I))
      Dead.emplace_back(&I)->dropAllReferences();
  for (Instruction *I : Dead)
    I->eraseFromParent();
}

} // namespace gfxgen
