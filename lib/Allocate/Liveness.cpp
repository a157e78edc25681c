// One backward walk finds each block's own segments. Then each unit that some
// block reads before writing is traced back to its definitions, so the work is
// in proportion to the live ranges and needs no fixed point.

#include "Allocate/Liveness.h"

#include "Machine/Match.h"
#include "Target/Target.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr uint32_t None = ~0U;
/// In a segment's value, until copies are resolved: the rest is the source.
constexpr uint32_t CopiedFrom = 1U << 31;

/// How many blocks, for each point of the function, all traces together may
/// visit. Only thousands of values that are live across as many blocks use them
/// up; from then on a range that outlasts a short trace has no holes.
constexpr int64_t StepsPerPoint = 32, FreeSteps = 1 << 21, ShortTrace = 32;
/// Scalars have a smaller share of their own, by block. Deep nests and many
/// exits keep more masks than there are registers, and a mask has few holes.
constexpr int64_t ScalarStepsPerBlock = 32, FreeScalarSteps = 1 << 15;

/// The edges of one of the two graphs, backwards.
class Predecessors {
public:
  using Edges = SmallVector<uint32_t, 2> MachineBlock::*;

  Predecessors(const MachineFunction &MF, Edges Succs)
      : First(MF.Blocks.size() + 2) {
    for (const MachineBlock &Block : MF.Blocks)
      for (uint32_t Succ : Block.*Succs)
        ++First[Succ + 2];
    for (size_t Index = 1; Index != First.size(); ++Index)
      First[Index] += First[Index - 1];
    All.resize(First.back());
    for (auto [Index, Block] : enumerate(MF.Blocks))
      for (uint32_t Succ : Block.*Succs)
        All[First[Succ + 1]++] = Index;
  }
  ArrayRef<uint32_t> of(uint32_t Block) const {
    return {All.data() + First[Block], All.data() + First[Block + 1]};
  }

private:
  std::vector<uint32_t> First, All;
};

/// Loops are runs of blocks that end in a branch to their first.
struct LoopNest {
  explicit LoopNest(const MachineFunction &MF) : Blocks(MF.Blocks.size()) {
    for (auto [Index, Block] : enumerate(MF.Blocks))
      for (uint32_t Succ : Block.Succs)
        if (Succ <= Index)
          Blocks[Succ].Last = Index;
    uint32_t Current = None;
    for (auto [Index, Block] : enumerate(Blocks)) {
      while (Current != None && Blocks[Current].Last < Index)
        Current = Blocks[Current].Outer;
      if (Block.Last != None)
        Block.Outer = std::exchange(Current, Index);
      Block.Header = Current;
    }
  }

  struct Entry {
    uint32_t Header = None; ///< Of the innermost loop.
    /// Of a header: its loop's last block, and the next header outwards.
    uint32_t Last = None, Outer = None;
  };
  std::vector<Entry> Blocks;
};

class LivenessBuilder {
public:
  LivenessBuilder(const MachineFunction &MF, Liveness &Live)
      : MF(MF), Live(Live), Wave(MF, &MachineBlock::Succs),
        Lanes(MF, &MachineBlock::LaneSuccs), Nest(MF), Marks(MF.Blocks.size()) {
  }
  void run();

private:
  struct Local {
    Segment Span;
    uint32_t Block;
    uint32_t Next; ///< The unit's following one.
  };
  struct UnitState {
    Point LiveUntil = 0; ///< While the walk is inside a segment.
    uint32_t FirstLocal = None;
    uint32_t Root;
    bool IsTied = false; ///< It is the result of an instruction with a tie.
  };
  /// Whether all copies of it get one value. The write that prepares a tied
  /// source is read by nothing but the instruction that replaces it.
  bool hasOneValue(uint32_t Unit) const {
    return Live.Units[Unit].NumDefs == 1 ||
           (Live.Units[Unit].NumDefs == 2 && States[Unit].IsTied);
  }
  /// The last unit that was found live into, or out of, a block.
  struct BlockMark {
    uint32_t LiveIn = None, LiveOut = None, Defines = None, LiveInLoop = None;
    uint32_t LastDefinition;
    /// From the first to the last write of inactive lanes, if lanes may wait.
    std::pair<Point, Point> InactiveWrites;
    /// A tree of the blocks with such writes, each below its FirstWaiting. What
    /// is live into a block is exposed to the writes of all below it.
    uint32_t FirstBelow = None, NextBeside = None, ExposedUnit = None;
    bool IsInTree = false;
  };

