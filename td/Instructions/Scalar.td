// Instructions of the scalar unit.

// Moves, and arithmetic that leaves SCC alone.
def S_BFM_B32 : SOP<B32, [B32, B32], [GFX9<0x22>, GFX10<0x24>, GFX11<0x2a>]>;
def S_BFM_B64 : SOP<B64, [B32, B32], [GFX9<0x23>, GFX10<0x25>, GFX11<0x2b>]>;
def S_MUL_I32 : SOP<B32, [B32, B32], [GFX9<0x24>, GFX10<0x26>, GFX11<0x2c>], [Commutes]>;
def S_MUL_HI_U32 : SOP<B32, [B32, B32], [GFX9<0x2c>, GFX10<0x35>, GFX11<0x2d>], [Commutes]>;
def S_MUL_HI_I32 : SOP<B32, [B32, B32], [GFX9<0x2d>, GFX10<0x36>, GFX11<0x2e>], [Commutes]>;
def S_PACK_LL_B32_B16 : SOP<B32, [B32, B32], [GFX9<0x32>]>;
def S_PACK_LH_B32_B16 : SOP<B32, [B32, B32], [GFX9<0x33>]>;
def S_PACK_HH_B32_B16 : SOP<B32, [B32, B32], [GFX9<0x34>]>;
def S_MOV_B32 : SOP<B32, [B32], [GFX9<0x0>, GFX10<0x3>, GFX11<0x0>]>;
def S_MOV_B64 : SOP<B64, [B64], [GFX9<0x1>, GFX10<0x4>, GFX11<0x1>]>;
def S_BREV_B32 : SOP<B32, [B32], [GFX9<0x8>, GFX10<0xb>, GFX11<0x4>]>;
def S_BREV_B64 : SOP<B64, [B64], [GFX9<0x9>, GFX10<0xc>, GFX11<0x5>]>;
def S_FF1_I32_B32 : SOP<B32, [B32], [GFX9<0x10>, GFX10<0x13>, GFX11<0x8, "s_ctz_i32_b32">]>;
def S_FF1_I32_B64 : SOP<B32, [B64], [GFX9<0x11>, GFX10<0x14>, GFX11<0x9, "s_ctz_i32_b64">]>;
def S_FLBIT_I32_B32 : SOP<B32, [B32], [GFX9<0x12>, GFX10<0x15>, GFX11<0xa, "s_clz_i32_u32">]>;
def S_FLBIT_I32_B64 : SOP<B32, [B64], [GFX9<0x13>, GFX10<0x16>, GFX11<0xb, "s_clz_i32_u64">]>;
def S_FLBIT_I32 : SOP<B32, [B32], [GFX9<0x14>, GFX10<0x17>, GFX11<0xc, "s_cls_i32">]>;
def S_FLBIT_I32_I64 : SOP<B32, [B64], [GFX9<0x15>, GFX10<0x18>, GFX11<0xd, "s_cls_i32_i64">]>;
def S_SEXT_I32_I8 : SOP<B32, [B32], [GFX9<0x16>, GFX10<0x19>, GFX11<0xe>]>;
def S_SEXT_I32_I16 : SOP<B32, [B32], [GFX9<0x17>, GFX10<0x1a>, GFX11<0xf>]>;
def S_BITREPLICATE_B64_B32 : SOP<B64, [B32], [GFX9<0x37>, GFX10<0x3b>, GFX11<0x14>]>;
def S_PACK_HL_B32_B16 : SOP<B32, [B32, B32], [GFX11<0x35>]>;
def S_ADD_NC_U64 : SOP<B64, [B64, B64], [GFX12<0x53>], [Commutes]>;
def S_SUB_NC_U64 : SOP<B64, [B64, B64], [GFX12<0x54>]>;
def S_MUL_U64 : SOP<B64, [B64, B64], [GFX12<0x55>], [Commutes]>;

