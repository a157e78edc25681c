; Instructions that do the work of several operations.
; RUN: gfx-llc %s -mcpu=gfx90a -verify-machineinstrs -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: shift_add:
; CHECK: v_lshl_add_u32 v0, v0, 3, v1
define i32 @shift_add(i32 %a, i32 %b) {
  %s = shl i32 %a, 3
  %r = add i32 %b, %s
  ret i32 %r
}

; CHECK-LABEL: short_product:
; CHECK: v_mad_u32_u24
define i32 @short_product(i16 %a, i16 %b, i32 %c) {
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %p = mul i32 %x, %y
  %r = add i32 %p, %c
  ret i32 %r
}

; CHECK-LABEL: byte:
; CHECK: v_lshlrev_b32_sdwa v0, 2, v0 {{.*}} src1_sel:BYTE_1
define i32 @byte(i32 %a) {
  %s = lshr i32 %a, 8
  %b = and i32 %s, 255
  %r = shl i32 %b, 2
  ret i32 %r
}

; CHECK-LABEL: signs:
; CHECK: v_fma_f32 v0, -v0, |v1|, v2
define float @signs(float %a, float %b, float %c) {
  %m = call float @llvm.fabs(float %b)
  %p = fmul contract float %a, %m
  %r = fsub contract float %c, %p
  ret float %r
}

; Without the flag, both roundings stay.
; CHECK-LABEL: unfused:
; CHECK: v_mul_f32
; CHECK: v_add_f32
define float @unfused(float %a, float %b, float %c) {
  %p = fmul float %a, %b
  %r = fadd float %c, %p
  ret float %r
}

; CHECK-LABEL: packed:
; CHECK: v_pk_mul_f32 {{.*}} op_sel_hi:
define <2 x float> @packed(<2 x float> %a, float %b) {
  %one = insertelement <2 x float> poison, float %b, i32 0
  %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %r = fmul <2 x float> %a, %both
  ret <2 x float> %r
}

; Each accuracy has its own division.
; CHECK-LABEL: exact:
; CHECK: v_div_fixup_f32
define float @exact(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

; CHECK-LABEL: exact_flushing:
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0x3
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0x0
; CHECK: v_div_fixup_f32
define float @exact_flushing(float %a, float %b) "denormal-fp-math-f32"="preserve-sign" {
  %r = fdiv float %a, %b
  ret float %r
}

; CHECK-LABEL: exact_in_callers_mode:
; CHECK: s_getreg_b32 [[MODE:s[0-9]+]], hwreg(HW_REG_MODE, 4, 2)
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0x3
; CHECK: s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), [[MODE]]
define float @exact_in_callers_mode(float %a, float %b) "denormal-fp-math-f32"="dynamic" {
  %r = fdiv float %a, %b
  ret float %r
}

; CHECK-LABEL: saturating:
; CHECK-NOT: v_cmp
; CHECK: v_cvt_i32_f32{{.*}} v0, v0
; CHECK-NOT: v_
; CHECK: s_setpc_b64
define i32 @saturating(float %a) {
  %r = call i32 @llvm.fptosi.sat(float %a)
  ret i32 %r
}

; CHECK-LABEL: few_ulps:
; CHECK-NOT: v_div_
; CHECK: v_ldexp_f32
define float @few_ulps(float %a, float %b) {
  %r = fdiv float %a, %b, !fpmath !{float 2.5}
  ret float %r
}

; CHECK-LABEL: approximate:
; CHECK:     v_rcp_f32
; CHECK-NOT: v_ldexp
; CHECK:     v_mul_f32
define float @approximate(float %a, float %b) {
  %r = fdiv afn float %a, %b
  ret float %r
}
