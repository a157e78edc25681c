// Floating-point instructions of the vector unit.

// Single precision.
def V_ADD_F32 : FOP<F32, [F32, F32], [GFX9<0x101>, GFX10<0x103>], [Commutes]>;
def V_SUB_F32 : FOP<F32, [F32, F32], [GFX9<0x102>, GFX10<0x104>]>;
def V_SUBREV_F32 : FOP<F32, [F32, F32], [GFX9<0x103>, GFX10<0x105>]>;
def V_MUL_LEGACY_F32 : FOP<F32, [F32, F32], [GFX9<0x104>, GFX90A<0x2a1>, GFX10<0x107>, GFX11<0x107, "v_mul_dx9_zero_f32">], [Commutes]>;
def V_MUL_F32 : FOP<F32, [F32, F32], [GFX9<0x105>, GFX10<0x108>], [Commutes]>;
def V_MIN_F32 : FOP<F32, [F32, F32], [GFX9<0x10a>, GFX10<0x10f>, GFX12<0x115, "v_min_num_f32">], [Commutes]>;
def V_MAX_F32 : FOP<F32, [F32, F32], [GFX9<0x10b>, GFX10<0x110>, GFX12<0x116, "v_max_num_f32">], [Commutes]>;
def V_FRACT_F32 : FOP<F32, [F32], [GFX9<0x15b>, GFX10<0x1a0>]>;
def V_TRUNC_F32 : FOP<F32, [F32], [GFX9<0x15c>, GFX10<0x1a1>]>;
def V_CEIL_F32 : FOP<F32, [F32], [GFX9<0x15d>, GFX10<0x1a2>]>;
def V_RNDNE_F32 : FOP<F32, [F32], [GFX9<0x15e>, GFX10<0x1a3>]>;
def V_FLOOR_F32 : FOP<F32, [F32], [GFX9<0x15f>, GFX10<0x1a4>]>;
def V_EXP_F32 : FOP<F32, [F32], [GFX9<0x160>, GFX10<0x1a5>], [Transcendental]>;
def V_LOG_F32 : FOP<F32, [F32], [GFX9<0x161>, GFX10<0x1a7>], [Transcendental]>;
def V_RCP_F32 : FOP<F32, [F32], [GFX9<0x162>, GFX10<0x1aa>], [Transcendental]>;
def V_RCP_IFLAG_F32 : FOP<F32, [F32], [GFX9<0x163>, GFX10<0x1ab>], [Transcendental]>;
def V_RSQ_F32 : FOP<F32, [F32], [GFX9<0x164>, GFX10<0x1ae>], [Transcendental]>;
def V_SQRT_F32 : FOP<F32, [F32], [GFX9<0x167>, GFX10<0x1b3>], [Transcendental]>;
def V_SIN_F32 : FOP<F32, [F32], [GFX9<0x169>, GFX10<0x1b5>], [Transcendental]>;
def V_COS_F32 : FOP<F32, [F32], [GFX9<0x16a>, GFX10<0x1b6>], [Transcendental]>;
def V_FREXP_EXP_I32_F32 : VOP<B32, [F32], [GFX9<0x173>, GFX10<0x1bf>]>;
def V_FREXP_MANT_F32 : FOP<F32, [F32], [GFX9<0x174>, GFX10<0x1c0>]>;
def V_MAD_LEGACY_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1c0>, GFX940<Gone>, GFX10<0x140>, GFX103<Gone>], [Commutes]>;
def V_MAD_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1c1>, GFX940<Gone>, GFX10<0x141>, GFX103<Gone>], [Commutes]>;
def V_CUBEID_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1c4>, GFX10<0x144>, GFX11<0x20c>]>;
def V_CUBESC_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1c5>, GFX10<0x145>, GFX11<0x20d>]>;
def V_CUBETC_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1c6>, GFX10<0x146>, GFX11<0x20e>]>;
def V_CUBEMA_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1c7>, GFX10<0x147>, GFX11<0x20f>]>;
def V_FMA_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1cb>, GFX10<0x14b>, GFX11<0x213>], [Commutes]>;
def V_MIN3_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1d0>, GFX10<0x151>, GFX11<0x219>, GFX12<0x229, "v_min3_num_f32">], [Commutes]>;
def V_MAX3_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1d3>, GFX10<0x154>, GFX11<0x21c>, GFX12<0x22a, "v_max3_num_f32">], [Commutes]>;
def V_MED3_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1d6>, GFX10<0x157>, GFX11<0x21f>, GFX12<0x231, "v_med3_num_f32">], [Commutes]>;
def V_DIV_FIXUP_F32 : FOP<F32, [F32, F32, F32], [GFX9<0x1de>, GFX10<0x15f>, GFX11<0x227>]>;
def V_LDEXP_F32 : FOP<F32, [F32, B32], [GFX9<0x288>, GFX10<0x362>, GFX11<0x31c>]>;
def V_MINIMUM3_F32 : FOP<F32, [F32, F32, F32], [GFX950<0x2a8>, GFX12<0x22d>], [Commutes]>;
def V_MAXIMUM3_F32 : FOP<F32, [F32, F32, F32], [GFX950<0x2a9>, GFX12<0x22e>], [Commutes]>;
def V_FMA_LEGACY_F32 : FOP<F32, [F32, F32, F32], [GFX103<0x140>, GFX11<0x209, "v_fma_dx9_zero_f32">], [Commutes]>;
def V_MAXMIN_F32 : FOP<F32, [F32, F32, F32], [GFX11<0x25e>, GFX12<0x269, "v_maxmin_num_f32">], [Commutes]>;
def V_MINMAX_F32 : FOP<F32, [F32, F32, F32], [GFX11<0x25f>, GFX12<0x268, "v_minmax_num_f32">], [Commutes]>;
def V_MINIMUM_F32 : FOP<F32, [F32, F32], [GFX12<0x365>], [Commutes]>;
def V_MAXIMUM_F32 : FOP<F32, [F32, F32], [GFX12<0x366>], [Commutes]>;

