// What each operation computes. One that is missing here stands for an
// intrinsic, and is compared with llc's code.

//===-- Structure ----------------------------------------------------------===//

def : Means<lo, (extract $a, 31, 0)>;
def : Means<hi, (extract $a, 63, 32)>;
def : Means<pair, (concat $b, $a)>;
def : Means<prefer_scalar, (Then $a)>;
def : Means<pack, (concat (extract $b, 15, 0), (extract $a, 15, 0))>;
// The bits above a narrower meaning are junk.
def : Means<pack_bytes, (concat (extract $b, 7, 0), (extract $a, 7, 0))>;

//===-- Booleans and integers ----------------------------------------------===//

def : Means<not_i1, (bvnot $a)>;
foreach type = [i1, i32, i64] in {
  def : Means<Typed<"select", type>.Op, (ite $a, $b, $c)>;
  def : Means<Typed<"and", type>.Op, (bvand $a, $b)>;
  def : Means<Typed<"or", type>.Op, (bvor $a, $b)>;
  def : Means<Typed<"xor", type>.Op, (bvxor $a, $b)>;
}

foreach type = [i32, i64] in {
  defvar width = !mul(type.Size, 32);
  defvar twice = !mul(width, 2);
  defvar top = !sub(width, 1);
  def : Means<Typed<"add", type>.Op, (bvadd $a, $b)>;
  def : Means<Typed<"sub", type>.Op, (bvsub $a, $b)>;
  def : Means<Typed<"mul", type>.Op, (bvmul $a, $b)>;
  def : Means<Typed<"umulh", type>.Op,
              (extract (bvmul (zero_extend $a, twice), (zero_extend $b, twice)), !sub(twice, 1), width)>;
  def : Means<Typed<"smulh", type>.Op,
              (extract (bvmul (sign_extend $a, twice), (sign_extend $b, twice)), !sub(twice, 1), width)>;

  defvar abs = Typed<"abs", type>.Op;
  defvar quotient = (bvudiv (abs $a), (abs $b));
  def : Means<abs, (ite (bvslt $a, 0), (bvsub 0, $a), $a)>;
  let Domain = (bvult 0, $b) in {
    def : Means<Typed<"udiv", type>.Op, (bvudiv $a, $b)>;
    def : Means<Typed<"urem", type>.Op, (bvsub $a, (bvmul (bvudiv $a, $b), $b))>;
    def : Means<Typed<"sdiv", type>.Op, (ite (bvslt (bvxor $a, $b), 0), (bvsub 0, quotient), quotient)>;
    def : Means<Typed<"srem", type>.Op, (bvsub $a, (bvmul (Typed<"sdiv", type>.Op $a, $b), $b))>;
  }

  defvar distance = (zero_extend (bvand $b, top), width);
  def : Means<Typed<"shl", type>.Op, (bvshl $a, distance)>;
  def : Means<Typed<"lshr", type>.Op, (bvlshr $a, distance)>;
  def : Means<Typed<"ashr", type>.Op, (bvashr $a, distance)>;
  defvar turn = (zero_extend (bvand $c, top), twice);
  def : Means<Typed<"fshl", type>.Op, (extract (bvshl (concat $a, $b), turn), !sub(twice, 1), width)>;
  def : Means<Typed<"fshr", type>.Op, (extract (bvlshr (concat $a, $b), turn), top, 0)>;

  def : Means<Typed<"eq", type>.Op, (equal $a, $b)>;
  def : Means<Typed<"ne", type>.Op, (bvnot (equal $a, $b))>;
  def : Means<Typed<"ult", type>.Op, (bvult $a, $b)>;
  def : Means<Typed<"ugt", type>.Op, (bvult $b, $a)>;
  def : Means<Typed<"uge", type>.Op, (bvnot (bvult $a, $b))>;
  def : Means<Typed<"ule", type>.Op, (bvnot (bvult $b, $a))>;
  def : Means<Typed<"slt", type>.Op, (bvslt $a, $b)>;
  def : Means<Typed<"sgt", type>.Op, (bvslt $b, $a)>;
  def : Means<Typed<"sge", type>.Op, (bvnot (bvslt $a, $b))>;
  def : Means<Typed<"sle", type>.Op, (bvnot (bvslt $b, $a))>;
  def : Means<Typed<"cttz", type>.Op, (extract (trailing_zeros $a), 31, 0)>, OfConstants<[0]>;
}

