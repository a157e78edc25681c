#include "Machine/Match.h"

#include "llvm/Support/MathExtras.h"

namespace gfxgen {
namespace {

unsigned classifyPhysical(unsigned Number) {
  if (Number >= reg::A0)
    return accept::Agpr;
  if (Number >= reg::V0)
    return accept::Vgpr |
           (Number % hw::VgprsInPage < 128 ? accept::LowVgpr : 0);
  return accept::Sgpr | (Number == reg::VCC ? accept::Vcc : 0);
}

unsigned classifyVirtual(const VirtualRegister &Reg) {
  if (Reg.Fixed != VirtualRegister::Anywhere)
    return classifyPhysical(Reg.Fixed);
  return classifyPhysical(Reg.File == Bank::Scalar   ? reg::S0
                          : Reg.File == Bank::Vector ? reg::V0
                                                     : reg::A0);
}

MatchedOperand describe(const MachineFunction &MF, Operand Op,
                        const OperandInfo &Info) {
  if (Op.isPhys()) {
    uint16_t Classes = classifyPhysical(Op.Value);
    if (Op.Value >= reg::V0)
      return {Op, Classes, uint16_t(256 | (Op.Value & 255))};
    uint8_t Code = MF.Machine.scalarCode(Op.Value);
    return {Op, Code == Target::NoCode ? uint16_t(0) : Classes, Code};
  }
  if (Op.isImm() && Info.Type != OperandType::Immediate)
    if (std::optional<uint8_t> Code = Target::inlineCode(Op, Info.Type))
      return {Op, accept::Inline, *Code};
  return {Op, uint16_t(classify(MF, Op, Info)), MatchedOperand::LiteralCode};
}

} // namespace

unsigned classify(const MachineFunction &MF, Operand Op,
                  const OperandInfo &Info) {
  switch (Op.Kind) {
  case OperandKind::None:
    return accept::Absent;
  case OperandKind::Virt:
    return classifyVirtual(MF.Registers[Op.Value]) |
           (Info.Fixed == reg::VCC ? accept::Vcc : 0);
  case OperandKind::Phys:
    return classifyPhysical(Op.Value);
  case OperandKind::Block:
    return accept::Label;
  case OperandKind::Symbol:
    return accept::Literal;
  default:
    // A branch may also be given its distance.
    return Target::classifyConstant(Op, Info.Type) |
           (Info.Accepts & accept::Label);
  }
}

Match::Match(const MachineFunction &MF, const Inst &I)
    : Info(&MF.Machine.info(I.Op)), Flags(I.Flags & ~flag::PairedWithNext) {
  unsigned Count = Info->NumOperands + Info->NumOptional;
  // A call has further results before its sources.
  unsigned Skipped = I.NumDefs - Info->NumDefs;
  for (unsigned Index = 0; Index != Count; ++Index) {
    unsigned At = Index < Info->NumDefs ? Index : Index + Skipped;
    Operands[Index] = describe(MF, At < I.NumOperands ? I[At] : Operand(),
                               Info->operand(Index));
  }
}

bool Match::tryForm(const Form &F) {
  if (Flags & ~F.Flags)
    return false;
  const Operand *Trailing = nullptr;
  for (unsigned Index = 0; Index != F.NumOperands; ++Index) {
    const FormOperand &Place = F.operand(Index);
    const MatchedOperand &Given = Operands[Index];
    unsigned Common = Given.Classes & Place.Accepts;
    if (!Common || (Given.Op.Mods & ~Place.Mods))
      return false;
    if (Common & accept::Literal)
      Trailing = &Given.Op;
    if (Place.SameAs == NoOperand || Given.Op.isNone() ||
        (Given.Op.isImm() && Info->operand(Index).Type == OperandType::Tuple))
      continue;
    // The allocator has yet to honour a tie between virtual registers.
    Operand Result = Operands[Place.SameAs].Op;
    bool Pending = Result.isVirt() || Given.Op.isVirt();
    if (Pending ? !Info->operand(Index).isTied()
                : !Result.isNone() && Result.Value != Given.Op.Value)
      return false;
  }
  Chosen = &F;
  Literal = Trailing;
  return true;
}

bool Match::tryForms(DualSlot Slot, unsigned MaxBytes, unsigned MinBytes) {
  for (const Form &F : formsOf(*Info))
    if (F.Slot == Slot && F.Bytes <= MaxBytes && F.Bytes >= MinBytes &&
        tryForm(F))
      return true;
  return false;
}

void Match::exchangeSources(const InstrInfo &Mirror) {
  std::swap(Operands[Info->NumDefs], Operands[Info->NumDefs + 1]);
  Info = &Mirror;
}

bool Match::choose(const Target &T) {
  constexpr unsigned AnyLength = 4 * Form::MaxWords;
  bool Found = tryForms(DualSlot::None, AnyLength);
  if (!Info->CanSwap || (Found && bytes() == 4))
    return Found;
  const InstrInfo &Own = *Info;
  const Form *OwnForm = Chosen;
  unsigned OwnBytes = Found ? bytes() : AnyLength + 8;
  exchangeSources(T.info(Own.Swapped));
  if (tryForms(DualSlot::None, OwnBytes - 4) && bytes() < OwnBytes)
    return true;
  exchangeSources(Own);
  return Found && tryForm(*OwnForm);
}

bool Match::chooseHalf(const Target &T, DualSlot Slot, unsigned Bytes) {
  if (tryForms(Slot, Bytes, Bytes))
    return true;
  if (!Info->CanSwap)
    return false;
  exchangeSources(T.info(Info->Swapped));
  return tryForms(Slot, Bytes, Bytes);
}

bool Match::mirrorHalf(const Target &T) {
  if (!Info->CanSwap)
    return false;
  const InstrInfo &Own = *Info;
  exchangeSources(T.info(Own.Swapped));
  if (tryForms(Chosen->Slot, Chosen->Bytes, Chosen->Bytes))
    return true;
  exchangeSources(Own);
  return false;
}

std::optional<PageChoice> Match::pages(PageChoice Others) const {
  for (unsigned Index = 0; Index != Chosen->NumOperands; ++Index) {
    const unsigned Place = Chosen->operand(Index).Page;
    if (!(Operands[Index].Classes & accept::Vgpr) ||
        Place == FormOperand::NoField)
      continue;
    const unsigned Page =
        (Operands[Index].Op.Value - reg::V0) / hw::VgprsInPage;
    if (Place == FormOperand::Unpaged) {
      if (Page)
        return std::nullopt;
      continue;
    }
    const unsigned Shift = Place * hw::BitsOfPage;
    const uint32_t Field = llvm::maskTrailingOnes<uint32_t>(hw::BitsOfPage)
                           << Shift;
    if ((Others.Pages ^ Page << Shift) & Others.Fields & Field)
      return std::nullopt;
    Others.Pages |= Page << Shift;
    Others.Fields |= Field;
  }
  return Others;
}

bool isReadAfterMaskResult(const MachineFunction &MF, const Inst &I,
                           unsigned Index) {
  const Target &T = MF.Machine;
  if (!runsInTwoPasses(T))
    return false;
  const InstrInfo &Info = T.info(I.Op);
  return Info.RunsOn == Unit::VALU && Info.NumDefs && Index >= Info.NumDefs &&
         Index < Info.NumOperands && I[Index].isReg() &&
         MF.bankOf(I[Index]) == Bank::Scalar &&
         Info.operand(Index).Name != Role::MaskIn &&
         Info.operand(Info.NumDefs - 1).Name == Role::MaskOut &&
         I[Info.NumDefs - 1].isReg();
}

} // namespace gfxgen