// Double precision.
def V_TRUNC_F64 : FOP<F64, [F64], [GFX9<0x157>, GFX10<0x197>], [SlowRate]>;
def V_CEIL_F64 : FOP<F64, [F64], [GFX9<0x158>, GFX10<0x198>], [SlowRate]>;
def V_RNDNE_F64 : FOP<F64, [F64], [GFX9<0x159>, GFX10<0x199>], [SlowRate]>;
def V_FLOOR_F64 : FOP<F64, [F64], [GFX9<0x15a>, GFX10<0x19a>], [SlowRate]>;
def V_RCP_F64 : FOP<F64, [F64], [GFX9<0x165>, GFX10<0x1af>], [Transcendental]>;
def V_RSQ_F64 : FOP<F64, [F64], [GFX9<0x166>, GFX10<0x1b1>], [Transcendental]>;
def V_SQRT_F64 : FOP<F64, [F64], [GFX9<0x168>, GFX10<0x1b4>], [Transcendental]>;
def V_FREXP_EXP_I32_F64 : VOP<B32, [F64], [GFX9<0x170>, GFX10<0x1bc>], [SlowRate]>;
def V_FREXP_MANT_F64 : FOP<F64, [F64], [GFX9<0x171>, GFX10<0x1bd>], [SlowRate]>;
def V_FRACT_F64 : FOP<F64, [F64], [GFX9<0x172>, GFX10<0x1be>], [SlowRate]>;
def V_FMA_F64 : FOP<F64, [F64, F64, F64], [GFX9<0x1cc>, GFX10<0x14c>, GFX11<0x214>], [Commutes, SlowRate]>;
def V_DIV_FIXUP_F64 : FOP<F64, [F64, F64, F64], [GFX9<0x1df>, GFX10<0x160>, GFX11<0x228>], [SlowRate]>;
def V_ADD_F64 : FOP<F64, [F64, F64], [GFX9<0x280>, GFX10<0x164>, GFX11<0x327>, GFX12<0x102>], [Commutes, SlowRate]>;
def V_MUL_F64 : FOP<F64, [F64, F64], [GFX9<0x281>, GFX10<0x165>, GFX11<0x328>, GFX12<0x106>], [Commutes, SlowRate]>;
def V_MIN_F64 : FOP<F64, [F64, F64], [GFX9<0x282>, GFX10<0x166>, GFX11<0x329>, GFX12<0x10d, "v_min_num_f64">], [Commutes, SlowRate]>;
def V_MAX_F64 : FOP<F64, [F64, F64], [GFX9<0x283>, GFX10<0x167>, GFX11<0x32a>, GFX12<0x10e, "v_max_num_f64">], [Commutes, SlowRate]>;
def V_LDEXP_F64 : FOP<F64, [F64, B32], [GFX9<0x284>, GFX10<0x168>, GFX11<0x32b>], [SlowRate]>;
def V_TRIG_PREOP_F64 : FOP<F64, [F64, B32], [GFX9<0x292>, GFX10<0x174>, GFX11<0x32f>], [SlowRate]>;
def V_MINIMUM_F64 : FOP<F64, [F64, F64], [GFX12<0x341>], [Commutes, SlowRate]>;
def V_MAXIMUM_F64 : FOP<F64, [F64, F64], [GFX12<0x342>], [Commutes, SlowRate]>;

