// The tables of wait counters and hazards.

#include "Target/Dependencies.h"

#include "Target/Opcodes.h"

namespace gfxgen::tables {
#include "Generated/Dependencies.inc"
} // namespace gfxgen::tables
