; The first load is still in flight when the one behind the branch starts.
; RUN: gfx-llc %s -mcpu=gfx1100 -o - | FileCheck %s
; RUN: %execute %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: sums:
; CHECK:       global_load_b32
; CHECK-NOT:   vmcnt
; CHECK:       global_load_b32
; LAUNCH: sums grid=1 block=2
; INOUT: i32 3 4 10 20 -> 9 36 10 20
define amdgpu_kernel void @sums(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %value = load i32, ptr addrspace(1) %own
  %square = mul i32 %value, %value
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %fetch, label %join
fetch:
  %far = getelementptr i32, ptr addrspace(1) %own, i32 2
  %fetched = load i32, ptr addrspace(1) %far
  br label %join
join:
  %more = phi i32 [0, %entry], [%fetched, %fetch]
  %sum = add i32 %square, %more
  store i32 %sum, ptr addrspace(1) %own
  ret void
}

; So it is if a block between them would use it.
; CHECK-LABEL: chain:
; CHECK:       global_load_b32
; CHECK-NOT:   vmcnt
; CHECK:       global_load_b32
; LAUNCH: chain grid=1 block=2
; INOUT: i32 3 4 10 20 -> 21 64 10 20
define amdgpu_kernel void @chain(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %value = load i32, ptr addrspace(1) %own
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %scale, label %use
scale:
  %quotient = udiv i32 11, %lane
  br label %use
use:
  %factor = phi i32 [7, %entry], [%quotient, %scale]
  %product = mul i32 %value, %factor
  br i1 %odd, label %fetch, label %join
fetch:
  %far = getelementptr i32, ptr addrspace(1) %own, i32 2
  %fetched = load i32, ptr addrspace(1) %far
  br label %join
join:
  %more = phi i32 [0, %use], [%fetched, %fetch]
  %sum = add i32 %product, %more
  store i32 %sum, ptr addrspace(1) %own
  ret void
}