  void addLocal(uint32_t Unit, Segment Span, uint32_t Block) {
    Locals.emplace_back() = {Span, Block, States[Unit].FirstLocal};
    States[Unit].FirstLocal = Locals.size() - 1;
  }
  bool isTracked(Operand Reg) const {
    return Reg.isVirt() && !MF.Registers[Reg.Value].HoldsLanes;
  }
  Point arrivalOf(Operand Loaded, Point At) const;
  void visitDefs(const Inst &I, Point At, uint32_t Block, float Weight);
  void walkBlock(uint32_t Block);
  void addToTree(uint32_t Block);
  void expose(uint32_t Unit, uint32_t Block);
  void findRoots();
  uint32_t outermostLoopWithoutDefs(uint32_t Block) const;
  Segment hullOf(uint32_t Unit) const;
  void traceBack(uint32_t Unit, const VirtualRegister &Reg);
  void addSegment(uint32_t Unit, const Segment &Own);
  void collect(uint32_t Unit, const VirtualRegister &Reg);
  void collectAcrossBlocks(uint32_t Unit, const VirtualRegister &Reg);

  const MachineFunction &MF;
  Liveness &Live;
  const Predecessors Wave, Lanes;
  const LoopNest Nest;
  std::vector<BlockMark> Marks;
  std::vector<UnitState> States;
  std::vector<Local> Locals;
  std::vector<uint32_t> Opened, Work, DefiningBlocks;
  std::vector<std::pair<Point, Point>> Exposed; ///< For the unit being traced.
  int64_t ScalarStepsLeft = 0, VectorStepsLeft = 0;
  size_t NumLocals = 0; ///< Of the unit being collected.
  uint8_t Depth = 0;    ///< Of the block being walked.
};

/// A load writes its unread dwords too, and writing them again would wait for
/// it. It has arrived by the time that any of its other dwords dies.
Point LivenessBuilder::arrivalOf(Operand Loaded, Point At) const {
  Point Earliest = None;
  for (const UnitState &State :
       ArrayRef(&States[Live.unitOf(Loaded)], Loaded.Size))
    if (State.LiveUntil)
      Earliest = std::min(Earliest, State.LiveUntil);
  return Earliest == None ? At + 1 : Earliest;
}

void LivenessBuilder::visitDefs(const Inst &I, Point At, uint32_t Block,
                                float Weight) {
  const InstrInfo &Info = MF.Machine.info(I.Op);
  Live.HasProducts |= Info.is(trait::IsMatrix);
  // A load that may be replayed must leave its address alone.
  const bool Early =
      Info.is(trait::EarlyClobber) ||
      (Info.is(trait::Loads) && Info.RunsOn != Unit::LDS && MF.Machine.xnack());
  const Operand From = I.Op == Opcode::COPY ? I[1] : Operand();
  const bool Shares = From.isVirt() && I[0].isVirt() &&
                      MF.bankOf(From) == MF.bankOf(I[0]) &&
                      MF.Registers[From.Value].IsWholeWave <=
                          MF.Registers[I[0].Value].IsWholeWave;
  if (Shares)
    Live.Copies.emplace_back() = {I[0], From, MF.Blocks[Block].LoopDepth};
  else if (Info.NumOperands == 4 && Info.NumDefs == 1 && Info.NumForms > 1 &&
           Info.is(trait::Commutes) && I[3].isVirt() && I[3].Size == I[0].Size)
    Live.Preferences.emplace_back() = {I[0], I[3], 0};
  for (Operand Def : I.defs()) {
    if (!isTracked(Def))
      continue;
    const Point DeadUntil = Info.is(trait::Loads) ? arrivalOf(Def, At) : At + 1;
    for (unsigned Word = 0; Word != Def.Size; ++Word) {
      const uint32_t Unit = Live.unitOf(Def) + Word;
      Liveness::Unit &Facts = Live.Units[Unit];
      Facts.IsConstant = !Facts.NumDefs++ && From.isImm();
      if (Facts.IsConstant)
        Facts.Constant = From.slice(Word).Value;
      Facts.Cost += Weight;
      Facts.Depth = std::max(Facts.Depth, Depth);
      States[Unit].IsTied |= Info.HasTie;
      const Point Until = std::exchange(States[Unit].LiveUntil, 0);
      addLocal(Unit,
               {At - Early, Until ? Until : DeadUntil,
                Shares ? CopiedFrom | (Live.unitOf(From) + Word) : Unit},
               Block);
    }
  }
}

