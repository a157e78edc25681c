; Only the active lanes take part.
; RUN: %execute %s

target triple = "amdgcn-amd-amdhsa"

; LAUNCH: reduce grid=1 block=6
; INOUT: i32 0*4 -> 14 2 -14 0x41600000
define amdgpu_kernel void @reduce(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %late = icmp ugt i32 %lane, 1
  br i1 %late, label %work, label %exit
work:
  %sum = call i32 @llvm.amdgcn.wave.reduce.add(i32 %lane, i32 0)
  %least = call i32 @llvm.amdgcn.wave.reduce.umin(i32 %lane, i32 0)
  %negated = call i32 @llvm.amdgcn.wave.reduce.sub(i32 %lane, i32 0)
  %float = uitofp i32 %lane to float
  %total = call float @llvm.amdgcn.wave.reduce.fadd(float %float, i32 0)
  %a = insertvalue {i32, i32, i32, float} poison, i32 %sum, 0
  %b = insertvalue {i32, i32, i32, float} %a, i32 %least, 1
  %c = insertvalue {i32, i32, i32, float} %b, i32 %negated, 2
  %d = insertvalue {i32, i32, i32, float} %c, float %total, 3
  store {i32, i32, i32, float} %d, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}
