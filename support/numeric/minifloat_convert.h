// SPDX-License-Identifier: MIT-0
// The encodings of the floating-point formats of 8, 6 and 4 bits, and CUDA's functions that convert
// their bits. Include "minifloat.h".
#ifndef HIPSHIFT_MINIFLOAT_CONVERT_H
#define HIPSHIFT_MINIFLOAT_CONVERT_H
#include "bf16_convert.h"
#ifdef __cplusplus

// The formats other than E4M3 and E5M2 came with CUDA 12.8.
#if HIPSHIFT_FOR_AMD
#define HIPSHIFT_HAS_MICROSCALING 1
#elif CUDART_VERSION >= 12080
#define HIPSHIFT_HAS_MICROSCALING 1
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#else
#include <cuda_fp8.h>
#endif

namespace hipshift {

using nv_fp8_storage_t = unsigned char;
using nv_fp8x2_storage_t = unsigned short;
using nv_fp8x4_storage_t = unsigned;
using nv_fp6_storage_t = unsigned char;
using nv_fp6x2_storage_t = unsigned short;
using nv_fp6x4_storage_t = unsigned;
using nv_fp4_storage_t = unsigned char;
using nv_fp4x2_storage_t = unsigned char;
using nv_fp4x4_storage_t = unsigned short;

#if HIPSHIFT_FOR_AMD

enum nv_saturation_t { NV_NOSAT, NV_SATFINITE };
enum nv_fp8_interpretation_t { NV_E4M3, NV_E5M2 };
enum nv_fp6_interpretation_t { NV_E2M3, NV_E3M2 };
enum nv_fp4_interpretation_t { NV_E2M1 };
enum RoundMode { RoundNearest, RoundZero, RoundPosInf, RoundMinInf };

namespace minifloat {

using numeric::Rounding;

/// A signed format whose largest finite code is Largest. Codes above it are infinity, if the format
/// has room for one, and NaN. A format with no such codes turns NaN into its largest number.
template <int ExponentBits, int FractionBits, unsigned Largest> struct Signed {
  using Format = numeric::Binary<ExponentBits, FractionBits>;

  template <class Real>
  static HIPSHIFT_PORTABLE_INLINE unsigned char encode(Real Value, bool Saturate = true,
                                                       Rounding Mode = Rounding::Nearest) {
    const unsigned Sign = __builtin_signbit(Value) ? Format::Sign : 0;
    if (!__builtin_isnan(Value))
      return static_cast<unsigned char>(
          Sign | numeric::smaller(Format::round(Value, Mode), Largest + !Saturate));
    // CUDA gives all ones, except that a double keeps its sign and, in E5M2, its quiet pattern.
    if (sizeof(Real) < sizeof(double) || Largest == Format::Sign - 1)
      return Format::Sign - 1;
    return static_cast<unsigned char>(Sign | (Format::Sign - (Largest < Format::Infinity ? 2 : 1)));
  }

  /// Ignores the bits above the sign.
  static HIPSHIFT_PORTABLE_INLINE float decode(unsigned Code) {
    return (Code & (Format::Sign - 1)) <= Largest ? Format::decodeFinite(Code)
                                                  : Format::decode(Code);
  }
};

using E4M3 = Signed<4, 3, 0x7e>;
using E5M2 = Signed<5, 2, 0x7b>;
using E2M3 = Signed<2, 3, 0x1f>;
using E3M2 = Signed<3, 2, 0x1f>;
using E2M1 = Signed<2, 1, 0x7>;

/// A scale factor: 2^(code - 127), or NaN for 255. The sign of a value is ignored.
struct E8M0 {
  template <class Real>
  static HIPSHIFT_PORTABLE_INLINE unsigned char encode(Real Value, bool Saturate = true,
                                                       Rounding Mode = Rounding::Up) {
    if (__builtin_isnan(Value))
      return 255;
    // As a bfloat16, 2^-127 is the subnormal 0x40.
    const unsigned Wide = numeric::Binary<8, 7>::round(Value < 0 ? -Value : Value, Mode);
    const unsigned Code = Mode == Rounding::Up && Wide > 0x40 ? (Wide + 0x7f) >> 7 : Wide >> 7;
    const bool Overflows = !Saturate && (Mode == Rounding::Up || __builtin_isinf(Value));
    return static_cast<unsigned char>(numeric::smaller(Code, 254u + Overflows));
  }

