// Emits the table of calling conventions.

#include "Emitter.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace gfxgen::gen {
namespace {

std::string run(const Record *Run) {
  return braces(Run->getValueAsInt("First"), Run->getValueAsInt("Count"));
}

std::string registerWords(const Model &M, const Record *Def, StringRef Field) {
  std::vector<uint64_t> Words(divideCeil(registerCount(M), 64));
  for (const Record *Run : Def->getValueAsListOfDefs(Field))
    for (int64_t Register :
         seq(Run->getValueAsInt("First"),
             Run->getValueAsInt("First") + Run->getValueAsInt("Count")))
      Words.at(Register / 64) |= uint64_t(1) << Register % 64;
  return formatv("{{{0:@[x]}}", make_range(Words.begin(), Words.end()));
}

uint32_t callersOf(const Model &M, const Record *Callee) {
  uint32_t Callers = 0;
  for (auto [Index, Caller] : enumerate(M.all("Convention")))
    for (const Record *Rule : M.all("MayCall"))
      if (is_contained(Rule->getValueAsListOfDefs("Callers"), Caller) &&
          is_contained(Rule->getValueAsListOfDefs("Callees"), Callee))
        Callers |= 1U << Index;
  return Callers;
}

void emitConvention(const Model &M, const Record *Def, raw_ostream &OS) {
  OS << "[] {\n  Convention C{\"" << Def->getValueAsString("Spelling") << "\", "
     << Def->getValueAsInt("Number") << ", "
     << (Def->getValueAsBit("IsEntryPoint") ? "true" : "false") << "};\n";
  auto Assign = [&](StringRef Field, const Twine &Value) {
    OS << "  C." << Field << " = " << Value << ";\n";
  };
  for (StringRef Field : {"Source", "Return", "WaitsForArguments",
                          "WaitsForResults", "Ieee", "ByVal"}) {
    const Record *Value = Def->getValueAsDef(Field);
    Assign(Field, Value->getDirectSuperClasses().front().first->getName() +
                      "::" + Value->getName());
  }
  for (StringRef Field : {"InRegArguments", "Arguments", "InRegResults",
                          "Results", "ReservedForInputs"})
    Assign(Field, run(Def->getValueAsDef(Field)));
  for (StringRef Field : {"StackDescriptor", "ReturnAddress", "StackPointer",
                          "FramePointer", "EntryLanes"})
    Assign(Field, Twine(Def->getValueAsDef(Field)->getValueAsInt("First")));
  for (const Record *Input : Def->getValueAsListOfDefs("Inputs"))
    Assign(("Inputs[unsigned(Input::" + Input->getValueAsString("Input") + ")]")
               .str(),
           run(Input->getValueAsDef("Where")));
  for (StringRef Field : {"StackAlign", "CodeAlign"})
    Assign(Field, Twine(Def->getValueAsInt(Field)));
  for (StringRef Field : {"BooleansOnStack", "IsChained", "RunsWholeWave"})
    Assign(Field, Def->getValueAsBit(Field) ? "true" : "false");
  Assign("PreservedWords", registerWords(M, Def, "Preserved"));
  Assign("FreeIfKnownWords", registerWords(M, Def, "FreeIfKnown"));
  Assign("Callers", Twine(callersOf(M, Def)));
  OS << "  return C;\n}(),\n";
}

void emitConventions(const Model &M, raw_ostream &OS) {
  DenseMap<int64_t, const Record *> ByNumber;
  OS << "static constexpr Convention Conventions[] = {\n";
  for (const Record *Def : M.all("Convention")) {
    if (!ByNumber.try_emplace(Def->getValueAsInt("Number"), Def).second)
      PrintFatalError(Def, "another convention has this number");
    emitConvention(M, Def, OS);
  }
  OS << "};\n";
}

const Emitter Conventions("Conventions.inc", emitConventions);

} // namespace
} // namespace gfxgen::gen