// SCC is the carry, the overflow, or whether the first source won.
let Writes = [UsesScc] in {
  def S_ADD_U32 : SOP<B32, [B32, B32], [GFX9<0x0>, GFX12<0x0, "s_add_co_u32">], [Commutes]>;
  def S_SUB_U32 : SOP<B32, [B32, B32], [GFX9<0x1>, GFX12<0x1, "s_sub_co_u32">]>;
  def S_ADD_I32 : SOP<B32, [B32, B32], [GFX9<0x2>, GFX12<0x2, "s_add_co_i32">], [Commutes]>;
  def S_SUB_I32 : SOP<B32, [B32, B32], [GFX9<0x3>, GFX12<0x3, "s_sub_co_i32">]>;
  def S_MIN_I32 : SOP<B32, [B32, B32], [GFX9<0x6>, GFX11<0x12>], [Commutes]>;
  def S_MIN_U32 : SOP<B32, [B32, B32], [GFX9<0x7>, GFX11<0x13>], [Commutes]>;
  def S_MAX_I32 : SOP<B32, [B32, B32], [GFX9<0x8>, GFX11<0x14>], [Commutes]>;
  def S_MAX_U32 : SOP<B32, [B32, B32], [GFX9<0x9>, GFX11<0x15>], [Commutes]>;
  def S_LSHL1_ADD_U32 : SOP<B32, [B32, B32], [GFX9<0x2e>, GFX11<0xe>]>;
  def S_LSHL2_ADD_U32 : SOP<B32, [B32, B32], [GFX9<0x2f>, GFX11<0xf>]>;
  def S_LSHL3_ADD_U32 : SOP<B32, [B32, B32], [GFX9<0x30>, GFX11<0x10>]>;
  def S_LSHL4_ADD_U32 : SOP<B32, [B32, B32], [GFX9<0x31>, GFX11<0x11>]>;
}

let Reads = [UsesScc], Writes = [UsesScc] in {
  def S_ADDC_U32 : SOP<B32, [B32, B32], [GFX9<0x4>, GFX12<0x4, "s_add_co_ci_u32">], [Commutes]>;
  def S_SUBB_U32 : SOP<B32, [B32, B32], [GFX9<0x5>, GFX12<0x5, "s_sub_co_ci_u32">]>;
}

let Reads = [UsesScc] in {
  def S_CSELECT_B32 : SOP<B32, [B32, B32], [GFX9<0xa>, GFX11<0x30>]>;
  def S_CSELECT_B64 : SOP<B64, [B64, B64], [GFX9<0xb>, GFX11<0x31>]>;
}

