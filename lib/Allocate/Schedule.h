// Reorders instructions within blocks, before registers are allocated: for
// pressure first, and then for latency as far as the occupancy allows.

#ifndef GFXGEN_ALLOCATE_SCHEDULE_H
#define GFXGEN_ALLOCATE_SCHEDULE_H

#include "Allocate/Timeline.h"

namespace gfxgen {

/// Sets each scalar constant once, as far as registers are to spare.
void shareConstants(MachineFunction &MF);

void schedule(MachineFunction &MF);

/// How many of Count registers from First on the prologue need not save.
int32_t withoutSaves(const MachineFunction &MF, unsigned First, int32_t Count);

/// Among products, the last registers are for arithmetic that moves only a
/// little way, to fill the latency of its neighbours.
constexpr int32_t RoomForNeighbours = 5;

// Its steps. Each replaces the order of one block's graph.

/// Takes an order that needs fewer vector registers, if there is one, or the
/// one that sched.group.barrier asks for. Returns how many the order needs.
int32_t lowerPressure(DependenceGraph &Code, int32_t Budget);

/// Starts loads early, as far as the pressure stays within Limit. InClauses,
/// the prefetches among products move together.
void startLoadsEarly(Timeline &Line, Demand Limit, bool InClauses);

/// Fills the time in which an instruction would wait, within Limit.
void fillStalls(Timeline &Line, Demand Limit, bool KeepsClauses);

} // namespace gfxgen

#endif
