#include "Select/Transfers.h"

using namespace llvm;

namespace gfxgen {

static Operand registerAt(MachineFunction &MF, const Place &Where) {
  if (Where.isSpecial())
    return Operand::phys(Where.Register, Where.Size);
  return MF.newRegister(Where.File, Where.Size, Where.Register);
}

/// Moves each of Uses to its place, and returns the places of the results.
static SmallVector<Operand> placeOperands(ValueEmitter &Values, Ref Value,
                                          MutableArrayRef<Operand> Uses) {
  const Graph &G = Values.G;
  Emitter &Out = Values.Out;
  const Transfer &Places = G.Transfers[G[Value].Imm];
  SmallVector<Operand> Results;
  for (Place Where : Places.Results) {
    if (Where.VectorIfDivergent && G[Value].Varies == Uniformity::Divergent)
      Where.File = Bank::Vector;
    Results.push_back(registerAt(Out.MF, Where));
  }
  Ref ForScc = NoRef;
  for (auto [Use, Arg, Where] : zip(Uses, G.args(Value), Places.Arguments)) {
    if (Where.IsImmediate)
      continue;
    if (Where.TiedTo == Place::NotTied &&
        Where.Register == VirtualRegister::Anywhere) {
      const bool InLanes =
          Where.VectorIfDivergent && G[Arg].Varies == Uniformity::Divergent;
      Use = Out.inBank(InLanes ? Bank::Vector : Where.File, Use);
      continue;
    }
    Operand Held = Where.TiedTo == Place::NotTied ? registerAt(Out.MF, Where)
                                                  : Results[Where.TiedTo];
    if (Where.Register == reg::SCC)
      ForScc = Arg;
    else if (G[Arg].Code != Op::undefined)
      Out.copy(Held, Use);
    else if (!Where.isSpecial())
      Out.append(Opcode::UNDEF, Held, {});
    Use = Held;
  }
  if (ForScc)
    Values.putInScc(ForScc);
  return Results;
}

static void emitReturn(Emitter &Out, ArrayRef<Operand> Returned) {
  if (Out.MF.Abi.Return == ReturnKind::Jump)
    Out.append(Job::JumpTo, {}, Returned);
  else if (Out.MF.Info.FallsThrough)
    Out.append(Opcode::KEEP_ALIVE, {}, Returned);
  else {
    if (Out.MF.Info.VgprBlock)
      Out.append(Job::AllocateVgprs, {}, Operand::imm(0));
    Out.append(Job::EndWave, {}, {});
  }
}

SmallVector<Operand> emitTransfer(ValueEmitter &Values, ExecModes &Modes,
                                  Ref Value) {
  const Graph &G = Values.G;
  Emitter &Out = Values.Out;
  MachineFunction &MF = Out.MF;
  const Node &N = G[Value];
  const Transfer &Places = G.Transfers[N.Imm];
  // All active lanes may have been helpers, and no function runs without a
  // lane.
  Inst *Skip = nullptr;
  if (Modes.mode() == LaneMode::Exact) {
    Skip = Out.append(Job::BranchUnlessLanes, {}, Operand::block(0));
    Out.continueInNewBlock();
  }
  SmallVector<Operand, 16> Uses(N.NumArgs);
  SmallVector<Operand *> Shared;
  for (auto [Use, Arg, Where] : zip(Uses, G.args(Value), Places.Arguments)) {
    Use = Values.operandOf(Arg);
    if (N.Code == Op::call && !Places.IsTailCall &&
        Where.File == Bank::Scalar && G[Arg].Varies == Uniformity::Divergent)
      Shared.push_back(&Use);
  }
  const Waterfall Loop(Out, Shared);

  SmallVector<Operand> Results = placeOperands(Values, Value, Uses);
  SmallVector<Operand, 16> Defs(Results.begin(), Results.end());
  // A call's own result, the return address, comes first.
  for (const Place &Where : Places.Clobbers)
    Defs.insert(N.Code == Op::call ? Defs.begin() : Defs.end(),
                registerAt(MF, Where));

  if (Places.IsTailCall) {
    Out.append(Job::JumpTo, {}, Uses)->Extra = Places.Index + 1;
    // A chain leaves from the middle of a block.
    if (N.Code == Op::call)
      Out.continueInNewBlock();
  } else if (N.Code == Op::leave) {
    Modes.leave();
    emitReturn(Out, Uses);
  } else if (N.Code == Op::call) {
    Out.append(Job::Call, Defs, Uses)->Extra = Places.Index;
  } else {
    Inst *Asm = Out.append(Opcode::INLINE_ASM, Defs, Uses);
    Asm->Extra = Places.Index;
    Asm->Flags = Results.size();
    Asm->Memory.Invariant = Places.IsPure;
    // Inputs that outlive the statement share no register with what it writes.
    if (!Places.Clobbers.empty() ||
        any_of(Places.Results, [](const Place &P) { return P.EarlyClobber; }))
      Out.append(Opcode::KEEP_ALIVE, {}, Uses);
  }
  for (Operand &Result : Results) {
    Operand Free = MF.newRegister(
        Result.isVirt() && MF.bankOf(Result) != Bank::Scalar ? Bank::Vector
                                                             : Bank::Scalar,
        Result.Size);
    Out.copy(Free, Result);
    Result = Free;
  }
  Loop.end();
  if (Skip) {
    Out.continueInNewBlock();
    (*Skip)[0].Value = Out.currentBlock();
  }
  return Results;
}

} // namespace gfxgen
