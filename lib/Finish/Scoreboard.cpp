#include "Finish/Scoreboard.h"

#include "Target/Target.h"

#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace gfxgen {

Scoreboard::Scoreboard(const Target &T, uint64_t Used)
    : Gap(reg::A0 - reg::V0 - T.limits().AddressableVgprs), Used(Used),
      Channels(bit_width(Used)) {}

void Scoreboard::inherit(unsigned Index, unsigned From, unsigned Ticks) {
  for (size_t At = 0, End = Opened.size(); At != End; ++At) {
    unsigned Slot = Opened[At] - From * KeyStride;
    if (Slot < NumSlots && remaining(From, Slot, 1))
      open(Index, Slot, Ticks);
  }
}

void Scoreboard::restore(const State &Saved) {
  Opened.clear();
  for (unsigned Index : Members(Used)) {
    closeAll(Index);
    Channels[Index].BlockStart = Channels[Index].Clock;
  }
  for (Entry E : Saved)
    open(E.Key / KeyStride, E.Key % KeyStride, E.Ticks);
}

void Scoreboard::save(State &Saved) {
  Saved.clear();
  if (!Live)
    return;
  for (uint32_t Key : Opened)
    if (unsigned Ticks = remaining(Key / KeyStride, Key % KeyStride, 1))
      Saved.push_back({Key, Ticks});
  sort(Saved, [](Entry A, Entry B) { return A.Key < B.Key; });
  // A slot that was closed alone may have been opened again.
  Saved.erase(unique(Saved, [](Entry A, Entry B) { return A.Key == B.Key; }),
              Saved.end());
}

/// Keeps the longer time for each slot, and returns whether Into changed.
bool Scoreboard::merge(State &Into, const State &From, State &Scratch) {
  bool Changed = false;
  Scratch.clear();
  const Entry *Old = Into.begin();
  for (Entry New : From) {
    for (; Old != Into.end() && Old->Key < New.Key; ++Old)
      Scratch.push_back(*Old);
    unsigned Known =
        Old != Into.end() && Old->Key == New.Key ? Old++->Ticks : 0;
    Changed |= New.Ticks > Known;
    Scratch.push_back({New.Key, std::max<uint32_t>(New.Ticks, Known)});
  }
  if (Changed) {
    Scratch.append(Old, std::as_const(Into).end());
    Into = Scratch;
  }
  return Changed;
}

void Scoreboard::rewrite(MachineFunction &MF, Rewriter Rewrite) {
  size_t Count = MF.Blocks.size();
  std::vector<State> AtStart(Count);
  std::vector<std::vector<Inst *>> Rewritten(Count);
  BitVector Stale(Count, true), Differs(Count);
  std::vector<Inst *> Insts;
  State AtEnd, Scratch;
  // In layout order, only the way back into a loop calls for another sweep.
  while (Stale.any())
    for (int Block = Stale.find_first(); Block >= 0;
         Block = Stale.find_next(Block)) {
      Stale.reset(Block);
      restore(AtStart[Block]);
      Insts.clear();
      Differs[Block] = Rewrite(Block, Insts);
      if (Differs[Block])
        Rewritten[Block] = Insts;
      save(AtEnd);
      for (uint32_t Next : MF.Blocks[Block].Succs)
        if (merge(AtStart[Next], AtEnd, Scratch))
          Stale.set(Next);
    }
  for (unsigned Block : Differs.set_bits())
    MF.Blocks[Block].Insts = std::move(Rewritten[Block]);
}

bool fallsOffEnd(const MachineFunction &MF, unsigned Block) {
  const std::vector<Inst *> &Insts = MF.Blocks[Block].Insts;
  return Block + 1 == MF.Blocks.size() &&
         (Insts.empty() ||
          !MF.Machine.info(Insts.back()->Op).is(trait::IsJump));
}

} // namespace gfxgen
