; How loads and stores are addressed, merged and ordered.
; RUN: gfx-llc %s -mcpu=gfx1100 -verify-machineinstrs -o - | FileCheck %s
; RUN: %execute %s
target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global [64 x i32] poison, align 16

; CHECK-LABEL: neighbours:
; CHECK:       global_load_b64 {{v\[.*\]}}, v{{[0-9]+}}, s[{{.*}}] offset:4
; CHECK-NOT:   global_load
; CHECK:       global_store_b64
; LAUNCH: neighbours grid=1 block=2
; IN: i32 1..4
; OUT: i32 3 2 4 3
define amdgpu_kernel void @neighbours(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %one = add nsw i32 %lane, 1
  %two = add nsw i32 %lane, 2
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %one
  %q = getelementptr i32, ptr addrspace(1) %in, i32 %two
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %first = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %lane, i32 0
  %second = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %lane, i32 1
  store i32 %b, ptr addrspace(1) %first
  store i32 %a, ptr addrspace(1) %second
  ret void
}

; The scalar cache would not see the store, so the second load is a vector one.
; CHECK-LABEL: after_store:
; CHECK:       s_load_b32
; CHECK:       global_store_b32
; CHECK-NOT:   s_load
; CHECK:       global_load_b32
; LAUNCH: after_store grid=1 block=1
; INOUT: i32 1 0 0 -> 1 9 9
define amdgpu_kernel void @after_store(ptr addrspace(1) %data) {
  %index = load i32, ptr addrspace(1) %data
  %chosen = getelementptr i32, ptr addrspace(1) %data, i32 %index
  store i32 9, ptr addrspace(1) %chosen
  %second = getelementptr i32, ptr addrspace(1) %data, i32 1
  %seen = load i32, ptr addrspace(1) %second
  %third = getelementptr i32, ptr addrspace(1) %data, i32 2
  store i32 %seen, ptr addrspace(1) %third
  ret void
}

; CHECK-LABEL: pairs:
; CHECK:       ds_store_2addr_b32 {{.*}} offset1:16
; CHECK:       ds_load_2addr_b32 {{.*}} offset1:16
; LAUNCH: pairs grid=1 block=4
; OUT: i32 100..103
define amdgpu_kernel void @pairs(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %near = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %far = getelementptr i32, ptr addrspace(3) %near, i32 16
  store i32 %lane, ptr addrspace(3) %near
  store i32 100, ptr addrspace(3) %far
  fence syncscope("workgroup") seq_cst
  %a = load i32, ptr addrspace(3) %near
  %b = load i32, ptr addrspace(3) %far
  %sum = add i32 %a, %b
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; The second load starts before the first is waited for.
; CHECK-LABEL: overlapped:
; CHECK:       global_load_b32
; CHECK-NOT:   vmcnt
; CHECK:       global_load_b32
; CHECK:       s_waitcnt vmcnt(1)
; LAUNCH: overlapped grid=1 block=2
; INOUT: f32 3 4 -> 244 1026
; IN: f32 1 2
define amdgpu_kernel void @overlapped(ptr addrspace(1) %x, ptr addrspace(1) %y) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %x, i32 %lane
  %a = load float, ptr addrspace(1) %p
  %square = fmul float %a, %a
  %cube = fmul float %square, %a
  %fourth = fmul float %cube, %a
  %fifth = fmul float %fourth, %a
  %q = getelementptr float, ptr addrspace(1) %y, i32 %lane
  %b = load float, ptr addrspace(1) %q
  %sum = fadd float %fifth, %b
  store float %sum, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: unread_ends:
; CHECK:       global_load_b64 {{.*}} offset:4
; LAUNCH: unread_ends grid=1 block=1
; INOUT: i32 1 2 3 4 -> 5 2 3 4
define amdgpu_kernel void @unread_ends(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 %lane
  %all = load <4 x i32>, ptr addrspace(1) %p
  %a = extractelement <4 x i32> %all, i32 1
  %b = extractelement <4 x i32> %all, i32 2
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; The scalar unit adds up all of an address but the lane's own part.
; CHECK-LABEL: rows:
; CHECK-NOT:   v_add_co
; CHECK:       global_load_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[
; CHECK-NOT:   v_add_co
; CHECK:       s_endpgm
; LAUNCH: rows grid=1 block=2
; ARG: i64 -3
; INOUT: i32 1 2 3 4 5 6 7 8 -> 2 4 3 8 10 6 14 16
define amdgpu_kernel void @rows(i64 %stride, ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %column = zext i32 %lane to i64
  %last = getelementptr i32, ptr addrspace(1) %data, i64 6
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = mul i64 %i, %stride
  %index = add i64 %row, %column
  %at = getelementptr i32, ptr addrspace(1) %last, i64 %index
  %old = load i32, ptr addrspace(1) %at
  %new = shl i32 %old, 1
  store i32 %new, ptr addrspace(1) %at
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
