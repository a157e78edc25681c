// Keeps the order of the source until an instruction would wait for a load.
// Then it first starts the later loads that can start, with the instructions
// that compute their addresses. The source's order needs few registers, and
// each step away from it is charged against the budget.

#include "Schedule/Loads.h"

#include "Allocate/Liveness.h"
#include "Machine/Branches.h"
#include "Schedule/Pressure.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// How many instructions ahead to look for loads.
constexpr uint32_t Window = 400;
/// Waiting this long, in the records' cycles, is not worth a search.
constexpr uint32_t ShortStall = 12;
/// Left for the gaps that alignment leaves between tuples.
constexpr int32_t Slack = 6;

class LoadScheduler {
public:
  explicit LoadScheduler(Context &Ctx);
  void run();

private:
  /// Instructions that move as one, since SCC is live between them.
  struct Bundle {
    uint32_t First, End; ///< In the block.
    uint32_t FirstPred = 0;
    uint32_t ReadyAt = 0;   ///< When what it loads arrives.
    uint32_t BlockedIn = 0; ///< The last search that found it unable to move.
    uint16_t Latency = 0;   ///< Of a load.
    bool IsDone = false, Stays = false, EndsSearch = false;
    bool TouchesMemory = false;
  };
  /// What the stores and other effects that a load would pass may change.
  struct Writes {
    uint8_t Spaces = 0, UnknownIn = 0;
    SmallVector<uint32_t, 4> Objects;
  };

  ArrayRef<Inst *> instsOf(const Bundle &B) const {
    return ArrayRef(*Insts).slice(B.First, B.End - B.First);
  }
  ArrayRef<uint32_t> predsOf(uint32_t Index) const {
    return {Preds.data() + Bundles[Index].FirstPred,
            Preds.data() + Bundles[Index + 1].FirstPred};
  }
  void classify(const Inst &I, Bundle &B) const;
  bool formBundles();
  void findPredecessors();
  bool passes(const Bundle &B, Writes &Passed) const;
  Demand retire(uint32_t Index, int Step);
  void emit(uint32_t Index);
  bool tryToHoist(uint32_t Cursor, uint32_t Load);
  void startLoads(uint32_t Cursor);

  MachineFunction &MF;
  const Target &Machine;
  PressureEstimate Pressure;
  Demand Limit;
  std::vector<Inst *> *Insts = nullptr;
  std::vector<Inst *> Ordered;
  std::vector<Bundle> Bundles;
  std::vector<uint32_t> Preds, Slice;
  /// By unit, the bundle that last wrote it, counted from FirstId.
  std::vector<uint32_t> Writers;
  uint32_t FirstId = 1, Start = 0, Now = 0, Search = 0;
};

LoadScheduler::LoadScheduler(Context &Ctx)
    : MF(Ctx.MF), Machine(Ctx.Machine), Pressure(MF),
      Writers(Pressure.Lives.size()) {
  const Budget Most = Ctx.budget();
  const unsigned Waves = std::clamp(
      Machine.occupancy(
          0, std::min<unsigned>(Pressure.Peak.Vectors + Slack / 2, Most.Vgprs)),
      1U, std::max(Ctx.Info.MaxWaves, 1U));
  Limit.Vectors =
      int32_t(std::min(Machine.vgprBudget(Waves), Most.Vgprs)) - Slack;
  Limit.Scalars = int32_t(Most.Sgprs) - 3 * Slack;
}

void LoadScheduler::classify(const Inst &I, Bundle &B) const {
  const InstrInfo &Info = Machine.info(I.Op);
  const bool HasEffect =
      Info.is(trait::SideEffects | trait::Stores) || !I.Memory.isSimple();
  B.Stays |= HasEffect;
  B.TouchesMemory |= HasEffect || Info.is(trait::Loads);
  B.EndsSearch |= Info.Writes & ~state::UsesScc || Info.is(trait::IsCall);
  if (I.NumDefs && (Info.is(trait::Loads) || Info.RunsOn == Unit::LDS))
    B.Latency = std::max(B.Latency, Info.Latency);
  for (Operand Def : I.defs()) {
    B.EndsSearch |= Def.isPhys();
    B.Stays |= Def.isVirt() &&
               MF.Registers[Def.Value].Fixed != VirtualRegister::Anywhere;
  }
}

