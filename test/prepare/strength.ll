; Addresses move along with a loop's counter, and keep what is known of their objects.
; RUN: gfx-llc %s -mcpu=gfx942 -o - | FileCheck %s
; RUN: %execute %s --mcpu gfx900,gfx942,gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK:     .LBB0_1:
; CHECK-NOT: lshl{{(rev)?}}_b64
; CHECK:     s_load_dword s
; CHECK-NOT: lshl{{(rev)?}}_b64
; CHECK:     s_cbranch
; LAUNCH: columns grid=1 block=2
; IN: i32 1 2 0 3 4 0 5 6
; IN: i32 1 10 100
; INOUT: i32 0*8 -> 1 2 0 31 42 0 531 642
; ARG: i64 3
; ARG: i64 3
define amdgpu_kernel void @columns(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %weights,
                                   ptr addrspace(1) noalias %out, i64 %rows, i64 %stride) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %column = zext i32 %id to i64
  br label %loop
loop:
  %row = phi i64 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %start = mul i64 %row, %stride
  %at = add i64 %start, %column
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %at
  %value = load i32, ptr addrspace(1) %from
  %weight.at = getelementptr i32, ptr addrspace(1) %weights, i64 %row
  %weight = load i32, ptr addrspace(1) %weight.at
  %term = mul i32 %value, %weight
  %more = add i32 %sum, %term
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %at
  store i32 %more, ptr addrspace(1) %to
  %next = add i64 %row, 1
  %again = icmp ult i64 %next, %rows
  br i1 %again, label %loop, label %end
end:
  ret void
}
