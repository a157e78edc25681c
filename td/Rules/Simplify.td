// Rewrites of booleans and integers into fewer or narrower operations.

//===-- Booleans -----------------------------------------------------------===//

def : Rewrite<(not_i1 (not_i1 $a)), (Then $a)>;
def : Rewrite<(xor_i1 $a, 1), (not_i1 $a)>;
def : Rewrite<(xor_i1 $a, 0), (Then $a)>;
def : Rewrite<(and_i1 $a, 1), (Then $a)>;
def : Rewrite<(and_i1 $a, 0), (Then 0)>;
def : Rewrite<(or_i1 $a, 1), (Then 1)>;
def : Rewrite<(or_i1 $a, 0), (Then $a)>;
def : Rewrite<(select_i1 $c, $a, $b), (or_i1 (and_i1 $c, $a), (and_i1 (not_i1 $c), $b))>;
def : Rewrite<(select_i1 $c, 1, $b), (or_i1 $c, $b)>;
def : Rewrite<(select_i1 $c, $a, 1), (or_i1 (not_i1 $c), $a)>, Fallback;

def : Rewrite<(select_i32 1, $a, $b), (Then $a)>, Priority<2>;
def : Rewrite<(select_i32 0, $a, $b), (Then $b)>, Priority<2>;
def : Rewrite<(select_i32 $c, $a, $a), (Then $a)>, Priority<1>;
def : Rewrite<(select_i32 (not_i1 $c), $a, $b), (select_i32 $c, $b, $a)>;
def : Rewrite<(ne_i32 (select_i32 $c, 1, 0), 0), (Then $c)>;
def : Rewrite<(eq_i32 (select_i32 $c, 1, 0), 0), (not_i1 $c)>;
def : Rewrite<(ashr_i32 (select_i32 $c, -1, 0), 31), (select_i32 $c, -1, 0)>;
def : Rewrite<(eq_i32 $a, $a), (Then 1)>;
// A shift that comes last can join a packing, as after rounding to bfloat.
def : Rewrite<(select_i32 $c, Between<0, 0xffff>:$k, (lshr_i32 $a, 16)),
              (lshr_i32 (select_i32 $c, (shl_i32 $k, 16), $a), 16)>, Fallback;

//===-- Dwords -------------------------------------------------------------===//

foreach op = [add_i32, add_i64, or_i32, xor_i32, shl_i32, lshr_i32, ashr_i32,
              shl_i64, lshr_i64, ashr_i64] in
  def : Rewrite<(op $a, 0), (Then $a)>, Priority<2>;
foreach op = [add_i32, add_i64, and_i32, or_i32, xor_i32] in
  def : Rewrite<(op (op $a, imm:$j), imm:$k), (op $a, (op $j, $k))>, Priority<1>;
foreach op = [and_i32, or_i32, umin_i32, umax_i32, smin_i32, smax_i32] in
  def : Rewrite<(op $a, $a), (Then $a)>;
def : Rewrite<(or_i32 $a, -1), (Then -1)>;

foreach type = [i32, i64] in {
  defvar add = Typed<"add", type>.Op;
  defvar sub = Typed<"sub", type>.Op;
  defvar mul = Typed<"mul", type>.Op;
  def : Rewrite<(sub $a, imm:$k), (add $a, (sub 0, $k))>;
  def : Rewrite<(mul $a, 0), (Then 0)>, Priority<1>;
  def : Rewrite<(mul $a, -1), (sub 0, $a)>, Priority<1>;
  def : Rewrite<(mul $a, pow2:$k), (Typed<"shl", type>.Op $a, (Typed<"cttz", type>.Op $k))>, Priority<1>;
}
def : Rewrite<(add_i32 $a, (sub_i32 0, $b)), (sub_i32 $a, $b)>;
def : Rewrite<(mul_i32 (mul_i32 $a, imm:$j), imm:$k), (mul_i32 $a, (mul_i32 $j, $k))>, Priority<2>;

def amount : Between<1, 31>;
def non_negative : HighZeros<1>;

foreach op = [shl_i32, lshr_i32, ashr_i32] in {
  def : Rewrite<(op $a, (and_i32 $n, 31)), (op $a, $n)>;
  def : Rewrite<(op (op $a, amount:$j), amount:$k), (op $a, (add_i32 $j, $k))>,
        Where<(ult_i32 (add_i32 $j, $k), 32)>;
}
foreach op = [shl_i64, lshr_i64, ashr_i64] in
  def : Rewrite<(op $a, (and_i32 $n, 63)), (op $a, $n)>;
