// Prologues and epilogues. The stack grows upwards, and a frame starts where
// the stack pointer was on entry: stack arguments, then objects, spills and
// saves.

#include "Allocate/Frame.h"

#include "Allocate/Spill.h"

using namespace llvm;

namespace gfxgen {

RegisterSet scalarsToSave(const MachineFunction &MF, RegisterSet Written) {
  for (const CallSite &Site : MF.Calls)
    Written |= Site.Clobbered;
  if (MF.MovesStackPointer)
    Written.set(MF.Abi.FramePointer);
  Written.reset(MF.Abi.StackPointer);
  return Written & MF.preserved() & ~(RegisterSet().set() << reg::V0);
}

void FrameBuilder::noteUse(unsigned First, unsigned Count) {
  MF.Uses.Sgprs = std::max(MF.Uses.Sgprs, First + Count);
  for (unsigned Word = 0; Word != Count; ++Word)
    Written.set(First + Word);
}

void FrameBuilder::noteReach() {
  Resources &Uses = MF.Uses;
  Uses.ReachedVgprs = Uses.Vgprs;
  Uses.ReachedAgprs = Uses.Agprs;
  for (const CallSite &Site : MF.Calls) {
    Uses.ReachedVgprs = std::max(Uses.ReachedVgprs, Site.ReachedVgprs);
    Uses.ReachedAgprs = std::max(Uses.ReachedAgprs, Site.ReachedAgprs);
  }
}

void FrameBuilder::planSaves() {
  RegisterSet Changed = Written;
  for (const CallSite &Site : MF.Calls)
    Changed |= Site.Clobbered;
  RegisterSet Kept = Changed & MF.preserved() & RegisterSet().set() << reg::V0;
  // Lanes were reserved for preserved arguments too, which may be only read.
  const size_t Holders =
      divideCeil(Found.LanesTaken + scalarsToSave(MF, Written).count(),
                 MF.Machine.waveSize());
  // Even in a register that calls may change, the inactive lanes are in use.
  for (Operand Holder : ArrayRef(Found.LaneHolders).take_front(Holders)) {
    const unsigned Reg = Found.Assigned[Holder.Value];
    HolderSaves.push_back({Reg, uint32_t(MF.addFrameObject(4, 4))});
    MF.Uses.Vgprs = std::max(MF.Uses.Vgprs, Reg - reg::V0 + 1);
    Kept.reset(Reg);
  }
  RegisterSet Widened;
  for (Save Holder : HolderSaves)
    Widened.set(Holder.Reg);
  auto SaveInactive = [&](unsigned First, unsigned Count) {
    for (unsigned Reg = First; Reg != First + Count; ++Reg)
      if (!Widened[Reg]) {
        Widened.set(Reg);
        InactiveSaves.push_back({Reg, uint32_t(MF.addFrameObject(4, 4))});
      }
  };
  // What unknown code may change by its convention goes beyond what it has.
  noteReach();
  for (auto [First, Count, Used] :
       {std::tuple(reg::V0, MF.Uses.ReachedVgprs, &MF.Uses.Vgprs),
        std::tuple(reg::A0, MF.Uses.ReachedAgprs, &MF.Uses.Agprs)})
    for (unsigned Index = 0; Abi.RunsWholeWave && Index != Count; ++Index)
      if (Changed[First + Index]) {
        SaveInactive(First + Index, 1);
        *Used = std::max(*Used, Index + 1);
      }
  for (auto [First, Reg] : zip(Found.Assigned, MF.Registers))
    if (Reg.IsWholeWave && First != VirtualRegister::Anywhere)
      SaveInactive(First, Reg.Size);
  for (const MachineBlock &Block : MF.Blocks)
    for (const Inst *I : Block.Insts)
      if (I->NumDefs && MF.writesInactiveLanes(*I))
        for (Operand Def : I->defs())
          if (MF.bankOf(Def) == Bank::Vector)
            SaveInactive(Def.Value, Def.Size);
  for (unsigned Reg = reg::V0; Reg != Kept.size() && Kept.any(); ++Reg)
    if (Kept[Reg]) {
      Kept.reset(Reg);
      Saves.push_back({Reg, uint32_t(MF.addFrameObject(4, 4))});
    }
}

void FrameBuilder::findTemporaries(const Inst &At) {
  RegisterSet Busy = MF.preserved();
  for (Operand Each : At.operands())
    for (unsigned Word = 0; Word != Each.Size && Each.isPhys(); ++Word)
      Busy.set(Each.Value + Word);
  Temporaries = Abi.StackDescriptor + 4;
  if (Abi.IsChained || MF.IsEntryPoint)
    Temporaries = Abi.EntryLanes + 2;
  for (unsigned Word = 0; Word != 4; ++Word)
    Busy.set(Abi.StackDescriptor + Word);
  while (Busy[Temporaries] || Busy[Temporaries + 1] || Busy[Temporaries + 2])
    Temporaries += 2;
  noteUse(Temporaries, 3);
}

void FrameBuilder::moveVectors(ArrayRef<Save> List, bool Stores) {
  for (auto [Reg, Offset] : List) {
    Operand Base = StackPointer;
    if (Offset > maxFrameOffset(MF)) {
      Base = Operand::phys(Temporaries + 2);
      add(Job::ScalarAdd, Base,
          {StackPointer,
           Operand::imm(std::exchange(Offset, 0) * MF.Machine.stackScale())});
    }
    Code.push_back(
        frameAccess(MF, Stores, Operand::phys(Reg), Base, {}, Offset));
  }
}

/// The arguments of a chain take the place of what was preserved there.
void FrameBuilder::moveAllVectors(bool Stores, const Inst *Jump) {
  if (Saves.empty() && HolderSaves.empty() && InactiveSaves.empty())
    return;
  findTemporaries(Jump ? *Jump : *MF.Blocks.front().Insts.front());
  for (const Save &Each : Saves)
    if (!Jump || !Abi.IsChained || none_of(Jump->uses(), [&](Operand Passed) {
          return Passed.overlaps(Operand::phys(Each.Reg));
        }))
      moveVectors(Each, Stores);
  const Operand Active = Operand::phys(Temporaries, MF.Machine.maskSize());
  for (auto [Switch, List] : {std::pair(Job::OrSaveExec, &HolderSaves),
                              std::pair(Job::XorSaveExec, &InactiveSaves)}) {
    if (List->empty())
      continue;
    add(Switch, Active, Operand::imm(-1, MF.Machine.maskSize()));
    moveVectors(*List, Stores);
    add(Job::MaskMove, MF.Machine.exec(), Active);
  }
}

void FrameBuilder::moveScalars(bool Stores) {
  const RegisterSet Kept = scalarsToSave(MF, Written);
  const unsigned Lanes = MF.Machine.waveSize();
  for (unsigned Reg = 0, Slot = Found.LanesTaken; Reg != reg::VCC; ++Reg) {
    if (!Kept[Reg])
      continue;
    const Operand Holder = Operand::phys(HolderSaves[Slot / Lanes].Reg);
    const Operand Lane = Operand::imm(Slot++ % Lanes);
    noteUse(Reg, 1);
    if (Stores)
      add(Job::WriteLane, Holder, {Operand::phys(Reg), Lane, Holder});
    else
      add(Job::ReadLane, Operand::phys(Reg), {Holder, Lane});
  }
}

/// Sets EXEC for the next function.
void FrameBuilder::finishChain(Inst &Jump) {
  const Operand Exec = MF.Machine.exec();
  if (MF.Calls[Jump.Extra - 1].Chain == ChainKind::Plain)
    return add(Job::MaskMove, Exec, Jump[1]);
  findTemporaries(Jump);
  const Operand Next = Operand::phys(Temporaries, 2);
  add(Job::AllocateVgprs, {}, Jump[2]);
  add(Job::ScalarPairSelect, Next, {Jump[0], Jump[4]});
  add(Job::MaskSelect, Exec, {Jump[1], Jump[3]});
  Jump[0] = Next;
}

void FrameBuilder::leave(MachineBlock &Exit) {
  Inst &Jump = *Exit.Insts.back();
  if (Abi.RunsWholeWave)
    add(Job::MaskMove, MF.Machine.exec(),
        Operand::phys(Abi.EntryLanes, MF.Machine.maskSize()));
  if (!MF.IsEntryPoint) {
    if (MF.MovesStackPointer)
      add(Job::ScalarMove, StackPointer, Operand::phys(Abi.FramePointer));
    moveScalars(false);
    moveAllVectors(false, &Jump);
  }
  if (Jump.Extra && MF.Calls[Jump.Extra - 1].Chain != ChainKind::None)
    finishChain(Jump);
  Exit.Insts.insert(Exit.Insts.end() - 1, Code.begin(), Code.end());
  Code.clear();
}

void FrameBuilder::setUpCallee() {
  if (MF.Uses.FrameBytes || MF.MovesStackPointer) {
    MF.Uses.Sgprs = std::max<unsigned>(MF.Uses.Sgprs, Abi.StackPointer + 1);
    if (Abi.IsChained)
      add(Job::ScalarMove, StackPointer, Operand::imm(0));
  }
  moveAllVectors(true);
  moveScalars(true);
  if (MF.MovesStackPointer) {
    add(Job::ScalarMove, Operand::phys(Abi.FramePointer), StackPointer);
    add(Job::ScalarAdd, StackPointer, {StackPointer, stackBytes()});
    MF.Uses.Sgprs = std::max<unsigned>(MF.Uses.Sgprs, Abi.FramePointer + 1);
  }
}

void FrameBuilder::run() {
  if (MF.LongBranchPair)
    noteUse(*MF.LongBranchPair, 2);
  // A chained function that only ends the wave has no one to save for. Nor has
  // one that takes all lanes for its own, unless it preserves active ones.
  if (!MF.IsEntryPoint &&
      (!Abi.IsChained ||
       (MF.Info.Chains && (!MF.WidensExec || MF.preserved().any()))))
    planSaves();
  if (MF.Uses.FrameBytes == 4 * uint64_t(MF.Info.trapSavedVgprs()) &&
      !MF.MovesStackPointer)
    MF.Uses.FrameBytes = 0;
  for (MachineBlock &Block : MF.Blocks)
    if (!Block.Insts.empty() &&
        Block.Insts.back()->Op == MF.Machine.opcode(Job::JumpTo))
      leave(Block);
  // With all lanes its own, a chained function saves them all.
  const auto Widen = [&] {
    noteUse(Abi.EntryLanes, MF.Machine.maskSize());
    add(Job::OrSaveExec, Operand::phys(Abi.EntryLanes, MF.Machine.maskSize()),
        Operand::imm(-1, MF.Machine.maskSize()));
  };
  if (MF.WidensExec && !Abi.RunsWholeWave)
    Widen();
  if (Abi.IsEntryPoint)
    setUpKernel();
  else
    setUpCallee();
  if (Abi.RunsWholeWave)
    Widen();
  std::vector<Inst *> &First = MF.Blocks.front().Insts;
  First.insert(First.begin() + 1, Code.begin(), Code.end());

  for (const CallSite &Site : MF.Calls)
    Written |= Site.Clobbered;
  MF.Uses.Clobbered = Written & ~MF.preserved();
}

void buildFrame(MachineFunction &MF, const Allocation &Found,
                RegisterSet Written) {
  FrameBuilder(MF, Found, Written).run();
}

} // namespace gfxgen
