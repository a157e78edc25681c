// Prologues and epilogues. The stack grows upwards, and a frame starts where
// the stack pointer was on entry: stack arguments, then objects, spills and
// saves.

#include "Allocate/Allocate.h"

#include "Allocate/Spill.h"
#include "Machine/Sequences.h"
#include "Machine/Sources.h"
#include "Target/Accesses.h"
#include "Target/AddressSpace.h"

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

namespace {

class FrameBuilder {
public:
  FrameBuilder(MachineFunction &MF, const Allocation &Found,
               const RegisterSet &Written)
      : MF(MF), Abi(MF.Abi), Found(Found), Written(Written) {}
  void run();

private:
  /// A vector register that the function keeps for its caller.
  struct Save {
    unsigned Reg;
    uint32_t Offset;
  };

  void add(auto Op, ArrayRef<Operand> Defs, ArrayRef<Operand> Sources) {
    Code.push_back(MF.create(Op, Defs, Sources));
  }
  Operand stackBytes() {
    MF.Uses.FrameBytes = alignTo(MF.Uses.FrameBytes, Abi.StackAlign);
    return Operand::imm(MF.Uses.FrameBytes * MF.Machine.stackScale());
  }
  void noteUse(unsigned First, unsigned Count);
  Operand waveOffset();
  void loadScalars(Operand To, Operand Base, uint32_t Offset);
  void findShaderScratch();
  void setUpKernel();
  void planSaves();
  unsigned findTemporaries();
  void moveVectors(ArrayRef<Save> Saves, bool Stores);
  void moveAllVectors(bool Stores);
  void moveScalars(bool Stores);
  void setUpCallee();

