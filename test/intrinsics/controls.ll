; What the simulator cannot tell apart is spelt as llc spells it.
; RUN: split-file %s %t
; DEFINE: %{cpu} =
; DEFINE: %{both} = gfx-llc -mtriple=amdgcn-amd-amdhsa -mcpu=%{cpu} -verify-machineinstrs %t/%{cpu}.ll -o - \
; DEFINE:   | FileCheck %t/%{cpu}.ll && \
; DEFINE:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=%{cpu} %t/%{cpu}.ll -o - | FileCheck %t/%{cpu}.ll
; REDEFINE: %{cpu} = gfx950
; RUN: %{both}
; REDEFINE: %{cpu} = gfx1030
; RUN: %{both}
; REDEFINE: %{cpu} = gfx1100
; RUN: %{both}
; REDEFINE: %{cpu} = gfx1201
; RUN: %{both}

;--- gfx950.ll
; CHECK: v_permlane32_swap_b32_e64 v{{[0-9]+}}, v{{[0-9]+}} fi:1
define {i32, i32} @swap(i32 %a, i32 %b) {
  %both = call {i32, i32} @llvm.amdgcn.permlane32.swap(i32 %a, i32 %b, i1 true, i1 false)
  ret {i32, i32} %both
}

; CHECK: global_load_lds_dwordx4 v[0:1], off offset:-16 sc0 nt sc1
; CHECK: global_load_lds_ubyte v[0:1], off sc0 sc1
; CHECK: buffer_load_dword v{{.*}} offen nt lds
define void @into_lds(ptr addrspace(1) %from, ptr addrspace(3) inreg %to, ptr addrspace(8) inreg %buffer, i32 %at) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 16, i32 -16, i32 19)
  call void @llvm.amdgcn.load.to.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 1, i32 0, i32 u0x80000000)
  %start = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %fat = getelementptr i8, ptr addrspace(7) %start, i32 %at
  call void @llvm.amdgcn.load.to.lds(ptr addrspace(7) %fat, ptr addrspace(3) %to, i32 4, i32 0, i32 2)
  ret void
}

; CHECK: ds_read_b64_tr_b16 v[0:1], v0 offset:512
define <4 x half> @transposed(ptr addrspace(3) %tile) {
  %at = getelementptr i8, ptr addrspace(3) %tile, i32 512
  %part = call <4 x half> @llvm.amdgcn.ds.read.tr16.b64(ptr addrspace(3) %at)
  ret <4 x half> %part
}

;--- gfx1030.ll
; CHECK: s_mov_b32 s{{[0-9]+}}, src_pops_exiting_wave_id
define i32 @exiting() {
  %wave = call i32 @llvm.amdgcn.pops.exiting.wave.id()
  ret i32 %wave
}

;--- gfx1100.ll
; CHECK: s_wait_event {{(0x)?0$}}
define void @ordered() {
  call void @llvm.amdgcn.s.wait.event.export.ready()
  ret void
}

;--- gfx1201.ll
; CHECK: s_wait_event 0x2
define void @ordered() {
  call void @llvm.amdgcn.s.wait.event.export.ready()
  ret void
}

; CHECK: s_buffer_prefetch_data s[0:3], 0x80, s{{[0-9]+}}, 0
define void @prefetch(ptr addrspace(8) inreg %buffer, i32 inreg %lines) {
  call void @llvm.amdgcn.s.buffer.prefetch.data(ptr addrspace(8) %buffer, i32 128, i32 %lines)
  ret void
}

; CHECK:      s_barrier_signal_isfirst -1
; CHECK:      s_wait_kmcnt 0x0
; CHECK:      s_cselect_b32
define i1 @first() {
  %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  ret i1 %first
}
