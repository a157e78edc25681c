// What an operand or an address takes in for free: signs, halves, and sums.

#include "Select/Selector.h"

namespace gfxgen {

Selector::Source Selector::absorbSigns(Source From, Op Negate,
                                       Op Magnitude) const {
  for (;; From.Value = G[From.Value].Args[0]) {
    if (canSee(From.Value, Magnitude))
      From.Mods |= mod::Abs;
    else if (!canSee(From.Value, Negate))
      return From;
    else if (!(From.Mods & mod::Abs))
      From.Mods ^= mod::Neg;
  }
}

Selector::Source Selector::absorbLanes(Ref Value,
                                       const OperandInfo &Info) const {
  const bool IsWide = Info.Type == OperandType::V2F32;
  if (!canSee(Value, IsWide ? Op::pair : Op::pack))
    return {Value};
  const Op Negate = IsWide ? Op::fneg_f32 : Op::fneg_f16;
  Source Low = absorbSigns({G[Value].Args[0]}, Negate, Op::Count);
  Source High = absorbSigns({G[Value].Args[1]}, Negate, Op::Count);
  uint16_t Mods = Low.Mods | (High.Mods ? mod::NegHi : 0);
  auto Holder = [&](Ref Lane) -> std::pair<Ref, bool> {
    const Node &N = G[Lane];
    if (IsWide ? canSee(Lane, Op::lo) || canSee(Lane, Op::hi)
               : canSee(Lane, Op::lshr_i32) && G[N.Args[1]].isConstant() &&
                     G[N.Args[1]].constant() == 16)
      return {N.Args[0], N.Code != Op::lo};
    return {IsWide ? NoRef : Lane, false};
  };
  auto [LowHolder, LowIsHigh] = Holder(Low.Value);
  auto [HighHolder, HighIsHigh] = Holder(High.Value);
  if (LowHolder && LowHolder == HighHolder)
    return {LowHolder, NoRef,
            uint16_t(Mods | (LowIsHigh ? mod::LoFromHi : 0) |
                     (HighIsHigh ? 0 : mod::HiFromLo))};
  if (IsWide && (Mods || Low.Value == High.Value))
    return {Low.Value, High.Value, Mods};
  return {Value};
}

Selector::Source Selector::absorb(Ref Value, const OperandInfo &Info) const {
  if (!(Info.Mods & mod::Neg))
    return {Value};
  auto Signs = [&](Op Negate, Op Magnitude) {
    return absorbSigns({Value}, Negate,
                       Info.Mods & mod::Abs ? Magnitude : Op::Count);
  };
  switch (Info.Type) {
  case OperandType::F16:
    return Signs(Op::fneg_f16, Op::fabs_f16);
  case OperandType::F32:
    return Signs(Op::fneg_f32, Op::fabs_f32);
  case OperandType::F64:
    return Signs(Op::fneg_f64, Op::fabs_f64);
  case OperandType::V2F16:
  case OperandType::V2F32:
    return Info.Mods & mod::HiFromLo ? absorbLanes(Value, Info) : Source{Value};
  default:
    return {Value};
  }
}

Selector::Address Selector::absorbAddress(const Node &Access) const {
  const Ref Base = Access.Args[0];
  const Node &N = G[Base];
  const bool IsZero = N.isConstant() && !N.constant();
  switch (routeOf(G, Access, Machine)) {
  case Route::Scalar:
    return {.Scalar = Base};
  case Route::Global:
    if (N.Varies == Spread::Scalar)
      return {.Scalar = Base};
    for (unsigned Side = 0; Side != 2 && canSee(Base, Op::add_i64); ++Side) {
      const Ref Start = N.Args[Side], Distance = N.Args[!Side];
      if (G[Start].Varies == Spread::Scalar && canSee(Distance, Op::pair) &&
          G[Distance].Known.LeadingZeros >= 32)
        return {G[Distance].Args[0], Start};
    }
    break;
  case Route::Scratch:
    if (IsZero && Machine.has(Feature::ScratchWithoutAddress))
      return {};
    if (N.Varies == Spread::Scalar && N.Code != Op::frame_base)
      return {.Scalar = Base};
    [[fallthrough]];
  case Route::Buffer:
    if (IsZero || N.Code == Op::frame_base)
      return {.FromFrame = !IsZero};
    break;
  default:
    break;
  }
  return {.Vector = Base};
}

Selector::Condition Selector::absorbNegation(Ref Value) const {
  if (canSee(Value, Op::not_i1))
    return {G[Value].Args[0], true};
  return {Value};
}

/// Whether a tuple's parts are better copied straight to where it is wanted.
bool Selector::isBuiltInPlace(Ref Value) const {
  return (canSee(Value, Op::pair) || canSee(Value, Op::tuple)) &&
         (G[Value].Uses == 1 || G[Value].Varies == Spread::Scalar);
}

const Rule *Selector::testFor(Ref Value, Match &M) const {
  const Node &N = G[Value];
  if (N.Varies != Spread::Scalar || !M.seesThrough(Value))
    return nullptr;
  return matchTest(M, N, G.args(Value).data());
}

} // namespace gfxgen