/// Returns whether there are loads to overlap.
bool LoadScheduler::formBundles() {
  Bundles.clear();
  bool SccIsLive = false;
  unsigned NumLoads = 0;
  for (uint32_t Index = Insts->size(); Index--;) {
    const Inst &I = *(*Insts)[Index];
    if (!SccIsLive)
      Bundles.push_back({Index, Index + 1});
    Bundles.back().First = Index;
    classify(I, Bundles.back());
    NumLoads += Bundles.back().Latency != 0;
    const InstrInfo &Info = Machine.info(I.Op);
    SccIsLive = Info.Reads & state::UsesScc ||
                (SccIsLive && !(Info.Writes & state::UsesScc));
  }
  std::ranges::reverse(Bundles);
  return NumLoads > 1;
}

/// Only what a load needs is ever moved, so reads after writes are the only
/// order to keep among registers.
void LoadScheduler::findPredecessors() {
  Preds.clear();
  for (auto [Index, B] : enumerate(Bundles)) {
    B.FirstPred = Preds.size();
    for (const Inst *I : instsOf(B)) {
      for (Operand Use : I->uses()) {
        if (!Use.isVirt())
          continue;
        Use = partRead(Use);
        for (uint32_t Id : ArrayRef(&Writers[Pressure.unitOf(Use)], Use.Size))
          if (Id >= FirstId && Id - FirstId != Index &&
              (Preds.size() == B.FirstPred || Preds.back() != Id - FirstId))
            Preds.push_back(Id - FirstId);
      }
      for (Operand Def : I->defs())
        if (Def.isVirt())
          std::fill_n(&Writers[Pressure.unitOf(Def)], Def.Size,
                      FirstId + Index);
    }
  }
  FirstId += Bundles.size();
  Bundles.push_back({0, 0, uint32_t(Preds.size())});
}

/// Whether B's loads can move above Passed, to which B's own writes are added.
bool LoadScheduler::passes(const Bundle &B, Writes &Passed) const {
  bool Passes = true;
  for (const Inst *I : instsOf(B)) {
    const InstrInfo &Info = Machine.info(I->Op);
    const uint8_t Spaces =
        I->Memory.Spaces ? I->Memory.Spaces : uint8_t(space::Flat);
    if (Info.is(trait::SideEffects) || !I->Memory.isSimple()) {
      Passed.Spaces = Passed.UnknownIn = space::Flat;
    } else if (Info.is(trait::Stores)) {
      Passed.Spaces |= Spaces;
      if (!I->Extra)
        Passed.UnknownIn |= Spaces;
      else if (!is_contained(Passed.Objects, I->Extra))
        Passed.Objects.push_back(I->Extra);
    } else if (Info.is(trait::Loads) && !I->Memory.Invariant &&
               Passed.Spaces & Spaces) {
      Passes &= I->Extra && !(Passed.UnknownIn & Spaces) &&
                !is_contained(Passed.Objects, I->Extra);
    }
  }
  return Passes;
}

/// Counts a bundle's reads as done, or with a Step of -1 as still to come, and
/// returns by how much doing it changes the pressure.
Demand LoadScheduler::retire(uint32_t Index, int Step) {
  Demand Change;
  for (const Inst *I : instsOf(Bundles[Index])) {
    for (Operand Def : I->defs())
      if (Def.isVirt())
        Change.of(MF.bankOf(Def)) += Def.Size;
    for (Operand Use : I->uses()) {
      if (!Use.isVirt())
        continue;
      Use = partRead(Use);
      for (auto &Life :
           MutableArrayRef(&Pressure.Lives[Pressure.unitOf(Use)], Use.Size))
        if (!(Life.Reads -= Step) && Life.Last < Start + Insts->size())
          --Change.of(MF.bankOf(Use));
    }
  }
  return Change;
}

