; The scheduler keeps SCC intact around assembly that names it, and moves nothing across a change of EXEC.
; RUN: %execute %s --mcpu gfx1030,gfx1100,gfx1201

; LAUNCH: reads_scc grid=1 block=2
; OUT: i32 7 5 7 6
; IN: i32 4 5 6
; ARG: i32 2
; ARG: i32 -999
define amdgpu_kernel void @reads_scc(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %flag, i32 %skip) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %near = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %first = load i32, ptr addrspace(1) %near
  %chosen = call i32 asm "s_cselect_b32 $0, 7, 9\0A; $2", "=s,{scc},v"(i32 %flag, i32 %first)
  %distance = add i32 %skip, 1000
  %row = getelementptr i32, ptr addrspace(1) %in, i32 %distance
  %far = getelementptr i32, ptr addrspace(1) %row, i32 %lane
  %second = load i32, ptr addrspace(1) %far
  %to = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %lane
  %half = insertelement <2 x i32> poison, i32 %chosen, i32 0
  %both = insertelement <2 x i32> %half, i32 %second, i32 1
  store <2 x i32> %both, ptr addrspace(1) %to
  ret void
}

; LAUNCH: changes_exec grid=1 block=32
; OUT: i32 1..32
define amdgpu_kernel void @changes_exec(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %float = uitofp i32 %lane to float
  call void asm sideeffect "s_mov_b32 exec_lo, 1", "~{exec},~{memory}"()
  %square = fmul float %float, %float
  %fourth = fmul float %square, %square
  call void asm sideeffect "; $0", "v"(float %fourth)
  call void asm sideeffect "s_mov_b32 exec_lo, -1", "~{exec},~{memory}"()
  %next = fadd float %float, 1.0
  %whole = fptoui float %next to i32
  store i32 %whole, ptr addrspace(1) %to
  ret void
}

; The move reads its neighbour while that is still active.
; LAUNCH: move_then_exec grid=1 block=32
; OUT: i32 1
define amdgpu_kernel void @move_then_exec(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %lane, i32 177, i32 15, i32 15, i1 true)
  call void asm sideeffect "s_mov_b32 exec_lo, 1", "~{exec}"()
  %sum = add i32 %other, %lane
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; LAUNCH: ballot_after_exec grid=1 block=32
; OUT: i32 1
define amdgpu_kernel void @ballot_after_exec(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %lane, 8
  call void @llvm.write_register.i32(metadata !{!"exec_lo"}, i32 1)
  %votes = call i32 @llvm.amdgcn.ballot.i32(i1 %low)
  store i32 %votes, ptr addrspace(1) %out
  ret void
}

; LAUNCH: exec_not_listed grid=1 block=32
; OUT: i32 1
define amdgpu_kernel void @exec_not_listed(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %lane, i32 177, i32 15, i32 15, i1 true)
  call void asm sideeffect "s_mov_b32 exec_lo, 1", ""()
  %sum = add i32 %other, %lane
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
