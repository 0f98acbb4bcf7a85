// SPDX-License-Identifier: MIT-0
// Makes pow and log10 exact in device code where the true result is, and gives ilogb CUDA's limits.
// The calls stay as they are.
//
// Programs truncate `powf(2, n)` or `log10f(1000)` to an integer. ROCm's results are within an ulp
// but may lie just below, and so lose 1. Clang prefers the overloads below to HIP's.
#ifndef HIPSHIFT_EXACT_POWERS_H
#define HIPSHIFT_EXACT_POWERS_H
#ifdef __HIP_DEVICE_COMPILE__

#include "preferred.h"
#include <hip/hip_runtime.h>

namespace hipshift {
namespace powers {

/// Larger whole exponents leave the range of double for every base that has exact powers, but 1.
constexpr int MostFactors = 1024;

/// Multiplies Count factors by squaring. Exact tells whether no product was rounded.
__device__ __forceinline__ double product(double Factor, int Count, bool &Exact) {
  double Result = Count % 2 ? Factor : 1;
  for (Exact = true; (Count /= 2) != 0;) {
    const double Square = Factor * Factor, Next = Count % 2 ? Result * Square : Result;
    Exact &= __builtin_fma(Factor, Factor, -Square) == 0 &&
             (Count % 2 == 0 || __builtin_fma(Result, Square, -Next) == 0);
    Factor = Square;
    Result = Next;
  }
  return Result;
}

template <class Real> __device__ __forceinline__ bool isSmallInteger(Real Value) {
  return Value >= -MostFactors && Value <= MostFactors && Value == static_cast<int>(Value);
}

/// A product in double has digits to spare for a float.
__device__ __forceinline__ float power(float Base, float Exponent) {
  if (Exponent == 2)
    return Base * Base;
  if (Exponent == 0.5f && Base > 0)
    return __builtin_sqrtf(Base);
  if (!isSmallInteger(Exponent))
    return __ocml_pow_f32(Base, Exponent);
  bool Exact;
  const double Result = product(Base, static_cast<int>(__builtin_fabsf(Exponent)), Exact);
  return static_cast<float>(Exponent < 0 ? 1 / Result : Result);
}

__device__ __forceinline__ double power(double Base, double Exponent) {
  if (Exponent == 2)
    return Base * Base;
  if (Exponent == 0.5 && Base > 0)
    return __builtin_sqrt(Base);
  if (isSmallInteger(Exponent)) {
    bool Exact;
    const double Result = product(Base, static_cast<int>(__builtin_fabs(Exponent)), Exact);
    // Nearer to 0, what a product loses is too small to show.
    if (Exact && __builtin_fabs(Result) > 1e-290)
      return Exponent < 0 ? 1 / Result : Result;
  }
  return __ocml_pow_f64(Base, Exponent);
}

/// The float nearest to a power of ten has a whole logarithm.
__device__ __forceinline__ float logarithm(float Value) {
  const float Result = __builtin_log10f(Value), Whole = __builtin_rintf(Result);
  return __builtin_fabsf(Result - Whole) < 1e-5f && power(10.0f, Whole) == Value ? Whole : Result;
}

template <bool AreNumbers> struct Promoted {};
template <> struct Promoted<true> {
  using Type = double;
};

} // namespace powers
} // namespace hipshift

#define HIPSHIFT_POWER(RESULT, NAME, BASE, EXPONENT)                                               \
  HIPSHIFT_CORRECTED __device__ __forceinline__ RESULT NAME(BASE Base, EXPONENT Exponent) {        \
    return ::hipshift::powers::power(static_cast<RESULT>(Base), static_cast<RESULT>(Exponent));    \
  }
HIPSHIFT_POWER(float, powf, float, float)
HIPSHIFT_POWER(float, __powf, float, float)
HIPSHIFT_POWER(float, pow, float, float)
HIPSHIFT_POWER(float, pow, float, int)
HIPSHIFT_POWER(double, pow, double, double)
HIPSHIFT_POWER(double, pow, double, int)
#undef HIPSHIFT_POWER

template <class Left, class Right>
HIPSHIFT_CORRECTED __device__ __forceinline__ typename ::hipshift::powers::Promoted<
    (__is_integral(Left) || __is_same(Left, float) || __is_same(Left, double)) &&
    __is_arithmetic(Right)>::Type pow(Left Base, Right Exponent) {
  return ::hipshift::powers::power(static_cast<double>(Base), static_cast<double>(Exponent));
}

HIPSHIFT_CORRECTED __device__ __forceinline__ float log10f(float Value) {
  return ::hipshift::powers::logarithm(Value);
}
HIPSHIFT_CORRECTED __device__ __forceinline__ float log10(float Value) {
  return ::hipshift::powers::logarithm(Value);
}

// ROCm's result for NaN is the largest int, and for zero not quite the least.
HIPSHIFT_CORRECTED __device__ __forceinline__ int ilogb(double Value) {
  return __builtin_isinf(Value)      ? __INT_MAX__
         : __builtin_fabs(Value) > 0 ? __builtin_amdgcn_frexp_exp(Value) - 1
                                     : -__INT_MAX__ - 1;
}
HIPSHIFT_CORRECTED __device__ __forceinline__ int ilogb(float Value) {
  return ilogb(double(Value));
}
HIPSHIFT_CORRECTED __device__ __forceinline__ int ilogbf(float Value) {
  return ilogb(double(Value));
}

namespace std {
using ::ilogb;
using ::ilogbf;
using ::log10;
using ::log10f;
using ::pow;
using ::powf;
} // namespace std

#endif
#endif
