// Emits the one switch that says what the importer does with each intrinsic.

#include "Emitter.h"

#include "llvm/IR/Intrinsics.h"
#include "llvm/TableGen/Error.h"

#include <map>

using namespace llvm;

namespace gfxgen::gen {
namespace {

struct Handling {
  const Record *Def, *How;
  unsigned Detail;
};

SmallVector<unsigned> intrinsicsNamed(const Record *Def, StringRef Name) {
  if (!Name.consume_back("*"))
    return {resolveConstruct(Def, Name).second};
  SmallVector<unsigned> Found;
  for (Intrinsic::ID Id = 1; Id != Intrinsic::num_intrinsics; ++Id)
    if (Intrinsic::getBaseName(Id).starts_with(Name))
      Found.push_back(Id);
  if (Found.empty())
    PrintFatalError(Def, "no intrinsic starts with '" + Name + "'");
  return Found;
}

[[noreturn]] void reportTaken(const Record *Def, unsigned Id,
                              const Handling &First) {
  PrintError(Def, Intrinsic::getBaseName(Id) + " goes to the handler " +
                      First.How->getName() +
                      ", so this record would never apply");
  PrintFatalNote(First.Def, "this one takes it");
}

void emitHandlers(const Model &M, raw_ostream &OS) {
  std::map<unsigned, Handling> ById;
  const auto Add = [&](const Record *Def, const Twine &Name, const Record *How,
                       unsigned Detail = 0) {
    for (const unsigned Id : intrinsicsNamed(Def, Name.str()))
      if (auto [Entry, IsNew] = ById.insert({Id, {Def, How, Detail}}); !IsNew)
        reportTaken(Def, Id, Entry->second);
  };
  for (const StringRef Class : {"Handles", "Custom"})
    for (const Record *Def : M.all(Class))
      for (const StringRef Name : Def->getValueAsListOfStrings("Names"))
        Add(Def, "llvm." + Name,
            Class == "Custom" ? Def : Def->getValueAsDef("How"));
  for (const Record *Def : M.all("Reduction")) {
    const auto [Kind, Step] =
        resolveConstruct(Def, Def->getValueAsString("Step"));
    Add(Def, Def->getValueAsString("Name"),
        M.records().getDef(Kind == "Intrinsic" ? "ReducesByIntrinsic"
                                               : "ReducesByOpcode"),
        Step);
  }
  for (auto [Index, Def] : enumerate(M.all("Input")))
    if (const StringRef Name = Def->getValueAsString("Intrinsic");
        !Name.empty())
      Add(Def, Name, M.records().getDef("ReadsInput"), Index);

  const auto Inputs = M.all("Input");
  for (const Record *Def : M.all("ComputedFrom"))
    Add(Def, "llvm." + Def->getValueAsString("Name"),
        M.records().getDef("NeedsInput"),
        find(Inputs, Def->getValueAsDef("Needs")) - Inputs.begin());

  for (const Record *Def : M.all("Operation"))
    for (const StringRef Name : Def->getValueAsListOfStrings("From"))
      if (const auto [Kind, Id] = resolveConstruct(Def, Name);
          Kind == "Intrinsic" && ById.contains(Id) &&
          !ById[Id].How->getValueAsBit("UsesOperations"))
        reportTaken(Def, Id, ById[Id]);

  OS << "switch (Intrinsic) {\n";
  for (const auto &[Id, Row] : ById)
    OS << "case " << Id << ": return {Handler::" << Row.How->getName() << ", "
       << Row.Detail << "}; // " << Intrinsic::getBaseName(Id) << "\n";
  OS << "default: return {};\n}\n";
}

const Emitter Handlers("Handlers.inc", emitHandlers);

} // namespace
} // namespace gfxgen::gen
