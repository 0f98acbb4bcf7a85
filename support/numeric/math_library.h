// SPDX-License-Identifier: MIT-0
// Functions of CUDA's maths library that HIP has only for double, or only for a narrower range.
#ifndef HIPSHIFT_MATH_LIBRARY_H
#define HIPSHIFT_MATH_LIBRARY_H
#include "host_math.h"
#include "intrinsic.h"

// C has none of the overloads, and the C library's Bessel functions are right.
#define hipshift_jn jn
#define hipshift_jnf jnf

#ifdef __cplusplus

namespace hipshift {

// The float overloads. Under HIP these names alone would compute in double, and return one.
#define HIPSHIFT_FLOAT_OVERLOAD(NAME)                                                              \
  HIPSHIFT_CALLS_EITHER_SIDE template <class Type>                                                 \
  HIPSHIFT_PORTABLE_INLINE numeric::EnableIf<std::is_same<Type, float>::value, float> NAME(        \
      Type Value) {                                                                                \
    return ::NAME##f(Value);                                                                       \
  }                                                                                                \
  HIPSHIFT_CALLS_EITHER_SIDE template <class Type>                                                 \
  HIPSHIFT_PORTABLE_INLINE numeric::EnableIf<!std::is_same<Type, float>::value, double> NAME(      \
      Type Value) {                                                                                \
    return ::NAME(static_cast<double>(Value));                                                     \
  }
HIPSHIFT_FLOAT_OVERLOAD(rsqrt)
HIPSHIFT_FLOAT_OVERLOAD(rcbrt)
HIPSHIFT_FLOAT_OVERLOAD(exp10)
HIPSHIFT_FLOAT_OVERLOAD(sinpi)
HIPSHIFT_FLOAT_OVERLOAD(cospi)
HIPSHIFT_FLOAT_OVERLOAD(erfinv)
HIPSHIFT_FLOAT_OVERLOAD(erfcinv)
HIPSHIFT_FLOAT_OVERLOAD(erfcx)
HIPSHIFT_FLOAT_OVERLOAD(normcdf)
HIPSHIFT_FLOAT_OVERLOAD(normcdfinv)
#undef HIPSHIFT_FLOAT_OVERLOAD

#define HIPSHIFT_SINE_AND_COSINE(NAME)                                                             \
  HIPSHIFT_PORTABLE_INLINE void NAME(float Value, float *Sine, float *Cosine) {                    \
    ::NAME##f(Value, Sine, Cosine);                                                                \
  }                                                                                                \
  HIPSHIFT_PORTABLE_INLINE void NAME(double Value, double *Sine, double *Cosine) {                 \
    ::NAME(Value, Sine, Cosine);                                                                   \
  }
HIPSHIFT_SINE_AND_COSINE(sincos)
HIPSHIFT_SINE_AND_COSINE(sincospi)
#undef HIPSHIFT_SINE_AND_COSINE

#if defined(__HIP__) || defined(__CUDACC__)

#ifdef __HIP__

namespace numeric {

/// The Bessel function J. HIP recurs upward, which loses every digit once the order exceeds the
/// argument. There this takes the ratios of successive orders from their continued fraction.
__device__ inline double bessel(int Order, double Value) {
  if (Order < 0)
    return __builtin_nan("");
  if (Order < 2 || !(__builtin_fabs(Value) < Order))
    return ::jn(Order, Value);
  const int Stable = static_cast<int>(__builtin_fabs(Value));
  double Ratio = 0, Result = ::jn(Stable, Value);
  for (long long Step = Order + 20LL + static_cast<long long>(__builtin_sqrt(40.0 * Order));
       Step > Stable; --Step) {
    Ratio = Value / (2.0 * static_cast<double>(Step) - Value * Ratio);
    Result *= Step <= Order ? Ratio : 1;
  }
  return Result;
}

/// The Euclidean length, as Result * 2^Exponent. HIP squares the elements unscaled, and overflows.
template <class Real> __device__ Real scaledLength(int Count, const Real *Elements, int &Exponent) {
  Real Largest = 0, Squares = 0;
  for (int Index = 0; Index < Count; ++Index)
    Largest = ::fmax(Largest, ::fabs(Elements[Index]));
  Exponent = 0;
  if (__builtin_isinf(Largest))
    return Largest;
  ::frexp(Largest, &Exponent);
  for (int Index = 0; Index < Count; ++Index) {
    const Real Scaled = ::ldexp(Elements[Index], -Exponent);
    Squares = ::fma(Scaled, Scaled, Squares);
  }
  return ::sqrt(Squares);
}

template <bool Reciprocal, class Real> __device__ Real length(int Count, const Real *Elements) {
  int Exponent;
  const Real Scaled = scaledLength(Count, Elements, Exponent);
  return Reciprocal ? ::ldexp(1 / Scaled, -Exponent) : ::ldexp(Scaled, Exponent);
}

} // namespace numeric

#define HIPSHIFT_BY_VENDOR(AMD, NVIDIA) AMD
#else
#define HIPSHIFT_BY_VENDOR(AMD, NVIDIA) NVIDIA
#endif

#define HIPSHIFT_LENGTH(NAME, REAL, RECIPROCAL)                                                    \
  HIPSHIFT_DEVICE_INLINE REAL NAME(int Count, const REAL *Elements) {                              \
    return HIPSHIFT_BY_VENDOR(numeric::length<RECIPROCAL>, ::NAME)(Count, Elements);               \
  }
HIPSHIFT_LENGTH(norm, double, false)
HIPSHIFT_LENGTH(normf, float, false)
HIPSHIFT_LENGTH(rnorm, double, true)
HIPSHIFT_LENGTH(rnormf, float, true)
#undef HIPSHIFT_LENGTH

// CUDA's __tanhf and __log2f, whose bare names are taken. HIP lacks the first, and its __log2f
// takes a subnormal number for zero.
HIPSHIFT_DEVICE_INLINE float fast_log2f(float Value) {
  return HIPSHIFT_BY_VENDOR(__builtin_log2f, __log2f)(Value);
}
#ifdef __HIP__
HIPSHIFT_DEVICE_INLINE float fast_tanhf(float Value) { return ::tanhf(Value); }
#else
HIPSHIFT_FORWARD_TO(fast_tanhf, __tanhf)
#endif
#undef HIPSHIFT_BY_VENDOR

HIPSHIFT_DEVICE_INLINE double fdivide(double Lhs, double Rhs) { return Lhs / Rhs; }

#endif // __HIP__ || __CUDACC__

HIPSHIFT_PORTABLE_INLINE float jnf(int Order, float Value) {
#ifdef __HIP_DEVICE_COMPILE__
  return static_cast<float>(numeric::bessel(Order, Value));
#else
  return ::jnf(Order, Value);
#endif
}

HIPSHIFT_PORTABLE_INLINE double jn(int Order, double Value) {
#ifdef __HIP_DEVICE_COMPILE__
  return numeric::bessel(Order, Value);
#else
  return ::jn(Order, Value);
#endif
}

template <class Type>
HIPSHIFT_PORTABLE_INLINE numeric::EnableIf<std::is_same<Type, float>::value, float> jn(int Order,
                                                                                       Type Value) {
  return jnf(Order, Value);
}

} // namespace hipshift

#endif // __cplusplus
#endif
