; One lane updates a uniform address for the whole wave.
; RUN: %execute %s
; RUN: gfx-llc %s -mcpu=gfx90a -print-after=combine-atomics -o /dev/null 2>&1 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @count(
; CHECK: @llvm.ctpop
; CHECK: atomicrmw add ptr addrspace(1) %counter, i32 %{{[0-9]+}}
; CHECK: @llvm.amdgcn.readfirstlane
; LAUNCH: count grid=2 block=70
; INOUT: i32 0 -> 70
; INOUT: i32 0*71 -> 1*70 0
define amdgpu_kernel void @count(ptr addrspace(1) %counter, ptr addrspace(1) %taken) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %take, label %exit
take:
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  %slot = getelementptr i32, ptr addrspace(1) %taken, i32 %ticket
  %old = atomicrmw add ptr addrspace(1) %slot, i32 1 monotonic
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @scan(
; CHECK: @llvm.amdgcn.writelane
; LAUNCH: scan grid=1 block=5
; INOUT: i64 0x100000001 -> 0xfffffff7
; OUT: i64 0x100000001 0x100000001 0x100000000 0xfffffffe 0xfffffffb
define amdgpu_kernel void @scan(ptr addrspace(1) %total, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %amount = zext i32 %lane to i64
  %seen = atomicrmw sub ptr addrspace(1) %total, i64 %amount monotonic
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  store i64 %seen, ptr addrspace(1) %to
  ret void
}

; Lanes leave the loop at different times, each with another index.
; CHECK-LABEL: @after_loop(
; CHECK-NOT: ballot
; CHECK: ret void
define amdgpu_kernel void @after_loop(ptr addrspace(1) %bins, ptr addrspace(1) %cursor) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %index = load i32, ptr addrspace(1) %cursor
  %next = add i32 %index, 1
  store i32 %next, ptr addrspace(1) %cursor
  %done = icmp uge i32 %index, %lane
  br i1 %done, label %exit, label %loop
exit:
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %index
  %old = atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; A counter is uniform inside its loop, and not after it.
; CHECK-LABEL: @counted(
; CHECK: ballot
; CHECK: exit:
; CHECK-NOT: ballot
; CHECK: ret void
; LAUNCH: counted grid=1 block=4
; INOUT: i32 0*4 -> 104 103 102 101
define amdgpu_kernel void @counted(ptr addrspace(1) %bins) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %index
  %inside = atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  %next = add i32 %index, 1
  %done = icmp eq i32 %index, %lane
  br i1 %done, label %exit, label %loop
exit:
  %after = atomicrmw add ptr addrspace(1) %bin, i32 100 monotonic
  ret void
}

; The outer counter steps by what each lane's inner loop ended with, and so does the operand.
; LAUNCH: uneven_steps grid=1 block=3
; INOUT: i32 0*4 -> 3 1 1 1
; INOUT: i32 0 -> 6
define amdgpu_kernel void @uneven_steps(ptr addrspace(1) %bins, ptr addrspace(1) %total) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %outer
outer:
  %index = phi i32 [ 0, %entry ], [ %stepped, %latch ]
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %index
  %a = atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  %b = atomicrmw add ptr addrspace(1) %total, i32 %index monotonic
  br label %inner
inner:
  %trip = phi i32 [ 0, %outer ], [ %step, %inner ]
  %step = add i32 %trip, 1
  %done = icmp eq i32 %trip, %lane
  br i1 %done, label %latch, label %inner
latch:
  %stepped = add i32 %index, %step
  br i1 %first, label %outer, label %exit
exit:
  ret void
}

; The two loads differ, by a store that the atomic does not depend on.
; LAUNCH: reloaded grid=1 block=8
; INOUT: i32 0 -> 1
; INOUT: i32 0*8 -> 0..7
define amdgpu_kernel void @reloaded(ptr addrspace(1) %sum, ptr addrspace(1) %cells) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr i32, ptr addrspace(1) %cells, i32 %lane
  %old = load i32, ptr addrspace(1) %cell
  store i32 %lane, ptr addrspace(1) %cell
  %new = load i32, ptr addrspace(1) %cell
  %same = icmp eq i32 %new, %old
  %count = zext i1 %same to i32
  %before = atomicrmw add ptr addrspace(1) %sum, i32 %count syncscope("agent") monotonic
  ret void
}

; An address that follows the lane is left alone, but one that follows the wave is not.
; CHECK-LABEL: @slots(
; CHECK:     atomicrmw add ptr addrspace(1) %own, i32 1
; CHECK:     atomicrmw add ptr addrspace(1) %shared, i32 %{{[0-9]+}}
; LAUNCH: slots grid=1 block=3
; INOUT: i32 0*4 -> 1 1 1 0
; INOUT: i32 0 -> 3
define amdgpu_kernel void @slots(ptr addrspace(1) %lanes, ptr addrspace(1) %waves) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %lanes, i32 %lane
  atomicrmw add ptr addrspace(1) %own, i32 1 monotonic
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %lane)
  %shared = getelementptr i32, ptr addrspace(1) %waves, i32 %first
  atomicrmw add ptr addrspace(1) %shared, i32 1 monotonic
  ret void
}
