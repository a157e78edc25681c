; Operands that some processors' instructions take directly.
; RUN: gfx-llc %s -mcpu=gfx900 -verify-machineinstrs -o - | FileCheck %s --check-prefixes=CHECK,VEGA
; RUN: gfx-llc %s -mcpu=gfx942 -verify-machineinstrs -o - | FileCheck %s --check-prefixes=CHECK,CDNA
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: constant_factor:
; CDNA: v_fmamk_f32 v0, v0, 0x41200000, v1
define float @constant_factor(float %a, float %b) "denormal-fp-math-f32"="preserve-sign" {
  %product = fmul contract float %a, 10.0
  %sum = fadd contract float %product, %b
  ret float %sum
}

; CHECK-LABEL: wide_shift_add:
; CDNA: v_lshl_add_u64 v[0:1], v[0:1], 3, v[2:3]
define i64 @wide_shift_add(i64 %a, i64 %b) {
  %shifted = shl i64 %a, 3
  %sum = add i64 %shifted, %b
  ret i64 %sum
}

; CHECK-LABEL: select_by_a_vector_comparison:
; CHECK-NOT: s_cselect
; CHECK: v_cndmask_b32
define i32 @select_by_a_vector_comparison(float inreg %x) {
  %positive = fcmp ogt float %x, 0.0
  %chosen = select i1 %positive, i32 3, i32 4
  ret i32 %chosen
}

; CHECK-LABEL: constant_addend:
; VEGA: v_madak_f32 v0, v0, v1, 0x41200000
define float @constant_addend(float %a, float %b) "denormal-fp-math-f32"="preserve-sign" {
  %product = fmul float %a, %b
  %sum = fadd float %product, 10.0
  ret float %sum
}
