// Reads plain assembly by the syntax in the forms: mnemonics in any case,
// registers, integers, signs, and options that are a word or `word:number`. It
// reports no error; what it does not understand goes to LLVM's assembler.

#include "Finish/AsmTemplate.h"

#include "Machine/Match.h"
#include "Machine/Verify.h"
#include "Target/Dependencies.h"
#include "Target/Target.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxgen {
namespace {

StringRef withoutSuffix(StringRef Mnemonic) {
  for (StringRef Suffix : {"_e32", "_e64", "_sdwa", "_dpp"})
    Mnemonic.consume_back_insensitive(Suffix);
  return Mnemonic;
}

/// The text of a format for a value that it has no name for.
StringRef usualText(const Field &F) {
  return tables::Strings + tables::Formats[F.Format].Otherwise;
}

/// Whether leaving a field out means zero.
bool isSilentAtZero(const Field &F) {
  bool Named = false;
  for (const FormatPiece &Piece : tables::Formats[F.Format].pieces()) {
    if (Piece.appliesTo(0) && tables::Strings[Piece.Text])
      return false;
    Named |= Piece.appliesTo(0);
  }
  return Named || usualText(F).empty();
}

} // namespace

/// Makes an instruction of one line, in one form.
class AsmTemplate::Builder {
public:
  Builder(const Line &Text, ArrayRef<Operand> Arguments, const InstrInfo &Info,
          const Form &Shape, Inst &I)
      : Text(Text), Arguments(Arguments), Info(Info), Shape(Shape), I(I) {}
  bool build();

private:
  std::optional<Operand> resolve(const Value &V) const;
  bool isOmitted(const Field &F, bool HasResult) const;
  bool place(const Field &F, const Value &V);
  bool placeOperands();
  bool placeOption(const Field &F);

  const Line &Text;
  ArrayRef<Operand> Arguments;
  const InstrInfo &Info;
  const Form &Shape;
  Inst &I;
  size_t OptionsTaken = 0;
};

std::optional<Operand> AsmTemplate::Builder::resolve(const Value &V) const {
  if (V.Argument < 0)
    return V.Op;
  if (size_t(V.Argument) >= Arguments.size())
    return std::nullopt;
  Operand Result = Arguments[V.Argument];
  Result.Mods = V.Op.Mods;
  if (Result.isPhys() || (Result.Kind == OperandKind::Imm && !Result.Mods))
    return Result;
  return std::nullopt;
}

/// Whether the syntax leaves an absent operand out: an atomic's result, or what
/// the instruction never has.
bool AsmTemplate::Builder::isOmitted(const Field &F, bool HasResult) const {
  if (F.Kind != FieldKind::Code || !usualText(F).empty())
    return false;
  unsigned Accepts = Shape.operand(F.Operand).Accepts;
  return Accepts == accept::Absent ||
         ((Accepts & accept::Absent) && !HasResult);
}

bool AsmTemplate::Builder::place(const Field &F, const Value &V) {
  std::optional<Operand> Op = resolve(V);
  if (!Op)
    return false;
  if (F.Kind == FieldKind::Text)
    return Op->isNone() && usualText(F) == "off";
  if (Op->isNone() && usualText(F) != "off")
    return false;
  // A 16-bit field of a short form is sign-extended from what is written.
  if (Op->isImm() && F.Kind == FieldKind::Signed && F.Width == 16 &&
      isUInt<16>(Op->Value))
    Op->Value = int16_t(Op->Value);
  if (Op->isImm() && is16Bit(Info.operand(F.Operand).Type) &&
      !isInt<16>(int32_t(Op->Value)) && !isUInt<16>(Op->Value))
    return false;
  if (V.IsLarge && Info.operand(F.Operand).Sizes[1] > 1)
    return false;
  // An operand that the syntax names twice must be the same both times.
  if (!I[F.Operand].isNone() && I[F.Operand] != *Op)
    return false;
  I[F.Operand] = *Op;
  return true;
}

bool AsmTemplate::Builder::placeOperands() {
  auto IsWritten = [&](const Field &F, bool HasResult) {
    return F.Layout == FieldLayout::Positional && !isOmitted(F, HasResult);
  };
  bool HasResult = size_t(count_if(Shape.fields(), [&](const Field &F) {
                     return IsWritten(F, true);
                   })) == Text.Operands.size();
  ArrayRef<Value> Rest = Text.Operands;
  for (const Field &F : Shape.fields())
    if (IsWritten(F, HasResult) &&
        (Rest.empty() || !place(F, Rest.consume_front())))
      return false;
  return Rest.empty();
}

bool AsmTemplate::Builder::placeOption(const Field &F) {
  auto [Name, Number] = usualText(F).split(':');
  const Option *Given =
      find_if(Text.Options, [&](const Option &O) { return O.Name == Name; });
  bool IsGiven = Given != Text.Options.end();
  bool TakesNumber = Number.starts_with("{");
  if (IsGiven && (Given->Number.has_value() != TakesNumber ||
                  TakesNumber == Number.empty()))
    return false;
  OptionsTaken += IsGiven;
  switch (F.Kind) {
  case FieldKind::Flags:
    I.Flags |= IsGiven ? F.Value : 0;
    return IsGiven ? !TakesNumber : isSilentAtZero(F);
  case FieldKind::IsPresent:
    // Where the result replaces the data, only this option tells of it.
    if (int Data = Info.indexOf(Role::Data);
        IsGiven && Data >= 0 && Info.operand(Data).isTied())
      I[F.Operand] = I[Data];
    return IsGiven != I[F.Operand].isNone();
  case FieldKind::Text:
    return IsGiven;
  case FieldKind::Signed:
  case FieldKind::Unsigned:
    return IsGiven ? TakesNumber && place(F, *Given->Number)
                   : isSilentAtZero(F) && place(F, {Operand::imm(0)});
  default:
    return false;
  }
}

