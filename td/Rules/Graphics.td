// What shaders use: interpolation, modes of the lanes, and output modifiers.

//===-- Interpolation ------------------------------------------------------===//

defvar AttributeChannel = (add_i32 (shl_i32 $attribute, 2), $channel);
class OfPrimitive<dag instruction> { dag Value = (Then (Into<M0> $primitive), instruction); }
class Interpolation<string name, ValueType result, list<ValueType> arguments>
    : Operation<result, arguments, "llvm.amdgcn.interp." # name, [AlwaysDivergent]>;

def interp_mov : Interpolation<"mov", f32, [i32, i32, i32, i32]>;
def interp_p1 : Interpolation<"p1", f32, [f32, i32, i32, i32]>;
def interp_p2 : Interpolation<"p2", f32, [f32, f32, i32, i32, i32]>;
def : OnVectors<(interp_mov imm:$which, imm:$channel, imm:$attribute, $primitive),
                OfPrimitive<(V_INTERP_MOV_F32 $which, AttributeChannel)>.Value>;
def : OnVectors<(interp_p1 $i, imm:$channel, imm:$attribute, $primitive),
                OfPrimitive<(V_INTERP_P1_F32 $i, AttributeChannel)>.Value>;
def : OnVectors<(interp_p2 $first, $j, imm:$channel, imm:$attribute, $primitive),
                OfPrimitive<(V_INTERP_P2_F32 $j, AttributeChannel, $first)>.Value>;

def interp_p1_f16 : Interpolation<"p1.f16", f32, [f32, i32, i32, i1, i32]>;
def interp_p2_f16 : Interpolation<"p2.f16", f16, [f32, f32, i32, i32, i1, i32]>;

// These two must run with 16-bit values rounded toward zero (LLVM's SIModeRegister.cpp).
defvar HalfRounding = !or(1, !shl(2, 6), !shl(1, 11)); // Bits 2 and 3 of the mode.
multiclass TowardZero<dag pattern, dag instructions> {
  defvar set = (S_SETREG_IMM32_B32 HalfRounding, 3);
  defvar old = (S_GETREG_B32 HalfRounding);
  def : OnVectors<pattern, OfPrimitive<(Then set, instructions, (S_SETREG_IMM32_B32 HalfRounding, 0),
                                             instructions)>.Value>, Except<[MaySetRounding]>;
  def : OnVectors<pattern, OfPrimitive<(Then old, set, instructions, (S_SETREG_B32 HalfRounding, old),
                                             instructions)>.Value>, Provided<[MaySetRounding]>;
}
class OfHalf<bit high, dag instruction> { dag Value = !if(high, (HighHalf instruction), instruction); }
foreach high = [0, 1] in {
  defvar p1 = (interp_p1_f16 $i, imm:$channel, imm:$attribute, high, $primitive);
  defvar first = OfHalf<high, (V_INTERP_P1LL_F16 $i, AttributeChannel)>.Value;
  defm : TowardZero<p1, first>;
  defm : TowardZero<(interp_p2_f16 $first, $j, imm:$channel, imm:$attribute, high, $primitive),
                    OfHalf<high, (V_INTERP_P2_F16 $j, AttributeChannel, $first)>.Value>;
  defm : TowardZero<(interp_p2_f16 p1, $j, imm:$channel, imm:$attribute, high, $primitive),
                    OfHalf<high, (V_INTERP_P2_F16 $j, AttributeChannel, first)>.Value>;
}

// These two write all the lanes of a quad that has an active one.
def param_load : Operation<f32, [i32, i32, i32], "llvm.amdgcn.lds.param.load", [Unshared, AlwaysDivergent, PlansLanes]>;
def direct_load : Operation<Words<1>, [i32], "llvm.amdgcn.lds.direct.load", [Unshared, AlwaysDivergent, PlansLanes]>;
def : OnVectors<(param_load imm:$channel, imm:$attribute, $primitive),
                OfPrimitive<(LDS_PARAM_LOAD AttributeChannel)>.Value>;
def : OnVectors<(direct_load $primitive), OfPrimitive<(LDS_DIRECT_LOAD)>.Value>;

