// Instructions for floating point. The selector itself folds `fneg` and `fabs`
// into the operands that can take them.

foreach type = [f16, f32, f64] in {
  defvar fneg = Typed<"fneg", type>.Op;
  defvar fabs = Typed<"fabs", type>.Op;
  def : Rewrite<(fneg (fneg $a)), (Then $a)>;
  def : Rewrite<(fabs (fneg $a)), (fabs $a)>;
}

// Each list of instructions is in this order.
defvar FloatTypes = [f16, f32, f64];

multiclass FloatArithmetic<string name, list<Instruction> instructions> {
  foreach i = !range(instructions) in
    def : OnVectorsAs<Typed<name, FloatTypes[i]>.Op, instructions[i]>;
}
defm : FloatArithmetic<"fadd", [V_ADD_F16, V_ADD_F32, V_ADD_F64]>;
defm : FloatArithmetic<"fmul", [V_MUL_F16, V_MUL_F32, V_MUL_F64]>;
defm : FloatArithmetic<"fma", [V_FMA_F16, V_FMA_F32, V_FMA_F64]>;
defm : FloatArithmetic<"fmin", [V_MIN_F16, V_MIN_F32, V_MIN_F64]>;
defm : FloatArithmetic<"fmax", [V_MAX_F16, V_MAX_F32, V_MAX_F64]>;
defm : FloatArithmetic<"floor", [V_FLOOR_F16, V_FLOOR_F32, V_FLOOR_F64]>;
defm : FloatArithmetic<"ceil", [V_CEIL_F16, V_CEIL_F32, V_CEIL_F64]>;
defm : FloatArithmetic<"trunc", [V_TRUNC_F16, V_TRUNC_F32, V_TRUNC_F64]>;
defm : FloatArithmetic<"rint", [V_RNDNE_F16, V_RNDNE_F32, V_RNDNE_F64]>;
defm : FloatArithmetic<"is_class", [V_CMP_CLASS_F16, V_CMP_CLASS_F32, V_CMP_CLASS_F64]>;
def : OnVectors<(fneg_f16 (fmul_f16 $a, $b)), (V_MUL_F16 (Neg $a), $b)>;
def : OnVectors<(fneg_f32 (fmul_f32 $a, $b)), (V_MUL_F32 (Neg $a), $b)>;
def : OnVectors<(fneg_f64 (fmul_f64 $a, $b)), (V_MUL_F64 (Neg $a), $b)>;

multiclass FloatComparison<string name, string opposite, list<Instruction> instructions> {
  foreach i = !range(instructions) in {
    defvar compare = instructions[i];
    def : OnVectorsAs<Typed<name, FloatTypes[i]>.Op, compare>;
    def : OnVectors<(not_i1 (Typed<opposite, FloatTypes[i]>.Op $a, $b)), (compare $a, $b)>;
  }
}
defm : FloatComparison<"oeq", "une", [V_CMP_EQ_F16, V_CMP_EQ_F32, V_CMP_EQ_F64]>;
defm : FloatComparison<"ogt", "ule", [V_CMP_GT_F16, V_CMP_GT_F32, V_CMP_GT_F64]>;
defm : FloatComparison<"oge", "ult", [V_CMP_GE_F16, V_CMP_GE_F32, V_CMP_GE_F64]>;
defm : FloatComparison<"olt", "uge", [V_CMP_LT_F16, V_CMP_LT_F32, V_CMP_LT_F64]>;
defm : FloatComparison<"ole", "ugt", [V_CMP_LE_F16, V_CMP_LE_F32, V_CMP_LE_F64]>;
defm : FloatComparison<"one", "ueq", [V_CMP_LG_F16, V_CMP_LG_F32, V_CMP_LG_F64]>;
defm : FloatComparison<"ord", "uno", [V_CMP_O_F16, V_CMP_O_F32, V_CMP_O_F64]>;
defm : FloatComparison<"uno", "ord", [V_CMP_U_F16, V_CMP_U_F32, V_CMP_U_F64]>;
defm : FloatComparison<"ueq", "one", [V_CMP_NLG_F16, V_CMP_NLG_F32, V_CMP_NLG_F64]>;
defm : FloatComparison<"ugt", "ole", [V_CMP_NLE_F16, V_CMP_NLE_F32, V_CMP_NLE_F64]>;
defm : FloatComparison<"uge", "olt", [V_CMP_NLT_F16, V_CMP_NLT_F32, V_CMP_NLT_F64]>;
defm : FloatComparison<"ult", "oge", [V_CMP_NGE_F16, V_CMP_NGE_F32, V_CMP_NGE_F64]>;
defm : FloatComparison<"ule", "ogt", [V_CMP_NGT_F16, V_CMP_NGT_F32, V_CMP_NGT_F64]>;
defm : FloatComparison<"une", "oeq", [V_CMP_NEQ_F16, V_CMP_NEQ_F32, V_CMP_NEQ_F64]>;

