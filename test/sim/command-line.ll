; Every kind of argument and option, and what is said about a wrong one.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: llc -mcpu=gfx90a -filetype=obj %s -o k.o && ld.lld -shared k.o -o k.hsaco
; RUN: printf '\1\0\0\0' > one
; DEFINE: %{values} = i32:-5 i64:0x100000002 f32:1.5 f64:-2 bytes:0708
; RUN: gfx-sim k.hsaco copy --grid 1,1 --block 1 --offset 9 %{values} in:one inout:one:two \
; RUN:   out:all:44 lds:4 --stats | FileCheck %s --check-prefix=STATS
; RUN: od -An -tx4 -w44 all two | FileCheck %s
; STATS: {{^executed=[1-9][0-9]* cycles=[1-9][0-9]*$}}
; CHECK:      fffffffb 00000002 00000001 3fc00000 00000000 c0000000 00000807 00000001 00000009 00000002
; CHECK-NOT:  00000000
; CHECK-NEXT: 00000002

; Each line of --launches has its own options.
; RUN: echo 'copy --block 1 --offset 9 %{values} in:one inout:one:two out:first:44 lds:4' > list
; RUN: echo 'copy --block 1 %{values} in:one inout:two:three "out:the second:44" lds:4' >> list
; RUN: gfx-sim k.hsaco --launches list
; RUN: od -An -tx4 -w44 first "the second" three | FileCheck %s --check-prefix=LIST
; LIST:      00000001 00000009 00000001
; LIST-NEXT: 00000001 00000000 00000001
; LIST-NEXT: 00000003
; RUN: not gfx-sim k.hsaco --launches list --seed 2 2>&1 | FileCheck %s -DWHY="kernels and their options go in the file" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco 2>&1 | FileCheck %s -DWHY="no kernel is named" --check-prefix=BAD

; RUN: not gfx-sim k.hsaco cpy 2>&1 | FileCheck %s -DWHY="no kernel is named 'cpy'; the metadata lists copy" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy i32:1 2>&1 | FileCheck %s -DWHY="the kernel takes 9 arguments, not 1" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy --synthetic 1 i64:1 2>&1 | FileCheck %s -DWHY="argument 1 must be a by_value of 4 bytes" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy i32:x 2>&1 | FileCheck %s -DWHY="cannot read the argument 'i32:x'" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy in:none 2>&1 | FileCheck %s -DWHY="'none': No such file" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy --grid 0 2>&1 | FileCheck %s -DWHY="--grid takes X[,Y,Z], each at least 1" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy --block 32,32,2 2>&1 | FileCheck %s -DWHY="the kernel allows groups of 1 to 1024 lanes" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy --ignore trap 2>&1 | FileCheck %s -DWHY="--ignore takes missing-wait" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy %{values} in:one in:one out:x:44 lds:70000 2>&1 | FileCheck %s -DWHY="70000 bytes of LDS are more than the limit of 65536" --check-prefix=BAD
; RUN: not gfx-sim k.hsaco copy %{values} in:one in:one out:no/x:44 lds:4 2>&1 | FileCheck %s -DWHY="'no/x': No such file" --check-prefix=BAD
; RUN: not gfx-sim one copy 2>&1 | FileCheck %s -DWHY="'one': not a 64-bit little-endian ELF file" --check-prefix=BAD
; RUN: not gfx-sim %{build}/bin/gfx-sim copy 2>&1 | FileCheck %s -DWHY="not an AMDGPU code object" --check-prefix=BAD
; BAD: error: {{.*}}[[WHY]]

; RUN: gfx-sim --help | grep -e '--ignore.*hazard, erratum'

; Cut or corrupted, the object gives a clean run or an error, never a crash.
; RUN: %S/Inputs/damage.py k.hsaco copy
; RUN: %S/Inputs/damage.py k.o copy

target triple = "amdgcn-amd-amdhsa"

%all = type <{ i32, i64, float, double, i32, i32, i32, i32 }>

define amdgpu_kernel void @copy(i32 %a, i64 %b, float %c, double %d, <2 x i8> %e, ptr addrspace(1) %in,
                                ptr addrspace(1) %inout, ptr addrspace(1) %out, ptr addrspace(3) %lds) {
  %pair = bitcast <2 x i8> %e to i16
  %bytes = zext i16 %pair to i32
  %given = load i32, ptr addrspace(1) %in
  store volatile i32 %given, ptr addrspace(3) %lds
  %shared = load volatile i32, ptr addrspace(3) %lds
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %offset.at = getelementptr i8, ptr addrspace(4) %hidden, i64 40
  %offset = load i32, ptr addrspace(4) %offset.at
  %dimensions.at = getelementptr i8, ptr addrspace(4) %hidden, i64 64
  %dimensions16 = load i16, ptr addrspace(4) %dimensions.at
  %dimensions = zext i16 %dimensions16 to i32
  %1 = insertvalue %all poison, i32 %a, 0
  %2 = insertvalue %all %1, i64 %b, 1
  %3 = insertvalue %all %2, float %c, 2
  %4 = insertvalue %all %3, double %d, 3
  %5 = insertvalue %all %4, i32 %bytes, 4
  %6 = insertvalue %all %5, i32 %shared, 5
  %7 = insertvalue %all %6, i32 %offset, 6
  %8 = insertvalue %all %7, i32 %dimensions, 7
  store %all %8, ptr addrspace(1) %out, align 4
  atomicrmw add ptr addrspace(1) %inout, i32 1 monotonic
  ret void
}
