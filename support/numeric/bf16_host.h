// SPDX-License-Identifier: MIT-0
// HIP's bfloat16 types for a host compiler, which cannot compile hip/hip_bf16.h. Include "bf16.h".
//
// The names, layouts and calling conventions are HIP's, so functions that take these types link
// between host files and HIP files.
#ifndef HIPSHIFT_BF16_HOST_H
#define HIPSHIFT_BF16_HOST_H
#include "narrow_float.h"
// The guard is that of HIP's header, so that only one of the two defines the types.
#if defined(__cplusplus) && HIPSHIFT_FOR_AMD && !defined(__HIP__) &&                               \
    !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_)
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_

typedef struct alignas(2) {
  unsigned short x;
} __hip_bfloat16_raw;

typedef struct alignas(4) {
  unsigned short x, y;
} __hip_bfloat162_raw;

struct __hip_bfloat16 {
  __hip_bfloat16() = default;
  constexpr __hip_bfloat16(const __hip_bfloat16_raw &Raw) : Code(Raw.x) {}
  __hip_bfloat16(float Value) : Code(Format::narrow(Value)) {}
  __hip_bfloat16(double Value)
      : Code(static_cast<unsigned short>(
            Format::encode(Value, hipshift::numeric::Rounding::Nearest))) {}
  template <class Integer, class = hipshift::numeric::EnableIf<std::is_integral<Integer>::value>>
  __hip_bfloat16(Integer Value) : __hip_bfloat16(hipshift::numeric::forRounding(Value + 0LL)) {}

  operator float() const { return Format::widen(Code); }
  operator __hip_bfloat16_raw() const { return {Code}; }

private:
  using Format = hipshift::numeric::Format<__hip_bfloat16>;
  unsigned short Code;
};

struct alignas(4) __hip_bfloat162 {
  __hip_bfloat16 x, y;

  __hip_bfloat162() = default;
  // HIP's is not trivial either, which decides how the type is passed.
  __hip_bfloat162(const __hip_bfloat162 &Other) : x(Other.x), y(Other.y) {}
  __hip_bfloat162 &operator=(const __hip_bfloat162 &) = default;
  constexpr __hip_bfloat162(const __hip_bfloat16 &Low, const __hip_bfloat16 &High)
      : x(Low), y(High) {}
  __hip_bfloat162(const __hip_bfloat162_raw &Raw)
      : x(__hip_bfloat16_raw{Raw.x}), y(__hip_bfloat16_raw{Raw.y}) {}
  operator __hip_bfloat162_raw() const {
    return hipshift::numeric::bitCast<__hip_bfloat162_raw>(*this);
  }
};

// Templates, so that they serve two bfloat16 operands only; other pairs are computed in float.
#define HIPSHIFT_FOR_BFLOAT16(RESULT)                                                              \
  template <class Type>                                                                            \
  hipshift::numeric::EnableIf<std::is_same<Type, __hip_bfloat16>::value, RESULT>
#define HIPSHIFT_ARITHMETIC(OPERATOR)                                                              \
  HIPSHIFT_FOR_BFLOAT16(Type) operator OPERATOR(const Type &Lhs, const Type &Rhs) {                \
    return static_cast<float>(Lhs) OPERATOR static_cast<float>(Rhs);                               \
  }                                                                                                \
  inline __hip_bfloat16 &operator OPERATOR## = (__hip_bfloat16 & Lhs, const __hip_bfloat16 &Rhs) { \
    return Lhs = Lhs OPERATOR Rhs;                                                                 \
  }
HIPSHIFT_ARITHMETIC(+)
HIPSHIFT_ARITHMETIC(-)
HIPSHIFT_ARITHMETIC(*)
HIPSHIFT_ARITHMETIC(/)
HIPSHIFT_FOR_BFLOAT16(Type) operator-(const Type & Value) { return -static_cast<float>(Value); }
#undef HIPSHIFT_ARITHMETIC
#undef HIPSHIFT_FOR_BFLOAT16

static inline __hip_bfloat16 __float2bfloat16(float Value) { return Value; }
static inline float __bfloat162float(__hip_bfloat16 Value) { return Value; }
static inline float __low2float(__hip_bfloat162 Pair) { return Pair.x; }
static inline float __high2float(__hip_bfloat162 Pair) { return Pair.y; }
static inline __hip_bfloat16 __low2bfloat16(__hip_bfloat162 Pair) { return Pair.x; }
static inline __hip_bfloat16 __high2bfloat16(__hip_bfloat162 Pair) { return Pair.y; }
static inline float2 __bfloat1622float2(__hip_bfloat162 Pair) {
  return make_float2(Pair.x, Pair.y);
}
static inline __hip_bfloat162 __float22bfloat162_rn(float2 Pair) { return {Pair.x, Pair.y}; }
static inline __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 Value) { return {Value, Value}; }
static inline __hip_bfloat162 __halves2bfloat162(__hip_bfloat16 Low, __hip_bfloat16 High) {
  return {Low, High};
}
static inline unsigned short __bfloat16_as_ushort(__hip_bfloat16 Value) {
  return hipshift::numeric::bitCast<unsigned short>(Value);
}
static inline short __bfloat16_as_short(__hip_bfloat16 Value) {
  return hipshift::numeric::bitCast<short>(Value);
}
static inline __hip_bfloat16 __ushort_as_bfloat16(unsigned short Code) {
  return __hip_bfloat16_raw{Code};
}
static inline __hip_bfloat16 __short_as_bfloat16(short Code) {
  return hipshift::numeric::bitCast<__hip_bfloat16>(Code);
}

#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define HIPRT_ONE_BF16 __float2bfloat16(1.0f)
#define HIPRT_NEG_ZERO_BF16 __float2bfloat16(-0.0f)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_INF_BF16 __float2bfloat16(__builtin_inff())
#define HIPRT_NAN_BF16 __float2bfloat16(__builtin_nanf(""))

#endif
#endif
