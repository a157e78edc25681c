; A statement sees what the module and other statements define.
; RUN: split-file %s %t
; RUN: %execute %t/shared.ll --mcpu gfx900,gfx1010,gfx1201
; RUN: gfx-llc %t/shared.ll -mcpu=gfx1100 -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj \
; RUN:   | llvm-readelf -r - | FileCheck %s --check-prefix=TEXT
; TEXT: R_AMDGPU_REL32_LO {{.*}} table + 4
; TEXT: R_AMDGPU_REL32_HI {{.*}} table + c

; RUN: sed 's/TEXT/s_mov_b32 s0, nowhere@abs32@lo/' %t/bad.ll | not gfx-llc -mcpu=gfx900 2>&1 | FileCheck %s --check-prefix=NOWHERE
; NOWHERE: bad inline assembly: the module has no symbol 'nowhere'
; RUN: sed 's/TEXT/s_branch twice/' %t/bad.ll | not gfx-llc -mcpu=gfx900 2>&1 | FileCheck %s --check-prefix=TWICE
; TWICE: bad inline assembly: the label 'twice' is defined 2 times
; RUN: sed 's/TEXT/s_nop 0/' %t/bad.ll | gfx-llc -mcpu=gfx900

; RUN: gfx-llc %t/exports.ll -mcpu=gfx900 -filetype=obj -o - | llvm-nm - | FileCheck %s --check-prefix=EXPORTS
; EXPORTS: 2a A answer

;--- shared.ll
target triple = "amdgcn-amd-amdhsa"
module asm ".set KEY, 9"
module asm ".macro flip d, s"
module asm "v_not_b32 \5Cd, \5Cs"
module asm ".endm"

@table = protected addrspace(1) global i32 7

; LAUNCH: counts grid=1 block=1
; OUT: i32 9 10 -10
define amdgpu_kernel void @counts(ptr addrspace(1) %out) {
  %a = call i32 asm sideeffect "v_mov_b32 $0, KEY", "={v9}"()
  %v0 = insertelement <3 x i32> poison, i32 %a, i32 0
  call void asm sideeffect ".set KEY, KEY + 1", ""()
  %b = call i32 asm sideeffect "v_mov_b32 $0, KEY", "={v9}"()
  %v1 = insertelement <3 x i32> %v0, i32 %b, i32 1
  %c = call i32 asm sideeffect "flip $0, $1", "=v,v"(i32 %a)
  %v2 = insertelement <3 x i32> %v1, i32 %c, i32 2
  store <3 x i32> %v2, ptr addrspace(1) %out
  ret void
}

; LAUNCH: loops grid=1 block=1
; OUT: i32 30
define amdgpu_kernel void @loops(ptr addrspace(1) %out) {
  call void asm sideeffect "s_mov_b32 s20, 0\0As_branch .Lagain", "~{s20}"()
  call void asm sideeffect "s_endpgm", ""()
  call void asm sideeffect ".Lagain:\0As_add_u32 s20, s20, KEY", "~{s20},~{scc}"()
  %sum = call i32 asm sideeffect "s_cmp_lt_u32 s20, 25\0As_cbranch_scc1 .Lagain", "={s20},~{scc}"()
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; LAUNCH: addresses grid=1 block=1
; OUT: i32 7
define amdgpu_kernel void @addresses(ptr addrspace(1) %out) {
  %raw = call i64 asm "s_getpc_b64 s[20:21]\0As_add_u32 s20, s20, table@rel32@lo+4\0As_addc_u32 s21, s21, table@rel32@hi+12", "={s[20:21]},~{scc}"()
  ; gfx12 gives 48 bits of the program counter.
  %high = shl i64 %raw, 16
  %whole = ashr i64 %high, 16
  %address = inttoptr i64 %whole to ptr addrspace(1)
  %value = load i32, ptr addrspace(1) %address
  store i32 %value, ptr addrspace(1) %out
  ret void
}

;--- bad.ll
define void @f() {
  call void asm sideeffect "TEXT", ""()
  call void asm sideeffect ".macro m\0As_nop 1\0A.endm\0Atwice: m", ""()
  call void asm sideeffect ".macro m\0As_nop 1\0A.endm\0Atwice: m", ""()
  ret void
}

;--- exports.ll
module asm ".globl answer"
module asm ".set answer, 42"
