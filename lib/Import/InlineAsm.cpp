#include "Import/InlineAsm.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {

/// Reads `{v7}`, `{s[4:7]}` or `{vcc}`.
static std::optional<Place> namedPlace(const Target &Machine, StringRef Name) {
  if (!Name.consume_front("{") || !Name.consume_back("}"))
    return std::nullopt;
  const std::optional<Operand> Named = Name.equals_insensitive("scc")
                                           ? Operand::phys(reg::SCC)
                                           : parseRegister(Name.lower());
  if (!Named)
    return std::nullopt;
  const Limits &Has = Machine.limits();
  const unsigned Last = Named->Value + Named->Size - 1;
  const Bank File = Last >= reg::A0   ? Bank::Accumulator
                    : Last >= reg::V0 ? Bank::Vector
                                      : Bank::Scalar;
  if (Last >= reg::A0    ? Last - reg::A0 >= Has.AddressableAgprs
      : Last >= reg::V0  ? Last - reg::V0 >= Has.AddressableVgprs
      : Last >= reg::VCC ? Machine.scalarCode(Last) == Target::NoCode
                         : Last >= Has.AddressableSgprs)
    return std::nullopt;
  return Place{
      .File = File, .Size = Named->Size, .Register = uint16_t(Named->Value)};
}

/// Whether a constraint allows a constant of Bits, whose elements have Width.
static bool allowsImmediate(StringRef Code, const APInt &Bits, unsigned Width) {
  const int64_t Value = Bits.getSExtValue();
  const auto IsInline = [](const APInt &Part) {
    const unsigned Width = Part.getBitWidth();
    const auto High = uint32_t(Part.getZExtValue() >> 32);
    const bool IsSmall = Part.sge(-16) && Part.sle(64);
    if (Width > 32 && Part.countr_zero() < 32)
      return IsSmall;
    return IsSmall || Target::isInlineConstant(
                          Width > 32 ? Operand::make(OperandKind::ImmHi, High)
                                     : Operand::imm(Part.getZExtValue()),
                          Width > 32    ? OperandType::F64
                          : Width == 32 ? OperandType::F32
                                        : OperandType::F16);
  };
  const bool IsSmall = Value >= -16 && Value <= 64;
  return StringSwitch<bool>(Code)
      .Cases({"i", "n", "DB"}, true)
      .Case("I", IsSmall)
      .Case("J", isInt<16>(Value))
      .Case("A", Bits.isSplat(Width) && IsInline(Bits.trunc(Width)))
      .Case("B", isInt<32>(Value))
      .Case("C", IsSmall || Bits.isIntN(32))
      .Case("DA", IsInline(Bits.sext(64).trunc(32)) &&
                      IsInline(Bits.sext(64).extractBits(32, 32)))
      .Default(false);
}

namespace {
/// What an operand holds.
struct AsmValue {
  unsigned Bits, ElementBits;
  std::optional<APInt> Constant;
};
} // namespace

/// The best place that one of the codes allows.
static std::optional<Place> placeFor(const Target &Machine,
                                     ArrayRef<std::string> Codes,
                                     const AsmValue &Held, bool IsOutput) {
  const auto Allows = [&](StringRef Code) { return is_contained(Codes, Code); };
  const unsigned Words = divideCeil(Held.Bits, 32);
  // A boolean is a lane mask in a scalar register.
  const auto SizeIn = [&](const Place &Where) {
    return Held.Bits == 1 && Where.File == Bank::Scalar &&
                   Where.Register != reg::SCC
               ? Machine.maskSize()
               : Words;
  };
  for (const std::string &Code : Codes) {
    if (Held.Constant &&
        allowsImmediate(Code, *Held.Constant, Held.ElementBits))
      return Place{.Size = uint8_t(Words), .IsImmediate = true};
    if (auto Named = namedPlace(Machine, Code);
        Named && Named->Size == SizeIn(*Named))
      return Named;
  }
  const bool Vector = Allows("v") || Allows("VA") || Allows("X");
  const bool Accumulator = Allows("a") && Machine.has(Feature::Accumulators);
  const bool Scalar = Allows("s") || Allows("r");
  if (!Words || Words > 32 || !(Vector || Accumulator || Scalar))
    return std::nullopt;
  Place Where;
  if (Scalar && Held.Bits == 1) {
    Where.File = Bank::Scalar;
  } else if (Accumulator && !Vector) {
    Where.File = Bank::Accumulator;
  } else if (Scalar && !(Vector && IsOutput)) {
    Where.File = Bank::Scalar;
    Where.VectorIfDivergent = Vector || Allows("r");
  }
  Where.Size = SizeIn(Where);
  return Where;
}

