// The vector ALU's floating-point arithmetic, and its comparisons.

#include "Floats.h"
#include "VectorOp.h"

#include <numbers>

using namespace llvm;

namespace gfxsim {
namespace {

/// From gfx12 on these are minimumNumber and maximumNumber, which never give a
/// signalling NaN.
template <bool Greater, class T> T pick(const Lane &L, T A, T B) {
  return pickNumber<Greater>(
      A, B, L.All.Ieee || (L.All.Quietens && std::isnan(A) && std::isnan(B)));
}
template <class T> T least(const Lane &L, T A, T B) {
  return pick<false>(L, A, B);
}
template <class T> T most(const Lane &L, T A, T B) {
  return pick<true>(L, A, B);
}

/// IEEE 754-2019's minimum and maximum, in which a NaN wins.
template <bool Greater, class T> T extreme(T A, T B) {
  return std::isnan(A) || std::isnan(B) ? T(A + B)
                                        : pickNumber<Greater>(A, B, false);
}

template <class T> T median(const Lane &L, T A, T B, T C) {
  if (std::isnan(A) || std::isnan(B) || std::isnan(C))
    return least(L, least(L, A, B), C);
  return most(L, least(L, A, B), least(L, most(L, A, B), C));
}

/// The unfused kind, which rounds the product and knows no denormals.
template <class T> T multiplyAdd(T A, T B, T C) {
  if constexpr (std::is_same_v<T, Half>)
    return flushed<Half>(
        flushed<Half>(fromHalf(toHalf(flushed(A) * flushed(B)))) + flushed(C));
  else
    return flushed(A * B) + C;
}

/// DirectX 9's product, in which zero times anything is zero.
float legacyProduct(float A, float B) { return A == 0 || B == 0 ? 0 : A * B; }

template <class T> T fraction(T A) {
  Host<T> BelowOne = std::is_same_v<T, Half>
                         ? 1 - 0x1p-11
                         : std::nextafter(Host<T>(1), Host<T>(0));
  return std::min<Host<T>>(A - std::floor(A), BelowOne);
}

template <class T> T mantissa(T A) {
  int Exponent;
  return std::frexp(A, &Exponent);
}

template <class T> int exponent(T A) {
  return std::isfinite(A) && A != 0 ? std::ilogb(A) + 1 : 0;
}

/// The hardware's double-precision estimates are good to about single
/// precision. Dropping the other bits exposes code that fails to refine them.
/// The last one stays: refinement cannot find it for a fraction of all ones.
template <class T> T estimate(double Exact) {
  if (std::is_same_v<T, double> && std::isnormal(Exact))
    return std::bit_cast<double>(std::bit_cast<U64>(Exact) &
                                 ~(lowBits(25) << 1));
  return Exact;
}

/// The sine of an angle in turns, exact at every quarter.
double sine(double Turns, double QuartersAhead) {
  if (Turns == 0 && QuartersAhead == 0)
    return Turns;
  double Angle =
      std::remainder(std::remainder(Turns, 1) + QuartersAhead / 4, 1);
  if (std::fabs(Angle) > 0.25)
    Angle = std::copysign(0.5, Angle) - Angle;
  return std::sin(2 * std::numbers::pi * Angle);
}

/// The power of two by which a division's operands are kept in range.
template <class T> constexpr int DivisionScale = sizeof(T) == 4 ? 64 : 128;

template <class T> int biasedExponent(T A) {
  int Bias = std::numeric_limits<T>::max_exponent - 1;
  return std::isnormal(A)   ? std::ilogb(A) + Bias
         : std::isfinite(A) ? 0
                            : 2 * Bias + 1;
}

/// Sets the lane's flag when the quotient is scaled and v_div_fmas must undo
/// that. The manuals misprint the direction of some of the steps.
template <class T>
T scaleForDivision(Lane &L, T A, T Denominator, T Numerator) {
  constexpr bool Single = sizeof(T) == 4;
  constexpr int Scale = DivisionScale<T>;
  L.Flag = false;
  if (Denominator == 0 || Numerator == 0)
    return std::numeric_limits<T>::quiet_NaN();
  if (biasedExponent(Numerator) - biasedExponent(Denominator) >=
      (Single ? 96 : 768)) {
    L.Flag = true;
    return A == Denominator ? std::ldexp(A, Scale) : A;
  }
  if (isDenormal(Denominator))
    return std::ldexp(A, Scale);
  L.Flag = std::fabs(static_cast<long double>(Numerator) / Denominator) <
           SmallestNormal<T>;
  if (std::fabs(Denominator) > 1 / SmallestNormal<T>)
    return L.Flag && A != Denominator ? A : std::ldexp(A, -Scale);
  if (L.Flag)
    return A == Numerator ? std::ldexp(A, Scale) : A;
  return biasedExponent(Numerator) <= (Single ? 23 : 53) ? std::ldexp(A, Scale)
                                                         : A;
}

template <class T> T fmaAndScale(const Lane &L, T A, T B, T C) {
  T Sum = std::fma(A, B, C);
  if (!L.Flag)
    return Sum;
  if (!(std::fabs(C) < 1))
    return std::ldexp(Sum, DivisionScale<T>);
  // A denormal result must be rounded only once, so keep the side on which
  // the exact sum lies.
  T Error = std::fma(A, B, C - Sum);
  long double Nudge = std::fabs(Sum) * 0x1p-60L * ((Error > 0) - (Error < 0));
  return std::ldexp(Error == 0 ? Sum : Sum + Nudge, -DivisionScale<T>);
}

template <class T> T fixUpDivision(T Quotient, T Denominator, T Numerator) {
  if (!std::isfinite(Denominator) || !std::isfinite(Numerator) ||
      Denominator == 0 || Numerator == 0)
    return Numerator / Denominator;
  Host<T> Sign = std::signbit(Denominator) != std::signbit(Numerator) ? -1 : 1;
  if constexpr (!std::is_same_v<T, Half>)
    if (biasedExponent(Numerator) - biasedExponent(Denominator) <
        (sizeof(T) == 4 ? -150 : -1075))
      return Sign * 0;
  return Sign * (std::isfinite(Quotient) ? std::fabs(Quotient) : INFINITY);
}

/// The first 1,201 bits of 2/pi.
constexpr U64 TwoOverPi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
    0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000};

double segmentOfTwoOverPi(double A, U32 Segment) {
  int Exponent = biasedExponent(A);
  unsigned First = Segment % 32 * 53 + std::max(Exponent - 1077, 0);
  U64 Bits = 0;
  for (unsigned At = First; At < First + 53; ++At)
    Bits = Bits << 1 | (At / 64 < std::size(TwoOverPi)
                            ? field(TwoOverPi[At / 64], 63 - At % 64, 1)
                            : 0);
  return std::ldexp(double(Bits),
                    -53 - int(First) + (Exponent >= 1968 ? 128 : 0));
}

struct CubeFace {
  float Id, S, T, MajorAxis;
};

CubeFace cubeFace(float X, float Y, float Z) {
  if (std::fabs(Z) >= std::fabs(X) && std::fabs(Z) >= std::fabs(Y))
    return {4.0F + (Z < 0), Z < 0 ? -X : X, -Y, 2 * Z};
  if (std::fabs(Y) >= std::fabs(X))
    return {2.0F + (Y < 0), X, Y < 0 ? -Z : Z, 2 * Y};
  return {0.0F + (X < 0), X < 0 ? Z : -Z, -Y, 2 * X};
}

double dotHalves(HalfPair A, HalfPair B) { return A[0] * B[0] + A[1] * B[1]; }

double dotBfloats(U32 A, U32 B) {
  return double(fromBfloat(A)) * fromBfloat(B) +
         double(fromBfloat(A >> 16)) * fromBfloat(B >> 16);
}

template <unsigned ExponentA, unsigned ExponentB>
constexpr auto DotByteFloats = [](U32 A, U32 B, float C) {
  for (unsigned At = 0; At < 32; At += 8)
    C += ByteFloat{ExponentA, false}.decode(A >> At) *
         ByteFloat{ExponentB, false}.decode(B >> At);
  return C;
};

template <class T>
constexpr auto Fma = [](T A, T B, T C) -> T { return std::fma(A, B, C); };
template <class T>
constexpr auto Mad = [](T A, T B, T C) { return multiplyAdd(A, B, C); };
constexpr auto LegacyFma = [](float A, float B, float C) {
  return A == 0 || B == 0 ? C : std::fma(A, B, C);
};
constexpr auto LegacyMad = [](float A, float B, float C) {
  return flushed(legacyProduct(A, B)) + C;
};
constexpr U16 Approximate = IsTranscendental | NoDenormals;

template <class T>
constexpr VectorOp FloatOps[] = {
    op("add", [](T A, T B) -> T { return A + B; }),
    op("sub", [](T A, T B) -> T { return A - B; }),
    op("subrev", [](T A, T B) -> T { return B - A; }),
    op("mul", [](T A, T B) -> T { return A * B; }),
    op("fma", Fma<T>),
    op("fmaak", Fma<T>),
    op("fmamk", Fma<T>),
    op("fmac", Fma<T>, Accumulates),
    op("mad", Mad<T>, NoDenormals),
    op("madak", Mad<T>, NoDenormals),
    op("madmk", Mad<T>, NoDenormals),
    op("mac", Mad<T>, NoDenormals | Accumulates),
    op("min", [](Lane &L, T A, T B) { return least(L, A, B); }),
    op("max", [](Lane &L, T A, T B) { return most(L, A, B); }),
    op("min3",
       [](Lane &L, T A, T B, T C) { return least(L, least(L, A, B), C); }),
    op("max3",
       [](Lane &L, T A, T B, T C) { return most(L, most(L, A, B), C); }),
    op("minmax",
       [](Lane &L, T A, T B, T C) { return most(L, least(L, A, B), C); }),
    op("maxmin",
       [](Lane &L, T A, T B, T C) { return least(L, most(L, A, B), C); }),
    op("med3", [](Lane &L, T A, T B, T C) { return median(L, A, B, C); }),
    op("minimum", [](T A, T B) { return extreme<false>(A, B); }),
    op("maximum", [](T A, T B) { return extreme<true>(A, B); }),
    op("minimum3",
       [](T A, T B, T C) { return extreme<false>(extreme<false>(A, B), C); }),
    op("maximum3",
       [](T A, T B, T C) { return extreme<true>(extreme<true>(A, B), C); }),
    op("minimummaximum",
       [](T A, T B, T C) { return extreme<true>(extreme<false>(A, B), C); }),
    op("maximumminimum",
       [](T A, T B, T C) { return extreme<false>(extreme<true>(A, B), C); }),
    op("trunc", [](T A) -> T { return std::trunc(A); }),
    op("ceil", [](T A) -> T { return std::ceil(A); }),
    op("floor", [](T A) -> T { return std::floor(A); }),
    op("rndne",
       [](T A) -> T {
         return std::isfinite(A)
                    ? T(std::copysign(A - std::remainder(A, Host<T>(1)), A))
                    : T(A + A);
       }),
    op("fract", [](T A) { return fraction(A); }),
    op("frexp_mant", [](T A) { return mantissa(A); }),
    op("ldexp",
       [](T A, std::conditional_t<std::is_same_v<T, Half>, I16, I32> B) -> T {
         return std::ldexp(
             A, std::is_same_v<T, Half> ? std::clamp<int>(B, -64, 64) : B);
       }),
    op("div_fixup", [](T A, T B, T C) { return fixUpDivision(A, B, C); }),
    op(
        "rcp", [](T A) { return estimate<T>(1.0 / A); }, Approximate),
    op(
        "rsq", [](T A) { return estimate<T>(1 / std::sqrt(double(A))); },
        Approximate),
    op(
        "sqrt", [](T A) { return estimate<T>(std::sqrt(double(A))); },
        Approximate),
    op(
        "exp", [](T A) -> T { return std::exp2(double(A)); }, Approximate),
    op(
        "log", [](T A) -> T { return std::log2(double(A)); }, Approximate),
    op(
        "sin", [](T A) -> T { return sine(A, 0); }, IsTranscendental),
    op(
        "cos", [](T A) -> T { return sine(A, 1); }, IsTranscendental),
};

template <class Fn>
constexpr VectorOp bfloatFunction(std::string_view Name, Fn) {
  return op(
      Name, [](Bfloat A) { return Bfloat{float(Fn()(A.Value))}; },
      IsTranscendental);
}

constexpr VectorOp OtherOps[] = {
    op(
        "rcp_iflag_f32", [](float A) { return 1 / A; }, Approximate),
    // gfx8 takes no more than 256 turns (LLVM's feature trig-reduced-range).
    op(
        "near_sin_f32",
        [](float A) -> float { return sine(std::abs(A) > 256 ? 0 : A, 0); },
        Approximate),
    op(
        "near_cos_f32",
        [](float A) -> float { return sine(std::abs(A) > 256 ? 0 : A, 1); },
        Approximate),
    op(
        "tanh_f32", [](float A) { return std::tanh(A); }, IsTranscendental),
    op(
        "tanh_f16", [](Half A) -> Half { return std::tanh(double(A)); },
        IsTranscendental),
    bfloatFunction("tanh_bf16", [](double A) { return std::tanh(A); }),
    bfloatFunction("rcp_bf16", [](double A) { return 1 / A; }),
    bfloatFunction("sqrt_bf16", [](double A) { return std::sqrt(A); }),
    bfloatFunction("rsq_bf16", [](double A) { return 1 / std::sqrt(A); }),
    bfloatFunction("log_bf16", [](double A) { return std::log2(A); }),
    bfloatFunction("exp_bf16", [](double A) { return std::exp2(A); }),
    bfloatFunction("sin_bf16", [](double A) { return sine(A, 0); }),
    bfloatFunction("cos_bf16", [](double A) { return sine(A, 1); }),
    op("min_bf16", [](Lane &L, Bfloat A,
                      Bfloat B) { return Bfloat{least(L, A.Value, B.Value)}; }),
    op("max_bf16", [](Lane &L, Bfloat A,
                      Bfloat B) { return Bfloat{most(L, A.Value, B.Value)}; }),
    op("add_bf16",
       [](Bfloat A, Bfloat B) { return Bfloat{A.Value + B.Value}; }),
    op("mul_bf16",
       [](Bfloat A, Bfloat B) { return Bfloat{A.Value * B.Value}; }),
    op("fma_bf16",
       [](Bfloat A, Bfloat B, Bfloat C) {
         return Bfloat{std::fma(A.Value, B.Value, C.Value)};
       }),
    op("fma_mix_bf16",
       [](float A, float B, float C) { return Bfloat{std::fma(A, B, C)}; }),
    op("mul_legacy_f32", [](float A, float B) { return legacyProduct(A, B); }),
    op("fma_legacy_f32", LegacyFma),
    op("fmac_legacy_f32", LegacyFma, Accumulates),
    op("mad_legacy_f32", LegacyMad, NoDenormals),
    op("mac_legacy_f32", LegacyMad, NoDenormals | Accumulates),
    op("fma_mix_f32", Fma<float>),
    op("mad_mix_f32", Mad<float>, NoDenormals),
    op("fma_mix_f16",
       [](float A, float B, float C) -> Half { return std::fma(A, B, C); }),
    op(
        "mad_mix_f16",
        [](float A, float B, float C) -> Half { return multiplyAdd(A, B, C); },
        NoDenormals),
    op("frexp_exp_i16_f16", [](Half A) -> I16 { return exponent(A); }),
    op("frexp_exp_i32_f32", [](float A) { return exponent(A); }),
    op("frexp_exp_i32_f64", [](double A) { return exponent(A); }),
    op(
        "div_scale_f32",
        [](Lane &L, float A, float B, float C) {
          return scaleForDivision(L, A, B, C);
        },
        WritesMask),
    op(
        "div_scale_f64",
        [](Lane &L, double A, double B, double C) {
          return scaleForDivision(L, A, B, C);
        },
        WritesMask),
    op(
        "div_fmas_f32",
        [](Lane &L, float A, float B, float C) {
          return fmaAndScale(L, A, B, C);
        },
        ReadsMask | KeepsDenormals),
    op(
        "div_fmas_f64",
        [](Lane &L, double A, double B, double C) {
          return fmaAndScale(L, A, B, C);
        },
        ReadsMask | KeepsDenormals),
    op("trig_preop_f64",
       [](double A, U32 B) { return segmentOfTwoOverPi(A, B); }),
    op("cubeid_f32",
       [](float X, float Y, float Z) { return cubeFace(X, Y, Z).Id; }),
    op("cubesc_f32",
       [](float X, float Y, float Z) { return cubeFace(X, Y, Z).S; }),
    op("cubetc_f32",
       [](float X, float Y, float Z) { return cubeFace(X, Y, Z).T; }),
    op("cubema_f32",
       [](float X, float Y, float Z) { return cubeFace(X, Y, Z).MajorAxis; }),
    op("dot2_f32_f16",
       [](HalfPair A, HalfPair B, float C) -> float {
         return dotHalves(A, B) + C;
       }),
    op("dot2_f16_f16",
       [](HalfPair A, HalfPair B, Half C) -> Half {
         return dotHalves(A, B) + C;
       }),
    op("dot2_f32_bf16",
       [](U32 A, U32 B, float C) -> float { return dotBfloats(A, B) + C; }),
    op("dot2_bf16_bf16",
       [](U32 A, U32 B, Bfloat C) {
         return Bfloat{float(dotBfloats(A, B) + C.Value)};
       }),
    op("dot4_f32_fp8_fp8", DotByteFloats<4, 4>),
    op("dot4_f32_fp8_bf8", DotByteFloats<4, 5>),
    op("dot4_f32_bf8_fp8", DotByteFloats<5, 4>),
    op("dot4_f32_bf8_bf8", DotByteFloats<5, 5>),
};

/// A predicate is the set of outcomes for which it holds.
enum Outcome : U32 { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

template <class T> constexpr VectorOp comparison(std::string_view Name) {
  return op(Name, [](Lane &L, T A, T B) -> bool {
    U32 Ordered = (A < B) * Less | (A == B) * Equal | (A > B) * Greater;
    return L.All.Control & (Ordered ? Ordered : Unordered);
  });
}

template <class T> constexpr VectorOp classTest(std::string_view Name) {
  using Mask = std::conditional_t<std::is_same_v<T, Half>, U16, U32>;
  return op(
      Name,
      [](T A, Mask Classes) -> bool {
        if (std::isnan(A))
          return field(Classes, !isSignalling(A), 1);
        unsigned FromZero = A == 0          ? 0
                            : isDenormal(A) ? 1
                            : std::isinf(A) ? 3
                                            : 2;
        return field(Classes, std::signbit(A) ? 5 - FromZero : 6 + FromZero, 1);
      },
      KeepsDenormals);
}

constexpr VectorOp Comparisons[] = {
    comparison<I16>("i16"),        comparison<U16>("u16"),
    comparison<Half>("f16"),       comparison<I32>("i32"),
    comparison<U32>("u32"),        comparison<float>("f32"),
    comparison<I64>("i64"),        comparison<U64>("u64"),
    comparison<double>("f64"),     classTest<Half>("class_f16"),
    classTest<float>("class_f32"), classTest<double>("class_f64"),
};

/// In the order of their sets of outcomes.
constexpr StringLiteral Predicates[] = {
    "f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
    "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"};

} // namespace

const VectorOp *findFloatOp(StringRef Name) {
  if (const VectorOp *Op = findByName(OtherOps, Name))
    return Op;
  auto [Stem, Suffix] = Name.rsplit('_');
  if (Suffix == "f32")
    return findByName(FloatOps<float>, Stem);
  if (Suffix == "f64")
    return findByName(FloatOps<double>, Stem);
  return Suffix == "f16" ? findByName(FloatOps<Half>, Stem) : nullptr;
}

const VectorOp *findComparison(StringRef Name, U32 &Control) {
  auto [Predicate, Suffix] = Name.split('_');
  if (Predicate == "class")
    return findByName(Comparisons, Name);
  Predicate = Predicate == "ne" ? "lg" : Predicate == "tru" ? "t" : Predicate;
  Control = std::ranges::find(Predicates, Predicate) - Predicates;
  return Control < std::size(Predicates) ? findByName(Comparisons, Suffix)
                                         : nullptr;
}

} // namespace gfxsim
