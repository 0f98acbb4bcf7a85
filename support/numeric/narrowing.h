// SPDX-License-Identifier: MIT-0
// Conversions of floating-point values to integers that may not hold them.
//
// NVIDIA's GPUs convert to an integer of 8 or 16 bits by way of 32: they saturate there, and then
// drop the high bits. The first three functions do that, and are plain conversions for other types,
// so that they can stand in macros and templates.
#ifndef HIPSHIFT_NARROWING_H
#define HIPSHIFT_NARROWING_H
#include "both_sides.h"
#ifdef __cplusplus
extern "C++" {
#include <type_traits>

namespace hipshift {
namespace narrow {

template <class Type>
using IsNarrow =
    std::integral_constant<bool,
                           std::is_integral<Type>::value && sizeof(Type) < sizeof(int) &&
                               !std::is_same<const volatile Type, const volatile bool>::value>;

/// What a value of type From goes through on its way to To.
template <class To, class From>
using Step = typename std::conditional<
    IsNarrow<To>::value && std::is_floating_point<From>::value,
    typename std::conditional<std::is_signed<To>::value, int, unsigned>::type, const From &>::type;

} // namespace narrow

/// `(To)Value`.
template <class To, class From> HIPSHIFT_BOTH_SIDES constexpr To narrowCast(const From &Value) {
  return (To) static_cast<narrow::Step<To, From>>(Value);
}

namespace narrow {

template <class Real> struct Source {
  Real Value;
  template <class To> HIPSHIFT_BOTH_SIDES constexpr operator To() const {
    return narrowCast<To>(Value);
  }
};

template <class Integer> struct Target {
  Integer &Place;

#define HIPSHIFT_ASSIGNMENT(OPERATOR, VALUE)                                                       \
  template <class From> HIPSHIFT_BOTH_SIDES Integer &operator OPERATOR(From Given) const {         \
    Place = narrowCast<typename std::remove_cv<Integer>::type>(VALUE);                             \
    return Place;                                                                                  \
  }
  HIPSHIFT_ASSIGNMENT(=, Given)
  HIPSHIFT_ASSIGNMENT(+=, Place + Given)
  HIPSHIFT_ASSIGNMENT(-=, Place - Given)
  HIPSHIFT_ASSIGNMENT(*=, Place *Given)
  HIPSHIFT_ASSIGNMENT(/=, Place / Given)
#undef HIPSHIFT_ASSIGNMENT
};

/// g++ converts a constant to the nearest value that the integer has, and NaN to 0.
template <class Real> struct Saturating {
  Real Value;
  template <class To> HIPSHIFT_BOTH_SIDES constexpr operator To() const {
    return convert<To>(std::integral_constant<bool, std::is_integral<To>::value &&
                                                        !std::is_same<To, bool>::value>());
  }

  template <class To> HIPSHIFT_BOTH_SIDES constexpr To convert(std::false_type) const {
    return (To)Value;
  }
  template <class To> HIPSHIFT_BOTH_SIDES constexpr To convert(std::true_type) const {
    return clamp<To>(std::is_signed<To>::value ? To(1ull << (8 * sizeof(To) - 1)) : To(0));
  }
  template <class To> HIPSHIFT_BOTH_SIDES constexpr To clamp(To Least) const {
    return Value >= Real(To(~Least)) ? To(~Least)
           : Value > Real(Least)     ? To(Value)
           : Value <= Real(Least)    ? Least
                                     : To(0);
  }
};

} // namespace narrow

/// A value that initialises a variable, a parameter or a result.
template <class Real, class = typename std::enable_if<std::is_floating_point<Real>::value>::type>
HIPSHIFT_BOTH_SIDES constexpr narrow::Source<Real> narrowed(Real Value) {
  return {Value};
}
template <class Other, class = typename std::enable_if<
                           !std::is_floating_point<typename std::decay<Other>::type>::value>::type>
HIPSHIFT_BOTH_SIDES constexpr Other &&narrowed(Other &&Value) {
  return static_cast<Other &&>(Value);
}

/// The left side of an assignment.
template <class Integer, class = typename std::enable_if<narrow::IsNarrow<Integer>::value>::type>
HIPSHIFT_BOTH_SIDES narrow::Target<Integer> narrowing(Integer &Place) {
  return {Place};
}
template <class Other, class = typename std::enable_if<!narrow::IsNarrow<
                           typename std::remove_reference<Other>::type>::value>::type>
HIPSHIFT_BOTH_SIDES Other &&narrowing(Other &&Place) {
  return static_cast<Other &&>(Place);
}

/// A constant of host code that is out of its integer's range.
template <class Real> HIPSHIFT_BOTH_SIDES constexpr narrow::Saturating<Real> saturated(Real Value) {
  return {Value};
}

} // namespace hipshift
}
#endif // __cplusplus
#endif
