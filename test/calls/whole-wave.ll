; A whole-wave function runs all lanes, knows which were active, and leaves the others as they were.
; RUN: %execute %s --mcpu gfx900,gfx942,gfx1030:wave64,gfx1100:wave64,gfx1201:wave64
; RUN: gfx-llc %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -o - | FileCheck %s

; Each odd lane gets the count of lanes, and the 100 of its inactive neighbour.
; LAUNCH: main grid=1 block=4
; OUT: i32 1000 164001 1002 164003
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = add i32 %id, 1000
  %odd = trunc i32 %id to i1
  br i1 %odd, label %call, label %end
call:
  %got = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @survey, i32 %id, i32 inreg 1000)
  %sum = add i32 %got, %id
  br label %end
end:
  %value = phi i32 [ %kept, %entry ], [ %sum, %call ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: survey:
; CHECK:      s_xor_saveexec_b32
; CHECK:      s_or_saveexec_b32 s34, -1
; CHECK:      s_swappc_b64
; CHECK:      s_mov_b32 exec_lo, s34
; CHECK:      s_setpc_b64
define amdgpu_gfx_whole_wave i32 @survey(i1 %active, i32 %x, i32 inreg %factor) {
  %own = select i1 %active, i32 %x, i32 100
  %left = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %own, i32 177, i32 15, i32 15, i1 false)
  %all = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %count = call i64 @llvm.ctpop(i64 %all)
  %lanes = trunc i64 %count to i32
  %total = call amdgpu_gfx i32 @add(i32 %left, i32 %lanes)
  %result = mul i32 %total, %factor
  ret i32 %result
}

define amdgpu_gfx i32 @add(i32 %a, i32 %b) noinline {
  call void asm sideeffect "v_mov_b32 v2, 0\0Av_mov_b32 v3, 0\0Av_mov_b32 v4, 0", "~{v2},~{v3},~{v4}"()
  %sum = add i32 %a, %b
  ret i32 %sum
}

; Its own budget does not bound what its callees change.
; LAUNCH: beyond grid=1 block=4
; OUT: i32 1000 1 1002 1
define amdgpu_kernel void @beyond(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = add i32 %id, 1000
  %kept = call i32 asm sideeffect "", "={v100},0"(i32 %own)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %call, label %end
call:
  call void (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @small)
  br label %end
end:
  %value = phi i32 [ %kept, %entry ], [ 1, %call ]
  %pinned = call i32 asm sideeffect "", "={v100},0"(i32 %value)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %pinned, ptr addrspace(1) %at
  ret void
}

define amdgpu_gfx_whole_wave void @small(i1 %active) "amdgpu-num-vgpr"="32" {
  call amdgpu_gfx void @large()
  ret void
}

define amdgpu_gfx void @large() noinline {
  call void asm sideeffect "v_mov_b32 v100, 7", "~{v100}"()
  ret void
}