def interp_p10 : Interpolation<"inreg.p10", f32, [f32, f32, f32]>;
def interp_p20 : Interpolation<"inreg.p2", f32, [f32, f32, f32]>;
def : OnVectorsAs<interp_p10, V_INTERP_P10_F32>;
def : OnVectorsAs<interp_p20, V_INTERP_P2_F32_INREG>;

multiclass HalfInterpolation<string first, string second, Instruction one, Instruction two> {
  def _p10 : Interpolation<first, f32, [f32, f32, f32, i1]>;
  def _p20 : Interpolation<second, f16, [f32, f32, f32, i1]>;
  defvar p10 = !cast<Operation>(NAME # "_p10");
  defvar p20 = !cast<Operation>(NAME # "_p20");
  def : OnVectors<(p10 $p, $i, $p0, 0), (one $p, $i, $p0)>;
  def : OnVectors<(p10 $p, $i, $p0, 1), (one (LoFromHi $p), $i, (LoFromHi $p0))>;
  def : OnVectors<(p20 $p, $j, $sum, 0), (two $p, $j, $sum)>;
  def : OnVectors<(p20 $p, $j, $sum, 1), (two (LoFromHi $p), $j, $sum)>;
}
defm interp_half : HalfInterpolation<"inreg.p10.f16", "inreg.p2.f16", V_INTERP_P10_F16_F32, V_INTERP_P2_F16_F32>;
defm interp_rtz : HalfInterpolation<"p10.rtz.f16", "p2.rtz.f16", V_INTERP_P10_RTZ_F16_F32, V_INTERP_P2_RTZ_F16_F32>;

//===-- Lanes --------------------------------------------------------------===//

// The lanes with which a shader starts: a mask, or a count at a bit of an input.
def start_mask : Operation<void, [i64], "", [Builtin, Effect, PlansLanes]>;
def start_count : Operation<void, [i32, i32], "", [Builtin, Effect, PlansLanes]>;
// The lanes whose argument is false end, or go on as helpers.
def kill : Operation<void, [i1], "llvm.amdgcn.kill", [Builtin, Effect, PlansLanes]>;
def demote : Operation<void, [i1], "llvm.amdgcn.wqm.demote", [Builtin, Effect, PlansLanes]>;
def is_live : Operation<i1, [], "", [Builtin, Unshared, AlwaysDivergent, PlansLanes]> {
  let From = ["llvm.amdgcn.ps.live", "llvm.amdgcn.live.mask"];
}

// A copy of a value that is also computed:
class InMode<list<string> names> : Operation<i32, [i32], "", [Builtin, Unshared, PerWord, PlansLanes]> {
  let From = !foreach(name, names, "llvm.amdgcn." # name);
}
def with_helpers : InMode<["wqm"]>;                // in helper lanes;
def with_any_helpers : InMode<["softwqm"]>;        // in helper lanes, if anything else is;
def in_whole_quads : InMode<["strict.wqm"]>;       // in all the lanes of each quad with an active one;
def in_whole_wave : InMode<["wwm", "strict.wwm"]>; // in all lanes.
def set_inactive : Operation<i32, [i32, i32], "", [Builtin, Unshared, AlwaysDivergent, PerWord, PlansLanes]> {
  let From = ["llvm.amdgcn.set.inactive", "llvm.amdgcn.set.inactive.chain.arg"];
}

def MaskWQM : ByWaveSize<S_WQM_B32, S_WQM_B64>;
def quad_vote : Operation<i1, [i1], "llvm.amdgcn.wqm.vote", [Unshared, AlwaysDivergent]>;
def : Rule<(quad_vote $c), (MaskWQM (MaskAND $c, EXEC))>;

def shuffle : Operation<i32, [i32, i32], "llvm.amdgcn.wave.shuffle", AcrossLanes>;
defvar ShuffleAddress = (shl_i32 $lane, 2);
defvar FromOwnHalf = (ds_bpermute ShuffleAddress, $a);
def : Rewrite<(shuffle $a, $lane), FromOwnHalf>, Except<[HalfWavePermutes]>;
def : Rewrite<(shuffle $a, $lane), FromOwnHalf>, Provided<[HalfWavePermutes, Wave32]>;
// A value from the other half passes through a lane of this one, which may be inactive.
def : Rewrite<(shuffle $a, $lane),
              (select_i32 (eq_i32 (and_i32 (xor_i32 $lane, (mbcnt_lo -1, 0)), 32), 0), FromOwnHalf,
                          (in_whole_wave (ds_bpermute (set_inactive ShuffleAddress, 0),
                                                      (permlane64 (set_inactive $a, 0)))))>,
      Provided<[HalfWavePermutes]>, Except<[Wave32]>;

//===-- Output modifiers ---------------------------------------------------===//

// Into [0, 1], and NaN to 0.
def saturate_f32 : Operation<f32, [f32], "", [Quiet]>;
def : OnVectors<(saturate_f32 $a), (Clamp (V_MAX_F32 $a, $a))>;

defvar FloatOne = AsFloat<"1">;
let When = [ClampsNaNToZero], Unless = [IeeeMode] in {
  def : Rewrite<(fmed3_f32 $a, 0, FloatOne), (saturate_f32 $a)>;
  def : Rewrite<(fmed3_f32 0, FloatOne, $a), (saturate_f32 $a)>;
  def : Rewrite<(fmin_f32 (fmax_f32 $a, 0), FloatOne), (saturate_f32 $a)>;
}

def : Rewrite<(fmed3_f32 quiet:$a, 0, FloatOne), (saturate_f32 $a)>, Provided<[ClampsNaNToZero, IeeeMode]>;

// Scaling ignores the sign of zero, and works only while denormals are flushed.
multiclass OutputModifiers<dag pattern, dag instruction, list<Condition> unflushed = []> {
  def : OnVectors<(saturate_f32 pattern), (Clamp instruction)>;
  let Unless = [IeeeMode, KeepsF32Denormals] # unflushed in {
    def : OnVectors<(NoSignedZeros (fmul_f32 pattern, AsFloat<"2">)), (Mul2 instruction)>;
    def : OnVectors<(NoSignedZeros (fmul_f32 pattern, AsFloat<"4">)), (Mul4 instruction)>;
    def : OnVectors<(NoSignedZeros (fmul_f32 pattern, AsFloat<"0.5">)), (Div2 instruction)>;
  }
}
defm : OutputModifiers<(fadd_f32 $a, $b), (V_ADD_F32 $a, $b)>;
defm : OutputModifiers<(fsub_f32 $a, $b), (V_SUB_F32 $a, $b)>;
defm : OutputModifiers<(fmul_f32 $a, $b), (V_MUL_F32 $a, $b)>;
defm : OutputModifiers<(fmin_f32 $a, $b), (V_MIN_F32 $a, $b), [Gfx8]>;
defm : OutputModifiers<(fmax_f32 $a, $b), (V_MAX_F32 $a, $b), [Gfx8]>;
defm : OutputModifiers<(rcp_f32 $a), (V_RCP_F32 $a)>;
defm : OutputModifiers<(rsq_f32 $a), (V_RSQ_F32 $a)>;
defm : OutputModifiers<(sqrt_estimate_f32 $a), (V_SQRT_F32 $a)>;
defm : OutputModifiers<(exp2_estimate_f32 $a), (V_EXP_F32 $a)>;
defm : OutputModifiers<(log2_estimate_f32 $a), (V_LOG_F32 $a)>;
defm : OutputModifiers<(sin_turns_f32 $a), (V_SIN_F32 $a)>;
defm : OutputModifiers<(cos_turns_f32 $a), (V_COS_F32 $a)>;
defm : OutputModifiers<(fract_f32 $a), (V_FRACT_F32 $a)>;
defm : OutputModifiers<(fma_f32 $a, $b, $c), (V_FMA_F32 $a, $b, $c)>;
def : OnVectors<(saturate_f32 (fadd_f32 (fmul_f32 $a, $b), $c)), (Clamp (V_MAD_F32 $a, $b, $c))>,
      Except<[KeepsF32Denormals]>;
