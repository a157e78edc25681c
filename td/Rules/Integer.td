// Instructions for booleans and integers.

//===-- Lane masks ---------------------------------------------------------===//

def MaskMOV : ByWaveSize<S_MOV_B32, S_MOV_B64>;
def MaskNOT : ByWaveSize<S_NOT_B32, S_NOT_B64>;
def MaskAND : ByWaveSize<S_AND_B32, S_AND_B64>;
def MaskOR : ByWaveSize<S_OR_B32, S_OR_B64>;
def MaskXOR : ByWaveSize<S_XOR_B32, S_XOR_B64>;
def MaskANDN2 : ByWaveSize<S_ANDN2_B32, S_ANDN2_B64>;
def MaskORN2 : ByWaveSize<S_ORN2_B32, S_ORN2_B64>;
def MaskNAND : ByWaveSize<S_NAND_B32, S_NAND_B64>;
def MaskNOR : ByWaveSize<S_NOR_B32, S_NOR_B64>;
def MaskXNOR : ByWaveSize<S_XNOR_B32, S_XNOR_B64>;
def MaskCSELECT : ByWaveSize<S_CSELECT_B32, S_CSELECT_B64>;

def : Rule<(not_i1 $a), (MaskNOT $a)>;
def : Rule<(and_i1 $a, $b), (MaskAND $a, $b)>;
def : Rule<(or_i1 $a, $b), (MaskOR $a, $b)>;
def : Rule<(xor_i1 $a, $b), (MaskXOR $a, $b)>;
def : Rule<(and_i1 $a, (Shared (not_i1 $b))), (MaskANDN2 $a, $b)>;
def : Rule<(or_i1 $a, (Shared (not_i1 $b))), (MaskORN2 $a, $b)>;
def : Rule<(not_i1 (and_i1 $a, $b)), (MaskNAND $a, $b)>;
def : Rule<(not_i1 (or_i1 $a, $b)), (MaskNOR $a, $b)>;
def : Rule<(not_i1 (xor_i1 $a, $b)), (MaskXNOR $a, $b)>;

foreach ballot = [ballot_i32, ballot_i64] in {
  def : Rule<(ballot $c), (MaskAND $c, EXEC)>;
  def : Rule<(ballot compared:$c), (Then $c)>;
  def : Rule<(ballot 1), (MaskMOV EXEC)>, Priority<1>;
}
def : Rule<(lanes_in_i32 $mask), (S_MOV_B32 $mask)>, Provided<[Wave32]>;
def : Rule<(lanes_in_i64 $mask), (S_MOV_B64 $mask)>, Except<[Wave32]>;
def : Rule<(lanes_in_i64 $mask), (S_MOV_B32 (Lo $mask))>, Provided<[Wave32]>;

def : OnVectors<(select_i32 $c, $a, $b), (V_CNDMASK_B32 $b, $a, $c)>;
def : OnScalars<(select_i32 $c, $a, $b), (Then (IntoScc $c), (S_CSELECT_B32 $a, $b))>;

//===-- Comparisons --------------------------------------------------------===//

multiclass ScalarComparison<Operation op, Instruction compare> {
  def : SetsScc<(op $a, $b), (compare $a, $b)>;
  def : OnScalars<(op $a, $b), (Then (compare $a, $b), (MaskCSELECT -1, 0))>;
}

