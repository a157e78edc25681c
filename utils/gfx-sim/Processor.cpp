#include "Processor.h"

#include "llvm/Support/MathExtras.h"

namespace gfxsim {

constexpr uint32_t Cdna2 = Accumulators | UnifiedFile | PackedWorkItemIds;
constexpr uint32_t Cdna3 = Cdna2 | ArchitectedScratch | ForwardingHazards;
constexpr uint32_t Rdna3 = PackedWorkItemIds | ArchitectedScratch;
constexpr uint32_t Gfx110 =
    Rdna3 | TransUseHazard | DualInterlockFault | TrapFault;
constexpr uint32_t Gfx115 = Rdna3 | ExportPriorityFault;

constexpr Processor Processors[] = {
    {"gfx801", 0x28, 8, UnpackedHalves},
    {"gfx802", 0x29, 8, UnpackedHalves | SgprInitFault},
    {"gfx803", 0x2a, 8, UnpackedHalves},
    {"gfx805", 0x3c, 8, UnpackedHalves | SgprInitFault},
    {"gfx810", 0x2b, 8, 0},
    {"gfx900", 0x2c, 9, 0},
    {"gfx902", 0x2d, 9, 0},
    {"gfx904", 0x2e, 9, 0},
    {"gfx906", 0x2f, 9, 0},
    {"gfx909", 0x31, 9, 0},
    {"gfx90c", 0x32, 9, 0},
    {"gfx9-generic", 0x51, 9, 0},
    {"gfx908", 0x30, 9, Accumulators},
    {"gfx90a", 0x3f, 9, Cdna2},
    {"gfx942", 0x4c, 9, Cdna3 | ByteFloatFault},
    {"gfx950", 0x4f, 9, Cdna3 | Cdna4 | RunsOnCdna4},
    {"gfx9-4-generic", 0x5f, 9, Cdna3 | ByteFloatFault | RunsOnCdna4},
    {"gfx1010", 0x33, 10, Rdna1Hazards},
    {"gfx1011", 0x34, 10, Rdna1Hazards},
    {"gfx1012", 0x35, 10, Rdna1Hazards},
    {"gfx1013", 0x42, 10, Rdna1Hazards},
    {"gfx10-1-generic", 0x52, 10, Rdna1Hazards},
    {"gfx1030", 0x36, 10, 0},
    {"gfx1031", 0x37, 10, 0},
    {"gfx1032", 0x38, 10, 0},
    {"gfx1033", 0x39, 10, 0},
    {"gfx1034", 0x3e, 10, 0},
    {"gfx1035", 0x3d, 10, 0},
    {"gfx1036", 0x45, 10, 0},
    {"gfx10-3-generic", 0x53, 10, 0},
    {"gfx1100", 0x41, 11, Gfx110 | LargeFile},
    {"gfx1101", 0x46, 11, Gfx110 | LargeFile},
    {"gfx1102", 0x47, 11, Gfx110},
    {"gfx1103", 0x44, 11, Gfx110},
    {"gfx1150", 0x43, 11, Gfx115 | DualDppFault},
    {"gfx1151", 0x4a, 11, Gfx115 | LargeFile},
    {"gfx1152", 0x55, 11, Gfx115},
    {"gfx1153", 0x58, 11, Gfx115},
    {"gfx11-generic", 0x54, 11, Gfx110 | Gfx115 | DualDppFault},
    {"gfx1200", 0x48, 12, Rdna3 | LargeFile},
    {"gfx1201", 0x4e, 12, Rdna3 | LargeFile},
    {"gfx12-generic", 0x59, 12, Rdna3 | LargeFile},
    {"gfx1250", 0x49, 12, Rdna3 | Cdna5 | SetregMsbFault},
    {"gfx1251", 0x5a, 12, Rdna3 | Cdna5},
};

unsigned Processor::vgprEncodingGranule(unsigned WaveSize) const {
  return has(Cdna5) ? 16 : has(UnifiedFile) || WaveSize == 32 ? 8 : 4;
}

unsigned Processor::wavesPerSimd(unsigned Vgprs, unsigned WaveSize) const {
  if (isGcn())
    return (has(UnifiedFile) ? 512 : 256) / Vgprs;
  unsigned File = has(LargeFile) ? 1536 : 1024;
  unsigned Block = has(LargeFile) ? 24 : has(Rdna1Hazards) ? 8 : 16;
  return File / llvm::alignTo(Vgprs * WaveSize / 32, Block);
}

const Processor *findProcessor(unsigned ElfFlags) {
  for (const Processor &P : Processors)
    if (P.ElfMachine == (ElfFlags & 0xff))
      return &P;
  return nullptr;
}

const Processor *findProcessor(std::string_view Name) {
  for (const Processor &P : Processors)
    if (P.Name == Name)
      return &P;
  return nullptr;
}

} // namespace gfxsim
