// Keeps the two halves of each hazard apart.
//
// Each hazard is a channel of the scoreboard. Its first instruction opens the
// registers that it touches, for the hazard's distance; a second instruction
// that finds one of its own open gets the remedy in front of it.

#include "Finish/Finish.h"
#include "Finish/Scoreboard.h"
#include "Machine/Match.h"
#include "Target/Dependencies.h"
#include "Target/Target.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// The slot of a hazard that is not about one register.
constexpr unsigned Whole = Scoreboard::FirstFreeSlot;

uint64_t bitOf(unsigned Index) { return uint64_t(1) << Index; }

/// The hazards that can arise: those with both halves in the function, or with
/// a first half that another function could complete.
uint64_t findPossible(const MachineFunction &MF, const Dependencies &Table) {
  uint64_t Starts = 0, Ends = 0;
  bool Leaves = !MF.IsEntryPoint || fallsOffEnd(MF, MF.Blocks.size() - 1);
  for (const MachineBlock &Block : MF.Blocks)
    for (const Inst *I : Block.Insts) {
      const InstrDependencies &Own = Table.of(I->Op);
      Starts |= Own.Starts;
      Ends |= Own.Ends;
      Leaves |= departureAt(MF.Machine, *I) != Departure::None;
      if (I->Op == Opcode::RAW_CODE) {
        Starts |= MF.RawCode[I->Extra].Hazards;
        Ends = ~0ULL;
      }
    }
  uint64_t Possible = 0;
  for (auto [Index, H] : enumerate(Table.hazards())) {
    auto Is = [&](uint8_t Mode) { return MF.Machine.has(Feature(Mode)); };
    if (H.OpenAtEntry && Leaves)
      Starts |= bitOf(Index);
    if (H.Follows != HazardInfo::None && !(Starts & bitOf(H.Follows)))
      Starts &= ~bitOf(Index);
    bool Completed = (Ends & bitOf(Index)) || (Leaves && H.ClosedAtCalls);
    if (!H.IsStage && (Starts & bitOf(Index)) && Completed &&
        (H.Mode == HazardInfo::None || Is(H.Mode)) &&
        (H.NotMode == HazardInfo::None || !Is(H.NotMode)))
      Possible |= bitOf(Index);
  }
  // A stage is written before whatever needs it.
  for (unsigned Index = Table.hazards().size(); Index--;)
    for (uint8_t Stage :
         {Table.hazards()[Index].Follows, Table.hazards()[Index].Together})
      if ((Possible & bitOf(Index)) && Stage != HazardInfo::None)
        Possible |= bitOf(Stage);
  return Possible;
}

class HazardFixer {
public:
  HazardFixer(MachineFunction &MF, const Dependencies &Table, uint64_t Possible)
      : MF(MF), T(MF.Machine), Table(Table), Hazards(Table.hazards()),
        Possible(Possible), Board(T, Possible) {
    for (auto [Index, H] : enumerate(Hazards)) {
      OpenAtEntry |= H.OpenAtEntry ? bitOf(Index) : 0;
      Consuming |= H.Link == HazardLink::Consume ? Possible & bitOf(Index) : 0;
    }
  }
  void run() {
    Board.rewrite(MF, [&](unsigned Block, std::vector<Inst *> &Insts) {
      Out = &Insts;
      visit(Block);
      return Insts.size() != MF.Blocks[Block].Insts.size();
    });
  }

private:
  void visit(unsigned Block);
  void prepare(const Inst &I);
  void check(const Inst &I, const HazardRole &Role);
  bool repeats(const Inst &I, unsigned Hazard) const;
  void closeOpen(const Inst *Before, unsigned Credit, bool All);
  void remedy(unsigned Hazard, unsigned Missing, const Inst *Before);
  void append(Inst *I, bool Counts = true);
  void start(const Inst &I, const HazardRole &Role);
  void assumeOpen(uint64_t Which);
  template <typename Visitor>
  void forEachRun(const Inst &I, const HazardRole &Role, Visitor Visit) const;

