; RUN: split-file %s %t
; RUN: %execute %t/shuffle.ll --mcpu gfx900,gfx1100:wave64,gfx1201:wave64
; RUN: %execute %t/swap.ll --mcpu gfx950
; RUN: %execute %t/waves.ll --mcpu gfx1201

;--- shuffle.ll
; Only lanes 0, 1, 34 and 35 are active, so no active lane faces another across the halves.
; LAUNCH: across grid=1 block=64
; INOUT: i32 0*64 -> 135 134 0*32 101 100 0*28
define amdgpu_kernel void @across(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %takes.part = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 u0xc00000003)
  br i1 %takes.part, label %shuffle, label %done
shuffle:
  %own = add i32 %lane, 100
  %partner = xor i32 %lane, 35
  %other = call i32 @read(i32 %own, i32 %partner)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %other, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

define i32 @read(i32 %value, i32 %lane) convergent noinline {
  %other = call i32 @llvm.amdgcn.wave.shuffle(i32 %value, i32 %lane)
  ret i32 %other
}

;--- swap.ll
; LAUNCH: rows grid=1 block=64
; OUT: i32 0..15 100..115 32..47 132..147
; OUT: i32 16..31 116..131 48..63 148..163
define amdgpu_kernel void @rows(ptr addrspace(1) %first, ptr addrspace(1) %second) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %more = add i32 %lane, 100
  %both = call {i32, i32} @llvm.amdgcn.permlane16.swap(i32 %lane, i32 %more, i1 false, i1 false)
  %a = extractvalue {i32, i32} %both, 0
  %b = extractvalue {i32, i32} %both, 1
  %a.to = getelementptr i32, ptr addrspace(1) %first, i32 %lane
  %b.to = getelementptr i32, ptr addrspace(1) %second, i32 %lane
  store i32 %a, ptr addrspace(1) %a.to
  store i32 %b, ptr addrspace(1) %b.to
  ret void
}

;--- waves.ll
; Of three waves one is the first at the barrier, which has three members.
; LAUNCH: waves grid=1 block=96
; OUT: i32 0*32 1*32 2*32
; INOUT: i32 0 -> 32
; OUT: i32 3
define amdgpu_kernel void @waves(ptr addrspace(1) %ids, ptr addrspace(1) %firsts, ptr addrspace(1) %size) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = call i32 @llvm.amdgcn.wave.id()
  call void @llvm.amdgcn.s.sleep.var(i32 %wave)
  call void @llvm.amdgcn.s.prefetch.data(ptr addrspace(1) %ids, i32 1)
  %state = call i32 @llvm.amdgcn.s.get.barrier.state(i32 -1)
  %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %to = getelementptr i32, ptr addrspace(1) %ids, i32 %item
  store i32 %wave, ptr addrspace(1) %to
  %one = zext i1 %first to i32
  %old = atomicrmw add ptr addrspace(1) %firsts, i32 %one monotonic
  %members = call i32 @llvm.amdgcn.ubfe(i32 %state, i32 4, i32 7)
  store atomic i32 %members, ptr addrspace(1) %size monotonic, align 4
  ret void
}

; Only the update whose number is next takes effect.
; LAUNCH: in_turn grid=1 block=1
; INOUT: i32 7 100 -> 8 105
define amdgpu_kernel void @in_turn(ptr addrspace(1) %count) {
  %early = call i64 @llvm.amdgcn.global.atomic.ordered.add.b64(ptr addrspace(1) %count, i64 u0x900000008)
  %due = call i64 @llvm.amdgcn.global.atomic.ordered.add.b64(ptr addrspace(1) %count, i64 u0x500000007)
  ret void
}
