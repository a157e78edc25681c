#include "Import/Operators.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace gfxgen {

OperatorLowering::OperatorLowering(ImportState &State) : ValueMapper(State) {
  if (Source.getFnAttribute("no-nans-fp-math").getValueAsBool())
    FunctionHints |= hint::NoNaNs;
  if (Source.getFnAttribute("no-signed-zeros-fp-math").getValueAsBool())
    FunctionHints |= hint::NoSignedZeros;
  if (Source.getFnAttribute("fp-contract").getValueAsString() == "fast")
    FunctionHints |= hint::Contract;
}

unsigned OperatorLowering::hintsOf(const User &U) const {
  const auto *Math = dyn_cast<FPMathOperator>(&U);
  if (!Math)
    return 0;
  const FastMathFlags Fast = Math->getFastMathFlags();
  const float Ulps = Math->getFPAccuracy();
  const unsigned Hints = FunctionHints | (Fast.noNaNs() ? hint::NoNaNs : 0) |
                         (Fast.noSignedZeros() ? hint::NoSignedZeros : 0) |
                         (Fast.allowContract() ? hint::Contract : 0) |
                         (Fast.approxFunc() ? hint::Approximate : 0) |
                         (Ulps >= 1 ? hint::OneUlp : 0) |
                         (Ulps >= 2.5F ? hint::FewUlps : 0);
  return B.Freezes ? Hints & ~hint::NoNaNs : Hints;
}

ValueType OperatorLowering::valueType(Type *Ty) const {
  switch (Ty->getTypeID()) {
  case Type::VoidTyID:
    return ValueType::Void;
  case Type::HalfTyID:
    return ValueType::F16;
  case Type::BFloatTyID:
    return ValueType::BF16;
  case Type::FloatTyID:
    return ValueType::F32;
  case Type::DoubleTyID:
    return ValueType::F64;
  case Type::IntegerTyID:
  case Type::PointerTyID: {
    unsigned Bits = bitsOf(Ty);
    return Bits == 1    ? ValueType::Bool
           : Bits == 16 ? ValueType::I16
           : Bits == 32 ? ValueType::I32
           : Bits == 64 ? ValueType::I64
                        : ValueType::Other;
  }
  default:
    return ValueType::Other;
  }
}

static ArrayRef<SizedType> argumentsOf(Op Code) {
  return {describe(Code).Args, describe(Code).NumArgs};
}

/// Operations on whole vectors, such as matrix products, and those that have no
/// result.
std::optional<Refs>
OperatorLowering::applyToWhole(std::span<const Op> Candidates, const User &U) {
  auto Fits = [&](SizedType Wanted, Type *Ty) {
    if (Wanted.Type != ValueType::Words)
      return Wanted.Type == valueType(Ty);
    unsigned Size = 0;
    forEachLeaf(Ty, [&](Type *Leaf) {
      Size += divideCeil(bitsOf(Leaf) * numElements(Leaf), 32);
    });
    return Size == Wanted.Size;
  };
  for (Op Code : Candidates) {
    const SizedType Result = describe(Code).Result;
    if (!Fits(Result, U.getType()) || !B.Rules.supports(Code) ||
        !all_of(zip(argumentsOf(Code), U.operands()), [&](auto Pair) {
          return Fits(std::get<0>(Pair), std::get<1>(Pair)->getType());
        }))
      continue;
    Refs Args;
    for (auto [Wanted, Given] : zip(argumentsOf(Code), U.operands()))
      Args.push_back(Wanted.Type == ValueType::Words ? B.tuple(wordsOf(Given))
                                                     : scalarOf(Given));
    Ref Value = B.build(Code, Args, hintsOf(U));
    if (Result.Type == ValueType::Words)
      return membersFromWords(split(Value), U.getType());
    return Refs{Value};
  }
  return std::nullopt;
}

