# RUN: finish-assembly gfx90a "" waits < %s | FileCheck %s

# CHECK-LABEL: weakest:
# CHECK:      global_store_dword
# CHECK-NEXT: s_waitcnt vmcnt(2){{$}}
# CHECK-NEXT: v_mov_b32_e32 v4, v1
# CHECK-NEXT: v_mov_b32_e32 v5, v1
# CHECK-NEXT: s_waitcnt vmcnt(1){{$}}
# CHECK-NEXT: v_mov_b32_e32 v2, 0
# CHECK-NEXT: s_endpgm
kernel weakest
  global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[0:1]
  global_store_dword v0, v3, s[0:1]
  v_mov_b32 v4, v1
  v_mov_b32 v5, v1
  v_mov_b32 v2, 0

# LDS finishes in order even while a scalar load, which does not, is in flight.
# CHECK-LABEL: mixed:
# CHECK:      s_waitcnt lgkmcnt(1){{$}}
# CHECK-NEXT: v_mov_b32_e32 v3, v1
# CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
kernel mixed
  s_load_dword s2, s[0:1], 0x0
  ds_read_b32 v1, v0
  ds_read_b32 v2, v0
  s_load_dword s3, s[0:1], 0x0
  v_mov_b32 v3, v1
  v_mov_b32 v3, s2

# CHECK-LABEL: flat:
# CHECK: s_waitcnt vmcnt(0) lgkmcnt(0){{$}}
kernel flat
  flat_load_dword v2, v[0:1]
  global_load_dword v3, v0, s[0:1]
  v_mov_b32 v4, v2

# The shorter path decides.
# CHECK-LABEL: join:
# CHECK: s_waitcnt vmcnt(1){{$}}
kernel join
  global_load_dword v1, v0, s[0:1]
  s_cbranch_scc0 2
1:
  global_load_dword v2, v0, s[0:1]
2:
  global_load_dword v3, v0, s[0:1]
  v_mov_b32 v4, v1

# A load at the end of the inner loop reaches the head of the outer one.
# CHECK-LABEL: loops:
# CHECK:      s_waitcnt vmcnt(1){{$}}
# CHECK-NEXT: v_mov_b32_e32 v2, v1
# CHECK-NOT:  s_waitcnt
kernel loops
1:
  v_mov_b32 v2, v1
2:
  global_load_dword v1, v0, s[0:1]
  global_load_dword v3, v0, s[0:1]
  s_cbranch_scc0 2
3:
  s_cbranch_scc1 1
4:

# CHECK-LABEL: saturated:
# CHECK: s_waitcnt lgkmcnt(14){{$}}
kernel saturated
  ds_read_b32 v1, v0
  repeat 100
  ds_write_b32 v0, v0
  v_mov_b32 v2, v1

# CHECK-LABEL: explicit:
# CHECK:      s_waitcnt vmcnt(1){{$}}
# CHECK-NEXT: v_mov_b32_e32 v3, v1
# CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
kernel explicit
  global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[0:1]
  s_waitcnt 0x0f71
  v_mov_b32 v3, v1
  v_mov_b32 v3, v2

# CHECK-LABEL: scalar_load_then_store:
# CHECK:      s_waitcnt lgkmcnt(0){{$}}
# CHECK-NEXT: global_store_dword
kernel scalar_load_then_store
  s_load_dword s2, s[0:1], 0x0
  global_store_dword v0, v1, s[0:1]

# CHECK-LABEL: soft:
# CHECK-NEXT: ds_write_b32
# CHECK-NEXT: s_waitcnt lgkmcnt(0){{$}}
# CHECK-NEXT: s_endpgm
kernel soft
  drain 7
  ds_write_b32 v0, v1
  drain 7

# Only the result is left to the caller.
# CHECK-LABEL: caller_waits:
# CHECK-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
# CHECK:      s_waitcnt lgkmcnt(0){{$}}
# CHECK-NEXT: s_setpc_b64
function caller_waits entry
  global_load_dword v0, v1, s[0:1]
  ds_read_b32 v2, v1
  return

# CHECK-LABEL: callee_waits:
# CHECK:      global_load_dword
# CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
function callee_waits entry,return
  global_load_dword v0, v1, s[0:1]
  return

# CHECK-LABEL: caller:
# CHECK-NEXT: s_swappc_b64
# CHECK-NEXT: v_mov_b32_e32 v1, 0
# CHECK-NEXT: s_waitcnt vmcnt(0)
# CHECK-NEXT: v_mov_b32_e32 v2, v0
# CHECK-NEXT: s_swappc_b64
# CHECK-NEXT: v_mov_b32_e32 v2, v0
kernel caller
  call entry
  v_mov_b32 v1, 0
  v_mov_b32 v2, v0
  call entry,return
  v_mov_b32 v2, v0

# CHECK-LABEL: passes_result_on:
# CHECK:      s_swappc_b64
# CHECK-NEXT: s_setpc_b64
function passes_result_on entry
  call entry
  return

# CHECK-LABEL: callee_does_not_wait:
# CHECK:      s_waitcnt vmcnt(0){{$}}
# CHECK-NEXT: s_swappc_b64
kernel callee_does_not_wait
  global_load_dword v9, v1, s[0:1]
  call return

# CHECK-LABEL: prolog:
# CHECK-NEXT: global_load_dword
# CHECK-NEXT: s_waitcnt vmcnt(0){{$}}
part prolog
  global_load_dword v0, v1, s[0:1]