  MachineFunction &MF;
  const Convention &Abi;
  const Allocation &Found;
  RegisterSet Written;
  const Operand StackPointer = Operand::phys(Abi.StackPointer);
  std::vector<Inst *> Code;
  SmallVector<Save> Saves, HolderSaves, InactiveSaves;
  /// Four scalar registers that are free on entry and at the return.
  unsigned Temporaries = 0;
};

void FrameBuilder::noteUse(unsigned First, unsigned Count) {
  MF.Uses.Sgprs = std::max(MF.Uses.Sgprs, First + Count);
  for (unsigned Word = 0; Word != Count; ++Word)
    Written.set(First + Word);
}

/// Asks the launch for it.
Operand FrameBuilder::waveOffset() {
  const unsigned Offset = MF.InputRegisters[unsigned(Input::ScratchWaveOffset)];
  MF.Uses.Inputs.add(Input::ScratchWaveOffset);
  noteUse(Offset, 1);
  return Operand::phys(Offset);
}

void FrameBuilder::loadScalars(Operand To, Operand Base, uint32_t Offset) {
  const Opcode Op = routeTo(MF.Machine, addrspace::Constant, true)
                        .exactly(MF.Machine, Direction::Reading, To.Size * 4)
                        ->Op;
  SourcesByRole Sources(MF.Machine.info(Op));
  Sources[Role::SAddr] = Base;
  Sources[Role::Offset] = Operand::imm(Offset);
  add(Op, To, Sources.inOrder());
}

/// Fills the scratch descriptor in the way that the shader's loader provides.
void FrameBuilder::findShaderScratch() {
  const Stage &Own = *MF.Info.Shader;
  const ShaderHardware &Hardware = shaderHardware(MF.Machine);
  const Operand Whole = Operand::phys(Abi.StackDescriptor, 4);
  const Operand Base = Whole.slice(0, 2), Rings = Operand::phys(reg::S0, 2);
  const bool IsWave64 = MF.Machine.waveSize() == 64;
  auto Set = [&](unsigned Word, Operand Value) {
    add(Job::ScalarMove, Whole.slice(Word), Value);
  };
  noteUse(Abi.StackDescriptor, 4);
  if (MF.Info.Loader == Platform::Pal) {
    const uint32_t High = MF.Info.PalTableHigh;
    if (High == ~0U)
      add(Job::ReadPc, Base, {});
    else
      Set(1, Operand::imm(High));
    Set(0, Operand::phys(
               MF.Machine.has(Feature::SeparateStages) ? 0 : Own.PalTable));
    loadScalars(Whole, Base, Own.PalScratchEntry);
    // The driver's descriptor is for waves of 64 lanes.
    if (!IsWave64)
      add(Job::ScalarAnd, Whole.slice(3),
          {Whole.slice(3), Operand::imm(~Hardware.ScratchWave64)});
    return;
  }
  if (MF.Info.Loader != Platform::Mesa) {
    Set(0, MF.symbol({{"SCRATCH_RSRC_DWORD0"}}));
    Set(1, MF.symbol({{"SCRATCH_RSRC_DWORD1"}}));
  } else if (Own.GetsScratchBase) {
    add(Job::ScalarPairMove, Base, Rings);
  } else {
    loadScalars(Base, Rings, 0);
  }
  Set(2, Operand::imm(~0U));
  Set(3, Operand::imm(Hardware.ScratchFormat |
                      (IsWave64 ? Hardware.ScratchWave64 : 0)));
}

void FrameBuilder::setUpKernel() {
  sequences::forEachPrologue(
      MF.Machine, [&](ArrayRef<FixedInst> Prologue, InputSet Named) {
        const bool AddsOffset = Named.has(Input::ScratchWaveOffset);
        Named.remove(Input::ScratchWaveOffset);
        if (Named.Bits & ~MF.Uses.Inputs.Bits)
          return;
        if (AddsOffset)
          waveOffset();
        appendSequence(MF, Prologue, Code);
      });
  MF.Uses.UsesFlatScratch |= MF.Uses.Inputs.has(Input::FlatScratchInit);
  if (MF.Machine.usesBufferScratch() &&
      (MF.Uses.FrameBytes || MF.MovesStackPointer)) {
    if (MF.Info.Shader)
      findShaderScratch();
    const Operand Base = Operand::phys(Abi.StackDescriptor, 2);
    add(Job::ScalarAddLow, Base.slice(0), {Base.slice(0), waveOffset()});
    add(Job::ScalarAddHigh, Base.slice(1), {Base.slice(1), Operand::imm(0)});
  }
  if (MF.MovesStackPointer) {
    add(Job::ScalarMove, StackPointer, stackBytes());
    noteUse(Abi.StackPointer, 1);
  }
}

void FrameBuilder::planSaves() {
  RegisterSet Kept = Written;
  for (const CallSite &Site : MF.Calls)
    Kept |= Site.Clobbered;
  Kept &= MF.preserved() & RegisterSet().set() << reg::V0;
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

unsigned FrameBuilder::findTemporaries() {
  RegisterSet Busy = MF.preserved();
  for (const Inst *End :
       {MF.Blocks.front().Insts.front(), MF.Blocks.back().Insts.back()})
    for (Operand Each : End->operands())
      for (unsigned Word = 0; Word != Each.Size && Each.isPhys(); ++Word)
        Busy.set(Each.Value + Word);
  unsigned First = Abi.StackDescriptor + 4;
  while (Busy[First] || Busy[First + 1] || Busy[First + 2])
    First += 2;
  noteUse(First, 3);
  return First;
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

void FrameBuilder::moveAllVectors(bool Stores) {
  moveVectors(Saves, Stores);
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

void FrameBuilder::setUpCallee() {
  const Operand FramePointer = Operand::phys(Abi.FramePointer);
  planSaves();
  // A function that never returns has nothing to restore.
  std::vector<Inst *> &Last = MF.Blocks.back().Insts;
  const bool Returns =
      !Last.empty() && Last.back()->Op == MF.Machine.opcode(Job::JumpTo);
  if (!Saves.empty() || !HolderSaves.empty() || !InactiveSaves.empty())
    Temporaries = findTemporaries();
  if (MF.Uses.FrameBytes || MF.MovesStackPointer)
    MF.Uses.Sgprs = std::max<unsigned>(MF.Uses.Sgprs, Abi.StackPointer + 1);
  if (Returns) {
    if (MF.MovesStackPointer)
      add(Job::ScalarMove, StackPointer, FramePointer);
    moveScalars(false);
    moveAllVectors(false);
    Last.insert(Last.end() - 1, Code.begin(), Code.end());
    Code.clear();
  }
  moveAllVectors(true);
  moveScalars(true);
  if (MF.MovesStackPointer) {
    add(Job::ScalarMove, FramePointer, StackPointer);
    add(Job::ScalarAdd, StackPointer, {StackPointer, stackBytes()});
  }
}

void FrameBuilder::run() {
  if (MF.LongBranchPair)
    noteUse(*MF.LongBranchPair, 2);
  if (Abi.IsEntryPoint)
    setUpKernel();
  else
    setUpCallee();
  std::vector<Inst *> &First = MF.Blocks.front().Insts;
  First.insert(First.begin() + 1, Code.begin(), Code.end());

  for (const CallSite &Site : MF.Calls)
    Written |= Site.Clobbered;
  MF.Uses.Clobbered = Written & ~MF.preserved();
}

} // namespace

void buildFrame(MachineFunction &MF, const Allocation &Found,
                RegisterSet Written) {
  FrameBuilder(MF, Found, Written).run();
}

} // namespace gfxgen
