// The passes that keep the rules of the hardware, in their order. All but the
// first run between register allocation and the encoder.

#ifndef GFXGEN_FINISH_FINISH_H
#define GFXGEN_FINISH_FINISH_H

#include "Machine/Function.h"

#include "llvm/Support/Error.h"

namespace gfxgen {

/// Rewrites the packed operations whose choice of halves the processor would
/// get wrong.
void avoidPackedSelects(MachineFunction &MF);

/// Replaces each INLINE_ASM with the instructions that it spells or, where no
/// record has them, with their bytes.
llvm::Error expandInlineAsm(MachineFunction &MF);
/// Assembles the module's own assembly, and shows its names to the statements.
llvm::Error assembleModuleAsm(ModuleInfo &Module);

/// Rewrites the instructions that the processor would get wrong.
void avoidFaults(MachineFunction &MF);

/// Moves vector instructions that can issue together next to each other.
void pairInstructions(MachineFunction &MF);

/// Waits for each access as late and as weakly as is right, and replaces every
/// SOFT_WAIT. Records in MF.Uses what the function leaves in flight.
void insertWaits(MachineFunction &MF);

/// Sets the priority around exports, on the processors that need it.
void setExportPriority(MachineFunction &MF);

/// Separates the instructions that the hardware does not interlock. No hazard
/// stays open at a call, a return or the end of a shader part.
void fixHazards(MachineFunction &MF);

/// Chooses the pages of vector registers, where a field cannot name them all.
llvm::Error setPages(MachineFunction &MF);

/// Tells the hardware which results are needed soon, and which loads belong
/// together. Changes only the speed.
void insertHints(MachineFunction &MF);

/// Puts before a kernel the loads of the arguments that are preloaded.
void addPreloadHeader(MachineFunction &MF);

} // namespace gfxgen

#endif
