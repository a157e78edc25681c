; Inputs and results are flushed apart, and a division is exact, and leaves the
; mode as it was, whichever mode it finds.
; RUN: %execute %s --mcpu gfx900,gfx90a,gfx1030,gfx1100,gfx1201
target triple = "amdgcn-amd-amdhsa"

; A quotient with denormal residues, then a denormal times 2^24, then a normal
; number times 2^-24. All as bits.
define internal void @compute(ptr addrspace(1) %data) noinline "denormal-fp-math"="dynamic" {
  %in = load <4 x float>, ptr addrspace(1) %data
  %dividend = extractelement <4 x float> %in, i32 0
  %divisor = extractelement <4 x float> %in, i32 3
  %quotient = fdiv float %dividend, %divisor
  store volatile float %quotient, ptr addrspace(1) %data
  %rest = getelementptr float, ptr addrspace(1) %data, i32 1
  %factors = load volatile <2 x float>, ptr addrspace(1) %rest, align 4
  %products = fmul <2 x float> %factors, <float 0x4170000000000000, float 0x3E70000000000000>
  store <2 x float> %products, ptr addrspace(1) %rest, align 4
  ret void
}

; LAUNCH: keeps grid=1 block=1
; INOUT: i32 0x7f000000 1 0x0c000000 0x7e400000 -> 0x402aaaab 0x01000000 0x00400000 0x7e400000
define amdgpu_kernel void @keeps(ptr addrspace(1) %data) {
  call void @compute(ptr addrspace(1) %data)
  ret void
}

; LAUNCH: flushes grid=1 block=1
; INOUT: i32 0x7f000000 1 0x0c000000 0x7ec00000 -> 0x3faaaaab 0 0 0x7ec00000
define amdgpu_kernel void @flushes(ptr addrspace(1) %data) "denormal-fp-math"="preserve-sign" {
  call void @compute(ptr addrspace(1) %data)
  ret void
}

; LAUNCH: flushes_inputs grid=1 block=1
; INOUT: i32 0x7f000000 1 0x0c000000 0x7ec00000 -> 0x3faaaaab 0 0x00400000 0x7ec00000
define amdgpu_kernel void @flushes_inputs(ptr addrspace(1) %data) "denormal-fp-math"="ieee,preserve-sign" {
  call void @compute(ptr addrspace(1) %data)
  ret void
}

; LAUNCH: flushes_results grid=1 block=1
; INOUT: i32 0x7f000000 1 0x0c000000 0x7ec00000 -> 0x3faaaaab 0x01000000 0 0x7ec00000
define amdgpu_kernel void @flushes_results(ptr addrspace(1) %data) "denormal-fp-math"="preserve-sign,ieee" {
  call void @compute(ptr addrspace(1) %data)
  ret void
}
