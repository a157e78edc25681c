; RUN: %execute %s
; RUN: gfx-llc %s -mcpu=gfx90a -print-after=prepare -o /dev/null 2>&1 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @short_copy(
; CHECK: load <4 x i32>
; CHECK: load <2 x i32>
; CHECK: load i16
; CHECK: load i8
; CHECK: store <4 x i32>
; LAUNCH: short_copy grid=1 block=1
; IN: i8 1..32
; INOUT: i8 0*32 -> 1..27 0*5
define amdgpu_kernel void @short_copy(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  call void @llvm.memcpy(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 4 %from, i64 27, i1 false)
  ret void
}

; LAUNCH: short_move grid=1 block=1
; INOUT: i8 1..100 -> 1..3 1..97
define amdgpu_kernel void @short_move(ptr addrspace(1) %data) {
  %to = getelementptr i8, ptr addrspace(1) %data, i64 3
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(1) %data, i64 97, i1 false)
  ret void
}

; LAUNCH: long_move grid=1 block=1
; INOUT: i16 1..200 -> 1 1..199
define amdgpu_kernel void @long_move(ptr addrspace(1) %data) {
  %to = getelementptr i16, ptr addrspace(1) %data, i64 1
  call void @llvm.memmove(ptr addrspace(1) align 2 %to, ptr addrspace(1) align 2 %data, i64 398, i1 false)
  ret void
}

; Upwards, downwards, and nothing.
; LAUNCH: move grid=1 block=1
; INOUT: i8 1..50 -> 1..5 1..41 47..50
; ARG: i32 5
; ARG: i32 0
; ARG: i32 41
; LAUNCH: move grid=1 block=1
; INOUT: i8 1..50 -> 6..46 42..50
; ARG: i32 0
; ARG: i32 5
; ARG: i32 41
; LAUNCH: move grid=1 block=1
; INOUT: i8 1..8 -> 1..8
; ARG: i32 1
; ARG: i32 0
; ARG: i32 0
define amdgpu_kernel void @move(ptr addrspace(1) %data, i32 %to.at, i32 %from.at, i32 %length) {
  %to = getelementptr i8, ptr addrspace(1) %data, i32 %to.at
  %from = getelementptr i8, ptr addrspace(1) %data, i32 %from.at
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %length, i1 false)
  ret void
}

; Each lane has its own length. A variable that follows keeps its fixed place.
; CHECK-LABEL: @set(
; CHECK-NEXT: %late = alloca
; LAUNCH: set grid=1 block=3
; INOUT: i8 9*120 -> 9*40 1*17 9*23 2*34 9*6
define amdgpu_kernel void @set(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [40 x i8], ptr addrspace(1) %data, i32 %lane
  %length = mul i32 %lane, 17
  %byte = trunc i32 %lane to i8
  call void @llvm.memset(ptr addrspace(1) %row, i8 %byte, i32 %length, i1 false)
  %late = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %late
  ret void
}

; LAUNCH: pattern grid=1 block=1
; INOUT: i32 0*6 -> 7*5 0
; ARG: i64 5
define amdgpu_kernel void @pattern(ptr addrspace(1) %data, i64 %count) {
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 4 %data, i32 7, i64 %count, i1 false)
  ret void
}
