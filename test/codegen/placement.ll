; Where values are computed: in the branch that uses them, once for a phi, or from a neighbour.
; RUN: gfx-llc %s -mcpu=gfx900 -verify-machineinstrs -o - | FileCheck %s
; RUN: %execute %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: sinks:
; CHECK-NOT: v_mul_lo_u32
; CHECK: saveexec
; CHECK: v_mul_lo_u32
; LAUNCH: sinks grid=1 block=4
; INOUT: i32 1..4 -> 1 2 3000009 4000012
define amdgpu_kernel void @sinks(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %x = load i32, ptr addrspace(1) %at
  %product = mul i32 %x, 1000003
  %large = icmp ugt i32 %x, 2
  br i1 %large, label %then, label %end
then:
  store i32 %product, ptr addrspace(1) %at
  br label %end
end:
  ret void
}

; Lane 0 reads what lane 3, which does not take the branch, has computed.
; LAUNCH: stays_for_other_lanes grid=1 block=4
; INOUT: i32 1..4 -> 28 2 3 4
define amdgpu_kernel void @stays_for_other_lanes(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %x = load i32, ptr addrspace(1) %at
  %product = mul i32 %x, 7
  %first = icmp eq i32 %x, 1
  br i1 %first, label %then, label %end
then:
  %other = call i32 @llvm.amdgcn.readlane(i32 %product, i32 3)
  store i32 %other, ptr addrspace(1) %at
  br label %end
end:
  ret void
}

; So many loads would sink, but for the store.
; LAUNCH: loads_stay_before_a_store grid=1 block=1
; INOUT: i32 1..32 -> 528 2..32
define amdgpu_kernel void @loads_stay_before_a_store(ptr addrspace(1) %data) {
  store i32 1, ptr addrspace(1) %data
  %all = load <32 x i32>, ptr addrspace(1) %data, align 4
  store i32 9, ptr addrspace(1) %data
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %then, label %end
then:
  %sum = call i32 @llvm.vector.reduce.add(<32 x i32> %all)
  store i32 %sum, ptr addrspace(1) %data
  br label %end
end:
  ret void
}

; In %late, the first test has set the phi to 5 before the others want 777.
; CHECK-LABEL: common_constant:
; CHECK: 0x22b
; CHECK-NOT: 0x22b
; CHECK: s_endpgm
; LAUNCH: common_constant grid=1 block=5
; OUT: i32 555 555 555 9 9
; OUT: i32 5 777 777 777 777
define amdgpu_kernel void @common_constant(ptr addrspace(1) %out, ptr addrspace(1) %second) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %lane, label %other [i32 0, label %a  i32 1, label %b  i32 2, label %c]
a:
  br label %join
b:
  br label %join
c:
  br label %join
other:
  br label %join
join:
  %x = phi i32 [555, %a], [555, %b], [555, %c], [9, %other]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %at
  %is0 = icmp eq i32 %lane, 0
  br i1 %is0, label %late, label %not0
not0:
  %is1 = icmp eq i32 %lane, 1
  br i1 %is1, label %late, label %not1
not1:
  %is2 = icmp eq i32 %lane, 2
  br i1 %is2, label %late, label %not2
not2:
  br label %late
late:
  %y = phi i32 [5, %join], [777, %not0], [777, %not1], [777, %not2]
  %to = getelementptr i32, ptr addrspace(1) %second, i32 %lane
  store i32 %y, ptr addrspace(1) %to
  ret void
}

; The `or` is poison, and its product is not chosen.
; CHECK-LABEL: neighbouring_products:
; CHECK: s_mul_i32
; CHECK-NOT: s_mul_i32
; CHECK: s_endpgm
; LAUNCH: neighbouring_products grid=1 block=1
; ARG: i32 3
; ARG: i32 100
; ARG: i32 7
; OUT: i32 7 507 707
define amdgpu_kernel void @neighbouring_products(i32 %i, i32 %n, i32 %j, ptr addrspace(1) %out) {
  %i1 = or disjoint i32 %i, 1
  %p1 = mul i32 %i1, %n
  %s1 = add i32 %p1, %j
  %i2 = add i32 %i, 2
  %p2 = mul i32 %i2, %n
  %s2 = add i32 %j, %p2
  %i4 = add i32 %i, 4
  %p4 = mul i32 %n, %i4
  %s4 = add i32 %p4, %j
  %odd = trunc i32 %i to i1
  %safe = select i1 %odd, i32 %j, i32 %s1
  %v0 = insertelement <3 x i32> poison, i32 %safe, i32 0
  %v1 = insertelement <3 x i32> %v0, i32 %s2, i32 1
  %v2 = insertelement <3 x i32> %v1, i32 %s4, i32 2
  store <3 x i32> %v2, ptr addrspace(1) %out, align 4
  ret void
}
