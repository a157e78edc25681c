// Bit fields, hashing and the floating-point formats that the host lacks.

#ifndef GFXSIM_NUMBERS_H
#define GFXSIM_NUMBERS_H

#include <bit>
#include <cstdint>

namespace gfxsim {

using U8 = uint8_t;
using U16 = uint16_t;
using U32 = uint32_t;
using U64 = uint64_t;
using I8 = int8_t;
using I16 = int16_t;
using I32 = int32_t;
using I64 = int64_t;

constexpr U64 lowBits(unsigned Count) {
  return Count >= 64 ? ~U64(0) : (U64(1) << Count) - 1;
}

constexpr U64 field(U64 Value, unsigned First, unsigned Count) {
  return Value >> First & lowBits(Count);
}

constexpr I64 signedField(U64 Value, unsigned First, unsigned Count) {
  return Count ? I64(Value >> First << (64 - Count)) >> (64 - Count) : 0;
}

constexpr void setField(U32 &Word, unsigned First, unsigned Count, U32 Value) {
  U32 Mask = lowBits(Count) << First;
  Word = (Word & ~Mask) | (Value << First & Mask);
}

/// Widens a lane mask to every quad that it touches.
constexpr U64 wholeQuads(U64 Mask) {
  Mask |= Mask >> 1;
  Mask |= Mask >> 2;
  return (Mask & 0x1111111111111111) * 15;
}

/// Hashes two numbers. The source of all junk and of every seeded choice.
constexpr U64 mix(U64 A, U64 B) {
  U64 X = A * 0x9e3779b97f4a7c15 + B + 0x632be59bd9b4e019;
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

/// A word of undefined content, none of whose bytes is zero.
constexpr U32 junk(U64 Seed, U64 Place) {
  return U32(mix(Seed, Place)) | 0x04040404;
}

/// Calls Visit with the number of each set bit, lowest first.
template <class Fn> void forEachLane(U64 Mask, Fn Visit) {
  for (; Mask; Mask &= Mask - 1)
    Visit(unsigned(std::countr_zero(Mask)));
}

/// Exact, and keeps a signalling NaN signalling.
double fromHalf(U16 Bits);
/// Rounds as the host currently does.
U16 toHalf(double Value);
U16 toHalfTowardZero(float Value);

inline float fromBfloat(U16 Bits) {
  return std::bit_cast<float>(U32(Bits) << 16);
}
U16 toBfloat(float Value);

/// The 8-bit formats: 4 (fp8) or 5 (bf8) bits of exponent. The CDNA3 kind has
/// a bias one higher, a single NaN, and neither infinity nor negative zero.
struct ByteFloat {
  unsigned ExponentBits;
  bool Cdna3;

  float decode(U8 Bits) const;
  U8 encode(float Value) const;
};

/// The formats of 6 and 4 bits, which have neither infinity nor NaN.
struct TinyFloat {
  unsigned ExponentBits, FractionBits;

  float decode(U8 Bits) const;
  /// Saturates.
  U8 encode(float Value) const;
};
constexpr TinyFloat Fp6{2, 3}, Bf6{3, 2}, Fp4{2, 1};

/// gfx125x's format for scales, which has no sign and no infinity.
float fromE5m3(U8 Bits);
U8 toE5m3(float Value);

/// The power of two that an exponent of 8 bits stands for.
double fromScale(U8 Exponent);

/// The step of v_prng_b32.
constexpr U32 nextRandom(U32 Bits) {
  return Bits << 1 ^ (Bits >> 31 ? 197 : 0);
}

/// A 16-bit float, held as a double, in which every operation on halves is
/// exact enough to be rounded once.
struct Half {
  double Value;
  Half(double Value) : Value(Value) {}
  operator double() const { return Value; }
};

} // namespace gfxsim

#endif
