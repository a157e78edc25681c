// Looks an atomic up in the table of td/Atomics.td.

#ifndef GFXGEN_MEMORY_ATOMICS_H
#define GFXGEN_MEMORY_ATOMICS_H

#include "Target/Opcodes.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace gfxgen {

class Target;

/// The instruction for an atomicrmw or cmpxchg that prepareModule has left: a
/// DS one for LDS, a FLAT one for a flat pointer, and otherwise a GLOBAL one.
Opcode nativeAtomic(const Target &Machine, const llvm::Instruction &I);

} // namespace gfxgen

#endif
