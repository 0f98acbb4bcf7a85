// SPDX-License-Identifier: MIT-0
// CUDA's integer intrinsics that HIP lacks, or declares with other types.
#ifndef HIPSHIFT_INTEGER_H
#define HIPSHIFT_INTEGER_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {

// HIP's popc is unsigned and its umul24 is signed, which changes the arithmetic around them.
HIPSHIFT_INTRINSIC(int, popc, (unsigned Bits), __builtin_popcount(Bits))
HIPSHIFT_INTRINSIC(int, popcll, (unsigned long long Bits), __builtin_popcountll(Bits))
HIPSHIFT_INTRINSIC(unsigned, umul24, (unsigned Lhs, unsigned Rhs),
                   (Lhs & 0xffffff) * (Rhs & 0xffffff))

// HIP's subtracts as int, and is wrong where that overflows.
HIPSHIFT_INTRINSIC(unsigned, sad, (int Lhs, int Rhs, unsigned Sum),
                   Sum + numeric::larger(Lhs, Rhs) - numeric::smaller(Lhs, Rhs))

// HIP overloads these, so that a call with a uint64_t is ambiguous.
HIPSHIFT_INTRINSIC(int, ffs, (int Bits), __builtin_ffs(Bits))
HIPSHIFT_INTRINSIC(int, ffsll, (long long Bits), __builtin_ffsll(Bits))

HIPSHIFT_PORTABLE(unsigned short, nv_bswap16, (unsigned short Bits), __builtin_bswap16(Bits))
HIPSHIFT_PORTABLE(unsigned, nv_bswap32, (unsigned Bits), __builtin_bswap32(Bits))
HIPSHIFT_PORTABLE(unsigned long long, nv_bswap64, (unsigned long long Bits),
                  __builtin_bswap64(Bits))

// CUDA selects a byte with three bits of each nibble; v_perm_b32, with a whole byte. The fourth
// bit, with which PTX's prmt replicates the sign, is ignored.
HIPSHIFT_INTRINSIC(unsigned, byte_perm, (unsigned Low, unsigned High, unsigned Selector),
                   __builtin_amdgcn_perm(High, Low,
                                         (Selector & 7) | (Selector & 0x70) << 4 |
                                             (Selector & 0x700) << 8 | (Selector & 0x7000) << 12))

#ifdef __HIP__

namespace numeric {

/// Sum plus the products of the lanes of Wide with the bytes of Bytes, modulo 2^32.
template <class Lane, class Byte>
HIPSHIFT_DEVICE_INLINE unsigned dot(unsigned Wide, unsigned Bytes, unsigned Sum) {
#pragma unroll
  for (unsigned Index = 0; Index < 4 / sizeof(Lane); ++Index)
    Sum += static_cast<unsigned>(static_cast<Lane>(Wide >> Index * 8 * sizeof(Lane)) *
                                 static_cast<Byte>(Bytes >> Index * 8));
  return Sum;
}

} // namespace numeric

HIPSHIFT_DEVICE_INLINE int dp4a(int Lhs, int Rhs, int Sum) {
#if defined(__HIP_DEVICE_COMPILE__) && __has_builtin(__builtin_amdgcn_sdot4)
  return __builtin_amdgcn_sdot4(Lhs, Rhs, Sum, false);
#elif defined(__HIP_DEVICE_COMPILE__) && __has_builtin(__builtin_amdgcn_sudot4)
  return __builtin_amdgcn_sudot4(true, Lhs, true, Rhs, Sum, false);
#else
  return numeric::dot<signed char, signed char>(Lhs, Rhs, Sum);
#endif
}

HIPSHIFT_DEVICE_INLINE unsigned dp4a(unsigned Lhs, unsigned Rhs, unsigned Sum) {
#if defined(__HIP_DEVICE_COMPILE__) && __has_builtin(__builtin_amdgcn_udot4)
  return __builtin_amdgcn_udot4(Lhs, Rhs, Sum, false);
#else
  return numeric::dot<unsigned char, unsigned char>(Lhs, Rhs, Sum);
#endif
}

HIPSHIFT_DEVICE_INLINE int dp2a_lo(int Shorts, int Bytes, int Sum) {
  return numeric::dot<short, signed char>(Shorts, Bytes, Sum);
}
HIPSHIFT_DEVICE_INLINE unsigned dp2a_lo(unsigned Shorts, unsigned Bytes, unsigned Sum) {
  return numeric::dot<unsigned short, unsigned char>(Shorts, Bytes, Sum);
}
HIPSHIFT_DEVICE_INLINE int dp2a_hi(int Shorts, int Bytes, int Sum) {
  return dp2a_lo(Shorts, Bytes >> 16, Sum);
}
HIPSHIFT_DEVICE_INLINE unsigned dp2a_hi(unsigned Shorts, unsigned Bytes, unsigned Sum) {
  return dp2a_lo(Shorts, Bytes >> 16, Sum);
}

#define HIPSHIFT_DOT_OF_VECTORS(NAME, WORD, LHS, RHS)                                              \
  HIPSHIFT_DEVICE_INLINE WORD NAME(LHS Lhs, RHS Rhs, WORD Sum) {                                   \
    return NAME(numeric::bitCast<WORD>(Lhs), numeric::bitCast<WORD>(Rhs), Sum);                    \
  }
HIPSHIFT_DOT_OF_VECTORS(dp4a, int, char4, char4)
HIPSHIFT_DOT_OF_VECTORS(dp4a, unsigned, uchar4, uchar4)
HIPSHIFT_DOT_OF_VECTORS(dp2a_lo, int, short2, char4)
HIPSHIFT_DOT_OF_VECTORS(dp2a_lo, unsigned, ushort2, uchar4)
HIPSHIFT_DOT_OF_VECTORS(dp2a_hi, int, short2, char4)
HIPSHIFT_DOT_OF_VECTORS(dp2a_hi, unsigned, ushort2, uchar4)
#undef HIPSHIFT_DOT_OF_VECTORS

#elif !HIPSHIFT_FOR_AMD

HIPSHIFT_FORWARD_INTRINSIC(dp4a)
HIPSHIFT_FORWARD_INTRINSIC(dp2a_lo)
HIPSHIFT_FORWARD_INTRINSIC(dp2a_hi)

#endif

} // namespace hipshift

#endif // __cplusplus
#endif
