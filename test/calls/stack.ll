; Dynamic and over-aligned objects keep their contents across calls, in kernels,
; in callees and in recursion.
; RUN: %execute %s --mcpu gfx900,gfx90a,gfx1100,gfx1201
target triple = "amdgcn-amd-amdhsa"

define internal void @scribble() noinline {
  %junk = alloca [16 x i32], addrspace(5)
  store volatile <16 x i32> splat (i32 -1), ptr addrspace(5) %junk, align 4
  ret void
}

; The sum of count, count - 1, ... 1, each kept at the end of an array of that
; size, plus whatever is wrong with the alignments.
define internal i32 @sum(i32 %count) noinline {
entry:
  %fixed = alloca i32, align 256, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %fixed
  %done = icmp eq i32 %count, 0
  br i1 %done, label %exit, label %deeper
deeper:
  %less = sub i32 %count, 1
  %array = alloca i32, i32 %count, align 64, addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %array, i32 %less
  store volatile i32 %count, ptr addrspace(5) %end
  call void @scribble()
  %rest = call i32 @sum(i32 %less)
  %own = load volatile i32, ptr addrspace(5) %end
  %zero = load volatile i32, ptr addrspace(5) %fixed
  %a = call i32 @misalignment(ptr addrspace(5) %array, i32 63)
  %b = call i32 @misalignment(ptr addrspace(5) %fixed, i32 255)
  %0 = add i32 %rest, %own
  %1 = add i32 %0, %zero
  %2 = add i32 %1, %a
  %3 = add i32 %2, %b
  br label %exit
exit:
  %result = phi i32 [0, %entry], [%3, %deeper]
  ret i32 %result
}

define internal i32 @misalignment(ptr addrspace(5) %pointer, i32 %mask) noinline {
  %address = ptrtoint ptr addrspace(5) %pointer to i32
  %low = and i32 %address, %mask
  ret i32 %low
}

; LAUNCH: recursion grid=1 block=7
; OUT: i32 0 1 3 6 10 15 21
define amdgpu_kernel void @recursion(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @sum(i32 %lane)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}

; Without stackrestore, this loop would overflow the stack.
; LAUNCH: loop grid=1 block=3
; OUT: i32 4950 5050 5150
define amdgpu_kernel void @loop(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %size = add i32 %lane, 500
  br label %body
body:
  %i = phi i32 [0, %entry], [%next, %body]
  %total = phi i32 [0, %entry], [%more, %body]
  %mark = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca i32, i32 %size, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %value = add i32 %i, %lane
  store volatile i32 %value, ptr addrspace(5) %slot
  call void @scribble()
  %back = load volatile i32, ptr addrspace(5) %slot
  call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
  %more = add i32 %total, %back
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %body, label %exit
exit:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %more, ptr addrspace(1) %to
  ret void
}

define internal i32 @changes(ptr addrspace(5) byval([2 x i32]) align 4 %copy) noinline {
  %old = load i32, ptr addrspace(5) %copy
  store volatile i32 0, ptr addrspace(5) %copy
  ret i32 %old
}
define internal amdgpu_gfx i32 @changesToo(ptr addrspace(5) byval([2 x i32]) align 4 %copy) noinline {
  %old = load i32, ptr addrspace(5) %copy
  store volatile i32 0, ptr addrspace(5) %copy
  ret i32 %old
}

; A callee changes only its own copy, under either convention.
; LAUNCH: byval grid=1 block=1
; OUT: i32 21
define amdgpu_kernel void @byval(ptr addrspace(1) %out) {
  %object = alloca [2 x i32], addrspace(5)
  store i32 7, ptr addrspace(5) %object
  %a = call i32 @changes(ptr addrspace(5) byval([2 x i32]) align 4 %object)
  %b = call amdgpu_gfx i32 @changesToo(ptr addrspace(5) byval([2 x i32]) align 4 %object)
  %c = load volatile i32, ptr addrspace(5) %object
  %1 = add i32 %a, %b
  %2 = add i32 %1, %c
  store i32 %2, ptr addrspace(1) %out
  ret void
}