Ref OperatorLowering::applyToScalars(std::span<const Op> Candidates,
                                     Type *Result, ArrayRef<Type *> Types,
                                     Parts Args, unsigned Hints) {
  // With no operation of the very type, a narrow one is widened.
  for (bool Widen : {false, true}) {
    for (Op Code : Candidates) {
      const bool Signed = hasProperty(Code, property::SignExtends);
      const bool Cleans = Signed || hasProperty(Code, property::ZeroExtends);
      auto Fits = [&](SizedType Wanted, Type *Ty) {
        if (Wanted.Type == valueType(Ty))
          return true;
        if (Ty->is16bitFPTy())
          return Widen && Wanted.Type == ValueType::F32;
        return Widen && Cleans && Ty->isIntegerTy() && bitsOf(Ty) > 1 &&
               Wanted.Type != ValueType::Bool &&
               Wanted.Size == divideCeil(bitsOf(Ty), 32);
      };
      if (!Fits(describe(Code).Result, Result) || !B.Rules.supports(Code) ||
          !all_of(zip(argumentsOf(Code), Types), [&](auto Pair) {
            return Fits(std::get<0>(Pair), std::get<1>(Pair));
          }))
        continue;
      Args = Args.take_front(describe(Code).NumArgs);
      if (!Widen)
        return B.build(Code, Args, Hints);
      Refs Given(Args);
      Type *Float = Type::getFloatTy(Source.getContext());
      for (auto [Arg, Ty] : zip(Given, Types)) {
        if (Ty->is16bitFPTy())
          Arg = resizeFloat(Arg, Ty, Float);
        else if (Cleans && Ty->isIntegerTy() && bitsOf(Ty) > 1)
          Arg = Ints.clean({Arg, bitsOf(Ty)}, Signed).value();
      }
      Ref Value = B.build(Code, Given, Hints);
      return Result->is16bitFPTy() ? resizeFloat(Value, Float, Result) : Value;
    }
  }
  return NoRef;
}

Op OperatorLowering::packedOperation(std::span<const Op> Candidates,
                                     Type *Ty) const {
  Type *Element = Ty->getScalarType();
  if (Element == Ty)
    return Op::nothing;
  const ValueType Wanted = Element->isHalfTy()        ? ValueType::V2F16
                           : Element->isFloatTy()     ? ValueType::V2F32
                           : Element->isIntegerTy(16) ? ValueType::V2I16
                           : Element->isIntegerTy(8)  ? ValueType::V4I8
                                                      : ValueType::Other;
  if (Wanted == ValueType::Other ||
      (Wanted == ValueType::V2F32 && !Machine.has(Feature::PackedSingles)))
    return Op::nothing;
  for (Op Code : Candidates)
    if (describe(Code).Result.Type == Wanted && B.Rules.supports(Code))
      return Code;
  return Op::nothing;
}

std::optional<Refs>
OperatorLowering::applyToElements(std::span<const Op> Candidates,
                                  const User &U) {
  if (Candidates.empty())
    return std::nullopt;
  SmallVector<Type *, 4> Types;
  SmallVector<Parts, 4> Operands;
  for (unsigned Index = 0; Index != describe(Candidates[0]).NumArgs; ++Index) {
    Types.push_back(U.getOperand(Index)->getType()->getScalarType());
    Operands.push_back(partsOf(U.getOperand(Index)));
    if (bitsOf(Types.back()) > 64 || !bitsOf(Types.back()))
      return std::nullopt;
  }
  const unsigned NumElts = numElements(U.getType()), Hints = hintsOf(U);
  const Op Packed = packedOperation(Candidates, U.getType());
  const unsigned Bits = bitsOf(U.getType()), Width = Bits == 8 ? 4 : 2;
  Refs Out, Args(Operands.size());
  while (Out.size() != NumElts) {
    const unsigned Elt = Out.size();
    if (Packed != Op::nothing && Elt + Width <= NumElts) {
      for (auto [Arg, Operand] : zip(Args, Operands))
        Arg = B.tuple(toWords(Operand.slice(Elt, Width), Bits));
      const Ref All = B.build(Packed, Args, Hints);
      for (unsigned At = 0; At != Width * Bits; At += Bits)
        Out.push_back(
            B(Op::lshr_i32, B.word(All, At / 32), B.constant(At % 32)));
      continue;
    }
    for (auto [Arg, Operand] : zip(Args, Operands))
      Arg = Operand[Operand.size() == 1 ? 0 : Elt];
    Out.push_back(applyToScalars(Candidates, U.getType()->getScalarType(),
                                 Types, Args, Hints));
    if (Out.back() == NoRef)
      return std::nullopt;
  }
  return Out;
}

/// Operations that move a value of any type, a dword at a time.
std::optional<Refs>
OperatorLowering::applyToWords(std::span<const Op> Candidates, const User &U) {
  if (Candidates.empty() || !hasProperty(Candidates[0], property::PerWord) ||
      !B.Rules.supports(Candidates[0]) || U.getType()->isAggregateType())
    return std::nullopt;
  SmallVector<Refs, 4> Operands;
  for (auto [Wanted, Given] : zip(argumentsOf(Candidates[0]), U.operands()))
    Operands.push_back(Wanted.Type == ValueType::Bool ? Refs{scalarOf(Given)}
                                                      : wordsOf(Given));
  Refs Words;
  for (size_t Word = 0; Word != Operands.front().size(); ++Word) {
    Refs Args;
    for (const Refs &Operand : Operands)
      Args.push_back(Operand[Operand.size() == 1 ? 0 : Word]);
    Words.push_back(B.build(Candidates[0], Args));
  }
  return fromWords(Words, U.getType());
}

