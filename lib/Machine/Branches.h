// The branches at the ends of machine blocks.

#ifndef GFXGEN_MACHINE_BRANCHES_H
#define GFXGEN_MACHINE_BRANCHES_H

#include "Machine/Function.h"

namespace gfxgen {

inline bool isBranch(const Inst &I) {
  return I.NumOperands == 1 && I[0].Kind == OperandKind::Block;
}

/// Sets each block's Succs from its instructions.
void findSuccessors(MachineFunction &MF);

/// After allocation: shortens chains of jumps and drops those that gain
/// nothing. A block that writes StackPointer never runs without lanes.
void simplifyBranches(MachineFunction &MF, unsigned StackPointer);

} // namespace gfxgen

#endif
