// What a function takes from the hardware: registers, memory and inputs.

#ifndef GFXGEN_MACHINE_RESOURCES_H
#define GFXGEN_MACHINE_RESOURCES_H

#include "Target/Conventions.h"

namespace gfxgen {

/// The figures of one function alone, its callees not included.
struct Resources {
  unsigned Sgprs = 0; ///< The highest numbered one in use, plus one.
  unsigned Vgprs = 0;
  unsigned Agprs = 0;
  unsigned SpilledSgprs = 0;
  unsigned SpilledVgprs = 0;
  uint64_t FrameBytes = 0; ///< For each lane.
  /// What its calls write above the frame, where the callee's frame starts.
  uint64_t StackArgumentBytes = 0;
  bool UsesVcc = false;
  bool UsesFlatScratch = false;
  bool HasDynamicAlloca = false;
  InputSet Inputs;        ///< Of a kernel: what its descriptor must enable.
  unsigned UserSgprs = 0; ///< Of an entry point.
  unsigned PreloadedWords = 0; ///< The last of those: a kernel's arguments.
  /// The events (see Dependencies.h) that may still write a result at a return.
  uint32_t ResultsInFlight = ~0U;
  RegisterSet Clobbered; ///< What a call of it changes, through callees too.
  /// How far into the two vector files that can reach.
  unsigned ReachedVgprs = 0, ReachedAgprs = 0;
  /// Of a pixel shader: SPI_PS_INPUT_ENA and SPI_PS_INPUT_ADDR.
  uint32_t PixelInputsEnabled = 0;
  uint32_t PixelInputsAllocated = 0;
};

} // namespace gfxgen

#endif
