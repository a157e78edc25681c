"""Prints a kernel whose loaded values must wait in the frame while others fill the registers."""

loads, others = 12, 40
print("""target triple = "amdgcn-amd-amdhsa"
; LAUNCH: k grid=1 block=5
; INOUT: i32 random*1024 -> host*1024
define amdgpu_kernel void @k(ptr addrspace(1) %data) "amdgpu-num-vgpr"="32" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane""")
for n in range(loads):
    print(f"  %at{n} = getelementptr i32, ptr addrspace(1) %own, i32 {16 * n}")
    print(f"  %word{n} = load i32, ptr addrspace(1) %at{n}")
print("  store i32 0, ptr addrspace(1) %own\n  br label %more\nmore:")
print("  %v0 = load volatile i32, ptr addrspace(1) %own")
for n in range(others):
    print(f"  %t{n} = mul i32 %v{n}, 69069\n  %v{n + 1} = xor i32 %t{n}, {n + 1}")
print("  %s0 = add i32 %lane, 0")
values = [f"%v{n}" for n in range(others, 0, -1)] + [f"%word{n}" for n in range(loads)]
for n, value in enumerate(values):
    print(f"  %u{n} = mul i32 %s{n}, 33\n  %s{n + 1} = xor i32 %u{n}, {value}")
print(f"  store i32 %s{len(values)}, ptr addrspace(1) %own\n  ret void\n}}")
