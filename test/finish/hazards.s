# RUN: split-file %s %t
# RUN: finish-assembly gfx90a "" hazards < %t/cdna | FileCheck %s --check-prefixes=CDNA,CDNA2,XNACK
# RUN: finish-assembly gfx90a -xnack hazards < %t/cdna | FileCheck %s --check-prefixes=CDNA,CDNA2
# RUN: finish-assembly gfx942 -xnack hazards < %t/cdna | FileCheck %s --check-prefixes=CDNA,CDNA3
# RUN: finish-assembly gfx90a "" hazards < %t/matrix | FileCheck %s --check-prefix=MATRIX
# RUN: finish-assembly gfx90a "" faults < %t/shift | FileCheck %s --check-prefix=SHIFT
# RUN: finish-assembly gfx1010 "" hazards < %t/rdna1 | FileCheck %s --check-prefix=RDNA1
# RUN: finish-assembly gfx1030 "" hazards < %t/rdna1 | not grep -e s_waitcnt -e null
# RUN: finish-assembly gfx1100 "" hazards < %t/rdna3 | FileCheck %s --check-prefix=RDNA3
# RUN: finish-assembly gfx1100 +wavefrontsize64 hazards < %t/wave64 | FileCheck %s --check-prefix=WAVE64
# RUN: finish-assembly gfx1201 "" hazards < %t/rdna4 | FileCheck %s --check-prefix=RDNA4

#--- cdna
# The shortest path decides.
# CDNA-LABEL: join:
# CDNA:      .LBB0_2:
# CDNA-NEXT: s_nop 3
# CDNA-NEXT: global_load_dword
kernel join
  v_readfirstlane_b32 s0, v0
  s_cbranch_scc0 2
1:
  s_nop 7
2:
  global_load_dword v1, v0, s[0:1]

# CDNA-LABEL: loop:
# CDNA:      s_nop 0
# CDNA-NEXT: v_readlane_b32
kernel loop
1:
  v_readlane_b32 s1, v0, s0
  v_readfirstlane_b32 s0, v1
  s_nop 1
  s_cbranch_scc0 1
2:

# CDNA-LABEL: other_register:
# CDNA-NOT: s_nop
kernel other_register
  v_readfirstlane_b32 s2, v0
  global_load_dword v1, v0, s[0:1]

# CDNA-LABEL: replay:
# CDNA-NEXT:  global_load_dword v1
# CDNA-NEXT:  global_load_dword v3
# XNACK-NEXT: s_nop 0
# CDNA-NEXT:  global_load_dword v0
kernel replay
  global_load_dword v1, v0, s[0:1]
  global_load_dword v3, v2, s[0:1]
  global_load_dword v0, v2, s[0:1]

# CDNA-LABEL: store_data:
# CDNA-NEXT:  global_store_dwordx2
# CDNA-NEXT:  v_mov_b32
# CDNA-NEXT:  global_store_dwordx4
# CDNA2-NEXT: s_nop 0
# CDNA3-NEXT: s_nop 1
kernel store_data
  global_store_dwordx2 v0, v[2:3], s[0:1]
  v_mov_b32 v2, 0
  global_store_dwordx4 v0, v[4:7], s[0:1]
  v_mov_b32 v7, 0

# CDNA-LABEL: forwarding:
# CDNA-NEXT:  v_rcp_f32
# CDNA3-NEXT: s_nop 0
# CDNA-NEXT:  v_cmp_lt_f32
# CDNA3-NEXT: s_nop 1
# CDNA-NEXT:  v_cndmask_b32
kernel forwarding
  v_rcp_f32 v0, v0
  v_cmp_lt_f32 vcc, v0, v1
  v_cndmask_b32 v2, v3, v4, vcc

# CDNA-LABEL: returns:
# CDNA:      s_nop 3
# CDNA-NEXT: s_setpc_b64
function returns entry
  v_readfirstlane_b32 s4, v1
  return

# CDNA-LABEL: prolog:
# CDNA-NEXT: v_readfirstlane_b32
# CDNA-NEXT: s_nop 4
part prolog
  v_readfirstlane_b32 s4, v1

#--- matrix
# MATRIX:      v_accvgpr_write_b32
# MATRIX-NEXT: s_nop 1
# MATRIX-NEXT: v_mfma_f32_16x16x4f32
# MATRIX-NEXT: v_mfma_f32_16x16x4f32
# MATRIX-NEXT: s_nop 7
# MATRIX-NEXT: s_nop 2
# MATRIX-NEXT: v_accvgpr_read_b32
kernel accumulate
  v_accvgpr_write_b32 a0, 0
  repeat 2
  v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]
  v_accvgpr_read_b32 v2, a3

# MATRIX:      v_dot2c_f32_f16
# MATRIX-NEXT: v_dot2c_f32_f16
# MATRIX-NEXT: s_nop 2
kernel dots
  repeat 2
  v_dot2_f32_f16 v0, v1, v2, v0
  v_mov_b32 v3, v0

