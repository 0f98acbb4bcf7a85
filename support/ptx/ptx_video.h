// SPDX-License-Identifier: MIT-0
// PTX's video instructions and dot products. They extend each part of a word by the sign of its
// own operand's type, and compute without overflow before they narrow the result.
#ifndef HIPSHIFT_PTX_VIDEO_H
#define HIPSHIFT_PTX_VIDEO_H

#if defined(__HIP__)

#include "ptx_integer.h"

namespace hipshift {
namespace ptx {

HIPSHIFT_PTX_FUNCTION int64_t vadd(int64_t A, int64_t B) { return A + B; }
HIPSHIFT_PTX_FUNCTION int64_t vsub(int64_t A, int64_t B) { return A - B; }
HIPSHIFT_PTX_FUNCTION int64_t vabsdiff(int64_t A, int64_t B) { return A < B ? B - A : A - B; }
HIPSHIFT_PTX_FUNCTION int64_t vavrg(int64_t A, int64_t B) { return (A + B + (A + B >= 0)) >> 1; }
HIPSHIFT_PTX_FUNCTION int64_t vmin(int64_t A, int64_t B) { return least(A, B); }
HIPSHIFT_PTX_FUNCTION int64_t vmax(int64_t A, int64_t B) { return greatest(A, B); }
HIPSHIFT_PTX_FUNCTION int64_t veq(int64_t A, int64_t B) { return A == B; }
HIPSHIFT_PTX_FUNCTION int64_t vne(int64_t A, int64_t B) { return A != B; }
HIPSHIFT_PTX_FUNCTION int64_t vlt(int64_t A, int64_t B) { return A < B; }
HIPSHIFT_PTX_FUNCTION int64_t vle(int64_t A, int64_t B) { return A <= B; }
HIPSHIFT_PTX_FUNCTION int64_t vgt(int64_t A, int64_t B) { return A > B; }
HIPSHIFT_PTX_FUNCTION int64_t vge(int64_t A, int64_t B) { return A >= B; }

HIPSHIFT_PTX_FUNCTION uint64_t vshl_clamp(int64_t A, uint32_t By) {
  return static_cast<uint64_t>(A) << least(By, 32u);
}
HIPSHIFT_PTX_FUNCTION uint64_t vshl_wrap(int64_t A, uint32_t By) {
  return static_cast<uint64_t>(A) << (By & 31);
}
HIPSHIFT_PTX_FUNCTION int64_t vshr_clamp(int64_t A, uint32_t By) { return A >> least(By, 32u); }
HIPSHIFT_PTX_FUNCTION int64_t vshr_wrap(int64_t A, uint32_t By) { return A >> (By & 31); }

/// `.sat` on a whole word. Against the manual, NVIDIA's GPUs give an unsigned result no upper
/// limit.
template <class T> HIPSHIFT_PTX_FUNCTION int64_t video_sat(int64_t A) {
  return std::is_signed<T>::value ? saturate<int32_t>(A) : greatest<int64_t>(A, 0);
}

/// `.sat` on a byte or a half. NVIDIA's GPUs give the upper limit for a negative result too.
template <class T> HIPSHIFT_PTX_FUNCTION uint32_t video_sat_part(int64_t A, uint32_t Width) {
  const uint64_t Highest = (1u << (Width - std::is_signed<T>::value)) - 1;
  return static_cast<uint32_t>(least(static_cast<uint64_t>(A), Highest));
}

/// The second operation compares 64 bits with T's sign, so for an unsigned T a negative A is huge.
template <class T>
using VideoWide = typename std::conditional<std::is_signed<T>::value, int64_t, uint64_t>::type;
template <class T> HIPSHIFT_PTX_FUNCTION T video_min(int64_t A, T C) {
  return static_cast<T>(least<VideoWide<T>>(A, C));
}
template <class T> HIPSHIFT_PTX_FUNCTION T video_max(int64_t A, T C) {
  return static_cast<T>(greatest<VideoWide<T>>(A, C));
}

/// One of the Count equal parts of a word.
template <int Count, class T> HIPSHIFT_PTX_FUNCTION int32_t part(uint32_t Word, uint32_t Index) {
  return static_cast<int32_t>(bfe(static_cast<T>(Word), Index * (32 / Count), 32 / Count));
}

/// Combines the parts of A and B. With no mask on the result, nothing of the last operand is kept.
template <int Count, class TypeA, class TypeB, class F>
HIPSHIFT_PTX_FUNCTION uint32_t simd(F Combine, uint32_t A, uint32_t B, uint32_t) {
  uint32_t Result = 0;
#pragma unroll
  for (uint32_t Index = 0; Index < Count; ++Index) {
    const int64_t Part = Combine(part<Count, TypeA>(A, Index), part<Count, TypeB>(B, Index));
    Result = bfi(static_cast<uint32_t>(Part), Result, Index * (32 / Count), 32 / Count);
  }
  return Result;
}

template <int Count, class Type, class TypeA, class TypeB, class F>
HIPSHIFT_PTX_FUNCTION uint32_t simd_sat(F Combine, uint32_t A, uint32_t B, uint32_t C) {
  using SignedPart = typename std::conditional<Count == 2, int16_t, int8_t>::type;
  using Part = typename std::conditional<std::is_signed<Type>::value, SignedPart,
                                         Unsigned<SignedPart>>::type;
  const auto Clamped = [&](int64_t X, int64_t Y) { return saturate<Part>(Combine(X, Y)); };
  return simd<Count, TypeA, TypeB>(Clamped, A, B, C);
}

template <int Count, class TypeA, class TypeB, class F>
HIPSHIFT_PTX_FUNCTION uint32_t simd_add(F Combine, uint32_t A, uint32_t B, uint32_t Sum) {
#pragma unroll
  for (uint32_t Index = 0; Index < Count; ++Index)
    Sum +=
        static_cast<uint32_t>(Combine(part<Count, TypeA>(A, Index), part<Count, TypeB>(B, Index)));
  return Sum;
}

/// Adds the products of A's parts and B's lowest bytes.
template <int Count, class TypeA, class TypeB>
HIPSHIFT_PTX_FUNCTION uint32_t dot(uint32_t A, uint32_t B, uint32_t Sum) {
#pragma unroll
  for (uint32_t Index = 0; Index < Count; ++Index)
    Sum += static_cast<uint32_t>(part<Count, TypeA>(A, Index) * part<4, TypeB>(B, Index));
  return Sum;
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
