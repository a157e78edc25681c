#include "Select/Emitter.h"

#include "Target/Form.h"

using namespace llvm;

namespace gfxgen {

/// A copy that has not been used for this many instructions is made anew, which
/// costs less than holding its register.
constexpr uint32_t CopyLifetime = 96, ConstantLifetime = 300;

uint32_t Emitter::startBlock() {
  MF.Blocks.emplace_back().LoopDepth = LoopDepth;
  MF.Blocks.back().ScopeEnd = ScopeEnd;
  BlockStart = ++Clock;
  InScc = 0;
  InM0 = {};
  return currentBlock();
}

void Emitter::continueInNewBlock() {
  MF.Blocks.back().LaneSuccs = {currentBlock() + 1};
  startBlock();
}

Inst *Emitter::append(Opcode Op, ArrayRef<Operand> Defs,
                      ArrayRef<Operand> Sources) {
  Inst *New = MF.create(Op, Defs, Sources);
  New->Location = Location;
  MF.Blocks.back().Insts.push_back(New);
  ++Clock;
  if (ExecCopy.isReg() && (Op == Opcode::INLINE_ASM || MF.writesExec(*New)))
    ExecCopy = {};
  if (Op != Opcode::COPY) {
    const InstrInfo &Info = Machine.info(Op);
    if (Info.Writes & state::UsesScc || Info.is(trait::SideEffects))
      InScc = 0;
    if (Info.is(trait::IsCall) || Op == Opcode::INLINE_ASM)
      InM0 = {};
    if (Info.is(trait::IsCall)) {
      LastCall = BlockStart = ++Clock;
      ExecCopy = {};
    }
  }
  return New;
}

Operand Emitter::newMask() {
  Operand Mask = MF.newRegister(Bank::Scalar, Machine.maskSize());
  MF.Registers.back().IsMask = true;
  return Mask;
}

Operand Emitter::newResult(const OperandInfo &Info) {
  if (Info.Type == OperandType::LaneMask)
    return newMask();
  return MF.newRegister(Info.accepts(accept::Vgpr)   ? Bank::Vector
                        : Info.accepts(accept::Agpr) ? Bank::Accumulator
                                                     : Bank::Scalar,
                        Machine.sizeOf(Info));
}

void Emitter::copy(Operand To, Operand From) {
  if (To == Operand::phys(reg::M0) && std::exchange(InM0, From) == From &&
      !From.isPhys())
    return;
  // Only the scalar unit can write M0.
  if (To == Operand::phys(reg::M0) && From.isReg() && !isScalar(From))
    From = inBank(Bank::Scalar, From);
  if (MF.bankOf(To) == Bank::Accumulator) {
    const bool Moves = From.isReg() && MF.bankOf(From) == Bank::Accumulator &&
                       Machine.has(Job::AgprMove);
    if (!Moves && !Target::isInlineConstant(From, OperandType::B32))
      From = inBank(Bank::Vector, From);
  }
  if (!isScalar(To) || !From.isReg() || isScalar(From)) {
    append(Opcode::COPY, To, From);
    return;
  }
  From = inBank(Bank::Vector, From);
  for (unsigned Word = 0; Word != To.Size; ++Word)
    append(Job::ReadFirstLane, To.slice(Word), From.slice(Word));
}

void Emitter::copyConstant(Operand To, uint64_t Value) {
  if (To.Size == 1 || isInt<32>(int64_t(Value)))
    return copy(To, Operand::imm(Value, To.Size));
  copy(To.slice(0), Operand::imm(Value));
  copy(To.slice(1), Operand::imm(Value >> 32));
}

static uint64_t keyOf(Operand Register) {
  return uint64_t(Register.Value) << 8 | Register.Offset;
}

Emitter::Copy &Emitter::entryFor(Bank File, uint64_t Key) {
  return Copies[(Key + unsigned(File)) * 0x9e3779b97f4a7c15 >> 56];
}

/// Whether a scalar register has had to give way lately, or has made another do
/// so. It is then the one to copy, as a row of a uniform matrix meets each
/// column.
bool Emitter::hasContended(Operand Scalar) {
  Copy &Entry = entryFor(Bank::Vector, keyOf(Scalar));
  if (Entry.Key == keyOf(Scalar) && !Entry.IsConstant && isRecent(Entry))
    return true;
  if (Entry.Held.isNone() || !isRecent(Entry))
    Entry = {keyOf(Scalar), {}, Clock};
  return false;
}

bool Emitter::isRecent(const Copy &Entry) const {
  // Scalar constants cost no occupancy, and are not stored if they are spilled.
  if (Entry.IsConstant && isScalar(Entry.Held))
    return Scope < Entry.ScopeEnd && Entry.LastUse > LastCall &&
           Clock - Entry.LastUse <= ConstantLifetime;
  return Entry.LastUse >= BlockStart && Clock - Entry.LastUse <= CopyLifetime;
}

Operand Emitter::cachedCopy(Bank File, unsigned Size, uint64_t Constant,
                            Operand Register) {
  const uint64_t Key = Register.isNone() ? Constant : keyOf(Register);
  Copy &Entry = entryFor(File, Key);
  if (Entry.Key != Key || Entry.IsConstant != Register.isNone() ||
      !isRecent(Entry) || Entry.Held.Size != Size ||
      MF.bankOf(Entry.Held) != File) {
    Operand Held = MF.newRegister(File, Size);
    if (Register.isNone())
      copyConstant(Held, Constant);
    else
      copy(Held, Register);
    Entry = {Key, Held, Clock, ScopeEnd, Register.isNone()};
    if (Entry.IsConstant && File == Bank::Scalar)
      MF.Constants.push_back({Constant, Held, currentBlock()});
  }
  Entry.LastUse = Clock;
  return Entry.Held;
}

Operand Emitter::inBank(Bank File, Operand Value) {
  if (Value.isReg() && MF.bankOf(Value) == File)
    return Value;
  const uint16_t Mods = std::exchange(Value.Mods, 0);
  Operand Held;
  if (Value.isImm()) {
    Held = cachedCopy(File, Value.Size, Value.imm64(), {});
  } else if (Value.isVirt()) {
    Held = cachedCopy(File, Value.Size, 0, Value);
  } else {
    Held = MF.newRegister(File, Value.Size);
    copy(Held, Value);
  }
  Held.Mods = Mods;
  return Held;
}

Operand Emitter::constant(uint64_t Value, unsigned Size) {
  if (Size == 1 || isInt<32>(int64_t(Value)))
    return Operand::imm(Value, Size);
  if (!uint32_t(Value))
    return Operand::make(OperandKind::ImmHi, Value >> 32, 2);
  return cachedCopy(Bank::Scalar, 2, Value, {});
}

Operand Emitter::part(Operand Whole, unsigned First, unsigned Size) {
  Operand Part = Whole.slice(First, Size);
  if (isAligned(Part))
    return Part;
  Operand Moved = MF.newRegister(MF.bankOf(Part), Size);
  copy(Moved, Part);
  return Moved;
}

/// Fits the sources of one instruction. The vector unit reads only so many
/// scalar registers and literals at once, and any instruction has one literal.
class Emitter::Legaliser {
public:
  Legaliser(Emitter &Out, const InstrInfo &Info,
            MutableArrayRef<Operand> Sources)
      : Out(Out), Info(Info), Sources(Sources),
        BusLimit(Info.RunsOn == Unit::VALU ? Info.ConstantBus : UINT8_MAX) {}

