// LLVM's integer instructions at any width.

#include "Import/Integers.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace llvm;

namespace gfxgen {

Op integerOperation(std::span<const Op> Candidates, unsigned Size) {
  ValueType Wanted = Size == 1 ? ValueType::I32 : ValueType::I64;
  for (Op Code : Candidates)
    if (describe(Code).Args[0].Type == Wanted)
      return Code;
  return Op::nothing;
}

static unsigned wordCount(unsigned Bits) { return divideCeil(Bits, 32); }

Integer IntegerBuilder::constant(const APInt &Value) {
  unsigned Bits = Value.getBitWidth();
  if (Bits == 1)
    return {B.boolean(Value.isOne()), 1};
  if (Bits <= 64)
    return {B.constant(Value.getZExtValue(), wordCount(Bits)), Bits};
  Refs Words;
  for (unsigned Low = 0; Low < Bits; Low += 32)
    Words.push_back(B.constant(
        Value.extractBitsAsZExtValue(std::min(32U, Bits - Low), Low)));
  return {Words, Bits};
}

Integer IntegerBuilder::constant(int64_t Value, unsigned Bits) {
  return constant(APInt(64, Value).sextOrTrunc(Bits));
}

Ref IntegerBuilder::fromBool(Ref Condition, int Value) {
  return B(Op::select_i32, Condition, B.constant(Value), B.constant(0));
}

Refs IntegerBuilder::toWords(const Integer &X) {
  if (X.Bits == 1)
    return {fromBool(X.value(), 1)};
  if (wordCount(X.Bits) == 2)
    return {B.word(X.value(), 0), B.word(X.value(), 1)};
  return {X.Parts.begin(), X.Parts.end()};
}

Integer IntegerBuilder::fromWords(ArrayRef<Ref> Words, unsigned Bits) {
  if (Bits == 1)
    return {B(Op::ne_i32, cleanWord(Words[0], 1, false), B.constant(0)), 1};
  Words = Words.take_front(wordCount(Bits));
  if (Words.size() == 2)
    return {B.tuple(Words), Bits};
  return {Words, Bits};
}

Ref IntegerBuilder::cleanWord(Ref Word, unsigned Bits, bool Signed) {
  if (!Signed)
    return B(Op::and_i32, Word, B.constant(maskTrailingOnes<uint32_t>(Bits)));
  if (B.G[Word].Known.SignBits > 32 - Bits)
    return Word;
  return B(Op::sbfe, Word, B.constant(0), B.constant(Bits));
}

Integer IntegerBuilder::clean(const Integer &X, bool Signed) {
  if (X.Bits % 32 == 0)
    return {X.Parts, X.Bits};
  if (X.Bits == 1)
    return {fromBool(X.value(), Signed ? -1 : 1), 32};
  if (X.Bits < 32)
    return {cleanWord(X.value(), X.Bits, Signed), 32};
  Refs Words = toWords(X);
  Words.back() = cleanWord(Words.back(), X.Bits % 32, Signed);
  return fromWords(Words, Words.size() * 32);
}

Integer IntegerBuilder::resize(const Integer &X, unsigned Bits, bool Signed) {
  if (Bits == X.Bits)
    return X;
  if (Bits <= 32 && Bits < X.Bits)
    return fromWords(B.word(X.value(), 0), Bits);
  Refs Words = toWords(Bits > X.Bits ? clean(X, Signed) : X);
  if (Words.size() < wordCount(Bits))
    Words.resize(wordCount(Bits),
                 Signed ? B(Op::ashr_i32, Words.back(), B.constant(31))
                        : B.constant(0));
  return fromWords(Words, Bits);
}

Integer IntegerBuilder::select(Ref Condition, const Integer &IfTrue,
                               const Integer &IfFalse) {
  Integer Result = IfTrue;
  Op Code = Result.Bits == 1                ? Op::select_i1
            : B.G[Result.value()].Size == 2 ? Op::select_i64
                                            : Op::select_i32;
  for (auto [Part, Other] : zip(Result.Parts, IfFalse.Parts))
    Part = B(Code, Condition, Part, Other);
  return Result;
}

Ref IntegerBuilder::wideCompare(Predicate Which, const Integer &X,
                                const Integer &Y) {
  Ref Result = B.boolean(CmpInst::isTrueWhenEqual(Which));
  for (auto [Index, Left, Right] : enumerate(X.Parts, Y.Parts)) {
    bool IsTop = Index + 1 == X.Parts.size();
    Predicate OfWord = IsTop ? Which : ICmpInst::getUnsignedPredicate(Which);
    Result = B(Op::select_i1, B(Op::eq_i32, Left, Right), Result,
               compare(OfWord, {Left, 32}, {Right, 32}));
  }
  return Result;
}

Ref IntegerBuilder::compare(Predicate Which, const Integer &X,
                            const Integer &Y) {
  if (X.Bits == 1 && CmpInst::isEquality(Which)) {
    Ref Differs = B(Op::xor_i1, X.value(), Y.value());
    return Which == CmpInst::ICMP_NE ? Differs : B(Op::not_i1, Differs);
  }
  bool Signed = CmpInst::isSigned(Which);
  Integer Left = clean(X, Signed), Right = clean(Y, Signed);
  if (Left.isWide())
    return wideCompare(Which, Left, Right);
  return B(integerOperation(operationsOfPredicate(Which), Left.Bits / 32),
           Left.value(), Right.value());
}

Integer IntegerBuilder::wideAdd(const Integer &X, const Integer &Y,
                                bool Subtract) {
  auto Widen = [&](Ref Word) { return B(Op::pair, Word, B.constant(0)); };
  Integer Result = X;
  Ref Carry = B.constant(Subtract);
  for (auto [Word, Other] : zip(Result.Parts, Y.Parts)) {
    Ref Addend = Subtract ? B(Op::xor_i32, Other, B.constant(~0U)) : Other;
    Ref Sum = B(Op::add_i64, B(Op::add_i64, Widen(Word), Widen(Addend)),
                Widen(Carry));
    Word = B.word(Sum, 0);
    Carry = B.word(Sum, 1);
  }
  return Result;
}

Integer IntegerBuilder::wideMultiply(const Integer &X, const Integer &Y) {
  auto Widen = [&](Ref Word) { return B(Op::pair, Word, B.constant(0)); };
  Integer Result = constant(0, X.Bits);
  size_t Count = X.Parts.size();
  for (size_t Row = 0; Row != Count; ++Row) {
    Ref Carry = B.constant(0);
    for (size_t Column = 0; Row + Column != Count; ++Column) {
      Ref &Word = Result.Parts[Row + Column];
      Ref Product = B(Op::umul_wide, X.Parts[Column], Y.Parts[Row]);
      Ref Sum =
          B(Op::add_i64, B(Op::add_i64, Product, Widen(Word)), Widen(Carry));
      Word = B.word(Sum, 0);
      Carry = B.word(Sum, 1);
    }
  }
  return Result;
}

/// Moves whole words by each bit of the amount in turn, then bits.
Integer IntegerBuilder::wideShift(unsigned Opcode, const Integer &X,
                                  Ref Amount) {
  const bool Left = Opcode == Instruction::Shl;
  const int Count = X.Parts.size();
  Integer Result = X;
  Ref Fill = Opcode == Instruction::AShr
                 ? B(Op::ashr_i32, X.Parts.back(), B.constant(31))
                 : B.constant(0);
  auto WordAt = [&](int Index) {
    return Index >= 0 && Index < Count ? Result.Parts[Index] : Fill;
  };
  for (int Step = 1; Step < Count; Step *= 2) {
    Ref Moves = B(Op::ne_i32, B(Op::and_i32, Amount, B.constant(Step * 32)),
                  B.constant(0));
    Integer Moved = Result;
    for (int Index = 0; Index != Count; ++Index)
      Moved.Parts[Index] = WordAt(Left ? Index - Step : Index + Step);
    Result = select(Moves, Moved, Result);
  }
  Integer Shifted = Result;
  for (int Index = 0; Index != Count; ++Index)
    Shifted.Parts[Index] =
        Left ? B(Op::fshl_i32, WordAt(Index), WordAt(Index - 1), Amount)
             : B(Op::fshr_i32, WordAt(Index + 1), WordAt(Index), Amount);
  return Shifted;
}

Integer IntegerBuilder::shift(unsigned Opcode, const Integer &X,
                              const Integer &Amount) {
  Integer Source =
      Opcode == Instruction::Shl ? X : clean(X, Opcode == Instruction::AShr);
  Source.Bits = X.Bits;
  // The hardware reads only the low five or six bits of the amount.
  Ref Distance =
      B.word((X.Bits < 5 ? clean(Amount, false) : Amount).value(), 0);
  if (X.isWide())
    return wideShift(Opcode, Source, Distance);
  Op Code =
      integerOperation(operationsOfInstruction(Opcode), wordCount(X.Bits));
  return {B(Code, Source.value(), Distance), X.Bits};
}

/// Multiplies by the reciprocal, after Granlund and Montgomery.
Ref IntegerBuilder::divideByConstant(Ref X, const APInt &Divisor, bool Signed) {
  const unsigned Bits = Divisor.getBitWidth();
  auto Apply = [&](unsigned Opcode, Ref Left, Ref Right) {
    return binary(Opcode, {Left, Bits}, {Right, Bits}).value();
  };
  auto Shift = [&](unsigned Opcode, Ref Value, unsigned Amount) {
    return Apply(Opcode, Value, B.constant(Amount, Bits / 32));
  };
  if (!Signed) {
    if (Divisor.isPowerOf2())
      return Shift(Instruction::LShr, X, Divisor.logBase2());
    auto Magic = UnsignedDivisionByConstantInfo::get(
        Divisor,
        std::min<unsigned>(B.G[X].Known.LeadingZeros, Divisor.countl_zero()));
    Ref Quotient = B(Bits == 32 ? Op::umulh_i32 : Op::umulh_i64,
                     Shift(Instruction::LShr, X, Magic.PreShift),
                     constant(Magic.Magic).value());
    if (Magic.IsAdd)
      Quotient = Apply(
          Instruction::Add, Quotient,
          Shift(Instruction::LShr, Apply(Instruction::Sub, X, Quotient), 1));
    return Shift(Instruction::LShr, Quotient, Magic.PostShift);
  }
  if (APInt Magnitude = Divisor.abs(); Magnitude.isPowerOf2()) {
    unsigned Log = Magnitude.logBase2();
    if (Log) {
      Ref Sign = Log == 1 ? X : Shift(Instruction::AShr, X, Bits - 1);
      X = Apply(Instruction::Add, X,
                Shift(Instruction::LShr, Sign, Bits - Log));
      X = Shift(Instruction::AShr, X, Log);
    }
    return Divisor.isNegative()
               ? Apply(Instruction::Sub, B.constant(0, Bits / 32), X)
               : X;
  }
  auto Magic = SignedDivisionByConstantInfo::get(Divisor);
  Ref Quotient = B(Bits == 32 ? Op::smulh_i32 : Op::smulh_i64, X,
                   constant(Magic.Magic).value());
  if (Divisor.isNegative() != Magic.Magic.isNegative())
    Quotient = Apply(Divisor.isNegative() ? Instruction::Sub : Instruction::Add,
                     Quotient, X);
  Quotient = Shift(Instruction::AShr, Quotient, Magic.ShiftAmount);
  return Apply(Instruction::Add, Quotient,
               Shift(Instruction::LShr, Quotient, Bits - 1));
}

Integer IntegerBuilder::divide(unsigned Opcode, const Integer &X,
                               const Integer &Y) {
  bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  bool Remainder = Opcode == Instruction::URem || Opcode == Instruction::SRem;
  Integer Left = clean(X, Signed), Right = clean(Y, Signed);
  const Node Divisor = B.G[Right.value()];
  if (!Divisor.isConstant() || !Divisor.constant()) {
    Op Code = integerOperation(operationsOfInstruction(Opcode), Divisor.Size);
    return {B(Code, Left.value(), Right.value()), X.Bits};
  }
  APInt Value(Left.Bits, Divisor.constant());
  Signed &= !B.G[Left.value()].Known.LeadingZeros || Value.isNegative();
  Integer Result =
      Remainder && !Signed && Value.isPowerOf2()
          ? binary(Instruction::And, Left, constant(Value - 1))
          : Integer(divideByConstant(Left.value(), Value, Signed), Left.Bits);
  if (Remainder && (Signed || !Value.isPowerOf2()))
    Result = binary(Instruction::Add, Left,
                    binary(Instruction::Mul, Result, constant(-Value)));
  return {Result.value(), X.Bits};
}

Integer IntegerBuilder::binary(unsigned Opcode, const Integer &X,
                               const Integer &Y) {
  if (X.Bits == 1)
    return resize(binary(Opcode, clean(X, false), clean(Y, false)), 1, false);
  if (Instruction::isShift(Opcode))
    return shift(Opcode, X, Y);
  if (Instruction::isIntDivRem(Opcode))
    return divide(Opcode, X, Y);
  if (X.isWide() && !Instruction::isBitwiseLogicOp(Opcode))
    return Opcode == Instruction::Mul
               ? wideMultiply(X, Y)
               : wideAdd(X, Y, Opcode == Instruction::Sub);
  Op Code =
      integerOperation(operationsOfInstruction(Opcode), B.G[X.value()].Size);
  Integer Result({}, X.Bits);
  for (auto [Part, Other] : zip(X.Parts, Y.Parts))
    Result.Parts.push_back(B(Code, Part, Other));
  return Result;
}

} // namespace gfxgen
