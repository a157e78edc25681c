// Emits what shaders need beyond their calling conventions.

#include "Emitter.h"

#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace gfxgen::gen {
namespace {

/// Each field as a designated initialiser.
void emitFields(const Record *Def, ArrayRef<StringRef> Fields,
                raw_ostream &OS) {
  OS << "  {";
  for (StringRef Field : Fields)
    OS << "." << Field << " = " << Def->getValueInit(Field)->getAsString()
       << ", ";
  OS << "},\n";
}

void emitStages(const Model &M, raw_ostream &OS) {
  OS << "static constexpr Stage Stages[] = {\n";
  for (const Record *Def : M.all("ShaderStage"))
    emitFields(Def,
               {"Number", "ScratchOffset", "OrderedKind", "PalTable",
                "PalScratchEntry", "GetsScratchBase", "MayEndEarly",
                "PixelInputs", "Weights", "PerspectiveWeights",
                "NeedPerspective"},
               OS);

  OS << "};\nstatic constexpr ShaderHardware HardwareOfProcessor[] = {\n";
  for (const Processor &P : M.processors()) {
    const Record *Last = nullptr;
    for (const Record *Def : M.all("ShaderHardware"))
      if (M.requirement(Def).isMetBy(P.Has))
        Last = Def;
    if (!Last)
      PrintFatalError(P.Def, "no ShaderHardware record holds for it");
    emitFields(Last, {"ScratchFormat", "ScratchWave64", "PixelsMustExport"},
               OS);
  }
  OS << "};\n";

  std::string Names;
  for (const Record *Def : M.all("ExportsOf")) {
    OS << "static constexpr ExportRange " << Def->getName()
       << braces("ExportKind::" + Def->getValueAsDef("Kind")->getName().str(),
                 Def->getValueAsInt("First"), Def->getValueAsInt("Last"),
                 int(Def->getValueAsBit("WantsHelpers")))
       << ";\n";
    Names += Def->getName().str() + ", ";
  }
  OS << "static constexpr ExportRange ExportRanges[] = {" << Names << "};\n";
}

const Emitter Stages("Stages.inc", emitStages);

} // namespace
} // namespace gfxgen::gen
