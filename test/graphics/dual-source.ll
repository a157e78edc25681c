; Neighbouring lanes swap values for dual-source blending, so helpers must have computed them.
; RUN: gfx-llc %s -mcpu=gfx1100 -verify-machineinstrs -o - | FileCheck %s
; RUN: %{root}/utils/compare_with_llc.py %s --mcpu gfx1100,gfx1201 --work %t.work \
; RUN:   --compiler %{build}/bin/gfx-llc --simulator %{build}/bin/gfx-sim | grep -c '100.0%%  agree$' | grep 2
target triple = "amdgcn-mesa-mesa3d"

; CHECK: s_wqm_b32 exec_lo, exec_lo
; CHECK: v_mov_b32_dpp
; CHECK: s_and_saveexec_b32
; CHECK: exp dual_src_blend0
define amdgpu_ps void @blend(<2 x float> %weights) {
  %x = extractelement <2 x float> %weights, i32 0
  %own = fmul float %x, 3.0
  %other = call float @llvm.amdgcn.mov.dpp8(float %own, i32 14570689)
  call void @llvm.amdgcn.exp(i32 21, i32 1, float %own, float poison, float poison, float poison, i1 false, i1 true)
  call void @llvm.amdgcn.exp(i32 22, i32 1, float %other, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}
