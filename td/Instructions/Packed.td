// Instructions on pairs of values, of mixed precision, and dot products.

def V_PK_MAD_I16 : PackedOp<V2B16, [V2B16, V2B16, V2B16], [GFX9<0x0>], [Commutes, Clamps]>;
def V_PK_MUL_LO_U16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x1>], [Commutes]>;
def V_PK_ADD_I16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x2>], [Commutes, Clamps]>;
def V_PK_SUB_I16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x3>], [Clamps]>;
def V_PK_LSHLREV_B16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x4>]>;
def V_PK_LSHRREV_B16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x5>]>;
def V_PK_ASHRREV_I16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x6>]>;
def V_PK_MAX_I16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x7>], [Commutes]>;
def V_PK_MIN_I16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0x8>], [Commutes]>;
def V_PK_MAD_U16 : PackedOp<V2B16, [V2B16, V2B16, V2B16], [GFX9<0x9>], [Commutes, Clamps]>;
def V_PK_ADD_U16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0xa>], [Commutes, Clamps]>;
def V_PK_SUB_U16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0xb>], [Clamps]>;
def V_PK_MAX_U16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0xc>], [Commutes]>;
def V_PK_MIN_U16 : PackedOp<V2B16, [V2B16, V2B16], [GFX9<0xd>], [Commutes]>;
def V_PK_FMA_F16 : PackedOp<V2F16, [V2F16, V2F16, V2F16], [GFX9<0xe>], [Commutes, Clamps]>;
def V_PK_ADD_F16 : PackedOp<V2F16, [V2F16, V2F16], [GFX9<0xf>], [Commutes, Clamps]>;
def V_PK_MUL_F16 : PackedOp<V2F16, [V2F16, V2F16], [GFX9<0x10>], [Commutes, Clamps]>;
def V_PK_MIN_F16 : PackedOp<V2F16, [V2F16, V2F16], [GFX9<0x11>, GFX12<0x1b, "v_pk_min_num_f16">], [Commutes, Clamps]>;
def V_PK_MAX_F16 : PackedOp<V2F16, [V2F16, V2F16], [GFX9<0x12>, GFX12<0x1c, "v_pk_max_num_f16">], [Commutes, Clamps]>;
def V_PK_MINIMUM3_F16 : PackedOp<V2F16, [V2F16, V2F16, V2F16], [GFX950<0x1b>], [Commutes, Clamps]>;
def V_PK_MAXIMUM3_F16 : PackedOp<V2F16, [V2F16, V2F16, V2F16], [GFX950<0x1c>], [Commutes, Clamps]>;
def V_PK_MINIMUM_F16 : PackedOp<V2F16, [V2F16, V2F16], [GFX12<0x1d>], [Commutes, Clamps]>;
def V_PK_MAXIMUM_F16 : PackedOp<V2F16, [V2F16, V2F16], [GFX12<0x1e>], [Commutes, Clamps]>;

// Pairs of registers.
def V2B32 : DataType<"V2F32", 2, [LoFromHi, HiFromLo]>;
def V_PK_FMA_F32 : PackedOp<V2F32, [V2F32, V2F32, V2F32], [GFX90A<0x30>], [Commutes, Clamps]>;
def V_PK_MUL_F32 : PackedOp<V2F32, [V2F32, V2F32], [GFX90A<0x31>], [Commutes, Clamps]>;
def V_PK_ADD_F32 : PackedOp<V2F32, [V2F32, V2F32], [GFX90A<0x32>], [Commutes, Clamps]>;
def V_PK_MOV_B32 : PackedOp<V2B32, [V2B32, V2B32], [GFX90A<0x33>]>;

// The `lo` and `hi` kinds round to a half and keep the rest of their result.
class Mix<DataType result, list<Operand> kept, list<At> numbers, list<Trait> traits = []>
    : Vector<Vop3pMix, [VectorResult<result>], VectorSources<[Mixed, Mixed, Mixed]>.List # kept,
             numbers, [Commutes, Clamps] # traits>;

