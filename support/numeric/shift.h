// Shifts whose count may be the operand's width or more. NVIDIA's GPUs then shift every bit out,
// and AMD's use only the low bits of the count. Elsewhere these are the plain operators.
#ifndef HIPSHIFT_SHIFT_H
#define HIPSHIFT_SHIFT_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {

template <class Type, class Count>
HIPSHIFT_PORTABLE_INLINE constexpr auto shiftLeft(Type Bits, Count By) -> decltype(Bits << By) {
#ifdef __HIP_DEVICE_COMPILE__
  return unsigned(By) < 8 * sizeof(Bits << By) ? Bits << By : 0;
#else
  return Bits << By;
#endif
}

template <class Type, class Count>
HIPSHIFT_PORTABLE_INLINE constexpr auto shiftRight(Type Bits, Count By) -> decltype(Bits >> By) {
#ifdef __HIP_DEVICE_COMPILE__
  return unsigned(By) < 8 * sizeof(Bits >> By) ? Bits >> By
                                               : Bits >> (8 * sizeof(Bits >> By) - 1) >> 1;
#else
  return Bits >> By;
#endif
}

} // namespace hipshift

#endif // __cplusplus
#endif
