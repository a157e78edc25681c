; A convention that Inputs/Extra.td adds works with no line of C++.
; RUN: not gfx-llc %s -mcpu=gfx90a -o /dev/null 2>&1 | grep 'error: .*calling convention 201 is not supported'
; RUN: %execute %s --compiler=gfx-llc-extra
; RUN: gfx-llc-extra %s -mcpu=gfx90a -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}leaf:
; CHECK: v_add_u32_e32 v16, s40, v8
; CHECK: s_setpc_b64 s[20:21]
define hidden cc 201 i32 @leaf(i32 inreg %a, i32 %b) noinline {
  %sum = add i32 %a, %b
  ret i32 %sum
}

define hidden i32 @ordinary(i32 %a, i32 %b) noinline {
  %product = mul i32 %a, %b
  ret i32 %product
}

; %c comes on the stack, and C does not keep v0 and v1 as this convention must.
define hidden cc 201 i32 @middle(i32 %a, i32 %b, i32 %c) noinline {
  %sum = call cc 201 i32 @leaf(i32 inreg 100, i32 %a)
  %product = call i32 @ordinary(i32 %b, i32 %c)
  %result = add i32 %sum, %product
  ret i32 %result
}

; LAUNCH: kernel grid=1 block=3
; OUT: i32 100 108 116
define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call cc 201 i32 @middle(i32 %lane, i32 7, i32 %lane)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}
