// Writes machine code for people, before or after allocation.

#ifndef GFXGEN_MACHINE_PRINT_H
#define GFXGEN_MACHINE_PRINT_H

#include "Machine/Function.h"

#include "llvm/Support/raw_ostream.h"

namespace gfxgen {

/// Writes `%3:v = V_ADD_U32 %1:s, 4`, with no line break.
void printInst(llvm::raw_ostream &OS, const MachineFunction &MF, const Inst &I);

void printFunction(const MachineFunction &MF, llvm::raw_ostream &OS);

} // namespace gfxgen

#endif
