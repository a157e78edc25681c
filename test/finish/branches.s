# RUN: finish-assembly gfx1010 "" "" < %s | uniq | FileCheck %s

# CHECK-LABEL: reaches:
# CHECK-NEXT: s_cbranch_scc0 .LBB0_2
kernel reaches
  s_cbranch_scc0 2
1:
  repeat 32767
  v_nop
2:

# The distance counts from the end of s_getpc_b64: four dwords, then the body.
# CHECK-LABEL: forward:
# CHECK-NEXT: s_cbranch_scc1 5
# CHECK-NEXT: s_getpc_b64 s[100:101]
# CHECK-NEXT: s_add_u32 s100, s100, 0x20010
# CHECK-NEXT: s_addc_u32 s101, s101, 0
# CHECK-NEXT: s_setpc_b64 s[100:101]
kernel forward
  s_cbranch_scc0 2
1:
  repeat 32768
  v_nop
2:

# CHECK-LABEL: backward:
# CHECK:      v_nop
# CHECK-NEXT: s_getpc_b64
# CHECK-NEXT: s_add_u32 s100, s100, 0xfffdfffc
# CHECK-NEXT: s_addc_u32 s101, s101, -1
kernel backward
1:
  repeat 32768
  v_nop
  s_branch 1
2:

# CHECK-LABEL: faulty_distance:
# CHECK-NEXT: s_cbranch_scc0
# CHECK-NEXT: s_nop 0
kernel faulty_distance
  s_cbranch_scc0 2
1:
  repeat 63
  v_nop
2:
