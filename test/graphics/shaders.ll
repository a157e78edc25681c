; RUN: gfx-llc %s -mcpu=gfx1030 -verify-machineinstrs -o - | FileCheck %s

target triple = "amdgcn-mesa-mesa3d"

; Positions first, and nothing between the exports.
; CHECK-LABEL: exports:
; CHECK:      v_mul_f32
; CHECK:      v_mov_b32_e32 [[ONE:v[0-9]+]], 1.0
; CHECK-NEXT: exp pos0 v0, {{v[0-9]+}}, off, [[ONE]] done
; CHECK-NEXT: exp param0 v0, off, off, off
; CHECK-NEXT: s_endpgm
define amdgpu_vs void @exports(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 32, i32 1, float %x, float %x, float %x, float %x, i1 false, i1 false)
  %y = fmul float %x, %x
  call void @llvm.amdgcn.exp.f32(i32 12, i32 11, float %x, float %y, float %x, float 1.0, i1 true, i1 false)
  ret void
}

; Helpers run up to the sample but do not store; an unread channel is not fetched.
; CHECK-LABEL: helpers:
; CHECK:      s_mov_b32 [[LIVE:s[0-9]+]], exec_lo
; CHECK-NEXT: s_wqm_b32 exec_lo, exec_lo
; CHECK:      s_and_saveexec_b32 [[QUADS:s[0-9]+]], [[LIVE]]
; CHECK-NEXT: buffer_store_dword
; CHECK:      s_mov_b32 exec_lo, [[QUADS]]
; CHECK:      image_sample v{{[0-9]+}}, {{.*}} dmask:0x4
; CHECK:      s_mov_b32 exec_lo, [[LIVE]]
; CHECK:      s_waitcnt vmcnt(0)
; CHECK-NOT:  s_endpgm
define amdgpu_ps float @helpers(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  call void @llvm.amdgcn.raw.buffer.store.f32(float %x, <4 x i32> %sampler, i32 0, i32 0, i32 0)
  %texel = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %blue = extractelement <4 x float> %texel, i32 2
  ret float %blue
}

; A wave with no lane left says that it is done, and a part still ends last.
; CHECK-LABEL: killed:
; CHECK:      s_cbranch_scc
; CHECK:      exp null off, off, off, off done vm
; CHECK-NEXT: s_endpgm
; CHECK-NEXT: .LBB
define amdgpu_ps float @killed(float %x) {
  %keep = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %keep)
  %y = fmul float %x, %x
  ret float %y
}

; CHECK-LABEL: constants:
; CHECK:     s_buffer_load_dwordx4 {{.*}}, 0x10
; CHECK-NOT: s_buffer_load
; CHECK:     v_fma_f32 {{.*}} clamp
define amdgpu_ps float @constants(<4 x i32> inreg %buffer, float %x) {
  %a = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 28, i32 0)
  %b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 16, i32 0)
  %y = call float @llvm.fma.f32(float %x, float %a, float %b)
  %z = call float @llvm.amdgcn.fmed3.f32(float %y, float 0.0, float 1.0)
  ret float %z
}

; CHECK-LABEL: counted:
; CHECK:      s_bfe_u32 {{s[0-9]+}}, s2, 0x70008
; CHECK:      s_cselect_b32 exec_lo, -1,
; CHECK-NEXT: v_
define amdgpu_gs float @counted(i32 inreg %counts) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %counts, i32 8)
  ret float 1.0
}

; The caller's inactive lanes come back as they were.
; CHECK-LABEL: whole_wave:
; CHECK: s_xor_saveexec_b32 {{s[0-9]+}}, -1
; CHECK: buffer_store_dword
; CHECK: s_or_saveexec_b32 [[ACTIVE:s[0-9]+]], -1
; CHECK: v_cndmask_b32_e64 {{v[0-9]+}}, 0, v0, [[ACTIVE]]
; CHECK: s_xor_saveexec_b32 {{s[0-9]+}}, -1
; CHECK: buffer_load_dword
define amdgpu_gfx i32 @whole_wave(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %left)
  ret i32 %result
}

; The lanes that would export may be none, so those that are killed last still can.
; CHECK-LABEL: either:
; CHECK: exp mrt0 {{.*}} done
; CHECK: exp null
define amdgpu_ps void @either(float %x) {
  %keep = fcmp ogt float %x, 0.0
  br i1 %keep, label %shade, label %discard
shade:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float %x, float %x, float %x, i1 true, i1 true)
  ret void
discard:
  call void @llvm.amdgcn.kill(i1 false)
  ret void
}

; CHECK-LABEL: patched:
; CHECK: s_mov_b32 s0, stride@abs32@lo
define amdgpu_vs i32 @patched() {
  %value = call i32 @llvm.amdgcn.reloc.constant(metadata !{!"stride"})
  ret i32 %value
}

; CHECK-LABEL: calls:
; CHECK:      s_wqm_b32
; CHECK:      s_and_saveexec_b32
; CHECK-NEXT: s_cbranch_execz
; CHECK:      s_swappc_b64
; CHECK:      image_sample
define amdgpu_ps float @calls(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  %sum = call amdgpu_gfx i32 @whole_wave(i32 1)
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}
