; Uniform branches stay branches; divergent ones switch lanes off.
; RUN: gfx-llc %s -mcpu=gfx1100 -verify-machineinstrs -o - | FileCheck %s
; RUN: gfx-llc %s -mcpu=gfx942 -o - | FileCheck %s --check-prefix=MASKS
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

; The lanes that entered all come back, so their mask is simply restored. One load is not worth skipping.
; CHECK-LABEL: divergent:
; CHECK:       s_mov_b32 [[ENTERED:s[0-9]+]], exec_lo
; CHECK:       v_cmpx_gt_u32
; CHECK-NOT:   s_cbranch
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

; The second side's lanes are worked out when it starts, from the mask that the join needs anyway.
; MASKS-LABEL: both_sides:
; MASKS:       s_and_saveexec_b64 [[ENTERED:s\[.*\]]], [[TEST:.*]]
; MASKS-NOT:   exec
; MASKS:       s_andn2_b64 exec, [[ENTERED]], [[TEST]]
; LAUNCH: both_sides grid=1 block=8
; INOUT: i32 1 9 2 8 3 7 4 6 -> host*8
define amdgpu_kernel void @both_sides(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %low = icmp ult i32 %lane, 4
  br i1 %low, label %then, label %else
then:
  %a = load i32, ptr addrspace(1) %slot
  %small = icmp ult i32 %a, 3
  br label %join
else:
  %b = load i32, ptr addrspace(1) %slot
  %large = icmp ugt i32 %b, 5
  br label %join
join:
  %is = phi i1 [ %small, %then ], [ %large, %else ]
  %value = select i1 %is, i32 %lane, i32 100
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

; A chain of tests, each of which may settle the result.
; LAUNCH: short_circuit grid=1 block=8
; INOUT: i32 1 9 2 8 3 7 4 6 -> host*8
define amdgpu_kernel void @short_circuit(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %join, label %second
second:
  %a = load i32, ptr addrspace(1) %slot
  %small = icmp ult i32 %a, 3
  br i1 %small, label %join, label %third
third:
  %b = load volatile i32, ptr addrspace(1) %slot
  %large = icmp ugt i32 %b, 7
  br i1 %large, label %join, label %last
last:
  %c = load volatile i32, ptr addrspace(1) %slot
  %odd = trunc i32 %c to i1
  br label %join
join:
  %is = phi i1 [ true, %entry ], [ false, %second ], [ true, %third ], [ %odd, %last ]
  %value = select i1 %is, i32 %lane, i32 100
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

; The vector unit compares floats, even uniform ones.
; MASKS-LABEL: on_float:
; MASKS:       v_cmp_{{.*}}_f32_e32 vcc
; MASKS-NOT:   exec
; MASKS:       s_cbranch_vcc
; LAUNCH: on_float grid=1 block=2
; ARG: f32 1.5
; INOUT: i32 0 0 -> 5 5
; LAUNCH: on_float grid=1 block=2
; ARG: f32 2.5
; INOUT: i32 0 0 -> 0 0
define amdgpu_kernel void @on_float(float %x, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %square = fmul float %x, %x
  %is = fcmp olt float %square, 4.0
  br i1 %is, label %then, label %exit
then:
  store i32 5, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}
