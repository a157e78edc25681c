// Floating-point behaviour that the ALU, comparisons and atomics share.

#ifndef GFXSIM_FLOATS_H
#define GFXSIM_FLOATS_H

#include "Numbers.h"

#include <cmath>
#include <limits>

namespace gfxsim {

/// The host type in which operations on T are computed.
template <class T>
using Host = std::conditional_t<std::is_same_v<T, Half>, double, T>;

template <class T>
constexpr Host<T> SmallestNormal = std::numeric_limits<T>::min();
template <> inline constexpr double SmallestNormal<Half> = 0x1p-14;

template <class T> bool isDenormal(T X) {
  return X != 0 && std::fabs(X) < SmallestNormal<T>;
}

template <class T> T flushed(T X) {
  return isDenormal(X) ? T(std::copysign(Host<T>(0), X)) : X;
}

template <class T> bool isSignalling(T X) {
  using Bits = std::conditional_t<sizeof(T) == 4, U32, U64>;
  return std::isnan(X) && !field(std::bit_cast<Bits>(X),
                                 std::numeric_limits<Host<T>>::digits - 2, 1);
}

/// The lesser or greater number, where -0 is less than +0. A NaN loses, except
/// that in IEEE mode a signalling one gives a quiet one.
template <bool Greater, class T> T pickNumber(T A, T B, bool Ieee) {
  if (Ieee && (isSignalling(A) || isSignalling(B)))
    return A + B;
  if (std::isnan(A) || std::isnan(B))
    return std::isnan(B) ? A : B;
  return (A == B ? std::signbit(A) : A < B) != Greater ? A : B;
}

} // namespace gfxsim

#endif
