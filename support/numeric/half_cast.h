// SPDX-License-Identifier: MIT-0
// static_cast with CUDA's meaning for half and bfloat16. HIP cannot convert one to the other, nor a
// 64-bit integer to bfloat16, and its conversions to integers do not saturate.
#ifndef HIPSHIFT_HALF_CAST_H
#define HIPSHIFT_HALF_CAST_H
#include "convert.h"
#include "narrow_float.h"
#include "narrowing.h"
#ifdef __cplusplus

namespace hipshift {

#if HIPSHIFT_FOR_AMD
namespace numeric {

enum class Sort { Other, Integer, Narrow };

template <class Type>
using SortOf =
    std::integral_constant<Sort, Format<Type>::Lanes == 1 ? Sort::Narrow
                                 : std::is_integral<Type>::value && !std::is_same<Type, bool>::value
                                     ? Sort::Integer
                                     : Sort::Other>;

template <class To, Sort ToSort, Sort FromSort> struct Caster {
  template <class From> static HIPSHIFT_PORTABLE_INLINE To cast(const From &Value) {
    return narrowCast<To>(Value);
  }
};
template <class To> struct Caster<To, Sort::Integer, Sort::Narrow> {
  template <class From> static HIPSHIFT_PORTABLE_INLINE To cast(const From &Value) {
    return clampTo<To>(whole(laneOf(Value), Rounding::Zero));
  }
};
template <class To> struct Caster<To, Sort::Narrow, Sort::Narrow> {
  template <class From> static HIPSHIFT_PORTABLE_INLINE To cast(const From &Value) {
    return fromBits<To>(std::is_same<To, From>::value ? toBits(Value)
                                                      : Format<To>::narrow(laneOf(Value)));
  }
};
template <class To> struct Caster<To, Sort::Narrow, Sort::Integer> {
  template <class From> static HIPSHIFT_PORTABLE_INLINE To cast(From Value) {
    return fromBits<To>(sizeof(From) <= 2
                            ? Format<To>::narrow(static_cast<float>(Value))
                            : Format<To>::encode(forRounding(Value), Rounding::Nearest));
  }
};

} // namespace numeric

/// In a template the types may be any, and then this is a plain cast.
template <class To, class From> HIPSHIFT_PORTABLE_INLINE To halfCast(const From &Value) {
  using Plain = typename std::remove_cv<To>::type;
  return numeric::Caster<Plain, numeric::SortOf<Plain>::value, numeric::SortOf<From>::value>::cast(
      Value);
}

#else

HIPSHIFT_CALLS_EITHER_SIDE
template <class To, class From> HIPSHIFT_PORTABLE_INLINE To halfCast(const From &Value) {
  return (To)Value;
}

#endif

namespace numeric {
template <class From> struct HalfSource {
  From Value;
  template <class To> HIPSHIFT_PORTABLE_INLINE operator To() const { return halfCast<To>(Value); }
};
} // namespace numeric

/// A value that is converted implicitly, to a type that is not written beside it.
template <class From> HIPSHIFT_PORTABLE_INLINE numeric::HalfSource<From> halfValue(From Value) {
  return {Value};
}

} // namespace hipshift

#endif // __cplusplus
#endif
