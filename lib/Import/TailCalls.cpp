// A call that ends a function becomes a jump, made after the epilogue with the
// caller's own return address. All lanes must take that jump together, so it
// has to be the function's only way out, and go to one place for all of them.

#include "Import/Calls.h"

using namespace llvm;

namespace gfxgen {

static bool returnsItsResult(const CallInst &Call) {
  const auto *Return = dyn_cast<ReturnInst>(Call.getNextNode());
  if (!Return || !Return->getReturnValue())
    return Return && Call.getType()->isVoidTy();
  const AttributeSet Promised =
      Call.getFunction()->getAttributes().getRetAttrs();
  return Return->getReturnValue() == &Call &&
         none_of(std::array{Attribute::SExt, Attribute::ZExt}, [&](auto Kind) {
           return Promised.hasAttribute(Kind) && !Call.hasRetAttr(Kind);
         });
}

bool CallLowering::isUniformOnEntry(Ref Value) const {
  switch (G[Value].Code) {
  case Op::constant:
  case Op::undefined:
  case Op::symbol:
    return true;
  case Op::input:
    return G[Value].Imm < reg::V0;
  case Op::tuple:
    return all_of(G.args(Value), [&](Ref Part) {
      return G[Part].Code != Op::tuple && isUniformOnEntry(Part);
    });
  default:
    return false;
  }
}

const char *CallLowering::whyNoTailCall(const CallInst &Call,
                                        const Convention &Abi,
                                        const PlannedCall &Planned) const {
  const Convention &Own = G.Abi;
  const CallSite &Site = G.Calls.back();
  const RegisterSet Preserved = G.preserved();
  if (Own.Return != ReturnKind::Jump || !returnsItsResult(Call))
    return "the function does not just return its result";
  if (Own.RunsWholeWave)
    return "the function must restore its inactive lanes";
  if (ArrayRef<uint32_t>(G.Shape.Blocks.back().Preds) != ArrayRef(B.Block))
    return "other lanes may leave the function another way";
  if (ResultPointer || Call.hasByValArgument() ||
      Planned.StackBytes > ArgumentStackBytes)
    return "its arguments or its result need the caller's stack";
  if (Abi.ReturnAddress != Own.ReturnAddress ||
      Abi.Results.First != Own.Results.First ||
      Abi.Results.Count < Own.Results.Count ||
      (Site.Clobbered & Preserved).any() ||
      (G.Waits.BeforeReturn && !Site.Waits.BeforeReturn))
    return "the callee does not keep the caller's promises";
  for (auto [Index, Where] : enumerate(Planned.Plan.Arguments)) {
    if (Index && Preserved[Where.Register])
      return "an argument's register must be restored first";
    const bool IsKnown = !Index && isa<Constant>(Call.getCalledOperand());
    if (Where.File == Bank::Scalar && !IsKnown &&
        !isUniformOnEntry(Planned.Args[Index]))
      return "the callee or an inreg argument may differ between lanes";
  }
  return nullptr;
}

/// A pair of scalar registers that the epilogue leaves alone.
static std::optional<unsigned> findFreePair(const Graph &G,
                                            ArrayRef<Place> Arguments) {
  RegisterSet Busy = G.preserved();
  for (const Place &Where : Arguments.drop_front())
    for (unsigned Word = 0; Word != Where.Size; ++Word)
      Busy.set(Where.Register + Word);
  for (unsigned Pair = G.Abi.StackDescriptor + 4; Pair + 2 <= G.Info.MaxSgprs;
       Pair += 2)
    if (!Busy[Pair] && !Busy[Pair + 1] && Pair != G.Abi.ReturnAddress)
      return Pair;
  return std::nullopt;
}

bool CallLowering::planTailCall(const CallInst &Call, const Convention &Abi,
                                PlannedCall &Planned) {
  if (!Call.isMustTailCall() &&
      (!Call.isTailCall() || !G.Info.Optimise ||
       Source.getFnAttribute("disable-tail-calls").getValueAsBool()))
    return false;
  const char *Obstacle = whyNoTailCall(Call, Abi, Planned);
  const std::optional<unsigned> Pair = findFreePair(G, Planned.Plan.Arguments);
  if (Obstacle || !Pair) {
    // Unless control can come back here, an ordinary call costs one frame.
    if (Call.isMustTailCall() && (G.Info.IsRecursive || G.Info.CallsUnknown))
      refuse(Twine("a musttail call cannot become a jump: ") +
             (Obstacle ? Obstacle : "no register is free for its address"));
    return false;
  }
  for (auto [Offset, Word] : Planned.StackWords)
    Memory.storeWords(stackSlot(Memory.frameAddress(Offset, 4), Align(4)), Word,
                      4);
  Planned.Plan.IsTailCall = true;
  Planned.Plan.Arguments.front().Register = *Pair;
  Planned.Plan.Arguments.push_back(
      {.File = Bank::Scalar, .Size = 2, .Register = Abi.ReturnAddress});
  Planned.Args.push_back(ReturnAddress);
  TailCall = std::move(Planned);
  return true;
}

} // namespace gfxgen
