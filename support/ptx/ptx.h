// SPDX-License-Identifier: MIT-0
// What ported inline PTX uses to treat a register as bits. Each other ptx_*.h holds one topic.
//
// These headers are empty outside HIP, where the original asm statement is the code to compile.
// A function whose integer arguments convert implicitly has its types given as template arguments.
#ifndef HIPSHIFT_PTX_H
#define HIPSHIFT_PTX_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>
#include <stdint.h>
#include <type_traits>

#define HIPSHIFT_PTX_FUNCTION __device__ __forceinline__

namespace hipshift {
namespace ptx {

template <class T> using Unsigned = typename std::make_unsigned<T>::type;
template <class T> constexpr unsigned WidthOf = 8 * sizeof(T);

/// The value of a 64-bit register, for an operand that may be an integer or a pointer.
struct bits {
  uint64_t Value;
  HIPSHIFT_PTX_FUNCTION explicit bits(uint64_t Value) : Value(Value) {}
  template <class T> HIPSHIFT_PTX_FUNCTION operator T() const {
    return __builtin_bit_cast(T, Value);
  }
};

/// The registers that PTX lists in braces, lowest first.
template <class T, int Count> struct alignas(sizeof(T) * Count) vec {
  T Parts[Count];
  HIPSHIFT_PTX_FUNCTION T operator[](int Index) const { return Parts[Index]; }
};

template <class T, class... Rest>
HIPSHIFT_PTX_FUNCTION vec<T, sizeof...(Rest)> make_vec(Rest... Parts) {
  return {{static_cast<T>(Parts)...}};
}

template <class T, class Whole>
HIPSHIFT_PTX_FUNCTION vec<T, sizeof(Whole) / sizeof(T)> unpack(Whole Bits) {
  return __builtin_bit_cast(vec<T, sizeof(Whole) / sizeof(T)>, Bits);
}

template <class T> HIPSHIFT_PTX_FUNCTION T select(T First, T Second, bool TakeFirst) {
  return TakeFirst ? First : Second;
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
