; A chain passes its arguments and EXEC on, and each function has the stack to itself.
; DEFINE: %{cpu} = gfx1030
; DEFINE: %{level} = 2
; DEFINE: %{check} = gfx-llc %s -mcpu=%{cpu} -O%{level} -verify-machineinstrs -filetype=obj -o %t.o && \
; DEFINE:   gfx-sim %t.o main --synthetic 1 --wave-size 32 --block 32 --stores %t.stores && FileCheck %s < %t.stores
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1100
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1201
; RUN: %{check}
; REDEFINE: %{level} = 0
; RUN: %{check}
; RUN: gfx-llc %s -mcpu=gfx1030 -o - | FileCheck %s --check-prefix=CODE
; RUN: %{root}/utils/check_objects.py --compiler gfx-llc --mcpu gfx1100 %s

; Lane 0 ran in all functions. Lanes 1 to 3 were inactive in @second, which passed their values on.
; CHECK: out+000000000000 b1040000b2040000b3040000b4040000
target triple = "amdgcn-amd-amdpal"

@out = internal addrspace(1) global [4 x i32] zeroinitializer

; CODE-LABEL: main:
; CODE:      s_mov_b64 s[48:49],
; CODE:      s_mov_b32 exec_lo, s
; CODE-NEXT: s_setpc_b64
define amdgpu_cs void @main() {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %values = insertvalue { i32, i32 } { i32 poison, i32 1 }, i32 %lane, 0
  call void (ptr, i32, i32, { i32, i32 }, i32, ...) @llvm.amdgcn.cs.chain(ptr @first, i32 15, i32 inreg 200, { i32, i32 } %values, i32 0)
  unreachable
}

; CODE-LABEL: first:
; CODE:      s_waitcnt vmcnt(0)
; CODE:      s_mov_b32 s32, 0
define internal amdgpu_cs_chain void @first(i32 inreg %step, i32 %lane, i32 %value) {
entry:
  %slot = alloca i32, addrspace(5)
  store volatile i32 %step, ptr addrspace(5) %slot
  %sum = call amdgpu_gfx i32 @add(ptr addrspace(5) %slot, i32 %value)
  %more = add i32 %sum, %lane
  %half = insertvalue { i32, i32 } poison, i32 %lane, 0
  %values = insertvalue { i32, i32 } %half, i32 %more, 1
  %ends = icmp eq i32 %step, 0
  br i1 %ends, label %end, label %on
on:
  call void (ptr, i32, i32, { i32, i32 }, i32, ...) @llvm.amdgcn.cs.chain(ptr @second, i32 1, i32 inreg 1000, { i32, i32 } %values, i32 0)
  unreachable
end:
  ret void
}

define internal amdgpu_gfx i32 @add(ptr addrspace(5) %slot, i32 %b) noinline {
  %a = load volatile i32, ptr addrspace(5) %slot
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CODE-LABEL: second:
; CODE:      s_or_saveexec_b32 s34, -1
define internal amdgpu_cs_chain void @second(i32 inreg %step, i32 %lane, i32 %value) {
entry:
  %active = call i1 @llvm.amdgcn.init.whole.wave()
  br i1 %active, label %shader, label %tail
shader:
  %mine = add i32 %value, %step
  br label %tail
tail:
  %result = phi i32 [ %value, %entry ], [ %mine, %shader ]
  %others = select i1 %active, i32 0, i32 1000
  %even = add i32 %result, %others
  %half = insertvalue { i32, i32 } poison, i32 %lane, 0
  %values = insertvalue { i32, i32 } %half, i32 %even, 1
  call void (ptr, i32, i32, { i32, i32 }, i32, ...) @llvm.amdgcn.cs.chain(ptr @third, i32 15, i32 inreg 0, { i32, i32 } %values, i32 0)
  unreachable
}

; It takes only the first value, and must keep the second for the last function.
define internal amdgpu_cs_chain_preserve void @third(i32 inreg %unused, i32 %lane) {
  call void asm sideeffect "v_mov_b32 v9, 0", "~{v9}"()
  %twice = shl i32 %lane, 2
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr @last, i32 15, i32 inreg 0, i32 %twice, i32 0)
  unreachable
}

; CODE-LABEL: last:
; CODE:      s_endpgm
; CODE:      .shader_functions:
; CODE:      first:
define internal amdgpu_cs_chain void @last(i32 inreg %base, i32 %offset, i32 %value) {
  %sum = add i32 %base, %offset
  %at = getelementptr i8, ptr addrspace(1) @out, i32 %sum
  store i32 %value, ptr addrspace(1) %at
  ret void
}