/// A product of dwords, or a sum with one; NoRef for anything else.
Ref OperatorLowering::reduceStrength(const User &U, unsigned Opcode) {
  using namespace PatternMatch;
  const Value *X = U.getOperand(0), *Y = U.getOperand(1);
  const auto Split = [&](const Value *V) -> ProductBuilder::Factor {
    const Value *Base;
    const APInt *Offset;
    if (!match(V, m_AddLike(m_Value(Base), m_APInt(Offset))))
      return {scalarOf(V), scalarOf(V), 0};
    // A disjoint `or` that is poison must not spoil the products after it.
    const Ref Start = scalarOf(Base);
    const uint32_t Step = Offset->getZExtValue();
    const bool IsExact =
        Offset->getActiveBits() <= G[Start].Known.TrailingZeros;
    return {IsExact ? scalarOf(V) : B(Op::add_i32, Start, B.constant(Step)),
            Start, Step};
  };
  if (Opcode == Instruction::Mul) {
    const ProductBuilder::Factor First = Split(X);
    return Products.multiply(First, Split(Y));
  }
  if (Opcode != Instruction::Add || isa<Constant>(Y) ||
      !match(&U, m_c_Add(m_CombineAnd(m_Mul(m_Value(), m_Value()), m_Value(X)),
                         m_Value(Y))))
    return NoRef;
  const Ref Product = scalarOf(X);
  return Products.add(Product, scalarOf(Y));
}

Refs OperatorLowering::arithmetic(const User &U, unsigned Opcode) {
  Type *Ty = U.getType();
  const unsigned Bits = bitsOf(Ty);
  Refs Out;
  if (G.Info.Optimise && Ty->isIntegerTy() && Bits == 32)
    if (const Ref Reduced = reduceStrength(U, Opcode))
      return {Reduced};
  if (!Ty->isIntOrIntVectorTy() ||
      (Bits == 1 && Instruction::isBitwiseLogicOp(Opcode))) {
    if (auto Result = applyToElements(operationsOfInstruction(Opcode), U))
      return std::move(*Result);
  } else if (Bits <= 64 || !Instruction::isIntDivRem(Opcode)) {
    if (packedOperation(operationsOfInstruction(Opcode), Ty) != Op::nothing)
      if (auto Result = applyToElements(operationsOfInstruction(Opcode), U))
        return std::move(*Result);
    for (unsigned Elt = 0, NumElts = numElements(Ty); Elt != NumElts; ++Elt)
      appendFew(Out, Ints.binary(Opcode, element(U.getOperand(0), Elt),
                                 element(U.getOperand(1), Elt))
                         .Parts);
    return Out;
  }
  return refuse(Twine("'") + Instruction::getOpcodeName(Opcode) + "' on " +
                    spell(Ty) + " is not supported",
                Ty);
}

Refs OperatorLowering::compare(const CmpInst &I) {
  const CmpInst::Predicate Which = I.getPredicate();
  const unsigned NumElts = numElements(I.getType());
  if (Which == CmpInst::FCMP_FALSE || Which == CmpInst::FCMP_TRUE)
    return Refs(NumElts, B.boolean(Which == CmpInst::FCMP_TRUE));
  if (I.isFPPredicate()) {
    if (auto Result = applyToElements(operationsOfPredicate(Which), I))
      return std::move(*Result);
    return refuse("'fcmp' on " + spell(I.getOperand(0)->getType()) +
                      " is not supported",
                  I.getType());
  }
  Refs Out;
  for (unsigned Elt = 0; Elt != NumElts; ++Elt)
    Out.push_back(Ints.compare(Which, element(I.getOperand(0), Elt),
                               element(I.getOperand(1), Elt)));
  return Out;
}

Refs OperatorLowering::select(const User &U) {
  Parts Conditions = partsOf(U.getOperand(0));
  Parts IfFalse = partsOf(U.getOperand(2));
  Refs Out(partsOf(U.getOperand(1)));
  for (auto [Index, Part] : enumerate(Out)) {
    Op Code = G[Part].IsBool      ? Op::select_i1
              : G[Part].Size == 2 ? Op::select_i64
                                  : Op::select_i32;
    Part = B(Code, Conditions[Index * Conditions.size() / Out.size()], Part,
             IfFalse[Index]);
  }
  return Out;
}

