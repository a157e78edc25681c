// Reads processors and instructions from their records.

#include "Model.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace gfxgen::gen {

Model::Model(const RecordKeeper &Records, ArrayRef<std::string> Only)
    : Records(Records), Formats(all("Format")) {
  struct Enumeration {
    StringRef Class;
    size_t Capacity;
  };
  for (auto [Class, Capacity] :
       {Enumeration{"Instruction", 65535}, Enumeration{"Feature", 128},
        Enumeration{"Role", 255}, Enumeration{"Unit", 32},
        Enumeration{"Trait", 64}, Enumeration{"State", 8},
        Enumeration{"Format", 65535}})
    for (auto [Index, Def] : enumerate(all(Class))) {
      if (Index == Capacity)
        PrintFatalError(Def, "the tables have room for " + Twine(Capacity) +
                                 " records of class " + Class);
      Indices[Def] = Index;
    }
  for (const Record *Def : all("Condition")) {
    if (Def->isSubClassOf("Instruction"))
      continue;
    if (ConditionBits.size() == Conditions().size())
      PrintFatalError(Def, "too many conditions");
    unsigned Bit = ConditionBits.size();
    ConditionBits[Def] = Bit;
  }
  readAmendments();
  readProcessors(Only);
  readInstructions();
  realize(*this, Instructions);
}

std::vector<const Record *> Model::all(StringRef Class) const {
  std::vector<const Record *> Result = Records.getAllDerivedDefinitions(Class);
  sort(Result, LessRecordByID());
  return Result;
}

Conditions Model::conditions(ArrayRef<const Record *> List) const {
  Conditions Result;
  for (const Record *Def : List) {
    auto Bit = ConditionBits.find(Def);
    if (Bit == ConditionBits.end())
      PrintFatalError(Def,
                      "only hazards and events can test for an instruction");
    Result.set(Bit->second);
  }
  return Result;
}

Requirement Model::requirement(const Record *Def) const {
  Requirement Result{conditions(Def->getValueAsListOfDefs("When"))};
  if (Def->getValue("Unless"))
    Result.Unless = conditions(listed(Def, "Unless"));
  return Result;
}

static void checkLimit(const Record *Where, const Record *Limit,
                       int64_t Value) {
  const int64_t Least = Limit->getValueAsInt("Least");
  int64_t Most = Limit->getValueAsInt("Most");
  if (const StringRef File = Limit->getValueAsString("OfFile"); !File.empty())
    Most = Limit->getRecords().getDef(File)->getValueAsInt("Size");
  if (Value < Least || Value > Most)
    PrintFatalError(Where, Limit->getName() + " must be from " + Twine(Least) +
                               " to " + Twine(Most) + ", not " + Twine(Value));
}

static void checkElfNumbers(ArrayRef<const Record *> Processors) {
  DenseMap<int64_t, const Record *> Taken;
  for (const Record *Def : Processors) {
    const int64_t Number = Def->getValueAsInt("Elf");
    if (Number < 1 || Number > UINT8_MAX)
      PrintFatalError(Def, "an ELF number must be from 1 to 255, not " +
                               Twine(Number));
    if (auto [Entry, IsNew] = Taken.try_emplace(Number, Def); !IsNew)
      PrintFatalError(Def, Def->getName() + " has the ELF number of " +
                               Entry->second->getName());
  }
}

void Model::applyDesign(const Record *Design, Processor &P) const {
  if (const Record *Base = Design->getValueAsOptionalDef("Base"))
    applyDesign(Base, P);
  if (const Record *Isa = Design->getValueAsOptionalDef("InstructionSet"))
    for (P.Isas.clear(); Isa; Isa = Isa->getValueAsOptionalDef("Base"))
      P.Isas.push_back(Isa);
  P.Has.set(ConditionBits.at(Design->getRecords().getDef("Everywhere")));
  for (const Record *Feature : Design->getValueAsListOfDefs("Remove")) {
    if (!has(P, Feature))
      PrintFatalError(Design, "removes " + Feature->getName() +
                                  ", which its base does not have");
    P.Has.reset(ConditionBits.at(Feature));
  }
  for (const Record *Feature : Design->getValueAsListOfDefs("Add")) {
    if (Feature->isSubClassOf("Mode"))
      PrintFatalError(Design, Feature->getName() +
                                  " is a mode; add the feature that it needs");
    P.Has.set(ConditionBits.at(Feature));
  }
  for (const Record *Is : Design->getValueAsListOfDefs("Limits")) {
    checkLimit(Design, Is->getValueAsDef("Which"), Is->getValueAsInt("Value"));
    P.Limits[Is->getValueAsDef("Which")] = Is->getValueAsInt("Value");
  }
}

