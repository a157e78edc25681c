; Private variables become values where all their uses are known.
; RUN: %execute %s
; RUN: gfx-llc %s -mcpu=gfx90a -print-after=prepare -o /dev/null 2>&1 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @indexed(
; CHECK-NOT: alloca
; CHECK: insertelement <4 x i32> {{.*}}, i32 99, i32 %index
; CHECK-NOT: addrspace(5)
; LAUNCH: indexed grid=1 block=4
; OUT: i32 99 2 3 4  1 99 3 4  1 2 99 4  1 2 3 99
define amdgpu_kernel void @indexed(ptr addrspace(1) %out) {
  %array = alloca [4 x i32], align 4, addrspace(5)
  %index = call i32 @llvm.amdgcn.workitem.id.x()
  store <2 x i32> <i32 1, i32 2>, ptr addrspace(5) %array, align 4
  %upper = getelementptr i8, ptr addrspace(5) %array, i32 8
  store i64 17179869187, ptr addrspace(5) %upper, align 4
  %chosen = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store i32 99, ptr addrspace(5) %chosen
  %row = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %index
  call void @llvm.memcpy(ptr addrspace(1) align 4 %row, ptr addrspace(5) align 4 %array, i32 16, i1 false)
  ret void
}

; A pointer that walks through the array, by way of a flat cast.
; CHECK-LABEL: @walk(
; CHECK-NOT: alloca
; CHECK: phi <6 x i16>
; CHECK-NOT: addrspace(5)
; LAUNCH: walk grid=1 block=6
; OUT: i16 0 1 4 9 16 25
define amdgpu_kernel void @walk(ptr addrspace(1) %out) {
entry:
  %array = alloca [6 x i16], align 2, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  br label %fill
fill:
  %at = phi ptr [ %flat, %entry ], [ %next, %fill ]
  %n = phi i16 [ 0, %entry ], [ %n1, %fill ]
  %square = mul i16 %n, %n
  store i16 %square, ptr %at
  %next = getelementptr i8, ptr %at, i64 2
  %n1 = add i16 %n, 1
  %done = icmp eq i16 %n1, 6
  br i1 %done, label %read, label %fill
read:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %bytes = shl i32 %lane, 1
  %from = getelementptr i8, ptr addrspace(5) %array, i32 %bytes
  %value = load i16, ptr addrspace(5) %from
  %to = getelementptr i16, ptr addrspace(1) %out, i32 %lane
  store i16 %value, ptr addrspace(1) %to
  ret void
}

; A large structure, a variable that holds its address, and a union.
; CHECK-LABEL: @parts(
; CHECK-NOT: alloca
; CHECK: phi i64
; CHECK-NOT: addrspace(5)
; LAUNCH: parts grid=1 block=2
; OUT: i32 0x3f87 0x3f89
define amdgpu_kernel void @parts(ptr addrspace(1) %out) {
entry:
  %large = alloca [1000 x i8], align 8, addrspace(5)
  %holder = alloca ptr addrspace(5), addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  store ptr addrspace(5) %large, ptr addrspace(5) %holder
  store i64 7, ptr addrspace(5) %large
  %float = getelementptr i8, ptr addrspace(5) %large, i32 900
  store float 1.0, ptr addrspace(5) %float
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %join, label %change
change:
  %held = load ptr addrspace(5), ptr addrspace(5) %holder
  store i64 9, ptr addrspace(5) %held
  br label %join
join:
  %count = load i64, ptr addrspace(5) %large
  %high = getelementptr i8, ptr addrspace(5) %large, i32 902
  %bits = load i16, ptr addrspace(5) %high
  %a = trunc i64 %count to i32
  %b = zext i16 %bits to i32
  %sum = add i32 %a, %b
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: @kept(
; CHECK-DAG: %volatile = alloca
; CHECK-DAG: %escapes = alloca
; CHECK-DAG: %long = alloca
; CHECK-DAG: %left = alloca
; CHECK-DAG: %right = alloca
define void @kept(ptr addrspace(1) %out, i32 %index, i1 %which) {
  %volatile = alloca i32, addrspace(5)
  %escapes = alloca i32, addrspace(5)
  %long = alloca [100 x i32], addrspace(5)
  %left = alloca i32, addrspace(5)
  %right = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %volatile
  store ptr addrspace(5) %escapes, ptr addrspace(1) %out
  %element = getelementptr i32, ptr addrspace(5) %long, i32 %index
  store i32 1, ptr addrspace(5) %element
  %either = select i1 %which, ptr addrspace(5) %left, ptr addrspace(5) %right
  store i32 1, ptr addrspace(5) %either
  ret void
}

; CHECK-LABEL: @unoptimised(
; CHECK-NEXT: alloca
define void @unoptimised() noinline optnone {
  %variable = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %variable
  ret void
}