multiclass Comparison<string name, string opposite, Instruction narrow, Instruction wide, Instruction onScalars> {
  foreach type = [i32, i64] in {
    defvar compare = !if(!eq(type, i32), narrow, wide);
    def : OnVectorsAs<Typed<name, type>.Op, compare>;
    def : OnVectors<(not_i1 (Typed<opposite, type>.Op $a, $b)), (compare $a, $b)>;
  }
  // As a mask, this costs one instruction where the scalar unit takes two.
  def : Rule<(Typed<name, i32>.Op scalar:$a, Between<-16, 64>:$b), (narrow $a, $b)>;
  defm : ScalarComparison<Typed<name, i32>.Op, onScalars>;
}
defm : Comparison<"eq", "ne", V_CMP_EQ_U32, V_CMP_EQ_U64, S_CMP_EQ_U32>;
defm : Comparison<"ne", "eq", V_CMP_NE_U32, V_CMP_NE_U64, S_CMP_LG_U32>;
defm : Comparison<"ult", "uge", V_CMP_LT_U32, V_CMP_LT_U64, S_CMP_LT_U32>;
defm : Comparison<"ule", "ugt", V_CMP_LE_U32, V_CMP_LE_U64, S_CMP_LE_U32>;
defm : Comparison<"ugt", "ule", V_CMP_GT_U32, V_CMP_GT_U64, S_CMP_GT_U32>;
defm : Comparison<"uge", "ult", V_CMP_GE_U32, V_CMP_GE_U64, S_CMP_GE_U32>;
defm : Comparison<"slt", "sge", V_CMP_LT_I32, V_CMP_LT_I64, S_CMP_LT_I32>;
defm : Comparison<"sle", "sgt", V_CMP_LE_I32, V_CMP_LE_I64, S_CMP_LE_I32>;
defm : Comparison<"sgt", "sle", V_CMP_GT_I32, V_CMP_GT_I64, S_CMP_GT_I32>;
defm : Comparison<"sge", "slt", V_CMP_GE_I32, V_CMP_GE_I64, S_CMP_GE_I32>;
defm : ScalarComparison<eq_i64, S_CMP_EQ_U64>;
defm : ScalarComparison<ne_i64, S_CMP_LG_U64>;
// The borrow of a subtraction compares without the vector unit.
defvar Borrow = (Then (S_SUB_U32 (Lo $a), (Lo $b)), (S_SUBB_U32 (Hi $a), (Hi $b)));
foreach less = [(ult_i64 $a, $b), (ugt_i64 $b, $a)] in {
  def : SetsScc<less, Borrow>;
  def : OnScalars<less, (Then Borrow, (MaskCSELECT -1, 0))>;
}
def : SetsScc<(ne_i32 (and_i32 $a, $b), 0), (S_AND_B32 $a, $b)>;
def : SetsScc<(eq_i32 (and_i32 $a, pow2:$k), 0), (S_BITCMP0_B32 $a, (cttz_i32 $k))>;
def : SetsScc<(ne_i32 (and_i32 $a, pow2:$k), 0), (S_BITCMP1_B32 $a, (cttz_i32 $k))>;

//===-- One instruction on either unit -------------------------------------===//

multiclass OnBoth<Operation op, Instruction onScalars, Instruction onVectors> {
  def : OnScalarsAs<op, onScalars>;
  def : OnVectorsAs<op, onVectors>;
}
defm : OnBoth<add_i32, S_ADD_I32, V_ADD_U32>;
defm : OnBoth<sub_i32, S_SUB_I32, V_SUB_U32>;
defm : OnBoth<mul_i32, S_MUL_I32, V_MUL_LO_U32>;
defm : OnBoth<umulh_i32, S_MUL_HI_U32, V_MUL_HI_U32>;
defm : OnBoth<smulh_i32, S_MUL_HI_I32, V_MUL_HI_I32>;
defm : OnBoth<and_i32, S_AND_B32, V_AND_B32>;
defm : OnBoth<or_i32, S_OR_B32, V_OR_B32>;
defm : OnBoth<xor_i32, S_XOR_B32, V_XOR_B32>;
defm : OnBoth<umin_i32, S_MIN_U32, V_MIN_U32>;
defm : OnBoth<umax_i32, S_MAX_U32, V_MAX_U32>;
defm : OnBoth<smin_i32, S_MIN_I32, V_MIN_I32>;
defm : OnBoth<smax_i32, S_MAX_I32, V_MAX_I32>;
defm : OnBoth<bitreverse_i32, S_BREV_B32, V_BFREV_B32>;
defm : OnBoth<first_high, S_FLBIT_I32_B32, V_FFBH_U32>;
defm : OnBoth<first_low, S_FF1_I32_B32, V_FFBL_B32>;

