#include "Select/Control.h"

#include "Machine/Branches.h"

using namespace llvm;

namespace gfxgen {

ControlEmitter::ControlEmitter(ValueEmitter &Values)
    : Values(Values), Variables(G.Variables.size()), Labels(G.Blocks.size()) {
  for (uint32_t Join = G.Blocks.size(); --Join;)
    if (Plan.Blocks[Join].Gathers)
      Labels[Join].NextOpened = std::exchange(
          Labels[G.Shape.Blocks[Join].Dominator].FirstOpened, Join);
}

Operand ControlEmitter::variableRegister(uint32_t Index) {
  const Variable &Held = G.Variables[Index];
  if (Variables[Index].isNone())
    Variables[Index] = Held.IsBool
                           ? MF.newRegister(Bank::Scalar, Machine.maskSize())
                           : MF.newRegister(bankFor(Held.Varies), Held.Size);
  MF.Registers[Variables[Index].Value].IsVariable = true;
  return Variables[Index];
}

/// Lanes that arrived earlier have their bits in the same mask.
void ControlEmitter::setLanesOfMask(const Node &N) {
  const uint32_t Join = G.Variables[N.Imm].Block;
  const Operand To = variableRegister(N.Imm);
  const Ref Value = N.Args[0];
  Preset &Known = Presets[N.Imm];
  if (G.Shape.leavesLoop(Block, Join) || G.UsesGraphics)
    Known = {};
  if (Block == G.Shape.Blocks[Join].Preds.front() &&
      !G.Shape.leavesLoop(Block, Join)) {
    Known = {Block == G.Shape.Blocks[Join].Dominator ? Value : NoRef, Value,
             Block};
    return Values.copyInto(To, Value);
  }
  const Ref Old = Known.Lately && G.Shape.inScope(Known.Block, Block)
                      ? Known.Lately
                      : Known.Everywhere;
  if (Old == Value)
    return;
  // A block sets the variable even on its way to another successor.
  if (G.Shape.Blocks[Block].Succs.size() == 2)
    Known = {NoRef, Value, Block};
  if (G[Value].isConstant()) {
    Out.append(G[Value].constant() ? Job::MaskOr : Job::MaskAndNot, To,
               {To, Exec});
    return;
  }
  Operand Own = Values.operandOf(Value);
  if (G[Old].isConstant() && G[Old].constant()) {
    Out.append(Job::MaskAndNot, To,
               {To, Out.compute(Job::MaskAndNot, {Exec, Own})});
    return;
  }
  if (!Values.newMatch().isZeroWhenInactive(Value))
    Own = Out.compute(Job::MaskAnd, {Own, Exec});
  if (!G[Old].isConstant())
    Out.append(Job::MaskAndNot, To, {To, Exec});
  Out.append(Job::MaskOr, To, {To, Own});
}

void ControlEmitter::emitSet(const Node &N) {
  const Variable &Held = G.Variables[N.Imm];
  if (Held.IsBool && Plan.Blocks[Held.Block].Gathers)
    setLanesOfMask(N);
  else
    Values.copyInto(variableRegister(N.Imm), N.Args[0]);
}

void ControlEmitter::emitBranch(Job Op, uint32_t Target) {
  OpenBranches.push_back(Out.append(Op, {}, Operand::block(Target)));
}

void ControlEmitter::emitEntry() {
  const FlowBlock &Own = G.Shape.Blocks[Block];
  Out.Scope = Block;
  Out.ScopeEnd = Own.ScopeEnd;
  Out.LoopDepth = G.Shape.depth(Block);
  Labels[Block].MachineBlock = Out.startBlock();
  Out.ExecCopy = {};
  if (!Plan.Blocks[Block].Gathers && Own.Preds.size() == 1)
    Out.ExecCopy = Labels[Own.Preds.front()].ExecCopy;
  if (Plan.Blocks[Block].Gathers && needsMask(G, Block))
    gatherLanes();
}

void ControlEmitter::gatherLanes() {
  const WaveBlock &Wave = Plan.Blocks[Block];
  const Label &Own = Labels[Block];
  const bool LostLanes = LastKillIn > G.Shape.Blocks[Block].Dominator;
  if (Own.Chooser.isReg())
    Out.append(Own.WaitsIfSet ? Job::MaskAnd : Job::MaskAndNot, Exec,
               {Own.Waiting, Own.Chooser});
  else if (Wave.EnteredDirectly && !Wave.Reconverges)
    Out.append(Job::MaskOr, Exec, {Exec, Own.Waiting});
  else if (Wave.Reconverges && LostLanes)
    Out.append(Job::MaskAnd, Exec, {Own.Waiting, Running});
  else
    Out.append(Job::MaskMove, Exec, Own.Waiting);
  if (Wave.Reconverges && !LostLanes && G.Info.Optimise)
    Out.ExecCopy = Own.Waiting;
  // In a loop that all lanes leave together, they must be somewhere in it.
  const uint32_t Loop = G.Shape.Blocks[Block].Loop;
  const bool HasLanes =
      Wave.Reconverges || (Loop != NoLoop && !Plan.LoopDiverges[Loop] &&
                           !G.Shape.Loops[Loop].contains(Wave.FirstWaiting));
  if (Wave.FirstWaiting == NoBlock || (HasLanes && !LostLanes))
    return;
  emitBranch(Job::BranchUnlessLanes, Wave.FirstWaiting);
  Out.continueInNewBlock();
}

/// Starts the masks and variables of the joins that this block opens. Returns
/// the mask that is still to get a copy of EXEC, if any.
Operand ControlEmitter::openJoins() {
  const auto &Succs = G.Shape.Blocks[Block].Succs;
  Operand Saved;
  for (uint32_t Join = Labels[Block].FirstOpened; Join != NoBlock;
       Join = Labels[Join].NextOpened) {
    const bool SetsFirst = Block == G.Shape.Blocks[Join].Preds.front();
    for (Ref Value : G.Blocks[Join].Nodes)
      if (G[Value].Code == Op::get && G[Value].IsBool && !SetsFirst)
        Out.append(Opcode::UNDEF, variableRegister(G[Value].Imm), {});
    if (!needsMask(G, Join))
      continue;
    Operand &Waiting = Labels[Join].Waiting;
    if (Plan.Blocks[Join].Reconverges) {
      if (Saved.isNone() && Out.ExecCopy.isNone())
        Saved = MF.newRegister(Bank::Scalar, Machine.maskSize());
      Waiting = Saved.isReg() ? Saved : Out.ExecCopy;
    } else if (!Plan.Blocks[Block].BranchDiverges ||
               Join != std::max(Succs[0], Succs[1])) {
      Waiting = MF.newRegister(Bank::Scalar, Machine.maskSize());
      Out.copyConstant(Waiting, 0);
    }
  }
  return Saved;
}

void ControlEmitter::addWaitingLanes(uint32_t Target, Operand Lanes) {
  Operand &Waiting = Labels[Target].Waiting;
  if (Waiting.isNone()) {
    Waiting = MF.newRegister(Bank::Scalar, Machine.maskSize());
    Out.copy(Waiting, Lanes);
  } else {
    Out.append(Job::MaskOr, Waiting, {Waiting, Lanes});
  }
}

/// Sends all active lanes to Target, while the wave goes no further than Limit.
void ControlEmitter::emitJump(uint32_t Target, uint32_t Limit) {
  if (Target > Limit) {
    if (collectsLanes(Target))
      addWaitingLanes(Target, Exec);
    if (collectsLanes(Limit) && Plan.Blocks[Limit].EnteredDirectly)
      Out.append(Job::MaskMove, Exec, Operand::imm(0, Machine.maskSize()));
  }
  emitBranch(Job::Goto, std::min(Target, Limit));
}

void ControlEmitter::emitUniformBranch() {
  const auto &Succs = G.Shape.Blocks[Block].Succs;
  const uint32_t Limit = Plan.Blocks[Block].FirstWaiting;
  const auto [Value, Negated] =
      Values.absorbNegation(G.Blocks[Block].Condition);
  const uint32_t Near = std::min(Succs[0], Succs[1]);
  const uint32_t Far = std::max(Succs[0], Succs[1]);
  const bool NearIfSet = (Near == Succs[0]) != Negated;
  const Job ToNear = NearIfSet ? Job::BranchIfScc : Job::BranchUnlessScc;
  Values.putInScc(Value);
  if (Near <= Limit) {
    emitBranch(ToNear, Near);
  } else {
    Out.append(ToNear, {}, Operand::block(Out.currentBlock() + 2));
  }
  Out.ScopeEnd = 0;
  if (Far > Limit)
    Out.startBlock();
  emitJump(Far, Limit);
  if (Near > Limit) {
    Out.startBlock();
    emitJump(Near, Limit);
  }
}

void ControlEmitter::narrowByTests(ArrayRef<LaneTest> Tests, Operand Saved) {
  if (Saved.isReg())
    Out.append(Job::MaskMove, Saved, Exec);
  for (const auto &[Passes, Compare, Sources] : Tests) {
    if (Sources.empty())
      Out.append(Passes.Negated ? Job::MaskAndNot : Job::MaskAnd, Exec,
                 {Exec, Values.operandOf(Passes.Value)});
    else
      Out.emit(Compare, {},
               {Values.operandOf(Sources[0]), Values.operandOf(Sources[1])});
  }
}

void ControlEmitter::narrowByMask(Operand Saved) {
  const auto &Succs = G.Shape.Blocks[Block].Succs;
  const auto [Value, Negated] =
      Values.absorbNegation(G.Blocks[Block].Condition);
  const uint32_t Far = std::max(Succs[0], Succs[1]);
  const bool NearIfSet = (Far == Succs[1]) != Negated;
  const Operand Mask = Out.inBank(Bank::Scalar, Values.operandOf(Value));
  if (collectsLanes(Far) && G.Shape.Blocks[Far].Preds.size() == 1 &&
      G.Shape.Blocks[Far].Dominator == Block &&
      (NearIfSet || Machine.has(Job::AndNotSaveExec))) {
    if (Saved.isNone() && Out.ExecCopy.isNone())
      Saved = MF.newRegister(Bank::Scalar, Machine.maskSize());
    Labels[Far].Waiting = Saved.isReg() ? Saved : Out.ExecCopy;
    Labels[Far].Chooser = Mask;
    Labels[Far].WaitsIfSet = !NearIfSet;
  } else if (collectsLanes(Far)) {
    addWaitingLanes(
        Far, !NearIfSet && Values.newMatch().isZeroWhenInactive(Value)
                 ? Mask
                 : Out.compute(NearIfSet ? Job::MaskAndNot : Job::MaskAnd,
                               {Exec, Mask}));
  }
  if (Saved.isReg() && !NearIfSet && !Machine.has(Job::AndNotSaveExec))
    Out.append(Job::AndSaveExec, Saved,
               Out.compute(Job::MaskAndNot, {Exec, Mask}));
  else if (Saved.isReg())
    Out.append(NearIfSet ? Job::AndSaveExec : Job::AndNotSaveExec, Saved, Mask);
  else
    Out.append(NearIfSet ? Job::MaskAnd : Job::MaskAndNot, Exec,
               {Out.ExecCopy.isReg() ? Out.ExecCopy : Exec, Mask});
}

/// The lanes for the later successor wait, and the others go on.
void ControlEmitter::emitDivergentBranch(Operand Saved) {
  if (const auto Tests = findLaneTests(Values, Plan); !Tests.empty())
    narrowByTests(Tests, Saved);
  else
    narrowByMask(Saved);
  const auto &Succs = G.Shape.Blocks[Block].Succs;
  const auto [Near, Far] = std::minmax(Succs[0], Succs[1]);
  const uint32_t Limit = std::min(Far, Plan.Blocks[Block].FirstWaiting);
  if (Near < Limit)
    emitBranch(Job::BranchUnlessLanes, Limit);
  emitJump(Near, Limit);
}

void ControlEmitter::emitExit() {
  const auto &Succs = G.Shape.Blocks[Block].Succs;
  const WaveBlock &Wave = Plan.Blocks[Block];
  if (Succs.empty())
    return;
  MF.Blocks.back().LaneSuccs = Succs;
  OpenLaneEdges.push_back(Out.currentBlock());
  const Operand Saved = openJoins();
  if (Wave.BranchDiverges)
    return emitDivergentBranch(Saved);
  if (Saved.isReg())
    Out.append(Job::MaskMove, Saved, Exec);
  Labels[Block].ExecCopy =
      Saved.isReg() && G.Info.Optimise ? Saved : Out.ExecCopy;
  if (Succs.size() == 2)
    emitUniformBranch();
  else
    emitJump(Succs.front(), Wave.FirstWaiting);
}

/// The code so far has written inactive lanes. Edges that no lane takes keep it
/// off the registers of those that wait.
void ControlEmitter::protectWaitingLanes() {
  for (uint32_t Waiting = Plan.Blocks[Block].FirstWaiting; Waiting != NoBlock;
       Waiting = Plan.Blocks[Waiting].FirstWaiting)
    ProtectingEdges.push_back({Out.currentBlock(), Waiting});
  Out.continueInNewBlock();
}

void ControlEmitter::resolveLabels() {
  for (Inst *Branch : OpenBranches)
    (*Branch)[0].Value = Labels[(*Branch)[0].Value].MachineBlock;
  for (uint32_t From : OpenLaneEdges)
    for (uint32_t &Succ : MF.Blocks[From].LaneSuccs)
      Succ = Labels[Succ].MachineBlock;
  for (auto [From, To] : ProtectingEdges)
    MF.Blocks[From].LaneSuccs.push_back(Labels[To].MachineBlock);
  for (auto [Own, Wave, Next] : zip(Labels, Plan.Blocks, drop_begin(Labels)))
    for (uint32_t Index = Own.MachineBlock;
         Index != Next.MachineBlock && Wave.FirstWaiting != NoBlock; ++Index)
      MF.Blocks[Index].FirstWaiting = Labels[Wave.FirstWaiting].MachineBlock;
  for (MachineBlock &Each : MF.Blocks)
    Each.ScopeEnd = Each.ScopeEnd == Labels.size()
                        ? MF.Blocks.size()
                        : Labels[Each.ScopeEnd].MachineBlock;
  findSuccessors(MF);
}

} // namespace gfxgen