/// Leaves out the registers that an output names.
static void addClobber(Transfer &Plan, const Place &Where) {
  // Nothing may move across a change of EXEC.
  if (Where.isSpecial() && (Where.Register & ~1U) != reg::EXEC)
    return;
  bool Extends = false;
  for (unsigned Register :
       seq<unsigned>(Where.Register, Where.Register + Where.Size)) {
    const bool Free = none_of(Plan.Results, [&](const Place &Output) {
      return Register - Output.Register < Output.Size;
    });
    if (Free && Extends) {
      ++Plan.Clobbers.back().Size;
    } else if (Free) {
      Plan.Clobbers.push_back(Where);
      Plan.Clobbers.back().Register = Register;
      Plan.Clobbers.back().Size = 1;
    }
    Extends = Free;
  }
}

static bool isMask(const Type *Ty, const Place &Where) {
  return Ty->isIntegerTy(1) && Where.File == Bank::Scalar &&
         Where.Register != reg::SCC;
}

/// An indirect output is stored through one of the first arguments.
static SmallVector<Type *, 4>
outputTypes(const CallInst &Call, ArrayRef<InlineAsm::ConstraintInfo> All) {
  Type *Ty = Call.getType();
  SmallVector<Type *, 4> Types;
  unsigned Members = 0, Pointers = 0;
  for (const InlineAsm::ConstraintInfo &Constraint : All)
    if (Constraint.Type == InlineAsm::isOutput)
      Types.push_back(Constraint.isIndirect
                          ? Call.getParamElementType(Pointers++)
                      : Ty->isStructTy() ? Ty->getStructElementType(Members++)
                                         : Ty);
  return Types;
}

std::optional<Transfer>
AsmLowering::placeAsmOperands(const CallInst &Call,
                              ArrayRef<InlineAsm::ConstraintInfo> All,
                              size_t Alternative, std::string &Misfit) {
  const SmallVector<Type *, 4> Outputs = outputTypes(Call, All);
  const auto Describe = [&](Type *Ty) {
    return AsmValue{bitsOf(Ty) * numElements(Ty), bitsOf(Ty), std::nullopt};
  };
  Transfer Plan;
  unsigned NextArgument = 0;
  for (const InlineAsm::ConstraintInfo &Constraint : All) {
    const auto &Choices = Constraint.multipleAlternatives;
    const auto &Codes =
        Choices.empty()
            ? Constraint.Codes
            : Choices[std::min(Alternative, Choices.size() - 1)].Codes;
    const StringRef First = Codes.empty() ? StringRef() : Codes.front();
    if (Constraint.Type == InlineAsm::isClobber) {
      if (const std::optional<Place> Named = namedPlace(Machine, First))
        addClobber(Plan, *Named);
      continue;
    }
    std::optional<Place> Where;
    if (Constraint.Type == InlineAsm::isOutput) {
      NextArgument += Constraint.isIndirect;
      Where = placeFor(Machine, Codes, Describe(Outputs[Plan.Results.size()]),
                       true);
      Plan.Results.push_back(Where.value_or(Place()));
      Plan.Results.back().EarlyClobber = Constraint.isEarlyClobber;
    } else if (Constraint.Type == InlineAsm::isInput &&
               !Constraint.isIndirect) {
      Value *Given = Call.getArgOperand(NextArgument++);
      AsmValue Held = Describe(Given->getType());
      if (isa<ConstantData, ConstantVector>(Given) && Held.Bits - 1 < 64)
        if (const Node &Bits = G[B.tuple(wordsOf(Given))]; Bits.isConstant())
          Held.Constant = APInt(64, Bits.constant()).trunc(Held.Bits);
      if (unsigned Tied; !First.getAsInteger(10, Tied)) {
        Where = Plan.Results[Tied];
        Where->TiedTo = Tied;
      } else {
        Where = placeFor(Machine, Codes, Held, false);
      }
      Plan.Arguments.push_back(Where.value_or(Place()));
    }
    if (!Where) {
      Misfit = (Constraint.isIndirect ? "*" : "") + join(Codes, "");
      return std::nullopt;
    }
  }
  return Plan;
}

