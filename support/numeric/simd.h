// SPDX-License-Identifier: MIT-0
// CUDA's SIMD intrinsics, which treat a 32-bit word as two shorts (NAME2) or four bytes (NAME4).
#ifndef HIPSHIFT_SIMD_H
#define HIPSHIFT_SIMD_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {

#ifdef __HIP__
namespace numeric {

template <class Lane> using Packed = Lane __attribute__((ext_vector_type(4 / sizeof(Lane))));

template <class Lane> HIPSHIFT_DEVICE_INLINE Packed<Lane> unpack(unsigned Word) {
  return bitCast<Packed<Lane>>(Word);
}

/// Lane by lane, modulo the lane's range. Signs is the top bit of each lane.
HIPSHIFT_DEVICE_INLINE unsigned addLanes(unsigned Lhs, unsigned Rhs, unsigned Signs) {
  return ((Lhs & ~Signs) + (Rhs & ~Signs)) ^ ((Lhs ^ Rhs) & Signs);
}
HIPSHIFT_DEVICE_INLINE unsigned subtractLanes(unsigned Lhs, unsigned Rhs, unsigned Signs) {
  return ((Lhs | Signs) - (Rhs & ~Signs)) ^ (~(Lhs ^ Rhs) & Signs);
}

/// The mean, with halves rounded away from zero. A comparison gives -1 for true.
template <class Vector> HIPSHIFT_DEVICE_INLINE Vector signedMean(Vector Lhs, Vector Rhs) {
  const Vector Floor = (Lhs & Rhs) + ((Lhs ^ Rhs) >> 1);
  return Floor + ((Lhs ^ Rhs) & 1 & __builtin_convertvector(Floor >= 0, Vector));
}

} // namespace numeric
#endif

// Defines the form for shorts and the one for bytes. The expression sees the operands' lanes, as
// `signed` or `unsigned`, in the vectors Lhs and Rhs.
#define HIPSHIFT_LANEWISE(NAME, LANE, ...)                                                         \
  HIPSHIFT_INTRINSIC(unsigned, NAME, (unsigned Left, unsigned Right),                              \
                     [](numeric::Packed<LANE> Lhs, numeric::Packed<LANE> Rhs) {                    \
                       return numeric::bitCast<unsigned>(__VA_ARGS__);                             \
                     }(numeric::unpack<LANE>(Left), numeric::unpack<LANE>(Right)))
#define HIPSHIFT_SIMD(SHORTS, BYTES, SIGN, ...)                                                    \
  HIPSHIFT_LANEWISE(SHORTS, SIGN short, __VA_ARGS__)                                               \
  HIPSHIFT_LANEWISE(BYTES, SIGN char, __VA_ARGS__)
#define HIPSHIFT_BINARY(NAME, ...)                                                                 \
  HIPSHIFT_INTRINSIC(unsigned, NAME, (unsigned Lhs, unsigned Rhs), __VA_ARGS__)
#define HIPSHIFT_UNARY(NAME, ...) HIPSHIFT_INTRINSIC(unsigned, NAME, (unsigned Word), __VA_ARGS__)

// There are packed instructions for shorts. Bytes are added within the word.
HIPSHIFT_LANEWISE(vadd2, unsigned short, Lhs + Rhs)
HIPSHIFT_LANEWISE(vsub2, unsigned short, Lhs - Rhs)
HIPSHIFT_BINARY(vadd4, numeric::addLanes(Lhs, Rhs, 0x80808080))
HIPSHIFT_BINARY(vsub4, numeric::subtractLanes(Lhs, Rhs, 0x80808080))

HIPSHIFT_SIMD(vaddss2, vaddss4, signed, __builtin_elementwise_add_sat(Lhs, Rhs))
HIPSHIFT_SIMD(vaddus2, vaddus4, unsigned, __builtin_elementwise_add_sat(Lhs, Rhs))
HIPSHIFT_SIMD(vsubss2, vsubss4, signed, __builtin_elementwise_sub_sat(Lhs, Rhs))
HIPSHIFT_SIMD(vsubus2, vsubus4, unsigned, __builtin_elementwise_sub_sat(Lhs, Rhs))
HIPSHIFT_SIMD(vmaxs2, vmaxs4, signed, __builtin_elementwise_max(Lhs, Rhs))
HIPSHIFT_SIMD(vmaxu2, vmaxu4, unsigned, __builtin_elementwise_max(Lhs, Rhs))
HIPSHIFT_SIMD(vmins2, vmins4, signed, __builtin_elementwise_min(Lhs, Rhs))
HIPSHIFT_SIMD(vminu2, vminu4, unsigned, __builtin_elementwise_min(Lhs, Rhs))

