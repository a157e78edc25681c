#include "Allocate/Groups.h"

#include "Machine/Masks.h"

using namespace llvm;

namespace gfxgen {

static Segment *firstEndingAfter(Segment *Begin, Segment *End, Point At) {
  return std::partition_point(Begin, End,
                              [&](const Segment &S) { return S.End <= At; });
}

bool Groups::interfere(const Column &A, const Column &B) {
  if (A.Size > B.Size)
    return interfere(B, A);
  Segment *Other = B.Data, *const End = B.Data + B.Size;
  for (const Segment &Own : ArrayRef(A.Data, A.Size)) {
    Other = firstEndingAfter(Other, End, Own.Start);
    for (const Segment *Each = Other; Each != End && Each->Start < Own.End;
         ++Each)
      if (Each->Value != Own.Value)
        return true;
  }
  return false;
}

/// Rewrites only the tail of the longer column, as chains mostly grow at the
/// end.
void Groups::merge(Column &Into, Column &From) {
  if (Into.Size < From.Size)
    std::swap(Into, From);
  if (!From.Size)
    return;
  Segment *Tail =
      firstEndingAfter(Into.Data, Into.Data + Into.Size, From.Data->Start);
  Scratch.clear();
  std::merge(
      Tail, Into.Data + Into.Size, From.Data, From.Data + From.Size,
      std::back_inserter(Scratch),
      [](const Segment &A, const Segment &B) { return A.Start < B.Start; });
  Into.Size = Tail - Into.Data;
  if (Into.Size + Scratch.size() > Into.Capacity) {
    Into.Capacity = 2 * (Into.Size + Scratch.size());
    Segment *Larger = Arena.Allocate<Segment>(Into.Capacity);
    std::copy_n(Into.Data, Into.Size, Larger);
    Into.Data = Larger;
  }
  for (const Segment &Next : Scratch) {
    Segment *Last = Into.Size ? Into.Data + Into.Size - 1 : nullptr;
    if (Last && Last->End >= Next.Start && Last->Value == Next.Value)
      Last->End = std::max(Last->End, Next.End);
    else
      Into.Data[Into.Size++] = Next;
  }
  From.Size = 0;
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
    Columns.push_back({Own.data(), uint32_t(Own.size()), 0});
  }
  // The copies that run most often get the first chance.
  constexpr uint32_t DeepEnough = 3;
  for (uint32_t Depth = DeepEnough + 1; Depth--;)
    for (const Liveness::Copy &Each : Live.Copies)
      if (std::min(Each.LoopDepth, DeepEnough) == Depth)
        tryToJoin(Each.To, Each.From);
  for (uint32_t Reg = 0; Reg != MF.Registers.size(); ++Reg)
    find(Reg);
}

} // namespace gfxgen