// Half precision. What a result leaves in the other half of its register is not defined.
def V_ADD_F16 : FOP<F16, [F16, F16], [GFX9<0x11f>, GFX10<0x132>], [Commutes]>;
def V_SUB_F16 : FOP<F16, [F16, F16], [GFX9<0x120>, GFX10<0x133>]>;
def V_SUBREV_F16 : FOP<F16, [F16, F16], [GFX9<0x121>, GFX10<0x134>]>;
def V_MUL_F16 : FOP<F16, [F16, F16], [GFX9<0x122>, GFX10<0x135>], [Commutes]>;
def V_MAX_F16 : FOP<F16, [F16, F16], [GFX9<0x12d>, GFX10<0x139>, GFX12<0x131, "v_max_num_f16">], [Commutes]>;
def V_MIN_F16 : FOP<F16, [F16, F16], [GFX9<0x12e>, GFX10<0x13a>, GFX12<0x130, "v_min_num_f16">], [Commutes]>;
def V_LDEXP_F16 : FOP<F16, [F16, B16], [GFX9<0x133>, GFX10<0x13b>]>;
def V_RCP_F16 : FOP<F16, [F16], [GFX9<0x17d>, GFX10<0x1d4>], [Transcendental]>;
def V_SQRT_F16 : FOP<F16, [F16], [GFX9<0x17e>, GFX10<0x1d5>], [Transcendental]>;
def V_RSQ_F16 : FOP<F16, [F16], [GFX9<0x17f>, GFX10<0x1d6>], [Transcendental]>;
def V_LOG_F16 : FOP<F16, [F16], [GFX9<0x180>, GFX10<0x1d7>], [Transcendental]>;
def V_EXP_F16 : FOP<F16, [F16], [GFX9<0x181>, GFX10<0x1d8>], [Transcendental]>;
def V_FREXP_MANT_F16 : FOP<F16, [F16], [GFX9<0x182>, GFX10<0x1d9>]>;
def V_FREXP_EXP_I16_F16 : VOP<B16, [F16], [GFX9<0x183>, GFX10<0x1da>]>;
def V_FLOOR_F16 : FOP<F16, [F16], [GFX9<0x184>, GFX10<0x1db>]>;
def V_CEIL_F16 : FOP<F16, [F16], [GFX9<0x185>, GFX10<0x1dc>]>;
def V_TRUNC_F16 : FOP<F16, [F16], [GFX9<0x186>, GFX10<0x1dd>]>;
def V_RNDNE_F16 : FOP<F16, [F16], [GFX9<0x187>, GFX10<0x1de>]>;
def V_FRACT_F16 : FOP<F16, [F16], [GFX9<0x188>, GFX10<0x1df>]>;
def V_SIN_F16 : FOP<F16, [F16], [GFX9<0x189>, GFX10<0x1e0>], [Transcendental]>;
def V_COS_F16 : FOP<F16, [F16], [GFX9<0x18a>, GFX10<0x1e1>], [Transcendental]>;
def V_MIN3_F16 : FOP<F16, [F16, F16, F16], [GFX9<0x1f4>, GFX10<0x351>, GFX11<0x249>, GFX12<0x22b, "v_min3_num_f16">], [Commutes, SelectsHalves]>;
def V_MAX3_F16 : FOP<F16, [F16, F16, F16], [GFX9<0x1f7>, GFX10<0x354>, GFX11<0x24c>, GFX12<0x22c, "v_max3_num_f16">], [Commutes, SelectsHalves]>;
def V_MED3_F16 : FOP<F16, [F16, F16, F16], [GFX9<0x1fa>, GFX10<0x357>, GFX11<0x24f>, GFX12<0x232, "v_med3_num_f16">], [Commutes, SelectsHalves]>;
def V_MAD_F16 : FOP<F16, [F16, F16, F16], [GFX9<0x203>, GFX10<Gone>], [Commutes, SelectsHalves]>;
def V_FMA_F16 : FOP<F16, [F16, F16, F16], [GFX9<0x206>, GFX10<0x34b>, GFX11<0x248>], [Commutes, SelectsHalves]>;
def V_DIV_FIXUP_F16 : FOP<F16, [F16, F16, F16], [GFX9<0x207>, GFX10<0x35f>, GFX11<0x254>], [SelectsHalves]>;
def V_MAXMIN_F16 : FOP<F16, [F16, F16, F16], [GFX11<0x260>, GFX12<0x26b, "v_maxmin_num_f16">], [Commutes]>;
def V_MINMAX_F16 : FOP<F16, [F16, F16, F16], [GFX11<0x261>, GFX12<0x26a, "v_minmax_num_f16">], [Commutes]>;
def V_MINIMUM3_F16 : FOP<F16, [F16, F16, F16], [GFX12<0x22f>], [Commutes]>;
def V_MAXIMUM3_F16 : FOP<F16, [F16, F16, F16], [GFX12<0x230>], [Commutes]>;
def V_MINIMUM_F16 : FOP<F16, [F16, F16], [GFX12<0x367>], [Commutes]>;
def V_MAXIMUM_F16 : FOP<F16, [F16, F16], [GFX12<0x368>], [Commutes]>;

