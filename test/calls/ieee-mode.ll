; An amdgpu_gfx function is right whether its caller has IEEE mode on or off,
; and does not switch it. The inputs are a signalling NaN and 2.
; RUN: %execute %s --mcpu gfx900,gfx90a,gfx1100,gfx1201
; RUN: gfx-llc %s -mcpu=gfx900 -o - | not grep s_setreg
target triple = "amdgcn-amd-amdhsa"

define internal amdgpu_gfx void @compute(ptr addrspace(1) %data) noinline {
  %inputs = load <2 x float>, ptr addrspace(1) %data, align 4
  %nan = extractelement <2 x float> %inputs, i32 0
  %two = extractelement <2 x float> %inputs, i32 1
  %least = call float @llvm.minimumnum.f32(float %nan, float %two)
  %canonical = call float @llvm.canonicalize.f32(float %nan)
  %bits = bitcast float %canonical to i32
  %quiet = and i32 %bits, u0x400000
  %number = bitcast float %least to i32
  %1 = insertelement <2 x i32> poison, i32 %number, i32 0
  %2 = insertelement <2 x i32> %1, i32 %quiet, i32 1
  store <2 x i32> %2, ptr addrspace(1) %data, align 4
  ret void
}

; LAUNCH: on grid=1 block=1
; INOUT: i32 0x7f800001 0x40000000 -> 0x40000000 0x400000
define amdgpu_kernel void @on(ptr addrspace(1) %data) {
  call amdgpu_gfx void @compute(ptr addrspace(1) %data)
  ret void
}

; LAUNCH: off grid=1 block=1
; INOUT: i32 0x7f800001 0x40000000 -> 0x40000000 0x400000
define amdgpu_kernel void @off(ptr addrspace(1) %data) "amdgpu-ieee"="false" {
  call amdgpu_gfx void @compute(ptr addrspace(1) %data)
  ret void
}
