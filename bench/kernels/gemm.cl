// A product of square matrices in tiles of 64 by 64: LDS, barriers and many
// live accumulators.
#include "common.inc"

KERNEL gemm(global const float *restrict a, global const float *restrict b,
            global float *restrict c, uint n) {
  local float left[16][64], right[16][64];
  const uint row = GROUP / (n / 64) * 64, column = GROUP % (n / 64) * 64;
  const uint x = LANE % 16, y = LANE / 16;
  float sum[4][4] = {};
  for (uint start = 0; start < n; start += 16) {
#pragma unroll
    for (uint i = 0; i < 64; i += 16) {
      left[x][y + i] = a[(row + y + i) * n + start + x];
      right[y][x + i] = b[(start + y) * n + column + x + i];
    }
    meet();
#pragma unroll
    for (uint k = 0; k < 16; ++k)
#pragma unroll
      for (uint i = 0; i < 16; ++i)
        sum[i / 4][i % 4] += left[k][4 * y + i / 4] * right[k][4 * x + i % 4];
    meet();
  }
#pragma unroll
  for (uint i = 0; i < 16; ++i)
    c[(row + 4 * y + i / 4) * n + column + 4 * x + i % 4] = sum[i / 4][i % 4];
}
