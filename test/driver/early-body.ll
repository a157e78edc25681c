; The bitcode reader reads this function before the others, for its block's address.
; RUN: llvm-as %s -o - | not gfx-llc -mcpu=gfx90a 2>&1 | FileCheck %s
; CHECK: error: {{.*}}blockaddress

target datalayout = "A5"
target triple = "amdgcn-amd-amdhsa"

@table = addrspace(4) constant ptr blockaddress(@k, %end)

define amdgpu_kernel void @k(i32 %i) {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %i, ptr addrspace(5) %slot
  br label %end
end:
  ret void
}