  MachineFunction &MF;
  const Target &T;
  const unsigned LongestNop = T.limits().LongestNop;
  const Dependencies &Table;
  std::span<const HazardInfo> Hazards;
  uint64_t Possible, OpenAtEntry = 0, Consuming = 0;
  Scoreboard Board;
  std::vector<Inst *> *Out = nullptr;
  bool MustPart = false; ///< What was prepared must not be a dual instruction.
  Inst *LastNop = nullptr; ///< The last that this pass made.
};

/// Calls Visit(First, Count) for the registers through which I plays the role.
template <typename Visitor>
void HazardFixer::forEachRun(const Inst &I, const HazardRole &Role,
                             Visitor Visit) const {
  if (!Role.Count)
    return Visit(Whole, 1);
  if (Role.Implicit) {
    bool IsMask = Role.Implicit == reg::EXEC || Role.Implicit == reg::VCC;
    return Visit(Role.Implicit, IsMask ? T.maskSize() : 1);
  }
  // A call has further results before its sources.
  unsigned OwnDefs = T.info(I.Op).NumDefs;
  for (unsigned Index : Members(Role.Operands)) {
    unsigned At = Index < OwnDefs ? Index : Index - OwnDefs + I.NumDefs;
    if (At >= I.NumOperands)
      return;
    Operand Op = I[At];
    if (Op.isPhys() && Op.Value - Role.First < Role.Count &&
        Op.Value != reg::Null && Op.Size >= Role.MinSize &&
        (Op.Mods || !Role.OnlyModified) &&
        (!Role.OnlyReplaced ||
         any_of(I.uses(), [&](Operand Source) { return Source.overlaps(Op); })))
      Visit(Op.Value, Op.Size);
  }
}

/// One record can have several opcodes, and the formats of a matrix product
/// decide its passes.
bool runAlike(const MachineFunction &MF, const Inst &First,
              const Inst &Second) {
  if (First.Op != Second.Op)
    return false;
  const InstrInfo &Info = MF.Machine.info(First.Op);
  for (Role Format : {Role::Cbsz, Role::Blgp})
    if (int Index = Info.indexOf(Format);
        Index >= 0 && First[Index] != Second[Index])
      return false;
  Match One(MF, First), Other(MF, Second);
  return One.choose(MF.Machine) && Other.choose(MF.Machine) &&
         One.Chosen == Other.Chosen;
}

/// Whether the last instruction to start the hazard on any register of I was
/// the same operation, with the result that I adds to.
bool HazardFixer::repeats(const Inst &I, unsigned Hazard) const {
  constexpr size_t Reach = 32;
  for (const Inst *Earlier : reverse(ArrayRef(*Out).take_back(Reach))) {
    if (!(Table.of(Earlier->Op).Starts & bitOf(Hazard)))
      continue;
    Operand Result = (*Earlier)[0];
    if (any_of(I.operands(), [&](Operand Op) { return Op.overlaps(Result); }))
      return Result == I[0] && runAlike(MF, *Earlier, I) &&
             Result == I[T.info(I.Op).indexOf(Role::Src2)];
  }
  return false;
}

void HazardFixer::check(const Inst &I, const HazardRole &Role) {
  const HazardInfo &H = Hazards[Role.Hazard];
  unsigned Missing = 0;
  bool Joined = H.Together == HazardInfo::None;
  forEachRun(I, Role, [&](unsigned First, unsigned Count) {
    Missing = std::max(Missing, H.SameRegister
                                    ? Board.remaining(Role.Hazard, First, Count)
                                    : Board.remaining(Role.Hazard));
    Joined = Joined || Board.remaining(H.Together, First, Count);
  });
  if (!Missing || !Joined || (H.ExceptRepeats && repeats(I, Role.Hazard)))
    return;
  if (H.OnlyDual)
    MustPart = true;
  else
    remedy(Role.Hazard, Missing, &I);
}

