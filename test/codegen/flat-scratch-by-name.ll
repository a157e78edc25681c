; A kernel sets up FLAT_SCRATCH if its assembly or llvm.read_register names it.
; RUN: %execute %s --mcpu gfx900,gfx90a
; RUN: gfx-llc %s -mcpu=gfx90a -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: in_assembly grid=1 block=1
; OUT: i32 7
define amdgpu_kernel void @in_assembly(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  call void asm sideeffect "scratch_store_dword $0, $1, off\0As_waitcnt vmcnt(0)", "v,v,~{memory}"(ptr addrspace(5) %slot, i32 7)
  %value = load volatile i32, ptr addrspace(5) %slot
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: by_intrinsic:
; CHECK: s_addc_u32 flat_scratch_hi
; CHECK: s_mov_b32 s{{[0-9]+}}, flat_scratch_hi
define amdgpu_kernel void @by_intrinsic(ptr addrspace(1) %out) {
  %high = call i32 @llvm.read_register.i32(metadata !{!"flat_scratch_hi"})
  store i32 %high, ptr addrspace(1) %out
  ret void
}
