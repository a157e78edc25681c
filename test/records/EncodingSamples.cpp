// Prints samples of every form of every instruction on a processor, each with
// its bytes, as `llvm-mc -show-encoding` would.
//
//   encoding-samples                 lists the processors and their wave sizes
//   encoding-samples CPU FEATURES    prints the samples

#include "Emit/Encode.h"
#include "Machine/Match.h"
#include "Machine/Verify.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

using namespace llvm;
using namespace gfxgen;

namespace {

/// The address dwords of an image instruction on a 3D image, from its name.
unsigned imageAddresses(StringRef Name) {
  if (Name.ends_with("RESINFO"))
    return 1;
  SmallVector<StringRef> Words;
  Name.split(Words, '_');
  unsigned Count = 3;
  for (StringRef Word : Words)
    if (Word == "D" || Word == "CD")
      Count += Name.ends_with("G16") ? 4 : 6;
    else if (is_contained({"C", "B", "L", "O", "CL", "MIP", "MSAA"}, Word))
      Count += Word != "MSAA";
  return Count;
}

class Sampler {
public:
  explicit Sampler(MachineFunction &MF) : MF(MF), T(MF.Machine) {}
  void sample(Opcode Op);
  void samplePairs();
  bool Complete = true;

private:
  Operand makeOperand(const InstrInfo &Info, const Form &F, unsigned Index,
                      unsigned Class) const;
  Inst *makeInst(Opcode Op, const Form &F) const;
  void fitImage(Inst &I, const Form &F) const;
  void vary(const Inst &Plain, const Form &F);
  void show(Inst *I, const Form &F);
  void show(ArrayRef<Inst *> Insts);

