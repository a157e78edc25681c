; An intrinsic that a processor has, but not with these arguments, is refused in the user's terms.
; RUN: split-file %s %t
; DEFINE: %{llc} = not gfx-llc -mtriple=amdgcn-amd-amdhsa -o /dev/null
; RUN: %{llc} -mcpu=gfx90a %t/lds.ll 2>&1 | FileCheck %s --check-prefix=SIZE
; RUN: %{llc} -mcpu=gfx950 %t/lds.ll 2>&1 | FileCheck %s --check-prefix=OFFSET
; RUN: %{llc} -mcpu=gfx950 %t/byte.ll 2>&1 | FileCheck %s --check-prefix=BYTE
; RUN: %{llc} -mcpu=gfx1030 -mattr=+wavefrontsize64 %t/shuffle.ll 2>&1 | FileCheck %s --check-prefix=WAVE
; RUN: %{llc} -mcpu=gfx90a %t/status.ll 2>&1 | FileCheck %s --check-prefix=STATUS

; SIZE: error: {{.*}}llvm.amdgcn.global.load.lds is not supported on gfx90a with a size of 16 bytes
; OFFSET: error: {{.*}}llvm.amdgcn.global.load.lds is not supported on gfx950 with an offset of 5000
; BYTE: error: {{.*}}llvm.amdgcn.cvt.f32.fp8(_, 4) is not supported on gfx950 with these types and constants
; WAVE: error: {{.*}}llvm.amdgcn.wave.shuffle(_, _) is not supported on gfx1030 {{.*}} in waves of 64 lanes
; STATUS: error: {{.*}}llvm.amdgcn.raw.buffer.load{{.*}} is not supported on gfx90a

;--- lds.ll
define void @f(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 16, i32 5000, i32 0)
  ret void
}

;--- byte.ll
define float @f(i32 %x) {
  %y = call float @llvm.amdgcn.cvt.f32.fp8(i32 %x, i32 4)
  ret float %y
}

;--- shuffle.ll
define i32 @f(i32 %x, i32 %lane) {
  %y = call i32 @llvm.amdgcn.wave.shuffle(i32 %x, i32 %lane)
  ret i32 %y
}

;--- status.ll
define {i32, i32} @f(<4 x i32> %buffer) {
  %y = call {i32, i32} @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret {i32, i32} %y
}