// Outside IEEE mode, v_max lets a signalling NaN through.
multiclass Canonicalize<Operation op, Instruction max, Instruction mul, FloatConstant one> {
  def : OnVectors<(op $a), (max $a, $a)>, Provided<[SurelyIeeeMode]>, Except<[Gfx8]>;
  def : OnVectors<(op $a), (mul one, $a)>, Except<[SurelyIeeeMode, Gfx8]>;
}
defm : Canonicalize<canonicalize_f16, V_MAX_F16, V_MUL_F16, AsHalf<"1">>;
defm : Canonicalize<canonicalize_f32, V_MAX_F32, V_MUL_F32, AsFloat<"1">>;
defm : Canonicalize<canonicalize_f64, V_MAX_F64, V_MUL_F64, AsDouble<"1">>;

def : OnVectorsAs<fsub_f16, V_SUB_F16>;
def : OnVectorsAs<fsub_f32, V_SUB_F32>;
def : OnVectors<(fsub_f64 $a, $b), (V_ADD_F64 $a, (Neg $b))>;
def : OnVectorsAs<ldexp_f32, V_LDEXP_F32>;
def : OnVectorsAs<ldexp_f64, V_LDEXP_F64>;
def : OnVectorsAs<sqrt_f16, V_SQRT_F16>;
def : OnVectors<(fmin_f32 (fmin_f32 $a, $b), $c), (V_MIN3_F32 $a, $b, $c)>;
def : OnVectors<(fmax_f32 (fmax_f32 $a, $b), $c), (V_MAX3_F32 $a, $b, $c)>;
def : OnVectors<(fmin_f32 (fmax_f32 $a, $b), $c), (V_MAXMIN_F32 $a, $b, $c)>, Fallback;
def : OnVectors<(fmax_f32 (fmin_f32 $a, $b), $c), (V_MINMAX_F32 $a, $b, $c)>, Fallback;

// Where NaN propagates by itself.
defm : FloatArithmetic<"minimum", [V_MINIMUM_F16, V_MINIMUM_F32, V_MINIMUM_F64]>;
defm : FloatArithmetic<"maximum", [V_MAXIMUM_F16, V_MAXIMUM_F32, V_MAXIMUM_F64]>;
multiclass OfThree<Operation op, Instruction instruction> {
  def : OnVectors<(op (op $a, $b), $c), (instruction $a, $b, $c)>;
  def : OnVectors<(op $a, $b), (instruction $a, $b, $b)>, Except<[Gfx12]>, Fallback;
}
defm : OfThree<minimum_f32, V_MINIMUM3_F32>;
defm : OfThree<maximum_f32, V_MAXIMUM3_F32>;

//===-- The scalar unit ----------------------------------------------------===//

def : OnScalarsAs<fadd_f32, S_ADD_F32>;
def : OnScalarsAs<fsub_f32, S_SUB_F32>;
def : OnScalarsAs<fmul_f32, S_MUL_F32>;
def : OnScalarsAs<fma_f32, S_FMAC_F32>;
def : OnScalars<(Contract (fadd_f32 (Contract (fmul_f32 $a, $b)), $c)), (S_FMAC_F32 $a, $b, $c)>;
def : OnScalarsAs<floor_f32, S_FLOOR_F32>;
def : OnScalarsAs<ceil_f32, S_CEIL_F32>;
def : OnScalarsAs<trunc_f32, S_TRUNC_F32>;
def : OnScalarsAs<rint_f32, S_RNDNE_F32>;
def : OnScalarsAs<i32_to_f32, S_CVT_F32_I32>;
def : OnScalarsAs<u32_to_f32, S_CVT_F32_U32>;
def : OnScalarsAs<f32_to_i32, S_CVT_I32_F32>;
def : OnScalarsAs<f32_to_u32, S_CVT_U32_F32>;

//===-- Signs --------------------------------------------------------------===//

