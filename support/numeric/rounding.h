// SPDX-License-Identifier: MIT-0
// IEEE arithmetic that is rounded once, in a stated direction: to nearest (_rn), toward zero (_rz),
// up (_ru) or down (_rd). None of these operations is fused with its neighbours.
#ifndef HIPSHIFT_ROUNDING_H
#define HIPSHIFT_ROUNDING_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {

#ifdef __HIP__
namespace numeric {

template <class Real> HIPSHIFT_DEVICE_INLINE Real unfusedSum(Real Lhs, Real Rhs) {
#pragma clang fp contract(off)
  return Lhs + Rhs;
}

template <class Real> HIPSHIFT_DEVICE_INLINE Real unfusedProduct(Real Lhs, Real Rhs) {
#pragma clang fp contract(off)
  return Lhs * Rhs;
}

/// Turns the result that is rounded to nearest into the one that Mode asks for. Shortfall has the
/// sign of |exact result| - |Nearest|.
HIPSHIFT_DEVICE_INLINE double redirect(double Nearest, double Shortfall, Rounding Mode) {
  const long long Bits = bitCast<long long>(Nearest);
  return bitCast<double>(roundsAway(Mode, Bits < 0) ? Bits + (Shortfall > 0)
                                                    : Bits - (Shortfall < 0));
}

HIPSHIFT_DEVICE_INLINE bool isFiniteAndNotZero(double Value) {
  return __builtin_isfinite(Value) && Value != 0;
}

// The remainders below are taken between significands, where they cannot underflow.

HIPSHIFT_DEVICE_INLINE double quotient(double Dividend, double Divisor, Rounding Mode) {
  const double Nearest = Dividend / Divisor;
  if (!isFiniteAndNotZero(Dividend) || !isFiniteAndNotZero(Divisor))
    return Nearest;
  int DividendExponent, DivisorExponent;
  const double Top = __builtin_frexp(__builtin_fabs(Dividend), &DividendExponent);
  const double Bottom = __builtin_frexp(__builtin_fabs(Divisor), &DivisorExponent);
  const double Ratio = __builtin_ldexp(__builtin_fabs(Nearest), DivisorExponent - DividendExponent);
  return redirect(Nearest, __builtin_fma(-Ratio, Bottom, Top), Mode);
}

HIPSHIFT_DEVICE_INLINE double root(double Value, Rounding Mode) {
  const double Nearest = __builtin_sqrt(Value);
  if (!isFiniteAndNotZero(Nearest))
    return Nearest;
  int Exponent;
  const double Root = __builtin_frexp(Nearest, &Exponent);
  return redirect(Nearest, __builtin_fma(-Root, Root, __builtin_ldexp(Value, -2 * Exponent)), Mode);
}

} // namespace numeric
#endif

#define HIPSHIFT_OF_ONE(REAL, NAME, ...) HIPSHIFT_INTRINSIC(REAL, NAME, (REAL Value), __VA_ARGS__)
#define HIPSHIFT_OF_TWO(REAL, NAME, ...)                                                           \
  HIPSHIFT_INTRINSIC(REAL, NAME, (REAL Lhs, REAL Rhs), __VA_ARGS__)
#define HIPSHIFT_OF_THREE(REAL, NAME, FUNCTION)                                                    \
  HIPSHIFT_INTRINSIC(REAL, NAME, (REAL Lhs, REAL Rhs, REAL Addend), FUNCTION(Lhs, Rhs, Addend))

HIPSHIFT_OF_TWO(float, fadd_rn, numeric::unfusedSum(Lhs, Rhs))
HIPSHIFT_OF_TWO(float, fsub_rn, numeric::unfusedSum(Lhs, -Rhs))
HIPSHIFT_OF_TWO(float, fmul_rn, numeric::unfusedProduct(Lhs, Rhs))
HIPSHIFT_OF_TWO(float, fdiv_rn, Lhs / Rhs)
HIPSHIFT_OF_THREE(float, fmaf_rn, __builtin_fmaf)
HIPSHIFT_OF_THREE(float, fmaf_ieee_rn, __builtin_fmaf)
HIPSHIFT_OF_ONE(float, frcp_rn, 1 / Value)
HIPSHIFT_OF_ONE(float, fsqrt_rn, __builtin_sqrtf(Value))
HIPSHIFT_OF_ONE(float, frsqrt_rn, static_cast<float>(1 / __builtin_sqrt(Value)))

