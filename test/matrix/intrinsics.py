"""Writes a kernel for each dot product, small-float conversion and matrix product of a processor.

Each kernel loads its arguments for each lane and stores the result.
"""

import itertools
import sys

BITS = ["i1 false", "i1 true"]
BYTES = [f"i32 {byte}" for byte in range(4)]
PLAIN = [["i32 0"]] * 3


def vector(count, element):
    return f"<{count} x {element}>"


H2, H4, H8, H16 = (vector(count, "half") for count in (2, 4, 8, 16))
F2, F4, F8, F16, F32 = (vector(count, "float") for count in (2, 4, 8, 16, 32))
I2, I4, I8 = (vector(count, "i32") for count in (2, 4, 8))
S2 = vector(2, "i16")

# The name, the result, and for each argument its type or a list of constants.
DOTS = [
    ("fdot2", "float", H2, H2, "float", BITS),
    *[(name, "i32", "i32", "i32", "i32", BITS) for name in ("sdot4", "udot4", "sdot8", "udot8")],
]
WORD_DOTS = [(name, "i32", S2, S2, "i32", BITS) for name in ("sdot2", "udot2")]
MIXED_DOTS = [(name, "i32", BITS, "i32", BITS, "i32", "i32", BITS) for name in ("sudot4", "sudot8")]
SMALL_FLOATS = [
    signature
    for kind in ("fp8", "bf8")
    for signature in (
        (f"cvt.f32.{kind}", "float", "i32", BYTES),
        (f"cvt.pk.f32.{kind}", F2, "i32", BITS),
        (f"cvt.pk.{kind}.f32", "i32", "float", "float", "i32", BITS),
    )
]
MFMA = [
    ("mfma.f32.32x32x1f32", F32, "float", "float", F32, ["i32 1"], ["i32 1"], BYTES),
    ("mfma.f32.4x4x4f16", F4, H4, H4, F4, *PLAIN),
    ("mfma.i32.4x4x4i8", I4, "i32", "i32", I4, *PLAIN),
]
CDNA3 = [
    ("mfma.f64.4x4x4f64", "double", "double", "double", "double", *PLAIN),
    ("mfma.i32.16x16x32.i8", I4, "i64", "i64", I4, *PLAIN),
    ("smfmac.i32.16x16x64.i8", I4, I2, I4, I4, "i32", *PLAIN[:2]),
]
RDNA3 = [
    ("wmma.f16.16x16x16.f16.tied", H16, H16, H16, H16, BITS),
    ("wmma.i32.16x16x16.iu8", I8, BITS, I4, BITS, I4, I8, BITS),
]
RDNA4 = [("wmma.i32.16x16x16.iu8", I8, BITS, I2, BITS, I2, I8, BITS)]

SIGNATURES = {
    "gfx908": DOTS + WORD_DOTS + MFMA,
    "gfx942": DOTS + WORD_DOTS + MFMA + CDNA3 + SMALL_FLOATS,
    "gfx1030": DOTS + WORD_DOTS,
    "gfx1100": DOTS + MIXED_DOTS + RDNA3,
    "gfx1201": DOTS + MIXED_DOTS + RDNA4 + SMALL_FLOATS,
}


def kernel(number, name, result, arguments):
    print(f"define amdgpu_kernel void @k{number}(ptr addrspace(1) %in, ptr addrspace(1) %out) {{")
    print("  %lane = call i32 @llvm.amdgcn.workitem.id.x()")
    passed = []
    for index, argument in enumerate(arguments):
        if isinstance(argument, tuple):
            passed.append(argument[0])
            continue
        print(f"  %at{index} = getelementptr [8 x {argument}], ptr addrspace(1) %in,")
        print(f"      i32 %lane, i32 {index}")
        print(f"  %a{index} = load {argument}, ptr addrspace(1) %at{index}, align 4")
        passed.append(f"{argument} %a{index}")
    print(f"  %result = call {result} @llvm.amdgcn.{name}({', '.join(passed)})")
    print(f"  %to = getelementptr {result}, ptr addrspace(1) %out, i32 %lane")
    print(f"  store {result} %result, ptr addrspace(1) %to, align 4\n  ret void\n}}")


def main(cpu):
    print('target triple = "amdgcn-amd-amdhsa"')
    numbers = itertools.count()
    for name, result, *parameters in SIGNATURES[cpu]:
        choices = [[(c,) for c in p] if isinstance(p, list) else [p] for p in parameters]
        for arguments in itertools.product(*choices):
            kernel(next(numbers), name, result, arguments)


if __name__ == "__main__":
    main(sys.argv[1])