  void run(ArrayRef<Operand> Defs, bool ShortFormAllowed) {
    // Masks have no other place, and a wide copy is dearer than a narrow one.
    for (unsigned Index = Sources.size(); Index--;)
      if (describe(Index).Type == OperandType::LaneMask)
        fit(Index, Defs, false);
    if (BusLimit == 1 && !NumOnBus)
      settleContention();
    for (unsigned Size : {2, 1})
      for (auto [Index, Source] : enumerate(Sources))
        if ((Source.Size > 1) == (Size > 1) &&
            describe(Index).Type != OperandType::LaneMask)
          fit(Index, Defs, ShortFormAllowed && Index == 0);
  }

private:
  const OperandInfo &describe(unsigned Index) const {
    return Info.source(Index);
  }

  /// Of two scalar factors, the later would be copied.
  void settleContention() {
    if (Sources.size() < 2 || Sources[0].Size != Sources[1].Size)
      return;
    for (unsigned Index : {0, 1})
      if (!Sources[Index].isVirt() || !Out.isScalar(Sources[Index]) ||
          !describe(Index).accepts(accept::Vgpr) ||
          !describe(Index).accepts(accept::Sgpr))
        return;
    if (keyOf(Sources[0]) != keyOf(Sources[1]) &&
        !Out.hasContended(Sources[1]) && Out.hasContended(Sources[0]))
      Sources[0] = Out.inBank(Bank::Vector, Sources[0]);
  }

