// The vector ALU's integer and bit operations.

#include "VectorOp.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace gfxsim {
namespace {

U64 u24(U32 A) { return field(A, 0, 24); }
I64 i24(U32 A) { return signedField(A, 0, 24); }

U32 addWithCarry(Lane &L, U64 A, U64 B, bool Carry) {
  L.Flag = (A + B + Carry) >> 32;
  return L.Flag && L.All.Clamp ? ~0u : A + B + Carry;
}

U32 subtractWithBorrow(Lane &L, U64 A, U64 B, bool Borrow) {
  L.Flag = B + Borrow > A;
  return L.Flag && L.All.Clamp ? 0 : A - B - Borrow;
}

template <class T> T multiplyAddWide(Lane &L, T Product, T Addend) {
  T Sum;
  bool Overflows = __builtin_add_overflow(Product, Addend, &Sum);
  // The mask is bit 64 of the exact sum.
  L.Flag = std::is_signed_v<T> ? (I64(Sum) < 0) != Overflows : Overflows;
  if (!Overflows || !L.All.Clamp)
    return Sum;
  return std::is_signed_v<T> && L.Flag ? std::numeric_limits<T>::min()
                                       : std::numeric_limits<T>::max();
}

U32 permuteBytes(U64 Bytes, U32 Selectors) {
  U32 Result = 0;
  for (unsigned At = 0; At < 32; At += 8) {
    unsigned Selector = field(Selectors, At, 8);
    U8 Byte = Selector < 8    ? Bytes >> 8 * Selector
              : Selector < 12 ? -field(Bytes, 16 * (Selector - 8) + 15, 1)
                              : -(Selector > 12);
    Result |= U32(Byte) << At;
  }
  return Result;
}

I64 sumOfDifferences(U32 A, U32 B, unsigned Width, bool SkipZeros = false) {
  I64 Sum = 0;
  for (unsigned At = 0; At < 32; At += Width)
    if (!SkipZeros || field(B, At, Width))
      Sum += std::abs(I64(field(A, At, Width) - field(B, At, Width)));
  return Sum;
}

U64 slidingDifferences(U64 A, U32 B, U64 C, bool SkipZeros) {
  U64 Result = 0;
  for (unsigned N = 0; N < 4; ++N)
    Result |=
        U64(U16(sumOfDifferences(A >> 8 * N, B, 8, SkipZeros) + (C >> 16 * N)))
        << 16 * N;
  return Result;
}

U32 averageBytes(U32 A, U32 B, U32 Rounding) {
  U32 Result = 0;
  for (unsigned At = 0; At < 32; At += 8)
    Result |= (field(A, At, 8) + field(B, At, 8) + field(Rounding, At, 1)) / 2
              << At;
  return Result;
}

/// Bit n of Signs says whether source n is signed.
I64 dot(U32 A, U32 B, unsigned Width, unsigned Signs) {
  I64 Sum = 0;
  for (unsigned At = 0; At < 32; At += Width)
    Sum += (Signs & 1 ? signedField(A, At, Width) : I64(field(A, At, Width))) *
           (Signs & 2 ? signedField(B, At, Width) : I64(field(B, At, Width)));
  return Sum;
}

U32 truthTable(U32 Table, U32 A, U32 B, U32 C) {
  U32 Result = 0;
  forEachLane(Table, [&](unsigned Row) {
    Result |= (Row & 4 ? A : ~A) & (Row & 2 ? B : ~B) & (Row & 1 ? C : ~C);
  });
  return Result;
}

U32 leadingZeros(U32 A) { return A ? std::countl_zero(A) : -1; }

template <class T> U16 packShifted(I32 A, I32 B, U32 Shift) {
  auto Byte = [&](I32 X) -> U8 {
    return std::clamp<I32>(X >> (Shift & 31), std::numeric_limits<T>::min(),
                           std::numeric_limits<T>::max());
  };
  return Byte(A) | Byte(B) << 8;
}

template <class T> T saturatedSum(T A, T B) {
  return std::clamp<I64>(I64(A) + B, std::numeric_limits<T>::min(),
                         std::numeric_limits<T>::max());
}

/// Where the sum always saturates, the clamp modifier means ReLU.
template <class T> T rectified(const Lane &L, T A) {
  return L.All.Clamp ? std::max<T>(A, 0) : A;
}

template <class T, int Least, int Most>
constexpr auto SaturateToNibbles = [](U32 A) {
  U16 Result = 0;
  for (unsigned N = 0; N < 4; ++N)
    Result |= (std::clamp<int>(T(A >> 8 * N), Least, Most) & 15) << 4 * N;
  return Result;
};

/// Operations that exist for 16 and 32 bits, signed and unsigned.
template <class T>
constexpr VectorOp ArithmeticOps[] = {
    op("add", [](T A, T B) -> Saturating<T> { return I64(A) + B; }),
    op("sub", [](T A, T B) -> Saturating<T> { return I64(A) - B; }),
    op("subrev", [](T A, T B) -> Saturating<T> { return I64(B) - A; }),
    op("min", [](T A, T B) { return std::min(A, B); }),
    op("max", [](T A, T B) { return std::max(A, B); }),
    op("min3", [](T A, T B, T C) { return std::min({A, B, C}); }),
    op("max3", [](T A, T B, T C) { return std::max({A, B, C}); }),
    op("med3",
       [](T A, T B, T C) {
         return std::clamp(C, std::min(A, B), std::max(A, B));
       }),
    op("add_min",
       [](Lane &L, T A, T B, T C) {
         return rectified(L, std::min(saturatedSum(A, B), C));
       }),
    op("add_max",
       [](Lane &L, T A, T B, T C) {
         return rectified(L, std::max(saturatedSum(A, B), C));
       }),
    op("minmax", [](T A, T B, T C) { return std::max(std::min(A, B), C); }),
    op("maxmin", [](T A, T B, T C) { return std::min(std::max(A, B), C); }),
};

/// Operations that exist for 16 and 32 bits.
template <class T>
constexpr VectorOp BitOps[] = {
    op("mov", [](T A) { return A; }),
    op("not", [](T A) -> T { return ~A; }),
    op("and", [](T A, T B) -> T { return A & B; }),
    op("or", [](T A, T B) -> T { return A | B; }),
    op("xor", [](T A, T B) -> T { return A ^ B; }),
    op("lshlrev", [](T A, T B) -> T { return U32(B) << A % (8 * sizeof(T)); }),
    op("lshrrev", [](T A, T B) -> T { return B >> A % (8 * sizeof(T)); }),
    op(
        "cndmask", [](Lane &L, T A, T B) { return L.Flag ? B : A; }, ReadsMask),
    op("bitop3",
       [](Lane &L, T A, T B, T C) -> T {
         return truthTable(L.All.Control, A, B, C);
       }),
};

using SatU32 = Saturating<U32>;
using SatI32 = Saturating<I32>;

constexpr VectorOp OtherOps[] = {
    op("mov_b64", [](U64 A) { return A; }),
    op(
        "add_co_u32",
        [](Lane &L, U32 A, U32 B) { return addWithCarry(L, A, B, false); },
        WritesMask),
    op(
        "sub_co_u32",
        [](Lane &L, U32 A, U32 B) {
          return subtractWithBorrow(L, A, B, false);
        },
        WritesMask),
    op(
        "subrev_co_u32",
        [](Lane &L, U32 A, U32 B) {
          return subtractWithBorrow(L, B, A, false);
        },
        WritesMask),
    op(
        "addc_co_u32",
        [](Lane &L, U32 A, U32 B) { return addWithCarry(L, A, B, L.Flag); },
        WritesMask | ReadsMask),
    op(
        "subb_co_u32",
        [](Lane &L, U32 A, U32 B) {
          return subtractWithBorrow(L, A, B, L.Flag);
        },
        WritesMask | ReadsMask),
    op(
        "subbrev_co_u32",
        [](Lane &L, U32 A, U32 B) {
          return subtractWithBorrow(L, B, A, L.Flag);
        },
        WritesMask | ReadsMask),
    op("add_u64", [](U64 A, U64 B) { return A + B; }),
    op("sub_u64", [](U64 A, U64 B) { return A - B; }),
    op(
        "mul_u64", [](U64 A, U64 B) { return A * B; }, Slow),
    op("min_u64", [](U64 A, U64 B) { return std::min(A, B); }),
    op("max_u64", [](U64 A, U64 B) { return std::max(A, B); }),
    op("min_i64", [](I64 A, I64 B) { return std::min(A, B); }),
    op("max_i64", [](I64 A, I64 B) { return std::max(A, B); }),
    op(
        "mad_u32", [](U32 A, U32 B, U32 C) { return A * B + C; }, Slow),
    op(
        "mad_nc_u64_u32",
        [](Lane &L, U32 A, U32 B, U64 C) {
          return multiplyAddWide(L, U64(A) * B, C);
        },
        Slow),
    op(
        "mad_nc_i64_i32",
        [](Lane &L, I32 A, I32 B, I64 C) {
          return multiplyAddWide(L, I64(A) * B, C);
        },
        Slow),
    op("bitop2_b32", [](Lane &L, U32 A,
                        U32 B) { return truthTable(L.All.Control, A, B, 0); }),
    op("add3_u32", [](U32 A, U32 B, U32 C) { return A + B + C; }),
    op("lshl_add_u32", [](U32 A, U32 B, U32 C) { return (A << B % 32) + C; }),
    // The hardware shifts by no more than 4, and takes a larger count as 0.
    op("lshl_add_u64",
       [](U64 A, U32 B, U64 C) { return (A << (B % 8 > 4 ? 0 : B % 8)) + C; }),
    op("add_lshl_u32", [](U32 A, U32 B, U32 C) { return (A + B) << C % 32; }),
    op("xad_u32", [](U32 A, U32 B, U32 C) { return (A ^ B) + C; }),

    op(
        "mul_lo_u32", [](U32 A, U32 B) { return A * B; }, Slow),
    op(
        "mul_hi_u32", [](U32 A, U32 B) -> U32 { return U64(A) * B >> 32; },
        Slow),
    op(
        "mul_hi_i32", [](I32 A, I32 B) -> U32 { return I64(A) * B >> 32; },
        Slow),
    op("mul_lo_u16", [](U16 A, U16 B) -> U16 { return U32(A) * B; }),
    op("mul_u32_u24", [](U32 A, U32 B) -> SatU32 { return u24(A) * u24(B); }),
    op("mul_i32_i24", [](U32 A, U32 B) -> SatI32 { return i24(A) * i24(B); }),
    op("mul_hi_u32_u24",
       [](U32 A, U32 B) -> U32 { return u24(A) * u24(B) >> 32; }),
    op("mul_hi_i32_i24",
       [](U32 A, U32 B) -> U32 { return i24(A) * i24(B) >> 32; }),
    op("mad_u32_u24",
       [](U32 A, U32 B, U32 C) -> SatU32 { return u24(A) * u24(B) + C; }),
    op("mad_i32_i24",
       [](U32 A, U32 B, I32 C) -> SatI32 { return i24(A) * i24(B) + C; }),
    op("mad_u16",
       [](U16 A, U16 B, U16 C) -> Saturating<U16> { return I64(A) * B + C; }),
    op("mad_i16",
       [](I16 A, I16 B, I16 C) -> Saturating<I16> { return I64(A) * B + C; }),
    op("mad_u32_u16",
       [](U16 A, U16 B, U32 C) -> SatU32 { return I64(A) * B + C; }),
    op("mad_i32_i16",
       [](I16 A, I16 B, I32 C) -> SatI32 { return I64(A) * B + C; }),
    op(
        "mad_u64_u32",
        [](Lane &L, U32 A, U32 B, U64 C) {
          return multiplyAddWide(L, U64(A) * B, C);
        },
        WritesMask | Slow),
    op(
        "mad_i64_i32",
        [](Lane &L, I32 A, I32 B, I64 C) {
          return multiplyAddWide(L, I64(A) * B, C);
        },
        WritesMask | Slow),

    op("ashrrev_i16", [](U16 A, I16 B) -> U16 { return B >> A % 16; }),
    op("ashrrev_i32", [](U32 A, I32 B) -> U32 { return B >> A % 32; }),
    op("ashrrev_i64", [](U32 A, I64 B) { return B >> A % 64; }),
    op("lshlrev_b64", [](U32 A, U64 B) { return B << A % 64; }),
    op("lshrrev_b64", [](U32 A, U64 B) { return B >> A % 64; }),
    op("xnor_b32", [](U32 A, U32 B) { return ~(A ^ B); }),
    op("or3_b32", [](U32 A, U32 B, U32 C) { return A | B | C; }),
    op("xor3_b32", [](U32 A, U32 B, U32 C) { return A ^ B ^ C; }),
    op("and_or_b32", [](U32 A, U32 B, U32 C) { return (A & B) | C; }),
    op("lshl_or_b32", [](U32 A, U32 B, U32 C) { return A << B % 32 | C; }),
    op("bfi_b32", [](U32 A, U32 B, U32 C) { return (A & B) | (~A & C); }),
    op("bfm_b32",
       [](U32 A, U32 B) -> U32 { return lowBits(A % 32) << B % 32; }),
    op("bfe_u32",
       [](U32 A, U32 B, U32 C) -> U32 { return field(A, B % 32, C % 32); }),
    op("bfe_i32",
       [](I32 A, U32 B, U32 C) -> U32 {
         return signedField(I64(A), B % 32, C % 32);
       }),
    op("alignbit_b32",
       [](U32 A, U32 B, U32 C) -> U32 { return Make_64(A, B) >> C % 32; }),
    op("alignbyte_b32",
       [](U32 A, U32 B, U32 C) -> U32 { return Make_64(A, B) >> C % 4 * 8; }),
    op("perm_b32",
       [](U32 A, U32 B, U32 C) { return permuteBytes(Make_64(A, B), C); }),
    op("bfrev_b32", [](U32 A) { return reverseBits(A); }),
    op("bcnt_u32_b32", [](U32 A, U32 B) { return std::popcount(A) + B; }),
    op("ffbh_u32", [](U32 A) { return leadingZeros(A); }),
    op("ffbh_i32", [](I32 A) { return leadingZeros(A < 0 ? ~A : A); }),
    op("ffbl_b32", [](U32 A) -> U32 { return A ? std::countr_zero(A) : -1; }),
    op("mbcnt_lo_u32_b32",
       [](Lane &L, U32 A, U32 B) {
         return std::popcount(A & lowBits(L.Index)) + B;
       }),
    op("mbcnt_hi_u32_b32",
       [](Lane &L, U32 A, U32 B) {
         return std::popcount(A & lowBits(L.Index) >> 32) + B;
       }),
    op("permlane_idx_gen_b32",
       [](Lane &L, U32 A, U32 Width) {
         return 4 * ((A % 64 & (Width - 1)) + (L.Index & -Width));
       }),
    op("prng_b32", [](U32 A) { return nextRandom(A); }),

    op("sad_u8",
       [](U32 A, U32 B, U32 C) -> SatU32 {
         return sumOfDifferences(A, B, 8) + C;
       }),
    op("sad_hi_u8",
       [](U32 A, U32 B, U32 C) -> SatU32 {
         return (sumOfDifferences(A, B, 8) << 16) + C;
       }),
    op("sad_u16",
       [](U32 A, U32 B, U32 C) -> SatU32 {
         return sumOfDifferences(A, B, 16) + C;
       }),
    op("sad_u32",
       [](U32 A, U32 B, U32 C) -> SatU32 {
         return sumOfDifferences(A, B, 32) + C;
       }),
    op("msad_u8",
       [](U32 A, U32 B, U32 C) -> SatU32 {
         return sumOfDifferences(A, B, 8, true) + C;
       }),
    op("qsad_pk_u16_u8",
       [](U64 A, U32 B, U64 C) { return slidingDifferences(A, B, C, false); }),
    op("mqsad_pk_u16_u8",
       [](U64 A, U32 B, U64 C) { return slidingDifferences(A, B, C, true); }),
    // One of the four results; the control says which.
    op("mqsad_u32_u8",
       [](Lane &L, U64 A, U32 B, U32 C) -> SatU32 {
         return sumOfDifferences(A >> 8 * L.All.Control, B, 8, true) + C;
       }),
    op("lerp_u8", [](U32 A, U32 B, U32 C) { return averageBytes(A, B, C); }),
    op("sat_pk_u8_i16",
       [](U32 A) { return packShifted<U8>(I16(A), I16(A >> 16), 0); }),
    op("sat_pk4_i4_i8", SaturateToNibbles<I8, -8, 7>),
    op("sat_pk4_u4_u8", SaturateToNibbles<U8, 0, 15>),
    op("ashr_pk_u8_i32",
       [](I32 A, I32 B, U32 C) { return packShifted<U8>(A, B, C); }),
    op("ashr_pk_i8_i32",
       [](I32 A, I32 B, U32 C) { return packShifted<I8>(A, B, C); }),

    op("dot2_u32_u16",
       [](U32 A, U32 B, U32 C) -> SatU32 { return dot(A, B, 16, 0) + C; }),
    op("dot2_i32_i16",
       [](U32 A, U32 B, I32 C) -> SatI32 { return dot(A, B, 16, 3) + C; }),
    op("dot4_u32_u8",
       [](U32 A, U32 B, U32 C) -> SatU32 { return dot(A, B, 8, 0) + C; }),
    op("dot4_i32_i8",
       [](U32 A, U32 B, I32 C) -> SatI32 { return dot(A, B, 8, 3) + C; }),
    op("dot8_u32_u4",
       [](U32 A, U32 B, U32 C) -> SatU32 { return dot(A, B, 4, 0) + C; }),
    op("dot8_i32_i4",
       [](U32 A, U32 B, I32 C) -> SatI32 { return dot(A, B, 4, 3) + C; }),
    op("dot4_i32_iu8",
       [](Lane &L, U32 A, U32 B, I32 C) -> SatI32 {
         return dot(A, B, 8, L.All.Control) + C;
       }),
    op("dot8_i32_iu4",
       [](Lane &L, U32 A, U32 B, I32 C) -> SatI32 {
         return dot(A, B, 4, L.All.Control) + C;
       }),
};

} // namespace

const VectorOp *findIntegerOp(StringRef Name) {
  if (const VectorOp *Op = findByName(OtherOps, Name))
    return Op;
  auto [Stem, Suffix] = Name.rsplit('_');
  if (Suffix == "b32")
    return findByName(BitOps<U32>, Stem);
  if (Suffix == "b16")
    return findByName(BitOps<U16>, Stem);
  if (Suffix == "u32")
    return findByName(ArithmeticOps<U32>, Stem);
  if (Suffix == "i32")
    return findByName(ArithmeticOps<I32>, Stem);
  if (Suffix == "u16")
    return findByName(ArithmeticOps<U16>, Stem);
  return Suffix == "i16" ? findByName(ArithmeticOps<I16>, Stem) : nullptr;
}

} // namespace gfxsim
