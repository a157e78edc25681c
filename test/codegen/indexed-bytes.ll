; An element of 8 or 16 bits with a variable index is reached by a shift, not by selections.
; RUN: %execute %s --mcpu gfx803,gfx942,gfx1100,gfx1201
; RUN: gfx-llc %s -mcpu=gfx942 -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; As in HIP's __byte_perm.
; CHECK-LABEL: table:
; CHECK-NOT:   v_cndmask
; CHECK:       v_lshrrev_b64
; CHECK-NOT:   v_cndmask
; CHECK:       s_endpgm
; LAUNCH: table grid=1 block=8
; ARG: i32 0x13121110 0x17161514
; INOUT: i8 7 0 3 4 1 6 5 2 -> 0x17 0x10 0x13 0x14 0x11 0x16 0x15 0x12
define amdgpu_kernel void @table(<2 x i32> %words, ptr addrspace(1) %data) {
  %bytes = alloca [8 x i8], align 8, addrspace(5)
  store <2 x i32> %words, ptr addrspace(5) %bytes
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i8, ptr addrspace(1) %data, i32 %lane
  %index = load i8, ptr addrspace(1) %own
  %at = getelementptr i8, ptr addrspace(5) %bytes, i8 %index
  %byte = load i8, ptr addrspace(5) %at
  store i8 %byte, ptr addrspace(1) %own
  ret void
}

; LAUNCH: odd_length grid=1 block=9
; ARG: i16 10..18 0*7
; OUT: i16 10..18
define amdgpu_kernel void @odd_length(<16 x i16> %all, ptr addrspace(1) %out) {
  %some = shufflevector <16 x i16> %all, <16 x i16> poison,
                        <9 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %element = extractelement <9 x i16> %some, i32 %lane
  %own = getelementptr i16, ptr addrspace(1) %out, i32 %lane
  store i16 %element, ptr addrspace(1) %own
  ret void
}

; The sum leaves junk above the new byte.
; CHECK-LABEL:   replace:
; CHECK-COUNT-2: v_bfi_b32
; LAUNCH: replace grid=1 block=3
; INOUT: i8 1..24 -> 0 2..11 3 13..22 6 24
define amdgpu_kernel void @replace(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <8 x i8>, ptr addrspace(1) %data, i32 %lane
  %old = load <8 x i8>, ptr addrspace(1) %own
  %index = mul i32 %lane, 3
  %sum = add i32 %index, -256
  %byte = trunc i32 %sum to i8
  %new = insertelement <8 x i8> %old, i8 %byte, i32 %index
  store <8 x i8> %new, ptr addrspace(1) %own
  ret void
}

; LAUNCH: into_poison grid=1 block=6
; INOUT: f16 1..6 -> 1..6
define amdgpu_kernel void @into_poison(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr half, ptr addrspace(1) %data, i32 %lane
  %given = load half, ptr addrspace(1) %own
  %one = insertelement <6 x half> poison, half %given, i32 %lane
  %back = extractelement <6 x half> %one, i32 %lane
  store half %back, ptr addrspace(1) %own
  ret void
}
