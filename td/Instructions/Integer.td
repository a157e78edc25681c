// Integer instructions of the vector unit.

// Moves.
def V_MOV_B32 : VOP<B32, [B32], [GFX9<0x141>, GFX10<0x181>]>;
def V_MOV_B64 : VOP<B64, [B64], [GFX940<0x178>]>;
def V_NOP : Vector<VopShort, [], [], [GFX9<0x140>, GFX10<0x180>], [SideEffects]>;
// The sources are typed as floats for the sake of their modifiers.
def V_CNDMASK_B32 : Vector<Vop, [VectorResult<B32>], VectorSources<[F32, F32]>.List # [MaskOperand],
    [GFX9<0x100>, GFX10<0x101>]> {
  let Reads = [UsesExec];
}

// Sums.
def V_ADD_U32 : VOP<B32, [B32, B32], [GFX9<0x134>, GFX10<0x125, "v_add_nc_u32">], [Commutes, Clamps]>;
def V_SUB_U32 : VOP<B32, [B32, B32], [GFX9<0x135>, GFX10<0x126, "v_sub_nc_u32">], [Clamps]>;
def V_SUBREV_U32 : VOP<B32, [B32, B32], [GFX9<0x136>, GFX10<0x127, "v_subrev_nc_u32">], [Clamps]>;
def V_XAD_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1f3>, GFX10<0x345>, GFX11<0x245>], [Commutes]>;
def V_LSHL_ADD_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1fd>, GFX10<0x346>, GFX11<0x246>]>;
def V_ADD_LSHL_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1fe>, GFX10<0x347>, GFX11<0x247>], [Commutes]>;
def V_ADD3_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1ff>, GFX10<0x36d>, GFX11<0x255>], [Commutes]>;
def V_ADD_I32 : VOP<B32, [B32, B32], [GFX9<0x29c>, GFX10<0x37f, "v_add_nc_i32">, GFX11<0x326>], [Commutes, Clamps]>;
def V_SUB_I32 : VOP<B32, [B32, B32], [GFX9<0x29d>, GFX10<0x376, "v_sub_nc_i32">, GFX11<0x325>], [Clamps]>;
def V_LSHL_ADD_U64 : VOP<B64, [B64, B32, B64], [GFX940<0x208>]>;

// Sums with a carry.
def V_ADD_CO_U32 : CarryOut<B32, [B32, B32], [GFX9<0x119>, GFX10<0x30f>, GFX11<0x300>], [Commutes, Clamps]>;
def V_SUB_CO_U32 : CarryOut<B32, [B32, B32], [GFX9<0x11a>, GFX10<0x310>, GFX11<0x301>], [Clamps]>;
def V_SUBREV_CO_U32 : CarryOut<B32, [B32, B32], [GFX9<0x11b>, GFX10<0x319>, GFX11<0x302>], [Clamps]>;
def V_ADDC_CO_U32 : CarryThrough<[GFX9<0x11c>, GFX10<0x128, "v_add_co_ci_u32">, GFX11<0x120>], [Commutes]>;
def V_SUBB_CO_U32 : CarryThrough<[GFX9<0x11d>, GFX10<0x129, "v_sub_co_ci_u32">, GFX11<0x121>]>;
def V_SUBBREV_CO_U32 : CarryThrough<[GFX9<0x11e>, GFX10<0x12a, "v_subrev_co_ci_u32">, GFX11<0x122>]>;

