// SPDX-License-Identifier: MIT-0
// <cuda/std/tuple>: the standard's tuple, with assignments that device code can call.
#ifndef HIPSHIFT_LIBCU_TUPLE_H
#define HIPSHIFT_LIBCU_TUPLE_H

#include "libcu_functional.h"
#include "libcu_utility.h"

#if HIPSHIFT_LIBCU_AMD

#include <tuple>

namespace hipshift {
namespace stl {
template <class... T> class tuple;
} // namespace stl

namespace libcu {

/// Whether the arguments are those of T's own copy or move constructor.
template <class T, class... Arguments> struct IsOnly : std::false_type {};
template <class T, class Argument>
struct IsOnly<T, Argument> : std::is_same<T, std::decay_t<Argument>> {};

/// The target of `cuda::std::ignore`. The standard's is a host variable.
struct Ignore {
  template <class T> HIPSHIFT_LIBCU_API constexpr const Ignore &operator=(const T &) const {
    return *this;
  }
};

template <class... T>
HIPSHIFT_LIBCU_API constexpr stl::tuple<T...> fromStandard(std::tuple<T...> &&Tuple) {
  return stl::tuple<T...>(std::move(Tuple));
}

template <class Tuple, std::size_t... I>
HIPSHIFT_LIBCU_API constexpr auto toStandard(Tuple &&From, std::index_sequence<I...>) {
  return std::tuple<std::tuple_element_t<I, std::decay_t<Tuple>>...>(
      element<I>(std::forward<Tuple>(From))...);
}

template <class Function, class Tuple, std::size_t... I>
HIPSHIFT_LIBCU_API constexpr decltype(auto) apply(Function &&Call, Tuple &&Arguments,
                                                  std::index_sequence<I...>) {
  return stl::invoke(std::forward<Function>(Call), element<I>(std::forward<Tuple>(Arguments))...);
}

template <class Tuple>
using IndicesOf = std::make_index_sequence<std::tuple_size<std::decay_t<Tuple>>::value>;

} // namespace libcu

namespace stl {

template <class... T> class tuple : public std::tuple<T...> {
  using Base = std::tuple<T...>;
  using Indices = index_sequence_for<T...>;

  /// Holds for a pair, an array or another library's tuple, which the base cannot be made from.
  template <class Other>
  using IfConvertible = enable_if_t<(sizeof...(T) > 1) && !is_constructible<Base, Other>::value,
                                    decltype(void(libcu::element<0>(declval<Other>())))>;

public:
  tuple() = default;
  tuple(const tuple &) = default;
  tuple(tuple &&) = default;

  // Inherited constructors would be host functions.
  template <class... Values, enable_if_t<is_constructible<Base, Values...>::value &&
                                             !libcu::IsOnly<tuple, Values...>::value,
                                         int> = 0>
  HIPSHIFT_LIBCU_API constexpr tuple(Values &&...From) : Base(std::forward<Values>(From)...) {}
  template <class Self = Base, enable_if_t<(tuple_size<Self>::value > 0), int> = 0>
  HIPSHIFT_LIBCU_API constexpr tuple(const T &...From) : Base(From...) {}
  template <class Other, class = IfConvertible<Other>>
  HIPSHIFT_LIBCU_API constexpr tuple(Other &&From)
      : Base(convert(std::forward<Other>(From), Indices())) {}

  HIPSHIFT_LIBCU_API constexpr tuple &operator=(const tuple &From) {
    return assign(From, Indices());
  }
  template <class Other, class = decltype(libcu::element<0>(declval<Other>()))>
  HIPSHIFT_LIBCU_API constexpr tuple &operator=(Other &&From) {
    return assign(std::forward<Other>(From), Indices());
  }

  HIPSHIFT_LIBCU_API constexpr void swap(tuple &Other) { swapEach(Other, Indices()); }

private:
  template <class Other, size_t... I>
  HIPSHIFT_LIBCU_API static constexpr Base convert(Other &&From, index_sequence<I...>) {
    return Base(libcu::element<I>(std::forward<Other>(From))...);
  }

  template <class Other, size_t... I>
  HIPSHIFT_LIBCU_API constexpr tuple &assign(Other &&From, index_sequence<I...>) {
    (void)initializer_list<int>{
        (std::get<I>(*this) = libcu::element<I>(std::forward<Other>(From)), 0)...};
    return *this;
  }

  template <size_t... I>
  HIPSHIFT_LIBCU_API constexpr void swapEach(tuple &Other, index_sequence<I...>) {
    (void)initializer_list<int>{(stl::swap(std::get<I>(*this), std::get<I>(Other)), 0)...};
  }
};

#if __cplusplus >= 201703L
template <class... T> HIPSHIFT_LIBCU_GUIDE tuple(T...) -> tuple<T...>;
#endif

// A tuple of references swaps what they name, which moving the tuple would lose.
template <class... T>
HIPSHIFT_LIBCU_API constexpr void swap(tuple<T...> &Left, tuple<T...> &Right) {
  Left.swap(Right);
}

constexpr libcu::Ignore ignore{};

template <class... T>
HIPSHIFT_LIBCU_API constexpr tuple<libcu::Unwrapped<T>...> make_tuple(T &&...Values) {
  return tuple<libcu::Unwrapped<T>...>(std::forward<T>(Values)...);
}
template <class... T> HIPSHIFT_LIBCU_API constexpr tuple<T &...> tie(T &...Values) {
  return tuple<T &...>(Values...);
}
template <class... T> HIPSHIFT_LIBCU_API constexpr tuple<T &&...> forward_as_tuple(T &&...Values) {
  return tuple<T &&...>(std::forward<T>(Values)...);
}

template <class... Tuples> HIPSHIFT_LIBCU_API constexpr auto tuple_cat(Tuples &&...Parts) {
  return libcu::fromStandard(std::tuple_cat(
      libcu::toStandard(std::forward<Tuples>(Parts), libcu::IndicesOf<Tuples>())...));
}

template <class Function, class Tuple>
HIPSHIFT_LIBCU_API constexpr decltype(auto) apply(Function &&Call, Tuple &&Arguments) {
  return libcu::apply(std::forward<Function>(Call), std::forward<Tuple>(Arguments),
                      libcu::IndicesOf<Tuple>());
}

} // namespace stl
} // namespace hipshift

namespace std {
template <class... T>
struct tuple_size<hipshift::stl::tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t Index, class... T>
struct tuple_element<Index, hipshift::stl::tuple<T...>> : tuple_element<Index, std::tuple<T...>> {};
} // namespace std

#else

#include <cuda/std/tuple>

#endif
#endif
