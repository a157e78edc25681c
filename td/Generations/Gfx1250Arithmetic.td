// What gfx125x adds to the vector unit, apart from matrix products.

//===-- Integers -----------------------------------------------------------===//

def V_ADD_NC_U64 : VOP<B64, [B64, B64], [GFX1250<0x128>], [Commutes]>;
def V_SUB_NC_U64 : VOP<B64, [B64, B64], [GFX1250<0x129>]>;
def : OnVectorsAs<add_i64, V_ADD_NC_U64>, Priority<1>;
def : OnVectorsAs<sub_i64, V_SUB_NC_U64>;

// The sum of the first two sources, and then the extreme of that and the third.
foreach i = 0...3 in {
  defvar kind = ["MAX_I", "MAX_U", "MIN_I", "MIN_U"][i];
  def V_ADD_#kind#32 : VOP<B32, [B32, B32, B32], [GFX1250<!add(0x25e, i)>], [Clamps]>;
  def V_PK_ADD_#kind#16 : PackedOp<V2B16, [V2B16, V2B16, V2B16], [GFX1250<!add(!if(!lt(i, 2), 0x14, 0x2b), i)>], [Clamps]>;
}
foreach instruction = !instances<Instruction>("^V_(PK_)?ADD_M(AX|IN)_") in {
  defvar name = !tolower(!cast<string>(instruction));
  def name#"" : Operation<Words<1>, [Words<1>, Words<1>, Words<1>, i1], IntrinsicOf<instruction>.Name>;
  defm : Saturating<!cast<Operation>(name), (instruction $a, $b, $c)>;
}

def bitop3_i16 : Direct<"llvm.amdgcn.bitop3", i16, [i16, i16, i16, i32], V_BITOP3_B32>;

def V_SAT_PK4_I4_I8 : VOP<B16, [B32], [GFX1250<0x1f3>]>;
def V_SAT_PK4_U4_U8 : VOP<B16, [B32], [GFX1250<0x1f4>]>;

// Sixteen indices of four bits, in the last source, each pick an entry of a table.
class LooksUp<int result, list<int> table, int number>
    : Vector<Vop, [VectorResult<Dwords<result>>],
             [InVgpr<Src0, Dwords<table[0]>>, InVgpr<Src1, Dwords<table[1]>>, InVgpr<Src2, Dwords<2>>],
             [GFX1250<number>], [EarlyClobber]>;
def V_PERM_PK16_B4_U4 : LooksUp<2, [1, 1], 0x23f>;
def V_PERM_PK16_B6_U4 : LooksUp<3, [1, 2], 0x242>;
def V_PERM_PK16_B8_U4 : LooksUp<4, [2, 2], 0x243>;

//===-- Transcendentals ----------------------------------------------------===//

def V_TANH_F32 : FOP<F32, [F32], [GFX1250<0x19e>], [Transcendental]>;
def V_TANH_F16 : FOP<F16, [F16], [GFX1250<0x19f>], [Transcendental]>;
defm tanh : FloatIntrinsic<"tanh", 1, [V_TANH_F16, V_TANH_F32]>;

// Inline constants are those of halves, so the source is a register.
multiclass OfBfloat<string intrinsic, int number> {
  def "" : Vector<Vop, [VectorResult<B16>], [Operand<Src0, B16, [Vgpr, Sgpr]>], [GFX1250<number>], [Transcendental]> {
    let Reads = [UsesExec, UsesMode];
  }
  def intrinsic#_estimate_bf16 : Direct<"llvm.amdgcn." # intrinsic, bf16, [bf16], !cast<Instruction>(NAME)>;
}
defm V_TANH_BF16 : OfBfloat<"tanh", 0x1ca>;
defm V_RCP_BF16 : OfBfloat<"rcp", 0x1f9>;
defm V_SQRT_BF16 : OfBfloat<"sqrt", 0x1fa>;
defm V_RSQ_BF16 : OfBfloat<"rsq", 0x1fb>;
defm V_LOG_BF16 : OfBfloat<"log", 0x1fc>;
defm V_EXP_BF16 : OfBfloat<"exp2", 0x1fd>;
defm V_SIN_BF16 : OfBfloat<"sin", 0x1fe>;
defm V_COS_BF16 : OfBfloat<"cos", 0x1ff>;