  bool takeBus(Operand Source) {
    Source.Mods = 0;
    if (is_contained(ArrayRef(OnBus, NumOnBus), Source))
      return true;
    if (NumOnBus == BusLimit || (Source.isImm() && HasLiteral))
      return false;
    HasLiteral |= Source.isImm();
    OnBus[NumOnBus++] = Source;
    return true;
  }

  bool constantFits(Operand Source, const OperandInfo &Wanted,
                    bool MayBeLiteral) {
    unsigned Classes = Target::classifyConstant(Source, Wanted.Type);
    if (Classes & Wanted.Accepts & accept::Inline)
      return true;
    // The encoding that selects bytes and words has no room for a literal.
    const auto Selects = [](Operand Each) {
      return Each.Mods & mod::SelectMask;
    };
    return Classes & accept::Literal && none_of(Sources, Selects) &&
           (MayBeLiteral || Wanted.accepts(accept::Literal)) && takeBus(Source);
  }

  void fit(unsigned Index, ArrayRef<Operand> Defs, bool MayBeLiteral) {
    Operand &Source = Sources[Index];
    const OperandInfo &Wanted = describe(Index);
    if ((!Source.isReg() && !Source.isImm()) || Wanted.accepts(accept::Bits))
      return;
    const bool IsTied = Wanted.isTied() && Defs[Wanted.TiedTo].isReg();
    if (IsTied && Wanted.Type == OperandType::Tuple && Source.isImm() &&
        constantFits(Source, Wanted, false))
      return;
    if (IsTied || Wanted.Fixed != OperandInfo::NotFixed) {
      Operand Held =
          IsTied ? Defs[Wanted.TiedTo]
                 : Out.MF.newRegister(Bank::Scalar, Source.Size, Wanted.Fixed);
      Out.copy(Held, Source);
      Source = Held;
      if (!IsTied)
        takeBus(Held);
      return;
    }
    if (Source.isImm() && constantFits(Source, Wanted, MayBeLiteral))
      return;
    const bool Repeats =
        Source.isImm() && std::exchange(LastConstant, Source) == Source;
    if (Source.isPhys() && Source.Value == reg::M0 &&
        Info.is(trait::SelectsLane))
      return;
    const Bank Lanes =
        Wanted.accepts(accept::Vgpr) ? Bank::Vector : Bank::Accumulator;
    const bool TakesLanes = Wanted.accepts(accept::Vgpr | accept::Agpr);
    if (Source.isReg() && !Out.isScalar(Source) && TakesLanes) {
      if (!Wanted.accepts(Out.isVector(Source) ? accept::Vgpr : accept::Agpr))
        Source = Out.inBank(Lanes, Source);
      return;
    }
    if (Wanted.accepts(accept::Sgpr | accept::Vcc) &&
        (!TakesLanes || !Source.isImm() || Repeats || NumOnBus < BusLimit)) {
      Source = Out.inBank(Bank::Scalar, Source);
      if (takeBus(Source) || !TakesLanes)
        return;
    }
    Source = Out.inBank(Lanes, Source);
  }