def : Rewrite<(ashr_i32 non_negative:$a, $n), (lshr_i32 $a, $n)>, Fallback;
def : Rewrite<(ashr_i32 (xor_i32 $a, non_negative:$b), 31), (ashr_i32 $a, 31)>, Priority<1>;
foreach op = [lshr_i32, ashr_i32] in
  def : Rewrite<(shl_i32 (op $a, amount:$k), $k), (and_i32 $a, (shl_i32 -1, $k))>, Fallback;
// What is left of a value without its negative part.
foreach op = [xor_i32, sub_i32] in
  def : Rewrite<(op $a, (smin_i32 $a, 0)), (smax_i32 $a, 0)>;
// A difference that wraps is the greater.
def : Rewrite<(select_i32 (uge_i32 $a, $b), (sub_i32 $a, $b), $a), (umin_i32 $a, (sub_i32 $a, $b))>;
def : Rewrite<(shl_i32 (mul_i32 $a, imm:$j), amount:$k), (mul_i32 $a, (shl_i32 $j, $k))>;

def : Rewrite<(fshr_i32 $a, $b, imm:$k), (fshr_i32 $a, $b, (and_i32 $k, 31))>, Where<(ugt_i32 $k, 31)>,
      Priority<-2>;
def : Rewrite<(fshr_i32 $a, $b, 0), (Then $b)>;
def : Rewrite<(fshr_i32 0, $b, amount:$k), (lshr_i32 $b, $k)>;
def : Rewrite<(fshr_i32 $a, 0, amount:$k), (shl_i32 $a, (sub_i32 32, $k))>, Fallback;
def : Rewrite<(fshl_i32 $a, $b, imm:$k), (fshr_i32 $a, $b, (sub_i32 0, $k))>, Where<(and_i32 $k, 31)>;
def : Rewrite<(fshl_i32 $a, $b, imm:$k), (Then $a)>, Where<(eq_i32 (and_i32 $k, 31), 0)>, Fallback;
def : Rewrite<(fshl_i32 $a, $b, $n), (fshr_i32 (lshr_i32 $a, 1), (fshr_i32 $a, $b, 1), (xor_i32 $n, -1))>;
def : Rewrite<(fshl_i32 $a, $a, $n), (fshr_i32 $a, $a, (sub_i32 0, $n))>, Priority<1>;

//===-- Fields -------------------------------------------------------------===//

def : Rewrite<(and_i32 (lshr_i32 $a, amount:$k), low_mask:$m), (ubfe $a, $k, (ctpop_i32 $m))>,
      Where<(ne_i32 $m, -1)>;
// A byte that is scaled as an index; its shift can join an addition.
def : Rewrite<(and_i32 (lshr_i32 $a, amount:$k), imm:$m),
              (shl_i32 (ubfe $a, (add_i32 $k, (cttz_i32 $m)), 8), (cttz_i32 $m))>,
      Where<(and_i32 (eq_i32 (lshr_i32 $m, (cttz_i32 $m)), 0xff),
                     (and_i32 (ule_i32 (add_i32 $k, (cttz_i32 $m)), 24), (ult_i32 0xff, $m)))>, Fallback;
def : Rewrite<(and_i32 (ubfe $a, $k, $w), low_mask:$m), (ubfe $a, $k, (umin_i32 $w, (ctpop_i32 $m)))>;
def : Rewrite<(lshr_i32 (ubfe $a, imm:$j, imm:$w), amount:$k), (ubfe $a, (add_i32 $j, $k), (sub_i32 $w, $k))>,
      Where<(and_i32 (ult_i32 $k, $w), (ult_i32 (add_i32 $j, $k), 32))>;
def : Rewrite<(ubfe $a, 0, $w), (and_i32 $a, (add_i32 (shl_i32 1, $w), -1))>, Priority<1>;
def : Rewrite<(ubfe $a, imm:$k, imm:$w), (lshr_i32 $a, $k)>, Where<(uge_i32 (add_i32 $k, $w), 32)>;
def : Rewrite<(sbfe $a, imm:$k, imm:$w), (ashr_i32 $a, $k)>, Where<(uge_i32 (add_i32 $k, $w), 32)>, Fallback;
def : Rewrite<(sbfe (lshr_i32 $a, amount:$k), 0, imm:$w), (sbfe $a, $k, $w)>,
      Where<(ule_i32 (add_i32 $k, $w), 32)>;
def : Rewrite<(sbfe (ubfe $a, imm:$k, imm:$w), 0, $w), (sbfe $a, $k, $w)>,
      Where<(ule_i32 (add_i32 $k, $w), 32)>;
def : Rewrite<(ashr_i32 (shl_i32 $a, amount:$j), amount:$k), (sbfe $a, (sub_i32 $k, $j), (sub_i32 32, $k))>,
      Where<(ule_i32 $j, $k)>;

