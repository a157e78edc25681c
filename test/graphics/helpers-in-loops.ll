; Helpers lose the result of an atomic, but keep what comes to them another way. Each shader
; exports the difference of a value between two lanes of a quad, which is zero.
; RUN: gfx-llc %s -mcpu=gfx1030 -mattr=+wavefrontsize64 -verify-machineinstrs -filetype=obj -o %t.o
; RUN: gfx-sim --synthetic=1 --sgprs=ptr --stores=%t.txt %t.o counted && FileCheck %s < %t.txt
; RUN: gfx-sim --synthetic=1 --sgprs=ptr --stores=%t.txt %t.o replaced && FileCheck %s < %t.txt

; CHECK: mrt0.x.{{[0-9a-f]+ 0+$}}

target triple = "amdgcn-amd-amdpal"

; The atomic has a say in the loop's end only if a flag is set, and it is not.
define amdgpu_ps void @counted(ptr addrspace(1) inreg %p, <2 x float> %ij) {
entry:
  %word = load i32, ptr addrspace(1) %p
  %flag = icmp eq i32 %word, 123456789
  %counter = getelementptr i32, ptr addrspace(1) %p, i32 16
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("agent") monotonic
  %next = add i32 %i, 1
  %full = icmp ugt i32 %old, 100
  %stop = select i1 %flag, i1 %full, i1 false
  %last = icmp uge i32 %next, 4
  %leave = or i1 %last, %stop
  br i1 %leave, label %done, label %loop
done:
  %other = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %next, i32 177, i32 15, i32 15, i1 true)
  %difference = sub i32 %other, %next
  %quad = call i32 @llvm.amdgcn.wqm.i32(i32 %difference)
  %x = bitcast i32 %quad to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; The index comes from the atomic in the first round only.
define amdgpu_ps void @replaced(ptr addrspace(1) inreg %p, <2 x float> %ij) {
entry:
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %own = lshr i32 %lane, 2
  %word = load i32, ptr addrspace(1) %p
  %bit = and i32 %word, 1
  %rounds = add i32 %bit, 2
  %counter = getelementptr i32, ptr addrspace(1) %p, i32 64
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("agent") monotonic
  %first = and i32 %old, 15
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %index = phi i32 [%first, %entry], [%own, %loop]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %index
  %value = load i32, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %done
done:
  %other = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %value, i32 177, i32 15, i32 15, i1 true)
  %difference = sub i32 %other, %value
  %quad = call i32 @llvm.amdgcn.wqm.i32(i32 %difference)
  %x = bitcast i32 %quad to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}