Refs AsmLowering::inlineAsm(const CallInst &Call) {
  const auto *Asm = cast<InlineAsm>(Call.getCalledOperand());
  // Drivers hide a value from LLVM's optimisers behind a comment. What that
  // guards against, moving an operation across a change of lanes, no pass does.
  if (StringRef Text = Asm->getAsmString();
      G.Info.Shader && Asm->getConstraintString() == "=v,0" &&
      Text.starts_with(";") && !Text.contains('\n') &&
      Call.getType() == Call.getArgOperand(0)->getType())
    return Refs(partsOf(Call.getArgOperand(0)));
  auto [Entry, IsNew] = Constraints.try_emplace(Asm);
  if (IsNew)
    Entry->second = Asm->ParseConstraints();

  // Of several alternatives, the best forces fewest values to be uniform.
  const auto Cost = [](const Transfer &Plan) {
    return count_if(Plan.Arguments, [](const Place &Where) {
      return Where.File == Bank::Scalar && !Where.VectorIfDivergent;
    });
  };
  size_t Alternatives = 1;
  for (const InlineAsm::ConstraintInfo &Constraint : Entry->second)
    Alternatives =
        std::max(Alternatives, Constraint.multipleAlternatives.size());
  std::optional<Transfer> Plan;
  std::string Misfit;
  for (size_t Index = 0; Index != Alternatives; ++Index)
    if (auto Other = placeAsmOperands(Call, Entry->second, Index, Misfit);
        Other && (!Plan || Cost(*Other) < Cost(*Plan)))
      Plan = std::move(Other);
  if (!Plan)
    return refuse("the inline assembly constraint '" + Misfit +
                      "' does not fit its operand",
                  Call.getType());

  Refs Args, Out;
  for (auto [Given, Where] :
       zip(drop_begin(Call.args(), Call.arg_size() - Plan->Arguments.size()),
           Plan->Arguments))
    Args.push_back(asmOperand(Given, Where));
  Plan->Index = G.AsmTexts.size();
  Plan->IsPure = !Asm->hasSideEffects() && !Call.getType()->isVoidTy() &&
                 !Asm->getConstraintString().contains('*') &&
                 !Asm->getConstraintString().contains("~{memory}") &&
                 !Asm->getConstraintString().contains("~{exec");
  G.AsmTexts.push_back(Asm->getAsmString());
  // A global is named with a modifier, as in `table@rel32@lo`.
  for (StringRef Rest = Asm->getAsmString(); Rest.contains('@');) {
    Rest = Rest.rsplit('@').first;
    const GlobalValue *Named = Call.getModule()->getNamedValue(
        Rest.substr(Rest.find_last_of(" \t\n,(+-") + 1));
    if (Named && Named->getAddressSpace() != addrspace::Lds)
      G.Symbols.push_back({symbolOf(*Named)});
  }
  for (const Place &Written : concat<Place>(Plan->Results, Plan->Clobbers))
    B.noteWrite(Written.Register);
  // Hand-written code often sets EXEC and does not list it as clobbered.
  if (Asm->hasSideEffects() && Asm->getAsmString().contains("exec"))
    B.noteWrite(reg::EXEC);
  const Refs Results = transfer(Op::inline_asm, std::move(*Plan), Args);
  unsigned Pointers = 0;
  for (auto [Result, Where, Output, Constraint] :
       zip(Results, G.Transfers.back().Results,
           outputTypes(Call, Entry->second), Entry->second)) {
    const Refs Held =
        isMask(Output, Where)
            ? Refs{B(Where.Size == 1 ? Op::lanes_in_i32 : Op::lanes_in_i64,
                     Result)}
            : fromWords(split(Result), Output);
    if (!Constraint.isIndirect) {
      append_range(Out, Held);
      continue;
    }
    const Value *To = Call.getArgOperand(Pointers++);
    if (bitsOf(To->getType()) > 64)
      return refuse("inline assembly cannot write through " +
                        spell(To->getType()),
                    Call.getType());
    Memory.storeValue(Memory.locate(scalarOf(To),
                                    To->getType()->getPointerAddressSpace(),
                                    Layout.getABITypeAlign(Output)),
                      Held, Output);
  }
  return Out;
}

Ref AsmLowering::asmOperand(const Value *Given, const Place &Where) {
  Type *Ty = Given->getType();
  if (isa<UndefValue>(Given) && Where.isSpecial() && Where.Register != reg::SCC)
    return B.undefined(Where.Size);
  if (isMask(Ty, Where))
    return ballot(scalarOf(Given), Machine.waveSize());
  if (Where.Register == reg::SCC)
    return Ints.compare(CmpInst::ICMP_NE, integerOf(Given),
                        Ints.constant(0, bitsOf(Ty)));
  Refs Words = Where.IsImmediate && Ty->isIntegerTy()
                   ? Ints.toWords(Ints.clean(integerOf(Given), bitsOf(Ty) > 1))
                   : wordsOf(Given);
  Words.resize(Where.Size, B.undefined(1));
  return B.tuple(Words);
}

} // namespace gfxgen
