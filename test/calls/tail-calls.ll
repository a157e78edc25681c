; A call that ends a function is a jump where that is right for every lane.
; RUN: %execute %s --mcpu gfx900,gfx90a,gfx1100,gfx1201
; RUN: gfx-llc %s -mcpu=gfx90a -verify-machineinstrs -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

define internal i32 @mix(i32 %a, i32 inreg %b) noinline {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = mul i32 %a, %b
  %sum = add i32 %scaled, %lane
  ret i32 %sum
}

; CHECK-LABEL: {{^}}jumps:
; CHECK-NOT: s32
; CHECK-NOT: s_swappc
; CHECK: s_setpc_b64 s[{{[0-9]+}}:
; CHECK-NOT: s_setpc
; CHECK: ; ScratchSize: 0
define internal i32 @jumps(i32 %a, i32 inreg %b) noinline {
  %next = add i32 %a, 1
  %result = tail call i32 @mix(i32 %next, i32 inreg %b)
  ret i32 %result
}

; What the first call made it save is restored before the jump.
; CHECK-LABEL: {{^}}restores:
; CHECK: s_swappc
; CHECK-NOT: s_swappc
; CHECK: v_readlane_b32 s33
; CHECK: s_setpc_b64
define internal i32 @restores(i32 %a) noinline {
  %first = call i32 @mix(i32 %a, i32 inreg 2)
  %result = tail call i32 @mix(i32 %first, i32 inreg 3)
  ret i32 %result
}

; CHECK-LABEL: {{^}}diverges:
; CHECK: v_readfirstlane_b32
; CHECK: s_swappc
define internal i32 @diverges(i32 %a) noinline {
  %result = tail call i32 @mix(i32 10, i32 inreg %a)
  ret i32 %result
}

; CHECK-LABEL: {{^}}twoWaysOut:
; CHECK: s_swappc
define internal i32 @twoWaysOut(i32 %a) noinline {
  %odd = trunc i32 %a to i1
  br i1 %odd, label %calls, label %returns
calls:
  %result = tail call i32 @mix(i32 %a, i32 inreg 7)
  ret i32 %result
returns:
  ret i32 -1
}

define internal i32 @last(<31 x i32> %filler, i32 %a, i32 %b) noinline {
  %difference = sub i32 %a, %b
  ret i32 %difference
}

; The stack arguments change places where they lie.
; CHECK-LABEL: {{^}}swaps:
; CHECK-NOT: s_swappc
; CHECK: .Lfunc_end
define internal i32 @swaps(<31 x i32> %filler, i32 %a, i32 %b) noinline {
  %result = musttail call i32 @last(<31 x i32> %filler, i32 %b, i32 %a)
  ret i32 %result
}

define internal i32 @loads(ptr addrspace(1) %from) noinline {
  %value = load i32, ptr addrspace(1) %from
  ret i32 %value
}

; Its callers rely on it to wait, and its callee does not.
; CHECK-LABEL: {{^}}exported:
; CHECK: s_swappc
; CHECK: s_waitcnt vmcnt(0)
; CHECK: s_setpc_b64
define i32 @exported(ptr addrspace(1) %from) noinline {
  %result = tail call i32 @loads(ptr addrspace(1) %from)
  ret i32 %result
}

; CHECK-LABEL: {{^}}passesOn:
; CHECK-NOT: s_swappc
; CHECK: .Lfunc_end
define internal i32 @passesOn(ptr addrspace(1) %from) noinline {
  %result = tail call i32 @loads(ptr addrspace(1) %from)
  ret i32 %result
}

; LAUNCH: all grid=1 block=3
; IN: i32 100 200 300
; OUT: i32 5 0 0 -1 50 100 100 0  11 10 11 8 49 200 200 0  17 20 22 -1 48 300 300 0
define amdgpu_kernel void @all(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %a = call i32 @jumps(i32 %lane, i32 inreg 5)
  %b = call i32 @restores(i32 %lane)
  %c = call i32 @diverges(i32 %lane)
  %d = call i32 @twoWaysOut(i32 %lane)
  %e = call i32 @swaps(<31 x i32> zeroinitializer, i32 %lane, i32 50)
  %f = call i32 @exported(ptr addrspace(1) %from)
  %g = call i32 @passesOn(ptr addrspace(1) %from)
  %1 = insertelement <8 x i32> zeroinitializer, i32 %a, i32 0
  %2 = insertelement <8 x i32> %1, i32 %b, i32 1
  %3 = insertelement <8 x i32> %2, i32 %c, i32 2
  %4 = insertelement <8 x i32> %3, i32 %d, i32 3
  %5 = insertelement <8 x i32> %4, i32 %e, i32 4
  %6 = insertelement <8 x i32> %5, i32 %f, i32 5
  %7 = insertelement <8 x i32> %6, i32 %g, i32 6
  %to = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %lane
  store <8 x i32> %7, ptr addrspace(1) %to, align 4
  ret void
}
