// Selection puts a constant into a scalar register near each use. Where
// registers are to spare, one does for all uses, and is set outside of loops.

#include "Allocate/Schedule.h"

#include "Machine/Branches.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Left for the gaps between tuples, and for loads that start early.
constexpr int32_t SpareScalars = 8;
/// Saving fewer moves is not worth an estimate of the pressure.
constexpr uint32_t LeastGain = 2;

struct Candidate {
  ArrayRef<HeldConstant> Copies; ///< In the order of the code.
  uint32_t Gain;
};

std::vector<Candidate> findCandidates(MachineFunction &MF) {
  const auto Key = [](const HeldConstant &Each) {
    return std::pair(Each.Value, unsigned(Each.Register.Size));
  };
  std::ranges::sort(MF.Constants, {}, [&](const HeldConstant &Each) {
    return std::pair(Key(Each), Each.Register.Value);
  });
  std::vector<Candidate> All;
  for (ArrayRef<HeldConstant> Rest = MF.Constants; !Rest.empty();) {
    Candidate Next{Rest.take_while([&](const HeldConstant &Each) {
      return Key(Each) == Key(Rest.front());
    })};
    Next.Gain = 2 * (Next.Copies.size() - 1);
    for (const HeldConstant &Each : Next.Copies)
      Next.Gain += MF.Blocks[Each.Block].LoopDepth != 0;
    Rest = Rest.drop_front(Next.Copies.size());
    if (Next.Gain)
      All.push_back(Next);
  }
  std::ranges::sort(All, std::greater(), [](const Candidate &Each) {
    return std::pair(Each.Gain, Each.Copies.data());
  });
  return All;
}

/// The scalar registers that cost neither a wave nor a save.
int32_t countSpare(const MachineFunction &MF) {
  const Target &Machine = MF.Machine;
  Demand Peak;
  for (const Demand Live : PressureEstimate(MF).After)
    Peak.raiseTo(Live);
  // In a function, one register too many means a frame.
  const unsigned Needed =
      Peak.Scalars + SpareScalars * (MF.IsEntryPoint ? 1 : 2);
  unsigned Waves =
      std::min(Machine.occupancy(0, Peak.Vectors), MF.Info.MaxWaves);
  while (Waves > 1 && Machine.sgprBudget(Waves) < Needed)
    --Waves;
  return withoutSaves(MF, reg::S0,
                      std::min(Machine.sgprBudget(Waves), MF.Info.MaxSgprs)) -
         int32_t(Needed);
}

/// The last block outside of loops that all of the copies come after.
uint32_t homeOf(const MachineFunction &MF, ArrayRef<HeldConstant> Copies) {
  uint32_t Home = Copies.front().Block;
  while (Home && (MF.Blocks[Home].LoopDepth ||
                  MF.Blocks[Home].ScopeEnd <= Copies.back().Block))
    --Home;
  return Home;
}

} // namespace

void shareConstants(MachineFunction &MF) {
  if (MF.HasCalls || MF.Constants.empty())
    return;
  const std::vector<Candidate> Candidates = findCandidates(MF);
  uint32_t Gain = 0;
  for (const Candidate &Each : Candidates)
    Gain += Each.Gain;
  int32_t Spare = Gain < LeastGain ? 0 : countSpare(MF);
  if (Spare <= 0)
    return;

  constexpr uint32_t Stays = ~0U;
  struct Fate {
    uint32_t Register = Stays;
    uint32_t Home = Stays; ///< Where its moves go, if they are kept.
  };
  std::vector<Fate> Fates(MF.Registers.size());
  for (const Candidate &Each : Candidates) {
    const Operand First = Each.Copies.front().Register;
    Spare -= First.Size;
    if (Spare < 0)
      break;
    for (const HeldConstant &Copy : Each.Copies.drop_front())
      Fates[Copy.Register.Value] = {First.Value};
    if (const uint32_t Home = homeOf(MF, Each.Copies);
        Home != Each.Copies.front().Block)
      Fates[First.Value] = {First.Value, Home};
  }
  for (MachineBlock &Block : MF.Blocks) {
    erase_if(Block.Insts, [&](Inst *I) {
      for (Operand &Use : I->uses())
        if (Use.isVirt() && Fates[Use.Value].Register != Stays)
          Use.Value = Fates[Use.Value].Register;
      if (I->Op != Opcode::COPY || !(*I)[0].isVirt())
        return false;
      const auto [Register, Home] = Fates[(*I)[0].Value];
      if (Home != Stays) {
        std::vector<Inst *> &Insts = MF.Blocks[Home].Insts;
        // Ahead of the test that a branch reads.
        auto End = find_if_not(reverse(Insts), [&](const Inst *Each) {
          return isBranch(*Each) || MF.writesExec(*Each) ||
                 MF.Machine.info(Each->Op).Writes & state::UsesScc;
        });
        I->Location = End == Insts.rend() ? 0 : (*End)->Location;
        Insts.insert(End.base(), I);
      }
      return Register != Stays;
    });
  }
}

} // namespace gfxgen
