; RUN: %execute %s

target triple = "amdgcn-amd-amdhsa"

; LAUNCH: divide grid=1 block=1
; ARG: i128 0xffffffaffffffffffffffffffffffffd
; ARG: i128 0x10000000000000000
; OUT: i128 0xffffffffffffffffffffffb000000000 -3
define amdgpu_kernel void @divide(i128 %a, i128 %b, ptr addrspace(1) %out) {
  %quotient = sdiv i128 %a, %b
  %remainder = srem i128 %a, %b
  store i128 %quotient, ptr addrspace(1) %out
  %second = getelementptr [16 x i8], ptr addrspace(1) %out, i32 1
  store i128 %remainder, ptr addrspace(1) %second
  ret void
}

; Half way between two floats goes to the even one, unless any lower bit is set.
; LAUNCH: to_float grid=1 block=6
; IN: i128 0 -5 0x10000010000000000000000000 0x10000010000000000000000001 \
;          0xffffffefffffd0000000000000000000 0x80000000000000000000000000000000
; OUT: f32 0 -5 0x71800000 0x71800001 0xf1800002 0xff000000
define amdgpu_kernel void @to_float(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [16 x i8], ptr addrspace(1) %in, i32 %lane
  %integer = load i128, ptr addrspace(1) %from
  %float = sitofp i128 %integer to float
  %to = getelementptr float, ptr addrspace(1) %out, i32 %lane
  store float %float, ptr addrspace(1) %to
  ret void
}

; LAUNCH: saturate grid=1 block=6
; IN: f64 0.75 -7.9 0x4630000000000001 1e300 -1e300 0x7ff8000000000000
; OUT: i128 0 -7 0x10000000000001000000000000 0x7fffffffffffffffffffffffffffffff \
;           0x80000000000000000000000000000000 0
define amdgpu_kernel void @saturate(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr double, ptr addrspace(1) %in, i32 %lane
  %float = load double, ptr addrspace(1) %from
  %integer = call i128 @llvm.fptosi.sat(double %float)
  %to = getelementptr [16 x i8], ptr addrspace(1) %out, i32 %lane
  store i128 %integer, ptr addrspace(1) %to
  ret void
}

; LAUNCH: remainder grid=1 block=600
; IN: f32 5.5 -6 1 0x7f800000 3 0x7f7fffff 7 -0.0 random*592
; IN: f32 -2 3 0 1 0x7f800000 0x00000003 7 1 random*592
; IN: f64 random*600
; IN: f64 random*600
; OUT: f32 host*600
; OUT: f64 host*600
define amdgpu_kernel void @remainder(ptr addrspace(1) %x32, ptr addrspace(1) %y32, ptr addrspace(1) %x64,
                                     ptr addrspace(1) %y64, ptr addrspace(1) %out32, ptr addrspace(1) %out64) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x32.at = getelementptr float, ptr addrspace(1) %x32, i32 %lane
  %y32.at = getelementptr float, ptr addrspace(1) %y32, i32 %lane
  %out32.at = getelementptr float, ptr addrspace(1) %out32, i32 %lane
  %a32 = load float, ptr addrspace(1) %x32.at
  %b32 = load float, ptr addrspace(1) %y32.at
  %r32 = frem float %a32, %b32
  store float %r32, ptr addrspace(1) %out32.at
  %x64.at = getelementptr double, ptr addrspace(1) %x64, i32 %lane
  %y64.at = getelementptr double, ptr addrspace(1) %y64, i32 %lane
  %out64.at = getelementptr double, ptr addrspace(1) %out64, i32 %lane
  %a64 = load double, ptr addrspace(1) %x64.at
  %b64 = load double, ptr addrspace(1) %y64.at
  %r64 = frem double %a64, %b64
  store double %r64, ptr addrspace(1) %out64.at
  ret void
}