// SCC is whether the result is not zero.
let Writes = [UsesScc] in {
  def S_AND_B32 : SOP<B32, [B32, B32], [GFX9<0xc>, GFX10<0xe>, GFX11<0x16>], [Commutes]>;
  def S_AND_B64 : SOP<B64, [B64, B64], [GFX9<0xd>, GFX10<0xf>, GFX11<0x17>], [Commutes]>;
  def S_OR_B32 : SOP<B32, [B32, B32], [GFX9<0xe>, GFX10<0x10>, GFX11<0x18>], [Commutes]>;
  def S_OR_B64 : SOP<B64, [B64, B64], [GFX9<0xf>, GFX10<0x11>, GFX11<0x19>], [Commutes]>;
  def S_XOR_B32 : SOP<B32, [B32, B32], [GFX9<0x10>, GFX10<0x12>, GFX11<0x1a>], [Commutes]>;
  def S_XOR_B64 : SOP<B64, [B64, B64], [GFX9<0x11>, GFX10<0x13>, GFX11<0x1b>], [Commutes]>;
  def S_ANDN2_B32 : SOP<B32, [B32, B32], [GFX9<0x12>, GFX10<0x14>, GFX11<0x22, "s_and_not1_b32">]>;
  def S_ANDN2_B64 : SOP<B64, [B64, B64], [GFX9<0x13>, GFX10<0x15>, GFX11<0x23, "s_and_not1_b64">]>;
  def S_ORN2_B32 : SOP<B32, [B32, B32], [GFX9<0x14>, GFX10<0x16>, GFX11<0x24, "s_or_not1_b32">]>;
  def S_ORN2_B64 : SOP<B64, [B64, B64], [GFX9<0x15>, GFX10<0x17>, GFX11<0x25, "s_or_not1_b64">]>;
  def S_NAND_B32 : SOP<B32, [B32, B32], [GFX9<0x16>, GFX10<0x18>, GFX11<0x1c>], [Commutes]>;
  def S_NAND_B64 : SOP<B64, [B64, B64], [GFX9<0x17>, GFX10<0x19>, GFX11<0x1d>], [Commutes]>;
  def S_NOR_B32 : SOP<B32, [B32, B32], [GFX9<0x18>, GFX10<0x1a>, GFX11<0x1e>], [Commutes]>;
  def S_NOR_B64 : SOP<B64, [B64, B64], [GFX9<0x19>, GFX10<0x1b>, GFX11<0x1f>], [Commutes]>;
  def S_XNOR_B32 : SOP<B32, [B32, B32], [GFX9<0x1a>, GFX10<0x1c>, GFX11<0x20>], [Commutes]>;
  def S_XNOR_B64 : SOP<B64, [B64, B64], [GFX9<0x1b>, GFX10<0x1d>, GFX11<0x21>], [Commutes]>;
  def S_LSHL_B32 : SOP<B32, [B32, B32], [GFX9<0x1c>, GFX10<0x1e>, GFX11<0x8>]>;
  def S_LSHL_B64 : SOP<B64, [B64, B32], [GFX9<0x1d>, GFX10<0x1f>, GFX11<0x9>]>;
  def S_LSHR_B32 : SOP<B32, [B32, B32], [GFX9<0x1e>, GFX10<0x20>, GFX11<0xa>]>;
  def S_LSHR_B64 : SOP<B64, [B64, B32], [GFX9<0x1f>, GFX10<0x21>, GFX11<0xb>]>;
  def S_ASHR_I32 : SOP<B32, [B32, B32], [GFX9<0x20>, GFX10<0x22>, GFX11<0xc>]>;
  def S_ASHR_I64 : SOP<B64, [B64, B32], [GFX9<0x21>, GFX10<0x23>, GFX11<0xd>]>;
  def S_BFE_U32 : SOP<B32, [B32, B32], [GFX9<0x25>, GFX10<0x27>, GFX11<0x26>]>;
  def S_BFE_I32 : SOP<B32, [B32, B32], [GFX9<0x26>, GFX10<0x28>, GFX11<0x27>]>;
  def S_BFE_U64 : SOP<B64, [B64, B32], [GFX9<0x27>, GFX10<0x29>, GFX11<0x28>]>;
  def S_BFE_I64 : SOP<B64, [B64, B32], [GFX9<0x28>, GFX10<0x2a>, GFX11<0x29>]>;
  def S_ABSDIFF_I32 : SOP<B32, [B32, B32], [GFX9<0x2a>, GFX10<0x2c>, GFX11<0x6>], [Commutes]>;
  def S_NOT_B32 : SOP<B32, [B32], [GFX9<0x4>, GFX10<0x7>, GFX11<0x1e>]>;
  def S_NOT_B64 : SOP<B64, [B64], [GFX9<0x5>, GFX10<0x8>, GFX11<0x1f>]>;
  def S_WQM_B32 : SOP<B32, [B32], [GFX9<0x6>, GFX10<0x9>, GFX11<0x1c>]>;
  def S_WQM_B64 : SOP<B64, [B64], [GFX9<0x7>, GFX10<0xa>, GFX11<0x1d>]>;
  def S_BCNT0_I32_B32 : SOP<B32, [B32], [GFX9<0xa>, GFX10<0xd>, GFX11<0x16>]>;
  def S_BCNT0_I32_B64 : SOP<B32, [B64], [GFX9<0xb>, GFX10<0xe>, GFX11<0x17>]>;
  def S_BCNT1_I32_B32 : SOP<B32, [B32], [GFX9<0xc>, GFX10<0xf>, GFX11<0x18>]>;
  def S_BCNT1_I32_B64 : SOP<B32, [B64], [GFX9<0xd>, GFX10<0x10>, GFX11<0x19>]>;
  def S_QUADMASK_B32 : SOP<B32, [B32], [GFX9<0x28>, GFX10<0x2c>, GFX11<0x1a>]>;
  def S_QUADMASK_B64 : SOP<B64, [B64], [GFX9<0x29>, GFX10<0x2d>, GFX11<0x1b>]>;
  def S_ABS_I32 : SOP<B32, [B32], [GFX9<0x30>, GFX10<0x34>, GFX11<0x15>]>;
}