bool AsmTemplate::Builder::build() {
  if (!placeOperands())
    return false;
  for (const Field &F : Shape.fields())
    if (F.Layout == FieldLayout::Named && !placeOption(F))
      return false;
  for (auto [Index, Op] : enumerate(I.operands())) {
    unsigned Result = Shape.operand(Index).SameAs;
    if (Result != NoOperand && Op.isNone() &&
        (!Info.operand(Index).accepts(accept::Absent) ||
         I.Flags & (flag::Tfe | flag::Lwe)))
      Op = I[Result];
  }
  return OptionsTaken == Text.Options.size();
}

std::optional<AsmTemplate::Value> AsmTemplate::parseValue(StringRef Text) {
  if (int64_t Number; !Text.getAsInteger(0, Number)) {
    if (!isInt<32>(Number) && !isUInt<32>(Number))
      return std::nullopt;
    return Value{Operand::imm(Number), -1, Number > INT32_MAX};
  }
  if (Text == "off")
    return Value{};
  uint16_t Mods = Text.consume_front("-") ? mod::Neg : 0;
  if (Text.size() > 2 && Text.front() == '|' && Text.back() == '|') {
    Text = Text.drop_front().drop_back();
    Mods |= mod::Abs;
  }
  Value Result;
  if (Text.consume_front("$")) {
    uint8_t Index;
    if ((Text.consume_front("{") && !Text.consume_back("}")) ||
        Text.getAsInteger(10, Index))
      return std::nullopt;
    Result.Argument = Index;
  } else if (std::optional<Operand> Reg = parseRegister(Text)) {
    Result.Op = *Reg;
  } else {
    return std::nullopt;
  }
  Result.Op.Mods = Mods;
  return Result;
}

bool AsmTemplate::parseOperands(StringRef Text, Line &Result) {
  for (bool More = !Text.trim().empty(); More;) {
    auto [Word, Rest] = getToken(Text, " \t,");
    std::optional<Value> Op = parseValue(Word);
    if (!Op)
      return false;
    Result.Operands.push_back(*Op);
    Text = Rest.ltrim();
    More = Text.consume_front(",");
  }
  SmallVector<StringRef, 4> Words;
  SplitString(Text, Words);
  for (StringRef Word : Words) {
    auto [Name, Number] = Word.split(':');
    Result.Options.push_back({Name, parseValue(Number)});
    if (Name != Word && !Result.Options.back().Number)
      return false;
  }
  return true;
}

void AsmTemplate::findForms(const Target &T, StringRef Mnemonic, Line &Result) {
  Dependencies Table(T.processorIndex());
  StringRef Stem = withoutSuffix(Mnemonic);
  bool IsKnown = false;
  for (unsigned Index = 0; Index != NumOpcodes; ++Index) {
    auto Op = Opcode(Index);
    const InstrInfo &Info = T.info(Op);
    for (const Form &F : formsOf(Info)) {
      StringRef Own = F.mnemonic();
      if (!Own.starts_with_insensitive(Stem) ||
          withoutSuffix(Own).size() != Stem.size())
        continue;
      // Assembly does not say which registers an index reaches.
      if (Info.is(trait::IndexedByM0))
        continue;
      IsKnown = true;
      Hazards |= Table.of(Op).Starts;
      OnlyComputes &=
          (Info.RunsOn == Unit::VALU || Info.RunsOn == Unit::SALU) &&
          !Info.is(trait::SideEffects) && !(Info.Writes & state::UsesExec);
      // Code that jumps, or knows where it is, must keep its exact bytes.
      bool IsPlain = Info.RunsOn != Unit::Branch && !Info.is(trait::Variadic) &&
                     Op != Opcode::S_GETPC_B64 && Op != Opcode::S_CLAUSE &&
                     Op != T.opcode(Job::SetPages) &&
                     F.Slot == DualSlot::None && !F.NamesHalves;
      if (IsPlain && (Stem == Mnemonic || Own.equals_insensitive(Mnemonic)))
        Result.Candidates.emplace_back(Op, &F);
    }
  }
  OnlyComputes &= IsKnown;
  if (!IsKnown)
    Hazards = ~0ULL;
}

AsmTemplate::AsmTemplate(const Target &T, StringRef Text) {
  for (StringRef Statement : split(Text, '\n')) {
    auto [Mnemonic, Rest] =
        getToken(Statement.split(';').first.split("//").first);
    if (Mnemonic.empty())
      continue;
    Line &New = Lines.emplace_back();
    findForms(T, Mnemonic, New);
    IsUnderstood &= parseOperands(Rest.rtrim(), New);
  }
}

bool AsmTemplate::instantiate(MachineFunction &MF, ArrayRef<Operand> Arguments,
                              std::vector<Inst *> &Out) const {
  auto Append = [&](const Line &Text) {
    for (auto [Op, Shape] : Text.Candidates) {
      const InstrInfo &Info = MF.Machine.info(Op);
      Inst *I = MF.allocate(Op, Info.NumDefs, Info.NumOperands);
      if (Builder(Text, Arguments, Info, *Shape, *I).build() &&
          Match(MF, *I).tryForm(*Shape) && !findFault(MF, *I)) {
        Out.push_back(I);
        return true;
      }
    }
    return false;
  };
  size_t Start = Out.size();
  if (IsUnderstood && all_of(Lines, Append))
    return true;
  Out.resize(Start);
  return false;
}

} // namespace gfxgen
