// A multiple of a loop's counter can count along with it, by one addition.
// That pays for a 64-bit product, which takes up to six instructions, and for
// any multiple that is all the counter is for. So can an address with a 64-bit
// index, which takes a shift and two or three sums.

#include "Import/Prepare/Blocks.h"
#include "Import/Prepare/Steps.h"
#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace gfxgen {
namespace {

struct Induction {
  PHINode *Counter;
  Instruction *Next;
  Value *Start, *Step;
  BasicBlock *Before, *Latch;

  /// Whether V is at hand before the loop. Only a short way back is searched,
  /// which needs no dominator tree.
  bool isInvariant(const Value *V) const {
    constexpr unsigned MaxSteps = 8;
    const auto *Definition = dyn_cast<Instruction>(V);
    if (!Definition || Definition->getParent()->isEntryBlock())
      return true;
    const BasicBlock *Block = Before;
    for (unsigned Count = 0; Block && Count != MaxSteps;
         ++Count, Block = Block->getSinglePredecessor())
      if (Definition->getParent() == Block)
        return true;
    return false;
  }

  bool isInEachTrip(const Instruction &I) const {
    return is_contained({Counter->getParent(), Latch}, I.getParent());
  }

  /// A new variable of the loop, and its next value.
  std::pair<Value *, Value *> carry(IrBuilder &B, Value *First,
                                    Value *Stride) const {
    PHINode *Sum =
        PHINode::Create(First->getType(), 2, "", Counter->getIterator());
    B.SetInsertPoint(Next);
    Value *NextSum = First->getType()->isPointerTy()
                         ? B.CreatePtrAdd(Sum, Stride)
                         : B.CreateAdd(Sum, Stride);
    Sum->addIncoming(First, Before);
    Sum->addIncoming(NextSum, Latch);
    return {Sum, NextSum};
  }
};

/// The induction of which V is the counter, or its next value.
std::optional<Induction> findInduction(Value *V) {
  using namespace PatternMatch;
  auto *Counter = dyn_cast<PHINode>(V);
  if (!Counter && match(V, m_Add(m_Value(), m_Value())))
    Counter = dyn_cast<PHINode>(cast<Instruction>(V)->getOperand(0));
  if (!Counter || Counter->getNumIncomingValues() != 2)
    return std::nullopt;
  for (const unsigned Back : {0, 1}) {
    Induction Found{Counter,
                    dyn_cast<Instruction>(Counter->getIncomingValue(Back)),
                    Counter->getIncomingValue(!Back),
                    nullptr,
                    Counter->getIncomingBlock(!Back),
                    Counter->getIncomingBlock(Back)};
    if (Found.Next && (V == Counter || V == Found.Next) &&
        match(Found.Next, m_Add(m_Specific(Counter), m_Value(Found.Step))) &&
        Found.isInvariant(Found.Step))
      return Found;
  }
  return std::nullopt;
}

bool reduce(BinaryOperator &Product, Value *Counting, Value *Factor) {
  const std::optional<Induction> Loop = findInduction(Counting);
  if (!Loop || !Loop->isInvariant(Factor) || !Loop->isInEachTrip(Product))
    return false;
  // They use each other, and one has the product too.
  const bool Replaces =
      Loop->Counter->hasNUses(1 + (Counting == Loop->Counter)) &&
      Loop->Next->hasNUses(1 + (Counting == Loop->Next));
  const bool IsLong = Product.getOpcode() == Instruction::Mul &&
                      Product.getType()->isIntegerTy(64) &&
                      !isa<Constant>(Factor) && isa<Constant>(Loop->Start) &&
                      isa<Constant>(Loop->Step);
  if (!Replaces && !IsLong)
    return false;

  IrBuilder B(Loop->Before->getTerminator());
  Value *First = B.CreateBinOp(Product.getOpcode(), Loop->Start, Factor);
  Value *Stride = B.CreateBinOp(Product.getOpcode(), Loop->Step, Factor);
  const auto [Sum, NextSum] = Loop->carry(B, First, Stride);
  replaceAndErase(Product, Counting == Loop->Counter ? Sum : NextSum);
  return true;
}

/// The index is the sum of Counting and Rest, if that is given.
bool reduce(GetElementPtrInst &Address, Value *Counting, Value *Rest) {
  // Each new variable takes two registers.
  constexpr unsigned MaxAddresses = 2;
  const std::optional<Induction> Loop = findInduction(Counting);
  Value *Base = Address.getPointerOperand(), *Index = Address.getOperand(1);
  if (!Loop || Counting != Loop->Counter || !Loop->isInEachTrip(Address) ||
      !Loop->isInvariant(Base) || (Rest && !Loop->isInvariant(Rest)))
    return false;
  const auto OnlyIndexes = [&](const User *Reader) {
    return Reader == Loop->Next || isa<GetElementPtrInst>(Reader);
  };
  const bool Replaces = Loop->Next->hasOneUse() &&
                        (!Rest || Counting->hasNUses(2)) &&
                        all_of(Index->users(), OnlyIndexes);
  // Those sums stay on the scalar unit.
  const bool IsUniform = !Rest && isa<Argument>(Base) &&
                         isa<Constant>(Loop->Start) &&
                         isa<Constant>(Loop->Step);
  const uint64_t Bytes =
      Address.getDataLayout().getTypeAllocSize(Address.getSourceElementType());
  if (Bytes < 2 || Index->hasNUsesOrMore(MaxAddresses + 1 + !Rest) ||
      (!Replaces && !IsUniform))
    return false;

  IrBuilder B(Loop->Before->getTerminator());
  Value *First =
      B.CreateGEP(Address.getSourceElementType(), Base,
                  Rest ? B.CreateAdd(Loop->Start, Rest) : Loop->Start);
  Value *Stride = B.CreateMul(Loop->Step, B.getInt64(Bytes));
  replaceAndErase(Address, Loop->carry(B, First, Stride).first);
  return true;
}

} // namespace

void reduceStrength(GetElementPtrInst &Address, const Target &Machine) {
  using namespace PatternMatch;
  Value *Index = Address.getOperand(1), *Left = nullptr, *Right = nullptr;
  if (!is_contained<unsigned>({addrspace::Global, addrspace::Constant},
                              Address.getAddressSpace()) ||
      !Address.getType()->isPointerTy())
    return;
  if (!match(Index, m_Add(m_Value(Left), m_Value(Right))))
    reduce(Address, Index, nullptr);
  // The rest is often the lane's own, and a scalar base may then be cheaper.
  else if (Machine.has(Job::VectorPairAdd) && !isa<Constant>(Right) &&
           !reduce(Address, Left, Right))
    reduce(Address, Right, Left);
}

void reduceStrength(BinaryOperator &Product) {
  Value *Left = Product.getOperand(0), *Right = Product.getOperand(1);
  if (!reduce(Product, Left, Right) && Product.isCommutative())
    reduce(Product, Right, Left);
}

} // namespace gfxgen
