// SPDX-License-Identifier: MIT-0
// Conversions of half that HIP lacks, has only on the device, or rounds in another direction than
// their names say. Those to integers saturate.
#ifndef HIPSHIFT_HALF_CONVERT_H
#define HIPSHIFT_HALF_CONVERT_H
#include "convert.h"
#include "narrow_float.h"
#ifdef __cplusplus

#if HIPSHIFT_FOR_AMD
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

namespace hipshift {

#if HIPSHIFT_FOR_AMD
namespace numeric {

template <class Type, class Real> HIPSHIFT_PORTABLE_INLINE Type roundTo(Real Value, Rounding Mode) {
  return fromBits<Type>(sizeof(Real) == sizeof(float) && Mode == Rounding::Nearest
                            ? Format<Type>::narrow(static_cast<float>(Value))
                            : Format<Type>::encode(Value, Mode));
}

template <class Type, class Integer>
HIPSHIFT_PORTABLE_INLINE Type integerTo(Integer Value, Rounding Mode) {
  // Float holds every short, and every integer that does not overflow half.
  if (sizeof(Integer) <= 2 || std::is_same<Type, __half>::value)
    return roundTo<Type>(static_cast<float>(Value), Mode);
  return roundTo<Type>(forRounding(Value), Mode);
}

} // namespace numeric
#endif

#define HIPSHIFT_NARROW_TO_INTEGER(NAME, MODE, TYPE, INTEGER)                                      \
  HIPSHIFT_PORTABLE(INTEGER, NAME, (TYPE Value),                                                   \
                    numeric::clampTo<INTEGER>(numeric::whole(numeric::laneOf(Value), MODE)))
#define HIPSHIFT_INTEGER_TO_NARROW(NAME, MODE, TYPE, INTEGER)                                      \
  HIPSHIFT_PORTABLE(TYPE, NAME, (INTEGER Value), numeric::integerTo<TYPE>(Value, MODE))
#define HIPSHIFT_REAL_TO_NARROW(NAME, MODE, TYPE, REAL)                                            \
  HIPSHIFT_PORTABLE(TYPE, NAME, (REAL Value), numeric::roundTo<TYPE>(Value, MODE))
#define HIPSHIFT_BOTH_WAYS(TO_INTEGER, TO_NARROW, TYPE, INTEGER)                                   \
  HIPSHIFT_EACH_ROUNDING(HIPSHIFT_NARROW_TO_INTEGER, TO_INTEGER, TYPE, INTEGER)                    \
  HIPSHIFT_EACH_ROUNDING(HIPSHIFT_INTEGER_TO_NARROW, TO_NARROW, TYPE, INTEGER)

/// Defines the conversions of TYPE, which their names call STEM: STEM2int_rn, int2STEM_rn and so
/// on.
#define HIPSHIFT_NARROW_CONVERSIONS(STEM, TYPE)                                                    \
  HIPSHIFT_BOTH_WAYS(STEM##2short, short2##STEM, TYPE, short)                                      \
  HIPSHIFT_BOTH_WAYS(STEM##2ushort, ushort2##STEM, TYPE, unsigned short)                           \
  HIPSHIFT_BOTH_WAYS(STEM##2int, int2##STEM, TYPE, int)                                            \
  HIPSHIFT_BOTH_WAYS(STEM##2uint, uint2##STEM, TYPE, unsigned)                                     \
  HIPSHIFT_BOTH_WAYS(STEM##2ll, ll2##STEM, TYPE, long long)                                        \
  HIPSHIFT_BOTH_WAYS(STEM##2ull, ull2##STEM, TYPE, unsigned long long)                             \
  HIPSHIFT_NARROW_TO_INTEGER(STEM##2char_rz, numeric::Rounding::Zero, TYPE, signed char)           \
  HIPSHIFT_NARROW_TO_INTEGER(STEM##2uchar_rz, numeric::Rounding::Zero, TYPE, unsigned char)        \
  HIPSHIFT_EACH_ROUNDING(HIPSHIFT_REAL_TO_NARROW, float2##STEM, TYPE, float)                       \
  HIPSHIFT_REAL_TO_NARROW(double2##STEM, numeric::Rounding::Nearest, TYPE, double)

HIPSHIFT_NARROW_CONVERSIONS(half, __half)

} // namespace hipshift

#endif // __cplusplus
#endif