void HazardFixer::remedy(unsigned Hazard, unsigned Missing,
                         const Inst *Before) {
  const HazardInfo &H = Hazards[Hazard];
  auto Insert = [&](Inst *New) {
    New->Location = Before ? Before->Location : 0;
    append(New);
    if (New->Op != Opcode::S_NOP)
      return;
    // Two hazards may each have called for wait states.
    if (Out->size() > 1 && Out->end()[-2] == LastNop &&
        (*LastNop)[0].Value + (*New)[0].Value + 1 < LongestNop) {
      (*LastNop)[0].Value += (*New)[0].Value + 1;
      Out->pop_back();
    } else {
      LastNop = New;
    }
  };
  if (H.Remedy == Opcode::S_NOP) {
    for (; Missing; Missing -= std::min(Missing, LongestNop))
      Insert(MF.create(Opcode::S_NOP, {},
                       Operand::imm(std::min(Missing, LongestNop) - 1)));
    return;
  }
  const InstrInfo &Info = T.info(H.Remedy);
  // An instruction that does nothing helps only by passing.
  if (!Info.NumOperands) {
    for (; Missing; --Missing)
      Insert(MF.create(H.Remedy, {}, {}));
    return;
  }
  Inst *New = MF.allocate(H.Remedy, Info.NumDefs, Info.NumOperands);
  for (auto [Index, Op] : enumerate(New->operands()))
    if (Info.RunsOn == Unit::VALU)
      Op = Before && Before->Op != Opcode::RAW_CODE ? Before->uses()[0]
                                                    : Operand::phys(reg::V0);
    else if (Index < Info.NumDefs)
      Op = Operand::phys(reg::Null);
    else
      Op = Operand::imm(H.RemedyOperand);
  for (unsigned Cured : Members(H.Cures & Board.live()))
    Board.closeAll(Cured);
  Insert(New);
}

/// Closes what is open before code that this pass does not see, which comes at
/// least Credit instructions later.
void HazardFixer::closeOpen(const Inst *Before, unsigned Credit, bool All) {
  for (unsigned Hazard : Members(Board.live())) {
    const HazardInfo &H = Hazards[Hazard];
    unsigned Missing = Board.remaining(Hazard);
    unsigned Free = H.Remedy == Opcode::S_NOP ? Credit : 0;
    // The next part of a shader cannot assume a stage open, as a function does.
    bool Closes =
        H.IsStage ? All && H.Remedy != Opcode::S_NOP : All || H.ClosedAtCalls;
    if (Closes && Missing > Free)
      remedy(Hazard, Missing - Free, Before);
  }
}

/// Opens what code that this pass does not see may have left open.
void HazardFixer::assumeOpen(uint64_t Which) {
  for (unsigned Hazard : Members(Which & Possible)) {
    const HazardInfo &H = Hazards[Hazard];
    Board.open(Hazard, Whole, H.Distance);
    for (unsigned Reg = H.First; Reg < unsigned(H.First + H.Count);
         Reg = Board.next(Reg))
      Board.open(Hazard, Reg, H.Distance);
  }
}

void HazardFixer::start(const Inst &I, const HazardRole &Role) {
  const HazardInfo &H = Hazards[Role.Hazard];
  bool Follows = H.Follows != HazardInfo::None;
  if (Follows && !Board.remaining(H.Follows))
    return;
  forEachRun(I, Role, [&](unsigned First, unsigned Count) {
    if (H.Link == HazardLink::Inherit)
      return Board.inherit(Role.Hazard, H.Follows, Role.Distance);
    if (!H.SameRegister)
      return Board.open(Role.Hazard, Whole, Role.Distance);
    // A write is late as a whole, if any part of it replaces a mask.
    if (H.Link == HazardLink::Consume &&
        !Board.remaining(H.Follows, First, Count))
      return;
    for (unsigned Reg = First; Reg != First + Count; ++Reg) {
      if (Follows && H.Link == HazardLink::Same &&
          !Board.remaining(H.Follows, Reg, 1))
        continue;
      if (H.Link == HazardLink::Consume)
        Board.closeSlot(H.Follows, Reg);
      Board.open(Role.Hazard, Reg, Role.Distance);
      if (H.InPairs)
        Board.open(Role.Hazard, Reg ^ 1, Role.Distance);
    }
  });
}

