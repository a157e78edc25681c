// The records of td/Graphics.td. Schema/Graphics.td explains their fields.

#ifndef GFXGEN_TARGET_STAGES_H
#define GFXGEN_TARGET_STAGES_H

#include <cstdint>

namespace gfxgen {

class Target;

struct Stage {
  uint16_t Number;
  int8_t ScratchOffset, OrderedKind;
  uint8_t PalTable, PalScratchEntry;
  bool GetsScratchBase, MayEndEarly;
  uint8_t PixelInputs;
  uint32_t Weights, PerspectiveWeights, NeedPerspective;

  bool shadesPixels() const { return PixelInputs; }
  /// Whether the hardware can launch a wave with just these inputs.
  bool acceptsInputs(uint32_t Inputs) const {
    return Inputs & Weights &&
           (Inputs & PerspectiveWeights || !(Inputs & NeedPerspective));
  }
};

/// Null if that calling convention of LLVM's is no shader's.
const Stage *findStage(unsigned LlvmNumber);

struct ShaderHardware {
  uint32_t ScratchFormat, ScratchWave64;
  bool PixelsMustExport;
};

const ShaderHardware &shaderHardware(const Target &Machine);

enum class ExportKind : uint8_t { Colour, Position, Primitive, Parameter };

bool hasExportTarget(const Target &Machine, unsigned Destination);
/// Of a target that some processor has.
ExportKind exportKind(unsigned Destination);
bool exportWantsHelpers(unsigned Destination);

/// Where a pixel shader with no lane left exports to.
unsigned emptyExportTarget(const Target &Machine, bool ExportsColour);

} // namespace gfxgen

#endif
