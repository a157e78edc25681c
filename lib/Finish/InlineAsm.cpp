// Expands inline assembly. Where it maps to records, waits and hazards treat it
// as any other code; otherwise they assume the worst of its bytes.

#include "Finish/AsmTemplate.h"
#include "Finish/Assembler.h"
#include "Finish/Finish.h"
#include "Machine/Syntax.h"
#include "Support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gfxgen {
namespace {

Error printArgument(raw_ostream &OS, StringRef Reference,
                    ArrayRef<Operand> Arguments) {
  auto [Number, Modifier] = Reference.split(':');
  // Each statement is assembled alone, so any number is unique.
  if (Number.empty() && is_contained({"uid", "comment", "private"}, Modifier)) {
    OS << (Modifier == "uid" ? "0" : Modifier == "comment" ? ";" : ".L");
    return Error::success();
  }
  size_t Index;
  if (Number.getAsInteger(10, Index) || Index >= Arguments.size())
    return createStringError("it has no operand '$" + Reference + "'");
  Operand Op = Arguments[Index];
  if (Op.isPhys() && (Modifier.empty() || Modifier == "r"))
    printRegister(OS, Op.Value, Op.Size);
  else if (Op.isImm() && is_contained({"", "c", "r", "n"}, Modifier))
    OS << int64_t(Modifier == "n" ? -Op.imm64() : Op.imm64());
  else
    return createStringError("the operand '$" + Reference +
                             "' is not a plain register or number");
  return Error::success();
}

/// The text with its operands written in.
Expected<std::string> substitute(StringRef Text, ArrayRef<Operand> Arguments) {
  std::string Result;
  raw_string_ostream OS(Result);
  for (size_t At; (At = Text.find('$')) != StringRef::npos;) {
    OS << Text.take_front(At);
    Text = Text.drop_front(At + 1);
    StringRef Reference;
    if (Text.consume_front("$")) {
      OS << '$';
      continue;
    }
    if (Text.consume_front("{")) {
      std::tie(Reference, Text) = Text.split('}');
    } else {
      Reference = Text.take_front(Text.find_first_not_of("0123456789"));
      Text = Text.drop_front(Reference.size());
    }
    if (Error Failure = printArgument(OS, Reference, Arguments))
      return Failure;
  }
  OS << Text << '\n';
  return Result;
}

/// A label that some statement of the function defines.
struct SharedLabel {
  uint32_t Index;
  unsigned Definitions = 0;
  bool IsShared = false; ///< Another statement has its name in it,
  bool IsTarget = false; ///< and branches to it.
};

bool isInName(char Letter) {
  return isAlnum(Letter) || Letter == '_' || Letter == '.';
}

/// The named labels at the starts of its lines.
SmallVector<StringRef, 2> labelsOf(StringRef Text) {
  SmallVector<StringRef, 2> Labels;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim();
    const StringRef Name = Line.take_while(isInName);
    if (!Name.empty() && !isDigit(Name[0]) &&
        Line.drop_front(Name.size()).ltrim().starts_with(":"))
      Labels.push_back(Name);
  }
  return Labels;
}

/// The words of the text that are among Labels, but not among Own.
SmallVector<StringRef, 2> mentionedIn(StringRef Text,
                                      const StringMap<SharedLabel> &Labels,
                                      ArrayRef<StringRef> Own) {
  SmallVector<StringRef, 2> Found;
  while (!Labels.empty() && !(Text = Text.drop_until(isInName)).empty()) {
    const StringRef Name = Text.take_while(isInName);
    Text = Text.drop_front(Name.size());
    if (Labels.contains(Name) && !is_contained(Own, Name) &&
        !is_contained(Found, Name))
      Found.push_back(Name);
  }
  return Found;
}

class Expander {
public:
  explicit Expander(MachineFunction &MF);
  Error expand(const Inst &Asm, std::vector<Inst *> &Out);
  Error checkLabels() const;

private:
  Expected<AsmObject> assembleInOrder(AsmSource Source);
  Expected<AssembledCode> link(const AsmObject &Object,
                               const AsmSource &Source);
  Error addBytes(const Inst &Asm, const AsmTemplate &Template,
                 ArrayRef<Operand> Arguments, std::vector<Inst *> &Out);

  MachineFunction &MF;
  StringMap<AsmTemplate> Templates;
  StringMap<AsmObject> Assembled; ///< Since the last definition.
  StringMap<SharedLabel> Labels;
  std::string OwnDefinitions;
};

Expander::Expander(MachineFunction &MF) : MF(MF) {
  for (StringRef Text : MF.AsmTexts)
    if (Text.contains(':'))
      for (StringRef Name : labelsOf(Text))
        Labels.try_emplace(Name, SharedLabel{Labels.size()});
  if (!Labels.empty())
    for (StringRef Text : MF.AsmTexts)
      for (StringRef Name : mentionedIn(Text, Labels, labelsOf(Text)))
        Labels[Name].IsShared = true;
}