// Products.
def V_MUL_I32_I24 : VOP<B32, [B32, B32], [GFX9<0x106>, GFX10<0x109>], [Commutes, Clamps]>;
def V_MUL_HI_I32_I24 : VOP<B32, [B32, B32], [GFX9<0x107>, GFX10<0x10a>], [Commutes]>;
def V_MUL_U32_U24 : VOP<B32, [B32, B32], [GFX9<0x108>, GFX10<0x10b>], [Commutes, Clamps]>;
def V_MUL_HI_U32_U24 : VOP<B32, [B32, B32], [GFX9<0x109>, GFX10<0x10c>], [Commutes]>;
def V_MAD_I32_I24 : VOP<B32, [B32, B32, B32], [GFX9<0x1c2>, GFX10<0x142>, GFX11<0x20a>], [Commutes, Clamps]>;
def V_MAD_U32_U24 : VOP<B32, [B32, B32, B32], [GFX9<0x1c3>, GFX10<0x143>, GFX11<0x20b>], [Commutes, Clamps]>;
def V_MAD_U32_U16 : VOP<B32, [B16, B16, B32], [GFX9<0x1f1>, GFX10<0x373>, GFX11<0x259>], [Commutes, Clamps, SelectsHalves]>;
def V_MAD_I32_I16 : VOP<B32, [B16, B16, B32], [GFX9<0x1f2>, GFX10<0x375>, GFX11<0x25a>], [Commutes, Clamps, SelectsHalves]>;
def V_MUL_LO_U32 : VOP<B32, [B32, B32], [GFX9<0x285>, GFX10<0x169>, GFX11<0x32c>], [Commutes, SlowRate]>;
def V_MUL_HI_U32 : VOP<B32, [B32, B32], [GFX9<0x286>, GFX10<0x16a>, GFX11<0x32d>], [Commutes, SlowRate]>;
def V_MUL_HI_I32 : VOP<B32, [B32, B32], [GFX9<0x287>, GFX10<0x16c>, GFX11<0x32e>], [Commutes, SlowRate]>;
def V_MAD_U64_U32 : CarryOut<B64, [B32, B32, B64], [GFX9<0x1e8>, GFX10<0x176>, GFX11<0x2fe>, GFX12<0x2fe, "v_mad_co_u64_u32">], [Commutes, SlowRate, WideProduct]>;
def V_MAD_I64_I32 : CarryOut<B64, [B32, B32, B64], [GFX9<0x1e9>, GFX10<0x177>, GFX11<0x2ff>, GFX12<0x2ff, "v_mad_co_i64_i32">], [Commutes, SlowRate, WideProduct]>;
def : Adjust<[WideProduct, WideProductFault], [EarlyClobber]>;

// Least, greatest and middle values.
def V_MIN_I32 : VOP<B32, [B32, B32], [GFX9<0x10c>, GFX10<0x111>], [Commutes]>;
def V_MAX_I32 : VOP<B32, [B32, B32], [GFX9<0x10d>, GFX10<0x112>], [Commutes]>;
def V_MIN_U32 : VOP<B32, [B32, B32], [GFX9<0x10e>, GFX10<0x113>], [Commutes]>;
def V_MAX_U32 : VOP<B32, [B32, B32], [GFX9<0x10f>, GFX10<0x114>], [Commutes]>;
def V_MIN3_I32 : VOP<B32, [B32, B32, B32], [GFX9<0x1d1>, GFX10<0x152>, GFX11<0x21a>], [Commutes]>;
def V_MIN3_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1d2>, GFX10<0x153>, GFX11<0x21b>], [Commutes]>;
def V_MAX3_I32 : VOP<B32, [B32, B32, B32], [GFX9<0x1d4>, GFX10<0x155>, GFX11<0x21d>], [Commutes]>;
def V_MAX3_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1d5>, GFX10<0x156>, GFX11<0x21e>], [Commutes]>;
def V_MED3_I32 : VOP<B32, [B32, B32, B32], [GFX9<0x1d7>, GFX10<0x158>, GFX11<0x220>], [Commutes]>;
def V_MED3_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1d8>, GFX10<0x159>, GFX11<0x221>], [Commutes]>;
def V_MAXMIN_U32 : VOP<B32, [B32, B32, B32], [GFX11<0x262>], [Commutes]>;
def V_MINMAX_U32 : VOP<B32, [B32, B32, B32], [GFX11<0x263>], [Commutes]>;
def V_MAXMIN_I32 : VOP<B32, [B32, B32, B32], [GFX11<0x264>], [Commutes]>;
def V_MINMAX_I32 : VOP<B32, [B32, B32, B32], [GFX11<0x265>], [Commutes]>;

