// Adds each shader's figures to the metadata that PAL's front end has left in
// the module: as registers up to version 2, and as keys from version 3 on.

#include "Emit/Contents.h"

#include "Emit/Figures.h"

#include "llvm/BinaryFormat/MsgPackDocument.h"

using namespace llvm;
using msgpack::DocNode;
using msgpack::MapDocNode;

namespace gfxgen {
namespace {

/// What is not yet a map becomes an empty one.
MapDocNode &asMap(DocNode &Node) { return Node.getMap(/*Convert=*/true); }

uint64_t numberIn(DocNode &Node) {
  return !Node.isEmpty() && Node.getKind() == msgpack::Type::UInt
             ? Node.getUInt()
             : 0;
}

class PalWriter {
public:
  PalWriter(msgpack::Document &Doc, const ModuleInfo &Info);
  void addShader(const CompiledFunction &Shader);
  void addCallee(const CompiledFunction &Callee);

private:
  void addKeys(MapDocNode &Map, const Figures &Values, WordLayout Keys);
  void addPixelKeys(const Figures &Values);
  DocNode text(StringRef Value) { return Doc.getNode(Value, /*Copy=*/true); }

  msgpack::Document &Doc;
  const ModuleInfo &Info;
  MapDocNode &Pipeline;
  bool HasKeys = false;
};

PalWriter::PalWriter(msgpack::Document &Doc, const ModuleInfo &Info)
    : Doc(Doc), Info(Info),
      Pipeline(asMap(asMap(Doc.getRoot())["amdpal.pipelines"].getArray(
          /*Convert=*/true)[0])) {
  MapDocNode &Root = asMap(Doc.getRoot());
  if (const auto Version = Root.find("amdpal.version"); Version != Root.end())
    HasKeys = numberIn(Version->second.getArray(/*Convert=*/true)[0]) >= 3;
  asMap(Pipeline[".registers"]); // The assembler always adds it.
}

void PalWriter::addKeys(MapDocNode &Map, const Figures &Values,
                        WordLayout Keys) {
  Values.forEachName(Keys, [&](const NamedValue &Key) {
    Map[Key.Name] =
        Key.Width == 1 ? Doc.getNode(bool(Key.Value)) : Doc.getNode(Key.Value);
  });
}

void PalWriter::addPixelKeys(const Figures &Values) {
  MapDocNode &Registers = asMap(Pipeline[".graphics_registers"]);
  Registers[".ps_extra_lds_size"] = Values[Figure::AllottedGroupBytes];
  Values.forEachName(layouts::PalPixelInputKeys, [&](const NamedValue &Key) {
    asMap(Registers[".spi_ps_input_ena"])[Key.Name] =
        bool(Values[Figure::PixelInputsEnabled] >> Key.Lsb & 1);
    asMap(Registers[".spi_ps_input_addr"])[Key.Name] =
        bool(Values[Figure::PixelInputsAllocated] >> Key.Lsb & 1);
  });
}

void PalWriter::addShader(const CompiledFunction &Shader) {
  const FunctionInfo &F = *Shader.Info;
  const HardwareStage &Stage = HardwareStage::of(F.Abi->LlvmNumber);
  const Figures Values(Shader, Info);
  const std::string Name = Stage.PalName;
  MapDocNode &Map =
      asMap(asMap(Pipeline[".hardware_stages"])[text("." + Name)]);
  Map[".entry_point"] = text("_amdgpu_" + Name + "_main");
  Map[".entry_point_symbol"] = text(F.Symbol.spelling());
  Map[".scratch_memory_size"] =
      uint32_t(alignTo(Values[Figure::PrivateBytes], F.Abi->StackAlign));
  Map[".sgpr_count"] = std::max(Values[Figure::SgprCount], 1U);
  Map[".vgpr_count"] = Values[Figure::NextFreeVgpr];
  if (F.VgprBlock) {
    Map[".dynamic_vgpr_saved_count"] = F.trapSavedVgprs();
    asMap(Pipeline[".compute_registers"])[".dynamic_vgpr_en"] = true;
  }
  if (!HasKeys) {
    Values.forEachWord(Stage.Pal, [&](uint32_t Address, uint32_t Bits) {
      DocNode &Register =
          asMap(Pipeline[".registers"])[Doc.getNode(Address / 4)];
      Register = Doc.getNode(numberIn(Register) | Bits);
    });
    return;
  }
  addKeys(Map, Values, layouts::PalStageKeys);
  if (Stage.isCompute())
    addKeys(Map, Values, layouts::PalComputeKeys);
  if (F.Shader && F.Shader->shadesPixels())
    addPixelKeys(Values);
}

void PalWriter::addCallee(const CompiledFunction &Callee) {
  const DocNode Name = text(Callee.Info->Symbol.spelling());
  MapDocNode &Map = asMap(asMap(Pipeline[".shader_functions"])[Name]);
  Map[".backend_stack_size"] = uint32_t(Callee.Own.FrameBytes);
  Map[".stack_frame_size_in_bytes"] = uint32_t(Callee.Own.FrameBytes);
  Map[".lds_size"] = Callee.Info->LdsBytes;
  Map[".sgpr_count"] = std::max(Callee.sgprCount(), 1U);
  Map[".vgpr_count"] = std::max(Callee.vgprCount(), 1U);
}

} // namespace

Error addPalMetadata(Image &Object, const ModuleInfo &Info,
                     FunctionList Functions) {
  msgpack::Document Doc;
  if (Info.PalMetadata && !Doc.readFromBlob(*Info.PalMetadata, /*Multi=*/false))
    return createStringError("!amdgpu.pal.metadata.msgpack is not MessagePack");
  PalWriter Writer(Doc, Info);
  for (const CompiledFunction &Function : Functions) {
    if (!Function.Info)
      continue;
    if (Function.Info->IsEntryPoint)
      Writer.addShader(Function);
    else if (Function.Info->IsShaderFunction)
      Writer.addCallee(Function);
  }
  std::string Blob;
  Doc.writeToBlob(Blob);
  Chunk &Note = Object.appendNote("AMDGPU", ELF::NT_AMDGPU_METADATA, 0, Blob);
  if (Object.WantsText) {
    std::string Text = "\t.amdgpu_pal_metadata\n";
    raw_string_ostream OS(Text);
    Doc.setHexMode();
    Doc.toYAML(OS);
    Note.Text = Object.save(Text + "\t.end_amdgpu_pal_metadata\n");
  }
  return Error::success();
}

} // namespace gfxgen