multiclass SignBit<ValueType type, int sign> {
  def : OnVectors<(Typed<"fneg", type>.Op $a), (V_XOR_B32 sign, $a)>;
  def : OnScalars<(Typed<"fneg", type>.Op $a), (S_XOR_B32 $a, sign)>;
  def : OnVectors<(Typed<"fabs", type>.Op $a), (V_AND_B32 !sub(sign, 1), $a)>;
  def : OnScalars<(Typed<"fabs", type>.Op $a), (S_AND_B32 $a, !sub(sign, 1))>;
  def : OnVectors<(Typed<"copysign", type>.Op $a, $b), (V_BFI_B32 !sub(sign, 1), $a, $b)>;
}
defm : SignBit<f16, 0x8000>;
defm : SignBit<f32, 0x80000000>;
def : OnVectors<(fneg_f64 $a), (Tuple (Lo $a), (V_XOR_B32 0x80000000, (Hi $a)))>;
def : OnScalars<(fneg_f64 $a), (Tuple (Lo $a), (S_XOR_B32 (Hi $a), 0x80000000))>;
def : OnVectors<(fabs_f64 $a), (Tuple (Lo $a), (V_AND_B32 0x7fffffff, (Hi $a)))>;
def : OnScalars<(fabs_f64 $a), (Tuple (Lo $a), (S_AND_B32 (Hi $a), 0x7fffffff))>;
def : Rewrite<(copysign_f64 $a, $b), (pair (lo $a), (copysign_f32 (hi $a), (hi $b)))>;
// A half of a double is as good as a float to the modifiers of a selection.
foreach name = ["fneg", "fabs"] in {
  def : Rewrite<(lo (Typed<name, f64>.Op $a)), (lo $a)>;
  def : Rewrite<(hi (Typed<name, f64>.Op $a)), (Typed<name, f32>.Op (hi $a))>;
}

//===-- Multiply-add -------------------------------------------------------===//

multiclass Contractions<ValueType type, Instruction fused, list<Condition> conditions = []> {
  defvar product = (Contract (Typed<"fmul", type>.Op $a, $b));
  defvar packed = !or(!eq(type, v2f16), !eq(type, v2f32));
  defvar minusA = !if(packed, (NegHi (Neg $a)), (Neg $a));
  defvar minusC = !if(packed, (NegHi (Neg $c)), (Neg $c));
  let When = conditions in {
    def : OnVectors<(Contract (Typed<"fadd", type>.Op product, $c)), (fused $a, $b, $c)>;
    def : OnVectors<(Contract (Typed<"fsub", type>.Op product, $c)), (fused $a, $b, minusC)>;
    def : OnVectors<(Contract (Typed<"fsub", type>.Op $c, product)), (fused minusA, $b, $c)>, Fallback;
    def : Rewrite<(Typed<"fmuladd", type>.Op $a, $b, $c), (Typed<"fma", type>.Op $a, $b, $c)>;
  }
}
defm : Contractions<f16, V_FMA_F16>;
defm : Contractions<f32, V_FMA_F32, [FastFma]>;
defm : Contractions<f64, V_FMA_F64>;
defm : Contractions<v2f16, V_PK_FMA_F16>;
defm : Contractions<v2f32, V_PK_FMA_F32, [PackedSingles]>;

// The selector folds the widening of halves into the operands.
multiclass MixedFactors<dag widened, int rank> {
  def : OnVectors<(fma_f32 widened:$a, $b, $c), (V_FMA_MIX_F32 $a, $b, $c)>;
  def : OnVectors<(Contract (fadd_f32 (Contract (fmul_f32 widened:$a, $b)), $c)), (V_FMA_MIX_F32 $a, $b, $c)>, Priority<rank>;
}
defvar Widened = (f16_to_f32 $half);
defm : MixedFactors<Widened, 3>;
// A widening that is shared is better done once where plain multiply-adds easily issue in pairs.
defm : MixedFactors<(Shared Widened), 2>, Except<[Gfx115]>;
def : OnVectors<(fma_f32 $b, $c, Widened:$a), (V_FMA_MIX_F32 $b, $c, $a)>, Fallback;
def : OnVectors<(Contract (fadd_f32 (Contract (fmul_f32 $b, $c)), Widened:$a)), (V_FMA_MIX_F32 $b, $c, $a)>, Priority<1>;

// This multiply-add rounds twice, as the two operations do, but flushes.
def : Rewrite<(fmuladd_f32 $a, $b, $c), (fadd_f32 (fmul_f32 $a, $b), $c)>;
let Unless = [KeepsF32Denormals] in {
  def : OnVectors<(fadd_f32 (fmul_f32 $a, $b), $c), (V_MAD_F32 $a, $b, $c)>, Priority<-2>;
  def : OnVectors<(fsub_f32 (fmul_f32 $a, $b), $c), (V_MAD_F32 $a, $b, (Neg $c))>, Priority<-2>;
  def : OnVectors<(fsub_f32 $c, (fmul_f32 $a, $b)), (V_MAD_F32 (Neg $a), $b, $c)>, Priority<-3>;
}

