; An operation on a value from another lane is one instruction.
; RUN: gfx-llc %s -mcpu=gfx900 -verify-machineinstrs -o - | FileCheck %s
; RUN: %execute %s --mcpu gfx900,gfx90a,gfx1030,gfx1201
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: scan:
; CHECK: v_add_u32_dpp {{.*}} row_shr:1
; CHECK: v_add_u32_dpp {{.*}} row_shr:2
; CHECK: v_min_u32_dpp {{.*}} row_shr:1
; CHECK: v_add_f32_dpp {{.*}} quad_perm:[1,0,3,2]
; CHECK: v_mov_b32_dpp {{.*}} row_shr:1
; LAUNCH: scan grid=1 block=4
; INOUT: i32 1..4 -> 1 3 6 10
; INOUT: i32 5 2 9 7 -> 5 2 2 7
; INOUT: f32 1..4 -> 3 3 7 7
; INOUT: i32 1..4 -> 101 3 5 7
define amdgpu_kernel void @scan(ptr addrspace(1) %sums, ptr addrspace(1) %least, ptr addrspace(1) %pairs,
                                ptr addrspace(1) %filled) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %sum.at = getelementptr i32, ptr addrspace(1) %sums, i32 %lane
  %x = load i32, ptr addrspace(1) %sum.at
  %by1 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %two = add i32 %x, %by1
  %by2 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %two, i32 274, i32 15, i32 15, i1 true)
  %four = add i32 %by2, %two
  store i32 %four, ptr addrspace(1) %sum.at

  %least.at = getelementptr i32, ptr addrspace(1) %least, i32 %lane
  %y = load i32, ptr addrspace(1) %least.at
  %before = call i32 @llvm.amdgcn.update.dpp(i32 -1, i32 %y, i32 273, i32 15, i32 15, i1 false)
  %less = call i32 @llvm.umin(i32 %before, i32 %y)
  store i32 %less, ptr addrspace(1) %least.at

  %pair.at = getelementptr float, ptr addrspace(1) %pairs, i32 %lane
  %z = load float, ptr addrspace(1) %pair.at
  %other = call float @llvm.amdgcn.update.dpp(float poison, float %z, i32 177, i32 15, i32 15, i1 true)
  %both = fadd float %z, %other
  store float %both, ptr addrspace(1) %pair.at

  ; 100 is no identity, so the move stays.
  %filled.at = getelementptr i32, ptr addrspace(1) %filled, i32 %lane
  %w = load i32, ptr addrspace(1) %filled.at
  %shifted = call i32 @llvm.amdgcn.update.dpp(i32 100, i32 %w, i32 273, i32 15, i32 15, i1 false)
  %total = add i32 %shifted, %w
  store i32 %total, ptr addrspace(1) %filled.at
  ret void
}
