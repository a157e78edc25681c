"""Writes a kernel whose sums fill more registers than a field can name, with their values.

Each of TILES by TILES sums is of a row tile and a column tile. All elements of tile t in round r
are t + r + 1 or t - r, so that a product that takes a wrong register gives a wrong sum.
"""

import sys

TILES, ROUNDS, DEPTH = int(sys.argv[1]), 3, 32
SCALED = "scaled" in sys.argv
PAIRS = [(row, column) for row in range(TILES) for column in range(TILES)]
SUM, FACTOR = "<8 x float>", "<16 x half>"


def expected(row, column):
    total = sum(DEPTH * (row + r + 1) * (column - r) for r in range(ROUNDS))
    # The last product is of 128 ones, each scaled by two and by four.
    return total + (128 * 8 if SCALED else 0)


def main():
    rows = " ".join(f"{t + r + 1}.0*512" for r in range(ROUNDS) for t in range(TILES))
    columns = " ".join(f"{t - r}.0*512" for r in range(ROUNDS) for t in range(TILES))
    print(f"""\
; LAUNCH: wide grid=1 block=32
; IN: f16 {rows}
; IN: f16 {columns}
; IN: i32 0x80808080*32 0x81818181*32
; OUT: f32 {" ".join(f"{expected(*pair)}.0*256" for pair in PAIRS)}
; ARG: i32 {ROUNDS}
define amdgpu_kernel void @wide(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %scales,
                                ptr addrspace(1) %c, i32 %rounds)
    "amdgpu-flat-work-group-size"="32,32" {{
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %by2.at = getelementptr [32 x i32], ptr addrspace(1) %scales, i32 0, i32 %lane
  %by4.at = getelementptr [32 x i32], ptr addrspace(1) %scales, i32 1, i32 %lane
  br label %round
round:
  %r = phi i32 [ 0, %entry ], [ %next, %round ]""")
    for row, column in PAIRS:
        print(f"  %s{row}.{column} = phi {SUM} [ zeroinitializer, %entry ], "
              f"[ %t{row}.{column}, %round ]")
    for tile in range(TILES):
        for name in "ab":
            print(f"  %{name}{tile}.at = getelementptr [{TILES} x [32 x {FACTOR}]], "
                  f"ptr addrspace(1) %{name}, i32 %r, i32 {tile}, i32 %lane\n"
                  f"  %{name}{tile} = load {FACTOR}, ptr addrspace(1) %{name}{tile}.at")
    for row, column in PAIRS:
        print(f"  %t{row}.{column} = call {SUM} @llvm.amdgcn.wmma.f32.16x16x32.f16(i1 0, {FACTOR} "
              f"%a{row}, i1 0, {FACTOR} %b{column}, i16 0, {SUM} %s{row}.{column}, i1 0, i1 0)")
    print("""\
  %next = add i32 %r, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %round, label %done
done:
  %by2 = load i32, ptr addrspace(1) %by2.at
  %by4 = load i32, ptr addrspace(1) %by4.at""")
    for index, (row, column) in enumerate(PAIRS):
        value = f"%t{row}.{column}"
        if SCALED:
            ones = "i32 4, <8 x i32> splat (i32 u0x22222222)"
            print(f"  %u{index} = call {SUM} @llvm.amdgcn.wmma.scale.f32.16x16x128.f8f6f4({ones}, "
                  f"{ones}, i16 0, {SUM} {value}, i32 0, i32 0, i32 %by2, i32 0, i32 0, i32 %by4, "
                  "i1 0, i1 0)")
            value = f"%u{index}"
        print(f"  %c{index} = getelementptr [32 x {SUM}], ptr addrspace(1) %c, i32 {index}, "
              f"i32 %lane\n  store {SUM} {value}, ptr addrspace(1) %c{index}")
    print("  ret void\n}")


if __name__ == "__main__":
    main()