multiclass PackedArithmetic<ValueType type, Instruction add, Instruction mul, Instruction fma> {
  def : OnVectorsAs<Typed<"fadd", type>.Op, add>;
  def : OnVectors<(Typed<"fsub", type>.Op $a, $b), (add $a, (NegHi (Neg $b)))>;
  def : OnVectorsAs<Typed<"fmul", type>.Op, mul>;
  def : OnVectorsAs<Typed<"fma", type>.Op, fma>;
}
defm : PackedArithmetic<v2f16, V_PK_ADD_F16, V_PK_MUL_F16, V_PK_FMA_F16>;
defm : PackedArithmetic<v2f32, V_PK_ADD_F32, V_PK_MUL_F32, V_PK_FMA_F32>, Provided<[PackedSingles]>;

// Only one of the two elements is wanted.
multiclass OneElement<Operation half, dag a, dag b, dag c> {
  def : OnVectors<(half (fadd_v2f32 $a, $b)), (V_ADD_F32 a, b)>;
  def : OnVectors<(half (fsub_v2f32 $a, $b)), (V_SUB_F32 a, b)>;
  def : OnVectors<(half (fmul_v2f32 $a, $b)), (V_MUL_F32 a, b)>;
  def : OnVectors<(half (fma_v2f32 $a, $b, $c)), (V_FMA_F32 a, b, c)>;
}
let When = [Gfx90a, PackedSingles] in {
  defm : OneElement<lo, (Lo $a), (Lo $b), (Lo $c)>;
  defm : OneElement<hi, (Hi $a), (Hi $b), (Hi $c)>;
}

//===-- Conversions --------------------------------------------------------===//

def : OnVectorsAs<f16_to_f32, V_CVT_F32_F16>;
// Here the conversion cannot select a half. Times one, plus minus zero, changes no value.
def : OnVectors<(f16_to_f32 (lshr_i32 $a, 16)), (V_FMA_MIX_F32 (Half (LoFromHi $a)), AsFloat<"1">, (Neg 0))>,
      Provided<[Gfx12]>, Except<[MaySetRounding]>;
def : OnVectorsAs<f32_to_f16, V_CVT_F16_F32>;
def : OnVectors<(pack (f32_to_f16 $a), (f32_to_f16 $b)), (V_CVT_PK_F16_F32 $a, $b)>, Priority<2>;
// Times one, plus minus zero, rounds straight into the high half.
def : OnVectors<(pack (f32_to_f16 $a), (f32_to_f16 $b)),
                (V_FMA_MIXHI_F16 $b, AsFloat<"1">, (Neg 0), (V_CVT_F16_F32 $a))>,
      Except<[MaySetRounding, Gfx950]>, Fallback;
// A float holds any 16-bit integer, so there is only one rounding.
def : Rewrite<(f32_to_f16 (i32_to_f32 SignCopies<17>:$a)), (i16_to_f16 $a)>;
def : Rewrite<(f32_to_f16 (u32_to_f32 HighZeros<16>:$a)), (u16_to_f16 $a)>;
def : Rewrite<(i16_to_f16 (sbfe $a, 0, 16)), (i16_to_f16 $a)>;
def : Rewrite<(u16_to_f16 (and_i32 $a, 0xffff)), (u16_to_f16 $a)>;
def : OnVectorsAs<i16_to_f16, V_CVT_F16_I16>;
def : OnVectorsAs<u16_to_f16, V_CVT_F16_U16>;
def : OnVectorsAs<f32_to_f64, V_CVT_F64_F32>;
def : OnVectorsAs<f64_to_f32, V_CVT_F32_F64>;
def : OnVectorsAs<i32_to_f32, V_CVT_F32_I32>;
def : OnVectorsAs<f32_to_i32, V_CVT_I32_F32>;
def : OnVectorsAs<u32_to_f32, V_CVT_F32_U32>;
def : OnVectorsAs<f32_to_u32, V_CVT_U32_F32>;
def : OnVectorsAs<i32_to_f64, V_CVT_F64_I32>;
def : OnVectorsAs<f64_to_i32, V_CVT_I32_F64>;
def : OnVectorsAs<u32_to_f64, V_CVT_F64_U32>;
def : OnVectorsAs<f64_to_u32, V_CVT_U32_F64>;
def : OnVectors<(u32_to_f32 (and_i32 $a, 0xff)), (V_CVT_F32_UBYTE0 $a)>;
def : OnVectors<(u32_to_f32 (ubfe $a, 8, 8)), (V_CVT_F32_UBYTE1 $a)>;
def : OnVectors<(u32_to_f32 (ubfe $a, 16, 8)), (V_CVT_F32_UBYTE2 $a)>;
def : OnVectors<(u32_to_f32 (lshr_i32 $a, 24)), (V_CVT_F32_UBYTE3 $a)>;
