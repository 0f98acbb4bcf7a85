// SPDX-License-Identifier: MIT-0
// CUDA's raw halves hold bit patterns. HIP's __half_raw starts with a number, and the members of
// its
// __half2_raw are such structs.
#ifndef HIPSHIFT_HALF_RAW_H
#define HIPSHIFT_HALF_RAW_H
#include "both_sides.h"
#ifdef __HIP__
#include <hip/hip_fp16.h>
#endif
#ifdef __cplusplus
extern "C++" {

namespace hipshift {

/// The bits in one member of a raw pair. Any other value stays as it is.
template <class Raw> HIPSHIFT_BOTH_SIDES constexpr Raw &rawBits(Raw &Member) { return Member; }
template <class Raw> HIPSHIFT_BOTH_SIDES constexpr Raw rawBits(const Raw &&Member) {
  return Member;
}

#ifdef __HIP__
HIPSHIFT_BOTH_SIDES unsigned short &rawBits(__half_raw &Member) { return Member.x; }
HIPSHIFT_BOTH_SIDES const unsigned short &rawBits(const __half_raw &Member) { return Member.x; }
HIPSHIFT_BOTH_SIDES unsigned short rawBits(__half_raw &&Member) { return Member.x; }

/// What to initialise a raw half with, so that it holds these bits.
HIPSHIFT_BOTH_SIDES constexpr _Float16 rawHalf(unsigned short Bits) {
  return __builtin_bit_cast(_Float16, Bits);
}
#else
HIPSHIFT_BOTH_SIDES constexpr unsigned short rawHalf(unsigned short Bits) { return Bits; }
#endif

} // namespace hipshift
}
#endif
#endif
