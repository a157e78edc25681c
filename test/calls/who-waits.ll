; A callee whose callers are all known returns with its load in flight, and the
; caller's own work hides the latency. Convention 200 of Inputs/Extra.td is C
; with one line changed, so that the callee waits.
; RUN: %execute %s --mcpu gfx900,gfx90a,gfx1100,gfx1201
; RUN: gfx-llc %s -mcpu=gfx90a -mattr=-xnack -o - | FileCheck %s

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: gfx-llc %s -mcpu=gfx90a -mattr=-xnack -filetype=obj -o caller.o
; RUN: sed 's/ ccc / cc 200 /' %s | gfx-llc-extra -mcpu=gfx90a -mattr=-xnack -filetype=obj -o callee.o
; RUN: ld.lld -shared caller.o -o caller.so && ld.lld -shared callee.o -o callee.so
; RUN: head -c 256 /dev/zero > data
; RUN: gfx-sim --stats caller.so gather inout:data:after > caller.txt
; RUN: gfx-sim --stats callee.so gather inout:data:after > callee.txt
; RUN: python3 %S/Inputs/fewer_cycles.py caller.txt callee.txt
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}fetch:
; CHECK: global_load_dword v0
; CHECK-NEXT: s_setpc_b64
define internal ccc float @fetch(ptr addrspace(1) %from) noinline {
  %value = load float, ptr addrspace(1) %from
  ret float %value
}

; CHECK-LABEL: {{^}}exported:
; CHECK: global_load_dword v0
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CHECK-NEXT: s_setpc_b64
define float @exported(ptr addrspace(1) %from) noinline {
  %value = load float, ptr addrspace(1) %from
  ret float %value
}

; CHECK-LABEL: {{^}}gather:
; CHECK: s_swappc_b64
; CHECK-NOT: s_waitcnt vmcnt
; CHECK: v_div_fixup_f32
; CHECK: s_waitcnt vmcnt(0)
; CHECK-NEXT: v_add_f32
; LAUNCH: gather grid=1 block=2
; INOUT: f32 10 20 -> 11 20.5
define amdgpu_kernel void @gather(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %data, i32 %lane
  %value = call ccc float @fetch(ptr addrspace(1) %slot)
  %next = add i32 %lane, 1
  %real = uitofp i32 %next to float
  %share = fdiv float 1.0, %real
  %sum = fadd float %value, %share
  store float %sum, ptr addrspace(1) %slot
  ret void
}