let Needs = [MadMix] in {
  def V_MAD_MIX_F32 : Mix<F32, [], [GFX9<0x20>]>;
  def V_MAD_MIXLO_F16 : Mix<B32, [Keeps<B32>], [GFX9<0x21>]>;
  def V_MAD_MIXHI_F16 : Mix<B32, [Keeps<B32>], [GFX9<0x22>], [WritesPart]>;
}
let Needs = [FmaMix] in {
  def V_FMA_MIX_F32 : Mix<F32, [], [GFX9<0x20>]>;
  def V_FMA_MIXLO_F16 : Mix<B32, [Keeps<B32>], [GFX9<0x21>]>;
  def V_FMA_MIXHI_F16 : Mix<B32, [Keeps<B32>], [GFX9<0x22>], [WritesPart]>;
}

// Dot products take no halves of their sources. `Neg` on a source of the `iu`
// kinds says that its elements are signed.
def HalfPair : DataType<"V2F16", 1, [Neg, NegHi]>;
def Elements : DataType<"V2B16", 1>;
def BfloatPair : Dwords<1>; // Its inline constants are not those of any other type.
def MaybeSigned : DataType<"V2B16", 1, [Neg]>;

class Dot<DataType factors, DataType sum, list<At> numbers, list<Trait> traits = [Clamps]>
    : PackedOp<sum, [factors, factors, sum], numbers, [IsDot] # traits> {
  let Needs = [DotProducts];
}

def V_DOT2_F32_F16 : Dot<HalfPair, F32, [GFX906<0x23>, GFX10<0x13>]>;
def V_DOT2_I32_I16 : Dot<Elements, B32, [GFX906<0x26>, GFX10<0x14>, GFX11<Gone>]>;
def V_DOT2_U32_U16 : Dot<Elements, B32, [GFX906<0x27>, GFX10<0x15>, GFX11<Gone>]>;
def V_DOT4_I32_I8 : Dot<Elements, B32, [GFX906<0x28>, GFX10<0x16>, GFX11<Gone>]>;
def V_DOT4_U32_U8 : Dot<Elements, B32, [GFX906<0x29>, GFX10<0x17>]>;
def V_DOT8_I32_I4 : Dot<Elements, B32, [GFX906<0x2a>, GFX10<0x18>, GFX11<Gone>]>;
def V_DOT8_U32_U4 : Dot<Elements, B32, [GFX906<0x2b>, GFX10<0x19>]>;
def V_DOT2_F32_BF16 : Dot<BfloatPair, F32, [GFX950<0x1a>, GFX11<0x1a>]>;
def V_DOT4_I32_IU8 : Dot<MaybeSigned, B32, [GFX11<0x16>]>;
def V_DOT8_I32_IU4 : Dot<MaybeSigned, B32, [GFX11<0x18>]>;
def V_DOT4_F32_FP8_BF8 : Dot<Elements, F32, [GFX12<0x24>], []>;
def V_DOT4_F32_BF8_FP8 : Dot<Elements, F32, [GFX12<0x25>], []>;
def V_DOT4_F32_FP8_FP8 : Dot<Elements, F32, [GFX12<0x26>], []>;
def V_DOT4_F32_BF8_BF8 : Dot<Elements, F32, [GFX12<0x27>], []>;

// These round the sum to 16 bits.
def V_DOT2_F16_F16 : VOP<F16, [Dwords<1>, Dwords<1>, F16], [GFX11<0x266>], [IsDot]>;
def V_DOT2_BF16_BF16 : VOP<B16, [BfloatPair, BfloatPair, Dwords<1>], [GFX11<0x267>], [IsDot]>;

def : Variant<V_DOT2_F32_F16, "v_dot2c_f32_f16", VopAccumulateDot, [GFX908<0x137>, GFX10<0x102>, GFX11<0x102, "v_dot2acc_f32_f16">, GFX12<Gone>]>;
def : Variant<V_DOT4_I32_I8, "v_dot4c_i32_i8", VopAccumulateDot, [GFX908<0x139>, GFX10<0x10d>, GFX11<Gone>]>;
