; RUN: gfx-llc %s -mcpu=gfx1250 -o - | FileCheck %s
; RUN: not gfx-llc %s -mcpu=gfx1250 -mattr=+wavefrontsize64 2>&1 | FileCheck %s --check-prefix=WAVE64
; WAVE64: error: {{.*}}gfx1250 has only waves of 32 lanes

; A group has the same id in a cluster as alone.
; RUN: gfx-llc %s -mcpu=gfx1250 -filetype=obj -o %t.o
; RUN: gfx-sim %t.o ids --grid 4,6 --block 1 out:%t.alone:96
; RUN: gfx-sim %t.o ids --grid 4,6 --block 1 --cluster 2,3 out:%t.clustered:96
; RUN: cmp %t.alone %t.clustered
; RUN: od -An -td4 -w96 %t.clustered | FileCheck %s --check-prefix=IDS
; IDS: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: ids:
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 0x1
define amdgpu_kernel void @ids(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %row = shl i32 %y, 2
  %id = add i32 %row, %x
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %at
  ret void
}

; The wait for a load covers its translation; a store's sources need a wait of their own.
; CHECK-LABEL: sources:
; CHECK:      global_load_b32
; CHECK-NOT:  s_wait_xcnt
; CHECK:      s_wait_loadcnt 0x0
; CHECK:      global_store_b32
; CHECK:      s_wait_xcnt 0x0
define i32 @sources(ptr addrspace(1) %at) {
  %old = load i32, ptr addrspace(1) %at
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %at
  ret i32 7
}

; The hardware's sum does not wrap as the program's does. A hint replaces the policy's own.
; CHECK-LABEL: wrapping:
; CHECK: v_add_nc_u32_e32 v{{[0-9]+}}, 16, v0
; CHECK: buffer_load_b32 {{.*}} offen th:TH_LOAD_NT{{$}}
define i32 @wrapping(ptr addrspace(8) inreg %buffer, i32 %offset) {
  %sum = add i32 %offset, 16
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %sum, i32 0, i32 2), !nontemporal !{i32 1}
  ret i32 %value
}

; A replay of the first store must not repeat the second.
; CHECK-LABEL: once:
; CHECK:      global_store_b32
; CHECK-NEXT: s_wait_xcnt 0x0
; CHECK-NEXT: global_store_b32
define void @once(ptr addrspace(1) %plain, ptr addrspace(1) %device, i32 %value) {
  store i32 %value, ptr addrspace(1) %plain
  store volatile i32 %value, ptr addrspace(1) %device
  ret void
}

; The caller may just have written s102.
; CHECK-LABEL: widened:
; CHECK: s_wait_alu 0xf1fe
; CHECK: src_flat_scratch_base_lo
define ptr @widened(ptr addrspace(5) %private) {
  %flat = addrspacecast ptr addrspace(5) %private to ptr
  ret ptr %flat
}

; One move takes a literal of 64 bits, and the long dual encoding takes three sources with signs.
; CHECK-LABEL: encodings:
; CHECK-DAG: v_mov_b64_e32 v[{{[0-9:]+}}], lit64(0x1234567800000abc)
; CHECK-DAG: v_dual_fma{{c?}}_f32 v{{[0-9]+}}, {{.*}}-v
define { float, float, i64 } @encodings(float %a, float %b, float %c, float %d, float %e) {
  %minus = fneg float %c
  %x = call float @llvm.fma(float %minus, float %d, float %e)
  %y = fmul float %b, %a
  %one = insertvalue { float, float, i64 } { float poison, float poison, i64 u0x1234567800000abc }, float %x, 0
  %two = insertvalue { float, float, i64 } %one, float %y, 1
  ret { float, float, i64 } %two
}

; A write of the mode register also chooses the pages of vector registers.
; CHECK-LABEL: mode:
; CHECK:      s_setreg_b32
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: s_set_vgpr_msb 0x0
define void @mode(i32 inreg %bits) {
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 %bits)
  ret void
}

; Assembly may name a register beyond the function's budget.
; CHECK-LABEL: far:
; CHECK: .amdhsa_next_free_vgpr 326
define amdgpu_kernel void @far() "amdgpu-flat-work-group-size"="1,32" "amdgpu-num-vgpr"="64" {
  %pair = call i64 asm sideeffect "", "={v[324:325]},~{v256}"()
  ret void
}

; Another lane adds to the first one's private variable at the same time.
; CHECK-LABEL: shared_private:
; CHECK: flat_atomic_add_u32
; CHECK: flat_atomic_add_u32
define amdgpu_kernel void @shared_private(ptr addrspace(1) %published) {
  %own = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %own to ptr
  store atomic ptr %flat, ptr addrspace(1) %published release, align 8
  %a = atomicrmw add ptr %flat, i32 1 syncscope("workgroup") monotonic
  %other = load atomic ptr, ptr addrspace(1) %published acquire, align 8
  %b = atomicrmw add ptr %other, i32 1 syncscope("workgroup") monotonic
  ret void
}
