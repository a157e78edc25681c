#include "Numbers.h"

#include <algorithm>
#include <cmath>

namespace gfxsim {

double fromHalf(U16 Bits) {
  U64 Sign = U64(Bits >> 15) << 63;
  U64 Exponent = field(Bits, 10, 5), Fraction = field(Bits, 0, 10);
  if (Exponent == 0)
    return std::bit_cast<double>(
        Sign | std::bit_cast<U64>(double(Fraction) * 0x1p-24));
  Exponent = Exponent == 31 ? 2047 : Exponent + 1008;
  return std::bit_cast<double>(Sign | Exponent << 52 | Fraction << 42);
}

template <class Fn> static U16 roundToHalf(double Value, Fn Round) {
  U64 Bits = std::bit_cast<U64>(Value);
  U16 Sign = Bits >> 63 << 15;
  if (std::isnan(Value))
    return Sign | 0x7c00 | std::max<U16>(field(Bits, 42, 10), 1);
  if (std::isinf(Value))
    return Sign | 0x7c00;
  // Just below 2^16, every larger number rounds the way that it should.
  Value = std::clamp(Value, -65535.0, 65535.0);
  int Exponent =
      std::max(int(field(std::bit_cast<U64>(Value), 52, 11)) - 1023, -14);
  double Scale = std::bit_cast<double>(U64(1023 + 10 - Exponent) << 52);
  return Sign |
         (((Exponent + 14) << 10) + int(std::fabs(Round(Value * Scale))));
}

U16 toHalf(double Value) {
  return roundToHalf(Value, [](double X) { return std::rint(X); });
}

U16 toHalfTowardZero(float Value) {
  return roundToHalf(Value, [](double X) { return std::trunc(X); });
}

U16 toBfloat(float Value) {
  U32 Bits = std::bit_cast<U32>(Value);
  if (std::isnan(Value))
    return Bits >> 16 | 0x40;
  return (Bits + 0x7fff + field(Bits, 16, 1)) >> 16;
}

float ByteFloat::decode(U8 Bits) const {
  unsigned FractionBits = 7 - ExponentBits, Magnitude = Bits & 0x7f;
  float Sign = Bits & 0x80 ? -1 : 1;
  if (Cdna3 ? Bits == 0x80 : Magnitude > (ExponentBits == 4 ? 0x7e : 0x7c))
    return NAN;
  if (!Cdna3 && ExponentBits == 5 && Magnitude == 0x7c)
    return Sign * INFINITY;
  int Bias = (1 << (ExponentBits - 1)) - !Cdna3;
  int Exponent = Magnitude >> FractionBits;
  unsigned Significand = field(Bits, 0, FractionBits) | (Exponent != 0)
                                                            << FractionBits;
  return Sign * std::ldexp(float(Significand),
                           std::max(Exponent, 1) - Bias - int(FractionBits));
}

U8 ByteFloat::encode(float Value) const {
  int FractionBits = 7 - ExponentBits;
  int Lowest = 1 - ((1 << (ExponentBits - 1)) - !Cdna3);
  U8 Sign = std::signbit(Value) << 7;
  int Largest = Cdna3 ? 0x7f : ExponentBits == 4 ? 0x7e : 0x7b;
  U8 Overflow = Cdna3 ? 0x80 : Sign | (Largest + 1);
  if (std::isnan(Value))
    return Cdna3 ? 0x80 : Sign | 0x7f;
  if (std::isinf(Value))
    return Overflow;
  int Exponent = Value == 0 ? Lowest : std::max(std::ilogb(Value), Lowest);
  int Magnitude =
      ((Exponent - Lowest) << FractionBits) +
      int(std::rint(std::ldexp(std::fabs(Value), FractionBits - Exponent)));
  if (Magnitude > Largest)
    return Overflow;
  return Cdna3 && Magnitude == 0 ? 0 : Sign | Magnitude;
}

float TinyFloat::decode(U8 Bits) const {
  int Exponent = field(Bits, FractionBits, ExponentBits);
  int Bias = lowBits(ExponentBits - 1);
  unsigned Significand = field(Bits, 0, FractionBits) | (Exponent != 0)
                                                            << FractionBits;
  float Magnitude = std::ldexp(
      float(Significand), std::max(Exponent, 1) - Bias - int(FractionBits));
  return field(Bits, ExponentBits + FractionBits, 1) ? -Magnitude : Magnitude;
}

U8 TinyFloat::encode(float Value) const {
  unsigned Width = ExponentBits + FractionBits;
  float Magnitude = std::fmin(std::fabs(Value), decode(lowBits(Width)));
  int Lowest = 1 - int(lowBits(ExponentBits - 1));
  int Exponent = std::max(std::ilogb(Magnitude), Lowest);
  return std::signbit(Value) << Width |
         (((Exponent - Lowest) << FractionBits) +
          int(std::rint(std::ldexp(Magnitude, int(FractionBits) - Exponent))));
}

float fromE5m3(U8 Bits) {
  if (Bits == 0xff)
    return NAN;
  int Exponent = Bits >> 3;
  return std::ldexp(float(Bits % 8 + (Exponent ? 8 : 0)),
                    std::max(Exponent, 1) - 18);
}

U8 toE5m3(float Value) {
  if (!std::isfinite(Value))
    return 0xff;
  int Exponent = std::max(std::ilogb(Value), -14);
  int Units = int(std::rint(std::ldexp(std::fabs(Value), 3 - Exponent)));
  return std::min(8 * (Exponent + 14) + Units, 0xff);
}

double fromScale(U8 Exponent) {
  return Exponent == 0xff ? NAN : std::ldexp(1.0, Exponent - 127);
}

} // namespace gfxsim
