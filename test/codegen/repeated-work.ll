; What is already in a register is not made again.
; RUN: gfx-llc %s -mcpu=gfx942 -o - | FileCheck %s
; RUN: %execute %s
target triple = "amdgcn-amd-amdhsa"

; A constant of both sides of a branch in a loop is set once, before the loop.
; CHECK-LABEL: constant:
; CHECK:       s_mov_b32 s{{[0-9]+}}, 0x3fb99999
; CHECK:       {{^.L.*}}:
; CHECK-NOT:   0x3fb99999
; CHECK:       s_endpgm
; LAUNCH: constant grid=1 block=4
; ARG: i32 5
; INOUT: f64 1 2 3 4 -> host*4
define amdgpu_kernel void @constant(i32 %n, ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr double, ptr addrspace(1) %data, i32 %lane
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load double, ptr addrspace(1) %slot
  %low = icmp ult i32 %i, %lane
  br i1 %low, label %then, label %else
then:
  %sum = fadd double %old, 0.1
  store volatile double %sum, ptr addrspace(1) %slot
  br label %latch
else:
  %product = fmul double %old, 0.1
  store double %product, ptr addrspace(1) %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: both_sides:
; CHECK:       v_mul_lo_u32
; CHECK-NOT:   v_mul_lo_u32
; CHECK:       s_endpgm
; LAUNCH: both_sides grid=1 block=4
; INOUT: i32 10 20 30 40 -> 100 400 899 1599
define amdgpu_kernel void @both_sides(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %x = load i32, ptr addrspace(1) %slot
  %low = icmp ult i32 %lane, 2
  br i1 %low, label %then, label %else
then:
  %a = mul i32 %x, %x
  store volatile i32 %a, ptr addrspace(1) %slot
  ret void
else:
  %b = mul i32 %x, %x
  %less = add i32 %b, -1
  store i32 %less, ptr addrspace(1) %slot
  ret void
}

; The lanes that enter a branch have done the move before it; those that skip it have not done the one inside.
; CHECK-LABEL: moves:
; CHECK:       v_mov_b32_e32 v{{[0-9]+}}, 0x4d
; CHECK-NOT:   0x4d
; CHECK:       v_mov_b32_e32 v{{[0-9]+}}, 0x58
; CHECK:       v_mov_b32_e32 v{{[0-9]+}}, 0x58
; LAUNCH: moves grid=1 block=2
; INOUT: i32 0*8 -> 77 77 88 88 77 0 0 88
define amdgpu_kernel void @moves(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at0 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %lane
  %at1 = getelementptr i32, ptr addrspace(1) %at0, i32 1
  %at2 = getelementptr i32, ptr addrspace(1) %at0, i32 2
  %at3 = getelementptr i32, ptr addrspace(1) %at0, i32 3
  %first = icmp eq i32 %lane, 0
  store volatile i32 77, ptr addrspace(1) %at0
  br i1 %first, label %then, label %join
then:
  store volatile i32 77, ptr addrspace(1) %at1
  store volatile i32 88, ptr addrspace(1) %at2
  br label %join
join:
  store volatile i32 88, ptr addrspace(1) %at3
  ret void
}
