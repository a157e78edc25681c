// What LLVM IR says about a memory access, in the machine IR's terms.

#ifndef GFXGEN_MEMORY_ACCESS_H
#define GFXGEN_MEMORY_ACCESS_H

#include "Machine/Inst.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace gfxgen {

/// Describes a load, a store, an atomic or a fence. prepareModule has refused
/// synchronisation scopes that do not exist.
MemoryAccess describeAccess(const llvm::Instruction &I);

} // namespace gfxgen

#endif
