#include "Allocate/Groups.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace gfxgen {

uint32_t Groups::Column::firstEndingAfter(Point At) const {
  auto IsOver = [&](const Segment &Span) { return Span.End <= At; };
  if (GapAt && !IsOver(Data[GapAt - 1]))
    return std::partition_point(Data, Data + GapAt, IsOver) - Data;
  const Segment *Rest = Data + GapSize;
  return std::partition_point(Rest + GapAt, Rest + Size, IsOver) - Rest;
}

void Groups::Column::moveGap(uint32_t To) {
  if (GapSize && To < GapAt)
    std::copy_backward(Data + To, Data + GapAt, Data + GapAt + GapSize);
  else if (GapSize)
    std::copy(Data + GapAt + GapSize, Data + To + GapSize, Data + GapAt);
  GapAt = To;
}

bool Groups::interfere(const Column &A, const Column &B) {
  if (A.Size > B.Size)
    return interfere(B, A);
  for (uint32_t Index = 0; Index != A.Size; ++Index) {
    const Segment &Own = A[Index];
    for (uint32_t Other = B.firstEndingAfter(Own.Start);
         Other != B.Size && B[Other].Start < Own.End; ++Other)
      if (B[Other].Value != Own.Value)
        return true;
  }
  return false;
}

/// The segments that New overlaps have its value, and become one with it.
void Groups::insert(Column &Into, Segment New) {
  Into.moveGap(Into.firstEndingAfter(New.Start));
  for (; Into.GapAt != Into.Size && Into[Into.GapAt].Start < New.End;
       --Into.Size, ++Into.GapSize) {
    New.Start = std::min(New.Start, Into[Into.GapAt].Start);
    New.End = std::max(New.End, Into[Into.GapAt].End);
  }
  if (!Into.GapSize) {
    Into.GapSize = Into.Size + 2;
    Segment *Larger = Arena.Allocate<Segment>(Into.Size + Into.GapSize);
    std::copy(Into.Data + Into.GapAt, Into.Data + Into.Size,
              std::copy_n(Into.Data, Into.GapAt, Larger) + Into.GapSize);
    Into.Data = Larger;
  }
  Into.Data[Into.GapAt++] = New;
  ++Into.Size;
  --Into.GapSize;
}

void Groups::merge(Column &Into, Column &From) {
  if (Into.Size < From.Size)
    std::swap(Into, From);
  for (uint32_t Index = 0; Index != From.Size; ++Index)
    insert(Into, From[Index]);
  From = {};
}

Groups::Member Groups::find(uint32_t Reg) {
  Member &Own = Members[Reg];
  for (Member Above; (Above = Members[Own.Leader]).Leader != Own.Leader;)
    Own = {Above.Leader, Own.Offset + Above.Offset};
  return Own;
}

void Groups::tryToJoin(Operand A, Operand B, bool EvenIfFixed) {
  auto [Wide, WideAt] = find(A.Value);
  auto [Narrow, NarrowAt] = find(B.Value);
  int Offset = int(WideAt + A.Offset) - int(NarrowAt + B.Offset);
  // Between equals a fixed one leads, or else the older, which keeps the way to
  // it short.
  auto Rank = [&](uint32_t Reg) {
    return std::tuple(MF.Registers[Reg].Size, MF.Registers[Reg].isFixed(),
                      ~Reg);
  };
  if (Rank(Wide) < Rank(Narrow)) {
    std::swap(Wide, Narrow);
    Offset = -Offset;
  }
  const VirtualRegister &Outer = MF.Registers[Wide],
                        &Inner = MF.Registers[Narrow];
  if ((Outer.isFixed() && (!EvenIfFixed || Outer.Fixed == reg::VCC)) ||
      (Inner.isFixed() && Inner.Fixed != Outer.Fixed))
    return;
  if (Wide == Narrow || Offset < 0 || Offset + Inner.Size > Outer.Size ||
      Offset %
          MF.Machine.tupleAlignment(Inner.File == Bank::Scalar, Inner.Size))
    return;
  Column *Into = &Columns[Live.FirstUnit[Wide] + Offset];
  Column *From = &Columns[Live.FirstUnit[Narrow]];
  for (unsigned Word = 0; Word != Inner.Size; ++Word)
    if (interfere(Into[Word], From[Word]))
      return;
  for (unsigned Word = 0; Word != Inner.Size; ++Word)
    merge(Into[Word], From[Word]);
  Members[Narrow] = {Wide, uint32_t(Offset)};
}

/// Makes one group of all that must be in one physical register, so that its
/// columns tell the whole story of that register. Returns whether they do.
bool Groups::joinEqualFixedRegisters() {
  if (!MF.Calls.empty() || !MF.AsmTexts.empty())
    return false;
  SmallDenseMap<unsigned, uint32_t, 32> Owners;
  for (auto [Index, Reg] : enumerate(MF.Registers)) {
    for (unsigned Word = 0;
         Word != Reg.Size && Reg.isFixed() && Reg.Fixed != reg::VCC; ++Word) {
      const uint32_t Owner =
          Owners.try_emplace(Reg.Fixed + Word, Index).first->second;
      tryToJoin(Operand::virt(Owner, 1), Operand::virt(Index, 1), true);
      if (find(Owner).Leader != find(Index).Leader)
        return false;
    }
  }
  return true;
}

Groups::Groups(const MachineFunction &MF, Liveness &Live, bool Splits)
    : MF(MF), Live(Live) {
  Members.reserve(MF.Registers.size());
  for (uint32_t Reg = 0; Reg != MF.Registers.size(); ++Reg)
    Members.emplace_back() = {Reg, 0};
  Columns.reserve(Live.FirstUnit.back());
  for (uint32_t Unit = 0; Unit != Live.FirstUnit.back(); ++Unit) {
    MutableArrayRef<Segment> Own = Live.segmentsOf(Unit);
    Columns.emplace_back() = {Own.data(), uint32_t(Own.size()),
                              uint32_t(Own.size())};
  }
  const auto CrossesBorder = [&](const Liveness::Copy &Each) {
    return MF.bankOf(Each.To) == Bank::Vector &&
           std::max(Live.Units[Live.unitOf(Each.To)].Depth,
                    Live.Units[Live.unitOf(Each.From)].Depth) > Each.LoopDepth;
  };
  // The copies that run most often get the first chance.
  constexpr uint32_t DeepEnough = 3;
  for (uint32_t Depth = DeepEnough + 1; Depth--;)
    for (const Liveness::Copy &Each : Live.Copies)
      if (std::min(Each.LoopDepth, DeepEnough) == Depth &&
          !(Splits && CrossesBorder(Each)))
        tryToJoin(Each.To, Each.From);
  // Last, since a fixed register cannot become part of a tuple.
  if (joinEqualFixedRegisters())
    for (const Liveness::Copy &Each : Live.Copies)
      if (MF.Registers[Each.To.Value].isFixed() ||
          MF.Registers[Each.From.Value].isFixed())
        tryToJoin(Each.To, Each.From, true);
  for (uint32_t Reg = 0; Reg != MF.Registers.size(); ++Reg)
    find(Reg);
  for (Column &Each : Columns)
    Each.moveGap(Each.Size);
}

} // namespace gfxgen
