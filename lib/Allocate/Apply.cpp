// Puts physical registers into the code, and turns copies into moves.

#include "Allocate/Allocate.h"

#include "Allocate/Contents.h"
#include "Allocate/Liveness.h"

using namespace llvm;

namespace gfxgen {
namespace {

class Applier {
public:
  Applier(MachineFunction &MF, const Allocation &Found)
      : MF(MF), Machine(MF.Machine), Found(Found) {}
  RegisterSet run();

private:
  void add(Job Op, ArrayRef<Operand> Def, ArrayRef<Operand> Sources) {
    Insts.push_back(MF.create(Op, Def, Sources));
    Insts.back()->Location = Location;
  }
  bool joinLiterals(Operand To, Operand Low, Operand High);
  bool widenLastMove(Operand To, Operand From);
  void moveWord(Operand To, Operand From);
  void expandCopy(Operand To, Operand From);
  void expandAddress(Operand To, Operand Symbol);
  void addInIndexingMode(Inst *Move);
  Operand assignedTo(Operand Virtual);
  void visit(Inst *I);

  MachineFunction &MF;
  const Target &Machine;
  const Allocation &Found;
  RegisterContents Contents{MF};
  std::vector<Inst *> Insts;
  RegisterSet Written;
  unsigned Highest[3] = {};
  const Inst *LastMove = nullptr;
  uint32_t Location = 0;
};

/// Two inline constants are shorter than a literal of 64 bits.
bool Applier::joinLiterals(Operand To, Operand Low, Operand High) {
  const Job Move = MF.bankOf(To) == Bank::Scalar ? Job::ScalarLiteralMove
                                                 : Job::VectorLiteralMove;
  if (!Machine.has(Move) || (Target::isInlineConstant(Low, OperandType::B32) &&
                             Target::isInlineConstant(High, OperandType::B32)))
    return false;
  Insts.pop_back();
  add(Move, To, {Low, High});
  return true;
}

/// Makes one move of a pair out of the last instruction and this.
bool Applier::widenLastMove(Operand To, Operand From) {
  if (Insts.empty() || Insts.back() != LastMove || To.Value % 2 == 0 ||
      (*LastMove)[0].Value + 1 != To.Value || (*LastMove)[1].Kind != From.Kind)
    return false;
  Operand Pair = (*LastMove)[1];
  Pair.Size = 2;
  if (Pair.isImm() &&
      joinLiterals(Operand::phys(To.Value - 1, 2), Pair.slice(0), From))
    return true;
  if (Pair.slice(1) != From || (Pair.isPhys() && Pair.Value % 2))
    return false;
  To = Operand::phys(To.Value - 1, 2);
  const Bank File = MF.bankOf(To);
  const Job Wide =
      File == Bank::Scalar ? Job::ScalarPairMove : Job::VectorPairMove;
  const bool Packs = File == Bank::Vector && Machine.has(Job::PackedMove) &&
                     (Pair.isPhys() || !Pair.Value);
  if (!Packs && !Machine.has(Wide))
    return false;
  // Processors extend a negative literal in different ways.
  if (Pair.isImm() && !Target::isInlineConstant(Pair, OperandType::B64) &&
      (File != Bank::Scalar || int32_t(Pair.Value) < 0))
    return false;
  Insts.pop_back();
  if (Machine.has(Wide)) {
    add(Wide, To, Pair);
  } else {
    Operand High = Pair;
    High.Mods = Pair.isPhys() ? mod::LoFromHi : 0;
    add(Job::PackedMove, To, {Pair, High});
  }
  return true;
}

void Applier::moveWord(Operand To, Operand From) {
  const bool FromAgpr = From.isPhys() && MF.bankOf(From) == Bank::Accumulator;
  Written.set(To.Value);
  if (!Contents.noteMove(To, From))
    return;
  if (MF.bankOf(To) == Bank::Accumulator)
    return add(FromAgpr ? Job::AgprMove : Job::AgprWrite, To, From);
  if (FromAgpr)
    return add(Job::AgprRead, To, From);
  if (widenLastMove(To, From))
    return;
  add(MF.bankOf(To) == Bank::Scalar ? Job::ScalarMove : Job::VectorMove, To,
      From);
  LastMove = Insts.back();
}

void Applier::expandCopy(Operand To, Operand From) {
  if (From.isPhys() && From.Value == To.Value)
    return;
  // An aperture has no halves.
  if (From.isPhys() && From.Value > reg::EXEC && From.Value < reg::V0 &&
      From.Size == 2 && MF.bankOf(To) == Bank::Scalar) {
    Written.set(To.Value).set(To.Value + 1);
    add(Job::ScalarPairMove, To, From);
    return Contents.noteWrites(*Insts.back());
  }
  const bool Backwards = From.isPhys() && To.Value - From.Value < To.Size;
  for (unsigned Step = 0; Step != To.Size; ++Step) {
    const unsigned Word = Backwards ? To.Size - 1 - Step : Step;
    moveWord(To.slice(Word), From.slice(Word));
  }
}

void Applier::expandAddress(Operand To, Operand Symbol) {
  SymbolUse High = MF.Symbols[Symbol.Value];
  High.Part =
      High.Part == SymbolPart::GotLo ? SymbolPart::GotHi : SymbolPart::Rel32Hi;
  add(Job::ReadPc, To, {});
  if (Machine.has(Feature::ShortProgramCounter))
    add(Job::ScalarExtendHalf, To.slice(1), To.slice(1));
  add(Job::ScalarAddLow, To.slice(0), {To.slice(0), Symbol});
  add(Job::ScalarAddHigh, To.slice(1), {To.slice(1), MF.symbol(High)});
}

Operand Applier::assignedTo(Operand Virtual) {
  Operand Reg = Operand::phys(Found.Assigned[Virtual.Value] + Virtual.Offset,
                              Virtual.Size);
  Reg.Mods = Virtual.Mods;
  constexpr unsigned Firsts[] = {reg::S0, reg::V0, reg::A0};
  const unsigned File = (Reg.Value >= reg::V0) + (Reg.Value >= reg::A0);
  unsigned &Count = Highest[File];
  if (Reg.Value >= reg::VCC && Reg.Value < reg::V0)
    MF.Uses.UsesVcc = true;
  else
    Count = std::max(Count, Reg.Value - Firsts[File] + Reg.Size);
  return Reg;
}

void Applier::visit(Inst *I) {
  if (is_contained({Opcode::UNDEF, Opcode::KEEP_ALIVE, Opcode::SCHED_BARRIER,
                    Opcode::SCHED_GROUP},
                   I->Op))
    return;
  for (Operand &Each : I->operands())
    if (Each.isVirt())
      Each = assignedTo(Each);
  Location = I->Location;
  if (I->Op == Opcode::COPY)
    return expandCopy((*I)[0], (*I)[1]);
  Contents.noteWrites(*I);
  for (Operand Def : I->defs())
    for (unsigned Word = 0; Word != Def.Size && I->Op != Opcode::ENTRY; ++Word)
      Written.set(Def.Value + Word);
  if (I->Op == Opcode::PC_ADDRESS)
    expandAddress((*I)[0], (*I)[1]);
  else if (Machine.info(I->Op).is(trait::IndexedByM0) &&
           Machine.has(Job::IndexingOn))
    addInIndexingMode(I);
  else
    Insts.push_back(I);
}

void Applier::addInIndexingMode(Inst *Move) {
  const bool Reads = Move->Op == Machine.opcode(Job::IndexedRead);
  // The switch writes M0 by itself.
  Operand Index = Operand::phys(reg::M0);
  if (!Insts.empty() && Insts.back()->Op == Machine.opcode(Job::ScalarMove) &&
      (*Insts.back())[0] == Index && (*Insts.back())[1].isPhys()) {
    Index = (*Insts.back())[1];
    Insts.pop_back();
  }
  add(Job::IndexingOn, {},
      {Index, Operand::imm(Reads ? hw::IndexesSource : hw::IndexesResult)});
  Insts.push_back(Move);
  add(Job::IndexingOff, {}, {});
}

RegisterSet Applier::run() {
  for (auto [Index, Block] : enumerate(MF.Blocks)) {
    Insts.clear();
    Contents.enterBlock(Index);
    Insts.reserve(Block.Insts.size());
    for (Inst *I : Block.Insts)
      visit(I);
    Block.Insts = Insts;
  }
  MF.Uses.Sgprs = std::max(MF.Uses.Sgprs, Highest[0]);
  MF.Uses.Vgprs = std::max(MF.Uses.Vgprs, Highest[1]);
  MF.Uses.Agprs = Highest[2];
  return Written;
}

} // namespace

RegisterSet applyAllocation(MachineFunction &MF, const Allocation &Found) {
  return Applier(MF, Found).run();
}

} // namespace gfxgen
