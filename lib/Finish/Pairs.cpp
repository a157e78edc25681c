// Finds vector instructions that can issue as one dual instruction. The second
// of two moves up behind the first, which is marked for the encoder; were they
// encoded one by one, they would compute the same.

#include "Finish/Finish.h"
#include "Machine/Match.h"
#include "Target/Dependencies.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Further moves would undo the scheduler's work on latency.
constexpr size_t Window = 8;

bool overlapsAny(Operand Reg, std::span<const Operand> Others) {
  return any_of(Others, [&](Operand Other) { return Reg.overlaps(Other); });
}

bool areIndependent(const Inst &First, const Inst &Second) {
  return !overlapsAny(Second[0], First.operands()) &&
         none_of(First.defs(), [&](Operand Result) {
           return overlapsAny(Result, Second.uses());
         });
}

/// Whether no vector instruction may move up past I.
bool isFence(const Target &T, const Inst &I) {
  const InstrInfo &Info = T.info(I.Op);
  return Info.is(trait::SideEffects) || Info.RunsOn == Unit::Pseudo ||
         (Info.Writes & ~state::UsesScc) ||
         overlapsAny(Operand::phys(reg::EXEC, 2), I.defs());
}

/// A quick test that most instructions fail.
bool isCandidate(const Target &T, const Inst &I) {
  return T.info(I.Op).CanPair && !I.Flags &&
         none_of(I.operands(), [](Operand Op) { return Op.Mods & ~mod::Neg; });
}

/// Moves a partner behind the first of Insts, and returns whether there is one.
bool findPartner(const MachineFunction &MF, MutableArrayRef<Inst *> Insts) {
  const Inst &First = *Insts[0];
  const bool HasLongForms =
      Dependencies(MF.Machine.processorIndex()).dual().back().Bytes;
  for (size_t Index = 1; Index != Insts.size(); ++Index) {
    const Inst &Second = *Insts[Index];
    if (isCandidate(MF.Machine, Second) &&
        (HasLongForms || (First[0].Value ^ Second[0].Value) % 2) &&
        all_of(Insts.slice(1, Index - 1),
               [&](const Inst *I) { return areIndependent(*I, Second); }) &&
        matchPair(MF, First, Second, [](const Match &, const Match &) {})) {
      std::rotate(&Insts[1], &Insts[Index], &Insts[Index] + 1);
      return true;
    }
    if (isFence(MF.Machine, Second))
      break;
  }
  return false;
}

} // namespace

void pairInstructions(MachineFunction &MF) {
  const Target &T = MF.Machine;
  if (!T.issuesPairs())
    return;
  for (MachineBlock &Block : MF.Blocks)
    for (MutableArrayRef<Inst *> Rest = Block.Insts; !Rest.empty();) {
      bool Paired =
          isCandidate(T, *Rest[0]) && findPartner(MF, Rest.take_front(Window));
      if (Paired)
        Rest[0]->Flags |= flag::PairedWithNext;
      Rest = Rest.drop_front(Paired ? 2 : 1);
    }
}

} // namespace gfxgen
