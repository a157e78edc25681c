// The names of the records: opcodes, registers, flags, traits and features.

#ifndef GFXGEN_TARGET_OPCODES_H
#define GFXGEN_TARGET_OPCODES_H

#include <cstdint>

namespace gfxgen {
#include "Generated/Names.inc"
} // namespace gfxgen

#endif