multiclass Shift<Operation op, Instruction onScalars, Instruction reversed> {
  def : OnScalarsAs<op, onScalars>;
  def : OnVectors<(op $a, $n), (reversed $n, $a)>;
}
defm : Shift<shl_i32, S_LSHL_B32, V_LSHLREV_B32>;
defm : Shift<lshr_i32, S_LSHR_B32, V_LSHRREV_B32>;
defm : Shift<ashr_i32, S_ASHR_I32, V_ASHRREV_I32>;
defm : Shift<shl_i64, S_LSHL_B64, V_LSHLREV_B64>;
defm : Shift<lshr_i64, S_LSHR_B64, V_LSHRREV_B64>;
defm : Shift<ashr_i64, S_ASHR_I64, V_ASHRREV_I64>;

//===-- The scalar unit ----------------------------------------------------===//

def : OnScalarsAs<abs_i32, S_ABS_I32>;
def : OnScalarsAs<ctpop_i32, S_BCNT1_I32_B32>;
def : OnScalarsAs<pack, S_PACK_LL_B32_B16>;
def : OnScalars<(pack_bytes $a, $b), (S_OR_B32 (S_AND_B32 $a, 0xff), (S_LSHL_B32 $b, 8))>;
def : OnScalars<(ubfe $a, $k, $w), (S_BFE_U32 $a, (pack $k, $w))>;
def : OnScalars<(sbfe $a, $k, $w), (S_BFE_I32 $a, (pack $k, $w))>;
def : OnScalars<(fshr_i32 $a, $b, $n), (Lo (S_LSHR_B64 (Tuple $b, $a), (S_AND_B32 $n, 31)))>;
def : OnScalars<(fshr_i32 $a, $b, amount:$k), (S_OR_B32 (S_LSHR_B32 $b, $k), (S_LSHL_B32 $a, (sub_i32 32, $k)))>;
def : OnScalars<(and_i32 $a, (xor_i32 $b, -1)), (S_ANDN2_B32 $a, $b)>;
def : OnScalars<(or_i32 $a, (xor_i32 $b, -1)), (S_ORN2_B32 $a, $b)>;
defvar ShiftsAndAdds = [S_LSHL1_ADD_U32, S_LSHL2_ADD_U32, S_LSHL3_ADD_U32, S_LSHL4_ADD_U32];
foreach i = !range(ShiftsAndAdds) in
  def : OnScalars<(add_i32 (shl_i32 $a, !add(i, 1)), $b), (ShiftsAndAdds[i] $a, $b)>;

def : OnScalars<(select_i32 $c, (add_i32 $a, 1), $a), (Then (IntoScc $c), (S_ADDC_U32 $a, 0))>;
def : OnScalars<(add_i64 $a, $b), (Tuple (S_ADD_U32 (Lo $a), (Lo $b)), (S_ADDC_U32 (Hi $a), (Hi $b)))>;
def : OnScalars<(sub_i64 $a, $b), (Tuple (S_SUB_U32 (Lo $a), (Lo $b)), (S_SUBB_U32 (Hi $a), (Hi $b)))>;
def : OnScalars<(umul_wide $a, $b), (Tuple (S_MUL_I32 $a, $b), (S_MUL_HI_U32 $a, $b))>;
def : OnScalars<(smul_wide $a, $b), (Tuple (S_MUL_I32 $a, $b), (S_MUL_HI_I32 $a, $b))>;

//===-- The vector unit ----------------------------------------------------===//