def : Means<umul_wide, (bvmul (zero_extend $a, 64), (zero_extend $b, 64))>;
def : Means<smul_wide, (bvmul (sign_extend $a, 64), (sign_extend $b, 64))>;
def : Means<umin_i32, (ite (bvult $a, $b), $a, $b)>;
def : Means<umax_i32, (ite (bvult $a, $b), $b, $a)>;
def : Means<smin_i32, (ite (bvslt $a, $b), $a, $b)>;
def : Means<smax_i32, (ite (bvslt $a, $b), $b, $a)>;

class Saturated<dag wide> {
  dag Value = (extract (ite (bvslt wide, -2147483648), -2147483648,
                            (ite (bvslt 0x7fffffff, wide), 0x7fffffff, wide)), 31, 0);
}
def : Means<uadd_sat_i32, (bvadd $a, (umin_i32 $b, (bvnot $a)))>;
def : Means<usub_sat_i32, (bvsub $a, (umin_i32 $a, $b))>;
def : Means<sadd_sat_i32, Saturated<(bvadd (sign_extend $a, 33), (sign_extend $b, 33))>.Value>;
def : Means<ssub_sat_i32, Saturated<(bvsub (sign_extend $a, 33), (sign_extend $b, 33))>.Value>;

def : Means<ctpop_i32, (count_ones $a)>;
def : Means<bitreverse_i32, (reverse_bits $a)>;
def : Means<bswap_i32, (concat (concat (extract $a, 7, 0), (extract $a, 15, 8)),
                               (concat (extract $a, 23, 16), (extract $a, 31, 24)))>;
def : Means<first_high, (ite (equal $a, 0), -1, (leading_zeros $a))>;
def : Means<first_low, (ite (equal $a, 0), -1, (trailing_zeros $a))>;

// Beyond the top of the dword, a field has zeros or copies of the sign.
defvar AboveField = (bvsub 32, $c);
let Domain = (bvand (bvult $b, 32), (bvult (bvsub $c, 1), 31)), Constants = [1, 2] in {
  def : Means<ubfe, (bvlshr (bvshl (bvlshr $a, $b), AboveField), AboveField)>;
  def : Means<sbfe, (bvashr (bvshl (bvashr $a, $b), AboveField), AboveField)>;
}

//===-- Halves and bytes ---------------------------------------------------===//

// `op` on the parts of $a and $b from bit `low` on, each at the top of a dword.
class OnPart<Operation op, int low, int width> {
  defvar rest = !sub(32, width);
  defvar high = !add(low, width, -1);
  dag Value = (extract (op (bvshl (zero_extend (extract $a, high, low), 32), rest),
                           (bvshl (zero_extend (extract $b, high, low), 32), rest)), 31, rest);
}
class OnHalves<Operation op, int low = 0, int width = 16> {
  dag Value = (concat OnPart<op, !add(low, width), width>.Value, OnPart<op, low, width>.Value);
}
foreach name = ["add", "sub", "smin", "smax", "umin", "umax", "uadd_sat", "usub_sat", "sadd_sat", "ssub_sat"] in
  def : Means<Typed<name, v2i16>.Op, OnHalves<Typed<name, i32>.Op>.Value>;
foreach op = ["uadd_sat", "usub_sat", "sadd_sat", "ssub_sat"] in
  def : Means<Typed<op, v4i8>.Op,
              (concat OnHalves<Typed<op, i32>.Op, 16, 8>.Value, OnHalves<Typed<op, i32>.Op, 0, 8>.Value)>;
def : Means<mul_v2i16, (concat (bvmul (extract $a, 31, 16), (extract $b, 31, 16)),
                               (bvmul (extract $a, 15, 0), (extract $b, 15, 0)))>;
