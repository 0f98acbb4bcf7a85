// SPDX-License-Identifier: MIT-0
// Conversions from floating point to integers that saturate, as CUDA's do. HIP's are casts, which
// are undefined out of range.
//
// NaN gives 0, except from double or to 64 bits, where it gives the top bit alone.
#ifndef HIPSHIFT_CONVERT_H
#define HIPSHIFT_CONVERT_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {

#if HIPSHIFT_FOR_AMD
namespace numeric {

HIPSHIFT_PORTABLE_INLINE float whole(float Value, Rounding Mode) {
  return Mode == Rounding::Nearest ? __builtin_rintf(Value)
         : Mode == Rounding::Zero  ? __builtin_truncf(Value)
         : Mode == Rounding::Up    ? __builtin_ceilf(Value)
                                   : __builtin_floorf(Value);
}

HIPSHIFT_PORTABLE_INLINE double whole(double Value, Rounding Mode) {
  return Mode == Rounding::Nearest ? __builtin_rint(Value)
         : Mode == Rounding::Zero  ? __builtin_trunc(Value)
         : Mode == Rounding::Up    ? __builtin_ceil(Value)
                                   : __builtin_floor(Value);
}

template <class Integer, class Real> HIPSHIFT_PORTABLE_INLINE Integer clampTo(Real Whole) {
  using Unsigned = typename std::make_unsigned<Integer>::type;
  constexpr Unsigned TopBit = Unsigned(1) << (8 * sizeof(Integer) - 1);
  constexpr Integer Lowest = static_cast<Integer>(std::is_signed<Integer>::value ? TopBit : 0);
  constexpr Real Beyond = Real(TopBit) * (std::is_signed<Integer>::value ? 1 : 2);
  if (__builtin_isnan(Whole))
    return static_cast<Integer>(sizeof(Integer) == 8 || sizeof(Real) == 8 ? TopBit : 0);
  if (Whole >= Beyond)
    return static_cast<Integer>(~Lowest);
  return Whole <= Real(Lowest) ? Lowest : static_cast<Integer>(Whole);
}

#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
// The instructions already behave so; only the language leaves the cast undefined.
template <> HIPSHIFT_PORTABLE_INLINE int clampTo<int, float>(float Whole) {
  int Result;
  asm("v_cvt_i32_f32 %0, %1" : "=v"(Result) : "v"(Whole));
  return Result;
}
template <> HIPSHIFT_PORTABLE_INLINE unsigned clampTo<unsigned, float>(float Whole) {
  unsigned Result;
  asm("v_cvt_u32_f32 %0, %1" : "=v"(Result) : "v"(Whole));
  return Result;
}
#endif

} // namespace numeric
#endif

/// Calls DEFINE(NAME_rn, Nearest, ...) and likewise for the other three directions.
#define HIPSHIFT_EACH_ROUNDING(DEFINE, NAME, ...)                                                  \
  DEFINE(NAME##_rn, numeric::Rounding::Nearest, __VA_ARGS__)                                       \
  DEFINE(NAME##_rz, numeric::Rounding::Zero, __VA_ARGS__)                                          \
  DEFINE(NAME##_ru, numeric::Rounding::Up, __VA_ARGS__)                                            \
  DEFINE(NAME##_rd, numeric::Rounding::Down, __VA_ARGS__)

#define HIPSHIFT_TO_INTEGER(NAME, MODE, REAL, INTEGER)                                             \
  HIPSHIFT_PORTABLE(INTEGER, NAME, (REAL Value),                                                   \
                    numeric::clampTo<INTEGER>(numeric::whole(Value, MODE)))
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, float2int, float, int)
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, float2uint, float, unsigned)
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, float2ll, float, long long)
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, float2ull, float, unsigned long long)
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, double2int, double, int)
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, double2uint, double, unsigned)
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, double2ll, double, long long)
HIPSHIFT_EACH_ROUNDING(HIPSHIFT_TO_INTEGER, double2ull, double, unsigned long long)
#undef HIPSHIFT_TO_INTEGER

// HIP's lets NaN through.
HIPSHIFT_INTRINSIC(float, saturatef, (float Value), numeric::saturate(Value))

} // namespace hipshift

#endif // __cplusplus
#endif