// The result is EXEC as it was.
let Reads = [UsesExec], Writes = [UsesExec, UsesScc] in {
  def S_AND_SAVEEXEC_B64 : SOP<B64, [B64], [GFX9<0x20>, GFX10<0x24>, GFX11<0x21>]>;
  def S_OR_SAVEEXEC_B64 : SOP<B64, [B64], [GFX9<0x21>, GFX10<0x25>, GFX11<0x23>]>;
  def S_XOR_SAVEEXEC_B64 : SOP<B64, [B64], [GFX9<0x22>, GFX10<0x26>, GFX11<0x25>]>;
  def S_ANDN2_SAVEEXEC_B64 : SOP<B64, [B64], [GFX9<0x23>, GFX10<0x27>, GFX11<0x31, "s_and_not1_saveexec_b64">]>;
  def S_ORN2_SAVEEXEC_B64 : SOP<B64, [B64], [GFX9<0x24>, GFX10<0x28>, GFX11<0x33, "s_or_not1_saveexec_b64">]>;
  def S_ANDN1_SAVEEXEC_B64 : SOP<B64, [B64], [GFX9<0x33>, GFX10<0x37>, GFX11<0x2d, "s_and_not0_saveexec_b64">]>;
  def S_ORN1_SAVEEXEC_B64 : SOP<B64, [B64], [GFX9<0x34>, GFX10<0x38>, GFX11<0x2f, "s_or_not0_saveexec_b64">]>;
  def S_AND_SAVEEXEC_B32 : SOP<B32, [B32], [GFX10<0x3c>, GFX11<0x20>]>;
  def S_OR_SAVEEXEC_B32 : SOP<B32, [B32], [GFX10<0x3d>, GFX11<0x22>]>;
  def S_XOR_SAVEEXEC_B32 : SOP<B32, [B32], [GFX10<0x3e>, GFX11<0x24>]>;
  def S_ANDN2_SAVEEXEC_B32 : SOP<B32, [B32], [GFX10<0x3f>, GFX11<0x30, "s_and_not1_saveexec_b32">]>;
  def S_ORN2_SAVEEXEC_B32 : SOP<B32, [B32], [GFX10<0x40>, GFX11<0x32, "s_or_not1_saveexec_b32">]>;
  def S_ANDN1_SAVEEXEC_B32 : SOP<B32, [B32], [GFX10<0x44>, GFX11<0x2c, "s_and_not0_saveexec_b32">]>;
  def S_ORN1_SAVEEXEC_B32 : SOP<B32, [B32], [GFX10<0x45>, GFX11<0x2e, "s_or_not0_saveexec_b32">]>;
}

// The result is EXEC as it becomes.
let Reads = [UsesExec], Writes = [UsesExec, UsesScc] in {
  def S_ANDN1_WREXEC_B64 : SOP<B64, [B64], [GFX9<0x35>, GFX10<0x39>, GFX11<0x35, "s_and_not0_wrexec_b64">]>;
  def S_ANDN2_WREXEC_B64 : SOP<B64, [B64], [GFX9<0x36>, GFX10<0x3a>, GFX11<0x37, "s_and_not1_wrexec_b64">]>;
  def S_ANDN1_WREXEC_B32 : SOP<B32, [B32], [GFX10<0x46>, GFX11<0x34, "s_and_not0_wrexec_b32">]>;
  def S_ANDN2_WREXEC_B32 : SOP<B32, [B32], [GFX10<0x47>, GFX11<0x36, "s_and_not1_wrexec_b32">]>;
}

