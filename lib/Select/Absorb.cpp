#include "Select/Absorb.h"

#include "Graph/Facts.h"
#include "Target/Constants.h"
#include "Target/Form.h"

namespace gfxgen {

Source Absorber::absorbSigns(Source From, Op Negate, Op Magnitude) const {
  for (;; From.Value = G[From.Value].Args[0]) {
    if (canSee(From.Value, Magnitude))
      From.Mods |= mod::Abs;
    else if (!canSee(From.Value, Negate))
      return From;
    else if (!(From.Mods & mod::Abs))
      From.Mods ^= mod::Neg;
  }
}

/// The dword that holds a value of 16 bits, and whether in its high half.
std::pair<Ref, bool> Absorber::holderOf(Ref Half) const {
  const BitField Field = fieldOf(G, Half);
  if (Field.Width != 16 || Field.First % 16 || !canSee(Half, G[Half].Code))
    return {Half, false};
  return {Field.Word, Field.First != 0};
}

/// An operand of mixed precision takes a half from either half of a register.
Source Absorber::absorbWidening(Source From) const {
  if (!canSee(From.Value, Op::f16_to_f32) || !G[G[From.Value].Args[0]].InBlock)
    return From;
  From.Value = G[From.Value].Args[0];
  From.Mods |= mod::Half;
  From = absorbSigns(From, Op::fneg_f16, Op::fabs_f16);
  const auto [Word, IsHigh] = holderOf(From.Value);
  return {Word, NoRef, uint16_t(From.Mods | (IsHigh ? mod::LoFromHi : 0))};
}

Source Absorber::absorbElements(Ref Value, const OperandInfo &Info) const {
  const bool IsWide = Info.Type == OperandType::V2F32;
  if (!canSee(Value, IsWide ? Op::pair : Op::pack))
    return {Value};
  const Op Negate = IsWide ? Op::fneg_f32 : Op::fneg_f16;
  Source Low = absorbSigns({G[Value].Args[0]}, Negate, Op::Count);
  Source High = absorbSigns({G[Value].Args[1]}, Negate, Op::Count);
  // An element that is undefined may as well be the other.
  if (G[High.Value].Code == Op::undefined)
    High = Low;
  else if (G[Low.Value].Code == Op::undefined)
    Low = High;
  uint16_t Mods = Low.Mods | (High.Mods ? mod::NegHi : 0);
  auto Holder = [&](Ref Elt) -> std::pair<Ref, bool> {
    if (!IsWide)
      return holderOf(Elt);
    if (canSee(Elt, Op::lo) || canSee(Elt, Op::hi))
      return {G[Elt].Args[0], G[Elt].Code == Op::hi};
    return {NoRef, false};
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

/// The encoding that selects bytes and words has no room for a literal or a
/// mask.
static bool fitsSdwa(const Graph &G, const InstrInfo &Info, const Rule &Chosen,
                     const RuleStep &Step, const Ref *Bound) {
  if (!Info.HasSdwa || Info.NumDefs != 1 || Step.Flags || Step.NumArgs > 2)
    return false;
  return llvm::all_of(argsOf(Step), [&](const RuleArg &Arg) {
    if (Arg.Kind == ArgKind::Step)
      return Chosen.steps()[Arg.Value].Kind == StepKind::Instruction;
    if (Arg.Kind != ArgKind::Bound)
      return Arg.Kind == ArgKind::Constant && Arg.Value <= InlineNaturals.Last;
    const Node &N = G[Bound[Arg.Value]];
    return N.InBlock || (N.isConstant() && N.constant() <= InlineNaturals.Last);
  });
}

Selects Absorber::selectsOf(const Rule &Chosen, const RuleStep &Step,
                            const Ref *Bound) const {
  // A rule that names a part itself means that of the whole dword.
  if (llvm::any_of(argsOf(Step), [](const RuleArg &Arg) {
        return Arg.Mods & ~(mod::Neg | mod::Abs);
      }))
    return Selects::Nothing;
  const InstrInfo &Info = Machine.info(opcodeOf(Step));
  if (fitsSdwa(G, Info, Chosen, Step, Bound))
    return Selects::Fields;
  return Machine.has(Feature::NamedHalves) ||
                 llvm::none_of(formsOf(Info), std::mem_fn(&Form::NamesHalves))
             ? Selects::Halves
             : Selects::Nothing;
}

Source Absorber::absorbField(Ref Value) const {
  const Node &N = G[Value];
  if (N.Block != Block || N.isScalar())
    return {Value};
  const auto [Word, First, Width, Signed] = fieldOf(G, Value);
  if ((Width != 8 && Width != 16) || First % Width)
    return {Value};
  const unsigned Part = (Width == 8 ? 1 : 5) + First / Width;
  return {Word, NoRef,
          uint16_t(Part << mod::SelectShift | (Signed ? mod::Sext : 0))};
}

/// An operand of 16 bits may be the high half of a vector register.
Source Absorber::absorbHighHalf(Source From, const OperandInfo &Info,
                                Selects Parts) const {
  const uint16_t Mods = Parts == Selects::Fields   ? 6 << mod::SelectShift
                        : Parts == Selects::Halves ? Info.Mods & mod::LoFromHi
                                                   : 0;
  if (!Mods || Info.isTied() || G[From.Value].Block != Block)
    return From;
  const auto [Word, First, Width, Signed] = fieldOf(G, From.Value);
  if (First != 16 || Width != 16 || !G[Word].InBlock || G[Word].isScalar())
    return From;
  return {Word, NoRef, uint16_t(From.Mods | Mods)};
}

Source Absorber::absorb(Ref Value, const OperandInfo &Info,
                        Selects Parts) const {
  if (Parts == Selects::Fields &&
      (Info.Type == OperandType::B32 || Info.Type == OperandType::B16))
    return absorbField(Value);
  if (Info.Type == OperandType::B16)
    return absorbHighHalf({Value}, Info, Parts);
  if (Info.isTied() && Info.Type == OperandType::Tuple &&
      Info.accepts(accept::Inline) && G[Value].Code == Op::tuple &&
      all_of(G.args(Value), [&](Ref Part) {
        return G[Part].isConstant() && !G[Part].constant();
      }))
    return {G.args(Value).front()};
  if (!(Info.Mods & mod::Neg))
    return {Value};
  auto Signs = [&](Op Negate, Op Magnitude) {
    return absorbSigns({Value}, Negate,
                       Info.Mods & mod::Abs ? Magnitude : Op::Count);
  };
  switch (Info.Type) {
  case OperandType::F16:
    return absorbHighHalf(Signs(Op::fneg_f16, Op::fabs_f16), Info, Parts);
  case OperandType::F32:
    return Signs(Op::fneg_f32, Op::fabs_f32);
  case OperandType::Mixed:
    return absorbWidening(Signs(Op::fneg_f32, Op::fabs_f32));
  case OperandType::F64:
    return Signs(Op::fneg_f64, Op::fabs_f64);
  case OperandType::V2F16:
  case OperandType::V2F32:
    return Info.Mods & mod::HiFromLo ? absorbElements(Value, Info)
                                     : Source{Value};
  default:
    return {Value};
  }
}

Condition Absorber::absorbNegation(Ref Value) const {
  if (canSee(Value, Op::not_i1))
    return {G[Value].Args[0], true};
  return {Value};
}

const Rule *Absorber::testFor(Ref Value, RuleMatch &M) const {
  const Node &N = G[Value];
  if (N.Varies != Uniformity::Scalar || !M.seesThrough(Value))
    return nullptr;
  return matchTest(M, N, G.args(Value).data());
}

} // namespace gfxgen
