// SPDX-License-Identifier: MIT-0
// Shifts whose count may be the operand's width or more. NVIDIA's GPUs then shift every bit out,
// and AMD's use only the low bits of the count. Elsewhere, and for classes, these are the plain
// operators.
#ifndef HIPSHIFT_SHIFT_H
#define HIPSHIFT_SHIFT_H
#include "both_sides.h"
#ifdef __cplusplus
extern "C++" {
#include <type_traits>

namespace hipshift {
namespace shifts {

template <bool OfIntegers> struct Shifter {
  template <class Type, class Count>
  static HIPSHIFT_BOTH_SIDES constexpr auto left(Type Bits, Count By) -> decltype(Bits << By) {
    return Bits << By;
  }
  template <class Type, class Count>
  static HIPSHIFT_BOTH_SIDES constexpr auto right(Type Bits, Count By) -> decltype(Bits >> By) {
    return Bits >> By;
  }
};

#ifdef __HIP_DEVICE_COMPILE__
template <> struct Shifter<true> {
  template <class Type, class Count>
  static HIPSHIFT_BOTH_SIDES constexpr auto left(Type Bits, Count By) -> decltype(Bits << By) {
    return unsigned(By) < 8 * sizeof(Bits << By) ? Bits << unsigned(By) : 0;
  }
  template <class Type, class Count>
  static HIPSHIFT_BOTH_SIDES constexpr auto right(Type Bits, Count By) -> decltype(Bits >> By) {
    return unsigned(By) < 8 * sizeof(Bits >> By) ? Bits >> unsigned(By)
                                                 : Bits >> (8 * sizeof(Bits >> By) - 1) >> 1;
  }
};
#endif

template <class Result> using For = Shifter<std::is_integral<Result>::value>;

} // namespace shifts

template <class Type, class Count>
HIPSHIFT_BOTH_SIDES constexpr auto shiftLeft(Type Bits, Count By) -> decltype(Bits << By) {
  return shifts::For<decltype(Bits << By)>::left(Bits, By);
}

template <class Type, class Count>
HIPSHIFT_BOTH_SIDES constexpr auto shiftRight(Type Bits, Count By) -> decltype(Bits >> By) {
  return shifts::For<decltype(Bits >> By)>::right(Bits, By);
}

// `<<=` and `>>=`.
#if __cplusplus >= 201402L
#define HIPSHIFT_CHANGING_CONSTEXPR constexpr
#else
#define HIPSHIFT_CHANGING_CONSTEXPR
#endif
template <class Type, class Count>
HIPSHIFT_BOTH_SIDES HIPSHIFT_CHANGING_CONSTEXPR Type &shiftLeftInPlace(Type &Bits, Count By) {
  Bits = static_cast<typename std::remove_cv<Type>::type>(shiftLeft(Bits, By));
  return Bits;
}

template <class Type, class Count>
HIPSHIFT_BOTH_SIDES HIPSHIFT_CHANGING_CONSTEXPR Type &shiftRightInPlace(Type &Bits, Count By) {
  Bits = static_cast<typename std::remove_cv<Type>::type>(shiftRight(Bits, By));
  return Bits;
}
#undef HIPSHIFT_CHANGING_CONSTEXPR

} // namespace hipshift
}
#endif // __cplusplus
#endif