HIPSHIFT_OF_TWO(double, dadd_rn, numeric::unfusedSum(Lhs, Rhs))
HIPSHIFT_OF_TWO(double, dsub_rn, numeric::unfusedSum(Lhs, -Rhs))
HIPSHIFT_OF_TWO(double, dmul_rn, numeric::unfusedProduct(Lhs, Rhs))
HIPSHIFT_OF_TWO(double, ddiv_rn, Lhs / Rhs)
HIPSHIFT_OF_THREE(double, fma_rn, __builtin_fma)
HIPSHIFT_OF_ONE(double, drcp_rn, 1 / Value)
HIPSHIFT_OF_ONE(double, dsqrt_rn, __builtin_sqrt(Value))

// AMD's device library has the directed sums and products, under the suffix OCML. A quotient or
// root of floats is never so near a float that double loses the difference, so it is taken in
// double and then narrowed.
#define HIPSHIFT_DIRECTED(SUFFIX, OCML, MODE)                                                      \
  HIPSHIFT_OF_TWO(float, fadd##SUFFIX, __ocml_add##OCML##_f32(Lhs, Rhs))                           \
  HIPSHIFT_OF_TWO(float, fsub##SUFFIX, __ocml_add##OCML##_f32(Lhs, -Rhs))                          \
  HIPSHIFT_OF_TWO(float, fmul##SUFFIX, __ocml_mul##OCML##_f32(Lhs, Rhs))                           \
  HIPSHIFT_OF_THREE(float, fmaf##SUFFIX, __ocml_fma##OCML##_f32)                                   \
  HIPSHIFT_OF_THREE(float, fmaf_ieee##SUFFIX, __ocml_fma##OCML##_f32)                              \
  HIPSHIFT_OF_TWO(float, fdiv##SUFFIX, __double2float##SUFFIX(static_cast<double>(Lhs) / Rhs))     \
  HIPSHIFT_OF_ONE(float, frcp##SUFFIX, fdiv##SUFFIX(1, Value))                                     \
  HIPSHIFT_OF_ONE(float, fsqrt##SUFFIX, __double2float##SUFFIX(__builtin_sqrt(Value)))             \
  HIPSHIFT_OF_TWO(double, dadd##SUFFIX, __ocml_add##OCML##_f64(Lhs, Rhs))                          \
  HIPSHIFT_OF_TWO(double, dsub##SUFFIX, __ocml_add##OCML##_f64(Lhs, -Rhs))                         \
  HIPSHIFT_OF_TWO(double, dmul##SUFFIX, __ocml_mul##OCML##_f64(Lhs, Rhs))                          \
  HIPSHIFT_OF_THREE(double, fma##SUFFIX, __ocml_fma##OCML##_f64)                                   \
  HIPSHIFT_OF_TWO(double, ddiv##SUFFIX, numeric::quotient(Lhs, Rhs, numeric::Rounding::MODE))      \
  HIPSHIFT_OF_ONE(double, drcp##SUFFIX, ddiv##SUFFIX(1, Value))                                    \
  HIPSHIFT_OF_ONE(double, dsqrt##SUFFIX, numeric::root(Value, numeric::Rounding::MODE))

HIPSHIFT_DIRECTED(_rz, _rtz, Zero)
HIPSHIFT_DIRECTED(_ru, _rtp, Up)
HIPSHIFT_DIRECTED(_rd, _rtn, Down)

#undef HIPSHIFT_DIRECTED
#undef HIPSHIFT_OF_THREE
#undef HIPSHIFT_OF_TWO
#undef HIPSHIFT_OF_ONE

} // namespace hipshift

#endif // __cplusplus
#endif
