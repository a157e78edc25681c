// Rounds of additions, rotations and exclusive ors: one long block of integers.
#include "common.inc"

#define STEP(a, b, c, by)                                                      \
  s[a] += s[b];                                                                \
  s[c] = __builtin_rotateleft32(s[c] ^ s[a], by)

KERNEL hash(global uint *blocks) {
  uint s[16];
#pragma unroll
  for (uint i = 0; i < 16; ++i)
    s[i] = blocks[16 * ITEM + i];
#pragma unroll
  for (uint i = 0; i < 80; ++i) {
    const uint skew = i / 4 % 2, a = i % 4, b = 4 + (i + skew) % 4;
    const uint c = 8 + (i + 2 * skew) % 4, d = 12 + (i + 3 * skew) % 4;
    STEP(a, b, d, 16);
    STEP(c, d, b, 12);
    STEP(a, b, d, 8);
    STEP(c, d, b, 7);
  }
#pragma unroll
  for (uint i = 0; i < 16; ++i)
    blocks[16 * ITEM + i] += s[i];
}
