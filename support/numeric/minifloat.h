// SPDX-License-Identifier: MIT-0
// Stands for cuda_fp8.h, cuda_fp6.h and cuda_fp4.h: the types of 8, 6 and 4 bits, under their names
// without the leading underscores.
//
// They have CUDA's formats on every GPU. HIP's own types do not: on gfx942 it has only the `fnuz`
// formats, whose bits mean other numbers, and before ROCm 7 it has no fp6 or fp4.
#ifndef HIPSHIFT_MINIFLOAT_H
#define HIPSHIFT_MINIFLOAT_H
#include "minifloat_convert.h"
#ifdef __cplusplus

namespace hipshift {

#if HIPSHIFT_FOR_AMD

namespace minifloat {

/// One number. Construction saturates, and rounds to nearest (a scale factor rounds up).
template <class Codec> struct Single {
  unsigned char __x;

  Single() = default;
  explicit HIPSHIFT_PORTABLE_INLINE Single(float Value) : __x(Codec::encode(Value)) {}
  explicit HIPSHIFT_PORTABLE_INLINE Single(double Value) : __x(Codec::encode(Value)) {}
  explicit HIPSHIFT_PORTABLE_INLINE Single(__half Value) : Single(numeric::laneOf(Value)) {}
  explicit HIPSHIFT_PORTABLE_INLINE Single(__hip_bfloat16 Value) : Single(numeric::laneOf(Value)) {}
  template <class Integer, class = numeric::EnableIf<std::is_integral<Integer>::value>>
  explicit HIPSHIFT_PORTABLE_INLINE Single(Integer Value) : Single(numeric::forRounding(+Value)) {}

  explicit HIPSHIFT_PORTABLE_INLINE operator float() const { return Codec::decode(__x); }
  explicit HIPSHIFT_PORTABLE_INLINE operator double() const { return Codec::decode(__x); }
  explicit HIPSHIFT_PORTABLE_INLINE operator bool() const { return Codec::decode(__x) != 0; }
  explicit HIPSHIFT_PORTABLE_INLINE operator __half() const {
    return float2half_rn(Codec::decode(__x));
  }
  explicit HIPSHIFT_PORTABLE_INLINE operator __hip_bfloat16() const {
    return float2bfloat16_rn(Codec::decode(__x));
  }
  template <class Integer, class = numeric::EnableIf<std::is_integral<Integer>::value>>
  explicit HIPSHIFT_PORTABLE_INLINE operator Integer() const {
    return numeric::clampTo<Integer>(Codec::decode(__x));
  }
};

/// Two numbers, the first in the low bits.
template <class Codec, class Storage> struct Pair {
  Storage __x;

  Pair() = default;
  explicit HIPSHIFT_PORTABLE_INLINE Pair(float2 Value) : Pair(Value.x, Value.y) {}
  explicit HIPSHIFT_PORTABLE_INLINE Pair(double2 Value) : Pair(Value.x, Value.y) {}
  explicit HIPSHIFT_PORTABLE_INLINE Pair(__half2 Value) : Pair(Value.x, Value.y) {}
  explicit HIPSHIFT_PORTABLE_INLINE Pair(__hip_bfloat162 Value) : Pair(Value.x, Value.y) {}

  explicit HIPSHIFT_PORTABLE_INLINE operator float2() const {
    return make_float2(Codec::decode(__x), Codec::decode(__x >> 4 * sizeof(Storage)));
  }
  explicit HIPSHIFT_PORTABLE_INLINE operator __half2() const {
    const float2 Wide = operator float2();
    return {float2half_rn(Wide.x), float2half_rn(Wide.y)};
  }
  explicit HIPSHIFT_PORTABLE_INLINE operator __hip_bfloat162() const {
    const float2 Wide = operator float2();
    return floats2bfloat162_rn(Wide.x, Wide.y);
  }

private:
  template <class Type>
  HIPSHIFT_PORTABLE_INLINE Pair(Type Low, Type High)
      : __x(join<Storage>(Single<Codec>(Low).__x, Single<Codec>(High).__x)) {}
};

/// Four numbers: two pairs, the first in the low bits.
template <class Two, class Storage> struct Quad {
  Storage __x;

  Quad() = default;
  explicit HIPSHIFT_PORTABLE_INLINE Quad(float4 Value)
      : Quad(Two(make_float2(Value.x, Value.y)), Two(make_float2(Value.z, Value.w))) {}
  explicit HIPSHIFT_PORTABLE_INLINE Quad(double4 Value)
      : Quad(Two(make_double2(Value.x, Value.y)), Two(make_double2(Value.z, Value.w))) {}
  explicit HIPSHIFT_PORTABLE_INLINE Quad(__half2 Low, __half2 High) : Quad(Two(Low), Two(High)) {}
  explicit HIPSHIFT_PORTABLE_INLINE Quad(__hip_bfloat162 Low, __hip_bfloat162 High)
      : Quad(Two(Low), Two(High)) {}

  explicit HIPSHIFT_PORTABLE_INLINE operator float4() const {
    const float2 Low = pair(0), High = pair(1);
    return make_float4(Low.x, Low.y, High.x, High.y);
  }

private:
  HIPSHIFT_PORTABLE_INLINE Quad(Two Low, Two High) : __x(join<Storage>(Low.__x, High.__x)) {}

  HIPSHIFT_PORTABLE_INLINE float2 pair(unsigned Index) const {
    Two Part;
    Part.__x = static_cast<decltype(Part.__x)>(__x >> Index * 4 * sizeof(Storage));
    return Part.operator float2();
  }
};

} // namespace minifloat

#define HIPSHIFT_MINIFLOAT(KIND, FORMAT, CODEC)                                                    \
  using nv_##KIND##_##FORMAT = minifloat::Single<minifloat::CODEC>;                                \
  using nv_##KIND##x2_##FORMAT = minifloat::Pair<minifloat::CODEC, nv_##KIND##x2_storage_t>;       \
  using nv_##KIND##x4_##FORMAT = minifloat::Quad<nv_##KIND##x2_##FORMAT, nv_##KIND##x4_storage_t>;

#else

#define HIPSHIFT_MINIFLOAT(KIND, FORMAT, CODEC)                                                    \
  using nv_##KIND##_##FORMAT = __nv_##KIND##_##FORMAT;                                             \
  using nv_##KIND##x2_##FORMAT = __nv_##KIND##x2_##FORMAT;                                         \
  using nv_##KIND##x4_##FORMAT = __nv_##KIND##x4_##FORMAT;

#endif

HIPSHIFT_MINIFLOAT(fp8, e4m3, E4M3)
HIPSHIFT_MINIFLOAT(fp8, e5m2, E5M2)
#ifdef HIPSHIFT_HAS_MICROSCALING
HIPSHIFT_MINIFLOAT(fp8, e8m0, E8M0)
HIPSHIFT_MINIFLOAT(fp6, e2m3, E2M3)
HIPSHIFT_MINIFLOAT(fp6, e3m2, E3M2)
HIPSHIFT_MINIFLOAT(fp4, e2m1, E2M1)
#endif
#undef HIPSHIFT_MINIFLOAT

} // namespace hipshift

#endif // __cplusplus
#endif