// These change one bit of a register.
let Sources = ScalarSources<[B32]>.List # [Tied<Old, B32, [Sgpr], Dst>] in {
  def S_BITSET0_B32 : SOP<B32, [B32], [GFX9<0x18>, GFX10<0x1b>, GFX11<0x10>]>;
  def S_BITSET1_B32 : SOP<B32, [B32], [GFX9<0x1a>, GFX10<0x1d>, GFX11<0x12>]>;
}

// Floating point.
let Reads = [UsesMode] in {
  def S_ADD_F32 : SOP<F32, [F32, F32], [GFX115<0x40>], [Commutes]>;
  def S_SUB_F32 : SOP<F32, [F32, F32], [GFX115<0x41>]>;
  def S_MIN_F32 : SOP<F32, [F32, F32], [GFX115<0x42>, GFX12<0x42, "s_min_num_f32">], [Commutes]>;
  def S_MAX_F32 : SOP<F32, [F32, F32], [GFX115<0x43>, GFX12<0x43, "s_max_num_f32">], [Commutes]>;
  def S_MUL_F32 : SOP<F32, [F32, F32], [GFX115<0x44>], [Commutes]>;
  def S_CVT_PK_RTZ_F16_F32 : SOP<B32, [F32, F32], [GFX115<0x48>]>;
  def S_ADD_F16 : SOP<F16, [F16, F16], [GFX115<0x49>], [Commutes]>;
  def S_SUB_F16 : SOP<F16, [F16, F16], [GFX115<0x4a>]>;
  def S_MIN_F16 : SOP<F16, [F16, F16], [GFX115<0x4b>, GFX12<0x4b, "s_min_num_f16">], [Commutes]>;
  def S_MAX_F16 : SOP<F16, [F16, F16], [GFX115<0x4c>, GFX12<0x4c, "s_max_num_f16">], [Commutes]>;
  def S_MUL_F16 : SOP<F16, [F16, F16], [GFX115<0x4d>], [Commutes]>;
  def S_CEIL_F32 : SOP<F32, [F32], [GFX115<0x60>]>;
  def S_FLOOR_F32 : SOP<F32, [F32], [GFX115<0x61>]>;
  def S_TRUNC_F32 : SOP<F32, [F32], [GFX115<0x62>]>;
  def S_RNDNE_F32 : SOP<F32, [F32], [GFX115<0x63>]>;
  def S_CVT_F32_I32 : SOP<F32, [B32], [GFX115<0x64>]>;
  def S_CVT_F32_U32 : SOP<F32, [B32], [GFX115<0x65>]>;
  def S_CVT_I32_F32 : SOP<B32, [F32], [GFX115<0x66>]>;
  def S_CVT_U32_F32 : SOP<B32, [F32], [GFX115<0x67>]>;
  def S_CVT_F16_F32 : SOP<F16, [F32], [GFX115<0x68>]>;
  def S_CVT_F32_F16 : SOP<F32, [F16], [GFX115<0x69>]>;
  def S_CVT_HI_F32_F16 : SOP<F32, [B32], [GFX115<0x6a>]>;
  def S_CEIL_F16 : SOP<F16, [F16], [GFX115<0x6b>]>;
  def S_FLOOR_F16 : SOP<F16, [F16], [GFX115<0x6c>]>;
  def S_TRUNC_F16 : SOP<F16, [F16], [GFX115<0x6d>]>;
  def S_RNDNE_F16 : SOP<F16, [F16], [GFX115<0x6e>]>;
  def S_MINIMUM_F32 : SOP<F32, [F32, F32], [GFX12<0x4f>], [Commutes]>;
  def S_MAXIMUM_F32 : SOP<F32, [F32, F32], [GFX12<0x50>], [Commutes]>;
  def S_MINIMUM_F16 : SOP<F16, [F16, F16], [GFX12<0x51>], [Commutes]>;
  def S_MAXIMUM_F16 : SOP<F16, [F16, F16], [GFX12<0x52>], [Commutes]>;
}
def S_FMAC_F32 : SOP<F32, [F32, F32], [GFX115<0x47>], [Commutes]> {
  let Sources = ScalarSources<[F32, F32]>.List # [Tied<Src2, F32, [Sgpr], Dst>];
  let Reads = [UsesMode];
}

