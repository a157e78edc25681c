; With dynamic vector registers, a chain asks for those of the next function or takes another way.
; RUN: gfx-llc %s -mcpu=gfx1201 -verify-machineinstrs -o - | FileCheck %s
; RUN: %{root}/utils/check_objects.py --compiler gfx-llc --mcpu gfx1201 %s
; RUN: not gfx-llc %s -mcpu=gfx1100 -o - 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: "amdgpu-dynamic-vgpr-block-size" needs a processor with s_alloc_vgpr
target triple = "amdgcn-amd-amdpal"

; A wave starts with one block, and the trap handler saves the others where a frame would start.
; CHECK-LABEL: main:
; CHECK-NEXT: s_alloc_vgpr 21
; CHECK-NEXT: s_cbranch_scc0 65534
; CHECK:      scratch_store_b32 {{.*}} offset:448
; CHECK:      s_alloc_vgpr 0
; CHECK-NEXT: s_endpgm
define amdgpu_cs void @main(i32 %value) #0 {
  %slot = alloca i32, addrspace(5)
  call void asm sideeffect "", "~{v20}"()
  store volatile i32 %value, ptr addrspace(5) %slot
  ret void
}

; CHECK-LABEL: next:
; CHECK:      s_alloc_vgpr [[COUNT:s[0-9]+]]
; CHECK:      s_cselect_b64 [[TO:s\[[0-9:]+\]]],
; CHECK:      s_cselect_b32 exec_lo,
; CHECK:      s_setpc_b64 [[TO]]
define amdgpu_cs_chain void @next(ptr inreg %to, i32 inreg %count, i32 %value) #0 {
  call void asm sideeffect "", "~{v40}"()
  call void (ptr, i32, ptr, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %to, i32 -1, ptr inreg %to, i32 %value, i32 1,
                                                                 i32 inreg %count, i32 inreg 1, ptr @next)
  unreachable
}

; CHECK: .dynamic_vgpr_en: true
; CHECK: .dynamic_vgpr_saved_count: 0x70
; Three blocks.
; CHECK: .set "_dvgpr$next", next+16

attributes #0 = { "amdgpu-dynamic-vgpr-block-size"="16" }