def : Mirrors<V_SUB_F32, V_SUBREV_F32>;
def : Mirrors<V_SUB_F16, V_SUBREV_F16>;

// Shorter spellings of multiply-add.
def : Variant<V_FMA_F32, "v_fmac_f32", VopAccumulate, [GFX906<0x13b>, GFX10<0x12b>]>;
def : Variant<V_FMA_F32, "v_fmaak_f32", VopAddConstant, [GFX940<0x118>, GFX10<0x12d>]>;
def : Variant<V_FMA_F32, "v_fmamk_f32", VopMulConstant, [GFX940<0x117>, GFX10<0x12c>]>;
def : Variant<V_FMA_F64, "v_fmac_f64", VopAccumulate, [GFX90A<0x104>]>;
def : Variant<V_FMA_F16, "v_fmac_f16", VopAccumulate, [GFX10<0x136>]>;
def : Variant<V_FMA_F16, "v_fmaak_f16", VopAddConstant, [GFX10<0x138>]>;
def : Variant<V_FMA_F16, "v_fmamk_f16", VopMulConstant, [GFX10<0x137>]>;
def : Variant<V_MAD_F32, "v_mac_f32", VopAccumulate, [GFX9<0x116>, GFX940<Gone>, GFX10<0x11f>, GFX103<Gone>]>;
def : Variant<V_MAD_F32, "v_madak_f32", VopAddConstant, [GFX9<0x118>, GFX940<Gone>, GFX10<0x121>, GFX103<Gone>]>;
def : Variant<V_MAD_F32, "v_madmk_f32", VopMulConstant, [GFX9<0x117>, GFX940<Gone>, GFX10<0x120>, GFX103<Gone>]>;
def : Variant<V_MAD_F16, "v_mac_f16", VopAccumulate, [GFX9<0x123>, GFX10<Gone>]>;

// Steps of a division. The first source of the scaling is one of the other two.
def V_DIV_SCALE_F32 : CarryOut<F32, [F32, F32, F32], [GFX9<0x1e0>, GFX10<0x16d>, GFX11<0x2fc>]>;
def V_DIV_SCALE_F64 : CarryOut<F64, [F64, F64, F64], [GFX9<0x1e1>, GFX10<0x16e>, GFX11<0x2fd>], [SlowRate]>;

def ScaledMask : Operand<MaskIn, LaneMask, [Vcc]> { let Fixed = VCC; }
class DivFmas<DataType type, list<At> numbers, list<Trait> traits = []>
    : FOP<type, [type, type, type], numbers, [Commutes, FixedMask] # traits> {
  let Sources = VectorSources<[type, type, type]>.List # [ScaledMask];
}
def V_DIV_FMAS_F32 : DivFmas<F32, [GFX9<0x1e2>, GFX10<0x16f>, GFX11<0x237>]>;
def V_DIV_FMAS_F64 : DivFmas<F64, [GFX9<0x1e3>, GFX10<0x170>, GFX11<0x238>], [SlowRate]>;

