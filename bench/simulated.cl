// Integer work for gfx-sim-bench: a divergent loop around a hash of a table.
kernel void walk(global uint *table, uint steps) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  uint a = lane, b = 0x9e3779b9;
  ulong sum = 0;
  for (uint step = 0; step < steps; ++step) {
    a += table[b % 1024];
    for (uint round = 0; round < 4; ++round) {
      a = (a ^ a >> 15) * 0x2c1b3c6d + step;
      b = (b << 7 | b >> 25) ^ a;
      sum += (ulong)a * b;
      if (a & 8)
        b += __builtin_popcount(a) / (round + 3);
    }
  }
  table[1024 + lane] = sum >> 32;
}