def : OnVectorsAs<ubfe, V_BFE_U32>;
// Merged loads leave such fields after the rewrites have run, as for bfloat.
def : OnVectors<(shl_i32 (Shared (and_i32 $a, 0xffff)), 16), (V_LSHLREV_B32 16, $a)>;
def : OnVectors<(shl_i32 (Shared (ubfe $a, imm:$k, imm:$w)), amount:$n),
                (V_AND_B32 (shl_i32 (add_i32 (shl_i32 1, $w), -1), $k), $a)>, Where<(eq_i32 $k, $n)>;
def : OnVectorsAs<sbfe, V_BFE_I32>;
def : OnVectorsAs<fshr_i32, V_ALIGNBIT_B32>;
def : OnVectors<(abs_i32 $a), (V_MAX_I32 $a, (V_SUB_U32 0, $a))>;
def : OnVectors<(ctpop_i32 $a), (V_BCNT_U32_B32 $a, 0)>;
def : OnVectors<(xor_i32 $a, -1), (V_NOT_B32 $a)>, Priority<1>;
def : OnVectors<(uadd_sat_i32 $a, $b), (Clamp (V_ADD_U32 $a, $b))>;
def : OnVectors<(usub_sat_i32 $a, $b), (Clamp (V_SUB_U32 $a, $b))>;
def : OnVectors<(sadd_sat_i32 $a, $b), (Clamp (V_ADD_I32 $a, $b))>;
def : OnVectors<(ssub_sat_i32 $a, $b), (Clamp (V_SUB_I32 $a, $b))>;

// Each byte of a selector picks one of the second source's (0 to 3), one of the
// first's (4 to 7), or zero (12).
def : OnVectors<(bswap_i32 $a), (V_PERM_B32 0, $a, 0x00010203)>;
def : OnVectors<(pack_bytes $a, $b), (V_PERM_B32 $b, $a, 0x0c0c0400)>;
def : OnVectors<(pack $a, $b), (V_PERM_B32 $b, $a, 0x05040100)>;
def : OnVectors<(pack HighZeros<16>:$a, $b), (V_LSHL_OR_B32 $b, 16, $a)>;
def : OnVectors<(pack (Shared (lshr_i32 $a, 16)), $b), (V_ALIGNBIT_B32 $b, $a, 16)>, Priority<1>;
def : OnVectors<(pack $a, (Shared (lshr_i32 $b, 16))), (V_PERM_B32 $b, $a, 0x07060100)>, Fallback;
def : OnVectors<(pack (Shared (lshr_i32 $a, 16)), (Shared (lshr_i32 $b, 16))), (V_PERM_B32 $b, $a, 0x07060302)>,
      Priority<1>;

// Two operations in one instruction.
def : OnVectors<(add_i32 (add_i32 $a, scalar:$b), scalar:$c), (V_ADD_U32 (S_ADD_I32 $b, $c), $a)>,
      Except<[Gfx10]>, Priority<6>;
