// Chooses what to spill, and where to keep it. At each point with too many
// values, those go that are used least for the length of their lives, which is
// their mean distance to the next use. Uses in loops weigh more.

#include "Allocate/Spill.h"

#include <cmath>
#include <map>
#include <numeric>
#include <queue>

using namespace llvm;

namespace gfxgen {

/// How many arithmetic instructions a reload from the frame is worth.
constexpr float ReloadCost = 8;
/// A source is kept alive for the sake of at least this many recipes.
constexpr uint32_t ManyRecipes = 3;
/// A loop that reloads many factors of products needs this much to start early.
constexpr int32_t RoomForReloads = 16, ManyReloads = 24;

struct Spiller::Candidate {
  float Density;
  Point Start, End;
  Tuple Columns;

  bool operator<(const Candidate &Other) const {
    return std::pair(Density, Columns.First) >
           std::pair(Other.Density, Other.Columns.First);
  }
};

void SpillState::reserveLanes(MachineFunction &MF, unsigned Lanes) {
  while (Result.LaneHolders.size() * MF.Machine.waveSize() < Lanes) {
    Result.LaneHolders.push_back(MF.newRegister(Bank::Vector, 1));
    MF.Registers.back().HoldsLanes = true;
  }
}

bool takesOtherFile(const MachineFunction &MF, const Inst &I, unsigned Index) {
  const InstrInfo &Info = MF.Machine.info(I.Op);
  if (Info.RunsOn == Unit::Pseudo || Info.is(trait::Variadic) ||
      !Info.operand(Index).accepts(accept::Vgpr) ||
      !Info.operand(Index).accepts(accept::Agpr))
    return false;
  if (Info.is(trait::IsMatrix))
    return true;
  // One bit says where all the data of a memory instruction is.
  return Info.RunsOn != Unit::VALU && !Info.HasTie &&
         count_if(Info.operands(), [](const OperandInfo &Each) {
           return Each.accepts(accept::Agpr);
         }) == 1;
}

Spiller::Spiller(MachineFunction &MF, const Groups &All, SpillState &State)
    : MF(MF), All(All), Live(All.Live), State(State) {}

void Spiller::surveyOperands(const Inst &I, const MachineBlock &Block) {
  const float Weight = loopWeight(Block.LoopDepth);
  for (unsigned Index = 0; Index != I.NumOperands; ++Index) {
    const Operand Reg = partRead(I[Index]);
    if (!Reg.isVirt() || MF.bankOf(Reg) == Bank::Scalar)
      continue;
    float Moves = 0;
    if (I.Op != Opcode::COPY) {
      Moves = State.Agprs && !takesOtherFile(MF, I, Index) ? Weight : 0;
    } else if (const Operand Other = I[1 - Index];
               Other.isVirt() && MF.bankOf(Other) == MF.bankOf(Reg)) {
      continue;
    } else if (Other.isVirt() && MF.bankOf(Other) == Bank::Accumulator) {
      Moves = -Weight;
    }
    for (unsigned Word = 0; Word != Reg.Size; ++Word) {
      ColumnFacts &Facts = Columns[All.columnOf(Reg) + Word];
      Facts.Moves += Moves;
      Facts.MeetsAgprs |= Moves < 0;
      Facts.NamedWithNext |= Word + 1 != Reg.Size;
      Facts.ReadWithNext |= Word + 1 != Reg.Size && Index >= I.NumDefs;
    }
  }
}

/// Notes an instruction that gives the same result wherever that is read. In a
/// loop, a scalar source moves on after a lane has left.
void Spiller::surveyRecipe(const Inst &I, const MachineBlock &Block) {
  const InstrInfo &Info = MF.Machine.info(I.Op);
  const auto IsPlain = [&](Operand Reg) {
    const VirtualRegister &Own = MF.Registers[Reg.Value];
    return Reg.Size == 1 && !Own.isFixed() && !Own.IsWholeWave &&
           !Own.IsVariable && !Own.HoldsLanes &&
           Live.Units[Live.unitOf(Reg)].NumDefs == 1 &&
           !State.IsMinimal[Live.unitOf(Reg)];
  };
  if (Info.RunsOn != Unit::VALU || I.NumDefs != 1 || Info.HasTie ||
      Info.Writes || Info.Reads != state::UsesExec ||
      Info.is(trait::SideEffects | trait::CrossesLanes | trait::IgnoresExec |
              trait::SlowRate) ||
      !I[0].isVirt() || MF.bankOf(I[0]) != Bank::Vector || !IsPlain(I[0]) ||
      Columns[All.columnOf(I[0])].NumUnits != 1)
    return;
  for (Operand Use : I.uses())
    if (!Use.isImm() && (!Use.isVirt() || !IsPlain(Use) ||
                         (Block.LoopDepth && MF.bankOf(Use) != Bank::Vector)))
      return;
  Columns[All.columnOf(I[0])].Recipe = &I;
  for (Operand Use : I.uses())
    if (Use.isVirt())
      ++Columns[All.columnOf(Use)].RecipesUsing;
}

void Spiller::surveyColumns() {
  if (!Columns.empty())
    return;
  Columns.resize(Live.FirstUnit.back());
  State.IsMinimal.resize(Columns.size());
  for (uint32_t Reg = 0; Reg + 1 != Live.FirstUnit.size(); ++Reg) {
    const VirtualRegister &Info = MF.Registers[Reg];
    const uint32_t First = All.columnOf(Operand::virt(Reg, 1));
    for (unsigned Word = 0; Word != Info.Size; ++Word) {
      const uint32_t Unit = Live.FirstUnit[Reg] + Word;
      ColumnFacts &Facts = Columns[First + Word];
      Facts.File = Info.File;
      Facts.IsWholeWave |= Info.IsWholeWave;
      Facts.Cost += Live.Units[Unit].Cost;
      Facts.Depth = std::max<uint32_t>(Facts.Depth, Live.Units[Unit].Depth);
      ++Facts.NumUnits;
      Facts.CanSpill |= !Info.isFixed() && Live.Units[Unit].Cost > 0 &&
                        !State.IsMinimal[Unit];
    }
  }
  // A copy within a column needs neither a load nor a store.
  for (const Liveness::Copy &Each : Live.Copies)
    if (uint32_t First = All.columnOf(Each.To);
        First == All.columnOf(Each.From))
      for (unsigned Word = 0; Word != Each.To.Size; ++Word)
        Columns[First + Word].Cost -= 2 * loopWeight(Each.LoopDepth);
  for (const MachineBlock &Block : MF.Blocks)
    for (const Inst *I : Block.Insts) {
      surveyOperands(*I, Block);
      surveyRecipe(*I, Block);
      DeepestLoop = std::max(DeepestLoop, Block.LoopDepth);
    }
}

/// It is if its sources stay in registers, and cost none that they do not save.
bool Spiller::isWorthRecomputing(uint32_t Column) const {
  const Inst *Recipe = Columns[Column].Recipe;
  return Recipe && all_of(Recipe->uses(), [&](Operand Use) {
           if (!Use.isVirt())
             return true;
           const uint32_t Source = All.columnOf(Use);
           return !Columns[Source].IsPicked &&
                  (Columns[Source].RecipesUsing >= ManyRecipes ||
                   (Columns[Source].Cost >=
                        ManyRecipes * Columns[Column].Cost &&
                    All.segmentsOf(Source).back().End >=
                        All.segmentsOf(Column).back().End));
         });
}

void Spiller::pick(uint32_t Column, bool ToOtherFile) {
  ColumnFacts &Facts = Columns[Column];
  if (!Facts.CanSpill || Facts.IsPicked)
    return;
  if (ToOtherFile || !isWorthRecomputing(Column))
    Facts.Recipe = nullptr;
  else
    for (Operand Use : Facts.Recipe->uses())
      if (Use.isVirt())
        Columns[All.columnOf(Use)].CanSpill = false;
  Facts.IsPicked = true;
  Facts.ToOtherFile = ToOtherFile;
  Picked.push_back(Column);
  // What has left the accumulation registers must not come back.
  if (Facts.File == Bank::Accumulator)
    State.Agprs = 0;
}

void Spiller::pickGroup(uint32_t Leader) {
  surveyColumns();
  const VirtualRegister &Reg = MF.Registers[Leader];
  for (unsigned Word = 0; Word != Reg.Size && !Reg.HoldsLanes; ++Word)
    pick(Live.FirstUnit[Leader] + Word, Reg.File == Bank::Accumulator);
}

bool Spiller::isOutsideHotLoops(uint32_t Leader) {
  surveyColumns();
  return all_of(seq(Live.FirstUnit[Leader], Live.FirstUnit[Leader + 1]),
                [&](uint32_t Column) {
                  return Columns[Column].CanSpill &&
                         Columns[Column].Depth < DeepestLoop;
                });
}

/// By how much the number of live columns changes at each point.
std::vector<int32_t> Spiller::pressureSteps(Bank File) const {
  std::vector<int32_t> Steps(Live.BlockStarts.back() + 1);
  for (uint32_t Reg = 0; Reg + 1 != Live.FirstUnit.size(); ++Reg) {
    if (MF.Registers[Reg].File != File || !All.leads(Reg))
      continue;
    for (uint32_t Column = Live.FirstUnit[Reg];
         Column != Live.FirstUnit[Reg + 1]; ++Column) {
      if (!Columns.empty() && Columns[Column].IsPicked)
        continue;
      for (const Segment &Span : All.segmentsOf(Column)) {
        ++Steps[Span.Start];
        --Steps[Span.End];
      }
    }
  }
  return Steps;
}

unsigned Spiller::peakPressure(Bank File) const {
  int32_t Pressure = 0, Peak = 0;
  for (int32_t Step : pressureSteps(File))
    Peak = std::max(Peak, Pressure += Step);
  return Peak;
}

Spiller::Tuple Spiller::tupleAt(uint32_t First, bool ToOtherFile) const {
  uint32_t Last = First;
  while (ToOtherFile ? Columns[Last].NamedWithNext : Columns[Last].ReadWithNext)
    ++Last;
  return {First, Last + 1};
}

/// Takes accumulation registers for the life of a tuple, if enough are free.
bool Spiller::reserveAgprs(Tuple Wanted, Point LiveAt) {
  if (AgprsInUse.empty()) {
    AgprsInUse = pressureSteps(Bank::Accumulator);
    std::partial_sum(AgprsInUse.begin(), AgprsInUse.end(), AgprsInUse.begin());
  }
  const int32_t Size = Wanted.End - Wanted.First;
  // Once they are full, this spares a walk over each long life.
  if (AgprsInUse[LiveAt] + Size > int32_t(State.Agprs))
    return false;
  SmallVector<Segment, 16> Spans;
  for (uint32_t Column : Wanted.columns())
    append_range(Spans, All.segmentsOf(Column));
  sort(Spans, [](Segment A, Segment B) { return A.Start < B.Start; });
  const auto ForEachRun = [&](auto Visit) {
    Point Done = 0;
    for (const Segment &Span : Spans)
      if (const Point Start = std::max(Done, Span.Start); Start < Span.End)
        Visit(MutableArrayRef(&AgprsInUse[Start], (Done = Span.End) - Start));
  };
  int32_t Most = 0;
  ForEachRun([&](ArrayRef<int32_t> Run) {
    for (int32_t Count : Run)
      Most = std::max(Most, Count);
  });
  if (Most + Size > int32_t(State.Agprs))
    return false;
  ForEachRun([&](MutableArrayRef<int32_t> Run) {
    for (int32_t &Count : Run)
      Count += Size;
  });
  return true;
}

void Spiller::followAccumulators() {
  surveyColumns();
  for (Tuple Each{0, 0}; Each.End != Columns.size();) {
    Each = tupleAt(Each.End, true);
    float Moves = 0;
    for (uint32_t Column : Each.columns())
      Moves += Columns[Column].CanSpill ? Columns[Column].Moves : INFINITY;
    if (Columns[Each.First].File == Bank::Vector && Moves <= 0 &&
        any_of(Each.columns(),
               [&](uint32_t Column) { return Columns[Column].MeetsAgprs; }) &&
        reserveAgprs(Each, All.segmentsOf(Each.First).front().Start))
      for (uint32_t Column : Each.columns())
        pick(Column, true);
  }
}

/// One for each segment of each tuple, in the order of their starts.
std::vector<Spiller::Candidate>
Spiller::findCandidates(Bank File, bool ToOtherFile) const {
  std::vector<Candidate> Candidates;
  for (Tuple Each{0, 0}; Each.End != Columns.size();) {
    Each = tupleAt(Each.End, ToOtherFile);
    if (Columns[Each.First].File != File)
      continue;
    const size_t First = Candidates.size();
    float Cost = 0, Length = 0;
    for (uint32_t Column : Each.columns()) {
      const ColumnFacts &Facts = Columns[Column];
      if (!Facts.CanSpill || Facts.IsPicked)
        continue;
      for (const Segment &Span : All.segmentsOf(Column)) {
        Length += Span.End - Span.Start;
        if (Candidates.size() == First || Candidates.back().End != Span.End ||
            Candidates.back().Start != Span.Start)
          Candidates.push_back({0, Span.Start, Span.End, Each});
      }
      // A move outside the loops is next to nothing beside one within them.
      const float Moves = std::max(Facts.Moves, 0.F);
      if (ToOtherFile && File == Bank::Vector)
        Cost += 1 + Moves * (Facts.Depth ? Moves : 1);
      else if (isConstant(Column))
        Cost += Facts.Cost / (File == Bank::Scalar ? 4 : 2 * ReloadCost);
      else
        Cost += Facts.Cost / (isWorthRecomputing(Column) ? ReloadCost : 1);
    }
    if (Length <= Each.End - Each.First)
      Candidates.resize(First);
    for (Candidate &Own : drop_begin(Candidates, First))
      Own.Density = Cost / Length;
  }
  sort(Candidates, [](auto &A, auto &B) { return A.Start < B.Start; });
  return Candidates;
}

void Spiller::sweep(Bank File, std::vector<int32_t> Steps, int32_t Target,
                    bool ToOtherFile) {
  const std::vector<Candidate> Candidates = findCandidates(File, ToOtherFile);
  const bool ToAgprs = ToOtherFile && File == Bank::Vector;
  std::vector<bool> IsTried(Columns.size());
  std::priority_queue<Candidate> Active;
  auto Next = Candidates.begin();
  int32_t Pressure = 0;
  for (Point At = 0, Block = 0; At + 1 != Steps.size(); ++At) {
    Pressure += Steps[At];
    Block += At == Live.BlockStarts[Block + 1];
    if (Pressure <= Target)
      continue;
    for (; Next != Candidates.end() && Next->Start <= At; ++Next)
      if (Next->End > At)
        Active.push(*Next);
    for (; Pressure > Target && !Active.empty(); Active.pop()) {
      const Tuple Best = Active.top().Columns;
      if (Active.top().End <= At || IsTried[Best.First])
        continue;
      IsTried[Best.First] = true;
      const bool IsRemade =
          ToAgprs && Best.End - Best.First == 1 && isConstant(Best.First);
      if (ToAgprs && !IsRemade && !reserveAgprs(Best, At))
        continue;
      for (uint32_t Column : Best.columns()) {
        const ColumnFacts &Facts = Columns[Column];
        if (!Facts.CanSpill || Facts.IsPicked)
          continue;
        pick(Column, ToOtherFile && !IsRemade);
        BurdensLoop |= File == Bank::Vector && !ToOtherFile && !Facts.Recipe &&
                       !isConstant(Column) &&
                       Facts.Depth > MF.Blocks[Block].LoopDepth;
        for (const Segment &Span : All.segmentsOf(Column)) {
          Pressure -= Span.Start <= At && At < Span.End;
          Steps[Span.Start] -= Span.Start > At;
          Steps[Span.End] += Span.End > At;
        }
      }
    }
  }
}

void Spiller::relievePressure(const BankRules &Rules, unsigned Limit,
                              unsigned Margin, bool Forced) {
  // What a callee may change is as good as live while it runs.
  const unsigned NumReserved = Rules.Reserved.count();
  SmallVector<std::pair<Point, int>> AtCalls;
  for (auto [At, Index] : Live.Calls) {
    BankSet Lost = BankSet::of(MF.Calls[Index].Clobbered, Rules.First);
    AtCalls.push_back({At, (Lost |= Rules.Reserved).count() - NumReserved});
  }
  const auto StepsWithCalls = [&](int Less) {
    std::vector<int32_t> Steps = pressureSteps(Rules.File);
    for (auto [At, Count] : AtCalls) {
      Steps[At] += std::max(Count - Less, 0);
      Steps[At + 1] -= std::max(Count - Less, 0);
    }
    return Steps;
  };
  const auto IsOverLimit = [&] {
    int32_t Pressure = 0;
    return any_of(StepsWithCalls(0), [&](int32_t Step) {
      return (Pressure += Step) > int32_t(Limit);
    });
  };
  if (!Forced && !IsOverLimit())
    return;

  surveyColumns();
  const int32_t Target = int32_t(Limit) - int32_t(Margin);
  const size_t PickedBefore = Picked.size();
  if (Rules.File == Bank::Vector && State.Agprs)
    sweep(Rules.File, StepsWithCalls(Margin), Target - int32_t(Margin), true);
  if (Picked.size() == PickedBefore || IsOverLimit())
    sweep(Rules.File, StepsWithCalls(Margin), Target,
          Rules.File == Bank::Accumulator);
  if (Live.HasProducts &&
      count_if(drop_begin(Picked, PickedBefore), [&](uint32_t Column) {
        const ColumnFacts &Facts = Columns[Column];
        return Facts.Depth && Facts.ReadWithNext && !Facts.ToOtherFile;
      }) > ManyReloads)
    sweep(Rules.File, StepsWithCalls(Margin), Target - RoomForReloads, false);

  std::vector<int32_t> &Left = Plan.Room[unsigned(Rules.File)] =
      StepsWithCalls(Margin);
  int32_t Pressure = 0;
  for (int32_t &Step : Left)
    Step = Target - (Pressure += Step);
}

Home Spiller::newSlot(Bank File, unsigned Size) {
  if (File == Bank::Vector)
    return {Home::Frame, 0, uint32_t(MF.addFrameObject(4 * Size, 4))};
  if (State.Result.LanesTaken < State.MaxLanes) {
    State.reserveLanes(MF, ++State.Result.LanesTaken);
    return {Home::Lane, 0, State.Result.LanesTaken - 1};
  }
  for (Operand &Temporary : State.Temporaries) {
    if (Temporary.isReg())
      continue;
    State.reserveLanes(MF, State.Result.LanesTaken += MF.Machine.waveSize());
    Temporary = State.Result.LaneHolders.back();
  }
  return {Home::FirstLaneOfFrame, 0, uint32_t(MF.addFrameObject(4, 4))};
}

/// Tuples of one size whose lives do not meet share a slot.
void Spiller::findHomes() {
  struct Stored {
    Point Start = ~0U, End = 0;
    Tuple Columns;
  };
  std::vector<Stored> InSlots;
  std::vector<Home> OfColumn(Columns.size());
  const auto IsStored = [&](uint32_t Column) {
    const ColumnFacts &Facts = Columns[Column];
    return Facts.IsPicked && !Facts.ToOtherFile && !Facts.Recipe &&
           !isConstant(Column);
  };
  sort(Picked);
  Tuple Own{0, 0};
  for (uint32_t Column : Picked) {
    const ColumnFacts &Facts = Columns[Column];
    if (Column < Own.End)
      continue;
    Own = {Column, Column + 1};
    if (Facts.ToOtherFile) {
      while (Own.First && Columns[Own.First - 1].NamedWithNext)
        --Own.First;
      Own = tupleAt(Own.First, true);
      const Operand Other = MF.newRegister(
          Facts.File == Bank::Vector ? Bank::Accumulator : Bank::Vector,
          Own.End - Own.First);
      for (uint32_t Each : seq(Column, Own.End)) {
        MF.Registers.back().IsWholeWave |= Columns[Each].IsWholeWave;
        if (Columns[Each].IsPicked)
          OfColumn[Each] = {Home::OtherFile, uint8_t(Each - Own.First),
                            Other.Value};
      }
    } else if (isConstant(Column)) {
      OfColumn[Column] = {Home::Constant, 0, Live.Units[Column].Constant};
    } else if (Facts.Recipe) {
      OfColumn[Column] = {Home::Recomputed, 0, uint32_t(Plan.Recipes.size())};
      Plan.Recipes.push_back(Facts.Recipe);
    } else {
      while (Columns[Own.End - 1].NamedWithNext && IsStored(Own.End))
        ++Own.End;
      Stored &New = InSlots.emplace_back(Stored{.Columns = Own});
      for (uint32_t Each : Own.columns()) {
        New.Start = std::min(New.Start, All.segmentsOf(Each).front().Start);
        New.End = std::max(New.End, All.segmentsOf(Each).back().End);
      }
    }
  }

  sort(InSlots, [](auto &A, auto &B) {
    return std::pair(A.Start, A.Columns.First) <
           std::pair(B.Start, B.Columns.First);
  });
  struct Slot {
    Bank File;
    float Cost = 0;
    SmallVector<Tuple, 2> Tuples;
  };
  std::vector<Slot> Slots;
  using Busy = std::pair<Point, uint32_t>;
  std::map<std::pair<Bank, unsigned>,
           std::priority_queue<Busy, std::vector<Busy>, std::greater<>>>
      InUse;
  for (const Stored &Each : InSlots) {
    const ColumnFacts &Facts = Columns[Each.Columns.First];
    const unsigned Size = Each.Columns.End - Each.Columns.First;
    (Facts.File == Bank::Vector ? MF.Uses.SpilledVgprs
                                : MF.Uses.SpilledSgprs) += Size;
    auto &Queue = InUse[{Facts.File, Size}];
    uint32_t Index = Slots.size();
    if (!Queue.empty() && Queue.top().first < Each.Start) {
      Index = Queue.top().second;
      Queue.pop();
    } else {
      Slots.push_back({Facts.File});
    }
    Slots[Index].Cost += Facts.Cost;
    Slots[Index].Tuples.push_back(Each.Columns);
    Queue.push({Each.End, Index});
  }
  // The busiest slots get the lanes, and the short offsets.
  sort(Slots, [](auto &A, auto &B) {
    return std::pair(-A.Cost, A.Tuples[0].First) <
           std::pair(-B.Cost, B.Tuples[0].First);
  });
  for (const Slot &Each : Slots) {
    const Home Start =
        newSlot(Each.File, Each.Tuples[0].End - Each.Tuples[0].First);
    for (Tuple Held : Each.Tuples)
      for (uint32_t Column : Held.columns())
        OfColumn[Column] = {Start.Kind, 0,
                            Start.Where + 4 * (Column - Held.First)};
  }

  Plan.Homes.resize(Columns.size());
  for (uint32_t Reg = 0; Reg + 1 != Live.FirstUnit.size(); ++Reg)
    for (uint32_t Unit = Live.FirstUnit[Reg],
                  Column = All.columnOf(Operand::virt(Reg, 1));
         Unit != Live.FirstUnit[Reg + 1]; ++Unit, ++Column)
      if (!State.IsMinimal[Unit] && !MF.Registers[Reg].isFixed())
        Plan.Homes[Unit] = OfColumn[Column];
}

void Spiller::rewrite(bool Reuse) {
  for (std::vector<int32_t> &Left : Plan.Room)
    if (!Reuse)
      Left.clear();
  findHomes();
  insertSpillCode(MF, Live, State, Plan);
}

} // namespace gfxgen