  MachineFunction &MF;
  const Target &T;
  std::set<std::string> Shown;
  std::set<const Form *> Covered;
};

uint32_t sampleNumber(Opcode Op, const Form &F, unsigned Index, Role Name) {
  switch (Name) {
  case Role::Dim:
    return StringRef(F.mnemonic()).contains("msaa") ? 6 : 2;
  case Role::DMask:
  case Role::BoundCtrl:
  case Role::Cbsz:
  case Role::Abid:
  case Role::Blgp:
    return 1;
  case Role::Attribute:
    return 0x55;
  case Role::Destination:
    return 13;
  default:
    break;
  }
  if (Op == Opcode::S_WAITCNT_DEPCTR)
    return 0xfffe;
  if (Op == Opcode::S_WAITCNT)
    return 0x0411;
  if (Op == Opcode::S_SET_VGPR_MSB)
    return 0x4185;
  if (Op == Opcode::S_DELAY_ALU)
    return 0x4b2;
  if (StringRef(F.mnemonic()).starts_with("s_sendmsg"))
    return StringRef(F.mnemonic()).contains("rtn") ? 131 : 9;
  if (StringRef(F.mnemonic()).contains("reg"))
    return 0x1901;
  // Otherwise the largest of these that fits.
  for (uint32_t Value : {0x5a5a5U, 0x5a5U, 0x115U, 0xa5U, 9U, 2U, 1U}) {
    bool Fits = all_of(F.fields(), [&](const Field &Part) {
      return Part.Operand != Index || fitsField(Part, Value);
    });
    // The assembler prints the larger numbers of these in another base.
    if (Fits && (Value < 64 || !StringRef(F.mnemonic()).starts_with("s_") ||
                 Name != Role::Imm))
      return Value;
  }
  return 0;
}

/// Each operand gets registers of its own, with varied bits in their numbers.
Operand Sampler::makeOperand(const InstrInfo &Info, const Form &F,
                             unsigned Index, unsigned Class) const {
  const OperandInfo &Place = Info.operand(Index);
  unsigned Size = T.sizeOf(Place);
  if (!Size && Info.is(trait::IsMatrix))
    Size = 256 / T.waveSize() * 2;
  if (!Size)
    Size = std::max<unsigned>(F.operand(Index).Size, 1);
  unsigned Step = Info.is(trait::IsMatrix) ? 34 : 14;
  unsigned Vector = Info.NumOptional ? 2 + 6 * Index : 6 + Step * Index;
  switch (Class) {
  case accept::Vgpr:
    return Operand::phys(reg::V0 + 128 + Vector % 112, Size);
  case accept::LowVgpr:
    return Operand::phys(reg::V0 + Vector % 128, Size);
  case accept::Agpr:
    return Operand::phys(reg::A0 + Vector, Size);
  case accept::Sgpr:
    return Operand::phys(
        (Size > 4 ? 68 : 84) - 16 * (Index % (Size > 4 ? 5 : 6)), Size);
  case accept::Vcc:
    return Operand::phys(reg::VCC, Size);
  case accept::Inline:
    return Operand::imm(Place.Type == OperandType::Tuple ? 0 : -3, Size);
  case accept::Literal:
    return Place.Type == OperandType::F64
               ? Operand::make(OperandKind::ImmHi, 0x40591234, 2)
               : Operand::imm(0x12345678, Size);
  case accept::Short:
    return Operand::imm(-0x1234);
  case accept::UShort:
    return Operand::imm(0x9234);
  case accept::Label:
    return Operand::imm(0x123);
  default:
    return {};
  }
}

/// Gives an image instruction as many data and address dwords as it must have.
void Sampler::fitImage(Inst &I, const Form &F) const {
  const InstrInfo &Info = T.info(I.Op);
  StringRef Name = Info.name();
  bool Gathers = Name.contains("GATHER") ||
                 (Name.contains("MSAA") && T.has(Feature::AddressTail));
  unsigned Data = Gathers ? 4 : 1;
  if (Info.is(trait::CompareSwap)) {
    Data = 2;
    I[Info.indexOf(Role::DMask)].Value = 3;
  }
  for (Role Which : {Role::Dst, Role::Data})
    if (int Index = Info.indexOf(Which); Index >= 0 && I[Index].isReg())
      I[Index].Size = Data;
  unsigned Left = imageAddresses(Name);
  Operand *Last = nullptr;
  for (unsigned Index = Info.NumOperands - 1; Index != I.NumOperands; ++Index)
    if (Left && (F.operand(Index).Accepts & accept::Vgpr)) {
      Last = &(I[Index] = makeOperand(Info, F, Index, accept::LowVgpr));
      --Left;
    } else {
      I[Index] = {};
    }
  if (Last == &I[Info.NumOperands - 1] || T.has(Feature::AddressTail))
    Last->Size += Left;
  else if (Left)
    *Last = Operand::imm(0); // This form has too few addresses.
}

Inst *Sampler::makeInst(Opcode Op, const Form &F) const {
  const InstrInfo &Info = T.info(Op);
  Inst *I = MF.allocate(Op, Info.NumDefs, F.NumOperands);
  for (unsigned Index = 0; Index != F.NumOperands; ++Index) {
    unsigned Accepts = F.operand(Index).Accepts;
    Role Name = Info.operand(Index).Name;
    if (Accepts & accept::Bits) {
      (*I)[Index] = Operand::imm(sampleNumber(Op, F, Index, Name));
      continue;
    }
    if (Name == Role::VAddr && Info.is(trait::IsBuffer) &&
        Info.RunsOn == Unit::VMEM)
      I->Flags |= flag::Offen;
    for (unsigned Class : {accept::LowVgpr, accept::Agpr, accept::Sgpr,
                           accept::Vcc, accept::Literal, accept::Inline,
                           accept::Short, accept::UShort, accept::Label})
      if ((Accepts & Class) && (*I)[Index].isNone())
        (*I)[Index] = makeOperand(Info, F, Index, Class);
  }
  // Only one scalar fits the narrowest constant bus.
  if (Op == Opcode::V_WRITELANE_B32)
    (*I)[2] = Operand::phys(reg::M0);
  if (Info.is(trait::IsImage))
    fitImage(*I, F);
  return I;
}

void Sampler::show(ArrayRef<Inst *> Insts) {
  MF.Blocks.assign(1, {Insts});
  EncodedFunction Code = cantFail(encodeFunction(MF, TextKind::Assembly));
  if (!Shown.insert(Code.Text).second)
    return;
  outs() << StringRef(Code.Text).rtrim() << " ; encoding: [";
  interleave(
      Code.Bytes, outs(), [](uint8_t Byte) { outs() << format_hex(Byte, 4); },
      ",");
  outs() << "]\n";
}

/// Shows a sample that is legal, whichever form the encoder takes for it.
void Sampler::show(Inst *I, const Form &F) {
  for (unsigned Index = 0; Index != F.NumOperands; ++Index)
    if (unsigned Result = F.operand(Index).SameAs;
        Result != NoOperand && (*I)[Result].isReg()) {
      (*I)[Index] = (*I)[Result];
      (*I)[Index].Mods = 0;
    }
  if (findFault(MF, *I))
    return;
  if (Match(MF, *I).tryForm(F))
    Covered.insert(&F);
  show(I);
}

/// Changes one thing at a time: an operand's class, a modifier or a flag.
void Sampler::vary(const Inst &Plain, const Form &F) {
  const InstrInfo &Info = T.info(Plain.Op);
  auto With = [&](auto Change) {
    Inst *I = MF.create(Plain.Op, {Plain.begin(), Plain.NumDefs},
                        {Plain.uses().data(), Plain.uses().size()});
    I->Flags = Plain.Flags;
    Change(*I);
    show(I, F);
  };
  With([](Inst &) {});
  // With no vector register to put second, a long form is needed.
  if (Info.CanSwap)
    With([&](Inst &I) {
      for (unsigned Index : {Info.NumDefs + 0, Info.NumDefs + 1})
        I[Index] = makeOperand(Info, F, Index, accept::Inline);
    });
  for (unsigned Index = 0; Index != Info.NumOperands; ++Index) {
    const FormOperand &Place = F.operand(Index);
    Role Name = Info.operand(Index).Name;
    for (unsigned Class : {accept::Vgpr, accept::Agpr, accept::Sgpr,
                           accept::Inline, accept::Literal, accept::Absent})
      if (Place.Accepts & Class)
        With([&](Inst &I) {
          I[Index] = makeOperand(Info, F, Index, Class);
          if (I[Index].isReg() && Plain[Index].isReg())
            I[Index].Size = Plain[Index].Size;
          if (Name == Role::VAddr && Class == accept::Absent)
            I.Flags = 0;
        });
    for (unsigned Mod : {mod::Neg, mod::Abs, mod::NegHi, mod::LoFromHi,
                         mod::HiFromLo, mod::Sext, mod::Half, mod::SelectMask})
      if (Place.Mods & Mod)
        With([&](Inst &I) {
          I[Index].Mods = Mod == mod::SelectMask ? 6 << mod::SelectShift : Mod;
        });
  }
  // These change how many registers the operands have.
  uint32_t Resizing = flag::Idxen | flag::A16 | flag::Tfe;
  if (Info.is(trait::IsImage) && Plain[0].Size > 1)
    Resizing |= flag::D16;
  for (uint32_t Flags = F.Flags & ~Resizing; Flags; Flags &= Flags - 1)
    With([&](Inst &I) { I.Flags |= Flags & -Flags; });
}

void Sampler::sample(Opcode Op) {
  const InstrInfo &Info = T.info(Op);
  for (const Form &F : formsOf(Info))
    if (F.Slot == DualSlot::None)
      vary(*makeInst(Op, F), F);
  for (const Form &F : formsOf(Info))
    // An image instruction has too many or too few addresses for some forms.
    if (F.Slot == DualSlot::None && !Covered.contains(&F) &&
        !(Info.is(trait::IsImage) && any_of(formsOf(Info), [&](const Form &G) {
            return Covered.contains(&G);
          }))) {
      errs() << "no sample of " << Info.name() << " as " << F.mnemonic()
             << '\n';
      Complete = false;
    }
}

/// Pairs each half of a dual instruction with a move.
void Sampler::samplePairs() {
  for (unsigned Op = 0; Op != NumOpcodes; ++Op)
    for (const Form &F : formsOf(T.info(Opcode(Op)))) {
      if (F.Slot == DualSlot::None)
        continue;
      Inst *Half = makeInst(Opcode(Op), F);
      if (F.operand(F.NumOperands - 1).SameAs != NoOperand)
        Half->operands().back() = (*Half)[0];
      // Only the longer encoding takes two even results.
      Inst *Move = MF.create(Opcode::V_MOV_B32,
                             Operand::phys(reg::V0 + (F.Bytes > 8 ? 200 : 201)),
                             Operand::phys(reg::V0 + 131));
      std::array Pair = {Half, Move};
      if (F.Slot == DualSlot::Y)
        std::swap(Pair[0], Pair[1]);
      Pair[0]->Flags |= flag::PairedWithNext;
      show(Pair);
    }
}

void listTargets() {
  for (const ProcessorInfo &P : tables::processors()) {
    if (!P.Features.has(Feature::OnlyWave32))
      outs() << P.name() << " +wavefrontsize64\n";
    if (P.Features.has(Feature::SupportsWave32))
      outs() << P.name() << " +wavefrontsize32\n";
  }
}

} // namespace

int main(int Argc, char **Argv) {
  if (Argc < 3) {
    listTargets();
    return 0;
  }
  Target T = ExitOnError("error: ")(Target::create(Argv[1], Argv[2]));
  const FunctionInfo Info{.Machine = &T, .Abi = findConvention(0)};
  MachineFunction MF{FunctionBase(Info)};
  Sampler S(MF);
  for (unsigned Op = 0; Op != NumOpcodes; ++Op)
    S.sample(Opcode(Op));
  if (T.waveSize() == 32)
    S.samplePairs();
  return !S.Complete;
}
