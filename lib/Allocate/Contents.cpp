// Blocks are in topological order, so all that can run between a move and a
// block in its scope lies between the two, unless a loop starts there. The
// lanes of such a block are among those that did the move.

#include "Allocate/Contents.h"

using namespace llvm;

namespace gfxgen {

RegisterContents::RegisterContents(const MachineFunction &MF)
    : MF(MF), IsHeader(MF.Blocks.size()),
      HasModes(
          MF.Info.IsGraphics ||
          any_of(MF.Registers, std::mem_fn(&VirtualRegister::IsWholeWave))) {
  for (auto [Index, Each] : enumerate(MF.Blocks))
    for (uint32_t Succ : Each.Succs)
      if (Succ <= Index)
        IsHeader[Succ] = true;
}

void RegisterContents::enterBlock(uint32_t Index) {
  Block = Index;
  BlockStart = ++Now;
  HasOtherLanes = false;
  if (IsHeader[Index])
    Forgotten = Now;
}

/// A block may start by gathering its lanes.
void RegisterContents::noteWriteOfExec(const Inst &I) {
  const Target &Machine = MF.Machine;
  const bool Narrows = Machine.info(I.Op).RunsOn == Unit::VALU ||
                       (is_contained({Machine.opcode(Job::MaskAnd),
                                      Machine.opcode(Job::MaskAndNot)},
                                     I.Op) &&
                        is_contained(I.uses(), Machine.exec()));
  if (HasModes)
    VectorsForgotten = Now;
  else if (Narrows || Now != BlockStart + 1)
    HasOtherLanes = true;
}

void RegisterContents::noteWrites(const Inst &I) {
  ++Now;
  for (Operand Def : I.defs())
    for (unsigned Word = 0; Def.isPhys() && Word != Def.Size; ++Word)
      Contents[Def.Value + Word] = {{}, Now};
  if (I.Op == Opcode::INLINE_ASM || MF.Machine.info(I.Op).is(trait::IsCall))
    Forgotten = Now;
  else if (MF.writesExec(I))
    noteWriteOfExec(I);
}

bool RegisterContents::holds(Operand To, Operand From) const {
  const Content &Own = Contents[To.Value];
  return Own.Source == From && Block < Own.ScopeEnd &&
         Own.WrittenAt > Forgotten &&
         (To.Value < reg::V0 || Own.WrittenAt > VectorsForgotten) &&
         (!From.isPhys() || Contents[From.Value].WrittenAt < Own.WrittenAt);
}

bool RegisterContents::noteMove(Operand To, Operand From) {
  // The others also change without being named.
  const auto IsFollowed = [](Operand Op) {
    return Op.isPhys() ? Op.Value < reg::VCC || Op.Value >= reg::V0
                       : Op.isImm();
  };
  const bool IsVector = To.Value >= reg::V0;
  const bool Follows = MF.Info.Optimise && IsFollowed(To) && IsFollowed(From) &&
                       !(IsVector && HasOtherLanes);
  if (Follows && (holds(To, From) || (From.isPhys() && holds(From, To))))
    return false;
  Contents[To.Value] = {From, ++Now, Follows ? MF.Blocks[Block].ScopeEnd : 0};
  // The program itself may bring in other lanes.
  if (To.overlaps(Operand::phys(reg::EXEC, 2)))
    VectorsForgotten = Now;
  return true;
}

} // namespace gfxgen
