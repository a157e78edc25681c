; A uniform index into a long vector moves one register. A divergent one selects.
; RUN: %execute %s --mcpu gfx803,gfx900,gfx90a,gfx942,gfx1030,gfx1100:wave64,gfx1201,gfx1250
; RUN: gfx-llc %s -mcpu=gfx942 -o - | FileCheck %s --check-prefixes=CHECK,MODE
; RUN: gfx-llc %s -mcpu=gfx1100 -o - | FileCheck %s --check-prefixes=CHECK,RELATIVE

; Each round adds an element to the next one.
; CHECK-LABEL: running_sum:
; CHECK-NOT:   v_cndmask
; MODE:        s_set_gpr_idx_on s{{[0-9]+}}, gpr_idx(SRC0)
; MODE:        s_set_gpr_idx_on s{{[0-9]+}}, gpr_idx(DST)
; RELATIVE:    v_movrels_b32
; RELATIVE:    v_movreld_b32
; CHECK-NOT:   v_cndmask
; CHECK:       s_endpgm
; LAUNCH: running_sum grid=1 block=2
; INOUT: i32 1..32 -> 1 3 6 10 5..16 17 35 54 74 21..32
; ARG: i32 3
define amdgpu_kernel void @running_sum(ptr addrspace(1) %data, i32 %count) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <16 x i32>, ptr addrspace(1) %data, i32 %lane
  %first = load <16 x i32>, ptr addrspace(1) %own
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %old = phi <16 x i32> [%first, %entry], [%new, %loop]
  %next = add i32 %i, 1
  %left = extractelement <16 x i32> %old, i32 %i
  %right = extractelement <16 x i32> %old, i32 %next
  %sum = add i32 %left, %right
  %new = insertelement <16 x i32> %old, i32 %sum, i32 %next
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  store <16 x i32> %new, ptr addrspace(1) %own
  ret void
}

; The old vector lives on, and an index out of range harms nothing else.
; LAUNCH: wide grid=1 block=1
; IN: i64 10..18
; ARG: i64 8
; ARG: i64 9
; OUT: i64 18 77
define amdgpu_kernel void @wide(ptr addrspace(1) %in, i64 %inside, i64 %outside, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i64, ptr addrspace(1) %in, i32 %lane
  %old = load <9 x i64>, ptr addrspace(1) %own, align 8
  %new = insertelement <9 x i64> %old, i64 77, i64 %inside
  %poison = insertelement <9 x i64> %new, i64 5, i64 %outside
  %any = extractelement <9 x i64> %poison, i64 %outside
  call void asm sideeffect "", "v"(i64 %any)
  %before = extractelement <9 x i64> %old, i64 %inside
  %after = extractelement <9 x i64> %new, i64 %inside
  store i64 %before, ptr addrspace(1) %out
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %after, ptr addrspace(1) %second
  ret void
}

; The counter is uniform in the loop, but lanes leave it at different times.
; CHECK-LABEL: after_loop:
; CHECK:       v_cndmask
; LAUNCH: after_loop grid=1 block=3
; INOUT: i32 0..17 -> 0 2 4 3..17
define amdgpu_kernel void @after_loop(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %all = load <16 x i32>, ptr addrspace(1) %own, align 4
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %lane
  br i1 %again, label %loop, label %done
done:
  %chosen = extractelement <16 x i32> %all, i32 %i
  store i32 %chosen, ptr addrspace(1) %own
  ret void
}
