// SPDX-License-Identifier: MIT-0
// <cuda/std/optional>: the standard's optional, with the members that device code cannot call
// before C++20. It needs C++17.
#ifndef HIPSHIFT_LIBCU_OPTIONAL_H
#define HIPSHIFT_LIBCU_OPTIONAL_H

#include "libcu_utility.h"

#if HIPSHIFT_LIBCU_AMD

#if __cplusplus >= 201703L

#include <new>
#include <optional>

namespace hipshift {
namespace stl {

template <class T> class optional : public std::optional<T> {
  using Base = std::optional<T>;

public:
  optional() = default;

  // Inherited constructors would be host functions.
  template <class U = T,
            enable_if_t<is_convertible_v<U, Base> && !is_same_v<decay_t<U>, optional>, int> = 0>
  HIPSHIFT_LIBCU_API constexpr optional(U &&From) : Base(std::forward<U>(From)) {}
  template <class... Arguments>
  HIPSHIFT_LIBCU_API constexpr explicit optional(in_place_t, Arguments &&...Values)
      : Base(in_place, std::forward<Arguments>(Values)...) {}

  template <class... Arguments> HIPSHIFT_LIBCU_API T &emplace(Arguments &&...Values) {
    become(in_place, std::forward<Arguments>(Values)...);
    return **this;
  }
  HIPSHIFT_LIBCU_API void reset() noexcept { become(); }
  HIPSHIFT_LIBCU_API void swap(optional &Other) { stl::swap(*this, Other); }

  HIPSHIFT_LIBCU_API constexpr T &value() & { return check(), **this; }
  HIPSHIFT_LIBCU_API constexpr const T &value() const & { return check(), **this; }
  HIPSHIFT_LIBCU_API constexpr T &&value() && { return check(), std::move(**this); }

private:
  template <class... Arguments> HIPSHIFT_LIBCU_API void become(Arguments &&...Values) {
    this->~optional();
    ::new (static_cast<void *>(this)) optional(std::forward<Arguments>(Values)...);
  }

  HIPSHIFT_LIBCU_API constexpr void check() const {
    if (!this->has_value())
      libcu::raise<bad_optional_access>();
  }
};

template <class T> HIPSHIFT_LIBCU_GUIDE optional(T) -> optional<T>;

template <class T> HIPSHIFT_LIBCU_API constexpr optional<decay_t<T>> make_optional(T &&Value) {
  return optional<decay_t<T>>(std::forward<T>(Value));
}

// As derived classes, two of these would also fit the standard's comparisons with a plain value.
#define HIPSHIFT_LIBCU_COMPARE(Operator)                                                           \
  template <class T, class U>                                                                      \
  HIPSHIFT_LIBCU_API constexpr bool operator Operator(const optional<T> &L,                        \
                                                      const optional<U> &R) {                      \
    return L && R ? *L Operator * R : L.has_value() Operator R.has_value();                        \
  }
HIPSHIFT_LIBCU_COMPARE(==)
HIPSHIFT_LIBCU_COMPARE(!=)
HIPSHIFT_LIBCU_COMPARE(<)
HIPSHIFT_LIBCU_COMPARE(>)
HIPSHIFT_LIBCU_COMPARE(<=)
HIPSHIFT_LIBCU_COMPARE(>=)
#undef HIPSHIFT_LIBCU_COMPARE

} // namespace stl
} // namespace hipshift

#endif

#else

#include <cuda/std/optional>

#endif
#endif
