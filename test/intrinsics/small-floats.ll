; RUN: %execute %s --mcpu gfx950

; Only the exponent of a scale counts: 5 is as 4. Narrowing divides, rounds ties to even, and
; saturates: 10 and -100 become 2 (code 4) and -6 (code 15) in byte 2.
; LAUNCH: four_bits grid=1 block=1
; ARG: f32 10
; OUT: i32 0x11f43344
; OUT: f32 8 -24
define amdgpu_kernel void @four_bits(float %x, ptr addrspace(1) %narrow, ptr addrspace(1) %wide) {
  %packed = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 u0x11223344, float %x, float -100.0, float 5.0, i32 2)
  store i32 %packed, ptr addrspace(1) %narrow
  %back = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp4(i32 %packed, float 4.0, i32 2)
  store <2 x float> %back, ptr addrspace(1) %wide
  ret void
}

; 3 and -1 become 6 and -2 in the high half, and the second returns to the high half of a pair.
; LAUNCH: eight_bits grid=1 block=1
; ARG: f16 3 -1
; OUT: i16 7 0xc04c
; OUT: f16 3 -4
define amdgpu_kernel void @eight_bits(<2 x half> %x, ptr addrspace(1) %narrow, ptr addrspace(1) %wide) {
  %packed = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f16(<2 x i16> <i16 7, i16 9>, <2 x half> %x, float 0.5, i1 true)
  store <2 x i16> %packed, ptr addrspace(1) %narrow
  %word = bitcast <2 x i16> %packed to i32
  %back = call <2 x half> @llvm.amdgcn.cvt.scalef32.f16.fp8(<2 x half> %x, i32 %word, float 2.0, i32 3, i1 true)
  store <2 x half> %back, ptr addrspace(1) %wide
  ret void
}

; The two sources alternate: each 12 bits have 1 (code 0x08) and -7.5 (code 0x3f).
; LAUNCH: six_bits grid=1 block=1
; ARG: f32 1*16
; OUT: i32 0xc8fc8fc8 0x8fc8fc8f 0xfc8fc8fc 0xc8fc8fc8 0x8fc8fc8f 0xfc8fc8fc
; OUT: bf16 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15 2 -15
define amdgpu_kernel void @six_bits(<16 x float> %x, ptr addrspace(1) %narrow, ptr addrspace(1) %wide) {
  %packed = call <6 x i32> @llvm.amdgcn.cvt.scalef32.2xpk16.fp6.f32(<16 x float> %x, <16 x float> splat (float -9.0), float 1.0)
  store <6 x i32> %packed, ptr addrspace(1) %narrow, align 4
  %back = call <32 x bfloat> @llvm.amdgcn.cvt.scalef32.pk32.bf16.fp6(<6 x i32> %packed, float 2.0)
  store <32 x bfloat> %back, ptr addrspace(1) %wide, align 4
  ret void
}

; A number between two others goes down with the least random bits, and up with the most.
; LAUNCH: at_random grid=1 block=1
; ARG: f32 0x3f804000
; OUT: bf16 0x3f80 0x3f81
define amdgpu_kernel void @at_random(float %x, ptr addrspace(1) %out) {
  %low = call <2 x bfloat> @llvm.amdgcn.cvt.sr.bf16.f32(<2 x bfloat> poison, float %x, i32 0, i1 false)
  %both = call <2 x bfloat> @llvm.amdgcn.cvt.sr.bf16.f32(<2 x bfloat> %low, float %x, i32 -1, i1 true)
  store <2 x bfloat> %both, ptr addrspace(1) %out
  ret void
}

; LAUNCH: shifted grid=1 block=1
; ARG: i32 -4000
; OUT: i8 -128 25
define amdgpu_kernel void @shifted(i32 %x, ptr addrspace(1) %out) {
  %bytes = call i16 @llvm.amdgcn.ashr.pk.i8.i32(i32 %x, i32 100, i32 2)
  store i16 %bytes, ptr addrspace(1) %out
  ret void
}

; LAUNCH: dot grid=1 block=1
; ARG: bf16 1.5 -2
; OUT: f32 16.25
define amdgpu_kernel void @dot(<2 x bfloat> %x, ptr addrspace(1) %out) {
  %sum = call float @llvm.amdgcn.fdot2c.f32.bf16(<2 x bfloat> %x, <2 x bfloat> %x, float 10.0, i1 false)
  store float %sum, ptr addrspace(1) %out
  ret void
}
