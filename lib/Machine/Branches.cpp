#include "Machine/Branches.h"

#include "Target/Target.h"

using namespace llvm;

namespace gfxgen {

void findSuccessors(MachineFunction &MF) {
  for (auto [Index, Block] : enumerate(MF.Blocks)) {
    Block.Succs.clear();
    auto Add = [&, &Succs = Block.Succs](uint32_t Succ) {
      if (Succ != MF.Blocks.size() && !is_contained(Succs, Succ))
        Succs.push_back(Succ);
    };
    for (const Inst *I : reverse(Block.Insts)) {
      if (!isBranch(*I))
        break;
      Add((*I)[0].Value);
    }
    if (Block.Insts.empty() ||
        !MF.Machine.info(Block.Insts.back()->Op).is(trait::IsJump))
      Add(Index + 1);
  }
}

namespace {

/// Running this many instructions for no lane costs about as much as a branch.
constexpr unsigned ShortSkip = 10;
/// An access for no lane does nothing either, but counts as so many.
constexpr unsigned IdleAccess = 3;

class BranchSimplifier {
public:
  BranchSimplifier(MachineFunction &MF, unsigned StackPointer)
      : MF(MF), Machine(MF.Machine), StackPointer(StackPointer),
        Landing(MF.Blocks.size() + 1), NextCode(MF.Blocks.size() + 1) {}
  void run();

private:
  bool isHarmless(const Inst &I) const;
  bool isShortSkip(uint32_t From, uint32_t To) const;
  bool onlySetsExec(const Inst &I) const {
    return I.Op == Machine.opcode(Job::MaskMove) && I[0].Value == reg::EXEC;
  }
  bool setsExecAfresh(const Inst &I) const {
    return onlySetsExec(I) ||
           ((I.Op == Machine.opcode(Job::MaskAnd) ||
             I.Op == Machine.opcode(Job::MaskAndNot)) &&
            I[0] == Machine.exec() && I[1] != I[0] && I[2] != I[0]);
  }
  bool ignoresExec(uint32_t Block) const;
  void branchOnVcc(std::vector<Inst *> &Insts) const;
  void simplify(uint32_t Block);
  void clearUnreachable();

