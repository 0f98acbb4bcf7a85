// SPDX-License-Identifier: MIT-0
// <cuda/std/utility>: pair, swap and get. The standard's cannot assign in device code before C++20.
#ifndef HIPSHIFT_LIBCU_UTILITY_H
#define HIPSHIFT_LIBCU_UTILITY_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {
namespace libcu {

/// Calls the get() that belongs to a tuple's type: ours, the standard's or Thrust's.
template <std::size_t> void get();
template <std::size_t Index, class T>
HIPSHIFT_LIBCU_API constexpr auto element(T &&Tuple)
    -> decltype(get<Index>(std::forward<T>(Tuple))) {
  return get<Index>(std::forward<T>(Tuple));
}

// stl::get has a namespace of its own, where the lookup in element() does not find it again.
namespace any_tuple {
template <std::size_t Index, class T>
HIPSHIFT_LIBCU_API constexpr auto get(T &&Tuple)
    -> decltype(element<Index>(std::forward<T>(Tuple))) {
  return element<Index>(std::forward<T>(Tuple));
}
} // namespace any_tuple

template <class T> HIPSHIFT_LIBCU_API constexpr bool isNegative(T Value) {
  return Value < T(1) && Value != T(0);
}

} // namespace libcu

namespace stl {

using namespace libcu::any_tuple;

template <class T>
HIPSHIFT_LIBCU_API constexpr void swap(T &Left,
                                       T &Right) noexcept(is_nothrow_move_constructible<T>::value &&
                                                          is_nothrow_move_assignable<T>::value) {
  T Kept = std::move(Left);
  Left = std::move(Right);
  Right = std::move(Kept);
}

template <class T, size_t Size>
HIPSHIFT_LIBCU_API constexpr void swap(T (&Left)[Size], T (&Right)[Size]) {
  for (size_t I = 0; I != Size; ++I)
    stl::swap(Left[I], Right[I]);
}

template <class T, class U = T> HIPSHIFT_LIBCU_API constexpr T exchange(T &Object, U &&Value) {
  T Old = std::move(Object);
  Object = std::forward<U>(Value);
  return Old;
}

template <class T> HIPSHIFT_LIBCU_API constexpr underlying_type_t<T> to_underlying(T Value) {
  return static_cast<underlying_type_t<T>>(Value);
}

[[noreturn]] HIPSHIFT_LIBCU_API void unreachable() { __builtin_unreachable(); }

template <class T, class U> HIPSHIFT_LIBCU_API constexpr bool cmp_less(T Left, U Right) {
  using Common = make_unsigned_t<common_type_t<T, U>>;
  if (libcu::isNegative(Left) != libcu::isNegative(Right))
    return libcu::isNegative(Left);
  return static_cast<Common>(Left) < static_cast<Common>(Right);
}
template <class T, class U> HIPSHIFT_LIBCU_API constexpr bool cmp_greater(T Left, U Right) {
  return stl::cmp_less(Right, Left);
}
template <class T, class U> HIPSHIFT_LIBCU_API constexpr bool cmp_less_equal(T Left, U Right) {
  return !stl::cmp_less(Right, Left);
}
template <class T, class U> HIPSHIFT_LIBCU_API constexpr bool cmp_greater_equal(T Left, U Right) {
  return !stl::cmp_less(Left, Right);
}
template <class T, class U> HIPSHIFT_LIBCU_API constexpr bool cmp_not_equal(T Left, U Right) {
  return stl::cmp_less(Left, Right) || stl::cmp_less(Right, Left);
}
template <class T, class U> HIPSHIFT_LIBCU_API constexpr bool cmp_equal(T Left, U Right) {
  return !stl::cmp_not_equal(Left, Right);
}

template <class T, class U> struct pair {
  using first_type = T;
  using second_type = U;

  T first;
  U second;

  HIPSHIFT_LIBCU_API constexpr pair() : first(), second() {}
  template <class A = T, class B = U,
            class = enable_if_t<is_constructible<T, A>::value && is_constructible<U, B>::value>>
  HIPSHIFT_LIBCU_API constexpr pair(A &&First, B &&Second)
      : first(std::forward<A>(First)), second(std::forward<B>(Second)) {}
  /// From a pair of other types or of another library.
  template <class Other,
            class = enable_if_t<is_constructible<T, typename Other::first_type>::value>>
  HIPSHIFT_LIBCU_API constexpr pair(const Other &From) : first(From.first), second(From.second) {}

  template <class A, class B> constexpr operator std::pair<A, B>() const { return {first, second}; }

  HIPSHIFT_LIBCU_API constexpr void swap(pair &Other) { stl::swap(*this, Other); }

  template <size_t Index> HIPSHIFT_LIBCU_API friend constexpr auto &get(pair &Pair) {
    return std::get<Index>(std::pair<T &, U &>(Pair.first, Pair.second));
  }
  template <size_t Index> HIPSHIFT_LIBCU_API friend constexpr auto &get(const pair &Pair) {
    return std::get<Index>(std::pair<const T &, const U &>(Pair.first, Pair.second));
  }
  template <size_t Index> HIPSHIFT_LIBCU_API friend constexpr auto &&get(pair &&Pair) {
    return std::forward<conditional_t<Index == 0, T, U>>(libcu::element<Index>(Pair));
  }

  HIPSHIFT_LIBCU_API friend constexpr bool operator==(const pair &L, const pair &R) {
    return L.first == R.first && L.second == R.second;
  }
  HIPSHIFT_LIBCU_API friend constexpr bool operator<(const pair &L, const pair &R) {
    return L.first < R.first || (!(R.first < L.first) && L.second < R.second);
  }
  HIPSHIFT_LIBCU_ORDERING(pair)
};

#if __cplusplus >= 201703L
template <class T, class U> HIPSHIFT_LIBCU_GUIDE pair(T, U) -> pair<T, U>;
#endif

template <class T, class U>
HIPSHIFT_LIBCU_API constexpr pair<decay_t<T>, decay_t<U>> make_pair(T &&First, U &&Second) {
  return {std::forward<T>(First), std::forward<U>(Second)};
}

} // namespace stl
} // namespace hipshift

namespace std {
template <class T, class U>
struct tuple_size<hipshift::stl::pair<T, U>> : integral_constant<size_t, 2> {};
template <size_t Index, class T, class U>
struct tuple_element<Index, hipshift::stl::pair<T, U>> : tuple_element<Index, std::pair<T, U>> {};
} // namespace std

#else

#include <cuda/std/utility>

#endif
#endif
