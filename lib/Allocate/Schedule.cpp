#include "Allocate/Schedule.h"

#include "llvm/ADT/Sequence.h"

#include <map>

using namespace llvm;

namespace gfxgen {
namespace {

/// Left for the gaps that alignment leaves between tuples.
constexpr int32_t Slack = 6;
/// The long tuples of products waste about one more register in so many.
constexpr int32_t TupleWaste = 20;
/// Where too many registers cost a wave and no spill, the allocator mostly wins
/// so many of those back.
constexpr int32_t Squeezed = 4;
/// A block whose pressure varies by less has little to gain from another order.
constexpr int32_t LeastSwing = 16;
/// Products without this much room would wait for each load in turn, which is
/// worse than spilling.
constexpr int32_t RoomForLoads = 12;
/// While waves abound, products get this much to load factors well ahead.
constexpr int32_t RoomForFactors = 32;
/// Prefetches may take the registers of all but so many waves.
constexpr unsigned FewWaves = 3;
/// In a shorter block, a single load has too little to hide behind.
constexpr size_t LongBlock = 128;
/// A loop's block that loads so many dwords may give up waves to start them
/// early.
constexpr int32_t LongStream = 24;

class Scheduler {
public:
  explicit Scheduler(MachineFunction &MF)
      : MF(MF), Machine(MF.Machine), Pressure(MF), Finder(MF, Pressure) {}
  void run();

private:
  /// Products and loads can use the accumulation registers too.
  unsigned budget() const {
    return MF.Info.MaxVgprs + (Pressure.HasProducts ? MF.Info.MaxAgprs : 0);
  }
  int32_t limitFor(unsigned Waves) const;
  unsigned halfOfWaves() const { return Machine.limits().MaxWaves / 2; }
  void want(int32_t Registers, unsigned LeastWaves) {
    Wanted =
        std::max(Wanted, std::min(Registers, limitFor(LeastWaves) - Slack));
  }
  int32_t limitAmongProducts(uint32_t Block, int32_t Least,
                             int32_t Limit) const;
  void orderForPressure(uint32_t Block);
  void wantRoomForStream(ArrayRef<Inst *> Insts, int32_t Needed);
  void wantRoomAmongProducts(const DependenceGraph &Code, int32_t Needed);
  int32_t exposedArithmetic(const DependenceGraph &Code) const;
  void orderForLatency(uint32_t Block, Demand Limit);