// Logic.
def V_AND_B32 : VOP<B32, [B32, B32], [GFX9<0x113>, GFX10<0x11b>], [Commutes]>;
def V_OR_B32 : VOP<B32, [B32, B32], [GFX9<0x114>, GFX10<0x11c>], [Commutes]>;
def V_XOR_B32 : VOP<B32, [B32, B32], [GFX9<0x115>, GFX10<0x11d>], [Commutes]>;
def V_NOT_B32 : VOP<B32, [B32], [GFX9<0x16b>, GFX10<0x1b7>]>;
def V_BFI_B32 : VOP<B32, [B32, B32, B32], [GFX9<0x1ca>, GFX10<0x14a>, GFX11<0x212>]>;
def V_LSHL_OR_B32 : VOP<B32, [B32, B32, B32], [GFX9<0x200>, GFX10<0x36f>, GFX11<0x256>]>;
def V_AND_OR_B32 : VOP<B32, [B32, B32, B32], [GFX9<0x201>, GFX10<0x371>, GFX11<0x257>], [Commutes]>;
def V_OR3_B32 : VOP<B32, [B32, B32, B32], [GFX9<0x202>, GFX10<0x372>, GFX11<0x258>], [Commutes]>;
def V_XNOR_B32 : VOP<B32, [B32, B32], [GFX906<0x13d>, GFX10<0x11e>], [Commutes]>;
def V_XOR3_B32 : VOP<B32, [B32, B32, B32], [GFX10<0x178>, GFX11<0x240>], [Commutes]>;
def V_BITOP3_B32 : Vector<VopTable, [VectorResult<B32>],
    VectorSources<[B32, B32, B32]>.List # [Bitfield<Imm>], [GFX950<0x234>]>;

// Shifts and fields. The `rev` shifts take the count first.
def V_LSHRREV_B32 : VOP<B32, [B32, B32], [GFX9<0x110>, GFX10<0x116>, GFX11<0x119>]>;
def V_ASHRREV_I32 : VOP<B32, [B32, B32], [GFX9<0x111>, GFX10<0x118>, GFX11<0x11a>]>;
def V_LSHLREV_B32 : VOP<B32, [B32, B32], [GFX9<0x112>, GFX10<0x11a>, GFX11<0x118>]>;
def V_BFREV_B32 : VOP<B32, [B32], [GFX9<0x16c>, GFX10<0x1b8>]>;
def V_BFE_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1c8>, GFX10<0x148>, GFX11<0x210>]>;
def V_BFE_I32 : VOP<B32, [B32, B32, B32], [GFX9<0x1c9>, GFX10<0x149>, GFX11<0x211>]>;
let Sources = VectorSources<[B32, B32]>.List # [Operand<Src2, B32, [Vgpr, Sgpr, Inline]>] in {
  def V_ALIGNBIT_B32 : VOP<B32, [B32, B32, B32], [GFX9<0x1ce>, GFX10<0x14e>, GFX11<0x216>]>;
  def V_ALIGNBYTE_B32 : VOP<B32, [B32, B32, B32], [GFX9<0x1cf>, GFX10<0x14f>, GFX11<0x217>]>;
}
def V_PERM_B32 : VOP<B32, [B32, B32, B32], [GFX9<0x1ed>, GFX10<0x344>, GFX11<0x244>]>;
def V_LSHLREV_B64 : VOP<B64, [B32, B64], [GFX9<0x28f>, GFX10<0x2ff>, GFX11<0x33c>, GFX12<0x11f>], [SlowRate, OneScalarSource, WideShift]>;
def V_LSHRREV_B64 : VOP<B64, [B32, B64], [GFX9<0x290>, GFX10<0x300>, GFX11<0x33d>], [SlowRate, OneScalarSource, WideShift]>;
def V_ASHRREV_I64 : VOP<B64, [B32, B64], [GFX9<0x291>, GFX10<0x301>, GFX11<0x33e>], [SlowRate, OneScalarSource, WideShift]>;
def V_BFM_B32 : VOP<B32, [B32, B32], [GFX9<0x293>, GFX10<0x363>, GFX11<0x31d>]>;

