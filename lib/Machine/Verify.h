// Checks instructions against their records, before or after allocation.

#ifndef GFXGEN_MACHINE_VERIFY_H
#define GFXGEN_MACHINE_VERIFY_H

#include "Machine/Function.h"

#include "llvm/Support/Error.h"

namespace gfxgen {

/// Why the processor cannot run the instruction, or null if it can.
const char *findFault(const MachineFunction &MF, const Inst &I);

/// Names the first instruction with a fault, and its block.
llvm::Error verifyOperands(const MachineFunction &MF);

} // namespace gfxgen

#endif
