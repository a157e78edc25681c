// Works round hardware faults that no wait state cures.

#include "Finish/Finish.h"
#include "Target/Target.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// A 64-bit shift also reads the register after its count, and fails if the
/// wave does not own that.
bool readsPastRegisters(const MachineFunction &MF, const Inst &I) {
  if (!MF.Machine.info(I.Op).is(trait::WideShift) || !I[1].isPhys() ||
      MF.bankOf(I[1]) != Bank::Vector)
    return false;
  unsigned Next = I[1].Value - reg::V0 + 1;
  return Next >= MF.Uses.Vgprs && Next % MF.Machine.vgprGranule() == 0;
}

/// Exchanges the pair that holds the count with a low one for the duration.
void moveCountDown(MachineFunction &MF, Inst &Shift, std::vector<Inst *> &Out) {
  unsigned High = Shift[1].Value - 1, Low = reg::V0;
  while (any_of(Shift.operands(), [&](Operand Op) {
    return Op.isPhys() && Op.Value / 2 == Low / 2;
  }))
    Low += 2;
  auto Exchange = [&] {
    for (unsigned Part : {0, 1}) {
      std::array Pair = {Operand::phys(High + Part), Operand::phys(Low + Part)};
      Out.push_back(MF.create(Opcode::V_SWAP_B32, Pair, Pair));
    }
  };
  for (Operand &Op : Shift.operands())
    if (Op.isPhys() && Op.Value / 2 == High / 2)
      Op.Value += Low - High;
  Exchange();
  Out.push_back(&Shift);
  Exchange();
}

} // namespace

void avoidFaults(MachineFunction &MF) {
  if (!MF.Machine.has(Feature::ShiftCountFault) ||
      MF.Uses.Vgprs % MF.Machine.vgprGranule())
    return;
  auto IsAffected = [&](const Inst *I) { return readsPastRegisters(MF, *I); };
  for (MachineBlock &Block : MF.Blocks) {
    if (none_of(Block.Insts, IsAffected))
      continue;
    for (Inst *I : std::exchange(Block.Insts, {}))
      if (IsAffected(I))
        moveCountDown(MF, *I, Block.Insts);
      else
        Block.Insts.push_back(I);
  }
}

} // namespace gfxgen
