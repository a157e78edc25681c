; What the runtime needs for printf and constructors.
; RUN: gfx-llc %s -mcpu=gfx90a -print-after=prepare -o /dev/null 2>&1 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@format = addrspace(4) constant [21 x i8] c"at:%hhu %% %s %f %f\0A\00"
@word = addrspace(4) constant [6 x i8] c"hello\00"
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @start, ptr null}]

declare i32 @printf(ptr addrspace(4), ...)

; CHECK-LABEL: @report(
; CHECK: call ptr addrspace(1) @__printf_alloc(i32 28)
; CHECK: store i32 1,
; CHECK: store [2 x i32] [i32 1819043176, i32 111],
; CHECK: store float %single,
; CHECK: store double %double,
define i32 @report(i8 %byte, float %single, double %double) {
  %promoted = fpext float %single to double
  %status = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format,
      i8 %byte, ptr addrspace(4) @word, double %promoted, double %double)
  ret i32 %status
}

define internal void @start() {
  ret void
}

; CHECK: define weak_odr amdgpu_kernel void @amdgcn.device.init()
; CHECK: @__init_array_start
; CHECK: call void %
; CHECK-NOT: amdgcn.device.fini
; CHECK: !{!"1:4:4:8:4:8:at\\72%hhu %% %s %f %f\\n"}
