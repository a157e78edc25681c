; RUN: gfx-llc %s -mcpu=gfx1201 -verify-machineinstrs -o - | FileCheck %s
; RUN: %{root}/utils/check_objects.py --compiler gfx-llc --mcpu gfx1201 %s
; RUN: %execute %s --mcpu gfx900,gfx1100,gfx1201
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: hints:
; CHECK: buffer_load_b32 {{.*}} th:TH_LOAD_BYPASS scope:SCOPE_SYS
; CHECK: buffer_store_b32 {{.*}} th:TH_STORE_WB scope:SCOPE_DEV
; CHECK: buffer_load_b32 {{.*}} th:TH_LOAD_NT
; CHECK: buffer_store_b32 {{.*}} th:TH_STORE_NT
define amdgpu_kernel void @hints(ptr addrspace(8) %buffer) {
  %first = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 16, i32 0, i32 27)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %first, ptr addrspace(8) %buffer, i32 32, i32 0, i32 19)
  %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %second = load i32, ptr addrspace(7) %fat, !nontemporal !0
  %next = getelementptr i32, ptr addrspace(7) %fat, i32 1
  store i32 %second, ptr addrspace(7) %next, !nontemporal !0
  ret void
}

; The buffer ends inside the dword of the last byte.
; CHECK-LABEL: narrow:
; CHECK-DAG: s_buffer_load_u8
; CHECK-DAG: s_buffer_load_u16
; LAUNCH: narrow grid=1 block=1
; INOUT: i32 0x44332211 0x88776655 -> 0x44332211 0x88776655
; OUT: i32 0x66 0x4433
; ARG: i32 5
define amdgpu_kernel void @narrow(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %at) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 6, i32 822235136)
  %bits = ptrtoint ptr addrspace(8) %buffer to i128
  %words = bitcast i128 %bits to <4 x i32>
  %byte = call i8 @llvm.amdgcn.s.buffer.load.i8(<4 x i32> %words, i32 %at, i32 0)
  %half = call i16 @llvm.amdgcn.s.buffer.load.i16(<4 x i32> %words, i32 2, i32 0)
  %a = zext i8 %byte to i32
  %b = zext i16 %half to i32
  store i32 %a, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %b, ptr addrspace(1) %second
  ret void
}

!0 = !{i32 1}
