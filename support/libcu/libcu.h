// SPDX-License-Identifier: MIT-0
// The base of the headers that stand in for libcu++. `cuda::NAME` is `hipshift::NAME`, and
// `cuda::std` is `hipshift::stl`.
//
// Clang lets device code call any constexpr function, so hipshift::stl shows the whole standard
// library, and the other libcu_*.h headers replace the parts of it that do not work on a GPU.
// With CUDA, hipshift::stl is cuda::std itself.
#ifndef HIPSHIFT_LIBCU_H
#define HIPSHIFT_LIBCU_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#define HIPSHIFT_LIBCU_AMD 1
#else
#define HIPSHIFT_LIBCU_AMD 0
#endif

#if HIPSHIFT_LIBCU_AMD

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define HIPSHIFT_LIBCU_API __host__ __device__ inline
#else
#define HIPSHIFT_LIBCU_API inline
#endif

// Older Clangs take a deduction guide for a host function.
#if defined(__HIP__) && __clang_major__ < 22
#define HIPSHIFT_LIBCU_GUIDE __host__ __device__
#else
#define HIPSHIFT_LIBCU_GUIDE
#endif

/// The comparisons that follow from a class's == and <.
#define HIPSHIFT_LIBCU_ORDERING(Type)                                                              \
  HIPSHIFT_LIBCU_API friend constexpr bool operator!=(const Type &L, const Type &R) {              \
    return !(L == R);                                                                              \
  }                                                                                                \
  HIPSHIFT_LIBCU_API friend constexpr bool operator>(const Type &L, const Type &R) {               \
    return R < L;                                                                                  \
  }                                                                                                \
  HIPSHIFT_LIBCU_API friend constexpr bool operator<=(const Type &L, const Type &R) {              \
    return !(R < L);                                                                               \
  }                                                                                                \
  HIPSHIFT_LIBCU_API friend constexpr bool operator>=(const Type &L, const Type &R) {              \
    return !(L < R);                                                                               \
  }

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <ratio>
#include <stdexcept>
#include <type_traits>
#include <utility>

struct __half;
struct __hip_bfloat16;

namespace hipshift {
namespace libcu {

/// Throws on the host, and stops the kernel on a GPU.
template <class Exception, class... Arguments>
[[noreturn]] HIPSHIFT_LIBCU_API void raise(Arguments... Values) {
#if defined(__cpp_exceptions) && !defined(__HIP_DEVICE_COMPILE__)
  throw Exception(Values...);
#else
  (void)std::initializer_list<int>{((void)Values, 0)...};
  __builtin_trap();
#endif
}

} // namespace libcu

namespace stl {

using namespace ::std;

// HIP declares the device's overloads of these outside namespace std.
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;

// libcu++ has later standards' traits in every dialect.
#if __cplusplus < 201703L
template <bool Value> using bool_constant = integral_constant<bool, Value>;
template <class...> using void_t = void;
#endif

#if __cplusplus < 202002L
template <class T> struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;

template <class T> struct type_identity {
  using type = T;
};
template <class T> using type_identity_t = typename type_identity<T>::type;

HIPSHIFT_LIBCU_API constexpr bool is_constant_evaluated() noexcept {
  return __builtin_is_constant_evaluated();
}
#endif

[[noreturn]] HIPSHIFT_LIBCU_API void terminate() noexcept { __builtin_trap(); }

} // namespace stl

/// Unlike the standard's trait, this one holds for the 16-bit types too.
template <class T>
struct is_floating_point
    : std::integral_constant<bool, std::is_floating_point<T>::value ||
                                       std::is_same<std::remove_cv_t<T>, __half>::value ||
                                       std::is_same<std::remove_cv_t<T>, __hip_bfloat16>::value> {};
template <class T> constexpr bool is_floating_point_v = is_floating_point<T>::value;

} // namespace hipshift

#else

#include <cuda/std/cassert>
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cmath>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/cstdlib>
#include <cuda/std/iterator>
#include <cuda/std/ratio>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#if __has_include(<cuda/std/cstring>)
#include <cuda/std/cstring>
#endif
#if __has_include(<cuda/type_traits>)
#include <cuda/type_traits>
#endif

namespace hipshift {
namespace stl = ::cuda::std;
#if __has_include(<cuda/type_traits>)
using ::cuda::is_floating_point;
using ::cuda::is_floating_point_v;
#endif
} // namespace hipshift

#endif
#endif