void LivenessBuilder::walkBlock(uint32_t Block) {
  const float Weight = loopWeight(MF.Blocks[Block].LoopDepth);
  Depth = std::min<uint32_t>(MF.Blocks[Block].LoopDepth, UINT8_MAX);
  Point At = Live.BlockStarts[Block + 1];
  const uint32_t FirstWaiting = MF.Blocks[Block].FirstWaiting;
  const bool MayReadLate = runsInTwoPasses(MF.Machine);
  std::pair<Point, Point> &InactiveWrites = Marks[Block].InactiveWrites;
  for (const Inst *I : reverse(MF.Blocks[Block].Insts)) {
    if (FirstWaiting && MF.writesInactiveLanes(*I))
      InactiveWrites = {At - 1, std::max(At, InactiveWrites.second)};
    visitDefs(*I, At - 1, Block, Weight);
    At -= pointsOf(*I);
    if (pointsOf(*I) == 2)
      Live.Calls.push_back({At, I->Extra});
    for (unsigned Index = I->NumDefs; Index != I->NumOperands; ++Index) {
      Operand Use = (*I)[Index];
      if (!isTracked(Use))
        continue;
      const Point Until =
          At + (MayReadLate && isReadAfterMaskResult(MF, *I, Index));
      Use = partRead(Use);
      for (uint32_t Unit = Live.unitOf(Use), End = Unit + Use.Size; Unit != End;
           ++Unit) {
        Live.Units[Unit].Cost += Weight;
        Live.Units[Unit].Depth = std::max(Live.Units[Unit].Depth, Depth);
        if (!States[Unit].LiveUntil) {
          States[Unit].LiveUntil = Until;
          Opened.push_back(Unit);
        }
      }
    }
  }
  for (uint32_t Unit : Opened)
    if (Point Until = std::exchange(States[Unit].LiveUntil, 0))
      addLocal(Unit, {Live.BlockStarts[Block], Until, None}, Block);
  Opened.clear();
  if (InactiveWrites.second)
    addToTree(Block);
}

void LivenessBuilder::addToTree(uint32_t Block) {
  for (uint32_t Above; (Above = MF.Blocks[Block].FirstWaiting) &&
                       !std::exchange(Marks[Block].IsInTree, true);
       Block = Above)
    Marks[Block].NextBeside = std::exchange(Marks[Above].FirstBelow, Block);
}

/// Notes the writes that may happen while lanes wait with the unit at Block.
void LivenessBuilder::expose(uint32_t Unit, uint32_t Block) {
  for (SmallVector<uint32_t> Left{Block}; !Left.empty();) {
    BlockMark &Above = Marks[Left.pop_back_val()];
    if (std::exchange(Above.ExposedUnit, Unit) == Unit)
      continue;
    for (uint32_t Below = Above.FirstBelow; Below != None;
         Below = Marks[Below].NextBeside) {
      if (Marks[Below].InactiveWrites.second)
        Exposed.push_back(Marks[Below].InactiveWrites);
      Left.push_back(Below);
    }
  }
}

/// A copy has its source's value for good if neither is written again.
void LivenessBuilder::findRoots() {
  for (auto [Unit, State] : enumerate(States))
    State.Root = Unit;
  for (const Liveness::Copy &Each : Live.Copies) {
    for (unsigned Word = 0; Word != Each.To.Size; ++Word) {
      uint32_t To = Live.unitOf(Each.To) + Word,
               From = Live.unitOf(Each.From) + Word;
      if (Live.Units[To].NumDefs == 1 && hasOneValue(From))
        States[To].Root = States[From].Root;
    }
  }
}

