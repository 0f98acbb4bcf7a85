// SPDX-License-Identifier: MIT-0
// Arithmetic and comparisons on half, bfloat16 and their pairs that HIP lacks for one of the types,
// or that treat NaN differently there.
//
// Each function serves both formats. The first operand that has one decides, and the others are
// converted to it; if none has, it is half.
#ifndef HIPSHIFT_HALF_MATH_H
#define HIPSHIFT_HALF_MATH_H
#include "narrow_float.h"
#ifdef __cplusplus

#if HIPSHIFT_FOR_AMD
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

namespace hipshift {

#if HIPSHIFT_FOR_AMD

namespace numeric {

template <class Default, class... Types> struct Deciding : Identity<Default> {};
template <class Default, class First, class... Rest>
struct Deciding<Default, First, Rest...>
    : std::conditional<Format<First>::Lanes != 0, Identity<First>,
                       Deciding<Default, Rest...>>::type {};

/// 0xffff in each lane for which the test holds.
template <class Type, class Test>
HIPSHIFT_PORTABLE_INLINE unsigned maskWhere(Test Holds, const Type &Lhs, const Type &Rhs) {
  unsigned Mask = 0;
  for (int Lane = 0; Lane < Format<Type>::Lanes; ++Lane)
    Mask |= Holds(laneOf(Lhs, Lane), laneOf(Rhs, Lane)) ? 0xffffu << 16 * Lane : 0;
  return Mask;
}

template <class Type> HIPSHIFT_PORTABLE_INLINE Type onesWhere(unsigned Mask) {
  return fromBits<Type>(Mask & Format<Type>::narrow(1.0f) * 0x10001u);
}

HIPSHIFT_PORTABLE_INLINE float difference(float Lhs, float Rhs) { return Sum()(Lhs, -Rhs); }

HIPSHIFT_PORTABLE_INLINE float product(float Lhs, float Rhs) {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
  return Lhs * Rhs;
}

HIPSHIFT_PORTABLE_INLINE float maxOfNumbers(float Lhs, float Rhs) {
  return __builtin_isnan(Rhs) || Lhs > Rhs || (Lhs == Rhs && __builtin_signbit(Rhs)) ? Lhs : Rhs;
}
/// Ignores a NaN, and takes +0 for more than -0, as the device's instruction does.
HIPSHIFT_PORTABLE_INLINE float maximum(float Lhs, float Rhs) {
#ifdef __HIP_DEVICE_COMPILE__
  return __builtin_fmaxf(Lhs, Rhs);
#else
  return maxOfNumbers(Lhs, Rhs);
#endif
}
HIPSHIFT_PORTABLE_INLINE float minimum(float Lhs, float Rhs) {
#ifdef __HIP_DEVICE_COMPILE__
  return __builtin_fminf(Lhs, Rhs);
#else
  return -maxOfNumbers(-Lhs, -Rhs);
#endif
}
HIPSHIFT_PORTABLE_INLINE float maximumOrNan(float Lhs, float Rhs) {
  return __builtin_isunordered(Lhs, Rhs) ? __builtin_nanf("") : maximum(Lhs, Rhs);
}
HIPSHIFT_PORTABLE_INLINE float minimumOrNan(float Lhs, float Rhs) {
  return __builtin_isunordered(Lhs, Rhs) ? __builtin_nanf("") : minimum(Lhs, Rhs);
}
HIPSHIFT_PORTABLE_INLINE float relu(float Value) { return Value <= 0 ? 0.0f : Value; }

/// Lhs * Rhs + Addend, with the last bit set if it is inexact, so that it can be rounded again.
/// The operands are narrow, so their product is exact and the error of the sum can be recovered.
HIPSHIFT_PORTABLE_INLINE float fmaRoundedToOdd(float Lhs, float Rhs, float Addend) {
  const float Nearest = __builtin_fmaf(Lhs, Rhs, Addend);
  const float AddendPart = __builtin_fmaf(-Lhs, Rhs, Nearest);
  const float Error = __builtin_fmaf(Lhs, Rhs, AddendPart - Nearest) + (Addend - AddendPart);
  if (!__builtin_islessgreater(Error, 0.0f) || !__builtin_isfinite(Error))
    return Nearest;
  const bool TooFar = (Error < 0) != static_cast<bool>(__builtin_signbit(Nearest));
  return bitCast<float>((bitCast<unsigned>(Nearest) - TooFar) | 1);
}

template <class Type>
HIPSHIFT_PORTABLE_INLINE Type fused(const Type &Lhs, const Type &Rhs, const Type &Addend) {
  return eachLane<Type>(fmaRoundedToOdd, Lhs, Rhs, Addend);
}
template <class Pair> HIPSHIFT_PORTABLE_INLINE Pair maxima(const Pair &Lhs, const Pair &Rhs) {
  return eachLane<Pair>(maximum, Lhs, Rhs);
}
template <class Pair> HIPSHIFT_PORTABLE_INLINE Pair minima(const Pair &Lhs, const Pair &Rhs) {
  return eachLane<Pair>(minimum, Lhs, Rhs);
}

// Half has instructions for these.
#ifdef __HIP_DEVICE_COMPILE__
template <> HIPSHIFT_PORTABLE_INLINE __half2 maxima(const __half2 &Lhs, const __half2 &Rhs) {
  return __builtin_elementwise_max(Lhs.data, Rhs.data);
}
template <> HIPSHIFT_PORTABLE_INLINE __half2 minima(const __half2 &Lhs, const __half2 &Rhs) {
  return __builtin_elementwise_min(Lhs.data, Rhs.data);
}
template <>
HIPSHIFT_PORTABLE_INLINE __half fused(const __half &Lhs, const __half &Rhs, const __half &Addend) {
  return __hfma(Lhs, Rhs, Addend);
}
template <>
HIPSHIFT_PORTABLE_INLINE __half2 fused(const __half2 &Lhs, const __half2 &Rhs,
                                       const __half2 &Addend) {
  return __hfma2(Lhs, Rhs, Addend);
}
#endif

/// Lhs * Rhs + Addend, where each pair is a complex number.
template <class Pair>
HIPSHIFT_PORTABLE_INLINE Pair complexFused(const Pair &Lhs, const Pair &Rhs, const Pair &Addend) {
  const unsigned Left = toBits(Lhs), Right = toBits(Rhs);
  const Pair ByReal = fused(fromBits<Pair>((Left & 0xffff) * 0x10001), Rhs, Addend);
  return fused(fromBits<Pair>((Left >> 16) * 0x10001 ^ 0x8000),
               fromBits<Pair>(Right << 16 | Right >> 16), ByReal);
}

} // namespace numeric

// In the expressions, Type is the deciding type; DEFAULT is __half or __half2.
#define HIPSHIFT_OF_ONE(RESULT, NAME, DEFAULT, ...)                                                \
  template <class First = DEFAULT, class Type = typename numeric::Deciding<DEFAULT, First>::type>  \
  HIPSHIFT_PORTABLE_INLINE RESULT NAME(First Operand) {                                            \
    const Type Value = Operand;                                                                    \
    return __VA_ARGS__;                                                                            \
  }
#define HIPSHIFT_OF_TWO(RESULT, NAME, DEFAULT, ...)                                                \
  template <class First = DEFAULT, class Second = First,                                           \
            class Type = typename numeric::Deciding<DEFAULT, First, Second>::type>                 \
  HIPSHIFT_PORTABLE_INLINE RESULT NAME(First Left, Second Right) {                                 \
    const Type Lhs = Left, Rhs = Right;                                                            \
    return __VA_ARGS__;                                                                            \
  }
#define HIPSHIFT_OF_THREE(NAME, DEFAULT, ...)                                                      \
  template <class First = DEFAULT, class Second = First, class Third = Second,                     \
            class Type = typename numeric::Deciding<DEFAULT, First, Second, Third>::type>          \
  HIPSHIFT_PORTABLE_INLINE Type NAME(First Left, Second Right, Third Last) {                       \
    const Type Lhs = Left, Rhs = Right, Addend = Last;                                             \
    return __VA_ARGS__;                                                                            \
  }
#define HIPSHIFT_TANH(NAME, DEFAULT)                                                               \
  HIPSHIFT_OF_ONE(Type, NAME, DEFAULT,                                                             \
                  numeric::eachLane<Type>([](float Lane) { return ::tanhf(Lane); }, Value))

#else

#define HIPSHIFT_OF_ONE(RESULT, NAME, ...) HIPSHIFT_FORWARD_INTRINSIC(NAME)
#define HIPSHIFT_OF_TWO(RESULT, NAME, ...) HIPSHIFT_FORWARD_INTRINSIC(NAME)
#define HIPSHIFT_OF_THREE(NAME, ...) HIPSHIFT_FORWARD_INTRINSIC(NAME)
// CUDA's name has no underscores, so it is looked up before hipshift's hides it.
#define HIPSHIFT_TANH(NAME, DEFAULT)                                                               \
  namespace numeric {                                                                              \
  HIPSHIFT_FORWARD_TO(NAME##OfCuda, NAME)                                                          \
  }                                                                                                \
  HIPSHIFT_FORWARD_TO(NAME, numeric::NAME##OfCuda)

#endif

#define HIPSHIFT_LANEWISE(NAME, DEFAULT, OPERATION)                                                \
  HIPSHIFT_OF_TWO(Type, NAME, DEFAULT, numeric::eachLane<Type>(OPERATION, Lhs, Rhs))
#define HIPSHIFT_ARITHMETIC(STEM, DEFAULT, OPERATION)                                              \
  HIPSHIFT_LANEWISE(STEM##_rn, DEFAULT, OPERATION)                                                 \
  HIPSHIFT_OF_TWO(Type, STEM##_sat, DEFAULT,                                                       \
                  numeric::eachLane<Type>(numeric::saturate, STEM##_rn(Lhs, Rhs)))
#define HIPSHIFT_FUSED(STEM, DEFAULT)                                                              \
  HIPSHIFT_OF_THREE(STEM, DEFAULT, numeric::fused(Lhs, Rhs, Addend))                               \
  HIPSHIFT_OF_THREE(STEM##_sat, DEFAULT,                                                           \
                    numeric::eachLane<Type>(numeric::saturate, numeric::fused(Lhs, Rhs, Addend)))  \
  HIPSHIFT_OF_THREE(STEM##_relu, DEFAULT,                                                          \
                    numeric::eachLane<Type>(numeric::relu, numeric::fused(Lhs, Rhs, Addend)))

HIPSHIFT_ARITHMETIC(hadd, __half, numeric::Sum())
HIPSHIFT_ARITHMETIC(hadd2, __half2, numeric::Sum())
HIPSHIFT_ARITHMETIC(hsub, __half, numeric::difference)
HIPSHIFT_ARITHMETIC(hsub2, __half2, numeric::difference)
HIPSHIFT_ARITHMETIC(hmul, __half, numeric::product)
HIPSHIFT_ARITHMETIC(hmul2, __half2, numeric::product)
HIPSHIFT_FUSED(hfma, __half)
HIPSHIFT_FUSED(hfma2, __half2)
HIPSHIFT_OF_THREE(hcmadd, __half2, numeric::complexFused(Lhs, Rhs, Addend))

HIPSHIFT_LANEWISE(hmax, __half, numeric::maximum)
HIPSHIFT_LANEWISE(hmin, __half, numeric::minimum)
HIPSHIFT_OF_TWO(Type, hmax2, __half2, numeric::maxima(Lhs, Rhs))
HIPSHIFT_OF_TWO(Type, hmin2, __half2, numeric::minima(Lhs, Rhs))
HIPSHIFT_LANEWISE(hmax_nan, __half, numeric::maximumOrNan)
HIPSHIFT_LANEWISE(hmin_nan, __half, numeric::minimumOrNan)
HIPSHIFT_LANEWISE(hmax2_nan, __half2, numeric::maximumOrNan)
HIPSHIFT_LANEWISE(hmin2_nan, __half2, numeric::minimumOrNan)

HIPSHIFT_TANH(htanh, __half)
HIPSHIFT_TANH(h2tanh, __half2)
HIPSHIFT_TANH(htanh_approx, __half)
HIPSHIFT_TANH(h2tanh_approx, __half2)

// Defines hTEST2_mask (0xffff in each lane that passes), hTEST2 (1.0 there) and hbTEST2 (both
// pass). A test that ends in `u` also passes if an operand is NaN; the others then fail.
#define HIPSHIFT_COMPARISON(TEST, ...)                                                             \
  HIPSHIFT_OF_TWO(                                                                                 \
      unsigned, h##TEST##2_mask, __half2,                                                          \
      numeric::maskWhere([](float One, float Other) { return __VA_ARGS__; }, Lhs, Rhs))            \
  HIPSHIFT_OF_TWO(Type, h##TEST##2, __half2, numeric::onesWhere<Type>(h##TEST##2_mask(Lhs, Rhs)))  \
  HIPSHIFT_OF_TWO(bool, hb##TEST##2, __half2, h##TEST##2_mask(Lhs, Rhs) == ~0u)
HIPSHIFT_COMPARISON(eq, One == Other)
HIPSHIFT_COMPARISON(ne, __builtin_islessgreater(One, Other))
HIPSHIFT_COMPARISON(le, One <= Other)
HIPSHIFT_COMPARISON(ge, One >= Other)
HIPSHIFT_COMPARISON(lt, One < Other)
HIPSHIFT_COMPARISON(gt, One > Other)
HIPSHIFT_COMPARISON(equ, !__builtin_islessgreater(One, Other))
HIPSHIFT_COMPARISON(neu, One != Other)
HIPSHIFT_COMPARISON(leu, !(One > Other))
HIPSHIFT_COMPARISON(geu, !(One < Other))
HIPSHIFT_COMPARISON(ltu, !(One >= Other))
HIPSHIFT_COMPARISON(gtu, !(One <= Other))

HIPSHIFT_OF_TWO(bool, hne, __half,
                __builtin_islessgreater(numeric::laneOf(Lhs), numeric::laneOf(Rhs)))
HIPSHIFT_OF_ONE(Type, hisnan2, __half2, hneu2(Value, Value))
HIPSHIFT_OF_ONE(int, hisinf, __half,
                (numeric::laneOf(Value) == __builtin_inff()) -
                    (numeric::laneOf(Value) == -__builtin_inff()))

#undef HIPSHIFT_COMPARISON
#undef HIPSHIFT_FUSED
#undef HIPSHIFT_ARITHMETIC
#undef HIPSHIFT_LANEWISE
#undef HIPSHIFT_TANH
#undef HIPSHIFT_OF_THREE
#undef HIPSHIFT_OF_TWO
#undef HIPSHIFT_OF_ONE

} // namespace hipshift

#endif // __cplusplus
#endif
