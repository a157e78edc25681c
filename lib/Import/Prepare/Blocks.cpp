#include "Import/Prepare/Blocks.h"

using namespace llvm;

namespace gfxgen {

void keepVariablesBefore(Instruction &Split) {
  BasicBlock &Block = *Split.getParent();
  if (!Block.isEntryBlock())
    return;
  for (Instruction &I : make_early_inc_range(
           make_range(std::next(Split.getIterator()), Block.end())))
    if (isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca())
      I.moveBefore(Block.begin());
}

/// Moves what follows the builder into a new block, and leaves the builder at
/// the end of the old one, which has no terminator.
static BasicBlock *splitAtBuilder(IrBuilder &B) {
  BasicBlock *Head = B.GetInsertBlock();
  keepVariablesBefore(*B.GetInsertPoint());
  BasicBlock *Tail = Head->splitBasicBlock(B.GetInsertPoint());
  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  return Tail;
}

/// Unlike IRBuilder's own, keeps the source location.
static void moveTo(IrBuilder &B, Instruction *Before) {
  DebugLoc Location = B.getCurrentDebugLocation();
  B.SetInsertPoint(Before);
  B.SetCurrentDebugLocation(Location);
}

/// A block that runs into Next, with the builder inside.
static BasicBlock *startBlockBefore(IrBuilder &B, BasicBlock *Next) {
  auto *Block = BasicBlock::Create(B.getContext(), "", Next->getParent(), Next);
  B.SetInsertPoint(Block);
  moveTo(B, B.CreateBr(Next));
  return Block;
}

Value *emitIf(IrBuilder &B, Value *Condition, function_ref<Value *()> Then,
              function_ref<Value *()> Else) {
  BasicBlock *Head = B.GetInsertBlock();
  BasicBlock *Join = splitAtBuilder(B);
  BranchInst *Branch = B.CreateCondBr(Condition, Join, Join);

  Branch->setSuccessor(0, startBlockBefore(B, Join));
  Value *ThenValue = Then();
  BasicBlock *ThenEnd = B.GetInsertBlock();

  Value *ElseValue = nullptr;
  BasicBlock *ElseEnd = Head;
  if (Else) {
    Branch->setSuccessor(1, startBlockBefore(B, Join));
    ElseValue = Else();
    ElseEnd = B.GetInsertBlock();
  }

  moveTo(B, &Join->front());
  if (!ThenValue)
    return nullptr;
  PHINode *Result = B.CreatePHI(ThenValue->getType(), 2);
  Result->addIncoming(ThenValue, ThenEnd);
  Result->addIncoming(
      ElseValue ? ElseValue : PoisonValue::get(Result->getType()), ElseEnd);
  return Result;
}

void emitLoop(IrBuilder &B, ArrayRef<Value *> Initial,
              function_ref<Value *(MutableArrayRef<Value *>)> Body) {
  BasicBlock *Head = B.GetInsertBlock();
  BasicBlock *Exit = splitAtBuilder(B);
  BranchInst *Enter = B.CreateBr(Exit);
  BasicBlock *Header = startBlockBefore(B, Exit);
  Enter->setSuccessor(0, Header);

  SmallVector<Value *, 4> Carried;
  for (Value *First : Initial) {
    PHINode *Phi = B.CreatePHI(First->getType(), 2);
    Phi->addIncoming(First, Head);
    Carried.push_back(Phi);
  }
  Value *Done = Body(Carried);

  BasicBlock *Latch = B.GetInsertBlock();
  Instruction *Placeholder = Latch->getTerminator();
  B.CreateCondBr(Done, Exit, Header);
  Placeholder->eraseFromParent();
  for (auto [Phi, Next] : zip(Header->phis(), Carried))
    Phi.addIncoming(Next, Latch);
  moveTo(B, &Exit->front());
}

void emitCountedLoop(IrBuilder &B, Value *Count,
                     function_ref<void(Value *)> Body, unsigned Step) {
  Constant *Zero = Constant::getNullValue(Count->getType());
  auto Loop = [&]() -> Value * {
    emitLoop(B, Zero, [&](MutableArrayRef<Value *> Carried) {
      Value *&Index = Carried[0];
      Body(Index);
      Index = B.CreateNUWAdd(Index, ConstantInt::get(Count->getType(), Step));
      return B.CreateICmpEQ(Index, Count);
    });
    return nullptr;
  };
  if (!isa<ConstantInt>(Count))
    emitIf(B, B.CreateICmpNE(Count, Zero), Loop);
  else if (Count != Zero)
    Loop();
}

Value *buildVector(IrBuilder &B, Type *Vector,
                   function_ref<Value *(unsigned)> ElementAt) {
  Value *Result = PoisonValue::get(Vector);
  for (unsigned Elt : seq(cast<FixedVectorType>(Vector)->getNumElements()))
    Result = B.CreateInsertElement(Result, ElementAt(Elt), Elt);
  return Result;
}

Value *scalarise(IrBuilder &B, Instruction &I) {
  Type *Element = I.getType()->getScalarType();
  return buildVector(B, I.getType(), [&](unsigned Elt) -> Value * {
    SmallVector<Value *, 4> In;
    for (Value *V : I.operand_values())
      In.push_back(V->getType()->isVectorTy() ? B.CreateExtractElement(V, Elt)
                                              : V);
    if (auto *Call = dyn_cast<CallInst>(&I))
      return B.CreateIntrinsic(Element, Call->getIntrinsicID(),
                               ArrayRef(In).take_front(Call->arg_size()));
    Instruction *Copy = I.clone();
    Copy->mutateType(Element);
    for (auto [Operand, Scalar] : zip(Copy->operands(), In))
      Operand = Scalar;
    return B.Insert(Copy);
  });
}

void replaceAndErase(Instruction &Old, Value *Result) {
  if (Result)
    Old.replaceAllUsesWith(Result);
  Old.eraseFromParent();
}

} // namespace gfxgen
