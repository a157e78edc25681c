; A module's own assembly may define code and data, which the IR and its statements can use.
; RUN: split-file %s %t
; RUN: %execute %t/good.ll --mcpu gfx900,gfx1100
; RUN: %{root}/utils/check_objects.py --compiler gfx-llc --mcpu gfx900 --flag=-mtriple=amdgcn-amd-amdhsa %t/good.ll
; RUN: not gfx-llc -mcpu=gfx900 %t/twice.ll -o - 2>&1 | FileCheck %s
; CHECK: error: bad module-level assembly: it defines 'both', as the IR does too
; RUN: not gfx-llc -mcpu=gfx900 %t/alias.ll -o - 2>&1 | FileCheck %s --check-prefix=ALIAS
; ALIAS: error: bad module-level assembly: 'other' stands for a symbol that it does not define

;--- good.ll
module asm ".set STEP, 7"
module asm ".if STEP == 0"
module asm ".macro flip d, s"
module asm ".endm"
module asm ".else"
module asm ".macro flip d, s"
module asm "v_not_b32 \5Cd, \5Cs"
module asm ".endm"
module asm ".endif"
module asm ".text"
module asm ".p2align 2"
module asm ".globl triple"
module asm "triple:"
module asm "s_waitcnt vmcnt(0) lgkmcnt(0)"
module asm "v_mul_u32_u24 v0, 3, v0"
module asm "s_setpc_b64 s[30:31]"
module asm ".section .data.rel.ro,\22aw\22"
module asm ".p2align 3"
module asm ".globl pointers"
module asm "pointers: .quad from_ir, .Lown"
module asm ".Lown: .long 4 * STEP"

@pointers = external hidden addrspace(4) constant [2 x ptr addrspace(4)]
@from_ir = hidden addrspace(4) constant i32 11
declare hidden i32 @triple(i32)

; LAUNCH: main grid=1 block=1
; OUT: i32 33 28 -8
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %first = load ptr addrspace(4), ptr addrspace(4) @pointers
  %second = load ptr addrspace(4), ptr addrspace(4) getelementptr (i64, ptr addrspace(4) @pointers, i32 1)
  %eleven = load i32, ptr addrspace(4) %first
  %own = load i32, ptr addrspace(4) %second
  %tripled = call i32 @triple(i32 %eleven)
  %flipped = call i32 asm "flip $0, STEP", "=v"()
  store i32 %tripled, ptr addrspace(1) %out
  %at1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %own, ptr addrspace(1) %at1
  %at2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %flipped, ptr addrspace(1) %at2
  ret void
}

;--- twice.ll
module asm "both: s_nop 0"
define void @both() { ret void }

;--- alias.ll
module asm ".set other, f"
define void @f() { ret void }
