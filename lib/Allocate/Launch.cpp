// The prologue of an entry point, which has nothing to save but must find its
// scratch.

#include "Allocate/Frame.h"

#include "Machine/Sequences.h"
#include "Machine/Sources.h"
#include "Target/Accesses.h"
#include "Target/AddressSpace.h"

using namespace llvm;

namespace gfxgen {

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

/// A wave with dynamic registers starts with one block, and waits for the rest.
void FrameBuilder::allocateVgprs() {
  const unsigned Most =
      std::min(hw::MaxVgprBlocks * MF.Info.VgprBlock,
               MF.Machine.vgprBudget(
                   MF.Machine.wavesPerEuForGroup(MF.Info.MaxGroupSize)));
  const Operand Count = Operand::imm(MF.HasCalls ? Most : MF.Uses.Vgprs);
  if (Count.Value <= MF.Info.VgprBlock)
    return;
  const bool IsShort = Target::isInlineConstant(Count, OperandType::B32);
  add(Job::AllocateVgprs, {}, Count);
  add(Job::BranchUnlessScc, {}, Operand::imm(uint16_t(IsShort ? -2 : -3)));
}

void FrameBuilder::setUpKernel() {
  if (MF.Info.VgprBlock)
    allocateVgprs();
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

} // namespace gfxgen