#--- shift
# The function has eight registers.
# SHIFT:      v_lshlrev_b64 v[0:1], v6, v[0:1]
# SHIFT-NEXT: v_swap_b32 v6, v0
# SHIFT-NEXT: v_swap_b32 v7, v1
# SHIFT-NEXT: v_lshlrev_b64 v[0:1], v1, v[0:1]
# SHIFT-NEXT: v_swap_b32 v6, v0
# SHIFT-NEXT: v_swap_b32 v7, v1
kernel shift
  v_lshlrev_b64 v[0:1], v6, v[0:1]
  v_lshlrev_b64 v[6:7], v7, v[6:7]

#--- rdna1
# RDNA1-LABEL: scalar_write:
# RDNA1-NEXT: global_load_dword
# RDNA1-NEXT: s_waitcnt_depctr 0xffe3
# RDNA1-NEXT: s_mov_b32 s0
# RDNA1-NEXT: global_load_dword
# RDNA1-NEXT: v_mov_b32
# RDNA1-NEXT: s_mov_b32 s0
kernel scalar_write
  global_load_dword v1, v0, s[0:1]
  s_mov_b32 s0, 0
  global_load_dword v2, v0, s[0:1]
  v_mov_b32 v3, 0
  s_mov_b32 s0, 0

# RDNA1-LABEL: vector_write:
# RDNA1:      s_mov_b32 null, 0
# RDNA1-NEXT: v_readfirstlane_b32
kernel vector_write
  s_load_dword s2, s[0:1], 0x0
  v_readfirstlane_b32 s1, v0

# RDNA1-LABEL: branch:
# RDNA1-NEXT: global_store_dword
# RDNA1-NEXT: ds_write_b32
# RDNA1:      s_waitcnt_vscnt null, 0x0
# RDNA1-NEXT: global_store_dword
kernel branch
  global_store_dword v0, v1, s[0:1]
  ds_write_b32 v0, v1
  s_cbranch_scc0 1
1:
  global_store_dword v0, v1, s[0:1]

# RDNA1-LABEL: flat:
# RDNA1:      s_waitcnt_vscnt null, 0x0
# RDNA1-NEXT: flat_load_dword
kernel flat
  ds_write_b32 v0, v1
  s_cbranch_scc0 1
1:
  flat_load_dword v0, v[2:3]

#--- rdna3
# RDNA3-LABEL: near:
# RDNA3:      s_waitcnt_depctr 0xfff
# RDNA3-NEXT: v_add_f32
kernel near
  v_rcp_f32 v0, v0
  repeat 5
  v_mov_b32 v1, 0
  v_add_f32 v2, v0, v0

# RDNA3-LABEL: far:
# RDNA3-NOT: s_waitcnt_depctr
kernel far
  v_rcp_f32 v0, v0
  repeat 6
  v_mov_b32 v1, 0
  v_add_f32 v2, v0, v0
  v_rcp_f32 v0, v3
  repeat 2
  v_rcp_f32 v1, v3
  v_add_f32 v2, v0, v0

#--- wave64
# WAVE64-LABEL: forwarding:
# WAVE64:      v_add_f32_e32 v3, v0, v0
# WAVE64-NEXT: s_waitcnt_depctr 0xfff{{$}}
# WAVE64-NEXT: v_add_f32_e32 v2, v0, v1
kernel forwarding
  v_mov_b32 v0, 0
  s_mov_b64 exec, s[0:1]
  v_mov_b32 v1, 0
  v_add_f32 v3, v0, v0
  v_add_f32 v2, v0, v1

# The callee may have written v0 and then EXEC.
# WAVE64-LABEL: after_call:
# WAVE64:      v_mov_b32_e32 v1, 0
# WAVE64-NEXT: s_waitcnt_depctr 0xfff{{$}}
kernel after_call
  call entry
  v_mov_b32 v1, 0
  v_add_f32 v2, v0, v1

# A read of another register does not release the mask.
# WAVE64-LABEL: mask:
# WAVE64:      s_mov_b32 s1, 0
# WAVE64-NEXT: s_waitcnt_depctr 0xfffe
kernel mask
  v_cndmask_b32 v0, v1, v2, s[0:1]
  v_mov_b32 v3, s8
  s_mov_b32 s1, 0
  s_mov_b32 s2, s1

# The write is late as a whole, though only one half replaced a mask.
# WAVE64-LABEL: wider:
# WAVE64:      s_mov_b64 s[0:1], 0
# WAVE64-NEXT: s_waitcnt_depctr 0xfffe
kernel wider
  v_cndmask_b32 v0, v1, v2, s[0:1]
  s_mov_b32 s0, 0
  s_mov_b32 s2, s0
  s_mov_b64 s[0:1], 0
  s_mov_b32 s2, s0

# The call may have put the return address in the place of a mask.
# WAVE64-LABEL: called:
# WAVE64:      s_waitcnt_depctr 0xfffe
# WAVE64-NEXT: s_setpc_b64
function called entry
  return

#--- rdna4
# RDNA4:      s_mov_b32 s4, 0
# RDNA4-NEXT: s_mov_b32 s2, s4
# RDNA4-NEXT: s_mov_b32 s0, 0
# RDNA4-NEXT: s_wait_alu 0xfffe
kernel pair
  v_mov_b32 v0, s1
  s_mov_b32 s4, 0
  s_mov_b32 s2, s4
  s_mov_b32 s0, 0
  s_mov_b32 s2, s0
