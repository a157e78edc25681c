; -simplify does for Triton's IR what later passes need.
; RUN: %execute %s --simplify -O2
; RUN: gfx-llc %s -mcpu=gfx942 -simplify -o - \
; RUN:   | FileCheck %s --implicit-check-not=library --implicit-check-not=s_swappc --implicit-check-not=hidden_heap

target triple = "amdgcn-amd-amdhsa"

@lds = internal addrspace(3) global [64 x i32] poison
@version = linkonce_odr addrspace(4) constant i32 9402

declare i32 @library_for_another_processor()

define internal i32 @library(i32 %x) {
  %version = load i32, ptr addrspace(4) @version
  %frozen = freeze i32 %version
  switch i32 %frozen, label %other [i32 9402, label %own
                                    i32 9500, label %own]
other:
  %theirs = call i32 @library_for_another_processor()
  ret i32 %theirs
own:
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %groups = load i32, ptr addrspace(4) %hidden
  %sum = add i32 %x, %groups
  ret i32 %sum
}

; The ring has one buffer, so the address is fixed, and the xor is an offset.
; CHECK-LABEL: ring:
; CHECK-NOT: v_xor
; CHECK: ds_write_b32 {{.*}} offset:32
; CHECK-NOT: branch
; CHECK: s_cbranch_scc1
; LAUNCH: ring grid=1 block=4
; ARG: i32 0
; OUT: i32 0 1 2 3
; LAUNCH: ring grid=1 block=4
; ARG: i32 3
; OUT: i32 3 4 5 6
define amdgpu_kernel void @ring(i32 %count, ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,4" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = insertvalue {i32, i32, i32} zeroinitializer, i32 %lane, 1
  br label %head
head:
  %state = phi {i32, i32, i32} [%start, %entry], [%next, %body]
  %round = extractvalue {i32, i32, i32} %state, 0
  %value = extractvalue {i32, i32, i32} %state, 1
  %more = icmp slt i32 %round, %count
  br i1 %more, label %body, label %done
body:
  %buffer = extractvalue {i32, i32, i32} %state, 2
  %base = getelementptr [16 x i32], ptr addrspace(3) @lds, i32 %buffer
  %place = xor i32 %lane, 8
  %at = getelementptr i32, ptr addrspace(3) %base, i32 %place
  store volatile i32 %value, ptr addrspace(3) %at
  %back = load volatile i32, ptr addrspace(3) %at
  %larger = call i32 @library(i32 %back)
  %following = add i32 %buffer, 1
  %fits = icmp slt i32 %following, 1
  %wrapped = select i1 %fits, i32 %following, i32 0
  %rounds = add i32 %round, 1
  %first = insertvalue {i32, i32, i32} poison, i32 %rounds, 0
  %second = insertvalue {i32, i32, i32} %first, i32 %larger, 1
  %next = insertvalue {i32, i32, i32} %second, i32 %wrapped, 2
  br label %head
done:
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Only the first selection repeats the branch.
; CHECK-LABEL: repeated:
; CHECK-COUNT-1: v_cndmask
; CHECK-NOT: v_cndmask
; CHECK: s_endpgm
; LAUNCH: repeated grid=1 block=4
; INOUT: i32 10 20 30 40 -> 10 20 44 55
define amdgpu_kernel void @repeated(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %low = icmp ult i32 %lane, 2
  %old = mul i32 %lane, 6
  br i1 %low, label %load, label %join
load:
  %loaded = load volatile i32, ptr addrspace(1) %own
  br label %join
join:
  %merged = phi i32 [%loaded, %load], [%old, %entry]
  %same = select i1 %low, i32 %merged, i32 %old
  %shifted = mul i32 %lane, 5
  %more = add i32 %shifted, 22
  %other = select i1 %low, i32 %old, i32 %merged
  %zero = sub i32 %other, %old
  %gate = lshr i32 %lane, 1
  %extra = mul i32 %gate, %more
  %partial = add i32 %same, %zero
  %sum = add i32 %partial, %extra
  store i32 %sum, ptr addrspace(1) %own
  ret void
}

; What another lane reads is computed before the branch.
; LAUNCH: other_lane grid=1 block=8
; OUT: i32 385
define amdgpu_kernel void @other_lane(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %lane, 77
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %read, label %done
read:
  %fifth = call i32 @llvm.amdgcn.readlane.i32(i32 %product, i32 5)
  store i32 %fifth, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; A repeat gives way only to what dominates it.
; LAUNCH: repeats grid=1 block=4
; OUT: i32 0 14 28 42
define amdgpu_kernel void @repeats(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %low = icmp ult i32 %lane, 2
  br i1 %low, label %then, label %else
then:
  %first = mul i32 %lane, 7
  br label %join
else:
  %second = mul i32 %lane, 7
  br label %join
join:
  %merged = phi i32 [%first, %then], [%second, %else]
  %again = call i32 @llvm.amdgcn.workitem.id.x()
  %third = mul i32 %again, 7
  %sum = add i32 %merged, %third
  store i32 %sum, ptr addrspace(1) %own
  ret void
}
