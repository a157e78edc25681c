#include "Graph/Facts.h"

#include <bit>

using std::max;
using std::min;

namespace gfxgen {
namespace {

/// Facts as plain numbers, which may stray out of range before they are kept.
struct Bounds {
  int Leading = 0, Trailing = 0, Signs = 1;

  Bounds() = default;
  Bounds(int Leading, int Trailing, int Signs = 1)
      : Leading(Leading), Trailing(Trailing), Signs(Signs) {}
  Bounds(Facts F) : Bounds(F.LeadingZeros, F.TrailingZeros, F.SignBits) {}

  Facts within(int Bits) const {
    return {uint8_t(std::clamp(Leading, 0, Bits)),
            uint8_t(std::clamp(Trailing, 0, Bits)),
            uint8_t(std::clamp(max(Signs, Leading), 1, Bits))};
  }
};

Bounds either(Bounds A, Bounds B) {
  return {min(A.Leading, B.Leading), min(A.Trailing, B.Trailing),
          min(A.Signs, B.Signs)};
}

Bounds product(Bounds A, Bounds B, int Bits) {
  return {A.Leading + B.Leading - Bits, A.Trailing + B.Trailing,
          A.Signs + B.Signs - Bits - 1};
}

Bounds ofPair(const Graph &G, Ref Low, Ref High) {
  Bounds A = G[Low].Known, B = G[High].Known;
  const Node &Top = G[High];
  bool Extends = Top.Code == Op::ashr_i32 && Top.Args[0] == Low &&
                 G[Top.Args[1]].isConstant() && G[Top.Args[1]].Args[0] == 31;
  return {B.Leading == 32 ? 32 + A.Leading : B.Leading,
          A.Trailing == 32 ? 32 + B.Trailing : A.Trailing,
          Extends ? 32 + A.Signs : B.Signs};
}

Bounds derive(const Graph &G, const Node &N) {
  const int Bits = N.bits();
  const Bounds A = G[N.Args[0]].Known, B = G[N.Args[1]].Known;
  const Node &Second = G[N.Args[1]], &Third = G[N.Args[2]];
  const int Amount = Second.isConstant() ? Second.Args[0] & (Bits - 1) : 0;
  const int Width = Third.isConstant() ? Third.Args[0] & 31 : 31;
  switch (N.Code) {
  case Op::and_i32:
    return {max(A.Leading, B.Leading), max(A.Trailing, B.Trailing),
            min(A.Signs, B.Signs)};
  case Op::or_i32:
  case Op::xor_i32:
  case Op::umax_i32:
  case Op::smin_i32:
    return either(A, B);
  case Op::umin_i32:
    return {max(A.Leading, B.Leading), min(A.Trailing, B.Trailing)};
  case Op::smax_i32: {
    Bounds Both = either(A, B);
    return {A.Leading || B.Leading ? Both.Signs : 0, Both.Trailing, Both.Signs};
  }
  case Op::select_i32:
    return either(B, Third.Known);
  case Op::add_i32:
  case Op::add_i64: {
    Bounds Both = either(A, B);
    return {Both.Leading - 1, Both.Trailing, Both.Signs - 1};
  }
  case Op::sub_i32:
  case Op::sub_i64:
    return {0, either(A, B).Trailing, either(A, B).Signs - 1};
  case Op::mul_i32:
  case Op::mul_i64:
    return product(A, B, Bits);
  case Op::umul_wide:
    return {A.Leading + B.Leading, A.Trailing + B.Trailing};
  case Op::smul_wide:
    return {0, A.Trailing + B.Trailing, A.Signs + B.Signs - 1};
  case Op::umulh_i32:
    return {A.Leading + B.Leading, 0};
  case Op::shl_i32:
  case Op::shl_i64:
    if (!Second.isConstant())
      return {0, A.Trailing};
    return {A.Leading - Amount, A.Trailing + Amount, A.Signs - Amount};
  case Op::lshr_i32:
  case Op::lshr_i64:
    return {A.Leading + Amount, Second.isConstant() ? A.Trailing - Amount : 0};
  case Op::ashr_i32:
  case Op::ashr_i64:
    return {A.Leading ? A.Leading + Amount : 0, 0, A.Signs + Amount};
  case Op::ubfe:
    return {max(32 - Width, A.Leading + Amount), 0};
  case Op::sbfe: {
    const bool SignIsZero =
        A.Leading && Third.isConstant() && A.Leading + Amount + Width > 32;
    return {SignIsZero ? A.Leading + Amount : 0, 0, 33 - Width};
  }
  case Op::pair:
    return ofPair(G, N.Args[0], N.Args[1]);
  case Op::lo:
    return {A.Leading - 32, A.Trailing, A.Signs - 32};
  case Op::hi:
    return {A.Leading, A.Trailing - 32, A.Signs};
  case Op::prefer_scalar:
    return A;
  default:
    return {describe(N.Code).LeadingZeros, 0};
  }
}

} // namespace

Facts factsOfConstant(uint64_t Value, unsigned Size) {
  uint64_t Top = Size == 1 ? Value << 32 : Value;
  return Bounds(std::countl_zero(Top), std::countr_zero(Value),
                std::countl_one(Top))
      .within(Size * 32);
}

BitField fieldOf(const Graph &G, Ref Value) {
  const Node &N = G[Value];
  if (N.NumArgs < 2 || N.NumArgs > Node::InlineArgs ||
      !G[N.Args[1]].isConstant())
    return {Value};
  const uint32_t Number = G[N.Args[1]].Args[0];
  if (N.Code == Op::and_i32 && llvm::isMask_32(Number))
    return {N.Args[0], 0, unsigned(std::popcount(Number))};
  if ((N.Code == Op::lshr_i32 || N.Code == Op::ashr_i32) && Number < 32)
    return {N.Args[0], Number, 32 - Number, N.Code == Op::ashr_i32};
  if ((N.Code == Op::ubfe || N.Code == Op::sbfe) &&
      uint64_t(Number) + G[N.Args[2]].Args[0] <= 32)
    return {N.Args[0], Number, G[N.Args[2]].Args[0], N.Code == Op::sbfe};
  return {Value};
}

Facts commonFacts(Facts A, Facts B) { return either(A, B).within(64); }

Facts deriveFacts(const Graph &G, const Node &N) {
  if (N.NumArgs > Node::InlineArgs || N.IsBool || !N.Size || N.Size > 2)
    return {};
  return derive(G, N).within(N.bits());
}

} // namespace gfxgen
