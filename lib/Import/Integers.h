// Arithmetic on integers of any width, in terms of the graph's operations.

#ifndef GFXGEN_IMPORT_INTEGERS_H
#define GFXGEN_IMPORT_INTEGERS_H

#include "Graph/Builder.h"

#include "llvm/IR/InstrTypes.h"

namespace gfxgen {

using Refs = llvm::SmallVector<Ref, 8>;

/// One bit is a boolean, up to 64 bits are one value, and anything wider is a
/// list of dwords. The bits above Bits are junk.
struct Integer {
  llvm::SmallVector<Ref, 4> Parts;
  unsigned Bits;

  Integer(llvm::ArrayRef<Ref> Given, unsigned Bits) : Bits(Bits) {
    appendFew(Parts, Given);
  }
  Ref value() const { return Parts.front(); }
  bool isWide() const { return Bits > 64; }
};

class IntegerBuilder {
public:
  using Predicate = llvm::CmpInst::Predicate;

  explicit IntegerBuilder(Builder &B) : B(B) {}

  Integer constant(const llvm::APInt &Value);
  Integer constant(int64_t Value, unsigned Bits);
  Refs toWords(const Integer &X);
  Integer fromWords(llvm::ArrayRef<Ref> Words, unsigned Bits);

  /// Replaces the junk above the value by zeros or by copies of its sign.
  Integer clean(const Integer &X, bool Signed);
  Integer resize(const Integer &X, unsigned Bits, bool Signed);
  Integer select(Ref Condition, const Integer &IfTrue, const Integer &IfFalse);
  Ref compare(Predicate Which, const Integer &X, const Integer &Y);
  /// One of LLVM's binary operators; division only up to 64 bits.
  Integer binary(unsigned Opcode, const Integer &X, const Integer &Y);
  /// Nothing if the intrinsic is not one on integers.
  std::optional<Integer> intrinsic(unsigned Id, llvm::ArrayRef<Integer> Args,
                                   unsigned ResultBits);
  /// The result of a `with.overflow` intrinsic, and whether it overflowed.
  std::pair<Integer, Ref> withOverflow(unsigned Opcode, bool Signed,
                                       const Integer &X, const Integer &Y);

private:
  Ref cleanWord(Ref Word, unsigned Bits, bool Signed);
  Ref fromBool(Ref Condition, int Value);
  Integer wideAdd(const Integer &X, const Integer &Y, bool Subtract);
  Integer wideMultiply(const Integer &X, const Integer &Y);
  Integer wideShift(unsigned Opcode, const Integer &X, Ref Amount);
  Ref wideCompare(Predicate Which, const Integer &X, const Integer &Y);
  Integer shift(unsigned Opcode, const Integer &X, const Integer &Amount);
  Integer divide(unsigned Opcode, const Integer &X, const Integer &Y);
  Ref divideByConstant(Ref X, const llvm::APInt &Divisor, bool Signed);
  Integer countZeros(const Integer &X, bool Leading, bool ZeroIsPoison);
  Integer countOnes(const Integer &X);
  Integer reverse(const Integer &X, Op OfWord);
  Integer funnelShift(llvm::ArrayRef<Integer> Args, bool Left);
  Integer saturate(unsigned Opcode, bool Signed, const Integer &X,
                   const Integer &Y);

  Builder &B;
};

/// Of the operations for one construct, the one on integers of Size dwords.
Op integerOperation(std::span<const Op> Candidates, unsigned Size);

} // namespace gfxgen

#endif
