// SPDX-License-Identifier: MIT-0
// CUDA's dynamic-programming intrinsics: minima and maxima of three values or of a sum and a value,
// on one 32-bit lane or two 16-bit ones. A `relu` form is never negative. They run on the host too.
#ifndef HIPSHIFT_DPX_H
#define HIPSHIFT_DPX_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {
namespace dpx {

/// The operations on a word that is one lane.
template <class Type> struct Whole {
  using Word = Type;
  static HIPSHIFT_PORTABLE_INLINE Word add(Word Lhs, Word Rhs) {
    return static_cast<Word>(static_cast<unsigned>(Lhs) + static_cast<unsigned>(Rhs));
  }
  static HIPSHIFT_PORTABLE_INLINE Word pick(bool Max, Word Lhs, Word Rhs) {
    return Max ? numeric::larger(Lhs, Rhs) : numeric::smaller(Lhs, Rhs);
  }
  /// Also tells whether the result is Lhs.
  static HIPSHIFT_PORTABLE_INLINE Word pick(bool Max, Word Lhs, Word Rhs, bool *IsLhs) {
    *IsLhs = pick(Max, Lhs, Rhs) == Lhs;
    return pick(Max, Lhs, Rhs);
  }
};

/// The same on a word of two lanes.
template <class Lane> struct Halves {
  using Word = unsigned;
  static HIPSHIFT_PORTABLE_INLINE Word join(Word Low, Word High) {
    return (Low & 0xffff) | High << 16;
  }
  static HIPSHIFT_PORTABLE_INLINE Word add(Word Lhs, Word Rhs) {
    return join(Lhs + Rhs, (Lhs >> 16) + (Rhs >> 16));
  }
  static HIPSHIFT_PORTABLE_INLINE Word pick(bool Max, Word Lhs, Word Rhs) {
    return join(Whole<Lane>::pick(Max, Lane(Lhs), Lane(Rhs)),
                Whole<Lane>::pick(Max, Lane(Lhs >> 16), Lane(Rhs >> 16)));
  }
  static HIPSHIFT_PORTABLE_INLINE Word pick(bool Max, Word Lhs, Word Rhs, bool *HighIsLhs,
                                            bool *LowIsLhs) {
    const Word Result = pick(Max, Lhs, Rhs);
    *HighIsLhs = (Result ^ Lhs) >> 16 == 0;
    *LowIsLhs = (Result ^ Lhs) << 16 == 0;
    return Result;
  }
};

using S32 = Whole<int>;
using U32 = Whole<unsigned>;
using S16x2 = Halves<short>;
using U16x2 = Halves<unsigned short>;

} // namespace dpx

#define HIPSHIFT_OF_THREE(NAME, LANES, ...)                                                        \
  HIPSHIFT_PORTABLE(LANES::Word, NAME, (LANES::Word First, LANES::Word Second, LANES::Word Third), \
                    __VA_ARGS__)
#define HIPSHIFT_DPX(THREE, SUM, MAX, LANES)                                                       \
  HIPSHIFT_OF_THREE(THREE, LANES, LANES::pick(MAX, LANES::pick(MAX, First, Second), Third))        \
  HIPSHIFT_OF_THREE(SUM, LANES, LANES::pick(MAX, LANES::add(First, Second), Third))
#define HIPSHIFT_DPX_SIGNED(TWO_RELU, THREE, SUM, MAX, LANES)                                      \
  HIPSHIFT_DPX(THREE, SUM, MAX, LANES)                                                             \
  HIPSHIFT_OF_THREE(THREE##_relu, LANES, LANES::pick(true, THREE(First, Second, Third), 0))        \
  HIPSHIFT_OF_THREE(SUM##_relu, LANES, LANES::pick(true, SUM(First, Second, Third), 0))            \
  HIPSHIFT_PORTABLE(LANES::Word, TWO_RELU, (LANES::Word Lhs, LANES::Word Rhs),                     \
                    LANES::pick(true, LANES::pick(MAX, Lhs, Rhs), 0))
#define HIPSHIFT_WHICH(NAME, MAX, LANES)                                                           \
  HIPSHIFT_PORTABLE(LANES::Word, NAME, (LANES::Word Lhs, LANES::Word Rhs, bool *IsLhs),            \
                    LANES::pick(MAX, Lhs, Rhs, IsLhs))
#define HIPSHIFT_WHICH_OF_HALVES(NAME, MAX, LANES)                                                 \
  HIPSHIFT_PORTABLE(unsigned, NAME, (unsigned Lhs, unsigned Rhs, bool *HighIsLhs, bool *LowIsLhs), \
                    LANES::pick(MAX, Lhs, Rhs, HighIsLhs, LowIsLhs))

HIPSHIFT_DPX_SIGNED(vimax_s32_relu, vimax3_s32, viaddmax_s32, true, dpx::S32)
HIPSHIFT_DPX_SIGNED(vimin_s32_relu, vimin3_s32, viaddmin_s32, false, dpx::S32)
HIPSHIFT_DPX_SIGNED(vimax_s16x2_relu, vimax3_s16x2, viaddmax_s16x2, true, dpx::S16x2)
HIPSHIFT_DPX_SIGNED(vimin_s16x2_relu, vimin3_s16x2, viaddmin_s16x2, false, dpx::S16x2)
HIPSHIFT_DPX(vimax3_u32, viaddmax_u32, true, dpx::U32)
HIPSHIFT_DPX(vimin3_u32, viaddmin_u32, false, dpx::U32)
HIPSHIFT_DPX(vimax3_u16x2, viaddmax_u16x2, true, dpx::U16x2)
HIPSHIFT_DPX(vimin3_u16x2, viaddmin_u16x2, false, dpx::U16x2)
HIPSHIFT_WHICH(vibmax_s32, true, dpx::S32)
HIPSHIFT_WHICH(vibmin_s32, false, dpx::S32)
HIPSHIFT_WHICH(vibmax_u32, true, dpx::U32)
HIPSHIFT_WHICH(vibmin_u32, false, dpx::U32)
HIPSHIFT_WHICH_OF_HALVES(vibmax_s16x2, true, dpx::S16x2)
HIPSHIFT_WHICH_OF_HALVES(vibmin_s16x2, false, dpx::S16x2)
HIPSHIFT_WHICH_OF_HALVES(vibmax_u16x2, true, dpx::U16x2)
HIPSHIFT_WHICH_OF_HALVES(vibmin_u16x2, false, dpx::U16x2)

#undef HIPSHIFT_WHICH_OF_HALVES
#undef HIPSHIFT_WHICH
#undef HIPSHIFT_DPX_SIGNED
#undef HIPSHIFT_DPX
#undef HIPSHIFT_OF_THREE

} // namespace hipshift

#endif // __cplusplus
#endif
