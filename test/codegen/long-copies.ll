; Each trip of a copy of known length has many loads in flight, in either direction.
; RUN: gfx-llc %s -mcpu=gfx1100 -o - | FileCheck %s
; RUN: %execute %s --mcpu gfx900,gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL:    up:
; CHECK-COUNT-16: global_load_b128
; CHECK:          global_store_b128
; LAUNCH: up grid=1 block=1
; INOUT: i32 1..200 -> 1 1..199
define amdgpu_kernel void @up(ptr addrspace(1) %data) {
  %next = getelementptr i32, ptr addrspace(1) %data, i32 1
  call void @llvm.memmove(ptr addrspace(1) align 4 %next, ptr addrspace(1) align 4 %data, i64 796, i1 false)
  ret void
}

; LAUNCH: down grid=1 block=1
; INOUT: i32 1..200 -> 2..200 200
define amdgpu_kernel void @down(ptr addrspace(1) %data) {
  %next = getelementptr i32, ptr addrspace(1) %data, i32 1
  call void @llvm.memmove(ptr addrspace(1) align 4 %data, ptr addrspace(1) align 4 %next, i64 796, i1 false)
  ret void
}

; CHECK-LABEL: straight:
; CHECK-NOT:   s_cbranch
; CHECK:       s_endpgm
; LAUNCH: straight grid=1 block=1
; IN: i32 1..250
; OUT: i32 1..250
define amdgpu_kernel void @straight(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  call void @llvm.memcpy(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 4 %from, i64 1000, i1 false)
  ret void
}

; LAUNCH: looped grid=1 block=1
; IN: i32 1..300
; OUT: i32 1..300
define amdgpu_kernel void @looped(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  call void @llvm.memcpy(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 4 %from, i64 1200, i1 false)
  ret void
}