//===-- Lanes --------------------------------------------------------------===//

def : Renumber<Gfx1250, V_PERMLANE16_SWAP_B32, 0x1c9>;
def VOP1_SwapRows_Gfx1250 : ShortEncoding<VopSwapRows, Vop1Head # [AnySource<Src0, 0>]>, InVop1 {
  let When = [Gfx1250];
}

// Moves within groups of as many lanes as the last source says.
foreach i = 0...3 in {
  defvar way = ["bcast", "up", "down", "xor"][i];
  def V_PERMLANE_#!toupper(way)#_B32 : Vector<Vop, [VectorResult<B32>], [InVgpr<Src0, B32>] # UniformSelectors,
                                              [GFX1250<!add(0x270, i)>], [CrossesLanes, IsPermlane]>;
  def permlane_#way : Direct<"llvm.amdgcn.permlane." # way, i32, [i32, i32, i32],
                             !cast<Instruction>("V_PERMLANE_" # !toupper(way) # "_B32"), WholeWave>;
}
def V_PERMLANE_IDX_GEN_B32 : Vector<Vop, [VectorResult<B32>], [InVgpr<Src0, B32>, UniformSelectors[0]],
                                    [GFX1250<0x314>], [CrossesLanes, IsPermlane]>;
def permlane_indices : Direct<"llvm.amdgcn.permlane.idx.gen", i32, [i32, i32], V_PERMLANE_IDX_GEN_B32, WholeWave>;

//===-- Conversions --------------------------------------------------------===//

// Neither of its two encodings has a suffix.
def VopBare : Family;
def VOP1_Bare : Encoding<VopBare, 4, Vop1Head # [Code<Src0, 0, 9, [LowVgpr, Sgpr]>]>, InVop1 { let IsGeneral = false; }
def VOP3_Bare : Vop3With<VopBare, []>;

foreach i = [0, 1] in {
  defvar F8 = ["FP8", "BF8"][i];
  def V_CVT_F16_#F8 : VOP<F16, [B32], [GFX1250<!add(0x1f7, i)>]>;
  def V_CVT_PK_F16_#F8 : Vector<VopBare, [VectorResult<B32>], [Operand<Src0, B16, [Vgpr, Sgpr]>], [GFX1250<!add(0x1f5, i)>]>;
  def V_CVT_PK_#F8#_F16 : Vector<Vop, [VectorResult<B16>], [Operand<Src0, B32, [Vgpr, Sgpr]>], [GFX1250<!add(0x372, i)>]>;
  def V_CVT_SR_#F8#_F16 : Vector<VopIntoByte, [VectorResult<B32>], VectorSources<[F16, B32]>.List # [Keeps<B32>],
                                 [GFX1250<!add(0x374, i)>], [WritesPart]>;
}
def V_CVT_SR_PK_BF16_F32 : VOP<B32, [F32, F32, B32], [GFX1250<0x36e>]>;
def V_CVT_SR_PK_F16_F32 : VOP<B32, [F32, F32, B32], [GFX1250<0x370>]>;

// With the bit that otherwise clamps, three conversions are of a format with five bits of
// exponent, three of fraction and no sign.
defvar AsE5m3 = [Const<15, 1, 1>, Word<"clamp">];
def FromE5m3 : Family;
def PairToE5m3 : Family;
def ToE5m3 : Family;
def VOP3_FromE5m3 : Vop3With<FromE5m3, AsE5m3>;
def VOP3_PairToE5m3 : Vop3With<PairToE5m3, [Bit<HighHalf, 14, "op_sel:[0,0,1]">] # AsE5m3>;
def VOP3_ToE5m3 : Vop3With<ToE5m3, [Flags<ByteSelect, 13, UnlessZero<"byte_sel:{}">>] # AsE5m3>;
def V_CVT_F32_FP8_E5M3 : Vector<FromE5m3, [VectorResult<F32>], VectorSources<[B32]>.List,
                                [GFX1250<0x1ec, "v_cvt_f32_fp8_e64">]>;
def V_CVT_PK_FP8_F32_E5M3 : IntoPart<PairToE5m3, F32, [GFX1250<0x369, "v_cvt_pk_fp8_f32">]>;
def V_CVT_SR_FP8_F32_E5M3 : IntoPart<ToE5m3, B32, [GFX1250<0x36b, "v_cvt_sr_fp8_f32">]>;

multiclass WidensByte<ValueType result, Instruction instruction> {
  def "" : Operation<result, [i32, i32], IntrinsicOf<instruction>.Name>;
  def : OnVectors<(!cast<Operation>(NAME) $a, 0), (instruction $a)>;
  def : OnVectors<(!cast<Operation>(NAME) $a, Between<1, 3>:$byte), (instruction (V_LSHRREV_B32 (shl_i32 $byte, 3), $a))>;
}
defm fp8_to_f16 : WidensByte<f16, V_CVT_F16_FP8>;
defm bf8_to_f16 : WidensByte<f16, V_CVT_F16_BF8>;
defm e5m3_to_f32 : WidensByte<f32, V_CVT_F32_FP8_E5M3>;
defm f16_to_fp8 : NarrowsAtRandom<f16, V_CVT_SR_FP8_F16>;
defm f16_to_bf8 : NarrowsAtRandom<f16, V_CVT_SR_BF8_F16>;
defm f32_to_e5m3 : NarrowsAtRandom<f32, V_CVT_SR_FP8_F32_E5M3>;
defm pair_to_e5m3 : NarrowsPair<V_CVT_PK_FP8_F32_E5M3>;

// `Imm` says from which lanes and bytes of the second source the scales come.
def VopScales : Family;
def VOP3_Scales : Vop3With<VopScales, [Unsigned<Imm, 11, 4, UnlessZero<"scale_sel:{}">>]>;

// Eight values of 8 or 4 bits, or sixteen of 6, in so many dwords. The numbers are those of
// widening, of narrowing and of narrowing at random, each for F16, BF16 and F32.
class SmallBlock<int count, int dwords, list<int> widen, list<int> narrow, list<int> atRandom> {
  int Count = count;
  int Size = dwords;
  list<list<int>> Numbers = [widen, narrow, atRandom];
}
def BlockOfFP8 : SmallBlock<8, 2, [0x2a8, 0x2a9, 0x2aa], [0x2c4, 0x2b4, 0x2c3], [0x2bf, 0x2c0, 0x298]>;
def BlockOfBF8 : SmallBlock<8, 2, [0x2ab, 0x2ac, 0x2ad], [0x2c6, 0x2b5, 0x2c5], [0x2c1, 0x2c2, 0x299]>;
def BlockOfFP4 : SmallBlock<8, 1, [0x29f, 0x2a0, 0x2a1], [0x2b3, 0x2b8, 0x2b0], [0x2b9, 0x2bc, 0x297]>;
def BlockOfFP6 : SmallBlock<16, 3, [0x2c7, 0x2c8, 0x2c9], [0x2cf, 0x2d1, 0x2cd], [0x2d5, 0x2d7, 0x2d3]>;
def BlockOfBF6 : SmallBlock<16, 3, [0x2ca, 0x2cb, 0x2cc], [0x2d0, 0x2d2, 0x2ce], [0x2d6, 0x2d8, 0x2d4]>;

foreach block = !instances<SmallBlock>() in
  foreach i = 0...2 in {
    defvar count = block.Count;
    defvar small = !substr(!cast<string>(block), 7);
    defvar wide = ["F16", "BF16", "F32"][i];
    defvar size = !if(!eq(i, 2), block.Count, !srl(block.Count, 1));
    def V_CVT_SCALE_PK#count#_#wide#_#small : Vector<VopScales, [VectorResult<Dwords<size>>],
        [InVgpr<Src0, Dwords<block.Size>>, InVgpr<Src1, B32>, Bitfield<Imm>], [GFX1250<block.Numbers[0][i]>],
        [EarlyClobber, CrossesLanes]>;
    def V_CVT_SCALEF32_PK#count#_#small#_#wide : Vector<Vop, [VectorResult<Dwords<block.Size>>],
        ScaledSources<[size]>.List, [GFX1250<block.Numbers[1][i]>], [EarlyClobber]>;
    def V_CVT_SCALEF32_SR_PK#count#_#small#_#wide : Vector<Vop, [VectorResult<Dwords<block.Size>>],
        ScaledSources<[size, 1]>.List, [GFX1250<block.Numbers[2][i]>], [EarlyClobber]>;
  }

// These intrinsics have the name of an instruction, and its operands in their order.
foreach instruction = !instances<Instruction>("^V_(SAT_PK4|PERM_PK16|CVT_PK_(F16_..8|..8_F16)$|CVT_SR_PK_B?F16|" #
                                              "CVT_SCALE(F32)?_(SR_)?PK(8|16)_)") in
  def !tolower(!cast<string>(instruction))
      : Direct<IntrinsicOf<instruction>.Name, Words<instruction.Results[0].Type.Size>, IntrinsicOf<instruction>.Arguments,
               instruction, !if(!eq(instruction.Encodings, VopScales), WholeWave, []<Property>)>;

//===-- Dual issue ---------------------------------------------------------===//

// A longer encoding has three sources, their signs and any two results, but no literal (CDNA5 ISA 7.8.1).
def LongDualX : Family;
def LongDualY : Family;
multiclass LongHalves<Family family, string slot, list<Part> head, int first, int signs, int second> {
  defvar start = head # [Code<Src0, first, 9, [Vgpr, Sgpr, Inline]>, VgprSource<Src1, second>,
                         Has<Src0, Neg, signs>, Has<Src1, Neg, !add(signs, 1)>];
  let Slot = slot, IsGeneral = false, Origin = 0 in {
    def _Accumulate : Encoding<family, 12, start # [Same<Src2, Dst, Vgpr>]> { let Last = 0; }
    def _Plain : Encoding<family, 12, start # [
        VgprSource<Src2, !add(second, 8)>, Has<Src2, Neg, !add(signs, 2)>,
        Code<MaskIn, !add(second, 8), 8, [Sgpr]>]> { let First = 1; }
  }
}
defm VOPD3_X : LongHalves<LongDualX, "X", [Const<24, 8, 0xcf>, Op<18, 6>, Code<Dst, 64, 8, [Vgpr]>], 0, 41, 48>;
defm VOPD3_Y : LongHalves<LongDualY, "Y", [Op<12, 6>, Code<Dst, 88, 8, [Vgpr]>], 32, 44, 72>;

