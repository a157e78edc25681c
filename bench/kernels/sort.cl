// A bitonic sort of each group's keys, and a histogram of them: many small
// divergent blocks, barriers and atomics.
#include "common.inc"

KERNEL sort(global ulong *keys, global uint *counts) {
  local ulong shared[LANES];
  shared[LANE] = keys[ITEM];
#pragma unroll
  for (uint run = 2; run <= LANES; run *= 2)
#pragma unroll
    for (uint gap = LANES / 2; gap; gap /= 2) {
      if (gap >= run)
        continue;
      meet();
      if (LANE & gap)
        continue;
      const ulong own = shared[LANE], other = shared[LANE + gap];
      if ((own > other) == !(LANE & run)) {
        shared[LANE] = other;
        shared[LANE + gap] = own;
      }
    }
  meet();
  keys[ITEM] = shared[LANE];
  __atomic_fetch_add(&counts[shared[LANE] >> 56], 1, __ATOMIC_RELAXED);
}
