// Floating-point operations on f16, f32 and f64 alike, with the hardware's treatment of special
// values.

#ifndef HIPSHIFT_SIMULATOR_ISA_REAL_H
#define HIPSHIFT_SIMULATOR_ISA_REAL_H

#include "Simulator/Base/Basics.h"
#include <cmath>

namespace hipshift::sim {

template <class T> struct Real {
  using Bits =
      std::conditional_t<sizeof(T) == 2, u16, std::conditional_t<sizeof(T) == 4, u32, u64>>;
  /// A type that <cmath> takes and that holds every T.
  using Host = std::conditional_t<sizeof(T) == 8, f64, f32>;
  static constexpr int Fraction = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
  static constexpr int TopExponent = sizeof(T) == 2 ? 31 : sizeof(T) == 4 ? 255 : 2047;
  static constexpr int Bias = TopExponent / 2;
  static constexpr Bits Sign = Bits(1) << (sizeof(T) * 8 - 1);
  static constexpr Bits Quiet = Bits(1) << (Fraction - 1);
};

template <class T> auto bitsOf(T Value) { return bit_cast<typename Real<T>::Bits>(Value); }
template <class T> auto widen(T Value) { return typename Real<T>::Host(Value); }
template <class T> int biasedExponent(T Value) {
  return bitsOf(Value) >> Real<T>::Fraction & Real<T>::TopExponent;
}
template <class T> bool isNegative(T Value) { return bitsOf(Value) & Real<T>::Sign; }
template <class T> bool isNan(T Value) { return __builtin_isnan(Value); }
template <class T> bool isFinite(T Value) { return biasedExponent(Value) != Real<T>::TopExponent; }

template <class T> T flushed(T Value) {
  return biasedExponent(Value) ? Value
                               : bit_cast<T>(typename Real<T>::Bits(bitsOf(Value) & Real<T>::Sign));
}

template <class T> T fused(T A, T B, T C) {
  if constexpr (sizeof(T) == 2)
    return T(f64(A) * f64(B) +
             f64(C)); // A double has room for every bit that can affect the rounding.
  else
    return std::fma(A, B, C);
}

/// These two ignore a NaN, and order -0 before +0.
template <class T> T minimum(T A, T B) {
  return isNan(B) || A < B || (A == B && isNegative(A)) ? A : B;
}
template <class T> T maximum(T A, T B) {
  return isNan(B) || A > B || (A == B && !isNegative(A)) ? A : B;
}

} // namespace hipshift::sim

#endif