foreach name = ["shl", "lshr", "ashr"] in {
  defvar shift = !cast<Primitive>("bv" # name);
  def : Means<Typed<name, v2i16>.Op, (concat (shift (extract $a, 31, 16), (bvand (extract $b, 31, 16), 15)),
                                             (shift (extract $a, 15, 0), (bvand (extract $b, 15, 0), 15)))>;
}

// Each byte of $c picks one of the eight of $b and $a, the sign of an odd one, zeros or ones.
class PickedByte<int low> {
  defvar picker = (zero_extend (extract $c, !add(low, 7), low), 64);
  defvar sign = (extract (bvlshr (concat $a, $b), (bvadd (bvshl (bvand picker, 3), 4), 15)), 0, 0);
  dag Value = (ite (bvult picker, 8), (extract (bvlshr (concat $a, $b), (bvshl picker, 3)), 7, 0),
                   (sign_extend (ite (bvult picker, 12), sign, (bvult 12, picker)), 8));
}
def : Means<perm, (concat (concat PickedByte<24>.Value, PickedByte<16>.Value),
                          (concat PickedByte<8>.Value, PickedByte<0>.Value))>;

//===-- Floating point -----------------------------------------------------===//

// Of zeros, the negative one is the lesser. A NaN yields to a number.
class Extreme<dag aWins, dag bWins, dag tie> {
  dag Value = (ite (fp_is_nan $a), (fp_quieten $b),
                   (ite (bvor (fp_is_nan $b), aWins), $a, (ite bWins, $b, tie)));
}
defvar Least = Extreme<(fp_less $a, $b), (fp_less $b, $a), (bvor $a, $b)>.Value;
defvar Greatest = Extreme<(fp_less $b, $a), (fp_less $a, $b), (bvand $a, $b)>.Value;
defvar Unordered = (bvor (fp_is_nan $a), (fp_is_nan $b));

foreach type = [f16, f32, f64] in {
  defvar sign = !shl(1, !cond(!eq(type, f16) : 15, !eq(type, f32) : 31, true : 63));
  def : Means<Typed<"fadd", type>.Op, (fp_add $a, $b)>;
  def : Means<Typed<"fsub", type>.Op, (fp_sub $a, $b)>;
  def : Means<Typed<"fmul", type>.Op, (fp_mul $a, $b)>;
  def : Means<Typed<"fma", type>.Op, (fp_fma $a, $b, $c)>;
  def : Means<Typed<"fmuladd", type>.Op, (either (fp_fma $a, $b, $c), (fp_add (fp_mul $a, $b), $c))>;
  def : Means<Typed<"fneg", type>.Op, (bvxor $a, sign)>;
  def : Means<Typed<"fabs", type>.Op, (bvand $a, !xor(sign, -1))>;
  def : Means<Typed<"copysign", type>.Op, (bvor (bvand $a, !xor(sign, -1)), (bvand $b, sign))>;
  def : Means<Typed<"floor", type>.Op, (fp_floor $a)>;
  def : Means<Typed<"ceil", type>.Op, (fp_ceil $a)>;
  def : Means<Typed<"trunc", type>.Op, (fp_trunc $a)>;
  def : Means<Typed<"rint", type>.Op, (fp_rint $a)>;
  def : Means<Typed<"sqrt", type>.Op, (fp_sqrt $a)>;
  def : Means<Typed<"canonicalize", type>.Op, (fp_quieten $a)>;
  def : Means<Typed<"quieten", type>.Op, (ite IeeeMode, (fp_quieten $a), $a)>;

  foreach name = ["min", "max"] in {
    defvar value = !if(!eq(name, "min"), Least, Greatest);
    def : Means<Typed<name # "num", type>.Op, value>;
    def : Means<Typed<name # "imumnum", type>.Op, value>;
    def : Means<Typed<name # "imum", type>.Op,
                (ite (fp_is_nan $a), (fp_quieten $a), (ite (fp_is_nan $b), (fp_quieten $b), value))>;
    // Processors differ in what they make of a signalling NaN in IEEE mode.
    def : Means<Typed<"f" # name, type>.Op, value>,
          DefinedIf<(bvnot (bvand IeeeMode, (bvor (fp_is_signalling $a), (fp_is_signalling $b))))>;
  }

  foreach row = [["eq", "une"], ["gt", "ule"], ["ge", "ult"], ["lt", "uge"], ["le", "ugt"], ["ne", "ueq"],
                 ["rd", "uno"]] in
    def : Means<Typed<row[1], type>.Op, (bvnot (Typed<"o" # row[0], type>.Op $a, $b))>;
  def : Means<Typed<"oeq", type>.Op, (fp_equal $a, $b)>;
  def : Means<Typed<"olt", type>.Op, (fp_less $a, $b)>;
  def : Means<Typed<"ogt", type>.Op, (fp_less $b, $a)>;
  def : Means<Typed<"ole", type>.Op, (bvor (fp_less $a, $b), (fp_equal $a, $b))>;
  def : Means<Typed<"oge", type>.Op, (bvor (fp_less $b, $a), (fp_equal $a, $b))>;
  def : Means<Typed<"one", type>.Op, (bvor (fp_less $a, $b), (fp_less $b, $a))>;
  def : Means<Typed<"ord", type>.Op, (bvnot Unordered)>;
  def : Means<Typed<"is_class", type>.Op, (bvult 0, (bvand (fp_class $a), $b))>;
}

def : Means<fneg_bf16, (fneg_f16 $a)>;
def : Means<fabs_bf16, (fabs_f16 $a)>;
def : Means<copysign_bf16, (copysign_f16 $a, $b)>;
def : Means<is_class_bf16, (is_class_f32 (bvshl (zero_extend $a, 32), 16), $b)>;

foreach row = [[v2f16, f16], [v2f32, f32]] in {
  defvar half = !mul(row[0].Size, 16);
  defvar top = !sub(!mul(half, 2), 1);
  defvar below = !sub(half, 1);
  foreach name = ["fadd", "fsub", "fmul", "fma", "fmuladd"] # !if(!eq(half, 16), ["minnum", "maxnum"], []<string>) in {
    defvar op = Typed<name, row[1]>.Op;
    defvar third = !eq(!size(op.Arguments), 3);
    def : Means<Typed<name, row[0]>.Op,
        (concat !con((op (extract $a, top, half), (extract $b, top, half)), !if(third, (op (extract $c, top, half)), (op))),
                !con((op (extract $a, below, 0), (extract $b, below, 0)), !if(third, (op (extract $c, below, 0)), (op))))>;
  }
}

foreach type = [f32, f64] in {
  defvar width = !mul(type.Size, 32);
  def : Means<Typed<"fdiv", type>.Op, (fp_div $a, $b)>;
  def : Means<Typed<"round", type>.Op, (fp_round $a)>;
  def : Means<Typed<"ldexp", type>.Op, (fp_scale $a, $b)>;
  foreach integer = [32, 64] in {
    def : Means<Typed<"i" # integer # "_to", type>.Op, (fp_from_signed $a, width)>;
    def : Means<Typed<"u" # integer # "_to", type>.Op, (fp_from_unsigned $a, width)>;
  }
  def : Means<!cast<Operation>(type # "_to_i32"), (fp_to_signed $a, 32)>;
  def : Means<!cast<Operation>(type # "_to_u32"), (fp_to_unsigned $a, 32)>;
  defvar whole = (fp_to_signed $a, 66);
  def : Means<!cast<Operation>(type # "_to_i64"), (fp_to_signed $a, 64)>,
        DefinedIf<(bvand (bvnot (fp_is_nan $a)), (equal whole, (sign_extend (extract whole, 63, 0), 66)))>;
  def : Means<!cast<Operation>(type # "_to_u64"), (fp_to_unsigned $a, 64)>,
        DefinedIf<(bvand (bvnot (fp_is_nan $a)), (equal (extract whole, 65, 64), 0))>;
}

def : Means<exp_f32, (fp_exp $a)>, WithinUlps<1>;
def : Means<exp2_f32, (fp_exp2 $a)>, WithinUlps<1>;
def : Means<exp10_f32, (fp_exp10 $a)>, WithinUlps<1>;
def : Means<log_f32, (fp_log $a)>, WithinUlps<2>;
def : Means<log2_f32, (fp_log2 $a)>, WithinUlps<1>;
def : Means<log10_f32, (fp_log10 $a)>, WithinUlps<2>;
let Domain = (fp_less (fabs_f32 $a), AsFloat<"8">) in {
  def : Means<sin_f32, (fp_sin $a)>, Roughly;
  def : Means<cos_f32, (fp_cos $a)>, Roughly;
}
def : Means<pow_f32, (fp_pow $a, $b)>, Roughly, DefinedIf<(fp_less 0, $a)>;
def : Means<fdiv_fast, (fp_div $a, $b)>, WithinUlps<3>;
def : Means<saturate_f32, (fmin_f32 (fmax_f32 (fp_quieten $a), 0), AsFloat<"1">)>,
      DefinedIf<(bvor ClampsNaNToZero, (bvnot (fp_is_nan $a)))>;

def : Means<f16_to_f32, (fp_convert $a, 32)>;
def : Means<f32_to_f16, (fp_convert $a, 16)>;
def : Means<i16_to_f16, (fp_from_signed (extract $a, 15, 0), 16)>;
def : Means<u16_to_f16, (fp_from_unsigned (extract $a, 15, 0), 16)>;
def : Means<f32_to_f64, (fp_convert $a, 64)>;
def : Means<f64_to_f32, (fp_convert $a, 32)>;
def : Means<f32_to_bf16, (fp_to_bfloat $a, 16)>, Holding<"bf16">;
def : Means<f64_to_odd_f32, (fp_convert_odd $a, 32)>;
// Of more than 32 bits, the lowest 11 count only as a sticky bit.
defvar Sticks = (bvshl (zero_extend (bvult 0, (bvand $a, 0x7ff)), 64), 11);
def : Means<u64_to_odd_f64,
            (fp_from_unsigned (ite (bvult $a, 0x100000000), $a, (bvor (bvand $a, -2048), Sticks)), 64)>;
def : Means<i64_to_odd_f64, (copysign_f64 (u64_to_odd_f64 (abs_i64 $a)), $a)>;
def : Means<from_half_f32, (fp_convert $a, 32)>;
def : Means<from_half_f64, (fp_convert $a, 64)>;
def : Means<to_half_f32, (fp_convert $a, 16)>, Holding<"f16">;
def : Means<to_half_f64, (fp_convert $a, 16)>, Holding<"f16">;

//===-- Integer intrinsics that rewrites use -------------------------------===//

def : Means<any_ubfe, (ubfe $a, (bvand $b, 31), (bvand $c, 31))>, DefinedIf<(bvult 0, (bvand $c, 31))>;
def : Means<any_sbfe, (sbfe $a, (bvand $b, 31), (bvand $c, 31))>, DefinedIf<(bvult 0, (bvand $c, 31))>;
def : Means<wide_u24, (bvmul (zero_extend (extract $a, 23, 0), 64), (zero_extend (extract $b, 23, 0), 64))>;
def : Means<wide_i24, (bvmul (sign_extend (extract $a, 23, 0), 64), (sign_extend (extract $b, 23, 0), 64))>;
def : Means<mul_u24, (lo (wide_u24 $a, $b))>;
def : Means<mul_i24, (lo (wide_i24 $a, $b))>;
def : Means<mulhi_u24, (hi (wide_u24 $a, $b))>;
def : Means<mulhi_i24, (hi (wide_i24 $a, $b))>;

//===-- Atomics ------------------------------------------------------------===//

def : Updates<"xchg", (Then $b)>;
def : Updates<"cmpxchg", (ite (equal $a, $c), $b, $a)>;
def : Updates<"add", (bvadd $a, $b)>;
def : Updates<"sub", (bvsub $a, $b)>;
def : Updates<"and", (bvand $a, $b)>;
def : Updates<"nand", (bvnot (bvand $a, $b))>;
def : Updates<"or", (bvor $a, $b)>;
def : Updates<"xor", (bvxor $a, $b)>;
def : Updates<"max", (ite (bvslt $a, $b), $b, $a)>;
def : Updates<"min", (ite (bvslt $a, $b), $a, $b)>;
def : Updates<"umax", (ite (bvult $a, $b), $b, $a)>;
def : Updates<"umin", (ite (bvult $a, $b), $a, $b)>;
def : Updates<"uinc_wrap", (ite (bvult $a, $b), (bvadd $a, 1), 0)>;
def : Updates<"udec_wrap", (ite (bvor (equal $a, 0), (bvult $b, $a)), $b, (bvsub $a, 1))>;
def : Updates<"usub_cond", (ite (bvult $a, $b), $a, (bvsub $a, $b))>;
def : Updates<"usub_sat", (ite (bvult $a, $b), 0, (bvsub $a, $b))>;
def : Updates<"fadd", (fp_add $a, $b)>;
def : Updates<"fsub", (fp_sub $a, $b)>;
def : Updates<"fmin", Least>;
def : Updates<"fmax", Greatest>;
def : Updates<"fminimum", (ite Unordered, (fp_add $a, $b), Least)>;
def : Updates<"fmaximum", (ite Unordered, (fp_add $a, $b), Greatest)>;
