; Among products a wave arrives at a barrier early, but work stays inside a split barrier.
; RUN: gfx-llc %s -mcpu=gfx1201 -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: whole:
; CHECK:       s_barrier_signal
; CHECK-NEXT:  s_barrier_wait
; CHECK:       v_wmma
define <8 x float> @whole(<8 x half> %factor, <8 x float> %sum) {
  %once = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> %factor, <8 x half> %factor, <8 x float> %sum)
  call void @llvm.amdgcn.s.barrier()
  ret <8 x float> %once
}

; CHECK-LABEL: split:
; CHECK:       s_barrier_signal
; CHECK:       v_wmma
; CHECK:       s_barrier_wait
define <8 x float> @split(<8 x half> %factor, <8 x float> %sum) {
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  %once = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> %factor, <8 x half> %factor, <8 x float> %sum)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  ret <8 x float> %once
}
