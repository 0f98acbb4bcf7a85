// SPDX-License-Identifier: MIT-0
// <cuda/functional> and <cuda/std/functional>. The standard's arithmetic and comparison functors
// already work in device code.
#ifndef HIPSHIFT_LIBCU_FUNCTIONAL_H
#define HIPSHIFT_LIBCU_FUNCTIONAL_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

#include <functional>

namespace hipshift {
namespace stl {

template <class T> class reference_wrapper {
public:
  using type = T;
  HIPSHIFT_LIBCU_API constexpr reference_wrapper(T &Object)
      : Address(__builtin_addressof(Object)) {}
  HIPSHIFT_LIBCU_API constexpr operator T &() const { return *Address; }
  HIPSHIFT_LIBCU_API constexpr T &get() const { return *Address; }
  template <class... Arguments>
  HIPSHIFT_LIBCU_API constexpr decltype(auto) operator()(Arguments &&...Values) const {
    return get()(std::forward<Arguments>(Values)...);
  }

private:
  T *Address;
};

template <class T> HIPSHIFT_LIBCU_API constexpr reference_wrapper<T> ref(T &Object) {
  return Object;
}
template <class T> HIPSHIFT_LIBCU_API constexpr reference_wrapper<const T> cref(const T &Object) {
  return Object;
}

} // namespace stl

namespace libcu {

template <class T> struct Unwrap {
  using type = T;
};
template <class T> struct Unwrap<stl::reference_wrapper<T>> {
  using type = T &;
};
template <class T> using Unwrapped = typename Unwrap<std::decay_t<T>>::type;

/// The object that a pointer to a member of Class applies to.
template <class Class, class T,
          std::enable_if_t<std::is_base_of<Class, std::decay_t<T>>::value, int> = 0>
HIPSHIFT_LIBCU_API constexpr T &&objectOf(T &&Object) {
  return std::forward<T>(Object);
}
template <class Class, class T,
          std::enable_if_t<!std::is_base_of<Class, std::decay_t<T>>::value, int> = 0>
HIPSHIFT_LIBCU_API constexpr auto objectOf(T &&Pointer) -> decltype(*Pointer) {
  return *Pointer;
}
template <class Class, class T>
HIPSHIFT_LIBCU_API constexpr T &objectOf(stl::reference_wrapper<T> Wrapper) {
  return Wrapper;
}

template <class Result, class Function> struct Proclaimed {
  Function Call;
  template <class... Arguments>
  HIPSHIFT_LIBCU_API constexpr Result operator()(Arguments &&...Values) {
    return Call(std::forward<Arguments>(Values)...);
  }
  template <class... Arguments>
  HIPSHIFT_LIBCU_API constexpr Result operator()(Arguments &&...Values) const {
    return Call(std::forward<Arguments>(Values)...);
  }
};

} // namespace libcu

namespace stl {

template <class Function, class... Arguments>
HIPSHIFT_LIBCU_API constexpr auto invoke(Function &&Call, Arguments &&...Values)
    -> decltype(std::forward<Function>(Call)(std::forward<Arguments>(Values)...)) {
  return std::forward<Function>(Call)(std::forward<Arguments>(Values)...);
}

template <class Member, class Class, class T, class... Arguments,
          enable_if_t<is_function<Member>::value, int> = 0>
HIPSHIFT_LIBCU_API constexpr decltype(auto) invoke(Member Class::*Method, T &&Object,
                                                   Arguments &&...Values) {
  return (libcu::objectOf<Class>(std::forward<T>(Object)).*
          Method)(std::forward<Arguments>(Values)...);
}

template <class Member, class Class, class T, enable_if_t<!is_function<Member>::value, int> = 0>
HIPSHIFT_LIBCU_API constexpr auto &&invoke(Member Class::*Field, T &&Object) {
  return libcu::objectOf<Class>(std::forward<T>(Object)).*Field;
}

/// A plain temporary is returned by value: rocThrust's iterators would keep a dangling reference.
struct identity {
  using is_transparent = void;
  template <class T>
  HIPSHIFT_LIBCU_API constexpr conditional_t<is_scalar<T>::value, T, T &&>
  operator()(T &&Value) const noexcept {
    return std::forward<T>(Value);
  }
};

} // namespace stl

template <class T = void> struct maximum {
  HIPSHIFT_LIBCU_API constexpr T operator()(const T &Left, const T &Right) const {
    return Left < Right ? Right : Left;
  }
};
template <> struct maximum<void> {
  template <class T, class U>
  HIPSHIFT_LIBCU_API constexpr std::common_type_t<T, U> operator()(const T &Left,
                                                                   const U &Right) const {
    return Left < Right ? Right : Left;
  }
};

template <class T = void> struct minimum {
  HIPSHIFT_LIBCU_API constexpr T operator()(const T &Left, const T &Right) const {
    return Left < Right ? Left : Right;
  }
};
template <> struct minimum<void> {
  template <class T, class U>
  HIPSHIFT_LIBCU_API constexpr std::common_type_t<T, U> operator()(const T &Left,
                                                                   const U &Right) const {
    return Left < Right ? Left : Right;
  }
};

template <class Result, class Function>
HIPSHIFT_LIBCU_API constexpr libcu::Proclaimed<Result, std::decay_t<Function>>
proclaim_return_type(Function &&Call) {
  return {std::forward<Function>(Call)};
}

/// The promise only lets CUB choose a faster way to load.
template <class Function>
HIPSHIFT_LIBCU_API constexpr Function proclaim_copyable_arguments(Function Call) {
  return Call;
}

} // namespace hipshift

#else

#include <cuda/functional>
#include <cuda/std/functional>

namespace hipshift {
using ::cuda::maximum;
using ::cuda::minimum;
using ::cuda::proclaim_copyable_arguments;
using ::cuda::proclaim_return_type;
} // namespace hipshift

#endif
#endif
