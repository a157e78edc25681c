; Uniform branches stay branches; divergent ones switch lanes off.
; RUN: gfx-llc %s -mcpu=gfx1100 -verify-machineinstrs -o - | FileCheck %s
; RUN: %execute %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: uniform:
; CHECK:       s_cmp_{{..}}_u32 s{{[0-9]+}}, 7
; CHECK-NEXT:  s_cbranch_scc
; CHECK-NOT:   exec
; CHECK:       s_endpgm
; LAUNCH: uniform grid=1 block=2
; ARG: i32 7
; INOUT: i32 0 0 -> 5 5
define amdgpu_kernel void @uniform(i32 %n, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %is = icmp eq i32 %n, 7
  br i1 %is, label %then, label %exit
then:
  store i32 5, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

; The lanes that entered all come back, so their mask is simply restored.
; CHECK-LABEL: divergent:
; CHECK:       s_and_saveexec_b32 [[ENTERED:s[0-9]+]]
; CHECK-NEXT:  s_cbranch_execz
; CHECK:       global_load_b32
; CHECK:       s_mov_b32 exec_lo, [[ENTERED]]
; LAUNCH: divergent grid=1 block=4
; INOUT: i32 10 20 30 40 -> 11 21 1 1
define amdgpu_kernel void @divergent(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %low = icmp ult i32 %lane, 2
  br i1 %low, label %then, label %exit
then:
  %old = load i32, ptr addrspace(1) %slot
  br label %exit
exit:
  %value = phi i32 [ %old, %then ], [ 0, %entry ]
  %next = add i32 %value, 1
  store i32 %next, ptr addrspace(1) %slot
  ret void
}

; The counter is scalar in the loop, but each lane leaves with its own count and
; its own view of the scalar comparison.
; CHECK-LABEL: leaving:
; CHECK:       s_add_i32 [[COUNT:s[0-9]+]], s{{[0-9]+}}, 1
; CHECK:       {{v_mov_b32|v_dual_mov_b32}}{{.*}} [[COUNT]]
; CHECK:       s_cbranch_execnz
; LAUNCH: leaving grid=1 block=5
; OUT: i32 1 2 103 4 5
define amdgpu_kernel void @leaving(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %third = icmp eq i32 %i, 2
  %again = icmp ult i32 %i, %lane
  br i1 %again, label %loop, label %exit
exit:
  %bonus = select i1 %third, i32 100, i32 0
  %sum = add i32 %next, %bonus
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; A cycle that odd and even lanes enter at different blocks.
; LAUNCH: irreducible grid=1 block=6
; OUT: i32 host*6
define amdgpu_kernel void @irreducible(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %triple, label %step
triple:
  %a = phi i32 [ %lane, %entry ], [ %stepped, %step ]
  %tripled = mul i32 %a, 3
  %large = icmp ugt i32 %tripled, 200
  br i1 %large, label %exit, label %step
step:
  %b = phi i32 [ %lane, %entry ], [ %tripled, %triple ]
  %stepped = add i32 %b, 7
  br label %triple
exit:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %tripled, ptr addrspace(1) %slot
  ret void
}
