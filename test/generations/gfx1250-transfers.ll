; Asynchronous and tensor transfers, named barriers and the ids in a cluster.
; RUN: %execute %s --mcpu gfx1250
; RUN: gfx-llc %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -o - | FileCheck %s
; RUN: %{root}/utils/check_objects.py --compiler gfx-llc --mcpu gfx1250 --flag=-mtriple=amdgcn-amd-amdhsa %s

@tile = internal addrspace(3) global [64 x i32] poison, align 16
@ready = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison

; The first wave brings the words, and the second takes them out in reverse once it is told.
; LAUNCH: handover grid=1 block=64
; IN: i32 0..31
; OUT: i32 31..0
; CHECK-LABEL: handover:
; CHECK: s_barrier_init m0
; CHECK-DAG: global_load_async_to_lds_b32
; CHECK-DAG: s_wait_asynccnt 0x0
; CHECK-DAG: global_store_async_from_lds_b32
; CHECK: .amdhsa_named_barrier_count 1
define amdgpu_kernel void @handover(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %id, 31
  call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) @ready, i32 2)
  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @ready)
  call void @llvm.amdgcn.s.barrier()
  %wave = call i32 @llvm.amdgcn.wave.id()
  %brings = icmp eq i32 %wave, 0
  br i1 %brings, label %bring, label %take
bring:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %into = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %from, ptr addrspace(3) %into, i32 0, i32 0)
  call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @ready, i32 0)
  call void @llvm.amdgcn.s.barrier.wait(i16 1)
  ret void
take:
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @ready, i32 0)
  call void @llvm.amdgcn.s.barrier.wait(i16 1)
  %mirror = sub i32 31, %lane
  %held = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %to, ptr addrspace(3) %held, i32 0, i32 0)
  call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
  ret void
}

; Two rows of two words from a tensor with rows of four.
; LAUNCH: tensor grid=1 block=4
; IN: i32 10..17
; OUT: i32 10 11 14 15
; CHECK-LABEL: tensor:
; CHECK: tensor_load_to_lds s[{{[0-9:]+}}], s[{{[0-9:]+}}]{{$}}
; CHECK: s_wait_tensorcnt 0x0
; CHECK: ds_load_b32
define amdgpu_kernel void @tensor(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %typed = or i64 %address, u0x8000000000000000
  %lds = ptrtoint ptr addrspace(3) @tile to i64
  %high = shl i64 %lds, 32
  %counted = or i64 %high, 1
  %half = insertelement <2 x i64> poison, i64 %counted, i32 0
  %both = insertelement <2 x i64> %half, i64 %typed, i32 1
  %places = bitcast <2 x i64> %both to <4 x i32>
  call void @llvm.amdgcn.tensor.load.to.lds.d2(<4 x i32> %places,
      <8 x i32> <i32 u0x20000, i32 u0x40000, i32 u0x20000, i32 u0x20000, i32 2, i32 4, i32 0, i32 0>, i32 0)
  call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %held = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %word = load i32, ptr addrspace(3) %held
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %word, ptr addrspace(1) %to
  ret void
}

; Each group writes its cluster's row, its place in the cluster, and the last such place.
; RUN: gfx-llc %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -filetype=obj -o %t.o
; RUN: gfx-sim %t.o places --grid 1,4 --block 1 --cluster 1,2 out:%t.places:16
; RUN: od -An -tx4 %t.places | FileCheck %s --check-prefix=PLACES
; PLACES: 00000001 00000111 00010001 00010111
; CHECK: .cluster_dims:
; CHECK-NEXT: - 1
; CHECK-NEXT: - 2
; CHECK-NEXT: - 1
define amdgpu_kernel void @places(ptr addrspace(1) %out) "amdgpu-cluster-dims"="1,2,1" {
  %row = call i32 @llvm.amdgcn.cluster.id.y()
  %within = call i32 @llvm.amdgcn.cluster.workgroup.id.y()
  %flat = call i32 @llvm.amdgcn.cluster.workgroup.flat.id()
  %last = call i32 @llvm.amdgcn.cluster.workgroup.max.flat.id()
  %a = shl i32 %row, 16
  %b = shl i32 %within, 8
  %c = shl i32 %flat, 4
  %ab = or i32 %a, %b
  %abc = or i32 %ab, %c
  %word = or i32 %abc, %last
  %first = shl i32 %row, 1
  %group = add i32 %first, %within
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %group
  store i32 %word, ptr addrspace(1) %at
  ret void
}