  static HIPSHIFT_PORTABLE_INLINE float decode(unsigned Code) {
    Code &= 255;
    return Code == 255 ? __builtin_nanf("") : numeric::bitCast<float>(Code ? Code << 23 : 1u << 22);
  }
};

template <class Storage> HIPSHIFT_PORTABLE_INLINE Storage join(unsigned Low, unsigned High) {
  return static_cast<Storage>(Low | High << 4 * sizeof(Storage));
}

// The two parameters that follow the value in CUDA's functions select the overload.
template <class Real>
HIPSHIFT_PORTABLE_INLINE unsigned char encode(Real Value, nv_saturation_t Saturation,
                                              nv_fp8_interpretation_t Format) {
  const bool Saturate = Saturation == NV_SATFINITE;
  return Format == NV_E4M3 ? E4M3::encode(Value, Saturate) : E5M2::encode(Value, Saturate);
}
template <class Real>
HIPSHIFT_PORTABLE_INLINE unsigned char encode(Real Value, nv_saturation_t Saturation,
                                              RoundMode Mode) {
  return E8M0::encode(Value, Saturation == NV_SATFINITE, static_cast<Rounding>(Mode));
}
template <class Real>
HIPSHIFT_PORTABLE_INLINE unsigned char encode(Real Value, nv_fp6_interpretation_t Format,
                                              RoundMode Mode) {
  return Format == NV_E2M3 ? E2M3::encode(Value, true, static_cast<Rounding>(Mode))
                           : E3M2::encode(Value, true, static_cast<Rounding>(Mode));
}
template <class Real>
HIPSHIFT_PORTABLE_INLINE unsigned char encode(Real Value, nv_fp4_interpretation_t, RoundMode Mode) {
  return E2M1::encode(Value, true, static_cast<Rounding>(Mode));
}

HIPSHIFT_PORTABLE_INLINE __half decode(unsigned Code, nv_fp8_interpretation_t Format) {
  return float2half_rn(Format == NV_E4M3 ? E4M3::decode(Code) : E5M2::decode(Code));
}
HIPSHIFT_PORTABLE_INLINE __half decode(unsigned Code, nv_fp6_interpretation_t Format) {
  return float2half_rn(Format == NV_E2M3 ? E2M3::decode(Code) : E3M2::decode(Code));
}
HIPSHIFT_PORTABLE_INLINE __half decode(unsigned Code, nv_fp4_interpretation_t) {
  return float2half_rn(E2M1::decode(Code));
}

HIPSHIFT_PORTABLE_INLINE float lane(float Value) { return Value; }
HIPSHIFT_PORTABLE_INLINE double lane(double Value) { return Value; }
HIPSHIFT_PORTABLE_INLINE float lane(__half Value) { return numeric::laneOf(Value); }
HIPSHIFT_PORTABLE_INLINE float lane(__hip_bfloat16 Value) { return numeric::laneOf(Value); }

} // namespace minifloat

#else

using nv_saturation_t = __nv_saturation_t;
using nv_fp8_interpretation_t = __nv_fp8_interpretation_t;
using RoundMode = cudaRoundMode;
constexpr nv_saturation_t NV_NOSAT = __NV_NOSAT, NV_SATFINITE = __NV_SATFINITE;
constexpr nv_fp8_interpretation_t NV_E4M3 = __NV_E4M3, NV_E5M2 = __NV_E5M2;
constexpr RoundMode RoundNearest = cudaRoundNearest, RoundZero = cudaRoundZero,
                    RoundPosInf = cudaRoundPosInf, RoundMinInf = cudaRoundMinInf;
#ifdef HIPSHIFT_HAS_MICROSCALING
using nv_fp6_interpretation_t = __nv_fp6_interpretation_t;
using nv_fp4_interpretation_t = __nv_fp4_interpretation_t;
constexpr nv_fp6_interpretation_t NV_E2M3 = __NV_E2M3, NV_E3M2 = __NV_E3M2;
constexpr nv_fp4_interpretation_t NV_E2M1 = __NV_E2M1;
#endif

#endif

// Defines nv_cvt_ONE_to_KIND and nv_cvt_TWO_to_KINDx2. A raw argument converts to SINGLE or PAIR.
#define HIPSHIFT_FROM(ONE, TWO, SINGLE, PAIR, KIND, STORAGE, FIRST, SECOND)                        \
  HIPSHIFT_PORTABLE(unsigned char, nv_cvt_##ONE##_to_##KIND,                                       \
                    (SINGLE Value, FIRST First, SECOND Second),                                    \
                    minifloat::encode(minifloat::lane(Value), First, Second))                      \
  HIPSHIFT_PORTABLE(STORAGE, nv_cvt_##TWO##_to_##KIND##x2,                                         \
                    (PAIR Value, FIRST First, SECOND Second),                                      \
                    minifloat::join<STORAGE>(nv_cvt_##ONE##_to_##KIND(Value.x, First, Second),     \
                                             nv_cvt_##ONE##_to_##KIND(Value.y, First, Second)))
#define HIPSHIFT_CONVERSIONS(KIND, FORMAT, STORAGE, ...)                                           \
  HIPSHIFT_FROM(double, double2, double, double2, KIND, STORAGE, __VA_ARGS__)                      \
  HIPSHIFT_FROM(float, float2, float, float2, KIND, STORAGE, __VA_ARGS__)                          \
  HIPSHIFT_FROM(halfraw, halfraw2, __half, __half2, KIND, STORAGE, __VA_ARGS__)                    \
  HIPSHIFT_FROM(bfloat16raw, bfloat16raw2, __hip_bfloat16, __hip_bfloat162, KIND, STORAGE,         \
                __VA_ARGS__)                                                                       \
  HIPSHIFT_PORTABLE(__half_raw, nv_cvt_##KIND##_to_halfraw, (unsigned char Code, FORMAT Format),   \
                    minifloat::decode(Code, Format))                                               \
  HIPSHIFT_PORTABLE(__half2_raw, nv_cvt_##KIND##x2_to_halfraw2, (STORAGE Codes, FORMAT Format),    \
                    __half2(minifloat::decode(Codes, Format),                                      \
                            minifloat::decode(Codes >> 4 * sizeof(Codes), Format)))

HIPSHIFT_CONVERSIONS(fp8, nv_fp8_interpretation_t, nv_fp8x2_storage_t, nv_saturation_t,
                     nv_fp8_interpretation_t)
HIPSHIFT_CONVERSIONS(fp6, nv_fp6_interpretation_t, nv_fp6x2_storage_t, nv_fp6_interpretation_t,
                     RoundMode)
HIPSHIFT_CONVERSIONS(fp4, nv_fp4_interpretation_t, nv_fp4x2_storage_t, nv_fp4_interpretation_t,
                     RoundMode)

HIPSHIFT_FROM(double, double2, double, double2, e8m0, nv_fp8x2_storage_t, nv_saturation_t,
              RoundMode)
HIPSHIFT_FROM(float, float2, float, float2, e8m0, nv_fp8x2_storage_t, nv_saturation_t, RoundMode)
HIPSHIFT_FROM(bfloat16raw, bfloat162raw, __hip_bfloat16, __hip_bfloat162, e8m0, nv_fp8x2_storage_t,
              nv_saturation_t, RoundMode)
HIPSHIFT_PORTABLE(__hip_bfloat16_raw, nv_cvt_e8m0_to_bf16raw, (unsigned char Code),
                  float2bfloat16_rn(minifloat::E8M0::decode(Code)))
HIPSHIFT_PORTABLE(__hip_bfloat162_raw, nv_cvt_e8m0x2_to_bf162raw, (unsigned short Codes),
                  floats2bfloat162_rn(minifloat::E8M0::decode(Codes),
                                      minifloat::E8M0::decode(Codes >> 8)))

#undef HIPSHIFT_CONVERSIONS
#undef HIPSHIFT_FROM

} // namespace hipshift

#endif // __cplusplus
#endif