uint32_t LivenessBuilder::outermostLoopWithoutDefs(uint32_t Block) const {
  uint32_t Found = None;
  for (uint32_t Header = Nest.Blocks[Block].Header; Header != None;
       Header = Nest.Blocks[Header].Outer) {
    auto Def = lower_bound(DefiningBlocks, Header);
    if (Def != DefiningBlocks.end() && *Def <= Nest.Blocks[Header].Last)
      break;
    Found = Header;
  }
  return Found;
}

/// From a unit's first access to its last, and over each loop around only one
/// of the two. It can go round the others only if it is read before it is
/// written. Lanes may wait within it, so it shares no value with a copy.
Segment LivenessBuilder::hullOf(uint32_t Unit) const {
  const Local &First = Locals[States[Unit].FirstLocal];
  const Local *Last = &First;
  while (Last->Next != None)
    Last = &Locals[Last->Next];
  const bool GoesRound = First.Span.Value == None;
  Segment Hull{DefiningBlocks.empty() ? 0 : First.Span.Start, Last->Span.End,
               Unit};
  for (const uint32_t Block : {First.Block, Last->Block}) {
    for (uint32_t Header = Nest.Blocks[Block].Header; Header != None;
         Header = Nest.Blocks[Header].Outer) {
      const uint32_t End = Nest.Blocks[Header].Last;
      if (!GoesRound && Header <= First.Block && Last->Block <= End)
        break;
      Hull.Start = std::min(Hull.Start, Live.BlockStarts[Header]);
      Hull.End = std::max(Hull.End, Live.BlockStarts[End + 1]);
    }
  }
  return Hull;
}

void LivenessBuilder::traceBack(uint32_t Unit, const VirtualRegister &Reg) {
  const bool InLanes = Reg.File != Bank::Scalar;
  const Predecessors &Graph = InLanes && !Reg.IsWholeWave ? Lanes : Wave;
  int64_t &StepsLeft = InLanes ? VectorStepsLeft : ScalarStepsLeft;
  const size_t First = Live.Units[Unit].FirstSegment;
  for (int64_t Steps = 0; !Work.empty(); ++Steps) {
    if (--StepsLeft < 0 && Steps > ShortTrace) {
      Work.clear();
      Live.Segments.push_back(hullOf(Unit));
      return;
    }
    const uint32_t Block = Work.back();
    Work.pop_back();
    if (InLanes && Marks[Block].FirstBelow != None)
      expose(Unit, Block);
    for (uint32_t Pred : Graph.of(Block)) {
      BlockMark &Mark = Marks[Pred];
      if (std::exchange(Mark.LiveOut, Unit) == Unit)
        continue;
      Point End = Live.BlockStarts[Pred + 1];
      if (Mark.Defines == Unit) {
        Live.Segments[Mark.LastDefinition].End = End;
        continue;
      }
      // What is live in a loop that never writes it is live in all of it.
      if (uint32_t Header = outermostLoopWithoutDefs(Pred); Header != None) {
        if (std::exchange(Marks[Header].LiveInLoop, Unit) == Unit)
          continue;
        End = Live.BlockStarts[Nest.Blocks[Header].Last + 1];
        Pred = Header;
      }
      // Mostly the walk goes back one block at a time.
      if (Segment &Last = Live.Segments.back();
          Last.Start == End && Last.Value == States[Unit].Root &&
          Live.Segments.size() > First + NumLocals)
        Last.Start = Live.BlockStarts[Pred];
      else
        Live.Segments.emplace_back() = {Live.BlockStarts[Pred], End,
                                        States[Unit].Root};
      if (std::exchange(Marks[Pred].LiveIn, Unit) != Unit)
        Work.push_back(Pred);
    }
  }
}

void LivenessBuilder::addSegment(uint32_t Unit, const Segment &Own) {
  const uint32_t Source = Own.Value & ~CopiedFrom;
  const bool Inherits =
      Own.Value != None && Own.Value & CopiedFrom && hasOneValue(Source);
  Live.Segments.emplace_back() = {Own.Start, Own.End,
                                  States[Inherits ? Source : Unit].Root};
}

