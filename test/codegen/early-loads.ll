; Loads start early only in registers that the prologue need not save.
; RUN: gfx-llc %s -mcpu=gfx900 -o - | FileCheck %s --implicit-check-not=buffer_store --implicit-check-not=v40
target triple = "amdgcn-amd-amdhsa"

; All the loads at once would take 48 registers.
; CHECK-LABEL: chain:
; CHECK:       global_load_dwordx4
; CHECK-NOT:   vmcnt
; CHECK:       global_load_dwordx4
define <4 x float> @chain(ptr addrspace(1) %at0, <4 x float> %x0) {
  %v0 = load <4 x float>, ptr addrspace(1) %at0
  %x1 = fmul <4 x float> %x0, %v0
  %at1 = getelementptr i8, ptr addrspace(1) %at0, i32 64
  %v1 = load <4 x float>, ptr addrspace(1) %at1
  %x2 = fmul <4 x float> %x1, %v1
  %at2 = getelementptr i8, ptr addrspace(1) %at0, i32 128
  %v2 = load <4 x float>, ptr addrspace(1) %at2
  %x3 = fmul <4 x float> %x2, %v2
  %at3 = getelementptr i8, ptr addrspace(1) %at0, i32 192
  %v3 = load <4 x float>, ptr addrspace(1) %at3
  %x4 = fmul <4 x float> %x3, %v3
  %at4 = getelementptr i8, ptr addrspace(1) %at0, i32 256
  %v4 = load <4 x float>, ptr addrspace(1) %at4
  %x5 = fmul <4 x float> %x4, %v4
  %at5 = getelementptr i8, ptr addrspace(1) %at0, i32 320
  %v5 = load <4 x float>, ptr addrspace(1) %at5
  %x6 = fmul <4 x float> %x5, %v5
  %at6 = getelementptr i8, ptr addrspace(1) %at0, i32 384
  %v6 = load <4 x float>, ptr addrspace(1) %at6
  %x7 = fmul <4 x float> %x6, %v6
  %at7 = getelementptr i8, ptr addrspace(1) %at0, i32 448
  %v7 = load <4 x float>, ptr addrspace(1) %at7
  %x8 = fmul <4 x float> %x7, %v7
  %at8 = getelementptr i8, ptr addrspace(1) %at0, i32 512
  %v8 = load <4 x float>, ptr addrspace(1) %at8
  %x9 = fmul <4 x float> %x8, %v8
  %at9 = getelementptr i8, ptr addrspace(1) %at0, i32 576
  %v9 = load <4 x float>, ptr addrspace(1) %at9
  %x10 = fmul <4 x float> %x9, %v9
  %at10 = getelementptr i8, ptr addrspace(1) %at0, i32 640
  %v10 = load <4 x float>, ptr addrspace(1) %at10
  %x11 = fmul <4 x float> %x10, %v10
  %at11 = getelementptr i8, ptr addrspace(1) %at0, i32 704
  %v11 = load <4 x float>, ptr addrspace(1) %at11
  %x12 = fmul <4 x float> %x11, %v11
  ret <4 x float> %x12
}