void LoadScheduler::emit(uint32_t Index) {
  Bundle &B = Bundles[Index];
  for (uint32_t Pred : predsOf(Index))
    Now = std::max(Now, Bundles[Pred].ReadyAt);
  append_range(Ordered, instsOf(B));
  Now += B.End - B.First;
  B.IsDone = true;
  B.ReadyAt = B.Latency ? Now + B.Latency : 0;
}

bool LoadScheduler::tryToHoist(uint32_t Cursor, uint32_t Load) {
  Slice.assign(1, Load);
  Bundles[Load].IsDone = true;
  for (size_t Next = 0; Next != Slice.size(); ++Next)
    for (uint32_t Pred : predsOf(Slice[Next]))
      if (!std::exchange(Bundles[Pred].IsDone, true))
        Slice.push_back(Pred);
  sort(Slice);

  // Between two members, the pressure rises by what the later ones add.
  SmallVector<Demand, 16> Added;
  for (uint32_t Member : Slice)
    Added.push_back(retire(Member, 1));
  for (size_t Index = Added.size() - 1; Index; --Index)
    Added[Index - 1] += Added[Index];
  auto ForEachPassed = [&](auto Visit) {
    uint32_t At =
        Start + Bundles[Cursor].First - (Start + Bundles[Cursor].First > 0);
    for (auto [Member, Extra] : zip(Slice, Added))
      for (const uint32_t End = Start + Bundles[Member].First; At < End; ++At)
        Visit(Pressure.After[At], Extra);
  };
  bool Fits = true;
  ForEachPassed([&](Demand Live, Demand Extra) {
    Fits &=
        (Extra.Vectors <= 0 || Live.Vectors + Extra.Vectors <= Limit.Vectors) &&
        (Extra.Scalars <= 0 || Live.Scalars + Extra.Scalars <= Limit.Scalars);
  });
  if (Fits)
    ForEachPassed([](Demand &Live, Demand Extra) { Live += Extra; });
  for (uint32_t Member : Slice) {
    if (Fits) {
      emit(Member);
    } else {
      retire(Member, -1);
      Bundles[Member].IsDone = false;
    }
  }
  return Fits;
}

void LoadScheduler::startLoads(uint32_t Cursor) {
  Writes Passed;
  ++Search;
  const uint32_t End = std::min<uint32_t>(Cursor + Window, Bundles.size() - 1);
  for (uint32_t Index = Cursor; Index != End && !Bundles[Index].EndsSearch;
       ++Index) {
    Bundle &B = Bundles[Index];
    if (B.IsDone)
      continue;
    bool Blocked = (B.TouchesMemory && !passes(B, Passed)) || B.Stays;
    for (uint32_t Pred : predsOf(Index))
      Blocked |= Bundles[Pred].BlockedIn == Search ||
                 Bundles[Pred].ReadyAt > Now + ShortStall;
    if (Blocked)
      B.BlockedIn = Search;
    else if (B.Latency && !tryToHoist(Cursor, Index))
      return;
  }
}

void LoadScheduler::run() {
  for (auto [Block, First] : zip(MF.Blocks, Pressure.BlockStarts)) {
    Insts = &Block.Insts;
    Start = First;
    const bool Overlaps = formBundles();
    if (!Overlaps) {
      for (uint32_t Index = 0; Index != Bundles.size(); ++Index)
        retire(Index, 1);
      continue;
    }
    findPredecessors();
    Ordered.clear();
    for (uint32_t Index = 0; Index + 1 != Bundles.size(); ++Index) {
      if (Bundles[Index].IsDone)
        continue;
      if (any_of(predsOf(Index), [&](uint32_t Pred) {
            return Bundles[Pred].ReadyAt > Now + ShortStall;
          }))
        startLoads(Index);
      retire(Index, 1);
      emit(Index);
    }
    Block.Insts = Ordered;
  }
}

} // namespace

void scheduleLoads(Context &Ctx) { LoadScheduler(Ctx).run(); }

} // namespace gfxgen