void LivenessBuilder::collect(uint32_t Unit, const VirtualRegister &Reg) {
  Live.Units[Unit].FirstSegment = Live.Segments.size();
  if (States[Unit].FirstLocal == None)
    return;
  // Most units are written once, and read only in that block.
  if (const Local &First = Locals[States[Unit].FirstLocal];
      First.Next == None && First.Span.Value != None)
    addSegment(Unit, First.Span);
  else
    collectAcrossBlocks(Unit, Reg);
}

void LivenessBuilder::collectAcrossBlocks(uint32_t Unit,
                                          const VirtualRegister &Reg) {
  auto &Segments = Live.Segments;
  const size_t First = Segments.size();
  DefiningBlocks.clear();
  for (uint32_t Index = States[Unit].FirstLocal; Index != None;
       Index = Locals[Index].Next) {
    const auto &[Span, Block, Next] = Locals[Index];
    if (Span.Value == None) {
      Marks[Block].LiveIn = Unit;
      Work.push_back(Block);
    } else {
      DefiningBlocks.push_back(Block);
      Marks[Block].Defines = Unit;
      Marks[Block].LastDefinition = Segments.size();
    }
    addSegment(Unit, Span);
  }
  NumLocals = Segments.size() - First;
  Exposed.clear();
  traceBack(Unit, Reg);
  // That leaves the sort little to do.
  std::reverse(Segments.begin() + First + NumLocals, Segments.end());
  // Waiting lanes hold a value of their own there, which no copy shares.
  for (auto [Start, End] : Exposed)
    Segments.push_back({Start, End, Unit});

  std::sort(
      Segments.begin() + First, Segments.end(),
      [](const Segment &A, const Segment &B) { return A.Start < B.Start; });
  size_t Last = First;
  for (size_t Index = First + 1; Index != Segments.size(); ++Index) {
    Segment &Kept = Segments[Last];
    const Segment Next = Segments[Index];
    if (Next.Start > Kept.End ||
        (Next.Start == Kept.End && Next.Value != Kept.Value)) {
      Segments[++Last] = Next;
      continue;
    }
    Kept.End = std::max(Kept.End, Next.End);
    if (Next.Value != Kept.Value)
      Kept.Value = Unit;
  }
  Segments.resize(Last + 1);
}

void LivenessBuilder::run() {
  Live.FirstUnit.reserve(MF.Registers.size() + 1);
  uint32_t NumUnits = 0;
  for (const VirtualRegister &Reg : MF.Registers)
    Live.FirstUnit.push_back(std::exchange(NumUnits, NumUnits + Reg.Size));
  Live.FirstUnit.push_back(NumUnits);
  Live.Units.resize(NumUnits + 1);
  States.resize(NumUnits);
  Locals.reserve(NumUnits * 3 / 2);
  Live.Segments.reserve(NumUnits * 2);
  Live.BlockStarts.reserve(MF.Blocks.size() + 1);

  Point Next = 0;
  for (const MachineBlock &Block : MF.Blocks) {
    Live.BlockStarts.push_back(Next);
    Next += 1 + Block.Insts.size();
    if (!MF.Calls.empty())
      Next += count_if(Block.Insts,
                       [](const Inst *I) { return pointsOf(*I) == 2; });
  }
  Live.BlockStarts.push_back(Next);
  VectorStepsLeft = FreeSteps + StepsPerPoint * Next;
  ScalarStepsLeft = FreeScalarSteps + ScalarStepsPerBlock * MF.Blocks.size();

  for (uint32_t Block = MF.Blocks.size(); Block--;)
    walkBlock(Block);
  std::ranges::reverse(Live.Copies);
  std::ranges::reverse(Live.Calls);
  findRoots();
  uint32_t Unit = 0;
  for (const VirtualRegister &Reg : MF.Registers)
    for (unsigned Word = 0; Word != Reg.Size; ++Word)
      collect(Unit++, Reg);
  Live.Units.back().FirstSegment = Live.Segments.size();
}

} // namespace

Liveness::Liveness(const MachineFunction &MF) {
  LivenessBuilder(MF, *this).run();
}

} // namespace gfxgen
