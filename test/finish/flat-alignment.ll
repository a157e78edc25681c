; RDNA 1 gets a misaligned flat access of several dwords wrong.
; RUN: gfx-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 %s -o - | FileCheck %s --check-prefix=SPLIT
; RUN: gfx-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o - | FileCheck %s --check-prefix=WHOLE

; SPLIT-COUNT-2: flat_load_dwordx2
; SPLIT: flat_store_dwordx4
; WHOLE: flat_load_dwordx4
define void @copy(ptr %from, ptr %to) {
  %value = load <4 x i32>, ptr %from, align 8
  store <4 x i32> %value, ptr %to, align 16
  ret void
}
