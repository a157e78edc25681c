; Each loader provides scratch in its own way, and a callee finds it where it expects.
; DEFINE: %{compare} = %{root}/utils/compare_with_llc.py --mcpu gfx900,gfx1030,gfx1100 \
; DEFINE:   --compiler %{build}/bin/gfx-llc --simulator %{build}/bin/gfx-sim --work %t/work
; RUN: rm -rf %t && mkdir -p %t/ir
; RUN: sed 's/-SYSTEM/-mesa-mesa3d/' %s > %t/ir/mesa.ll
; RUN: sed 's/-SYSTEM/--amdpal/' %s > %t/ir/pal.ll
; RUN: sed 's/-SYSTEM/--/' %s > %t/ir/unknown.ll
; RUN: %{compare} %t/ir | FileCheck %s
; CHECK-COUNT-3: 3 100.0% agree

target triple = "amdgcn-SYSTEM"

define internal amdgpu_gfx float @pick(ptr addrspace(5) %table, i32 %index) noinline {
  %slot = getelementptr float, ptr addrspace(5) %table, i32 %index
  %value = load volatile float, ptr addrspace(5) %slot
  ret float %value
}

define amdgpu_vs float @main(i32 inreg %unused, i32 inreg %shift, i32 %vertex, float %x) {
  %table = alloca [8 x float], addrspace(5)
  %sum = add i32 %vertex, %shift
  %index = and i32 %sum, 7
  %slot = getelementptr float, ptr addrspace(5) %table, i32 %index
  store volatile float %x, ptr addrspace(5) %slot
  %value = call amdgpu_gfx float @pick(ptr addrspace(5) %table, i32 %index)
  ret float %value
}
