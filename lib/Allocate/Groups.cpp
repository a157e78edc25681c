#include "Allocate/Groups.h"

#include "Machine/Masks.h"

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

void Groups::tryToJoin(Operand A, Operand B) {
  auto [Wide, WideAt] = find(A.Value);
  auto [Narrow, NarrowAt] = find(B.Value);
  int Offset = int(WideAt + A.Offset) - int(NarrowAt + B.Offset);
  // Between equals the older leads, which keeps the way to it short.
  if (std::pair(MF.Registers[Wide].Size, Narrow) <
      std::pair(MF.Registers[Narrow].Size, Wide)) {
    std::swap(Wide, Narrow);
    Offset = -Offset;
  }
  const VirtualRegister &Outer = MF.Registers[Wide],
                        &Inner = MF.Registers[Narrow];
  if (Wide == Narrow || Outer.Fixed != VirtualRegister::Anywhere ||
      Inner.Fixed != VirtualRegister::Anywhere || Offset < 0 ||
      Offset + Inner.Size > Outer.Size ||
      Offset %
          tupleAlignment(MF.Machine, Inner.File == Bank::Scalar, Inner.Size))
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

Groups::Groups(const MachineFunction &MF, Liveness &Live) : MF(MF), Live(Live) {
  Members.reserve(MF.Registers.size());
  for (uint32_t Reg = 0; Reg != MF.Registers.size(); ++Reg)
    Members.push_back({Reg, 0});
  Columns.reserve(Live.FirstUnit.back());
  for (uint32_t Unit = 0; Unit != Live.FirstUnit.back(); ++Unit) {
    MutableArrayRef<Segment> Own = Live.segmentsOf(Unit);
    Columns.push_back({Own.data(), uint32_t(Own.size()), uint32_t(Own.size())});
  }
  // The copies that run most often get the first chance.
  constexpr uint32_t DeepEnough = 3;
  for (uint32_t Depth = DeepEnough + 1; Depth--;)
    for (const Liveness::Copy &Each : Live.Copies)
      if (std::min(Each.LoopDepth, DeepEnough) == Depth)
        tryToJoin(Each.To, Each.From);
  for (uint32_t Reg = 0; Reg != MF.Registers.size(); ++Reg)
    find(Reg);
  for (Column &Each : Columns)
    Each.moveGap(Each.Size);
}

} // namespace gfxgen