// Comparisons, which set SCC.
def S_CMP_EQ_I32 : SCMP<[B32, B32], [GFX9<0x0>], [Commutes]>;
def S_CMP_LG_I32 : SCMP<[B32, B32], [GFX9<0x1>], [Commutes]>;
def S_CMP_GT_I32 : SCMP<[B32, B32], [GFX9<0x2>]>;
def S_CMP_GE_I32 : SCMP<[B32, B32], [GFX9<0x3>]>;
def S_CMP_LT_I32 : SCMP<[B32, B32], [GFX9<0x4>]>;
def S_CMP_LE_I32 : SCMP<[B32, B32], [GFX9<0x5>]>;
def S_CMP_EQ_U32 : SCMP<[B32, B32], [GFX9<0x6>], [Commutes]>;
def S_CMP_LG_U32 : SCMP<[B32, B32], [GFX9<0x7>], [Commutes]>;
def S_CMP_GT_U32 : SCMP<[B32, B32], [GFX9<0x8>]>;
def S_CMP_GE_U32 : SCMP<[B32, B32], [GFX9<0x9>]>;
def S_CMP_LT_U32 : SCMP<[B32, B32], [GFX9<0xa>]>;
def S_CMP_LE_U32 : SCMP<[B32, B32], [GFX9<0xb>]>;
def S_CMP_EQ_U64 : SCMP<[B64, B64], [GFX9<0x12>, GFX11<0x10>], [Commutes]>;
def S_CMP_LG_U64 : SCMP<[B64, B64], [GFX9<0x13>, GFX11<0x11>], [Commutes]>;
def S_BITCMP0_B32 : SCMP<[B32, B32], [GFX9<0xc>]>;
def S_BITCMP1_B32 : SCMP<[B32, B32], [GFX9<0xd>]>;
def S_BITCMP0_B64 : SCMP<[B64, B32], [GFX9<0xe>]>;
def S_BITCMP1_B64 : SCMP<[B64, B32], [GFX9<0xf>]>;

