; The shape of a release and an acquire. test/execution/memory_model.py has the whole matrix.
; RUN: gfx-llc %s -mcpu=gfx90a -filetype=asm -verify-machineinstrs -o - | FileCheck %s --check-prefixes=CHECK,CDNA
; RUN: gfx-llc %s -mcpu=gfx1100 -filetype=asm -verify-machineinstrs -o - | FileCheck %s --check-prefixes=CHECK,RDNA

target triple = "amdgcn-amd-amdhsa"

; The caller's stores must reach memory before the flag does.
; CHECK-LABEL: publish:
; CDNA: buffer_wbl2
; CDNA-NEXT: s_waitcnt vmcnt(0)
; RDNA: s_waitcnt_vscnt null, 0x0
; CHECK-NEXT: global_store
define void @publish(ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  ret void
}

; CHECK-LABEL: observe:
; CHECK: global_load{{.*}} glc
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CDNA-NEXT: buffer_invl2
; CDNA-NEXT: buffer_wbinvl1_vol
; RDNA-NEXT: buffer_gl1_inv
; RDNA-NEXT: buffer_gl0_inv
define i32 @observe(ptr addrspace(1) %flag) {
  %value = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  ret i32 %value
}

; CHECK-LABEL: lds_only:
; CHECK: ds_{{write|store}}
; CHECK-NEXT: s_waitcnt lgkmcnt(0)
; CHECK-NOT: buffer_
; CHECK: s_endpgm
define amdgpu_kernel void @lds_only(ptr addrspace(3) %flag) {
  store i32 1, ptr addrspace(3) %flag
  fence syncscope("agent") acq_rel, !mmra !{!"amdgpu-synchronize-as", !"local"}
  ret void
}