void Model::readProcessors(ArrayRef<std::string> Only) {
  checkElfNumbers(all("Processor"));
  for (const Record *Limit : all("Limit"))
    checkLimit(Limit, Limit, Limit->getValueAsInt("Usual"));
  for (const Record *Def : all("Processor")) {
    Processor P{Def, Def->getName().str(), unsigned(Processors.size())};
    replace(P.Name, '_', '-');
    if (!Only.empty() && !is_contained(Only, P.Name))
      continue;
    for (const Record *Limit : Records.getAllDerivedDefinitions("Limit"))
      P.Limits[Limit] = Limit->getValueAsInt("Usual");
    applyDesign(Def, P);
    if (P.Isas.empty())
      PrintFatalError(Def, P.Name + " has no instruction set");
    for (auto [Part, Whole] :
         {std::pair("VgprGranule", "VgprFile"), {"LdsGranule", "LdsBytes"}})
      if (limit(P, Part) > limit(P, Whole))
        PrintFatalError(Def, Twine(Part) + " exceeds " + Whole);
    P.Has |= conditions(P.Isas);
    for (const Record *Isa : P.Isas)
      if (Isa->isSubClassOf("EarlierIsa") &&
          !Isa->getValueAsDef("Base")->isSubClassOf("EarlierIsa"))
        P.Has &= ~conditions(Isa->getValueAsDef("Base"));
    Processors.push_back(std::move(P));
  }
  for (const std::string &Name : Only)
    if (none_of(Processors, [&](const Processor &P) { return P.Name == Name; }))
      PrintFatalError("no record describes the processor '" + Name + "'");
}

Instruction Model::readInstruction(const Record *Def) const {
  Instruction I{Def, indexOf(Def)};
  I.Is = conditions(Def->getValueAsListOfDefs("Traits")) |
         conditions(Def->getValueAsListOfDefs("Kinds")) |
         conditions(
             {Def->getValueAsDef("RunsOn"), Def->getValueAsDef("Encodings")});
  I.Operands = Def->getValueAsListOfDefs("Results");
  I.NumDefs = I.Operands.size();
  I.NumOptional = Def->getValueAsListInit("Optional")->size();
  const auto Sources = Def->getValueAsListOfDefs("Sources");
  append_range(I.Operands, Sources);
  const auto Rank = [&](const Record *Operand) {
    const Record *Name = Operand->getValueAsDef("Name");
    return Name->isSubClassOf("MemoryRole")
               ? std::pair(0, ptrdiff_t(Name->getID()))
               : std::pair(1, find(Sources, Operand) - Sources.begin());
  };
  if (count_if(Sources, [&](auto *Each) { return !Rank(Each).first; }) > 1)
    std::ranges::sort(drop_begin(I.Operands, I.NumDefs), {}, Rank);
  append_range(I.Operands, Def->getValueAsListOfDefs("Optional"));
  for (const Record *Operand : I.Operands) {
    const Record *Type = Operand->getValueAsDef("Type");
    if (Type->getValueAsString("Reading").drop_front() == "16")
      I.Is |= conditions(Records.getDef("Has16BitOperand"));
    if (Type->getValueAsInt("Size") > 1)
      I.Is |= conditions(Records.getDef("Has64BitOperand"));
  }
  if (holds("Commutes", I.Is))
    I.Mirror = Def;
  return I;
}

void Model::readInstructions() {
  for (const Record *Def : all("Instruction"))
    Instructions.push_back(readInstruction(Def));
  for (const Record *Variant : all("Variant"))
    Instructions[indexOf(Variant->getValueAsDef("Of"))].Variants.push_back(
        Variant);
  for (const Record *Pair : all("Mirrors")) {
    Instruction &First = Instructions[indexOf(Pair->getValueAsDef("First"))];
    Instruction &Second = Instructions[indexOf(Pair->getValueAsDef("Second"))];
    if (First.Operands.size() != Second.Operands.size())
      PrintFatalError(Pair, "mirrors must have the same operands");
    First.Mirror = Second.Def;
    Second.Mirror = First.Def;
  }
  for (const Record *Row : all("NarrowsExec"))
    Instructions[indexOf(Row->getValueAsDef("Compare"))].Narrowing = Row;
}

Numbering numberOn(const Processor &P, ArrayRef<const Record *> List) {
  Numbering Result;
  for (const Record *Isa : reverse(P.Isas))
    for (const Record *At : List) {
      if (At->getValueAsDef("From") != Isa)
        continue;
      if (!At->isValueUnset("Number"))
        Result.Number = At->getValueAsInt("Number");
      if (StringRef Text = At->getValueAsString("Spelling"); !Text.empty())
        Result.Spelling = Text;
    }
  return Result;
}

uint16_t acceptMask(ArrayRef<const Record *> Classes) {
  using namespace accept;
  uint16_t Mask = 0;
  for (const Record *Class : Classes)
    Mask |= StringSwitch<uint16_t>(Class->getName())
                .Case("Sgpr", Sgpr | Vcc)
                .Case("Vcc", Vcc)
                .Case("Vgpr", Vgpr | LowVgpr)
                .Case("LowVgpr", LowVgpr)
                .Case("Agpr", Agpr)
                .Case("Inline", Inline)
                .Case("Literal", Literal | Short | UShort)
                .Case("Short", Short)
                .Case("UShort", UShort)
                .Case("Bits", Bits)
                .Case("Label", Label)
                .Case("Absent", Absent)
                .Default(0);
  return Mask;
}

} // namespace gfxgen::gen