void HazardFixer::append(Inst *I, bool Counts) {
  Out->push_back(I);
  const InstrDependencies &Own = Table.of(I->Op);
  unsigned States =
      I->Op == Opcode::S_NOP ? ((*I)[0].Value % LongestNop) + 1 : 1;
  for (unsigned Hazard : Members(Counts ? Own.Passes & Board.live() : 0)) {
    Board.tick(Hazard, States);
    Board.close(Hazard, 0);
  }
  if (!(Own.Starts & Possible) && !(Own.Clears & Board.live()))
    return;
  // These go first, since I may open the stage that they close.
  if (Own.Starts & Consuming)
    for (const HazardRole &Role : Dependencies::roles(Own))
      if (Role.Plays == HazardRole::Starts && (Consuming & bitOf(Role.Hazard)))
        start(*I, Role);
  for (const HazardRole &Role : Dependencies::roles(Own)) {
    if (Role.Plays == HazardRole::Ends || !(Possible & bitOf(Role.Hazard)) ||
        (Role.Plays == HazardRole::Starts && (Consuming & bitOf(Role.Hazard))))
      continue;
    if (Role.Plays == HazardRole::Starts)
      start(*I, Role);
    else
      forEachRun(*I, Role,
                 [&](unsigned, unsigned) { Board.closeAll(Role.Hazard); });
  }
}

/// Inserts what must come before I.
void HazardFixer::prepare(const Inst &I) {
  const InstrDependencies &Own = Table.of(I.Op);
  if (!(Own.Ends & Board.live()))
    return;
  for (const HazardRole &Role : Dependencies::roles(Own)) {
    if (Role.Plays != HazardRole::Ends)
      break;
    if (Board.live() & bitOf(Role.Hazard))
      check(I, Role);
  }
}

void HazardFixer::visit(unsigned Block) {
  if (Block == 0 && !MF.IsEntryPoint)
    assumeOpen(OpenAtEntry);
  ArrayRef<Inst *> Old = MF.Blocks[Block].Insts;
  bool IsSecondHalf = false;
  for (auto [Index, I] : enumerate(Old)) {
    MustPart = false;
    prepare(*I);
    // A pair issues as one instruction.
    if ((I->Flags & flag::PairedWithNext) && Index + 1 != Old.size())
      prepare(*Old[Index + 1]);
    if (MustPart)
      I->Flags &= ~flag::PairedWithNext;
    bool IsFirstHalf = I->Flags & flag::PairedWithNext;
    Departure How = departureAt(MF.Machine, *I);
    bool IsRaw = I->Op == Opcode::RAW_CODE;
    if (How != Departure::None || IsRaw) {
      // The jump is itself the branch that some hazards need.
      for (const HazardRole &Role : Dependencies::roles(Table.of(I->Op)))
        if (Role.Plays == HazardRole::Starts && !Role.Count &&
            (Possible & bitOf(Role.Hazard)))
          start(*I, Role);
      // The jump and a callee's first wait count as wait states.
      bool CalleeWaits =
          How == Departure::Call && MF.Calls[I->Extra].Waits.AtEntry;
      closeOpen(I, /*Credit=*/!IsRaw + CalleeWaits, IsRaw);
    }
    append(I, !std::exchange(IsSecondHalf, IsFirstHalf));
    if (How == Departure::Call) {
      for (unsigned Hazard : Members(Board.live()))
        Board.closeAll(Hazard);
      assumeOpen(OpenAtEntry);
    } else if (IsRaw) {
      assumeOpen(MF.RawCode[I->Extra].Hazards);
    }
  }
  if (fallsOffEnd(MF, Block))
    closeOpen(nullptr, 0, /*All=*/true);
}

} // namespace

void fixHazards(MachineFunction &MF) {
  Dependencies Table(MF.Machine.processorIndex());
  if (uint64_t Possible = findPossible(MF, Table))
    HazardFixer(MF, Table, Possible).run();
}

} // namespace gfxgen
