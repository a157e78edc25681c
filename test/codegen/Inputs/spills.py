"""Prints a kernel in which many scalar or vector values are live across a divergent branch."""

import sys

scalars = sys.argv[1] == "scalars"
count = 1500 if scalars else 1100
print(f"""target triple = "amdgcn-amd-amdhsa"
; LAUNCH: k grid=1 block=5
; ARG: i32 12345
; OUT: i32 host*5
define amdgpu_kernel void @k(i32 %seed, ptr addrspace(1) %out) "amdgpu-num-vgpr"="24" {{
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %v0 = add i32 %seed, {"1" if scalars else "%lane"}""")
for i in range(count):
    print(f"  %t{i} = mul i32 %v{i}, 69069\n  %v{i + 1} = xor i32 %t{i}, {i}")
print("""  %odd = trunc i32 %lane to i1
  br i1 %odd, label %then, label %sum
then:
  store i32 0, ptr addrspace(1) %slot
  br label %sum
sum:
  %s0 = add i32 %lane, 0""")
for i in range(count):
    print(f"  %u{i} = mul i32 %s{i}, 33\n  %s{i + 1} = xor i32 %u{i}, %v{i}")
print(f"  store i32 %s{count}, ptr addrspace(1) %slot\n  ret void\n}}")