HIPSHIFT_SIMD(vavgs2, vavgs4, signed, numeric::signedMean(Lhs, Rhs))
HIPSHIFT_LANEWISE(vavgu2, unsigned short, (Lhs | Rhs) - ((Lhs ^ Rhs) >> 1))
HIPSHIFT_LANEWISE(vhaddu2, unsigned short, (Lhs & Rhs) + ((Lhs ^ Rhs) >> 1))
HIPSHIFT_BINARY(vavgu4, __builtin_amdgcn_lerp(Lhs, Rhs, 0x01010101))
HIPSHIFT_BINARY(vhaddu4, __builtin_amdgcn_lerp(Lhs, Rhs, 0))

HIPSHIFT_BINARY(vabsdiffs2, vsub2(vmaxs2(Lhs, Rhs), vmins2(Lhs, Rhs)))
HIPSHIFT_BINARY(vabsdiffs4, vsub4(vmaxs4(Lhs, Rhs), vmins4(Lhs, Rhs)))
HIPSHIFT_BINARY(vabsdiffu2, vmaxu2(Lhs, Rhs) - vminu2(Lhs, Rhs))
HIPSHIFT_BINARY(vabsdiffu4, vmaxu4(Lhs, Rhs) - vminu4(Lhs, Rhs))

// Flipping the signs maps signed lanes to unsigned ones at the same distances.
HIPSHIFT_BINARY(vsadu2, __builtin_amdgcn_sad_u16(Lhs, Rhs, 0))
HIPSHIFT_BINARY(vsadu4, __builtin_amdgcn_sad_u8(Lhs, Rhs, 0))
HIPSHIFT_BINARY(vsads2, vsadu2(Lhs ^ 0x80008000, Rhs ^ 0x80008000))
HIPSHIFT_BINARY(vsads4, vsadu4(Lhs ^ 0x80808080, Rhs ^ 0x80808080))

HIPSHIFT_UNARY(vneg2, vsub2(0, Word))
HIPSHIFT_UNARY(vneg4, vsub4(0, Word))
HIPSHIFT_UNARY(vnegss2, vsubss2(0, Word))
HIPSHIFT_UNARY(vnegss4, vsubss4(0, Word))
HIPSHIFT_UNARY(vabs2, vmaxs2(Word, vneg2(Word)))
HIPSHIFT_UNARY(vabs4, vmaxs4(Word, vneg4(Word)))
HIPSHIFT_UNARY(vabsss2, vmaxs2(Word, vnegss2(Word)))
HIPSHIFT_UNARY(vabsss4, vmaxs4(Word, vnegss4(Word)))

// Where a comparison holds, vcmp fills the lane with ones and vset makes it 1.
#define HIPSHIFT_COMPARISON(TEST, SIGN, OPERATOR)                                                  \
  HIPSHIFT_SIMD(vcmp##TEST##2, vcmp##TEST##4, SIGN, Lhs OPERATOR Rhs)                              \
  HIPSHIFT_BINARY(vset##TEST##2, vcmp##TEST##2(Lhs, Rhs) & 0x00010001)                             \
  HIPSHIFT_BINARY(vset##TEST##4, vcmp##TEST##4(Lhs, Rhs) & 0x01010101)
HIPSHIFT_COMPARISON(eq, unsigned, ==)
HIPSHIFT_COMPARISON(ne, unsigned, !=)
HIPSHIFT_COMPARISON(ges, signed, >=)
HIPSHIFT_COMPARISON(geu, unsigned, >=)
HIPSHIFT_COMPARISON(gts, signed, >)
HIPSHIFT_COMPARISON(gtu, unsigned, >)
HIPSHIFT_COMPARISON(les, signed, <=)
HIPSHIFT_COMPARISON(leu, unsigned, <=)
HIPSHIFT_COMPARISON(lts, signed, <)
HIPSHIFT_COMPARISON(ltu, unsigned, <)

#undef HIPSHIFT_COMPARISON
#undef HIPSHIFT_UNARY
#undef HIPSHIFT_BINARY
#undef HIPSHIFT_SIMD
#undef HIPSHIFT_LANEWISE

} // namespace hipshift

#endif // __cplusplus
#endif
