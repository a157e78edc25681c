// Checks the calling conventions, and writes their page of the manual.

#include "Emitter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace gfxgen::gen {
namespace {

using Registers = std::bitset<2048>;

Registers registersOf(ArrayRef<const Record *> Runs) {
  Registers Set;
  for (const Record *Run : Runs) {
    const int64_t First = Run->getValueAsInt("First");
    const int64_t Count = Run->getValueAsInt("Count");
    if (Count < 0 || First < 0 || First + Count > int64_t(Set.size()))
      PrintFatalError(Run, "there are no such registers");
    for (int64_t Index = 0; Index != Count; ++Index)
      Set.set(First + Index);
  }
  return Set;
}

Registers field(const Record *Def, StringRef Name) {
  if (Name == "Preserved" || Name == "FreeIfKnown")
    return registersOf(Def->getValueAsListOfDefs(Name));
  if (Name != "Inputs")
    return registersOf(Def->getValueAsDef(Name));
  Registers Set;
  for (const Record *Input : Def->getValueAsListOfDefs(Name))
    Set |= field(Input, "Where");
  return Set;
}

void checkConvention(const Record *Def) {
  if (Def->getValueAsString("Spelling").size() > 31)
    PrintFatalError(Def, "the spelling has more than 31 characters");
  if (const int64_t Align = Def->getValueAsInt("StackAlign");
      Align < 4 || !isPowerOf2_64(Align))
    PrintFatalError(Def, "StackAlign must be a power of two, at least 4");
  if (Def->getValueAsBit("IsEntryPoint"))
    return;
  const auto Separate = [&](StringRef A, ArrayRef<StringRef> Others) {
    for (const StringRef B : Others)
      if ((field(Def, A) & field(Def, B)).any())
        PrintFatalError(Def, A + " and " + B + " share a register");
  };
  if (Def->getValueAsBit("IsChained"))
    return Separate("InRegArguments", {"StackDescriptor", "StackPointer",
                                       "FramePointer", "EntryLanes"});
  if (Def->getValueAsBit("RunsWholeWave"))
    Separate("EntryLanes",
             {"InRegArguments", "InRegResults", "Preserved", "ReturnAddress"});
  // Results may lie among the preserved registers: those that a function's
  // result fills are not restored.
  for (const StringRef Passed :
       {"InRegArguments", "Arguments", "InRegResults", "Results"})
    Separate(Passed, {"ReturnAddress", "StackPointer", "FramePointer"});
  Separate("StackDescriptor", {"Results", "InRegResults"});
  Separate("ReturnAddress", {"StackPointer", "FramePointer", "Preserved"});
  Separate("Inputs", {"Arguments", "ReturnAddress", "StackDescriptor"});
  if ((field(Def, "Inputs") & field(Def, "InRegArguments") &
       ~field(Def, "ReservedForInputs"))
          .any())
    PrintFatalError(Def, "an input lies among the inreg arguments, but is not "
                         "in ReservedForInputs");
}

void checkCall(const Record *Rule, const Record *Caller, const Record *Callee) {
  const auto Refuse = [&](const Twine &Reason) {
    PrintFatalError(Rule, Caller->getName() + " cannot call " +
                              Callee->getName() + ": " + Reason);
  };
  const Record *Ieee = Callee->getValueAsDef("Ieee");
  if (Callee->getValueAsBit("IsEntryPoint"))
    Refuse("that is an entry point");
  if (Ieee->getName() != "IeeeOfCaller" &&
      Ieee != Caller->getValueAsDef("Ieee"))
    Refuse("they differ in Ieee");
  if (Callee->getValueAsBit("IsChained"))
    return;
  if (field(Caller, "StackPointer") != field(Callee, "StackPointer"))
    Refuse("they differ in StackPointer");
  if (Caller->getValueAsInt("StackAlign") !=
      Callee->getValueAsInt("StackAlign"))
    Refuse("they differ in StackAlign");
  for (const StringRef Kept : {"StackPointer", "FramePointer"})
    if ((field(Caller, Kept) & ~field(Callee, "Preserved")).any())
      Refuse("the caller's " + Kept + " is not preserved");
}

/// As "s4-s29, v40".
std::string spell(const Model &M, const Registers &Set) {
  SmallVector<std::string> Runs;
  for (const Record *File : M.all("RegisterFile")) {
    const std::string Prefix = File->getValueAsString("Spelling").str();
    const int64_t Base = File->getValueAsInt("Number");
    const int64_t Size = File->getValueAsInt("Size");
    for (int64_t First = 0, End = 0; First < Size; First = End + 1) {
      for (End = First; End != Size && Set[Base + End];)
        ++End;
      if (End != First)
        Runs.push_back(Prefix + itostr(First) +
                       (End - First > 1 ? "-" + Prefix + itostr(End - 1) : ""));
    }
  }
  return join(Runs, ", ");
}

std::string quoted(const Record *Def) {
  return "`" + Def->getValueAsString("Spelling").str() + "`";
}

std::string describe(const Model &M, const Record *Def) {
  std::string Text = "| Field | Value |\n|---|---|\n";
  const auto Row = [&](StringRef Name, const Twine &Value) {
    if (!Value.str().empty())
      Text += ("| " + Name + " | " + Value + " |\n").str();
  };
  const bool IsCallee = !Def->getValueAsBit("IsEntryPoint");
  for (const StringRef Name :
       {"Source", "Return", "Ieee", "WaitsForArguments", "WaitsForResults"})
    Row(Name, Def->getValueAsDef(Name)->getName());
  for (const StringRef Name :
       {"InRegArguments", "Arguments", "InRegResults", "Results",
        "ReservedForInputs", "Preserved", "FreeIfKnown"})
    Row(Name, spell(M, field(Def, Name)));
  for (const Record *Input : Def->getValueAsListOfDefs("Inputs"))
    Row(Input->getValueAsString("Input"), spell(M, field(Input, "Where")));
  if (IsCallee) {
    for (const StringRef Name :
         {"BooleansOnStack", "IsChained", "RunsWholeWave"})
      Row(Name, Def->getValueAsBit(Name) ? "yes" : "");
    Row("ByVal", Def->getValueAsDef("ByVal")->getName());
    for (const StringRef Name :
         {"StackDescriptor", "ReturnAddress", "StackPointer", "FramePointer"})
      Row(Name, spell(M, field(Def, Name)));
    Row("StackAlign", itostr(Def->getValueAsInt("StackAlign")));
  }
  SmallVector<std::string> Callees;
  for (const Record *Rule : M.all("MayCall"))
    if (is_contained(Rule->getValueAsListOfDefs("Callers"), Def))
      append_range(Callees,
                   map_range(Rule->getValueAsListOfDefs("Callees"), quoted));
  Row("May call", join(Callees, ", "));
  return Text;
}

void checkAndDescribe(const Model &M, raw_ostream &OS) {
  for (const Record *Rule : M.all("MayCall"))
    for (const Record *Caller : Rule->getValueAsListOfDefs("Callers"))
      for (const Record *Callee : Rule->getValueAsListOfDefs("Callees"))
        checkCall(Rule, Caller, Callee);
  // Conventions that differ only in name share a table.
  std::vector<std::pair<std::string, std::string>> Tables;
  for (const auto [Index, Def] : enumerate(M.all("Convention"))) {
    if (Index == 32)
      PrintFatalError(Def, "there is room for only 32 conventions");
    checkConvention(Def);
    std::string Text = describe(M, Def);
    if (!Tables.empty() && Tables.back().second == Text)
      Tables.back().first += ", " + quoted(Def);
    else
      Tables.emplace_back(quoted(Def), std::move(Text));
  }
  OS << "# The calling conventions\n\nGenerated from `td/Conventions.td`; "
        "[calls.md](calls.md) says how, and explains the fields.\n";
  for (const auto &[Names, Text] : Tables)
    OS << "\n## " << Names << "\n\n" << Text;
}

const Emitter Manual("convention-table.md", checkAndDescribe);

} // namespace
} // namespace gfxgen::gen
