; An aperture is read whole at every level, null maps to null, and a flat access
; takes an offset only if its base is sure to lie in the same aperture.
; RUN: gfx-llc %s -mcpu=gfx90a -O0 -verify-machineinstrs -o - | FileCheck %s --implicit-check-not=s_getreg
; RUN: gfx-llc %s -mcpu=gfx1100 -O2 -verify-machineinstrs -o - | FileCheck %s --implicit-check-not=s_getreg
; RUN: %execute %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: casts:
; CHECK-DAG:   s_mov_b64 s[{{.*}}], src_shared_base
; CHECK-DAG:   s_mov_b64 s[{{.*}}], src_private_base
; LAUNCH: casts grid=1 block=2
; INOUT: i32 -1 0 0 0 0 0 0 0 16 0 0 0 0 0 0 0 -> -1 1 0 0 0 0 0 0 16 0 1 0 0 0 0 0
define amdgpu_kernel void @casts(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [8 x i32], ptr addrspace(1) %data, i32 %lane
  %local = load ptr addrspace(3), ptr addrspace(1) %row
  %cast = addrspacecast ptr addrspace(3) %local to ptr
  %flat = call ptr asm "", "=v,0"(ptr %cast)
  %back = addrspacecast ptr %flat to ptr addrspace(3)
  %null = icmp eq ptr %flat, null
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %flat)
  %private = call i1 @llvm.amdgcn.is.private(ptr %flat)
  %a = insertelement <3 x i1> poison, i1 %null, i32 0
  %b = insertelement <3 x i1> %a, i1 %shared, i32 1
  %c = insertelement <3 x i1> %b, i1 %private, i32 2
  %answers = zext <3 x i1> %c to <3 x i32>
  %rest = getelementptr i32, ptr addrspace(1) %row, i32 1
  store ptr addrspace(3) %back, ptr addrspace(1) %row
  store <3 x i32> %answers, ptr addrspace(1) %rest, align 4
  ret void
}

; CHECK-LABEL: inside:
; CHECK:       flat_load_{{.*}} offset:16
define i32 @inside(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 4
  %v = load i32, ptr %q
  ret i32 %v
}

; With a negative %i, %p + %i lies below the object.
; CHECK-LABEL: maybe_outside:
; CHECK:       flat_load_{{[a-z0-9]+ v[0-9]+, v\[[0-9:]+\]$}}
define i32 @maybe_outside(ptr %p, i64 %i) {
  %j = add nsw i64 %i, 4
  %q = getelementptr inbounds i32, ptr %p, i64 %j
  %v = load i32, ptr %q
  ret i32 %v
}
