; Moved bytes take one permutation, sums of their products a dot product, and their stores merge.
; RUN: gfx-llc %s -mcpu=gfx1100 -o - | FileCheck %s
; RUN: %execute %s --mcpu gfx803,gfx900,gfx942,gfx1030,gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: shuffled:
; CHECK:       s_waitcnt vmcnt(0)
; CHECK-NEXT:  v_perm_b32
; CHECK-NEXT:  global_store_b32
; LAUNCH: shuffled grid=1 block=2
; INOUT: i32 0x04030201 0x80ff7f01 -> 0x02060108 0x7f560112
; IN: i32 0x08070605 0x12345678
define amdgpu_kernel void @shuffled(ptr addrspace(1) %as, ptr addrspace(1) %bs) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(1) %as, i32 %lane
  %a = load <4 x i8>, ptr addrspace(1) %a.at
  %b.at = getelementptr i32, ptr addrspace(1) %bs, i32 %lane
  %b = load <4 x i8>, ptr addrspace(1) %b.at
  %mixed = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 7, i32 0, i32 5, i32 1>
  store <4 x i8> %mixed, ptr addrspace(1) %a.at
  ret void
}

; The last sum lacks one of its products.
; CHECK-LABEL: products:
; CHECK-DAG:   v_dot4_i32_iu8 {{.*}} neg_lo:[1,1,0]
; CHECK-DAG:   v_dot4_u32_u8
; CHECK-DAG:   v_dot4_i32_iu8 {{.*}} neg_lo:[{{1,0|0,1}},0]
; CHECK-NOT:   v_dot
; LAUNCH: products grid=1 block=4
; IN: i32 0x7fff8000 0x80808080 0x80ff7f01 0x12345678
; IN: i32 0x18001 0xffff8002 0x7f018103 0xf3e0a00f
; OUT: i32 host*20
define amdgpu_kernel void @products(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(1) %as, i32 %lane
  %a = load <4 x i8>, ptr addrspace(1) %a.at
  %b.at = getelementptr i32, ptr addrspace(1) %bs, i32 %lane
  %b = load <4 x i8>, ptr addrspace(1) %b.at
  %sa = sext <4 x i8> %a to <4 x i32>
  %sb = sext <4 x i8> %b to <4 x i32>
  %ua = zext <4 x i8> %a to <4 x i32>
  %ub = zext <4 x i8> %b to <4 x i32>
  %ss = mul <4 x i32> %sa, %sb
  %uu = mul <4 x i32> %ua, %ub
  %su = mul <4 x i32> %sa, %ub
  %us = mul <4 x i32> %ua, %sb
  %three = insertelement <4 x i32> %us, i32 %lane, i32 2
  %a.halves = bitcast <4 x i8> %a to <2 x i16>
  %b.halves = bitcast <4 x i8> %b to <2 x i16>
  %ha = sext <2 x i16> %a.halves to <2 x i32>
  %hb = sext <2 x i16> %b.halves to <2 x i32>
  %hh = mul <2 x i32> %ha, %hb
  %sum0 = call i32 @llvm.vector.reduce.add(<4 x i32> %ss)
  %sum1 = call i32 @llvm.vector.reduce.add(<4 x i32> %uu)
  %sum2 = call i32 @llvm.vector.reduce.add(<4 x i32> %su)
  %sum3 = call i32 @llvm.vector.reduce.add(<4 x i32> %three)
  %sum4 = call i32 @llvm.vector.reduce.add(<2 x i32> %hh)
  %more = add i32 %sum0, %lane
  %at0 = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %lane, i32 0
  %at1 = getelementptr i32, ptr addrspace(1) %at0, i32 1
  %at2 = getelementptr i32, ptr addrspace(1) %at0, i32 2
  %at3 = getelementptr i32, ptr addrspace(1) %at0, i32 3
  %at4 = getelementptr i32, ptr addrspace(1) %at0, i32 4
  store i32 %more, ptr addrspace(1) %at0
  store i32 %sum1, ptr addrspace(1) %at1
  store i32 %sum2, ptr addrspace(1) %at2
  store i32 %sum3, ptr addrspace(1) %at3
  store i32 %sum4, ptr addrspace(1) %at4
  ret void
}

; The sixth byte keeps what it had.
; CHECK-LABEL: stores:
; CHECK-DAG:   global_store_b32
; CHECK-DAG:   global_store_b8 {{.*}} offset:4
; CHECK-DAG:   global_store_b16 {{.*}} offset:6
; CHECK-NOT:   global_store
; LAUNCH: stores grid=1 block=2
; ARG: i32 0x1234
; INOUT: i32 -1*4 -> 0x12340900 0x0201ff34 0x12340901 0x0201ff34
define amdgpu_kernel void @stores(i32 %n, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = trunc i32 %lane to i8
  %byte = trunc i32 %n to i8
  %half = trunc i32 %n to i16
  %at0 = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  %at1 = getelementptr i8, ptr addrspace(1) %at0, i32 1
  %at2 = getelementptr i8, ptr addrspace(1) %at0, i32 2
  %at4 = getelementptr i8, ptr addrspace(1) %at0, i32 4
  %at6 = getelementptr i8, ptr addrspace(1) %at0, i32 6
  %at7 = getelementptr i8, ptr addrspace(1) %at0, i32 7
  store i8 9, ptr addrspace(1) %at1
  store i8 %own, ptr addrspace(1) %at0, align 8
  store i16 %half, ptr addrspace(1) %at2
  store i8 %byte, ptr addrspace(1) %at4, align 4
  store i8 1, ptr addrspace(1) %at6, align 2
  store i8 2, ptr addrspace(1) %at7
  ret void
}

; No instruction multiplies halves of mixed signs.
; CHECK-LABEL: mixed_halves:
; CHECK-NOT: v_dot
; LAUNCH: mixed_halves grid=1 block=2
; IN: i32 0xffff0002 0x00030004
; INOUT: i32 0x00050003 0xffff0001 -> 1 196609
define amdgpu_kernel void @mixed_halves(ptr addrspace(1) %q, ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %pb = getelementptr i32, ptr addrspace(1) %q, i32 %id
  %a = load <2 x i16>, ptr addrspace(1) %pa
  %b = load <2 x i16>, ptr addrspace(1) %pb
  %x = zext <2 x i16> %a to <2 x i32>
  %y = sext <2 x i16> %b to <2 x i32>
  %m = mul <2 x i32> %x, %y
  %s = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %m)
  store i32 %s, ptr addrspace(1) %pa
  ret void
}
