; On gfx12, a leaf may return at once, although the VALU has read the registers
; that the call then wrote.
; RUN: %execute %s --compiler=llc --mcpu=gfx1201 -O2
target triple = "amdgcn-amd-amdhsa"

define i32 @leaf(i32 %x) {
  %next = add i32 %x, 1
  ret i32 %next
}

define i32 @middle(i32 %x) {
  %next = call i32 @leaf(i32 %x)
  %triple = mul i32 %next, 3
  ret i32 %triple
}

; LAUNCH: calls grid=1 block=1
; OUT: i32 6
define amdgpu_kernel void @calls(ptr addrspace(1) %out) {
  %result = call i32 @middle(i32 1)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
