; All groups share GDS. An access names its size in M0, and holds its data as an export does.
; RUN: %execute %s --mcpu gfx803,gfx900,gfx1030,gfx1100
; RUN: gfx-llc %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o - | FileCheck %s
; RUN: not gfx-llc %s -mcpu=gfx90a -o - 2>&1 | FileCheck %s --check-prefix=GONE
; GONE: gfx90a has no GDS (address space 2)

@pad = internal addrspace(2) global [2 x i64] poison
@count = internal addrspace(2) global i32 poison

; LAUNCH: tally grid=3 block=1
; OUT: i32 5 10 15
; OUT: i64 7 7 7
; CHECK: s_mov_b32 m0, 20
; CHECK: ds_add_rtn_u32 {{.*}} offset:16 gds
; CHECK: ds_cmpst_rtn_b32 {{.*}} gds
define amdgpu_kernel void @tally(ptr addrspace(1) %sums, ptr addrspace(1) %read) {
  %old = atomicrmw add ptr addrspace(2) @count, i32 5 acq_rel
  %turn = udiv i32 %old, 5
  %new = add i32 %old, 5
  %sum.at = getelementptr i32, ptr addrspace(1) %sums, i32 %turn
  store i32 %new, ptr addrspace(1) %sum.at
  %ignored = atomicrmw nand ptr addrspace(2) getelementptr (i64, ptr addrspace(2) @pad, i32 1), i32 5 monotonic
  store volatile i64 7, ptr addrspace(2) @pad
  %back = load volatile i64, ptr addrspace(2) @pad
  %read.at = getelementptr i64, ptr addrspace(1) %read, i32 %turn
  store i64 %back, ptr addrspace(1) %read.at
  ret void
}