  MachineFunction &MF;
  const Target &Machine;
  const PressureEstimate Pressure;
  DependenceFinder Finder;
  std::map<uint32_t, DependenceGraph> Ordered; ///< By block.
  DependenceGraph Scratch;
  Timeline Line;
  int32_t Peak = 0;
  int32_t Wanted = 0; ///< To hide the latencies in loops.
};

int32_t Scheduler::limitFor(unsigned Waves) const {
  Waves = std::max(std::min(Waves, MF.Info.MaxWaves), 1U);
  const int32_t Budget = std::min(Machine.vgprBudget(Waves), budget());
  if (!Pressure.HasProducts)
    return Budget - Slack;
  return Budget - Slack - Budget / TupleWaste +
         (Budget < int32_t(MF.Info.MaxVgprs) ? Squeezed : 0);
}

/// Outside loops, a full register file risks more than it gains.
int32_t Scheduler::limitAmongProducts(uint32_t Block, int32_t Least,
                                      int32_t Limit) const {
  if (!MF.Blocks[Block].LoopDepth)
    return std::min(std::max(Limit, Least + RoomForNeighbours),
                    Least + 3 * RoomForLoads);
  return std::max(Limit, Least + (Limit == limitFor(1) ? RoomForLoads : 0));
}

void Scheduler::orderForPressure(uint32_t Block) {
  const std::vector<Inst *> &Insts = MF.Blocks[Block].Insts;
  int32_t Least = INT32_MAX, Most = 0;
  for (Demand Live : ArrayRef(Pressure.After)
                         .slice(Pressure.BlockStarts[Block], Insts.size())) {
    Least = std::min(Least, Live.Vectors);
    Most = std::max(Most, Live.Vectors);
  }
  const auto HasOwnOrder = [&](const Inst *I) {
    return I->Op == Opcode::SCHED_GROUP ||
           Machine.info(I->Op).is(trait::IsMatrix);
  };
  if ((Most - LeastSwing >= Least &&
       Most > limitFor(Machine.limits().MaxWaves)) ||
      ((Pressure.HasProducts || Pressure.HasPipelines) &&
       any_of(Insts, HasOwnOrder))) {
    DependenceGraph &Code = Ordered[Block];
    Finder.build(Block, Code);
    Most = lowerPressure(Code, limitFor(1));
    if (Code.HasProducts && MF.Blocks[Block].LoopDepth)
      wantRoomAmongProducts(Code, Most);
  }
  Peak = std::max(Peak, Most);
  if (MF.Blocks[Block].LoopDepth && !Pressure.HasProducts)
    wantRoomForStream(Insts, Most);
}

/// A prefetch that starts late costs more than a wave does.
void Scheduler::wantRoomAmongProducts(const DependenceGraph &Code,
                                      int32_t Needed) {
  int32_t Prefetched = 0;
  for (uint32_t Index = 0; Index != Code.size(); ++Index)
    Prefetched += Code[Index].IsVectorLoad ? Code[Index].Defines.Vectors : 0;
  Wanted = std::max(Wanted, Needed + Prefetched / 4);
  if (!Machine.limits().VectorDelays) {
    want(Needed + Prefetched, FewWaves);
    want(Needed + Prefetched + RoomForFactors, halfOfWaves());
  } else if (Code.NumLoads &&
             2 * exposedArithmetic(Code) > int32_t(Code.size())) {
    want(Needed + RoomForLoads + RoomForNeighbours, halfOfWaves());
  }
}

/// A loop that streams through memory has more bytes in flight if its loads
/// start together than if a few more waves each wait several times a trip.
void Scheduler::wantRoomForStream(ArrayRef<Inst *> Insts, int32_t Needed) {
  int32_t Loaded = 0;
  for (const Inst *I : Insts)
    if (I->NumDefs && I->Memory.Spaces & space::Global &&
        Machine.info(I->Op).RunsOn != Unit::SMEM)
      Loaded += (*I)[0].Size;
  if (Loaded >= LongStream)
    want(Needed + Loaded / 2, halfOfWaves());
}

/// How many instructions among products would stall on their neighbours.
int32_t Scheduler::exposedArithmetic(const DependenceGraph &Code) const {
  if (!Code.HasProducts || !Machine.limits().VectorDelays)
    return 0;
  return count_if(Code.Order, [&](uint32_t Index) {
    return Code[Index].VectorIssue && !Code[Index].IsProduct;
  });
}

void Scheduler::orderForLatency(uint32_t Block, Demand Limit) {
  const std::vector<Inst *> &Insts = MF.Blocks[Block].Insts;
  const bool IsExposed = Machine.limits().VectorDelays;
  const auto IsLate = [&](const Inst *I) {
    const InstrInfo &Info = Machine.info(I->Op);
    return Info.RunsOn == Unit::VALU && Info.Latency > 1 &&
           !Info.is(trait::Transcendental);
  };
  // Unless each stall takes an instruction, only those in loops are worth a
  // search.
  const bool Stalls =
      IsExposed || (MF.Blocks[Block].LoopDepth && any_of(Insts, IsLate));
  const auto Found = Ordered.find(Block);
  DependenceGraph &Code = Found == Ordered.end() ? Scratch : Found->second;
  if (Found == Ordered.end()) {
    const auto MayLoad = [&](const Inst *I) {
      return I->NumDefs &&
             (I->Memory.Spaces || Machine.info(I->Op).RunsOn == Unit::LDS);
    };
    if ((!Stalls || Insts.size() < 4) &&
        count_if(Insts, MayLoad) < (Insts.size() < LongBlock ? 2 : 1))
      return;
    Finder.build(Block, Code);
  }
  if (Code.NumLoads) {
    Line.begin(Code);
    if (Code.HasProducts)
      Limit.Vectors =
          limitAmongProducts(Block, Line.Peak.Vectors, Limit.Vectors);
    const int32_t Spared = std::min(exposedArithmetic(Code), RoomForNeighbours);
    startLoadsEarly(Line, {Limit.Scalars, Limit.Vectors - Spared}, IsExposed);
    Line.end();
    Peak = std::max(Peak, Line.Peak.Vectors);
  }
  if (Stalls || Code.HasProducts) {
    if (!Code.HasProducts)
      Limit.Vectors = std::min(Limit.Vectors, Peak + Slack);
    Line.begin(Code);
    fillStalls(Line, Limit, IsExposed && Code.HasProducts);
    Line.end();
  }
  Code.apply(MF.Blocks[Block]);
}

void Scheduler::run() {
  for (uint32_t Block = 0; Block != MF.Blocks.size(); ++Block)
    orderForPressure(Block);
  const auto WavesWith = [&](int32_t Needed) {
    return Machine.occupancy(0, std::min<unsigned>(Needed, budget()));
  };
  // No room for loads is worth being a SIMD's only wave.
  const unsigned Waves = std::max(WavesWith(std::max(Peak, Wanted) + 2 * Slack),
                                  std::min(WavesWith(Peak + Slack), 2U));
  Demand Limit{int32_t(MF.Info.MaxSgprs) - 3 * Slack, limitFor(Waves)};
  // An early load is not worth one more register that the prologue must save.
  if (!Pressure.HasProducts)
    Limit.Vectors = std::max(withoutSaves(MF, reg::V0, Limit.Vectors),
                             std::min(Peak, Limit.Vectors));
  for (uint32_t Block = 0; Block != MF.Blocks.size(); ++Block)
    orderForLatency(Block, Limit);
}

} // namespace

int32_t withoutSaves(const MachineFunction &MF, unsigned First, int32_t Count) {
  if (MF.IsEntryPoint)
    return Count;
  const RegisterSet Preserved = MF.preserved();
  return count_if(seq(Count),
                  [&](int32_t Index) { return !Preserved[First + Index]; });
}

void schedule(MachineFunction &MF) { Scheduler(MF).run(); }

} // namespace gfxgen
