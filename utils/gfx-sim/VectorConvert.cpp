// The vector ALU's conversions.

#include "Floats.h"
#include "VectorOp.h"

using namespace llvm;

namespace gfxsim {
namespace {

/// Truncates and saturates; a NaN gives zero.
template <class T> T toInteger(double A) {
  using Limits = std::numeric_limits<T>;
  return std::isnan(A) ? 0
                       : T(std::clamp<double>(A, Limits::min(), Limits::max()));
}

template <class T> T normalised(double A) {
  return toInteger<T>(
      std::rint(std::clamp(A, -1.0, 1.0) * std::numeric_limits<T>::max()));
}

U32 pack(U16 Low, U16 High) { return Low | U32(High) << 16; }

U32 insertByte(float A, U32 Byte, U32 Word) {
  unsigned At = Byte % 4 * 8;
  return (Word & ~(0xffu << At)) | U32(toInteger<U8>(std::rint(A))) << At;
}

/// The instruction's control says which kind of 8-bit float the processor has.
template <unsigned ExponentBits> ByteFloat format(const Lane &L) {
  return {ExponentBits, bool(L.All.Control)};
}

template <unsigned ExponentBits>
constexpr auto FromByte =
    [](Lane &L, U32 A) { return format<ExponentBits>(L).decode(A); };

template <unsigned ExponentBits>
constexpr auto FromBytes = [](Lane &L, U16 A) {
  return std::bit_cast<U64>(std::array{format<ExponentBits>(L).decode(A),
                                       format<ExponentBits>(L).decode(A >> 8)});
};

template <unsigned ExponentBits>
constexpr auto ToBytes = [](Lane &L, float A, float B) -> U16 {
  return format<ExponentBits>(L).encode(A) | format<ExponentBits>(L).encode(B)
                                                 << 8;
};

template <unsigned ExponentBits>
constexpr auto ByteToHalf =
    [](Lane &L, U32 A) -> Half { return format<ExponentBits>(L).decode(A); };

template <unsigned ExponentBits>
constexpr auto BytesToHalves = [](Lane &L, U16 A) {
  return pack(toHalf(format<ExponentBits>(L).decode(A)),
              toHalf(format<ExponentBits>(L).decode(A >> 8)));
};

template <unsigned ExponentBits>
constexpr auto HalvesToBytes =
    [](Lane &L, HalfPair A) { return ToBytes<ExponentBits>(L, A[0], A[1]); };

/// Stochastic rounding adds random bits below the last one that is kept.
float addToFraction(float A, U32 Random) {
  U32 Bits = std::bit_cast<U32>(A);
  if (std::isfinite(A))
    setField(Bits, 0, 23, Bits + Random);
  return std::bit_cast<float>(Bits);
}

template <unsigned ExponentBits>
constexpr auto ToByteAtRandom = [](Lane &L, float A, U32 Random) -> U32 {
  return format<ExponentBits>(L).encode(
      addToFraction(A, Random >> (16 - ExponentBits)));
};

template <unsigned ExponentBits>
constexpr auto HalfToByteAtRandom = [](Lane &L, Half A, U32 Random) -> U32 {
  U32 Bits = toHalf(A);
  if (std::isfinite(A))
    setField(Bits, 0, 10, Bits + (Random >> (29 - ExponentBits)));
  return format<ExponentBits>(L).encode(fromHalf(Bits));
};

/// The packed forms add to the whole word.
U32 addToBits(float A, U16 Random) {
  return std::bit_cast<U32>(A) + (std::isfinite(A) ? Random : 0);
}

template <class To, class From>
constexpr auto Cast = [](From A) { return To(A); };
template <class To, class From>
constexpr auto Truncate = [](From A) { return toInteger<To>(A); };
template <unsigned N>
constexpr auto ByteToFloat = [](U32 A) -> float { return field(A, 8 * N, 8); };

constexpr VectorOp Conversions[] = {
    op("cvt_f32_i32", Cast<float, I32>),
    op("cvt_f32_u32", Cast<float, U32>),
    op("cvt_f64_i32", Cast<double, I32>),
    op("cvt_f64_u32", Cast<double, U32>),
    op("cvt_f16_i16", Cast<Half, I16>),
    op("cvt_f16_u16", Cast<Half, U16>),
    op("cvt_f32_f64", Cast<float, double>),
    op("cvt_f64_f32", Cast<double, float>),
    op("cvt_f16_f32", Cast<Half, float>),
    op("cvt_f32_f16", Cast<float, Half>),
    op("cvt_hi_f32_f16", [](HalfPair A) -> float { return A[1]; }),
    op("cvt_f32_bf16", [](Bfloat A) { return A.Value; }),
    op("cvt_i32_i16", Cast<I32, I16>),
    op("cvt_u32_u16", Cast<U32, U16>),
    op("cvt_i32_f32", Truncate<I32, float>),
    op("cvt_u32_f32", Truncate<U32, float>),
    op("cvt_i32_f64", Truncate<I32, double>),
    op("cvt_u32_f64", Truncate<U32, double>),
    op("cvt_i16_f16", Truncate<I16, Half>),
    op("cvt_u16_f16", Truncate<U16, Half>),
    op("cvt_flr_i32_f32",
       [](float A) { return toInteger<I32>(std::floor(A)); }),
    op("cvt_rpi_i32_f32",
       [](float A) { return toInteger<I32>(std::floor(A + 0.5F)); }),
    op("cvt_f32_ubyte0", ByteToFloat<0>),
    op("cvt_f32_ubyte1", ByteToFloat<1>),
    op("cvt_f32_ubyte2", ByteToFloat<2>),
    op("cvt_f32_ubyte3", ByteToFloat<3>),
    op("cvt_off_f32_i4", [](U32 A) { return signedField(A, 0, 4) / 16.0F; }),
    op("cvt_norm_i16_f16", [](Half A) { return normalised<I16>(A); }),
    op("cvt_norm_u16_f16", [](Half A) { return normalised<U16>(A); }),
    op("pack_b32_f16",
       [](Half A, Half B) { return pack(toHalf(A), toHalf(B)); }),
    op("cvt_pk_f16_f32",
       [](float A, float B) { return pack(toHalf(A), toHalf(B)); }),
    op("cvt_pk_bf16_f32",
       [](float A, float B) { return pack(toBfloat(A), toBfloat(B)); }),
    op("cvt_pkrtz_f16_f32",
       [](float A, float B) {
         return pack(toHalfTowardZero(A), toHalfTowardZero(B));
       }),
    op("cvt_pknorm_i16_f32",
       [](float A, float B) {
         return pack(normalised<I16>(A), normalised<I16>(B));
       }),
    op("cvt_pknorm_u16_f32",
       [](float A, float B) {
         return pack(normalised<U16>(A), normalised<U16>(B));
       }),
    op("cvt_pknorm_i16_f16",
       [](Half A, Half B) {
         return pack(normalised<I16>(A), normalised<I16>(B));
       }),
    op("cvt_pknorm_u16_f16",
       [](Half A, Half B) {
         return pack(normalised<U16>(A), normalised<U16>(B));
       }),
    op("cvt_pk_i16_f32",
       [](float A, float B) {
         return pack(toInteger<I16>(A), toInteger<I16>(B));
       }),
    op("cvt_pk_u16_f32",
       [](float A, float B) {
         return pack(toInteger<U16>(A), toInteger<U16>(B));
       }),
    op("cvt_pk_i16_i32",
       [](I32 A, I32 B) { return pack(toInteger<I16>(A), toInteger<I16>(B)); }),
    op("cvt_pk_u16_u32",
       [](U32 A, U32 B) { return pack(toInteger<U16>(A), toInteger<U16>(B)); }),
    op("cvt_pk_u8_f32",
       [](float A, U32 B, U32 C) { return insertByte(A, B, C); }),
    op(
        "cvt_pkaccum_u8_f32",
        [](float A, U32 B, U32 C) { return insertByte(A, B, C); }, Accumulates),
    op("cvt_f32_fp8", FromByte<4>),
    op("cvt_f32_bf8", FromByte<5>),
    op("cvt_pk_f32_fp8", FromBytes<4>),
    op("cvt_pk_f32_bf8", FromBytes<5>),
    op("cvt_pk_fp8_f32", ToBytes<4>),
    op("cvt_pk_bf8_f32", ToBytes<5>),
    op("cvt_sr_fp8_f32", ToByteAtRandom<4>),
    op("cvt_sr_bf8_f32", ToByteAtRandom<5>),
    op("cvt_f16_fp8", ByteToHalf<4>),
    op("cvt_f16_bf8", ByteToHalf<5>),
    op("cvt_pk_f16_fp8", BytesToHalves<4>),
    op("cvt_pk_f16_bf8", BytesToHalves<5>),
    op("cvt_pk_fp8_f16", HalvesToBytes<4>),
    op("cvt_pk_bf8_f16", HalvesToBytes<5>),
    op("cvt_sr_fp8_f16", HalfToByteAtRandom<4>),
    op("cvt_sr_bf8_f16", HalfToByteAtRandom<5>),
    op("cvt_f32_e5m3", [](U32 A) { return fromE5m3(A); }),
    op("cvt_pk_e5m3_f32",
       [](float A, float B) -> U16 { return toE5m3(A) | toE5m3(B) << 8; }),
    op("cvt_sr_e5m3_f32",
       [](float A, U32 Random) -> U32 {
         return toE5m3(addToFraction(A, Random >> 12));
       }),
    op("cvt_sr_pk_bf16_f32",
       [](float A, float B, U32 Random) {
         return pack(addToBits(A, Random) >> 16,
                     addToBits(B, Random >> 16) >> 16);
       }),
    op("cvt_sr_pk_f16_f32",
       [](float A, float B, U32 Random) {
         return pack(toHalf(std::bit_cast<float>(addToBits(A, Random))),
                     toHalf(std::bit_cast<float>(addToBits(B, Random >> 16))));
       }),
};

} // namespace

const VectorOp *findConversion(StringRef Name) {
  return findByName(Conversions, Name);
}

} // namespace gfxsim
