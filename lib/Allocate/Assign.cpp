// First fit in the order in which groups begin, which is optimal for single
// registers without holes. Whatever has least freedom goes ahead of that order.

#include "Allocate/Assign.h"

#include "Target/Form.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

#include <numeric>

using namespace llvm;

namespace gfxgen {
namespace {

constexpr uint16_t Unassigned = VirtualRegister::Anywhere;
/// A mask that lives no longer than this goes into VCC, for shorter encodings.
constexpr unsigned ShortLife = 12;
constexpr unsigned LongTuple = 8;
/// How many other orders to try in all, and how many in a row that are no
/// better.
constexpr unsigned MostRetries = 16, Patience = 4;

/// A group's place in the order: by its rank, then by its first point.
struct Turn {
  /// Ranks: the first after those whose registers are given, and how many later
  /// a short life comes.
  static constexpr uint32_t FirstFree = 2, ShortLived = 4, NumRanks = 10;
  uint32_t Rank, Start, Leader;
};

/// A stable counting sort, for keys below NumKeys.
void sortBy(std::vector<Turn> &Turns, uint32_t Turn::*Key, uint32_t NumKeys) {
  std::vector<uint32_t> Next(NumKeys + 1);
  for (const Turn &Each : Turns)
    ++Next[Each.*Key + 1];
  std::partial_sum(Next.begin(), Next.end(), Next.begin());
  std::vector<Turn> Sorted(Turns.size());
  for (const Turn &Each : Turns)
    Sorted[Next[Each.*Key]++] = Each;
  Turns = std::move(Sorted);
}

void sortTurns(std::vector<Turn> &Turns, const Liveness &Live) {
  sortBy(Turns, &Turn::Start, Live.BlockStarts.back());
  sortBy(Turns, &Turn::Rank, Turn::NumRanks);
}

/// The leaders that must lie in the first page: inline assembly names no other,
/// and neither do some fields.
BitVector findUnpagedGroups(const Groups &All) {
  const MachineFunction &MF = All.MF;
  BitVector Found(MF.Registers.size());
  for (const MachineBlock &Block : MF.Blocks)
    for (const Inst *I : Block.Insts)
      for (const auto [Index, Op] : enumerate(I->operands()))
        if (Op.isVirt() && (I->Op == Opcode::INLINE_ASM ||
                            any_of(formsOf(MF.Machine.info(I->Op)),
                                   [&, At = Index](const Form &F) {
                                     return F.IsGeneral && At < F.NumOperands &&
                                            F.operand(At).Page ==
                                                FormOperand::Unpaged;
                                   }))) {
          const auto [Leader, Offset] = All.memberOf(Op.Value);
          Found.set(Leader);
        }
  return Found;
}

template <typename Set> class BankAssigner {
public:
  BankAssigner(const Groups &All, const BankRules &Rules,
               std::vector<uint16_t> &Assigned)
      : All(All), MF(All.MF), Live(All.Live), Rules(Rules), Assigned(Assigned),
        CalleeSaved(Rules.CalleeSaved.start<Set>()),
        Taken(Live.BlockStarts.back(), Reserved.endOfAbsent()),
        FirstHint(MF.Registers.size()), Hints(1) {}
  /// Returns the leaders that found no room. Finds the turns if there are none.
  SmallVector<uint32_t> run(std::vector<Turn> &Turns);

private:
  /// The group would like to start Distance registers after Partner.
  struct Hint {
    uint32_t Partner;
    int32_t Distance;
    uint32_t Next;
  };

  ArrayRef<Segment> segmentsOf(uint32_t Leader, unsigned Word) const {
    if (MF.Registers[Leader].HoldsLanes)
      return Everywhere;
    return All.segmentsOf(Live.FirstUnit[Leader] + Word);
  }
  void addHints(const Liveness::Copy &Pair);
  bool isShortLived(Point Start, Point End) const;
  std::vector<Turn> order() const;
  bool isFree(uint32_t Leader, unsigned Reg) const;
  unsigned choose(uint32_t Leader);
  void take(uint32_t Leader, unsigned Reg);

  const Groups &All;
  const MachineFunction &MF;
  const Liveness &Live;
  const BankRules &Rules;
  std::vector<uint16_t> &Assigned;
  const bool HasProducts = Live.HasProducts && Rules.File != Bank::Scalar;
  static constexpr bool HasPages = Set::Size > PageSet::Size;
  const Set Reserved = Rules.Reserved.start<Set>();
  Set CalleeSaved;
  LiveRegMatrix<Set> Taken;
  const BitVector Unpaged = HasPages ? findUnpagedGroups(All) : BitVector();
  const Segment Everywhere{0, Live.BlockStarts.back(), 0};
  std::vector<uint32_t> FirstHint;
  std::vector<Hint> Hints;
};

template <typename Set>
void BankAssigner<Set>::addHints(const Liveness::Copy &Pair) {
  if (MF.bankOf(Pair.To) != Rules.File || MF.bankOf(Pair.From) != Rules.File)
    return;
  auto [To, ToAt] = All.memberOf(Pair.To.Value);
  auto [From, FromAt] = All.memberOf(Pair.From.Value);
  if (To == From)
    return;
  const int Distance =
      int(FromAt + Pair.From.Offset) - int(ToAt + Pair.To.Offset);
  Hints.push_back({From, Distance, std::exchange(FirstHint[To], Hints.size())});
  Hints.push_back(
      {To, -Distance, std::exchange(FirstHint[From], Hints.size())});
}

/// Factors come and go in tuples, which need the space that the lasting values
/// leave to be in one piece.
template <typename Set>
bool BankAssigner<Set>::isShortLived(Point Start, Point End) const {
  const auto Next = upper_bound(Live.BlockStarts, Start);
  return End <= *Next && 2 * (End - Start) < *Next - Next[-1];
}

template <typename Set> std::vector<Turn> BankAssigner<Set>::order() const {
  std::vector<Turn> Turns;
  Turns.reserve(MF.Registers.size());
  for (auto [Leader, Reg] : enumerate(MF.Registers)) {
    if (Reg.File != Rules.File || (!Reg.HoldsLanes && !All.leads(Leader)))
      continue;
    Point Start = ~0U, End = 0;
    for (unsigned Word = 0; Word != Reg.Size; ++Word)
      if (ArrayRef<Segment> Own = segmentsOf(Leader, Word); !Own.empty()) {
        Start = std::min(Start, Own.front().Start);
        End = std::max(End, Own.back().End);
      }
    if (Start == ~0U)
      continue;
    const uint32_t Hint = FirstHint[Leader];
    const bool ArrivesInPlace =
        Hint && Start < Live.BlockStarts[1] &&
        MF.Registers[Hints[Hint].Partner].Fixed != Unassigned;
    uint32_t Rank = Reg.Size > 2 ? 3 : Reg.Size > 1 ? 4 : 5;
    if (HasProducts)
      Rank += (isShortLived(Start, End) ? Turn::ShortLived : 0) -
              (Reg.Size >= LongTuple);
    if (HasPages && Unpaged[Leader])
      Rank = Turn::FirstFree;
    if (Reg.isFixed() || Reg.HoldsLanes || ArrivesInPlace)
      Rank = !Reg.isFixed();
    Turns.emplace_back() = {Rank, Start, uint32_t(Leader)};
  }
  sortTurns(Turns, Live);
  return Turns;
}

template <typename Set>
bool BankAssigner<Set>::isFree(uint32_t Leader, unsigned Reg) const {
  for (unsigned Word = 0; Word != MF.Registers[Leader].Size; ++Word)
    for (const Segment &Span : segmentsOf(Leader, Word))
      if (!Taken.isFree(Span, Reg + Word))
        return false;
  return true;
}

template <typename Set> unsigned BankAssigner<Set>::choose(uint32_t Leader) {
  const VirtualRegister &Reg = MF.Registers[Leader];
  const unsigned Align =
      MF.Machine.tupleAlignment(Rules.File == Bank::Scalar, Reg.Size);
  // Most registers are ruled out all at once, and most others by one point.
  Set Blocked, Costly;
  Point Probe = 0;
  unsigned ProbedWord = 0;
  for (unsigned Word = Reg.Size; Word--;) {
    Set Found = Reserved;
    if (HasPages && Unpaged[Leader])
      std::fill(Found.Words.begin() + PageSet::Size / 64, Found.Words.end(),
                ~0ULL);
    if (Rules.File == Bank::Scalar && Reg.Size > 2)
      Found.add(reg::VCC); // It is no part of a numbered tuple.
    if (ArrayRef<Segment> Own = segmentsOf(Leader, Word); !Own.empty()) {
      Probe = Own.front().Start;
      ProbedWord = Word;
      Found |= Taken.takenAround(Probe);
    }
    Blocked |= Found.movedDown(Word);
    Costly |= CalleeSaved.movedDown(Word);
  }
  const auto IsFree = [&](unsigned First) {
    return !Taken.isTaken(Probe, First + ProbedWord) && isFree(Leader, First);
  };
  for (uint32_t Index = FirstHint[Leader]; Index; Index = Hints[Index].Next) {
    const Hint &Each = Hints[Index];
    const unsigned Wanted =
        Assigned[Each.Partner] + Each.Distance - Rules.First;
    if (Assigned[Each.Partner] != Unassigned && Wanted < Set::Size &&
        !(Wanted & (Align - 1)) && !Blocked.has(Wanted) && IsFree(Wanted))
      return Wanted;
  }
  if (Reg.IsMask && !Blocked.has(reg::VCC)) {
    ArrayRef<Segment> Own = segmentsOf(Leader, 0);
    if (Own.back().End - Own.front().Start <= ShortLife && IsFree(reg::VCC))
      return reg::VCC;
  }
  Costly |= Blocked;
  // Long tuples leave no gaps between them if they start at round numbers.
  if (Reg.Size % LongTuple == 0 && HasProducts)
    if (const unsigned Round = Costly.firstAbsent(LongTuple, IsFree);
        Round != Set::Size)
      return Round;
  const unsigned Cheap = Costly.firstAbsent(Align, IsFree);
  const bool IsVcc = Rules.File == Bank::Scalar && Cheap >= reg::VCC;
  return Cheap != Set::Size && !IsVcc ? Cheap
                                      : Blocked.firstAbsent(Align, IsFree);
}

template <typename Set>
void BankAssigner<Set>::take(uint32_t Leader, unsigned Reg) {
  Assigned[Leader] = Rules.First + Reg;
  for (unsigned Word = 0; Word != MF.Registers[Leader].Size; ++Word, ++Reg) {
    for (const Segment &Span : segmentsOf(Leader, Word))
      Taken.take(Span, Reg);
    CalleeSaved.remove(Reg);
  }
}

template <typename Set>
SmallVector<uint32_t> BankAssigner<Set>::run(std::vector<Turn> &Turns) {
  // The latest hint is tried first.
  for (const auto *List : {&Live.Preferences, &Live.Copies})
    for (const Liveness::Copy &Pair : *List)
      addHints(Pair);
  for (auto [At, Index] : Live.Calls)
    Taken.take(At, Set::of(MF.Calls[Index].Clobbered, Rules.First));

  if (Turns.empty())
    Turns = order();
  SmallVector<uint32_t> Failed;
  for (const auto [Rank, Start, Leader] : Turns) {
    const unsigned Fixed = MF.Registers[Leader].Fixed;
    const unsigned Reg =
        Fixed == Unassigned ? choose(Leader) : Fixed - Rules.First;
    if (Reg == Set::Size)
      Failed.push_back(Leader);
    else
      take(Leader, Reg);
  }
  return Failed;
}

/// Among products, it is mostly the gaps between tuples that leave a group
/// without room. Another order, in which it comes sooner, costs less than a
/// spill.
template <typename Set>
SmallVector<uint32_t> assignWithRetries(const Groups &All,
                                        const BankRules &Rules,
                                        std::vector<uint16_t> &Assigned) {
  std::vector<Turn> Turns;
  SmallVector<uint32_t> First =
      BankAssigner<Set>(All, Rules, Assigned).run(Turns);
  if (First.empty() || !All.Live.HasProducts)
    return First;
  SmallVector<uint32_t> Failed = First;
  size_t Fewest = Failed.size();
  for (unsigned Try = 0, Left = Patience; Fewest && Left && Try != MostRetries;
       ++Try) {
    const DenseSet<uint32_t> Homeless(llvm::from_range, Failed);
    bool Moves = false;
    for (Turn &Each : Turns) {
      Assigned[Each.Leader] = Unassigned;
      if (Each.Rank <= Turn::FirstFree || !Homeless.contains(Each.Leader))
        continue;
      Each.Rank = std::max<int>(Turn::FirstFree, Each.Rank - Turn::ShortLived);
      Moves = true;
    }
    if (!Moves)
      break;
    sortTurns(Turns, All.Live);
    Failed = BankAssigner<Set>(All, Rules, Assigned).run(Turns);
    Left = Failed.size() < Fewest ? Patience : Left - 1;
    Fewest = std::min(Fewest, Failed.size());
  }
  return Failed.empty() ? Failed : First;
}

} // namespace

SmallVector<uint32_t> assignBank(const Groups &All, const BankRules &Rules,
                                 std::vector<uint16_t> &Assigned) {
  if (none_of(All.MF.Registers, [&](const VirtualRegister &Reg) {
        return Reg.File == Rules.File;
      }))
    return {};
  // Inline assembly may name registers beyond the budget.
  const auto LeavesPage = [&](const VirtualRegister &Reg) {
    return Reg.File == Bank::Vector && Reg.Fixed != Unassigned &&
           Reg.Fixed + Reg.Size > reg::V0 + PageSet::Size;
  };
  if (Rules.File == Bank::Vector &&
      All.MF.Machine.limits().AddressableVgprs > PageSet::Size &&
      (All.MF.Info.MaxVgprs > PageSet::Size ||
       any_of(All.MF.Registers, LeavesPage)))
    return assignWithRetries<BankSet>(All, Rules, Assigned);
  return assignWithRetries<PageSet>(All, Rules, Assigned);
}

} // namespace gfxgen
