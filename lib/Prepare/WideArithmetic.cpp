// Expands the operations on integers wider than 64 bits that do not split into
// the same operation on their words.

#include "Prepare/Blocks.h"
#include "Prepare/Steps.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

using namespace llvm;

namespace gfxgen {

/// Shifts the significand into place. A value out of range gives poison.
static Value *floatToInteger(Builder &B, Value *X, Type *To, bool Signed) {
  unsigned Width = X->getType()->getPrimitiveSizeInBits();
  const fltSemantics &Format = X->getType()->getFltSemantics();
  unsigned Fraction = APFloat::semanticsPrecision(Format) - 1;
  int Bias = APFloat::semanticsMaxExponent(Format);

  Value *Bits = B.CreateBitCast(X, B.getIntNTy(Width));
  Value *Field = B.CreateZExtOrTrunc(
      B.CreateLShr(B.CreateShl(Bits, 1), Fraction + 1), B.getInt32Ty());
  Value *Exponent = B.CreateSub(Field, B.getInt32(Bias));
  Value *Significand =
      B.CreateOr(B.CreateAnd(Bits, APInt::getLowBitsSet(Width, Fraction)),
                 APInt::getOneBitSet(Width, Fraction));

  Value *Point = B.getInt32(Fraction);
  Value *Small = B.CreateLShr(
      Significand,
      B.CreateZExtOrTrunc(B.CreateSub(Point, Exponent), Bits->getType()));
  Value *Large = B.CreateShl(B.CreateZExtOrTrunc(Significand, To),
                             B.CreateZExt(B.CreateSub(Exponent, Point), To));
  Value *Magnitude = B.CreateSelect(B.CreateICmpSLT(Exponent, Point),
                                    B.CreateZExtOrTrunc(Small, To), Large);
  Magnitude = B.CreateSelect(B.CreateIsNeg(Exponent),
                             Constant::getNullValue(To), Magnitude);
  if (!Signed)
    return Magnitude;
  return B.CreateSelect(B.CreateIsNeg(Bits), B.CreateNeg(Magnitude), Magnitude);
}

static Value *floatToIntegerSaturating(Builder &B, Value *X, Type *To,
                                       bool Signed) {
  unsigned Width = To->getIntegerBitWidth();
  APInt Least = Signed ? APInt::getSignedMinValue(Width) : APInt(Width, 0);
  APInt Most = ~Least;
  auto Bound = [&](const APInt &Limit) {
    APFloat Rounded(X->getType()->getFltSemantics());
    Rounded.convertFromAPInt(Limit, Signed, APFloat::rmTowardZero);
    return ConstantFP::get(X->getType(), Rounded);
  };
  Value *Result = floatToInteger(B, X, To, Signed);
  Result =
      B.CreateSelect(B.CreateFCmpOLT(X, Bound(Least)), B.getInt(Least), Result);
  Result =
      B.CreateSelect(B.CreateFCmpOGT(X, Bound(Most)), B.getInt(Most), Result);
  return B.CreateSelect(B.CreateFCmpUNO(X, X), Constant::getNullValue(To),
                        Result);
}

/// Converts the leading 64 bits, the lowest of which stands for all that
/// follow, so that there is one rounding; then scales.
static Value *integerToFloat(Builder &B, Value *X, Type *To, bool Signed) {
  Type *Wide = X->getType();
  Value *Negative = Signed ? B.CreateIsNeg(X) : nullptr;
  if (Signed)
    X = B.CreateSelect(Negative, B.CreateNeg(X), X);
  Value *Zeros =
      B.CreateTrunc(B.CreateBinaryIntrinsic(Intrinsic::ctlz, X, B.getFalse()),
                    B.getInt32Ty());
  Value *Excess = B.CreateBinaryIntrinsic(
      Intrinsic::smax,
      B.CreateSub(B.getInt32(Wide->getIntegerBitWidth() - 64), Zeros),
      B.getInt32(0));
  Value *Shift = B.CreateZExt(Excess, Wide);
  Value *Leading = B.CreateLShr(X, Shift);
  Value *Inexact = B.CreateICmpNE(B.CreateShl(Leading, Shift), X);
  Value *Result =
      B.CreateUIToFP(B.CreateOr(B.CreateTrunc(Leading, B.getInt64Ty()),
                                B.CreateZExt(Inexact, B.getInt64Ty())),
                     To);
  if (To->is16bitFPTy())
    Result = B.CreateFPExt(Result, B.getFloatTy());
  Result = B.CreateFPTrunc(B.CreateLdexp(Result, Excess), To);
  return Signed ? B.CreateSelect(Negative, B.CreateFNeg(Result), Result)
                : Result;
}

/// One element of I. A division is left in Divisions, because expanding it
/// splits the block.
static Value *expandElement(Builder &B, Instruction &I, ArrayRef<Value *> In,
                            SmallVectorImpl<BinaryOperator *> &Divisions) {
  Type *To = I.getType()->getScalarType();
  switch (unsigned Op = I.getOpcode()) {
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return floatToInteger(B, In[0], To, Op == Instruction::FPToSI);
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return integerToFloat(B, In[0], To, Op == Instruction::SIToFP);
  case Instruction::Call:
    return floatToIntegerSaturating(B, In[0], To,
                                    cast<IntrinsicInst>(I).getIntrinsicID() ==
                                        Intrinsic::fptosi_sat);
  default:
    return Divisions.emplace_back(B.Insert(
        BinaryOperator::Create(Instruction::BinaryOps(Op), In[0], In[1])));
  }
}

void expandWideArithmetic(Instruction &I) {
  Builder B(&I);
  SmallVector<Value *, 2> Operands{I.getOperand(0)};
  if (I.isBinaryOp())
    Operands.push_back(I.getOperand(1));

  SmallVector<BinaryOperator *, 4> Divisions;
  Value *Result = PoisonValue::get(I.getType());
  if (auto *Vector = dyn_cast<FixedVectorType>(I.getType())) {
    for (unsigned Lane = 0; Lane < Vector->getNumElements(); ++Lane) {
      SmallVector<Value *, 2> Elements;
      for (Value *Operand : Operands)
        Elements.push_back(B.CreateExtractElement(Operand, Lane));
      Result = B.CreateInsertElement(
          Result, expandElement(B, I, Elements, Divisions), Lane);
    }
  } else {
    Result = expandElement(B, I, Operands, Divisions);
  }
  replaceAndErase(I, Result);

  for (BinaryOperator *Division : reverse(Divisions)) {
    keepVariablesBefore(*Division);
    unsigned Op = Division->getOpcode();
    if (Op == Instruction::UDiv || Op == Instruction::SDiv)
      expandDivision(Division);
    else
      expandRemainder(Division);
  }
}

} // namespace gfxgen
