// SPDX-License-Identifier: MIT-0
// PTX's modifiers, tests and comparisons for floating-point numbers.
#ifndef HIPSHIFT_PTX_FLOAT_H
#define HIPSHIFT_PTX_FLOAT_H

#if defined(__HIP__)

#include "ptx.h"

namespace hipshift {
namespace ptx {

template <class T> HIPSHIFT_PTX_FUNCTION bool is_notanumber(T A) { return __builtin_isnan(A); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_number(T A) { return !__builtin_isnan(A); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_finite(T A) { return __builtin_isfinite(A); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_infinite(T A) { return __builtin_isinf(A); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_subnormal(T A) { return __builtin_issubnormal(A); }
/// PTX counts zero as normal.
template <class T> HIPSHIFT_PTX_FUNCTION bool is_normal(T A) {
  return is_finite(A) && !is_subnormal(A);
}

/// Flushes a subnormal number to the zero of its sign.
HIPSHIFT_PTX_FUNCTION float ftz(float A) { return is_subnormal(A) ? __builtin_copysignf(0, A) : A; }
HIPSHIFT_PTX_FUNCTION double ftz(double A) {
  return is_subnormal(A) ? __builtin_copysign(0, A) : A;
}

/// Clamps to [0, 1]; a NaN becomes zero.
HIPSHIFT_PTX_FUNCTION float sat(float A) { return A > 0 ? (A < 1 ? A : 1) : 0; }
HIPSHIFT_PTX_FUNCTION double sat(double A) { return A > 0 ? (A < 1 ? A : 1) : 0; }

// The comparisons that C++ has no operator for. Those that end in "u" hold if either is a NaN.
template <class T> HIPSHIFT_PTX_FUNCTION bool is_nan(T A, T B) { return A != A || B != B; }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_num(T A, T B) { return !is_nan(A, B); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_ne(T A, T B) { return A < B || A > B; }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_equ(T A, T B) { return !is_ne(A, B); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_neu(T A, T B) { return A != B; }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_ltu(T A, T B) { return !(A >= B); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_leu(T A, T B) { return !(A > B); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_gtu(T A, T B) { return !(A <= B); }
template <class T> HIPSHIFT_PTX_FUNCTION bool is_geu(T A, T B) { return !(A < B); }

/// The result of `set`: one as a float, and all ones as an integer.
template <class T> HIPSHIFT_PTX_FUNCTION T truth(bool Holds) {
  return static_cast<T>(!Holds ? 0 : std::is_integral<T>::value ? -1 : 1);
}

HIPSHIFT_PTX_FUNCTION float min_nan(float A, float B) {
  return is_nan(A, B) ? __builtin_nanf("") : __builtin_fminf(A, B);
}
HIPSHIFT_PTX_FUNCTION float max_nan(float A, float B) {
  return is_nan(A, B) ? __builtin_nanf("") : __builtin_fmaxf(A, B);
}

/// Rounds to ten bits of fraction, with ties away from zero.
HIPSHIFT_PTX_FUNCTION uint32_t to_tf32(float A) {
  return (__builtin_bit_cast(uint32_t, A) + (is_finite(A) ? 0x1000 : 0)) & ~0x1fffu;
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