// Packing what was just unpacked, and the reverse.
def : Rewrite<(pack $a, (lshr_i32 $a, 16)), (Then $a)>;
def : Rewrite<(pack $a, undef), (Then $a)>;
def : Rewrite<(pack $a, 0), (and_i32 $a, 0xffff)>;
def : Rewrite<(pack (pack $a, $b), $c), (pack $a, $c)>, Fallback;
def : Rewrite<(pack $a, (and_i32 $b, 0xffff)), (pack $a, $b)>, Priority<-2>;
def : Rewrite<(lshr_i32 (pack $a, $b), 16), (and_i32 $b, 0xffff)>;
def : Rewrite<(pack_bytes $a, (lshr_i32 $a, 8)), (Then $a)>;
def : Rewrite<(pack_bytes (lshr_i32 $a, 16), (lshr_i32 $a, 24)), (lshr_i32 $a, 16)>;
def : Rewrite<(pack_bytes $a, undef), (Then $a)>;
def : Rewrite<(pack_bytes $a, imm:$k), (or_i32 (and_i32 $a, 0xff), (shl_i32 $k, 8))>;

//===-- Pairs of dwords ----------------------------------------------------===//

def : Rewrite<(lo (pair $a, $b)), (Then $a)>;
def : Rewrite<(hi (pair $a, $b)), (Then $b)>;
def : Rewrite<(pair (lo $a), (hi $a)), (Then $a)>;

foreach name = ["and", "or", "xor"] in {
  defvar op = Typed<name, i32>.Op;
  def : Rewrite<(Typed<name, i64>.Op $a, $b), (pair (op (lo $a), (lo $b)), (op (hi $a), (hi $b)))>;
}
def : Rewrite<(select_i64 $c, $a, $b),
              (pair (select_i32 $c, (lo $a), (lo $b)), (select_i32 $c, (hi $a), (hi $b)))>;

def far : Between<32, 63>;
def u32_in_64 : HighZeros<32>;
def i32_in_64 : SignCopies<33>;

def : Rewrite<(shl_i64 $a, far:$k), (pair 0, (shl_i32 (lo $a), (and_i32 $k, 31)))>;
def : Rewrite<(lshr_i64 $a, far:$k), (pair (lshr_i32 (hi $a), (and_i32 $k, 31)), 0)>;
def : Rewrite<(ashr_i64 $a, far:$k), (pair (ashr_i32 (hi $a), (and_i32 $k, 31)), (ashr_i32 (hi $a), 31))>;
def : Rewrite<(lshr_i64 u32_in_64:$a, amount:$k), (pair (lshr_i32 (lo $a), $k), 0)>;
def : Rewrite<(ashr_i64 (pair 0, $a), Between<2, 31>:$k), (smul_wide $a, (shl_i32 1, (sub_i32 32, $k)))>;
def : Rewrite<(add_i64 $a, LowZeros<32>:$b), (pair (lo $a), (add_i32 (hi $a), (hi $b)))>;

// A scaled index then costs one multiply-add together with its base.
def : Rewrite<(shl_i64 u32_in_64:$a, amount:$k), (umul_wide (lo $a), (shl_i32 1, $k))>;
def : Rewrite<(shl_i64 i32_in_64:$a, Between<1, 30>:$k), (smul_wide (lo $a), (shl_i32 1, $k))>, Fallback;
def : Rewrite<(mul_i64 u32_in_64:$a, u32_in_64:$b), (umul_wide (lo $a), (lo $b))>;
def : Rewrite<(mul_i64 i32_in_64:$a, i32_in_64:$b), (smul_wide (lo $a), (lo $b))>, Fallback;
def : Rewrite<(umul_wide $a, 0), (Then 0)>;
def : Rewrite<(umul_wide $a, 1), (pair $a, 0)>;
foreach op = [umul_wide, smul_wide] in
  def : Rewrite<(shl_i64 (op $a, Between<0, 0xffff>:$j), Between<1, 14>:$k), (op $a, (shl_i32 $j, $k))>,
        Priority<1>;

foreach name = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] in
  def : Rewrite<(Typed<name, i64>.Op i32_in_64:$a, i32_in_64:$b), (Typed<name, i32>.Op (lo $a), (lo $b))>,
        Fallback;
foreach name = ["eq", "ne", "ult", "ule", "ugt", "uge"] in
  def : Rewrite<(Typed<name, i64>.Op u32_in_64:$a, u32_in_64:$b), (Typed<name, i32>.Op (lo $a), (lo $b))>;
foreach name = ["udiv", "urem"] in
  def : Rewrite<(Typed<name, i64>.Op u32_in_64:$a, u32_in_64:$b),
                (pair (Typed<name, i32>.Op (lo $a), (lo $b)), 0)>;
def : Rewrite<(slt_i64 $a, 0), (slt_i32 (hi $a), 0)>;
def : Rewrite<(sgt_i64 $a, -1), (sgt_i32 (hi $a), -1)>;
