// SPDX-License-Identifier: MIT-0
// CUDA's global min and max, on host and device.
//
// A signed and an unsigned integer are compared as unsigned, a float and a double as doubles, and a
// NaN is ignored. HIP's take only int on the host, and turn mixed integers into doubles.
#ifndef HIPSHIFT_MINMAX_H
#define HIPSHIFT_MINMAX_H
#include "intrinsic.h"
#ifdef __cplusplus
#include <math.h>
#include <utility>

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

namespace hipshift {
namespace extremes {

#define HIPSHIFT_MIN_MAX(RESULT, LHS, RHS, SMALLER, LARGER)                                        \
  HIPSHIFT_PORTABLE_INLINE RESULT min(LHS Lhs, RHS Rhs) {                                          \
    return SMALLER(static_cast<RESULT>(Lhs), static_cast<RESULT>(Rhs));                            \
  }                                                                                                \
  HIPSHIFT_PORTABLE_INLINE RESULT max(LHS Lhs, RHS Rhs) {                                          \
    return LARGER(static_cast<RESULT>(Lhs), static_cast<RESULT>(Rhs));                             \
  }
#define HIPSHIFT_OF_INTEGERS(TYPE)                                                                 \
  HIPSHIFT_MIN_MAX(TYPE, TYPE, TYPE, numeric::smaller, numeric::larger)                            \
  HIPSHIFT_MIN_MAX(unsigned TYPE, unsigned TYPE, unsigned TYPE, numeric::smaller, numeric::larger) \
  HIPSHIFT_MIN_MAX(unsigned TYPE, TYPE, unsigned TYPE, numeric::smaller, numeric::larger)          \
  HIPSHIFT_MIN_MAX(unsigned TYPE, unsigned TYPE, TYPE, numeric::smaller, numeric::larger)
HIPSHIFT_OF_INTEGERS(int)
HIPSHIFT_OF_INTEGERS(long)
HIPSHIFT_OF_INTEGERS(long long)
HIPSHIFT_MIN_MAX(float, float, float, ::fminf, ::fmaxf)
HIPSHIFT_MIN_MAX(double, double, double, ::fmin, ::fmax)
HIPSHIFT_MIN_MAX(double, float, double, ::fmin, ::fmax)
HIPSHIFT_MIN_MAX(double, double, float, ::fmin, ::fmax)
#undef HIPSHIFT_OF_INTEGERS
#undef HIPSHIFT_MIN_MAX

// An unqualified call also finds the project's overloads for a class, such as float3.
HIPSHIFT_FORWARD_TO(minOfClass, min)
HIPSHIFT_FORWARD_TO(maxOfClass, max)

template <class Left, class Right>
using IfClass = numeric::EnableIf<std::is_class<Left>::value || std::is_class<Right>::value>;

} // namespace extremes

using extremes::max;
using extremes::min;

// For a template that is instantiated both with numbers and with the project's own types.
template <class Left, class Right, class = extremes::IfClass<Left, Right>>
HIPSHIFT_PORTABLE_INLINE auto min(Left Lhs, Right Rhs) ->
    typename std::decay<decltype(extremes::minOfClass(Lhs, Rhs))>::type {
  return extremes::minOfClass(Lhs, Rhs);
}
template <class Left, class Right, class = extremes::IfClass<Left, Right>>
HIPSHIFT_PORTABLE_INLINE auto max(Left Lhs, Right Rhs) ->
    typename std::decay<decltype(extremes::maxOfClass(Lhs, Rhs))>::type {
  return extremes::maxOfClass(Lhs, Rhs);
}

#define HIPSHIFT_TYPED(MIN, MAX, TYPE)                                                             \
  HIPSHIFT_PORTABLE_INLINE TYPE MIN(TYPE Lhs, TYPE Rhs) { return min(Lhs, Rhs); }                  \
  HIPSHIFT_PORTABLE_INLINE TYPE MAX(TYPE Lhs, TYPE Rhs) { return max(Lhs, Rhs); }
HIPSHIFT_TYPED(umin, umax, unsigned)
HIPSHIFT_TYPED(llmin, llmax, long long)
HIPSHIFT_TYPED(ullmin, ullmax, unsigned long long)
#undef HIPSHIFT_TYPED

} // namespace hipshift

#pragma pop_macro("max")
#pragma pop_macro("min")

#endif // __cplusplus
#endif
