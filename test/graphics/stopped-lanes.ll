; What helper lanes and killed lanes must stay out of.
; RUN: gfx-llc %s -mcpu=gfx1100 -verify-machineinstrs -o - | FileCheck %s
; RUN: gfx-llc %s -mcpu=gfx1100 -mattr=+wavefrontsize64 -filetype=obj -o %t.o
; RUN: gfx-sim --synthetic=1 --sgprs=ptr --max-steps=100000 %t.o retries 2> %t.log || true
; RUN: grep data-race %t.log && not grep step-limit %t.log

target triple = "amdgcn-amd-amdpal"

; Helpers get no result from the swap, and would try again for ever. The loop's first
; load is a plain one, which gfx-sim reports as a race once the shader has ended.
define amdgpu_ps void @retries(ptr addrspace(1) inreg %cell, <8 x i32> inreg %image, <4 x i32> inreg %sampler, <2 x float> %ij) {
  %u = extractelement <2 x float> %ij, i32 0
  %old = atomicrmw nand ptr addrspace(1) %cell, i32 1 syncscope("agent") monotonic
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %texel, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; Nor do they get an address from an atomic.
; CHECK-LABEL: ticket:
; CHECK:     global_atomic_add_u32
; CHECK:     s_and_saveexec
; CHECK-NOT: exec
; CHECK:     global_load_b32
define amdgpu_ps float @ticket(ptr addrspace(1) %next, ptr addrspace(1) %table, <8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %ticket = atomicrmw add ptr addrspace(1) %next, i32 1 syncscope("agent") monotonic
  %at = getelementptr float, ptr addrspace(1) %table, i32 %ticket
  %entry = load float, ptr addrspace(1) %at
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum = fadd float %entry, %texel
  ret float %sum
}

; That holds where the atomic is on only one path.
; CHECK-LABEL: some_tickets:
; CHECK:     global_atomic_add_u32
; CHECK:     s_mov_b32 exec_lo
; CHECK:     s_and_saveexec
; CHECK-NOT: exec
; CHECK:     global_load_b32
define amdgpu_ps float @some_tickets(ptr addrspace(1) %next, ptr addrspace(1) %table, <8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, i1 %draws) {
entry:
  br i1 %draws, label %draw, label %join
draw:
  %drawn = atomicrmw add ptr addrspace(1) %next, i32 1 syncscope("agent") monotonic
  br label %join
join:
  %ticket = phi i32 [0, %entry], [%drawn, %draw]
  %at = getelementptr float, ptr addrspace(1) %table, i32 %ticket
  %entry.value = load float, ptr addrspace(1) %at
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum = fadd float %entry.value, %texel
  ret float %sum
}

; But they must load what a derivative needs, even by way of private memory.
; CHECK-LABEL: needed:
; CHECK:     global_atomic_add_u32
; CHECK:     s_mov_b32 exec_lo
; CHECK-NOT: exec
; CHECK:     global_load_b32
define amdgpu_ps float @needed(ptr addrspace(1) %next, ptr addrspace(1) %table, <8 x i32> inreg %image, <4 x i32> inreg %sampler, i1 %draws) {
entry:
  %slot = alloca float, addrspace(5)
  br i1 %draws, label %draw, label %join
draw:
  %drawn = atomicrmw add ptr addrspace(1) %next, i32 1 syncscope("agent") monotonic
  br label %join
join:
  %ticket = phi i32 [0, %entry], [%drawn, %draw]
  %at = getelementptr float, ptr addrspace(1) %table, i32 %ticket
  %loaded = load float, ptr addrspace(1) %at
  store volatile float %loaded, ptr addrspace(5) %slot
  %u = load volatile float, ptr addrspace(5) %slot
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}

; The second element may not exist for the lanes that are killed.
; CHECK-LABEL: guarded:
; CHECK: global_load_b32
; CHECK: exec_lo
; CHECK: global_load_b32 {{.*}} offset:4
define amdgpu_ps float @guarded(ptr addrspace(4) %array, i32 %length) {
  %first = load float, ptr addrspace(4) %array
  %long = icmp ugt i32 %length, 1
  call void @llvm.amdgcn.kill(i1 %long)
  %next = getelementptr float, ptr addrspace(4) %array, i64 1
  %second = load float, ptr addrspace(4) %next
  %sum = fadd float %first, %second
  ret float %sum
}