  MachineFunction &MF;
  const Target &Machine;
  const unsigned StackPointer;
  /// By block: where the wave first does something other than jump, and the
  /// first block from it on that is not empty.
  std::vector<uint32_t> Landing, NextCode;
};

bool BranchSimplifier::isHarmless(const Inst &I) const {
  const InstrInfo &Info = Machine.info(I.Op);
  const bool IsPlainAccess =
      Info.RunsOn != Unit::SMEM && I.Memory.Spaces && I.Memory.isSimple() &&
      Info.is(trait::Loads | trait::Stores) &&
      !Info.is(trait::IsImage | trait::IsAtomic | trait::WritesLds) &&
      Info.Reads & state::UsesExec;
  return (Info.RunsOn == Unit::VALU || Info.RunsOn == Unit::SALU ||
          IsPlainAccess) &&
         !Info.is(trait::SideEffects | trait::SelectsLane |
                  trait::IgnoresExec) &&
         !(I.NumDefs && I[0].Value == StackPointer);
}

bool BranchSimplifier::isShortSkip(uint32_t From, uint32_t To) const {
  unsigned Count = 0;
  for (From = NextCode[From]; From < To; From = NextCode[From + 1])
    for (const Inst *I : MF.Blocks[From].Insts) {
      Count += I->Memory.Spaces ? IdleAccess : 1;
      if (Count > ShortSkip || !isHarmless(*I))
        return false;
    }
  return From == NextCode[To];
}

bool BranchSimplifier::ignoresExec(uint32_t Block) const {
  if (Block == MF.Blocks.size())
    return false;
  const Inst &First = *MF.Blocks[Block].Insts.front();
  return setsExecAfresh(First) || First.Op == Machine.opcode(Job::EndWave);
}

/// A comparison has left zeros in VCC for the inactive lanes, so a branch needs
/// no copy of it in SCC.
void BranchSimplifier::branchOnVcc(std::vector<Inst *> &Insts) const {
  const auto Is = [&](const Inst *I, Job What) {
    return I->Op == Machine.opcode(What);
  };
  const Operand Vcc = Operand::phys(reg::VCC, Machine.maskSize());
  const auto Test =
      find_if_not(reverse(Insts), [](const Inst *I) { return isBranch(*I); });
  if (Test == Insts.rend() || Test == Insts.rbegin() ||
      !Is(*Test, Job::MaskAnd) || (**Test)[0] != Vcc || (**Test)[1] != Vcc ||
      (**Test)[2] != Machine.exec())
    return;
  Inst *Branch = Test[-1];
  if (!Is(Branch, Job::BranchIfScc) && !Is(Branch, Job::BranchUnlessScc))
    return;
  for (const Inst *I : make_range(Test + 1, Insts.rend())) {
    const InstrInfo &Info = Machine.info(I->Op);
    if (MF.writesExec(*I) || Info.RunsOn == Unit::Pseudo ||
        Info.is(trait::IsCall) || Info.Writes & state::UsesVcc)
      return;
    if (none_of(I->defs(), [&](Operand Def) { return Def.overlaps(Vcc); }))
      continue;
    if (Info.IntoExec[true] != I->Op) {
      Branch->Op =
          Machine.opcode(Is(Branch, Job::BranchIfScc) ? Job::BranchIfVcc
                                                      : Job::BranchUnlessVcc);
      Insts.erase(Test.base() - 1);
    }
    return;
  }
}

/// Later blocks are already done.
void BranchSimplifier::simplify(uint32_t Block) {
  auto &Insts = MF.Blocks[Block].Insts;
  const uint32_t Next = NextCode[Block + 1];
  auto TargetAt = [&](size_t FromEnd) -> uint32_t * {
    return Insts.size() > FromEnd && isBranch(*Insts.end()[-1 - FromEnd])
               ? &(*Insts.end()[-1 - FromEnd])[0].Value
               : nullptr;
  };
  for (size_t FromEnd = 0; uint32_t *To = TargetAt(FromEnd); ++FromEnd)
    if (*To > Block && Landing[*To] != MF.Blocks.size())
      *To = Landing[*To];
  auto RunsInto = [&](const uint32_t *To) {
    return To && *To > Block && Landing[*To] == Landing[Next];
  };
  if (TargetAt(0) && Insts.back()->Op == Machine.opcode(Job::Goto)) {
    if (RunsInto(TargetAt(0))) {
      Insts.pop_back();
    } else if (RunsInto(TargetAt(1))) {
      Inst *Conditional = Insts.end()[-2];
      Conditional->Op = Machine.info(Conditional->Op).Swapped;
      *TargetAt(1) = *TargetAt(0);
      Insts.pop_back();
    }
  }
  if (const uint32_t *To = TargetAt(0);
      RunsInto(To) ||
      (To && Insts.back()->Op == Machine.opcode(Job::BranchUnlessLanes) &&
       *To > Block && isShortSkip(Next, *To)))
    Insts.pop_back();
  if (!Insts.empty() && onlySetsExec(*Insts.back()) && ignoresExec(Next))
    Insts.pop_back();

  NextCode[Block] = Insts.empty() ? Next : Block;
  const bool OnlyJumps = Insts.size() == 1 &&
                         Insts[0]->Op == Machine.opcode(Job::Goto) &&
                         *TargetAt(0) > Block;
  Landing[Block] = Insts.empty() ? Landing[Next]
                   : OnlyJumps   ? Landing[*TargetAt(0)]
                                 : Block;
}

void BranchSimplifier::clearUnreachable() {
  findSuccessors(MF);
  std::vector<bool> Reached(MF.Blocks.size());
  for (auto [Index, Block] : enumerate(MF.Blocks)) {
    if (Index && !Reached[Index])
      Block.Insts.clear();
    else
      for (uint32_t Succ : Block.Succs)
        Reached[Succ] = true;
  }
}

void BranchSimplifier::run() {
  for (MachineBlock &Block : MF.Blocks) {
    std::vector<Inst *> &Insts = Block.Insts;
    branchOnVcc(Insts);
    if (Insts.size() > 1 && onlySetsExec(*Insts[0]) &&
        setsExecAfresh(*Insts[1]))
      Insts.erase(Insts.begin());
  }
  Landing.back() = NextCode.back() = MF.Blocks.size();
  // Clearing the jumps that were bypassed brings other targets next in line.
  for (int Round = 0; Round != 2; ++Round) {
    for (uint32_t Block = MF.Blocks.size(); Block--;)
      simplify(Block);
    clearUnreachable();
  }
  findSuccessors(MF);
}

} // namespace

void simplifyBranches(MachineFunction &MF, unsigned StackPointer) {
  BranchSimplifier(MF, StackPointer).run();
}

} // namespace gfxgen
