; A load is done once unless something may have changed its bytes, and a scalar load outlives unrelated stores.
; RUN: gfx-llc %s -mcpu=gfx942 -o - | FileCheck %s
; RUN: %execute %s --mcpu gfx900,gfx1100
target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global i32 poison

; CHECK-LABEL:   again:
; CHECK-COUNT-1: global_load_dword
; CHECK-NOT:     global_load
; CHECK:         global_store_dword
; CHECK:         global_load_dword
; LAUNCH: again grid=1 block=2
; INOUT: i32 3 4 -> 18 32
define amdgpu_kernel void @again(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %first = load i32, ptr addrspace(1) %at
  store i32 %first, ptr addrspace(3) @shared
  %second = load i32, ptr addrspace(1) %at
  %square = mul i32 %first, %second
  store i32 %square, ptr addrspace(1) %at
  %changed = load i32, ptr addrspace(1) %at
  %twice = shl i32 %changed, 1
  store i32 %twice, ptr addrspace(1) %at
  ret void
}

; The first load is poison, and its range says nothing of the second.
; LAUNCH: ranged grid=1 block=1
; INOUT: i32 0x1234 -> 0x34
define amdgpu_kernel void @ranged(ptr addrspace(1) %data) {
  %small = load i32, ptr addrspace(1) %data, !range !{i32 0, i32 256}
  %any = load i32, ptr addrspace(1) %data
  %low = and i32 %any, 255
  store i32 %low, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: weights:
; CHECK:       global_store_dword
; CHECK-NOT:   global_load
; LAUNCH: weights grid=1 block=1
; IN: i32 5 6 7
; INOUT: i32 0*3 -> 5 6 7
define amdgpu_kernel void @weights(ptr addrspace(1) noalias %from, ptr addrspace(1) %to) {
entry:
  store i32 1, ptr addrspace(1) %to
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i32, ptr addrspace(1) %from, i32 %i
  %weight = load i32, ptr addrspace(1) %source
  %target = getelementptr i32, ptr addrspace(1) %to, i32 %i
  store i32 %weight, ptr addrspace(1) %target
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Two inlined copies of a function name the same bytes by their own scopes, and extend them in their own ways.
; CHECK-LABEL: copies:
; CHECK:       global_load_{{[su]}}byte
; CHECK-NOT:   global_load
; CHECK:       global_store
; LAUNCH: copies grid=1 block=2
; INOUT: i32 0x85 0x7f -> 10 254
define amdgpu_kernel void @copies(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %first = load i8, ptr addrspace(1) %at, !alias.scope !{!1}
  %signed = sext i8 %first to i32
  %second = load i8, ptr addrspace(1) %at, !alias.scope !{!2}
  %unsigned = zext i8 %second to i32
  %sum = add i32 %signed, %unsigned
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

; LAUNCH: unsigned_first grid=1 block=2
; INOUT: i32 0x8005 0x7fff -> 10 65534
define amdgpu_kernel void @unsigned_first(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %first = load i16, ptr addrspace(1) %at
  %unsigned = zext i16 %first to i32
  %second = load i16, ptr addrspace(1) %at
  %signed = sext i16 %second to i32
  %sum = add i32 %signed, %unsigned
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

!0 = !{!"domain"}
!1 = !{!"first", !0}
!2 = !{!"second", !0}