def : OnVectors<(add_i32 (shl_i32 $a, $n), $c), (V_LSHL_ADD_U32 $a, $n, $c)>, Priority<3>;
def : OnVectors<(add_i32 (add_i32 $a, $b), $c), (V_ADD3_U32 $a, $b, $c)>, Priority<2>;
def : OnVectors<(add_i32 (xor_i32 $a, $b), $c), (V_XAD_U32 $a, $b, $c)>, Fallback;
def : OnVectors<(add_i32 (ctpop_i32 $a), $c), (V_BCNT_U32_B32 $a, $c)>, Priority<1>;
def : OnVectors<(add_i32 (select_i32 $c, 1, 0), $a), (V_ADDC_CO_U32 0, $a, $c)>, Priority<8>;
def : OnVectors<(add_i32 (select_i32 $c, 1, 0), (add_i32 $a, $b)), (V_ADDC_CO_U32 $b, $a, $c)>, Priority<9>;
def : OnVectors<(select_i32 $c, (add_i32 divergent:$a, 1), $a), (V_ADDC_CO_U32 0, $a, $c)>;
def : OnVectors<(sub_i32 $a, (select_i32 $c, 1, 0)), (V_SUBB_CO_U32 $a, 0, $c)>;
def : OnVectors<(add_i32 (select_i32 $c, -1, 0), $a), (V_SUBB_CO_U32 $a, 0, $c)>, Priority<7>;
def : OnVectors<(shl_i32 (add_i32 $a, $b), $n), (V_ADD_LSHL_U32 $a, $b, $n)>;
def : OnVectors<(or_i32 (or_i32 $a, $b), $c), (V_OR3_B32 $a, $b, $c)>, Fallback;
def : OnVectors<(or_i32 (shl_i32 $a, $n), $c), (V_LSHL_OR_B32 $a, $n, $c)>, Priority<2>;
def : OnVectors<(or_i32 (and_i32 $a, $b), $c), (V_AND_OR_B32 $a, $b, $c)>, Priority<1>;
def : OnVectors<(xor_i32 (xor_i32 $a, $b), $c), (V_XOR3_B32 $a, $b, $c)>;
def : OnVectors<(xor_i32 (xor_i32 $a, $b), -1), (V_XNOR_B32 $a, $b)>;
def : OnVectors<(umin_i32 (umin_i32 $a, $b), $c), (V_MIN3_U32 $a, $b, $c)>;
def : OnVectors<(umax_i32 (umax_i32 $a, $b), $c), (V_MAX3_U32 $a, $b, $c)>;
def : OnVectors<(smin_i32 (smin_i32 $a, $b), $c), (V_MIN3_I32 $a, $b, $c)>;
def : OnVectors<(smax_i32 (smax_i32 $a, $b), $c), (V_MAX3_I32 $a, $b, $c)>;
def : OnVectors<(smin_i32 (smax_i32 $a, imm:$j), imm:$k), (V_MED3_I32 $a, $j, $k)>, Where<(sle_i32 $j, $k)>;
def : OnVectors<(umin_i32 (umax_i32 $a, imm:$j), imm:$k), (V_MED3_U32 $a, $j, $k)>, Where<(ule_i32 $j, $k)>;

def : OnVectors<(smin_i32 (smax_i32 $a, 0), non_negative:$b), (V_MED3_I32 $a, 0, $b)>, Priority<1>;
def : OnVectors<(smin_i32 (smax_i32 $a, $b), $c), (V_MAXMIN_I32 $a, $b, $c)>, Fallback;
def : OnVectors<(smax_i32 (smin_i32 $a, $b), $c), (V_MINMAX_I32 $a, $b, $c)>, Fallback;
def : OnVectors<(umin_i32 (umax_i32 $a, $b), $c), (V_MAXMIN_U32 $a, $b, $c)>, Fallback;
def : OnVectors<(umax_i32 (umin_i32 $a, $b), $c), (V_MINMAX_U32 $a, $b, $c)>, Fallback;

// The bits of $a where $m is set, and of $b elsewhere.
def : OnVectors<(xor_i32 (and_i32 (Shared (xor_i32 $a, $b)), $m), $b), (V_BFI_B32 $m, $a, $b)>, Priority<2>;
def : OnVectors<(add_i32 (xor_i32 (and_i32 (Shared (xor_i32 $a, $b)), $m), $b), $c),
                (V_ADD_U32 $c, (V_BFI_B32 $m, $a, $b))>, Priority<10>;
def : OnVectors<(add_i32 (xor_i32 (and_i32 (Shared (xor_i32 $a, $b)), $m), $b), (add_i32 $c, $d)),
                (V_ADD3_U32 $c, $d, (V_BFI_B32 $m, $a, $b))>, Priority<11>;
def : OnVectors<(or_i32 (and_i32 $a, $m), (and_i32 (Shared (xor_i32 $m, -1)), $b)), (V_BFI_B32 $m, $a, $b)>,
      Priority<5>;
def : OnVectors<(or_i32 (and_i32 $a, imm:$m), (and_i32 $b, imm:$n)), (V_BFI_B32 $m, $a, $b)>,
      Where<(eq_i32 (xor_i32 $m, $n), -1)>, Priority<4>;
