// SPDX-License-Identifier: MIT-0
// <cuda/std/bit>, which libcu++ has before C++20. Integers are unsigned and at most 64 bits wide.
#ifndef HIPSHIFT_LIBCU_BIT_H
#define HIPSHIFT_LIBCU_BIT_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {
namespace libcu {
template <class T> HIPSHIFT_LIBCU_API constexpr int widthOf() {
  static_assert(std::is_unsigned<T>::value && sizeof(T) <= 8,
                "needs an unsigned integer of at most 64 bits");
  return sizeof(T) * CHAR_BIT;
}
} // namespace libcu

namespace stl {

enum class endian {
  little = __ORDER_LITTLE_ENDIAN__,
  big = __ORDER_BIG_ENDIAN__,
  native = __BYTE_ORDER__
};

template <class To, class From>
HIPSHIFT_LIBCU_API constexpr To bit_cast(const From &Value) noexcept {
  return __builtin_bit_cast(To, Value);
}

template <class T> HIPSHIFT_LIBCU_API constexpr int countl_zero(T Value) noexcept {
  return libcu::widthOf<T>() - (Value ? 64 - __builtin_clzll(Value) : 0);
}
template <class T> HIPSHIFT_LIBCU_API constexpr int countr_zero(T Value) noexcept {
  return Value ? __builtin_ctzll(Value) : libcu::widthOf<T>();
}
template <class T> HIPSHIFT_LIBCU_API constexpr int countl_one(T Value) noexcept {
  return stl::countl_zero(static_cast<T>(~Value));
}
template <class T> HIPSHIFT_LIBCU_API constexpr int countr_one(T Value) noexcept {
  return stl::countr_zero(static_cast<T>(~Value));
}
template <class T> HIPSHIFT_LIBCU_API constexpr int popcount(T Value) noexcept {
  return libcu::widthOf<T>() <= 32 ? __builtin_popcount(static_cast<unsigned>(Value))
                                   : __builtin_popcountll(Value);
}

template <class T> HIPSHIFT_LIBCU_API constexpr bool has_single_bit(T Value) noexcept {
  return stl::popcount(Value) == 1;
}
template <class T> HIPSHIFT_LIBCU_API constexpr int bit_width(T Value) noexcept {
  return libcu::widthOf<T>() - stl::countl_zero(Value);
}
template <class T> HIPSHIFT_LIBCU_API constexpr T bit_floor(T Value) noexcept {
  return static_cast<T>(Value ? T(1) << (stl::bit_width(Value) - 1) : 0);
}
template <class T> HIPSHIFT_LIBCU_API constexpr T bit_ceil(T Value) noexcept {
  return static_cast<T>(Value > 1 ? T(1) << stl::bit_width(static_cast<T>(Value - 1)) : 1);
}

template <class T> HIPSHIFT_LIBCU_API constexpr T rotl(T Value, int Count) noexcept {
  constexpr unsigned Mask = libcu::widthOf<T>() - 1;
  const unsigned Left = static_cast<unsigned>(Count) & Mask;
  return static_cast<T>(Value << Left | Value >> (-Left & Mask));
}
template <class T> HIPSHIFT_LIBCU_API constexpr T rotr(T Value, int Count) noexcept {
  return stl::rotl(Value, -(Count % libcu::widthOf<T>()));
}

template <class T> HIPSHIFT_LIBCU_API constexpr T byteswap(T Value) noexcept {
  return static_cast<T>(__builtin_bswap64(static_cast<uint64_t>(Value)) >>
                        (64 - libcu::widthOf<make_unsigned_t<T>>()));
}

} // namespace stl
} // namespace hipshift

#else

#include <cuda/std/bit>

#endif
#endif
