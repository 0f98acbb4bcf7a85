// SPDX-License-Identifier: MIT-0
// What the headers of intrinsics share: one way to define a function for both vendors.
//
// hipshift::NAME has the meaning of CUDA's __NAME. For AMD it is the expression given here; for
// NVIDIA it forwards to __NAME. A host compiler sees only the functions that run on the host too.
#ifndef HIPSHIFT_INTRINSIC_H
#define HIPSHIFT_INTRINSIC_H
#ifdef __cplusplus

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#define HIPSHIFT_FOR_AMD 1
#include <hip/hip_runtime.h>
#else
#define HIPSHIFT_FOR_AMD 0
#include <cuda_runtime.h>
#endif
#include <type_traits>

#define HIPSHIFT_DEVICE_INLINE __device__ __forceinline__
#define HIPSHIFT_PORTABLE_INLINE __host__ __device__ __forceinline__

#ifdef __NVCC__
#define HIPSHIFT_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define HIPSHIFT_CALLS_EITHER_SIDE
#endif

/// Defines NAME as a call of CUDA's TARGET. The call is dependent, so TARGET need only exist if
/// NAME is used.
#define HIPSHIFT_FORWARD_TO(NAME, TARGET)                                                          \
  HIPSHIFT_CALLS_EITHER_SIDE template <class... Types>                                             \
  HIPSHIFT_PORTABLE_INLINE auto NAME(Types... Arguments) -> decltype(TARGET(Arguments...)) {       \
    return TARGET(Arguments...);                                                                   \
  }
#define HIPSHIFT_FORWARD_INTRINSIC(NAME) HIPSHIFT_FORWARD_TO(NAME, __##NAME)

// HIPSHIFT_INTRINSIC defines a device function; HIPSHIFT_PORTABLE, one for host and device.
#if HIPSHIFT_FOR_AMD
#define HIPSHIFT_PORTABLE(RESULT, NAME, PARAMETERS, ...)                                           \
  HIPSHIFT_PORTABLE_INLINE RESULT NAME PARAMETERS { return __VA_ARGS__; }
#ifdef __HIP__
#define HIPSHIFT_INTRINSIC(RESULT, NAME, PARAMETERS, ...)                                          \
  HIPSHIFT_DEVICE_INLINE RESULT NAME PARAMETERS { return __VA_ARGS__; }
#else
#define HIPSHIFT_INTRINSIC(RESULT, NAME, PARAMETERS, ...)
#endif
#else
#define HIPSHIFT_PORTABLE(RESULT, NAME, PARAMETERS, ...) HIPSHIFT_FORWARD_INTRINSIC(NAME)
#define HIPSHIFT_INTRINSIC(RESULT, NAME, PARAMETERS, ...) HIPSHIFT_FORWARD_INTRINSIC(NAME)
#endif

namespace hipshift {
namespace numeric {

enum class Rounding { Nearest, Zero, Up, Down };

template <class Type> struct Identity {
  using type = Type;
};
/// A parameter of this type takes no part in deduction, so its argument may be converted.
template <class Type> using Converted = typename Identity<Type>::type;

template <bool Condition, class Type = void>
using EnableIf = typename std::enable_if<Condition, Type>::type;

template <class Result, class Source> HIPSHIFT_PORTABLE_INLINE Result bitCast(const Source &Value) {
  static_assert(sizeof(Result) == sizeof(Source), "a bit cast keeps the size");
  Result Bits;
  __builtin_memcpy(static_cast<void *>(&Bits), static_cast<const void *>(&Value), sizeof(Result));
  return Bits;
}

template <class Type> HIPSHIFT_PORTABLE_INLINE Type smaller(Type Lhs, Type Rhs) {
  return Rhs < Lhs ? Rhs : Lhs;
}
template <class Type> HIPSHIFT_PORTABLE_INLINE Type larger(Type Lhs, Type Rhs) {
  return Lhs < Rhs ? Rhs : Lhs;
}

/// Clamps to [+0, 1], and turns NaN into +0.
HIPSHIFT_PORTABLE_INLINE float saturate(float Value) {
  return Value > 0 ? smaller(Value, 1.0f) : 0.0f;
}

/// Whether Mode moves an inexact value of this sign away from zero. Mode is a directed one.
HIPSHIFT_PORTABLE_INLINE bool roundsAway(Rounding Mode, bool Negative) {
  return Mode == (Negative ? Rounding::Down : Rounding::Up);
}

} // namespace numeric
} // namespace hipshift

#endif // __cplusplus
#endif
