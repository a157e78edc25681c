; Arguments in preserved registers need no saving if they are only read.
; RUN: gfx-llc %s -mcpu=gfx90a -verify-machineinstrs -o - | FileCheck %s
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: reads:
; CHECK-NOT: exec
; CHECK: buffer_store_dword v0, v1, s[4:7], 0 offen
; CHECK-NOT: exec
; CHECK: s_setpc_b64
define amdgpu_gfx void @reads(<4 x i32> inreg %buffer, i32 %value, i32 %offset) {
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %value, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret void
}