// Counts of bits.
def V_FFBH_U32 : VOP<B32, [B32], [GFX9<0x16d>, GFX10<0x1b9>, GFX11<0x1b9, "v_clz_i32_u32">]>;
def V_FFBL_B32 : VOP<B32, [B32], [GFX9<0x16e>, GFX10<0x1ba>, GFX11<0x1ba, "v_ctz_i32_b32">]>;
def V_FFBH_I32 : VOP<B32, [B32], [GFX9<0x16f>, GFX10<0x1bb>, GFX11<0x1bb, "v_cls_i32">]>;
def V_BCNT_U32_B32 : VOP<B32, [B32, B32], [GFX9<0x28b>, GFX10<0x364>, GFX11<0x31e>]>;
def V_MBCNT_LO_U32_B32 : VOP<B32, [B32, B32], [GFX9<0x28c>, GFX10<0x365>, GFX11<0x31f>]>;
def V_MBCNT_HI_U32_B32 : VOP<B32, [B32, B32], [GFX9<0x28d>, GFX10<0x366>, GFX11<0x320>]>;

// Bytes and words within a register.
def V_SAT_PK_U8_I16 : VOP<B16, [B32], [GFX9<0x18f>, GFX10<0x1e2>]>;
def V_LERP_U8 : VOP<B32, [B32, B32, B32], [GFX9<0x1cd>, GFX10<0x14d>, GFX11<0x215>]>;
def V_SAD_U8 : VOP<B32, [B32, B32, B32], [GFX9<0x1d9>, GFX10<0x15a>, GFX11<0x222>], [Clamps]>;
def V_SAD_HI_U8 : VOP<B32, [B32, B32, B32], [GFX9<0x1da>, GFX10<0x15b>, GFX11<0x223>], [Clamps]>;
def V_SAD_U16 : VOP<B32, [B32, B32, B32], [GFX9<0x1db>, GFX10<0x15c>, GFX11<0x224>], [Clamps]>;
def V_SAD_U32 : VOP<B32, [B32, B32, B32], [GFX9<0x1dc>, GFX10<0x15d>, GFX11<0x225>], [Clamps]>;
def V_MSAD_U8 : VOP<B32, [B32, B32, B32], [GFX9<0x1e4>, GFX10<0x171>, GFX11<0x239>], [Clamps]>;
def V_QSAD_PK_U16_U8 : VOP<B64, [B64, B32, B64], [GFX9<0x1e5>, GFX10<0x172>, GFX11<0x23a>], [Clamps, SlowRate, EarlyClobber]>;
def V_MQSAD_PK_U16_U8 : VOP<B64, [B64, B32, B64], [GFX9<0x1e6>, GFX10<0x173>, GFX11<0x23b>], [Clamps, SlowRate, EarlyClobber]>;
def V_MQSAD_U32_U8 : Vector<Vop, [VectorResult<Dwords<4>>],
    VectorSources<[B64, B32]>.List # [InVgpr<Src2, Dwords<4>>],
    [GFX9<0x1e7>, GFX10<0x175>, GFX11<0x23d>], [Clamps, SlowRate, EarlyClobber]>;
def V_ASHR_PK_I8_I32 : VOP<B16, [B32, B32, B32], [GFX950<0x265>]>;
def V_ASHR_PK_U8_I32 : VOP<B16, [B32, B32, B32], [GFX950<0x266>]>;
def V_CVT_PK_U16_U32 : VOP<B32, [B32, B32], [GFX9<0x297>, GFX10<0x36a>, GFX11<0x323>]>;
def V_CVT_PK_I16_I32 : VOP<B32, [B32, B32], [GFX9<0x298>, GFX10<0x36b>, GFX11<0x324>]>;
def V_PRNG_B32 : VOP<B32, [B32], [GFX950<0x198>], [NoSdwa]>;

