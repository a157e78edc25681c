#include "Select/ExecModes.h"

#include "Optimise/Graphics.h"

using namespace llvm;

namespace gfxgen {

Operand ExecModes::copyOfExec() {
  const Operand Copy = MF.newRegister(Bank::Scalar, Machine.maskSize());
  Out.append(Job::MaskMove, Copy, Exec);
  return Copy;
}

void ExecModes::emitFirstLanes() {
  const Node &Start = G[Plan.Lanes.Start];
  if (Start.Code == Op::start_mask) {
    const uint64_t Mask = G[Start.Args[0]].constant();
    Out.copyConstant(Exec, Mask);
  } else if (Start.Code == Op::start_count) {
    // A field of seven bits, which can count a full wave; a bit mask cannot.
    const Operand Count =
        Out.compute(Job::ScalarField,
                    {Values.operandOf(Start.Args[0]),
                     Operand::imm(7 << 16 | G[Start.Args[1]].constant() % 32)});
    const Operand Some = Out.compute(Job::MaskOfRun, {Count, Operand::imm(0)});
    Out.emit(Machine.opcode(Job::ScalarEquals), {},
             {Count, Operand::imm(Machine.waveSize())});
    Out.append(Job::MaskSelect, Exec,
               {Operand::imm(-1, Machine.maskSize()), Some});
  }
  if (Plan.Lanes.HasHelpers || Plan.Lanes.KillsInBranches)
    Control.Running = Live = copyOfExec();
  if (!Plan.Lanes.HasHelpers)
    return;
  Out.append(Job::MaskWqm, Exec, Exec);
  HelpersRun = true;
  if (Plan.Lanes.KillsInBranches)
    Control.Running = copyOfExec();
}

void ExecModes::copyAllLanes(Operand To, Operand From) {
  MF.Registers[To.Value].IsWholeWave = MF.Registers[From.Value].IsWholeWave =
      true;
  const Operand Active =
      Out.compute(Job::OrSaveExec, Operand::imm(-1, Machine.maskSize()));
  Out.copy(To, From);
  Out.append(Job::MaskMove, Exec, Active);
}

void ExecModes::stopHelpers() {
  if (!HelpersRun)
    return;
  enterMode(LaneMode::Usual);
  Out.append(Job::MaskMove, Exec, Live);
  Control.Running = Live;
  HelpersRun = false;
}

void ExecModes::leave() {
  if (!MF.Info.endsProgram())
    stopHelpers();
  HelpersRun = false;
}

void ExecModes::enterMode(LaneMode Wanted) {
  if (Wanted == LaneMode::Exact && !HelpersRun)
    Wanted = LaneMode::Usual;
  if (Wanted == Mode || Wanted == LaneMode::Any)
    return;
  if (Mode != LaneMode::Usual) {
    if (Mode != LaneMode::Exact) {
      for (VirtualRegister &Reg : drop_begin(MF.Registers, FirstInMode))
        Reg.IsWholeWave |= Reg.File != Bank::Scalar;
      Control.protectWaitingLanes();
    }
    Out.append(Job::MaskMove, Exec, UsualLanes);
    if (Mode == LaneMode::Exact)
      Out.continueInNewBlock();
  }
  Mode = Wanted;
  if (Mode == LaneMode::Usual)
    return;
  if (Mode == LaneMode::Exact) {
    UsualLanes = Out.compute(Job::AndSaveExec, Live);
    return;
  }
  if (Mode == LaneMode::WholeWave) {
    UsualLanes =
        Out.compute(Job::OrSaveExec, Operand::imm(-1, Machine.maskSize()));
  } else {
    UsualLanes = copyOfExec();
    Out.append(Job::MaskWqm, Exec, Exec);
  }
  Out.continueInNewBlock();
  FirstInMode = MF.Registers.size();
}

void ExecModes::finishNodeInMode(Ref Value) {
  const Node &N = G[Value];
  if (N.Code == Op::param_load || N.Code == Op::direct_load) {
    MF.Registers[Values.Operands[Value].Value].IsWholeWave = true;
    if (Plan.Blocks[Block].FirstWaiting != NoBlock)
      Control.protectWaitingLanes();
  }
  if (N.Code == Op::set && Mode >= LaneMode::WholeQuads) {
    const Operand Held = Control.variableRegister(N.Imm);
    MF.Registers[Held.Value].IsWholeWave = Out.isVector(Held);
  }
  if (N.Code == Op::effect &&
      Machine.info(G.Chosen[N.Imm].Op).is(trait::LastExport))
    LastExportIn = Block;
  if (Value == Plan.Lanes.LastWithHelpers)
    stopHelpers();
}

/// Whether so little is left after a node that no lanes may as well run it.
bool ExecModes::isNearEnd(Ref Value) const {
  constexpr size_t FewNodes = 24;
  const std::vector<Ref> &Nodes = G.Blocks[Block].Nodes;
  const ArrayRef<Ref> Rest = ArrayRef(Nodes).take_back(FewNodes).drop_while(
      [&](Ref Each) { return Each != Value; });
  if (Rest.empty() || !MF.Info.endsProgram() || Block + 2 != G.Blocks.size() ||
      Plan.Blocks[Block].FirstWaiting != NoBlock || G.Shape.depth(Block))
    return false;
  return all_of(Rest.drop_front(), [&](Ref Each) {
    const ChosenInstruction *What = chosenFor(G, Each);
    return What ? Machine.info(What->Op).RunsOn == Unit::Export
                : !hasProperty(G[Each].Code,
                               property::Effect | property::Unshared) ||
                      G[Each].Code == Op::detach;
  });
}

/// SCC says whether any lane is still alive.
void ExecModes::endWaveIfDead(Ref Kill) {
  const bool HasExported =
      LastExportIn != NoBlock && G.Shape.inScope(LastExportIn, Block);
  if (HasExported || isNearEnd(Kill) ||
      (MF.Info.Shader && !MF.Info.Shader->MayEndEarly))
    return;
  EarlyExits.push_back(Out.append(Job::BranchUnlessScc, {}, Operand::block(0)));
  Out.continueInNewBlock();
}

void ExecModes::emitKill(Ref Value) {
  const Node &N = G[Value];
  const Operand Survives = Values.operandOf(N.Args[0]);
  Control.LastKillIn = Block;
  if (!HelpersRun && !Plan.Lanes.KillsInBranches) {
    Out.append(Job::MaskAnd, Exec, {Exec, Survives});
    return endWaveIfDead(Value);
  }
  const Operand Killed = G[N.Args[0]].isConstant()
                             ? Exec
                             : Out.compute(Job::MaskAndNot, {Exec, Survives});
  Out.append(Job::MaskAndNot, Live, {Live, Killed});
  endWaveIfDead(Value);
  const bool KeepsQuads = N.Code == Op::demote && HelpersRun;
  const Job Narrow = KeepsQuads ? Job::MaskAnd : Job::MaskAndNot;
  const Operand By = KeepsQuads ? Out.compute(Job::MaskWqm, Live) : Killed;
  if (Control.Running != Live)
    Out.append(Narrow, Control.Running, {Control.Running, By});
  Out.append(Narrow, Exec, {Exec, By});
  if (const uint32_t Next = Plan.Blocks[Block].FirstWaiting; Next != NoBlock) {
    Control.emitBranch(Job::BranchUnlessLanes, Next);
    Out.continueInNewBlock();
  }
}

Operand ExecModes::emitLaneOperation(Ref Value) {
  const Node &N = G[Value];
  switch (N.Code) {
  case Op::start_mask:
  case Op::start_count:
    return {};
  case Op::kill:
  case Op::demote:
    emitKill(Value);
    return {};
  case Op::is_live: {
    const Operand Mask = Out.newMask();
    Out.copy(Mask, HelpersRun ? Live : Operand::imm(-1, Machine.maskSize()));
    return Mask;
  }
  case Op::set_inactive:
    if (Mode >= LaneMode::WholeQuads)
      return Out.compute(Job::VectorSelect,
                         {Values.operandOf(N.Args[1]),
                          Values.operandOf(N.Args[0]), UsualLanes});
    [[fallthrough]];
  default: {
    const Operand Copy = MF.newRegister(bankFor(N.Varies), 1);
    Out.copy(Copy, Values.operandOf(N.Args[0]));
    return Copy;
  }
  }
}

/// A pixel shader that has lost all its lanes must still say that it is done.
void ExecModes::emitEarlyExit() {
  if (EarlyExits.empty())
    return;
  if (!MF.Info.endsProgram())
    Out.append(Job::Goto, {}, Operand::block(Out.currentBlock() + 2));
  Out.ScopeEnd = 0;
  Out.startBlock();
  for (Inst *Branch : EarlyExits)
    (*Branch)[0].Value = Out.currentBlock();
  const bool Colour = MF.Info.ExportsColour;
  if (MF.Info.Shader && MF.Info.Shader->shadesPixels() &&
      Machine.has(Job::ExportDone) &&
      (Colour || MF.Info.ExportsDepth ||
       shaderHardware(Machine).PixelsMustExport)) {
    if (Live.isReg())
      Out.append(Job::MaskMove, Exec, Operand::imm(0, Machine.maskSize()));
    const Operand Off;
    Out.append(Job::ExportDone, {},
               {Operand::imm(emptyExportTarget(Machine, Colour)), Off, Off, Off,
                Off})
        ->Flags =
        flag::ValidMask & Machine.info(Machine.opcode(Job::ExportDone)).Flags;
  }
  Out.append(Job::EndWave, {}, {});
  if (!MF.Info.endsProgram())
    Out.startBlock();
}

} // namespace gfxgen