multiclass HalfIn<list<Family> families, Instruction of, string name, int number> {
  foreach family = families in
    def : SecondHalfOnly<of, name, [GFX1250<number>]> { let Encodings = family; }
}
defvar LongDuals = [LongDualX, LongDualY];
defm : HalfIn<LongDuals, V_FMA_F32, "fmac_f32", 0>;
defm : HalfIn<LongDuals, V_MUL_F32, "mul_f32", 3>;
defm : HalfIn<LongDuals, V_ADD_F32, "add_f32", 4>;
defm : HalfIn<LongDuals, V_SUB_F32, "sub_f32", 5>;
defm : HalfIn<LongDuals, V_SUBREV_F32, "subrev_f32", 6>;
defm : HalfIn<LongDuals, V_MUL_LEGACY_F32, "mul_dx9_zero_f32", 7>;
defm : HalfIn<LongDuals, V_MOV_B32, "mov_b32", 8>;
defm : HalfIn<LongDuals, V_CNDMASK_B32, "cndmask_b32", 9>;
defm : HalfIn<LongDuals, V_MAX_F32, "max_num_f32", 10>;
defm : HalfIn<LongDuals, V_MIN_F32, "min_num_f32", 11>;
defm : HalfIn<LongDuals, V_ADD_U32, "add_nc_u32", 16>;
defm : HalfIn<LongDuals, V_LSHLREV_B32, "lshlrev_b32", 17>;
defm : HalfIn<LongDuals, V_FMA_F32, "fma_f32", 19>;
defm : HalfIn<LongDuals # [DualY], V_SUB_U32, "sub_nc_u32", 20>;
defm : HalfIn<LongDuals # [DualY], V_LSHRREV_B32, "lshrrev_b32", 21>;
defm : HalfIn<LongDuals # [DualY], V_ASHRREV_I32, "ashrrev_i32", 22>;
defm : HalfIn<[LongDualY, DualY], V_MAX_I32, "max_i32", 23>;
defm : HalfIn<[LongDualY, DualY], V_MIN_I32, "min_i32", 24>;

def LongDualAddends : DifferentBanks<"each of four banks has one port for the third sources", [Src2], 4>,
                      Provided<[Gfx1250]>, Source<"CDNA5 ISA 7.8.1">;
