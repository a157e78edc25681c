; A shader calls an amdgpu_gfx function once for each distinct inreg value, and
; PAL's metadata lists the function.
; RUN: gfx-llc %s -mcpu=gfx900 -verify-machineinstrs -o - | FileCheck %s
; RUN: gfx-llc %s -mcpu=gfx1100 -verify-machineinstrs -o - | FileCheck %s
; RUN: %{root}/utils/check_objects.py --compiler gfx-llc --mcpu gfx900 %s
; RUN: %{root}/utils/check_objects.py --compiler gfx-llc --mcpu gfx1030 --flag=-mtriple=amdgcn-- %s
target triple = "amdgcn-amd-amdpal"

define hidden amdgpu_gfx float @scale(float inreg %factor, float %x) noinline {
  %product = fmul float %factor, %x
  ret float %product
}

; CHECK-LABEL: {{^}}main:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: v_readfirstlane_b32
; CHECK: s_swappc_b64
; CHECK: s_cbranch_execnz [[LOOP]]
; CHECK: .shader_functions:
; CHECK-NEXT: scale:
define amdgpu_ps float @main(float %factor, float %x) {
  %result = call amdgpu_gfx float @scale(float inreg %factor, float %x)
  ret float %result
}
