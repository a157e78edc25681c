// A multiple of a loop's counter can count along with it, by one addition.
// That pays for a 64-bit product, which takes up to six instructions, and for
// any multiple that is all the counter is for. So can an address with a 64-bit
// index, which takes a shift and two or three sums. The other way round, many
// counters with one step need only one variable.

#include "Import/Prepare/Blocks.h"
#include "Import/Prepare/Steps.h"
#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/ADT/MapVector.h"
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

  /// What a pointer steps over.
  Type *element() const {
    const auto *Address = dyn_cast<GetElementPtrInst>(Next);
    return Address ? Address->getSourceElementType() : nullptr;
  }

  /// Only in code that is never reached.
  bool feedsItself() const {
    return any_of(std::array{Start, Step}, [&](const Value *V) {
      const auto *Phi = dyn_cast<PHINode>(V);
      return Phi && Phi->getParent() == Counter->getParent();
    });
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

/// What Next adds to Counter. A pointer's steps must add up without an
/// extension.
Value *stepOf(Instruction &Next, const PHINode &Counter) {
  if (Next.getNumOperands() != 2 || Next.getOperand(0) != &Counter)
    return nullptr;
  Value *Step = Next.getOperand(1);
  return Next.getOpcode() == Instruction::Add ||
                 (isa<GetElementPtrInst>(Next) &&
                  Step->getType() ==
                      Next.getDataLayout().getIndexType(Next.getType()))
             ? Step
             : nullptr;
}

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
    if (!Found.Next || (V != Counter && V != Found.Next))
      continue;
    Found.Step = stepOf(*Found.Next, *Counter);
    if (Found.Step && Found.isInvariant(Found.Step))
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

void shareCounters(BasicBlock &Header) {
  // The sums move to the start of a trip, where they hide behind less.
  constexpr unsigned ManyCounters = 8;
  if (!hasNItemsOrMore(Header.phis(), ManyCounters))
    return;
  using Stride = std::tuple<Value *, Type *, BasicBlock *>;
  SmallMapVector<Stride, SmallVector<Induction, 1>, 4> ByStride;
  for (PHINode &Phi : Header.phis())
    if (const std::optional<Induction> Loop = findInduction(&Phi);
        Loop && !Loop->feedsItself())
      ByStride[{Loop->Step, Loop->element(), Loop->Latch}].push_back(*Loop);
  const BasicBlock::iterator Body = Header.getFirstInsertionPt();
  for (auto &[Key, Counters] : ByStride) {
    if (Counters.size() < ManyCounters)
      continue;
    const Induction &First = Counters.front();
    IrBuilder B(First.Next);
    Value *Zero = Constant::getNullValue(First.Step->getType());
    Value *Progress = First.carry(B, Zero, First.Step).first;
    B.SetInsertPoint(Body);
    for (const Induction &Each : Counters) {
      replaceAndErase(*Each.Counter,
                      Each.element()
                          ? B.CreateGEP(Each.element(), Each.Start, Progress)
                          : B.CreateAdd(Each.Start, Progress));
    }
  }
}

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