// 16 bits. What a result leaves in the other half of its register is not defined.
def V_ADD_U16 : VOP<B16, [B16, B16], [GFX9<0x126>, GFX10<0x303, "v_add_nc_u16">], [Commutes, Clamps]>;
def V_SUB_U16 : VOP<B16, [B16, B16], [GFX9<0x127>, GFX10<0x304, "v_sub_nc_u16">], [Clamps]>;
def V_SUBREV_U16 : VOP<B16, [B16, B16], [GFX9<0x128>, GFX10<Gone>], [Clamps]>;
def V_MUL_LO_U16 : VOP<B16, [B16, B16], [GFX9<0x129>, GFX10<0x305>], [Commutes]>;
def V_LSHLREV_B16 : VOP<B16, [B16, B16], [GFX9<0x12a>, GFX10<0x314>, GFX11<0x338>]>;
def V_LSHRREV_B16 : VOP<B16, [B16, B16], [GFX9<0x12b>, GFX10<0x307>, GFX11<0x339>]>;
def V_ASHRREV_I16 : VOP<B16, [B16, B16], [GFX9<0x12c>, GFX10<0x308>, GFX11<0x33a>]>;
def V_MAX_U16 : VOP<B16, [B16, B16], [GFX9<0x12f>, GFX10<0x309>], [Commutes]>;
def V_MAX_I16 : VOP<B16, [B16, B16], [GFX9<0x130>, GFX10<0x30a>], [Commutes]>;
def V_MIN_U16 : VOP<B16, [B16, B16], [GFX9<0x131>, GFX10<0x30b>], [Commutes]>;
def V_MIN_I16 : VOP<B16, [B16, B16], [GFX9<0x132>, GFX10<0x30c>], [Commutes]>;
def V_MIN3_I16 : VOP<B16, [B16, B16, B16], [GFX9<0x1f5>, GFX10<0x352>, GFX11<0x24a>], [Commutes, SelectsHalves]>;
def V_MIN3_U16 : VOP<B16, [B16, B16, B16], [GFX9<0x1f6>, GFX10<0x353>, GFX11<0x24b>], [Commutes, SelectsHalves]>;
def V_MAX3_I16 : VOP<B16, [B16, B16, B16], [GFX9<0x1f8>, GFX10<0x355>, GFX11<0x24d>], [Commutes, SelectsHalves]>;
def V_MAX3_U16 : VOP<B16, [B16, B16, B16], [GFX9<0x1f9>, GFX10<0x356>, GFX11<0x24e>], [Commutes, SelectsHalves]>;
def V_MED3_I16 : VOP<B16, [B16, B16, B16], [GFX9<0x1fb>, GFX10<0x358>, GFX11<0x250>], [Commutes, SelectsHalves]>;
def V_MED3_U16 : VOP<B16, [B16, B16, B16], [GFX9<0x1fc>, GFX10<0x359>, GFX11<0x251>], [Commutes, SelectsHalves]>;
def V_MAD_U16 : VOP<B16, [B16, B16, B16], [GFX9<0x204>, GFX10<0x340>, GFX11<0x241>], [Commutes, Clamps, SelectsHalves]>;
def V_MAD_I16 : VOP<B16, [B16, B16, B16], [GFX9<0x205>, GFX10<0x35e>, GFX11<0x253>], [Commutes, Clamps, SelectsHalves]>;
def V_ADD_I16 : VOP<B16, [B16, B16], [GFX9<0x29e>, GFX10<0x30d, "v_add_nc_i16">], [Commutes, Clamps, SelectsHalves]>;
def V_SUB_I16 : VOP<B16, [B16, B16], [GFX9<0x29f>, GFX10<0x30e, "v_sub_nc_i16">], [Clamps, SelectsHalves]>;

def : Mirrors<V_SUB_U32, V_SUBREV_U32>;
def : Mirrors<V_SUB_CO_U32, V_SUBREV_CO_U32>;
def : Mirrors<V_SUBB_CO_U32, V_SUBBREV_CO_U32>;