  Emitter &Out;
  const InstrInfo &Info;
  MutableArrayRef<Operand> Sources;
  const unsigned BusLimit;
  Operand OnBus[16], LastConstant;
  unsigned NumOnBus = 0;
  bool HasLiteral = false;
};

/// A constant takes its modifiers into its own bits.
static void applyModifiers(Operand &Constant, OperandType Type) {
  const bool IsWide = Type == OperandType::F64;
  if ((Type != OperandType::F16 && Type != OperandType::F32 && !IsWide) ||
      (IsWide && Constant.Kind != OperandKind::ImmHi))
    return;
  const uint32_t Sign = Type == OperandType::F16 ? 0x8000 : 0x80000000;
  if (Constant.Mods & mod::Abs)
    Constant.Value &= ~Sign;
  if (Constant.Mods & mod::Neg)
    Constant.Value ^= Sign;
  Constant.Mods &= ~(mod::Abs | mod::Neg);
}

/// Whether a short encoding has a place for the one constant among three
/// sources, as that of v_madak has, where the general encoding has none.
bool Emitter::fitsFormWithConstant(const InstrInfo &Info,
                                   ArrayRef<Operand> Sources) const {
  if (Sources.size() != 3 || Info.NumDefs != 1 || !Info.is(trait::Commutes) ||
      count_if(Sources, [&](Operand Each) { return isVector(Each); }) != 2)
    return false;
  const size_t Index =
      find_if(Sources, std::mem_fn(&Operand::isImm)) - Sources.begin();
  if (Index == Sources.size() || Sources[Index].Size != 1)
    return false;
  const unsigned Place = Info.NumDefs + std::max<size_t>(Index, 1);
  return any_of(formsOf(Info), [&](const Form &Each) {
    return Each.Slot == DualSlot::None &&
           (Each.operand(Place).Accepts & (accept::Literal | accept::Vgpr)) ==
               accept::Literal;
  });
}

Inst *Emitter::emit(Opcode Op, ArrayRef<Operand> Defs, ArrayRef<Operand> Given,
                    uint32_t Flags) {
  SmallVector<Operand, 8> Sources;
  appendFew(Sources, Given);
  const InstrInfo *Info = &Machine.info(Op);
  bool AllFit = true, HasModifiers = Flags;
  for (auto [Index, Source] : enumerate(Sources)) {
    const OperandInfo &Wanted = Info->source(Index);
    if (Source.isImm() && Source.Mods)
      applyModifiers(Source, Wanted.Type);
    HasModifiers |= Source.Mods != 0;
    AllFit &=
        isVector(Source) && Wanted.accepts(accept::Vgpr) && !Wanted.isTied();
  }
  if (!AllFit) {
    bool Short = Info->ShortFormTakesLiteral && !HasModifiers;
    if (Short && Sources.size() > 1 && !isVector(Sources[1])) {
      Short = Info->CanSwap && isVector(Sources[0]) && Sources[1].isImm() &&
              Machine.has(Info->Swapped) &&
              Machine.info(Info->Swapped).ShortFormTakesLiteral;
      if (Short) {
        std::swap(Sources[0], Sources[1]);
        Info = &Machine.info(Op = Info->Swapped);
      }
    }
    if (HasModifiers || !fitsFormWithConstant(*Info, Sources))
      Legaliser(*this, *Info, Sources).run(Defs, Short);
  }
  if (Info->is(trait::BoundedByM0))
    copy(Operand::phys(reg::M0), Operand::imm(-1));
  Inst *New = append(Op, Defs, Sources);
  New->Flags = Flags;
  return New;
}

Operand Emitter::compute(Job What, ArrayRef<Operand> Sources) {
  const Opcode Op = Machine.opcode(What);
  Operand Result = newResult(Machine.info(Op).operand(0));
  emit(Op, Result, Sources);
  return Result;
}

} // namespace gfxgen
