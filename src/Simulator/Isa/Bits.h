// Bit operations that scalar and vector instructions share.

#ifndef HIPSHIFT_SIMULATOR_ISA_BITS_H
#define HIPSHIFT_SIMULATOR_ISA_BITS_H

#include "Simulator/Base/Basics.h"
#include <algorithm>
#include <limits>

namespace hipshift::sim {

/// Width bits from Offset up; sign-extended if T is signed.
template <class T> T bitField(T Value, u32 Offset, u32 Width) {
  constexpr u32 Bits = sizeof(T) * 8;
  T Shifted = Value >> Offset;
  if (Width == 0 || Width >= Bits)
    return Width ? Shifted : 0;
  return T(std::make_unsigned_t<T>(Shifted) << (Bits - Width)) >> (Bits - Width);
}

template <class T> i32 lowestOne(T Value) { return Value ? std::countr_zero(Value) : -1; }

/// Counted from the top bit.
template <class T> i32 highestOne(T Value) { return Value ? std::countl_zero(Value) : -1; }

template <class T> i32 highestUnlikeSign(T Value) {
  return highestOne(std::make_unsigned_t<T>(Value < 0 ? ~Value : Value));
}

template <class T> T saturate(i64 Value) {
  return T(std::clamp<i64>(Value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

} // namespace hipshift::sim

#endif
