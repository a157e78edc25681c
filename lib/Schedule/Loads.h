// Reorders instructions within blocks, before registers are allocated.

#ifndef GFXGEN_SCHEDULE_LOADS_H
#define GFXGEN_SCHEDULE_LOADS_H

#include "CodeGen/Context.h"

namespace gfxgen {

/// Starts loads early, as far as that costs no occupancy.
void scheduleLoads(Context &Ctx);

} // namespace gfxgen

#endif
