; The controls of an ordered count lie in its offset: the index, release, done, the stage before
; gfx11, swap, and from gfx10 on the number of dwords.
; RUN: sed s/INDEX/3/ %s | gfx-llc -mcpu=gfx900 -verify-machineinstrs | FileCheck %s -DOFFSET=7436
; RUN: sed s/INDEX/33554435/ %s | gfx-llc -mcpu=gfx1030 -verify-machineinstrs | FileCheck %s -DOFFSET=23820
; RUN: sed s/INDEX/33554435/ %s | gfx-llc -mcpu=gfx1100 -verify-machineinstrs | FileCheck %s -DOFFSET=20748
; RUN: sed s/INDEX/3/ %s | not gfx-llc -mcpu=gfx1201 2>&1 | FileCheck %s --check-prefix=GONE
; GONE: llvm.amdgcn.ds.ordered.swap is not supported on gfx1201

; CHECK: s_mov_b32 m0, s0
; CHECK: ds_ordered_count v{{[0-9]+}}, v0 offset:[[OFFSET]] gds
; CHECK: ds_append v{{[0-9]+}} offset:16 gds
define amdgpu_gs <2 x i32> @counters(ptr addrspace(2) inreg %counter, i32 %value) {
  %old = call i32 @llvm.amdgcn.ds.ordered.swap(ptr addrspace(2) %counter, i32 %value, i32 0, i32 0, i1 0, i32 INDEX, i1 1, i1 0)
  %next = getelementptr i32, ptr addrspace(2) %counter, i32 4
  %place = call i32 @llvm.amdgcn.ds.append.p2(ptr addrspace(2) %next, i1 0)
  %half = insertelement <2 x i32> poison, i32 %old, i32 0
  %both = insertelement <2 x i32> %half, i32 %place, i32 1
  ret <2 x i32> %both
}