/// A statement that repeats an earlier macro or label stands on its own.
Expected<AsmObject> Expander::assembleInOrder(AsmSource Source) {
  const AsmScope *Scope = MF.Info.Assembly;
  const std::string Earlier =
      (Scope ? Scope->ModuleDefinitions +
                   Scope->Definitions.substr(0, MF.Info.EarlierAsm)
             : "") +
      OwnDefinitions;
  Source.Definitions = Earlier;
  Expected<AsmObject> Object = assemble(MF.Machine, Source);
  if (Object && definesForAssembler(Source.Text))
    (OwnDefinitions += '\n') += Source.Text;
  if (Object || Earlier.empty())
    return Object;
  Source.Definitions = {};
  Expected<AsmObject> Alone = assemble(MF.Machine, Source);
  if (!Alone) {
    consumeError(Alone.takeError());
    return Object;
  }
  consumeError(Object.takeError());
  return Alone;
}

Expected<AssembledCode> Expander::link(const AsmObject &Object,
                                       const AsmSource &Source) {
  AssembledCode Code{ArrayRef(Object.Words).copy(MF.Arena)};
  for (auto [Name, Word] : zip(Source.OwnLabels, Object.OwnLabels)) {
    Code.Labels.push_back({Word, Labels[Name].Index});
    ++Labels[Name].Definitions;
  }
  for (auto [Word, Other] : Object.Branches) {
    if (Other >= Source.OtherLabels.size())
      return createStringError(
          "a branch to another statement must name its label");
    SharedLabel &Label = Labels[Source.OtherLabels[Other]];
    Code.Branches.push_back({Word, Label.Index});
    Label.IsTarget = true;
  }
  for (const AsmObject::Address &Use : Object.Addresses) {
    if (!MF.Info.Assembly || !MF.Info.Assembly->Globals.contains(Use.Symbol))
      return createStringError("the module has no symbol '" + Use.Symbol + "'");
    const SymbolUse Symbol{MF.Info.Assembly->Globals.at(Use.Symbol), Use.Part,
                           Use.Addend};
    Code.Addresses.push_back({Use.Word, MF.symbol(Symbol).Value});
  }
  return Code;
}

Error Expander::checkLabels() const {
  for (const auto &[Name, Label] : Labels)
    if (Label.IsTarget && Label.Definitions != 1)
      return createStringError("bad inline assembly: the label '" + Name +
                               "' is defined " + Twine(Label.Definitions) +
                               " times in the code that can be reached");
  return Error::success();
}

Error Expander::addBytes(const Inst &Asm, const AsmTemplate &Template,
                         ArrayRef<Operand> Arguments,
                         std::vector<Inst *> &Out) {
  const StringRef Written = MF.AsmTexts[Asm.Extra];
  Expected<std::string> Text = substitute(Written, Arguments);
  if (!Text)
    return Text.takeError();
  SmallVector<StringRef, 2> Own = labelsOf(Written);
  const SmallVector<StringRef, 2> Others = mentionedIn(Written, Labels, Own);
  erase_if(Own, [&](StringRef Name) { return !Labels[Name].IsShared; });
  const AsmSource Source{*Text, {}, Own, Others};
  auto [Entry, IsNew] = Assembled.try_emplace(*Text);
  if (IsNew)
    if (Error Failure = assembleInOrder(Source).moveInto(Entry->second))
      return Failure;
  if (Error Failure =
          link(Entry->second, Source).moveInto(MF.RawCode.emplace_back()))
    return Failure;
  MF.RawCode.back().Hazards = Template.hazards();
  if (definesForAssembler(*Text))
    Assembled.clear();
  const bool IsPure = Asm.Memory.Invariant && Template.onlyComputes();
  Inst *Raw = MF.create(Opcode::RAW_CODE, {Asm.begin(), Asm.NumDefs},
                        {Asm.uses().data(), IsPure ? Asm.uses().size() : 0});
  Raw->Memory.Invariant = IsPure;
  Raw->Extra = MF.RawCode.size() - 1;
  Out.push_back(Raw);
  return Error::success();
}

Error Expander::expand(const Inst &Asm, std::vector<Inst *> &Out) {
  StringRef Text = MF.AsmTexts[Asm.Extra];
  const AsmTemplate &Template =
      Templates.try_emplace(Text, MF.Machine, Text).first->second;
  // The outputs, then the inputs; the results after the outputs are clobbers.
  SmallVector<Operand, 8> Arguments(Asm.begin(), Asm.begin() + Asm.Flags);
  append_range(Arguments, Asm.uses());
  size_t Start = Out.size();
  if (!Template.instantiate(MF, Arguments, Out))
    if (Error Failure = addBytes(Asm, Template, Arguments, Out))
      return errorAt(MF.Locations[Asm.Location],
                     "bad inline assembly: " + toString(std::move(Failure)));
  for (Inst *New : drop_begin(Out, Start))
    New->Location = Asm.Location;
  return Error::success();
}

} // namespace

Error expandInlineAsm(MachineFunction &MF) {
  if (MF.AsmTexts.empty())
    return Error::success();
  Expander Statements(MF);
  std::vector<Inst *> Insts;
  for (MachineBlock &Block : MF.Blocks) {
    Insts.clear();
    for (Inst *I : Block.Insts)
      if (I->Op != Opcode::INLINE_ASM)
        Insts.push_back(I);
      else if (Error Failure = Statements.expand(*I, Insts))
        return Failure;
    Block.Insts.swap(Insts);
  }
  return Statements.checkLabels();
}

} // namespace gfxgen
