// The loads and stores of td/Accesses.td.

#ifndef GFXGEN_TARGET_ACCESSES_H
#define GFXGEN_TARGET_ACCESSES_H

#include "Target/Target.h"

namespace gfxgen {

/// The ways to reach memory.
enum class Route : uint8_t { Scalar, Global, Flat, Lds, Scratch, Buffer };

enum class Direction : uint8_t { Load, SignedLoad, Store, LoadPair, StorePair };

struct AccessForm {
  Opcode Op;
  uint8_t Align; ///< The least that the address needs.
};

/// Null if the processor has no such instruction.
const AccessForm *findAccess(const Target &Machine, Route Way, Direction Kind,
                             unsigned Bytes);

/// The way by which the vector unit reaches an address space.
Route vectorRoute(const Target &Machine, unsigned AddressSpace);

} // namespace gfxgen

#endif
