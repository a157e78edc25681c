// What the simulator knows of each processor. These facts are deliberately
// separate from the compiler's records, so that the two share no mistake.

#ifndef GFXSIM_PROCESSOR_H
#define GFXSIM_PROCESSOR_H

#include <cstdint>
#include <string_view>

namespace gfxsim {

enum Trait : uint32_t {
  /// Has accumulation registers and MFMA.
  Accumulators = 1 << 0,
  /// Accumulation registers follow the VGPRs in one file; tuples are even.
  UnifiedFile = 1 << 1,
  PackedWorkItemIds = 1 << 2,
  /// Hardware sets up FLAT_SCRATCH.
  ArchitectedScratch = 1 << 3,
  /// Does not forward some results to the next instruction (CDNA3 4.5).
  ForwardingHazards = 1 << 4,
  /// The hardware faults of the first RDNA generation.
  Rdna1Hazards = 1 << 5,
  TransUseHazard = 1 << 6,
  /// Half as many VGPRs again.
  LargeFile = 1 << 7,
  Cdna4 = 1 << 8,
  // Code for a generic processor must be right on each of its group.
  RunsOnCdna4 = 1 << 9,
  ByteFloatFault = 1 << 10,
  DualInterlockFault = 1 << 11,
  DualDppFault = 1 << 12,
  /// "s_trap 2" may do nothing.
  TrapFault = 1 << 13,
  ExportPriorityFault = 1 << 14,
  /// A wave must be launched with 96 SGPRs.
  SgprInitFault = 1 << 15,
  /// Each 16-bit component of a format has a register of its own.
  UnpackedHalves = 1 << 16,
  Cdna5 = 1 << 17,
  /// Every s_setreg of MODE sets the VGPR MSBs.
  SetregMsbFault = 1 << 18,
};

struct Processor {
  const char *Name;
  uint8_t ElfMachine;
  uint8_t Generation;
  uint32_t Traits;

  bool has(Trait T) const { return Traits & T; }
  bool isGcn() const { return Generation <= 9; }
  bool isRdna4() const { return Generation == 12 && !has(Cdna5); }
  bool hasCdna3ByteFloats() const { return Generation == 9 && !has(Cdna4); }
  unsigned maxLdsBytes() const {
    return (has(Cdna5) ? 320 : has(Cdna4) ? 160 : 64) << 10;
  }
  unsigned maxVgprs() const { return has(Cdna5) ? 1024 : 256; }
  /// The unit in which a descriptor counts VGPRs.
  unsigned vgprEncodingGranule(unsigned WaveSize) const;
  /// How many waves with this many VGPRs fit one SIMD.
  unsigned wavesPerSimd(unsigned Vgprs, unsigned WaveSize) const;
};

/// The processor that an ELF header's flags name, or null.
const Processor *findProcessor(unsigned ElfFlags);
const Processor *findProcessor(std::string_view Name);

} // namespace gfxsim

#endif