foreach type = ["I32", "U32"] in {
  def : Mirrors<!cast<Instruction>("S_CMP_LT_" # type), !cast<Instruction>("S_CMP_GT_" # type)>;
  def : Mirrors<!cast<Instruction>("S_CMP_LE_" # type), !cast<Instruction>("S_CMP_GE_" # type)>;
}

// The relations of floats, in the order of their opcodes from 1 on.
defvar FloatRelations = ["LT", "EQ", "LE", "GT", "LG", "GE", "O", "U",
                         "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT"];

let Reads = [UsesMode] in
  foreach i = !range(FloatRelations) in {
    defvar relation = FloatRelations[i];
    def S_CMP_#relation#_F32 : SCMP<[F32, F32], [GFX115<!add(0x41, i)>]>;
    def S_CMP_#relation#_F16 : SCMP<[F16, F16], [GFX115<!add(0x51, i)>]>;
  }

// Spellings with a 16-bit constant.
def : Variant<S_MOV_B32, "s_movk_i32", SopkMove, [GFX9<0x0>]>;
def : Variant<S_ADD_I32, "s_addk_i32", SopkUpdate, [GFX9<0xe>, GFX10<0xf>, GFX12<0xf, "s_addk_co_i32">]>;
def : Variant<S_MUL_I32, "s_mulk_i32", SopkUpdate, [GFX9<0xf>, GFX10<0x10>]>;
def : Variant<S_CMP_EQ_I32, "s_cmpk_eq_i32", SopkSigned, [GFX9<0x2>, GFX10<0x3>, GFX12<Gone>]>;
def : Variant<S_CMP_LG_I32, "s_cmpk_lg_i32", SopkSigned, [GFX9<0x3>, GFX10<0x4>, GFX12<Gone>]>;
def : Variant<S_CMP_GT_I32, "s_cmpk_gt_i32", SopkSigned, [GFX9<0x4>, GFX10<0x5>, GFX12<Gone>]>;
def : Variant<S_CMP_GE_I32, "s_cmpk_ge_i32", SopkSigned, [GFX9<0x5>, GFX10<0x6>, GFX12<Gone>]>;
def : Variant<S_CMP_LT_I32, "s_cmpk_lt_i32", SopkSigned, [GFX9<0x6>, GFX10<0x7>, GFX12<Gone>]>;
def : Variant<S_CMP_LE_I32, "s_cmpk_le_i32", SopkSigned, [GFX9<0x7>, GFX10<0x8>, GFX12<Gone>]>;
def : Variant<S_CMP_EQ_U32, "s_cmpk_eq_u32", SopkUnsigned, [GFX9<0x8>, GFX10<0x9>, GFX12<Gone>]>;
def : Variant<S_CMP_LG_U32, "s_cmpk_lg_u32", SopkUnsigned, [GFX9<0x9>, GFX10<0xa>, GFX12<Gone>]>;
def : Variant<S_CMP_GT_U32, "s_cmpk_gt_u32", SopkUnsigned, [GFX9<0xa>, GFX10<0xb>, GFX12<Gone>]>;
def : Variant<S_CMP_GE_U32, "s_cmpk_ge_u32", SopkUnsigned, [GFX9<0xb>, GFX10<0xc>, GFX12<Gone>]>;
def : Variant<S_CMP_LT_U32, "s_cmpk_lt_u32", SopkUnsigned, [GFX9<0xc>, GFX10<0xd>, GFX12<Gone>]>;
def : Variant<S_CMP_LE_U32, "s_cmpk_le_u32", SopkUnsigned, [GFX9<0xd>, GFX10<0xe>, GFX12<Gone>]>;

// Loads. VAddr is a scalar register here.
class ScalarLoad<int size, int base, list<At> numbers, list<Trait> traits = []>
    : Instruction<SMEM, Smem, [ScalarResult<Dwords<size>>],
                  [Operand<VAddr, B32, [Sgpr, Absent]>, Operand<SAddr, Dwords<base>, [Sgpr]>,
                   Bitfield<Offset>], numbers, [Loads] # traits>;

def S_LOAD_DWORD : ScalarLoad<1, 2, [GFX9<0x0>, GFX11<0x0, "s_load_b32">]>;
def S_LOAD_DWORDX2 : ScalarLoad<2, 2, [GFX9<0x1>, GFX11<0x1, "s_load_b64">]>;
def S_LOAD_DWORDX4 : ScalarLoad<4, 2, [GFX9<0x2>, GFX11<0x2, "s_load_b128">]>;
def S_LOAD_DWORDX8 : ScalarLoad<8, 2, [GFX9<0x3>, GFX11<0x3, "s_load_b256">]>;
def S_LOAD_DWORDX16 : ScalarLoad<16, 2, [GFX9<0x4>, GFX11<0x4, "s_load_b512">]>;
def S_BUFFER_LOAD_DWORD : ScalarLoad<1, 4, [GFX9<0x8>, GFX11<0x8, "s_buffer_load_b32">, GFX12<0x10>], [IsBuffer]>;
def S_BUFFER_LOAD_DWORDX2 : ScalarLoad<2, 4, [GFX9<0x9>, GFX11<0x9, "s_buffer_load_b64">, GFX12<0x11>], [IsBuffer]>;
def S_BUFFER_LOAD_DWORDX4 : ScalarLoad<4, 4, [GFX9<0xa>, GFX11<0xa, "s_buffer_load_b128">, GFX12<0x12>], [IsBuffer]>;
def S_BUFFER_LOAD_DWORDX8 : ScalarLoad<8, 4, [GFX9<0xb>, GFX11<0xb, "s_buffer_load_b256">, GFX12<0x13>], [IsBuffer]>;
def S_BUFFER_LOAD_DWORDX16 : ScalarLoad<16, 4, [GFX9<0xc>, GFX11<0xc, "s_buffer_load_b512">, GFX12<0x14>], [IsBuffer]>;
def S_LOAD_DWORDX3 : ScalarLoad<3, 2, [GFX12<0x5, "s_load_b96">]>;
def S_LOAD_SBYTE : ScalarLoad<1, 2, [GFX12<0x8, "s_load_i8">]>;
def S_LOAD_UBYTE : ScalarLoad<1, 2, [GFX12<0x9, "s_load_u8">]>;
def S_LOAD_SSHORT : ScalarLoad<1, 2, [GFX12<0xa, "s_load_i16">]>;
def S_LOAD_USHORT : ScalarLoad<1, 2, [GFX12<0xb, "s_load_u16">]>;
def S_BUFFER_LOAD_DWORDX3 : ScalarLoad<3, 4, [GFX12<0x15, "s_buffer_load_b96">], [IsBuffer]>;
def S_BUFFER_LOAD_SBYTE : ScalarLoad<1, 4, [GFX12<0x18, "s_buffer_load_i8">], [IsBuffer]>;
def S_BUFFER_LOAD_UBYTE : ScalarLoad<1, 4, [GFX12<0x19, "s_buffer_load_u8">], [IsBuffer]>;
def S_BUFFER_LOAD_SSHORT : ScalarLoad<1, 4, [GFX12<0x1a, "s_buffer_load_i16">], [IsBuffer]>;
def S_BUFFER_LOAD_USHORT : ScalarLoad<1, 4, [GFX12<0x1b, "s_buffer_load_u16">], [IsBuffer]>;

class Prefetch<int base, list<At> numbers>
    : Instruction<SMEM, SmemPrefetch, [],
                  [Operand<SAddr, Dwords<base>, [Sgpr]>, Bitfield<Offset>, Operand<Src0, B32, [Sgpr]>],
                  numbers, [SideEffects]>;
def S_PREFETCH_DATA : Prefetch<2, [GFX12<0x26>]>;
def S_BUFFER_PREFETCH_DATA : Prefetch<4, [GFX12<0x27>]>;

def S_MEMTIME : Instruction<SMEM, SmemPlain, [ScalarResult<B64>], [], [GFX9<0x24>, GFX11<Gone>], [SideEffects]>;
def S_MEMREALTIME : Instruction<SMEM, SmemPlain, [ScalarResult<B64>], [], [GFX9<0x25>, GFX11<Gone>], [SideEffects]>;
def S_DCACHE_INV : Instruction<SMEM, SmemPlain, [], [], [GFX9<0x20>, GFX11<0x21>], [SideEffects]>;
def S_DCACHE_WB : Instruction<SMEM, SmemPlain, [], [], [GFX9<0x21>, GFX103<Gone>], [SideEffects]>;
def S_DCACHE_INV_VOL : Instruction<SMEM, SmemPlain, [], [], [GFX9<0x22>, GFX10<Gone>], [SideEffects]>;
def S_DCACHE_WB_VOL : Instruction<SMEM, SmemPlain, [], [], [GFX9<0x23>, GFX10<Gone>], [SideEffects]>;
def S_GL1_INV : Instruction<SMEM, SmemPlain, [], [], [GFX10<0x1f>, GFX11<0x20>, GFX12<Gone>], [SideEffects]>;
