// SPDX-License-Identifier: MIT-0
// <cuda/std/limits>. The standard's numeric_limits would give zeros for the 16-bit types.
#ifndef HIPSHIFT_LIBCU_LIMITS_H
#define HIPSHIFT_LIBCU_LIMITS_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

#include <limits>

namespace hipshift {
namespace libcu {

/// The limits of a 16-bit type with Digits of precision whose finite values stay below
/// 2^MaxExponent. A float holds each of them exactly.
template <class T, int Digits, int MaxExponent>
struct ShortFloatLimits : std::numeric_limits<float> {
  static constexpr int digits = Digits;
  static constexpr int digits10 = (Digits - 1) * 301 / 1000;
  static constexpr int max_digits10 = 2 + Digits * 301 / 1000;
  static constexpr int max_exponent = MaxExponent;
  static constexpr int min_exponent = 3 - MaxExponent;
  static constexpr int max_exponent10 = MaxExponent * 301 / 1000;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;

  HIPSHIFT_LIBCU_API static T min() noexcept { return T(power(min_exponent - 1)); }
  HIPSHIFT_LIBCU_API static T max() noexcept { return T(largest()); }
  HIPSHIFT_LIBCU_API static T lowest() noexcept { return T(-largest()); }
  HIPSHIFT_LIBCU_API static T epsilon() noexcept { return T(power(1 - Digits)); }
  HIPSHIFT_LIBCU_API static T round_error() noexcept { return T(0.5f); }
  HIPSHIFT_LIBCU_API static T infinity() noexcept { return T(__builtin_huge_valf()); }
  HIPSHIFT_LIBCU_API static T quiet_NaN() noexcept { return T(__builtin_nanf("")); }
  HIPSHIFT_LIBCU_API static T signaling_NaN() noexcept { return T(__builtin_nansf("")); }
  HIPSHIFT_LIBCU_API static T denorm_min() noexcept { return T(power(min_exponent - Digits)); }

private:
  HIPSHIFT_LIBCU_API static float power(int Exponent) { return __builtin_ldexpf(1, Exponent); }
  HIPSHIFT_LIBCU_API static float largest() {
    return (2 - power(1 - Digits)) * power(MaxExponent - 1);
  }
};

} // namespace libcu

namespace stl {

template <class T> class numeric_limits : public std::numeric_limits<T> {};
template <class T> class numeric_limits<const T> : public numeric_limits<T> {};
template <> class numeric_limits<__half> : public libcu::ShortFloatLimits<__half, 11, 16> {};
template <>
class numeric_limits<__hip_bfloat16> : public libcu::ShortFloatLimits<__hip_bfloat16, 8, 128> {};

} // namespace stl
} // namespace hipshift

#else

#include <cuda/std/limits>

#endif
#endif