def : OnVectors<(and_i32 (Shared (xor_i32 $m, -1)), $b), (V_BFI_B32 $m, 0, $b)>;
def : OnVectors<(or_i32 (Shared (xor_i32 $m, -1)), $a), (V_BFI_B32 $m, $a, -1)>, Priority<3>;

// Products of 24 bits run at full rate.
def u24 : HighZeros<8>;
def i24 : SignCopies<9>;
def : OnVectors<(mul_i32 u24:$a, u24:$b), (V_MUL_U32_U24 $a, $b)>;
def : OnVectors<(mul_i32 i24:$a, i24:$b), (V_MUL_I32_I24 $a, $b)>, Fallback;
def : OnVectors<(add_i32 (mul_i32 u24:$a, u24:$b), $c), (V_MAD_U32_U24 $a, $b, $c)>, Priority<5>;
def : OnVectors<(add_i32 (mul_i32 i24:$a, i24:$b), $c), (V_MAD_I32_I24 $a, $b, $c)>, Priority<4>;
// The high half of the addend does not reach the low half of the sum.
def : OnVectors<(add_i32 (mul_i32 divergent:$a, $b), divergent:$c), (Lo (V_MAD_U64_U32 $a, $b, (Tuple $c, Omitted)))>,
      Priority<-2>;

multiclass WithCarry<Operation op, Instruction low, Instruction high> {
  defvar first = (low (Lo $a), (Lo $b));
  def : OnVectors<(op $a, $b), (Tuple first, (high (Hi $a), (Hi $b), (Second first)))>, Fallback;
}
defm : WithCarry<add_i64, V_ADD_CO_U32, V_ADDC_CO_U32>;
defm : WithCarry<sub_i64, V_SUB_CO_U32, V_SUBB_CO_U32>;

def : OnVectors<(add_i64 $a, $b), (V_LSHL_ADD_U64 $a, 0, $b)>;
def : OnVectors<(add_i64 (shl_i64 $a, Between<1, 4>:$k), $b), (V_LSHL_ADD_U64 $a, $k, $b)>, Priority<2>;

multiclass WideProduct<Operation op, Instruction multiplyAdd, Instruction high> {
  def : OnVectors<(op $a, $b), (multiplyAdd $a, $b, 0)>;
  def : OnVectors<(add_i64 (op $a, $b), $c), (multiplyAdd $a, $b, $c)>;
  def : OnVectors<(add_i64 (Shared (op divergent:$a, imm:$b)), $c), (multiplyAdd $a, $b, $c)>, Priority<1>;
  def : OnVectors<(lo (op $a, $b)), (V_MUL_LO_U32 $a, $b)>;
  def : OnVectors<(hi (op $a, $b)), (high $a, $b)>;
}
defm : WideProduct<umul_wide, V_MAD_U64_U32, V_MUL_HI_U32>;
defm : WideProduct<smul_wide, V_MAD_I64_I32, V_MUL_HI_I32>;

def : OnVectors<(add_i64 (pair divergent:$a, (ashr_i32 $a, 31)), $b), (V_MAD_I64_I32 $a, 1, $b)>,
      Except<[Gfx940]>, Priority<-1>;

// Only one half is wanted.
def : OnVectors<(lo (add_i64 $a, $b)), (V_ADD_U32 (Lo $a), (Lo $b))>;
def : OnScalars<(lo (add_i64 $a, $b)), (S_ADD_I32 (Lo $a), (Lo $b))>;
def : OnVectors<(lo (sub_i64 $a, $b)), (V_SUB_U32 (Lo $a), (Lo $b))>;
def : OnScalars<(lo (sub_i64 $a, $b)), (S_SUB_I32 (Lo $a), (Lo $b))>;
def : OnVectors<(lo (lshr_i64 $a, amount:$k)), (V_ALIGNBIT_B32 (Hi $a), (Lo $a), $k)>;
