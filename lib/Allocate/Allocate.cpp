// Rounds of liveness, coalescing and assignment. A round that finds too few
// registers spills, and the next starts afresh; most functions need one.

#include "Allocate/Allocate.h"

#include "Allocate/Spill.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// With fewer instructions than this, every branch reaches its target.
constexpr size_t ShortFunction = 6000;
/// Room for reloads, and for the gaps that tuples leave.
constexpr unsigned MarginStep = 4;
/// After this many rounds, spilling aims at an end and no longer at good code.
/// The long tuples of products need a wider margin, which takes more rounds.
unsigned patientRounds(const Liveness &Live) {
  return Live.HasProducts ? 12 : 5;
}

class Allocator {
public:
  explicit Allocator(MachineFunction &MF);
  Expected<Allocation> run();

private:
  BankRules rulesFor(Bank File, unsigned First, unsigned Count) const;
  void reserveLongBranchPair();
  unsigned limitOf(const BankRules &Rules) const {
    return BankSet::Size - Rules.Reserved.count() -
           (Rules.File == Bank::Vector ? Result.LaneHolders.size() : 0);
  }
  void reserveSaveLanes();
  void fitAnotherWave(const Groups &All, unsigned Needed);
  Expected<bool> assign(const Groups &All, Spiller &Spills, unsigned Round);

  MachineFunction &MF;
  Allocation Result;
  SpillState State{Result, 0, 0};
  BankRules Banks[3];
  unsigned Margins[3] = {MarginStep, MarginStep, 0};
  bool SplitsAtLoops = false;
};

BankRules Allocator::rulesFor(Bank File, unsigned First, unsigned Count) const {
  return {File, First, BankSet::of(RegisterSet().set() << Count, 0),
          BankSet::of(MF.preserved(), First)};
}

Allocator::Allocator(MachineFunction &MF) : MF(MF) {
  const Convention &Abi = MF.Abi;
  Banks[0] = rulesFor(Bank::Scalar, reg::S0, MF.Info.MaxSgprs);
  Banks[1] = rulesFor(Bank::Vector, reg::V0, MF.Info.MaxVgprs);
  Banks[2] = rulesFor(Bank::Accumulator, reg::A0, MF.Info.MaxAgprs);

  // Few registers are sure to survive a call.
  State.MaxLanes =
      std::clamp(MF.Info.MaxVgprs / 8, 1U, MF.HasCalls ? 4U : 32U) *
      MF.Machine.waveSize();

  BankSet &Reserved = Banks[0].Reserved;
  Reserved.remove(reg::VCC);
  // In waves of 32 the high half cannot hold a lane mask (RDNA3 ISA 3.4.6).
  if (MF.Machine.maskSize() == 2)
    Reserved.remove(reg::VCC + 1);
  for (unsigned Word = 0; Word != 4 && MF.Machine.usesBufferScratch(); ++Word)
    Reserved.add(Abi.StackDescriptor + Word);
  if (!Abi.IsEntryPoint || MF.MovesStackPointer) {
    Reserved.add(Abi.StackPointer);
    Reserved.add(Abi.FramePointer);
  }
  if (Abi.IsEntryPoint && !MF.HasCalls)
    State.Agprs = MF.Info.MaxAgprs;
}

void Allocator::reserveLongBranchPair() {
  size_t Size = 0;
  for (const MachineBlock &Block : MF.Blocks)
    Size += Block.Insts.size();
  for (StringRef Text : MF.AsmTexts)
    Size += Text.contains('.') ? ShortFunction : Text.count('\n');
  if (MF.LongBranchPair || Size < ShortFunction || MF.Blocks.size() == 1)
    return;
  BankRules &Rules = Banks[0];
  for (unsigned Pair = reg::VCC - 2; Pair && !MF.LongBranchPair; Pair -= 2) {
    if (Rules.Reserved.has(Pair) || Rules.Reserved.has(Pair + 1) ||
        Rules.CalleeSaved.has(Pair) || Pair == MF.Abi.EntryLanes)
      continue;
    MF.LongBranchPair = Pair;
    Rules.Reserved.add(Pair);
    Rules.Reserved.add(Pair + 1);
  }
}

void Allocator::reserveSaveLanes() {
  if (MF.Abi.IsEntryPoint)
    return;
  RegisterSet Written;
  for (auto [First, Reg] : zip(Result.Assigned, MF.Registers))
    for (unsigned Word = 0; Word != Reg.Size && First < reg::V0; ++Word)
      Written.set(First + Word);
  State.reserveLanes(MF,
                     Result.LanesTaken + scalarsToSave(MF, Written).count());
  Result.Assigned.resize(MF.Registers.size(), VirtualRegister::Anywhere);
}

