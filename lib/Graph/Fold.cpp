// Constant folding. Results have the hardware's meaning where LLVM's would be
// poison, since expansions rely on it: shifts take their amount modulo the
// width, and a search for a set bit in zero gives -1.

#include "Graph/Rules.h"

#include <bit>
#include <cmath>

namespace gfxgen {

template <typename Unsigned>
static std::optional<uint64_t> foldAtWidth(Op Code, Unsigned A, Unsigned B) {
  using Signed = std::make_signed_t<Unsigned>;
  constexpr unsigned AmountMask = sizeof(Unsigned) * 8 - 1;
  switch (Code) {
  case Op::add_i32:
  case Op::add_i64:
    return Unsigned(A + B);
  case Op::sub_i32:
  case Op::sub_i64:
    return Unsigned(A - B);
  case Op::mul_i32:
  case Op::mul_i64:
    return Unsigned(A * B);
  case Op::shl_i32:
  case Op::shl_i64:
    return Unsigned(A << (B & AmountMask));
  case Op::lshr_i32:
  case Op::lshr_i64:
    return A >> (B & AmountMask);
  case Op::ashr_i32:
  case Op::ashr_i64:
    return Unsigned(Signed(A) >> (B & AmountMask));
  case Op::eq_i32:
  case Op::eq_i64:
    return A == B;
  case Op::ne_i32:
  case Op::ne_i64:
    return A != B;
  case Op::ult_i32:
  case Op::ult_i64:
    return A < B;
  case Op::ule_i32:
  case Op::ule_i64:
    return A <= B;
  case Op::ugt_i32:
  case Op::ugt_i64:
    return A > B;
  case Op::uge_i32:
  case Op::uge_i64:
    return A >= B;
  case Op::slt_i32:
  case Op::slt_i64:
    return Signed(A) < Signed(B);
  case Op::sle_i32:
  case Op::sle_i64:
    return Signed(A) <= Signed(B);
  case Op::sgt_i32:
  case Op::sgt_i64:
    return Signed(A) > Signed(B);
  case Op::sge_i32:
  case Op::sge_i64:
    return Signed(A) >= Signed(B);
  case Op::cttz_i32:
  case Op::cttz_i64:
    return std::countr_zero(A);
  default:
    return std::nullopt;
  }
}

static uint32_t extractField(uint32_t Value, unsigned Offset, unsigned Width,
                             bool IsSigned) {
  if (!Width)
    return 0;
  int64_t Wide = IsSigned ? int64_t(int32_t(Value)) : int64_t(Value);
  uint32_t Top = uint32_t(Wide >> Offset) << (32 - Width);
  return IsSigned ? uint32_t(int32_t(Top) >> (32 - Width))
                  : Top >> (32 - Width);
}

/// The steps of a division by a constant. Only normal numbers are folded, on
/// which no mode has a bearing.
static std::optional<uint64_t> foldFloat(Op Code, float Value) {
  if (!std::isnormal(Value) || !std::isnormal(1 / Value))
    return std::nullopt;
  int Exponent;
  const float Mantissa = std::frexp(Value, &Exponent);
  if (Code == Op::exponent_f32)
    return uint32_t(Exponent);
  return std::bit_cast<uint32_t>(Code == Op::rcp_f32 ? 1 / Value : Mantissa);
}

std::optional<uint64_t> fold(Op Code, uint64_t A, uint64_t B, uint64_t C) {
  uint32_t X = A, Y = B;
  switch (Code) {
  case Op::lo:
    return X;
  case Op::hi:
    return A >> 32;
  case Op::pair:
    return X | B << 32;
  case Op::pack:
    return (X & 0xffff) | Y << 16;
  case Op::and_i32:
  case Op::and_i1:
    return X & Y;
  case Op::or_i32:
  case Op::or_i1:
    return X | Y;
  case Op::xor_i32:
  case Op::xor_i1:
    return X ^ Y;
  case Op::not_i1:
    return X ^ 1;
  case Op::umulh_i32:
    return uint64_t(X) * Y >> 32;
  case Op::umul_wide:
    return uint64_t(X) * Y;
  case Op::umin_i32:
    return std::min(X, Y);
  case Op::umax_i32:
    return std::max(X, Y);
  case Op::ctpop_i32:
    return std::popcount(X);
  case Op::ubfe:
  case Op::sbfe:
    return extractField(X, B & 31, C & 31, Code == Op::sbfe);
  case Op::mantissa_f32:
  case Op::exponent_f32:
  case Op::rcp_f32:
    return foldFloat(Code, std::bit_cast<float>(X));
  case Op::fneg_f16:
    return (X ^ 0x8000) & 0xffff;
  case Op::fneg_f32:
    return X ^ 0x80000000;
  case Op::fneg_f64:
    return A ^ uint64_t(1) << 63;
  default:
    return describe(Code).Args[0].Size == 2 ? foldAtWidth(Code, A, B)
                                            : foldAtWidth(Code, X, Y);
  }
}

} // namespace gfxgen
