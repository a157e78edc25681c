; A flat access names its address space if every source of its pointer agrees.
; RUN: %execute %s
; RUN: gfx-llc %s -mcpu=gfx90a -print-after=prepare -o /dev/null 2>&1 | FileCheck %s
; RUN: gfx-llc %s -mcpu=gfx90a -O0 -print-after=prepare -o /dev/null 2>&1 | FileCheck %s --check-prefix=O0

target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global [8 x i32] poison

; CHECK-LABEL: @known(
; CHECK: phi ptr addrspace(3)
; CHECK-NOT: phi ptr [
; CHECK: store i32 %n, ptr addrspace(3)
; CHECK: load i32, ptr addrspace(3) getelementptr
; CHECK: store i32 %value, ptr addrspace(1)
; O0-LABEL: @known(
; O0: store i32 %n, ptr %at
; LAUNCH: known grid=1 block=1
; OUT: i32 5
define amdgpu_kernel void @known(ptr %out) {
entry:
  br label %fill
fill:
  %at = phi ptr [ addrspacecast (ptr addrspace(3) @shared to ptr), %entry ], [ %next, %fill ]
  %n = phi i32 [ 0, %entry ], [ %n1, %fill ]
  store i32 %n, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  %n1 = add i32 %n, 1
  %done = icmp eq i32 %n1, 8
  br i1 %done, label %read, label %fill
read:
  %value = load i32, ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i64 5)
  store i32 %value, ptr %out
  ret void
}

; CHECK-LABEL: @mixed(
; CHECK: store i32 %lane, ptr %either
; LAUNCH: mixed grid=1 block=2
; OUT: i32 1 0
define amdgpu_kernel void @mixed(ptr %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %lane, 0
  %either = select i1 %first, ptr addrspacecast (ptr addrspace(3) @shared to ptr), ptr %out
  store i32 %lane, ptr %either
  fence syncscope("workgroup") seq_cst
  %value = load i32, ptr addrspace(3) @shared
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %value, ptr %second
  ret void
}

; The flat pointer stays for its other use, and a callee's argument may be anywhere.
; CHECK-LABEL: @escapes(
; CHECK: store ptr %next, ptr %unknown
; CHECK: load i32, ptr addrspace(3)
define i32 @escapes(ptr addrspace(3) %lds, ptr %unknown, i1 %present) {
  %flat = addrspacecast ptr addrspace(3) %lds to ptr
  %optional = select i1 %present, ptr %flat, ptr null
  %next = getelementptr i32, ptr %optional, i64 1
  store ptr %next, ptr %unknown
  %value = load i32, ptr %next
  ret i32 %value
}
