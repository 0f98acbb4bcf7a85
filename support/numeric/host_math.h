// SPDX-License-Identifier: MIT-0
// The maths functions that nvcc declares for host code and the C library lacks. Including this
// header makes them global, as they are under nvcc. It also brings <math.h>, for the global isnan,
// isinf and signbit and the float overloads of the standard functions.
//
// They are host-only templates, so HIP's device functions, a C library that has them and a
// project's own definitions all take precedence.
#ifndef HIPSHIFT_HOST_MATH_H
#define HIPSHIFT_HOST_MATH_H
#include <math.h>
#if defined(__cplusplus) && !defined(__CUDACC__)
#include <type_traits>

namespace hipshift {
namespace host_math {

// Everything is computed in long double, whose spare digits absorb the formulas' rounding errors.
using Wide = long double;

inline Wide pi() { return 3.141592653589793238462643383279502884L; }

inline Wide reciprocalRoot(Wide Value) { return 1 / sqrtl(Value); }
inline Wide reciprocalCubeRoot(Wide Value) { return 1 / cbrtl(Value); }

inline Wide sineOfHalfTurns(Wide Value) {
  const Wide Reduced = remainderl(Value, 2);
  const Wide Folded = fabsl(Reduced) > 0.5L ? copysignl(1, Reduced) - Reduced : Reduced;
  return Folded == 0 ? copysignl(0, Value) : sinl(pi() * Folded);
}

inline Wide cosineOfHalfTurns(Wide Value) {
  return sinl(pi() * (0.5L - fabsl(remainderl(Value, 2))));
}

/// exp(x^2) erfc(x).
inline Wide scaledComplement(Wide Value) {
  if (!(Value > 25)) {
    const Wide Square = Value * Value;
    return isinf(Square) ? Square : expl(Square) * (1 + fmal(Value, Value, -Square)) * erfcl(Value);
  }
  Wide Series = 1; // Asymptotic; its terms have fallen below 2^-64 by the tenth.
  for (int Term = 10; Term > 0; --Term)
    Series = 1 - Series * (Term - 0.5L) / (Value * Value);
  return Series / (Value * sqrtl(pi()));
}

/// The inverse of erf for |Value| <= 0.5, by Newton's method from the tangent at zero.
inline Wide centralInverse(Wide Value) {
  Wide Root = Value * sqrtl(pi()) / 2;
  for (int Step = 0; Step < 5 && Value != 0; ++Step)
    Root -= (erfl(Root) - Value) * expl(Root * Root) * sqrtl(pi()) / 2;
  return Root;
}

/// The inverse of erfc. In the tail, Newton's method runs on the logarithm, which is concave.
inline Wide inverseComplement(Wide Value) {
  if (Value > 1.5L)
    return -inverseComplement(2 - Value);
  if (Value >= 0.5L)
    return centralInverse(1 - Value);
  Wide Root = sqrtl(-logl(Value));
  for (int Step = 0; Step < 7 && isfinite(Root); ++Step)
    Root += logl(erfcl(Root) / Value) * scaledComplement(Root) * sqrtl(pi()) / 2;
  return Root;
}

inline Wide inverseError(Wide Value) {
  return fabsl(Value) <= 0.5L ? centralInverse(Value)
                              : copysignl(inverseComplement(1 - fabsl(Value)), Value);
}

inline Wide normalDistribution(Wide Value) { return erfcl(-Value / sqrtl(2)) / 2; }
inline Wide normalQuantile(Wide Value) { return 0 - sqrtl(2) * inverseComplement(2 * Value); }

/// CUDA overloads NAME for float, and takes every other number as a double.
template <class Type>
using Real = typename std::enable_if<
    std::is_arithmetic<Type>::value,
    typename std::conditional<std::is_same<Type, float>::value, float, double>::type>::type;

#define HIPSHIFT_HOST_FUNCTION(NAME, FORMULA)                                                      \
  template <class Type> Real<Type> NAME(Type Value) {                                              \
    return static_cast<Real<Type>>(FORMULA(static_cast<Real<Type>>(Value)));                       \
  }                                                                                                \
  template <class = void> float NAME##f(float Value) { return static_cast<float>(FORMULA(Value)); }
HIPSHIFT_HOST_FUNCTION(rsqrt, reciprocalRoot)
HIPSHIFT_HOST_FUNCTION(rcbrt, reciprocalCubeRoot)
HIPSHIFT_HOST_FUNCTION(sinpi, sineOfHalfTurns)
HIPSHIFT_HOST_FUNCTION(cospi, cosineOfHalfTurns)
HIPSHIFT_HOST_FUNCTION(erfinv, inverseError)
HIPSHIFT_HOST_FUNCTION(erfcinv, inverseComplement)
HIPSHIFT_HOST_FUNCTION(erfcx, scaledComplement)
HIPSHIFT_HOST_FUNCTION(normcdf, normalDistribution)
HIPSHIFT_HOST_FUNCTION(normcdfinv, normalQuantile)
#undef HIPSHIFT_HOST_FUNCTION

template <class Type> void sincospi(Real<Type> Value, Type *Sine, Type *Cosine) {
  *Sine = static_cast<Type>(sineOfHalfTurns(Value));
  *Cosine = static_cast<Type>(cosineOfHalfTurns(Value));
}
template <class = void> void sincospif(float Value, float *Sine, float *Cosine) {
  sincospi(Value, Sine, Cosine);
}

} // namespace host_math
} // namespace hipshift

using hipshift::host_math::cospi;
using hipshift::host_math::cospif;
using hipshift::host_math::erfcinv;
using hipshift::host_math::erfcinvf;
using hipshift::host_math::erfcx;
using hipshift::host_math::erfcxf;
using hipshift::host_math::erfinv;
using hipshift::host_math::erfinvf;
using hipshift::host_math::normcdf;
using hipshift::host_math::normcdff;
using hipshift::host_math::normcdfinv;
using hipshift::host_math::normcdfinvf;
using hipshift::host_math::rcbrt;
using hipshift::host_math::rcbrtf;
using hipshift::host_math::rsqrt;
using hipshift::host_math::rsqrtf;
using hipshift::host_math::sincospi;
using hipshift::host_math::sincospif;
using hipshift::host_math::sinpi;
using hipshift::host_math::sinpif;

#endif // __cplusplus && !__CUDACC__
#endif
