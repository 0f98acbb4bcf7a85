// SPDX-License-Identifier: MIT-0
// The integer functions of <cuda/cmath> and <cuda/bit>. Operands are not negative.
#ifndef HIPSHIFT_LIBCU_INTEGER_H
#define HIPSHIFT_LIBCU_INTEGER_H

#include "libcu_bit.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {

template <class T, class U>
HIPSHIFT_LIBCU_API constexpr std::common_type_t<T, U> ceil_div(T Value, U Divisor) noexcept {
  using Common = std::common_type_t<T, U>;
  const Common Top = static_cast<Common>(Value), Bottom = static_cast<Common>(Divisor);
  return static_cast<Common>(Top / Bottom + (Top % Bottom != 0));
}
template <class T, class U>
HIPSHIFT_LIBCU_API constexpr std::common_type_t<T, U> round_up(T Value, U Multiple) noexcept {
  using Common = std::common_type_t<T, U>;
  return static_cast<Common>(hipshift::ceil_div(Value, Multiple) * static_cast<Common>(Multiple));
}
template <class T, class U>
HIPSHIFT_LIBCU_API constexpr std::common_type_t<T, U> round_down(T Value, U Multiple) noexcept {
  using Common = std::common_type_t<T, U>;
  return static_cast<Common>(static_cast<Common>(Value) / static_cast<Common>(Multiple) *
                             static_cast<Common>(Multiple));
}

template <class T> HIPSHIFT_LIBCU_API constexpr int ilog2(T Value) noexcept {
  return stl::bit_width(static_cast<std::make_unsigned_t<T>>(Value)) - 1;
}
template <class T> HIPSHIFT_LIBCU_API constexpr int ilog10(T Value) noexcept {
  int Result = 0;
  for (; Value >= 10; Value /= 10)
    ++Result;
  return Result;
}

template <class T = std::uint32_t>
HIPSHIFT_LIBCU_API constexpr T bitmask(int Start, int Width) noexcept {
  return static_cast<T>(Width == 0 ? 0 : ~0ull >> (64 - Width) << Start);
}
template <class T>
HIPSHIFT_LIBCU_API constexpr T bitfield_extract(T Value, int Start, int Width) noexcept {
  return static_cast<T>(Width == 0 ? 0 : (Value & hipshift::bitmask<T>(Start, Width)) >> Start);
}
template <class T>
HIPSHIFT_LIBCU_API constexpr T bitfield_insert(T Into, T Field, int Start, int Width) noexcept {
  const T Mask = hipshift::bitmask<T>(Start, Width);
  return static_cast<T>(Width == 0 ? Into : (Into & ~Mask) | (Field << Start & Mask));
}
template <class T> HIPSHIFT_LIBCU_API constexpr T bit_reverse(T Value) noexcept {
#ifdef __clang__
  return static_cast<T>(__builtin_bitreverse64(Value) >> (64 - libcu::widthOf<T>()));
#else
  T Result = 0;
  for (int I = 0; I != libcu::widthOf<T>(); ++I)
    Result = static_cast<T>(Result << 1 | (Value >> I & 1));
  return Result;
#endif
}

} // namespace hipshift

#else

#include <cuda/bit>
#include <cuda/cmath>

namespace hipshift {
using ::cuda::bit_reverse;
using ::cuda::bitfield_extract;
using ::cuda::bitfield_insert;
using ::cuda::bitmask;
using ::cuda::ceil_div;
using ::cuda::ilog10;
using ::cuda::ilog2;
using ::cuda::round_down;
using ::cuda::round_up;
} // namespace hipshift

#endif
#endif
