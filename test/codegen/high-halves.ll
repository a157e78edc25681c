; An operand of 16 bits is read from the high half of a register without a shift.
; RUN: %execute %s --mcpu gfx803,gfx900,gfx942,gfx1030,gfx1100,gfx1201,gfx1250
; RUN: gfx-llc %s -mcpu=gfx942 -o - | FileCheck %s --check-prefixes=CHECK,SDWA,MIX
; RUN: gfx-llc %s -mcpu=gfx1100 -o - | FileCheck %s --check-prefixes=CHECK,OPSEL,MIX
; RUN: gfx-llc %s -mcpu=gfx1201 -o - | FileCheck %s --check-prefixes=CHECK,GFX12
; RUN: gfx-llc %s -mcpu=gfx1100 -mattr=-real-true16 -o - \
; RUN:   | llvm-mc -triple amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=-real-true16 -filetype=null
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: widened:
; SDWA:        v_cvt_f32_f16_sdwa {{.*}} src0_sel:WORD_1
; OPSEL:       v_cvt_f32_f16_e64 v{{[0-9]+}}, v{{[0-9]+}}.h
; GFX12:       v_fma_mix_f32 {{.*}} op_sel:[1,0,0]
; LAUNCH: widened grid=1 block=4
; INOUT: i32 0xc1003c00 0x80003c00 0x00003c00 0x00013c00 -> 0xc0200000 0x80000000 0 0x33800000
define amdgpu_kernel void @widened(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %pair = load volatile <2 x half>, ptr addrspace(1) %at
  %high = extractelement <2 x half> %pair, i32 1
  %wide = fpext half %high to float
  store float %wide, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: signs:
; SDWA:        v_mul_f16_sdwa {{.*}}-|v{{[0-9]+}}|{{.*}}WORD_1
; OPSEL:       v_mul_f16_e64 {{.*}}-|v{{[0-9]+}}.h|
; LAUNCH: signs grid=1 block=2
; INOUT: f16 3 -2 5 4 -> -6 -2 -20 4
define amdgpu_kernel void @signs(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %pair = load volatile <2 x half>, ptr addrspace(1) %at
  %low = extractelement <2 x half> %pair, i32 0
  %high = extractelement <2 x half> %pair, i32 1
  %size = call half @llvm.fabs(half %high)
  %negated = fneg half %size
  %product = fmul half %low, %negated
  store half %product, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: three_sources:
; CHECK-NOT:   v_lshr
; CHECK:       v_fma_f16 {{.*}}op_sel:
; LAUNCH: three_sources grid=1 block=2
; INOUT: f16 3 -2 5 4 -> -8 -2 24 4
define amdgpu_kernel void @three_sources(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %pair = load volatile <2 x half>, ptr addrspace(1) %at
  %low = extractelement <2 x half> %pair, i32 0
  %high = extractelement <2 x half> %pair, i32 1
  %sum = call half @llvm.fma(half %low, half %high, half %high)
  store half %sum, ptr addrspace(1) %at
  ret void
}

; A widening that two multiply-adds share goes into both.
; CHECK-LABEL: shared:
; MIX-NOT:     v_cvt
; MIX-COUNT-2: v_fma_mix_f32
; LAUNCH: shared grid=1 block=2
; ARG: f32 3
; INOUT: i32 0x4000 0xc400 -> 0x41700000 0x42040000
define amdgpu_kernel void @shared(float %start, ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %narrow = load half, ptr addrspace(1) %at
  %factor = fpext half %narrow to float
  %once = call float @llvm.fma(float %factor, float %start, float %start)
  %addend = fneg float %start
  %twice = call float @llvm.fma(float %factor, float %once, float %addend)
  store float %twice, ptr addrspace(1) %at
  ret void
}

; A constant that selection alone uncovers has no place beside a selected word.
; LAUNCH: late_constant grid=1 block=2
; INOUT: f16 0 2 0 4 -> 5.140625 0x44d2 7.140625 0x40d2
define amdgpu_kernel void @late_constant(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %word = load volatile i32, ptr addrspace(1) %at
  %pair = bitcast i32 %word to <2 x half>
  %high = extractelement <2 x half> %pair, i32 1
  %pi = call half @llvm.amdgcn.readfirstlane(half 0xH4248)
  %sum = fadd half %high, %pi
  store volatile half %sum, ptr addrspace(1) %at
  %bits = lshr i32 %word, 16
  %key = call i32 @llvm.amdgcn.readfirstlane(i32 1234)
  %mixed = xor i32 %bits, %key
  %narrow = trunc i32 %mixed to i16
  %upper = getelementptr i16, ptr addrspace(1) %at, i32 1
  store volatile i16 %narrow, ptr addrspace(1) %upper
  ret void
}

; CHECK-LABEL: merged_bfloats:
; CHECK-NOT:   v_bfe_u32
; CHECK:       v_and_b32{{.*}}0xffff0000
; LAUNCH: merged_bfloats grid=1 block=2
; INOUT: i32 0x400040a0 0xc0403f80 -> 0x40400000 0x40800000
define amdgpu_kernel void @merged_bfloats(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %next = getelementptr i8, ptr addrspace(1) %at, i32 2
  %low = load bfloat, ptr addrspace(1) %at, align 4
  %high = load bfloat, ptr addrspace(1) %next
  %a = fpext bfloat %low to float
  %b = fpext bfloat %high to float
  %difference = fsub float %a, %b
  store float %difference, ptr addrspace(1) %at
  ret void
}
