// SPDX-License-Identifier: MIT-0
// PTX's instructions on 16-bit floats, alone and in pairs, on Clang's own types.
//
// A float holds more than twice their digits, so a sum or product that is rounded to a float first
// still rounds correctly. A fused multiply-add does not.
#ifndef HIPSHIFT_PTX_HALF_H
#define HIPSHIFT_PTX_HALF_H

#if defined(__HIP__)

#include "narrow_float.h"
#include "ptx_float.h"

namespace hipshift {
namespace ptx {

using f16x2 = _Float16 __attribute__((ext_vector_type(2)));
using bf16x2 = __bf16 __attribute__((ext_vector_type(2)));

/// Applies Function to the values as floats, to each half of a pair, and rounds the result.
template <class F, class T, class... Rest>
HIPSHIFT_PTX_FUNCTION T viaFloat(F Function, T A, Rest... Others) {
  return static_cast<T>(Function(static_cast<float>(A), static_cast<float>(Others)...));
}
template <class F, class... Rest>
HIPSHIFT_PTX_FUNCTION f16x2 viaFloat(F Function, f16x2 A, Rest... Others) {
  return {viaFloat(Function, A.x, Others.x...), viaFloat(Function, A.y, Others.y...)};
}
template <class F, class... Rest>
HIPSHIFT_PTX_FUNCTION bf16x2 viaFloat(F Function, bf16x2 A, Rest... Others) {
  return {viaFloat(Function, A.x, Others.x...), viaFloat(Function, A.y, Others.y...)};
}

#define HIPSHIFT_PTX_UNFUSED(Name, Operator)                                                       \
  template <class T> HIPSHIFT_PTX_FUNCTION T Name(T A, T B) {                                      \
    _Pragma("clang fp contract(off)") return A Operator B;                                         \
  }
HIPSHIFT_PTX_UNFUSED(add_rn, +)
HIPSHIFT_PTX_UNFUSED(sub_rn, -)
HIPSHIFT_PTX_UNFUSED(mul_rn, *)
#undef HIPSHIFT_PTX_UNFUSED

/// A * B + C, rounded so that an inexact result is odd, which a second rounding cannot spoil.
HIPSHIFT_PTX_FUNCTION float fmaToOdd(float A, float B, float C) {
#pragma clang fp contract(off)
  const double Product = static_cast<double>(A) * B;
  const double Sum = Product + C;
  const double FromC = Sum - Product;
  const float Nearest = static_cast<float>(Sum);
  const double Error = (Sum - Nearest) + ((Product - (Sum - FromC)) + (C - FromC));
  const uint32_t Bits = __builtin_bit_cast(uint32_t, Nearest);
  if (!is_finite(Nearest) || Error == 0)
    return Nearest;
  const bool Overshot = (Error < 0) != (Bits >> 31 != 0);
  return __builtin_bit_cast(float, (Bits - Overshot) | 1);
}

HIPSHIFT_PTX_FUNCTION _Float16 fma_rn(_Float16 A, _Float16 B, _Float16 C) {
  return __builtin_fmaf16(A, B, C);
}
HIPSHIFT_PTX_FUNCTION f16x2 fma_rn(f16x2 A, f16x2 B, f16x2 C) {
  return __builtin_elementwise_fma(A, B, C);
}
template <class T> HIPSHIFT_PTX_FUNCTION T fma_rn(T A, T B, T C) {
  return viaFloat(fmaToOdd, A, B, C);
}

template <class T> HIPSHIFT_PTX_FUNCTION T abs(T A) {
  return viaFloat([](float X) { return __builtin_fabsf(X); }, A);
}
template <class T> HIPSHIFT_PTX_FUNCTION T ex2(T A) {
  return viaFloat([](float X) { return __builtin_amdgcn_exp2f(X); }, A);
}
template <class T> HIPSHIFT_PTX_FUNCTION T tanh(T A) {
  return viaFloat([](float X) { return ::tanhf(X); }, A);
}

template <class T> HIPSHIFT_PTX_FUNCTION T min_number(T A, T B) {
  return viaFloat([](float X, float Y) { return __builtin_fminf(X, Y); }, A, B);
}
template <class T> HIPSHIFT_PTX_FUNCTION T max_number(T A, T B) {
  return viaFloat([](float X, float Y) { return __builtin_fmaxf(X, Y); }, A, B);
}
template <class T> HIPSHIFT_PTX_FUNCTION T min_nan(T A, T B) {
  return viaFloat([](float X, float Y) { return min_nan(X, Y); }, A, B);
}
template <class T> HIPSHIFT_PTX_FUNCTION T max_nan(T A, T B) {
  return viaFloat([](float X, float Y) { return max_nan(X, Y); }, A, B);
}

template <class T> HIPSHIFT_PTX_FUNCTION T sat(T A) {
  return viaFloat([](float X) { return sat(X); }, A);
}
template <class T> HIPSHIFT_PTX_FUNCTION T relu(T A) {
  return viaFloat([](float X) { return X <= 0 ? 0 : X; }, A);
}

HIPSHIFT_PTX_FUNCTION _Float16 ftz(_Float16 A) {
  return is_subnormal(A) ? __builtin_copysignf16(0, A) : A;
}
HIPSHIFT_PTX_FUNCTION f16x2 ftz(f16x2 A) { return {ftz(A.x), ftz(A.y)}; }

/// Turns an infinity into the largest finite number of its sign.
template <class T> HIPSHIFT_PTX_FUNCTION T satfinite(T A) {
  const uint16_t Bits = __builtin_bit_cast(uint16_t, A);
  return __builtin_bit_cast(T, static_cast<uint16_t>(Bits - is_infinite(static_cast<float>(A))));
}
HIPSHIFT_PTX_FUNCTION f16x2 satfinite(f16x2 A) { return {satfinite(A.x), satfinite(A.y)}; }
HIPSHIFT_PTX_FUNCTION bf16x2 satfinite(bf16x2 A) { return {satfinite(A.x), satfinite(A.y)}; }

constexpr numeric::Rounding rn = numeric::Rounding::Nearest, rz = numeric::Rounding::Zero,
                            rd = numeric::Rounding::Down, ru = numeric::Rounding::Up;

/// Rounds a float or a double once, in any direction.
template <class T, class Real> HIPSHIFT_PTX_FUNCTION T narrow(Real A, numeric::Rounding Mode) {
  using Stored =
      typename std::conditional<std::is_same<T, _Float16>::value, __half, __hip_bfloat16>::type;
  return __builtin_bit_cast(T, static_cast<uint16_t>(numeric::Format<Stored>::encode(A, Mode)));
}

template <class T, class Integer>
HIPSHIFT_PTX_FUNCTION T narrow_integer(Integer A, numeric::Rounding Mode) {
  return narrow<T>(numeric::forRounding(A), Mode);
}

template <class Pair> HIPSHIFT_PTX_FUNCTION Pair narrow_pair(float High, float Low) {
  using Floats = float __attribute__((ext_vector_type(2)));
  return __builtin_convertvector((Floats{Low, High}), Pair);
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
