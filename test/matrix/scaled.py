"""Writes a kernel for one scaled product of two formats, with the result that the host finds.

    scaled.py SIZE FORMAT FORMAT

The elements are numbers that every format has, and the scales are small, so each sum is exact.
"""

import random
import sys

# The bits of an element, and the codes of 0.5, 1, 1.5 and 3.
FORMATS = {
    "fp8": (8, [0x30, 0x38, 0x3c, 0x44]),
    "bf8": (8, [0x38, 0x3c, 0x3e, 0x42]),
    "fp6": (6, [0x04, 0x08, 0x0c, 0x14]),
    "bf6": (6, [0x08, 0x0c, 0x0e, 0x12]),
    "fp4": (4, [0x1, 0x2, 0x3, 0x5]),
}
VALUES = [0.5, 1, 1.5, 3]


def factor(rng, size, name, scale_byte):
    """Return the lines of a scaled matrix, and each lane's eight dwords and its dword of scales."""
    bits, codes = FORMATS[name]
    depth = 2048 // size
    lines = [[0] * depth for _ in range(size)]
    lanes, scales = [0] * 64, [rng.getrandbits(32) & ~(0xff << 8 * scale_byte) for _ in range(64)]
    powers = [rng.randint(-1, 1) for _ in range(64)]
    for lane, power in enumerate(powers):
        scales[lane] |= 127 + power << 8 * scale_byte
    for line in range(size):
        for k in range(depth):
            which, sign = rng.randrange(4), rng.getrandbits(1)
            lines[line][k] = VALUES[which] * (-1) ** sign * 2.0 ** powers[line + size * (k // 32)]
            # A lane has 32 neighbours, or of bytes 16 from each half of the line.
            half, rest = divmod(k, depth // 2)
            group, item = (rest // 16, rest % 16 + 16 * half) if bits == 8 else divmod(k, 32)
            lanes[line + size * group] |= (codes[which] | sign << bits - 1) << bits * item
    words = [lane >> 32 * n & 0xffffffff for lane in lanes for n in range(8)]
    return lines, " ".join(map(hex, words)), " ".join(map(hex, scales))


def main(size, first, second):
    rng = random.Random(1)
    a, a_words, a_scales = factor(rng, size, first, 1)
    b, b_words, b_scales = factor(rng, size, second, 2)
    count = size * size // 64
    rows = [(lane % size, item % 4 + 4 * (lane // size + 64 // size * (item // 4)))
            for lane in range(64) for item in range(count)]
    sums = [sum(x * y for x, y in zip(a[row], b[column], strict=True)) for column, row in rows]
    result, formats = f"<{count} x float>", [list(FORMATS).index(name) for name in (first, second)]
    print(f"""\
; LAUNCH: multiply grid=1 block=64
; IN: i32 {a_words}
; IN: i32 {b_words}
; IN: i32 {a_scales}
; IN: i32 {b_scales}
; OUT: f32 {" ".join(map(str, sums))}
define amdgpu_kernel void @multiply(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %s,
                                    ptr addrspace(1) %t, ptr addrspace(1) %out) {{
  %lane = call i32 @llvm.amdgcn.workitem.id.x()""")
    for name, kind in zip("abst", ["<8 x i32>", "<8 x i32>", "i32", "i32"], strict=True):
        print(f"  %{name}.at = getelementptr {kind}, ptr addrspace(1) %{name}, i32 %lane")
        print(f"  %{name}.own = load {kind}, ptr addrspace(1) %{name}.at, align 4")
    print(f"""\
  %sum = call {result} @llvm.amdgcn.mfma.scale.f32.{size}x{size}x{2048 // size}.f8f6f4(
      <8 x i32> %a.own, <8 x i32> %b.own, {result} zeroinitializer, i32 {formats[0]},
      i32 {formats[1]}, i32 1, i32 %s.own, i32 2, i32 %t.own)
  %to = getelementptr {result}, ptr addrspace(1) %out, i32 %lane
  store {result} %sum, ptr addrspace(1) %to, align 4
  ret void
}}""")


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