/// Whether every group found room. If not, Spills has picked something.
bool livesAcrossCall(const Groups &All, uint32_t Leader) {
  const Liveness &Live = All.Live;
  for (uint32_t Column = Live.FirstUnit[Leader];
       Column != Live.FirstUnit[Leader + 1]; ++Column)
    for (const Segment &Span : All.segmentsOf(Column))
      if (const auto Next = partition_point(
              Live.Calls, [&](auto Call) { return Call.first < Span.Start; });
          Next != Live.Calls.end() && Next->first < Span.End)
        return true;
  return false;
}

/// If only the gaps between tuples keep out one more wave, tries to close them.
void Allocator::fitAnotherWave(const Groups &All, unsigned Needed) {
  unsigned Used = 0;
  for (auto [First, Reg] : zip(Result.Assigned, MF.Registers)) {
    if (Reg.File == Bank::Accumulator)
      return;
    if (Reg.File == Bank::Vector && First != VirtualRegister::Anywhere)
      Used = std::max<unsigned>(Used, First + Reg.Size - reg::V0);
  }
  const unsigned Waves = MF.Machine.occupancy(0, Used) + 1;
  if (Waves > MF.Info.MaxWaves)
    return;
  const unsigned Budget = MF.Machine.vgprBudget(Waves);
  if (Budget >= Used || Budget < Needed)
    return;
  std::vector<uint16_t> Tighter = Result.Assigned;
  for (auto [First, Reg] : zip(Tighter, MF.Registers))
    if (Reg.File == Bank::Vector)
      First = VirtualRegister::Anywhere;
  if (assignBank(All, rulesFor(Bank::Vector, reg::V0, Budget), Tighter).empty())
    Result.Assigned = std::move(Tighter);
}

Expected<bool> Allocator::assign(const Groups &All, Spiller &Spills,
                                 unsigned Round) {
  static constexpr const char *Names[] = {"scalar", "vector", "accumulation"};
  Result.Assigned.assign(MF.Registers.size(), VirtualRegister::Anywhere);
  for (auto [Index, Rules] : enumerate(Banks)) {
    if (Rules.File == Bank::Vector)
      reserveSaveLanes();
    const SmallVector<uint32_t> Failed =
        assignBank(All, Rules, Result.Assigned);
    if (Failed.empty() && Rules.File == Bank::Vector && All.Live.HasProducts)
      fitAnotherWave(All, Spills.peakPressure(Bank::Vector));
    if (Failed.empty())
      continue;
    // The groups that happened to come last are seldom the cheapest to spill.
    for (uint32_t Leader : Failed)
      if (Round >= patientRounds(All.Live) ||
          (MF.HasCalls &&
           (!All.Live.HasProducts || livesAcrossCall(All, Leader))) ||
          Rules.File == Bank::Accumulator ||
          (All.Live.HasProducts && Rules.File == Bank::Vector &&
           Spills.isOutsideHotLoops(Leader)))
        Spills.pickGroup(Leader);
    for (; !Spills.hasPicked() && Margins[Index] < BankSet::Size;
         Margins[Index] += MarginStep)
      Spills.relievePressure(Rules, limitOf(Rules), Margins[Index] + MarginStep,
                             true);
    if (Spills.hasPicked())
      return false;
    return createStringError(Twine("its instructions need more ") +
                             Names[Index] + " registers at once than the " +
                             Twine(limitOf(Rules)) + " that it may use");
  }
  return true;
}

Expected<Allocation> Allocator::run() {
  const bool HasAgprs = any_of(MF.Registers, [](const VirtualRegister &Reg) {
    return Reg.File == Bank::Accumulator;
  });
  for (unsigned Round = 0;; ++Round) {
    reserveLongBranchPair();
    Liveness Live(MF);
    const Groups All(MF, Live, SplitsAtLoops);
    if (Round && separateAgprCopies(MF, All))
      continue;
    Spiller Spills(MF, All, State);
    if (!Round && HasAgprs && State.Agprs)
      Spills.followAccumulators();
    for (auto [Rules, Margin] : zip(Banks, Margins))
      if (Rules.File != Bank::Accumulator ||
          ((HasAgprs || Round) && !Spills.hasPicked()))
        Spills.relievePressure(Rules, limitOf(Rules), Margin, false);
    if (!Spills.hasPicked()) {
      Expected<bool> Done = assign(All, Spills, Round);
      if (!Done)
        return Done.takeError();
      if (*Done) {
        for (uint32_t Reg = 0; Reg + 1 != Live.FirstUnit.size(); ++Reg)
          if (auto [Leader, Offset] = All.memberOf(Reg); Leader != Reg)
            Result.Assigned[Reg] = Result.Assigned[Leader] + Offset;
        return std::move(Result);
      }
    }
    if (Spills.burdensLoop() && !std::exchange(SplitsAtLoops, true))
      copyIntoLoops(MF);
    else
      Spills.rewrite(Round + 1 < patientRounds(Live));
  }
}

} // namespace

Expected<Allocation> allocateRegisters(MachineFunction &MF) {
  return Allocator(MF).run();
}

} // namespace gfxgen