// Conversions, named by the result and then the source.
def V_CVT_I32_F64 : VOP<B32, [F64], [GFX9<0x143>, GFX10<0x183>], [SlowRate]>;
def V_CVT_F64_I32 : FOP<F64, [B32], [GFX9<0x144>, GFX10<0x184>], [SlowRate]>;
def V_CVT_F32_I32 : FOP<F32, [B32], [GFX9<0x145>, GFX10<0x185>]>;
def V_CVT_F32_U32 : FOP<F32, [B32], [GFX9<0x146>, GFX10<0x186>]>;
def V_CVT_U32_F32 : VOP<B32, [F32], [GFX9<0x147>, GFX10<0x187>]>;
def V_CVT_I32_F32 : VOP<B32, [F32], [GFX9<0x148>, GFX10<0x188>]>;
def V_CVT_F16_F32 : FOP<F16, [F32], [GFX9<0x14a>, GFX10<0x18a>]>;
def V_CVT_F32_F16 : FOP<F32, [F16], [GFX9<0x14b>, GFX10<0x18b>]>;
def V_CVT_RPI_I32_F32 : VOP<B32, [F32], [GFX9<0x14c>, GFX10<0x18c>, GFX11<0x18c, "v_cvt_nearest_i32_f32">]>;
def V_CVT_FLR_I32_F32 : VOP<B32, [F32], [GFX9<0x14d>, GFX10<0x18d>, GFX11<0x18d, "v_cvt_floor_i32_f32">]>;
def V_CVT_OFF_F32_I4 : FOP<F32, [B32], [GFX9<0x14e>, GFX10<0x18e>]>;
def V_CVT_F32_F64 : FOP<F32, [F64], [GFX9<0x14f>, GFX10<0x18f>], [SlowRate]>;
def V_CVT_F64_F32 : FOP<F64, [F32], [GFX9<0x150>, GFX10<0x190>], [SlowRate]>;
def V_CVT_F32_UBYTE0 : FOP<F32, [B32], [GFX9<0x151>, GFX10<0x191>]>;
def V_CVT_F32_UBYTE1 : FOP<F32, [B32], [GFX9<0x152>, GFX10<0x192>]>;
def V_CVT_F32_UBYTE2 : FOP<F32, [B32], [GFX9<0x153>, GFX10<0x193>]>;
def V_CVT_F32_UBYTE3 : FOP<F32, [B32], [GFX9<0x154>, GFX10<0x194>]>;
def V_CVT_U32_F64 : VOP<B32, [F64], [GFX9<0x155>, GFX10<0x195>], [SlowRate]>;
def V_CVT_F64_U32 : FOP<F64, [B32], [GFX9<0x156>, GFX10<0x196>], [SlowRate]>;
def V_CVT_F16_U16 : FOP<F16, [B16], [GFX9<0x179>, GFX10<0x1d0>]>;
def V_CVT_F16_I16 : FOP<F16, [B16], [GFX9<0x17a>, GFX10<0x1d1>]>;
def V_CVT_U16_F16 : VOP<B16, [F16], [GFX9<0x17b>, GFX10<0x1d2>]>;
def V_CVT_I16_F16 : VOP<B16, [F16], [GFX9<0x17c>, GFX10<0x1d3>]>;
def V_CVT_NORM_I16_F16 : VOP<B16, [F16], [GFX9<0x18d>, GFX10<0x1e3>]>;
def V_CVT_NORM_U16_F16 : VOP<B16, [F16], [GFX9<0x18e>, GFX10<0x1e4>]>;
def V_CVT_F32_BF16 : VOP<F32, [B16], [GFX950<0x19b>], [NoSdwa]>;

// Conversions of two values into one register.
def V_CVT_PK_U8_F32 : VOP<B32, [F32, B32, B32], [GFX9<0x1dd>, GFX10<0x15e>, GFX11<0x226>]>;
def V_CVT_PKNORM_I16_F32 : VOP<B32, [F32, F32], [GFX9<0x294>, GFX10<0x368>, GFX11<0x321, "v_cvt_pk_norm_i16_f32">]>;
def V_CVT_PKNORM_U16_F32 : VOP<B32, [F32, F32], [GFX9<0x295>, GFX10<0x369>, GFX11<0x322, "v_cvt_pk_norm_u16_f32">]>;
def V_CVT_PKRTZ_F16_F32 : VOP<B32, [F32, F32], [GFX9<0x296>, GFX10<0x12f>, GFX11<0x12f, "v_cvt_pk_rtz_f16_f32">]>;
def V_CVT_PKNORM_I16_F16 : VOP<B32, [F16, F16], [GFX9<0x299>, GFX10<0x312>, GFX11<0x312, "v_cvt_pk_norm_i16_f16">], [SelectsHalves]>;
def V_CVT_PKNORM_U16_F16 : VOP<B32, [F16, F16], [GFX9<0x29a>, GFX10<0x313>, GFX11<0x313, "v_cvt_pk_norm_u16_f16">], [SelectsHalves]>;
def V_PACK_B32_F16 : VOP<B32, [F16, F16], [GFX9<0x2a0>, GFX10<0x311>], [SelectsHalves]>;
def V_CVT_PK_F16_F32 : VOP<B32, [F32, F32], [GFX950<0x267>]>;
def V_CVT_PK_BF16_F32 : VOP<B32, [F32, F32], [GFX950<0x268>]>;
def V_CVT_PK_I16_F32 : VOP<B32, [F32, F32], [GFX11<0x306>]>;
def V_CVT_PK_U16_F32 : VOP<B32, [F32, F32], [GFX11<0x307>]>;