Ref OperatorLowering::resizeFloat(Ref Value, Type *From, Type *To) {
  if (From->isHalfTy())
    Value = B(Op::f16_to_f32, Value);
  else if (From->isBFloatTy())
    Value = B(Op::shl_i32, Value, B.constant(16));
  else if (From->isDoubleTy())
    // Rounding to odd first makes the second rounding the only one that counts.
    Value = B(To->isFloatTy() ? Op::f64_to_f32 : Op::f64_to_odd_f32, Value);
  if (To->isFloatTy())
    return Value;
  return B(To->isHalfTy()     ? Op::f32_to_f16
           : To->isBFloatTy() ? Op::f32_to_bf16
                              : Op::f32_to_f64,
           Value);
}

Ref OperatorLowering::integerToFloat(const Integer &X, bool Signed, Type *To) {
  Integer Clean = Ints.clean(X, Signed);
  const bool Wide = Clean.Bits == 64;
  if (To->isDoubleTy())
    return B(Wide ? (Signed ? Op::i64_to_f64 : Op::u64_to_f64)
                  : (Signed ? Op::i32_to_f64 : Op::u32_to_f64),
             Clean.value());
  LLVMContext &Types = Source.getContext();
  // Half overflows before float rounds, but bfloat does not.
  if (To->isBFloatTy() && X.Bits > 24) {
    Ref Exact = Wide ? B(Signed ? Op::i64_to_odd_f64 : Op::u64_to_odd_f64,
                         Clean.value())
                     : integerToFloat(X, Signed, Type::getDoubleTy(Types));
    return resizeFloat(Exact, Type::getDoubleTy(Types), To);
  }
  Ref Float = B(Wide ? (Signed ? Op::i64_to_f32 : Op::u64_to_f32)
                     : (Signed ? Op::i32_to_f32 : Op::u32_to_f32),
                Clean.value());
  return resizeFloat(Float, Type::getFloatTy(Types), To);
}

Integer OperatorLowering::floatToInteger(Ref Value, Type *From, unsigned Bits,
                                         bool Signed) {
  const bool Double = From->isDoubleTy();
  if (!Double)
    Value = resizeFloat(Value, From, Type::getFloatTy(Source.getContext()));
  if (Bits > 32 && !From->isHalfTy())
    return {B(Double ? (Signed ? Op::f64_to_i64 : Op::f64_to_u64)
                     : (Signed ? Op::f32_to_i64 : Op::f32_to_u64),
              Value),
            Bits};
  Value = B(Double ? (Signed ? Op::f64_to_i32 : Op::f64_to_u32)
                   : (Signed ? Op::f32_to_i32 : Op::f32_to_u32),
            Value);
  return Ints.resize({Value, 32}, Bits, Signed);
}

Refs OperatorLowering::convert(const User &U, unsigned Opcode) {
  const Value *Operand = U.getOperand(0);
  Type *From = Operand->getType()->getScalarType();
  Type *To = U.getType()->getScalarType();
  const unsigned Bits = bitsOf(To);
  if (Opcode == Instruction::BitCast)
    return Bits == bitsOf(From) ? Refs(partsOf(Operand))
                                : fromWords(wordsOf(Operand), U.getType());
  const bool OnlyResizes = From->isIntOrPtrTy() && To->isIntOrPtrTy();
  if (!OnlyResizes && std::max(Bits, bitsOf(From)) > 64)
    return refuse("converting " + spell(From) + " to " + spell(To) +
                      " is not supported",
                  U.getType());
  Refs Out;
  for (unsigned Elt = 0, NumElts = numElements(U.getType()); Elt != NumElts;
       ++Elt) {
    Integer X = element(Operand, Elt);
    switch (Opcode) {
    case Instruction::FPExt:
    case Instruction::FPTrunc:
      Out.push_back(resizeFloat(X.value(), From, To));
      break;
    case Instruction::SIToFP:
    case Instruction::UIToFP:
      Out.push_back(integerToFloat(X, Opcode == Instruction::SIToFP, To));
      break;
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      Out.push_back(
          floatToInteger(X.value(), From, Bits, Opcode == Instruction::FPToSI)
              .value());
      break;
    default:
      appendFew(Out, Ints.resize(X, Bits, Opcode == Instruction::SExt).Parts);
    }
  }
  return Out;
}

} // namespace gfxgen
