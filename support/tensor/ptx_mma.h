// SPDX-License-Identifier: MIT-0
// PTX's mma.sync. Each lane passes and gets the registers that it would on an NVIDIA GPU.
#ifndef HIPSHIFT_PTX_MMA_H
#define HIPSHIFT_PTX_MMA_H

#if defined(__HIP__)

#include "ptx.h"
#include "tensor_product.h"

namespace hipshift {
namespace ptx {

/// Sums that are held as pairs of halves are computed as floats, and rounded once.
template <int Count>
HIPSHIFT_PTX_FUNCTION vec<float, 2 * Count> widen_sums(vec<uint32_t, Count> Pairs) {
  vec<float, 2 * Count> Sums;
#pragma unroll
  for (int At = 0; At < 2 * Count; ++At)
    Sums.Parts[At] = tensor::f16::item(Pairs[At / 2], At % 2);
  return Sums;
}

template <int Count>
HIPSHIFT_PTX_FUNCTION vec<uint32_t, Count / 2> narrow_sums(vec<float, Count> Sums) {
  vec<uint32_t, Count / 2> Pairs;
#pragma unroll
  for (int At = 0; At < Count / 2; ++At) {
    const tensor::Vector<_Float16, 2> Pair = {_Float16(Sums[2 * At]), _Float16(Sums[2 * At + 1])};
    Pairs.Parts[At] = __builtin_bit_cast(uint32_t, Pair);
  }
  return Pairs;
}

/// A * B + C, in the shape that the numbers of registers imply.
template <class FormatA, class FormatB = FormatA, bool Saturate = false, class Register, int CountA,
          int Depth, int CountC>
HIPSHIFT_PTX_FUNCTION vec<typename FormatA::Sum, CountC>
mma(vec<Register, CountA> A, vec<Register, Depth> B, vec<typename FormatA::Sum, CountC> C) {
  constexpr int Rows = CountC / 2;
  static_assert(CountA == Rows * Depth, "the fragments of a product must be of one shape");
  Register Left[Rows][Depth], Right[1][Depth];
  typename FormatA::Sum Sums[Rows][1][2];
#pragma unroll
  for (int At = 0; At < CountA; ++At)
    Left[At % Rows][At / Rows] = A[At];
  __builtin_memcpy(Right, B.Parts, sizeof Right);
  __builtin_memcpy(Sums, C.Parts, sizeof Sums);
  tensor::multiplyAdd<FormatA, FormatB>(Sums, Left, Right, Saturate);
  __builtin_memcpy(C.Parts, Sums, sizeof Sums);
  return C;
}

template <class FormatA, class FormatB = FormatA, int CountA, int Depth>
HIPSHIFT_PTX_FUNCTION vec<uint32_t, 2> mma(vec<uint32_t, CountA> A, vec<uint32_t, Depth> B,
                                           vec<uint32_t, 2> C) {
  return narrow_sums(mma<FormatA, FormatB>(A, B, widen_sums(C)));
}

/// The A of mma.sp with its zeros put back. Of every four items of Bits bits it has two, and the
/// metadata has two bits for the place of each. Selector says which lanes of a row hold that.
template <int Bits, int Count>
HIPSHIFT_PTX_FUNCTION vec<uint32_t, 2 * Count> densify(vec<uint32_t, Count> A, uint32_t Metadata,
                                                       uint32_t Selector) {
  constexpr unsigned Holders = Count * 8 / Bits, Mask = (1u << Bits) - 1;
  const unsigned FirstOfRow = laneid() & 28, Odd = laneid() & 1;
  vec<uint32_t, 2 * Count> Dense;
#pragma unroll
  for (unsigned At = 0; At < 2 * Count; ++At) {
    const unsigned Slice = At % 2, Sparse = At / 4 * 2 + Slice,
                   Word = At / 2 % 2 * 4 + laneid() % 4;
    const uint32_t Items = wavefront::readInWarp(A[Sparse], FirstOfRow + Word / 2);
    const unsigned Holder = Selector * Holders + Sparse * 8 / Bits;
    const uint32_t Places = wavefront::readInWarp(Metadata, FirstOfRow + Holder) >>
                            (Bits == 8 ? 4 * Word : 16 * Slice + Word / 2 * 4);
    const uint32_t Two = Bits == 8 ? Items >> 16 * Odd : Items;
    const uint64_t Four = uint64_t(Two & Mask) << (Places & 3) * Bits |
                          uint64_t(Two >> Bits & Mask) << (Places >> 2 & 3) * Bits;
    Dense.Parts[At] = uint32_t(Bits == 8 ? Four : Four >> 32 * Odd);
  }
  return Dense;
}

// Volta's shape, m8n8k4 on halves, is four products at once. Lanes 4q to 4q + 3 and the four that
// are 16 above them compute the q-th, and these eight are numbered 0 to 7 below.
namespace volta {

HIPSHIFT_PTX_FUNCTION unsigned member() { return (laneid() & 3) | (laneid() >> 2 & 4); }

template <class Type> HIPSHIFT_PTX_FUNCTION Type read(Type Value, unsigned Member) {
  return wavefront::readInWarp(Value, (laneid() & 12) | (Member & 3) | (Member & 4) << 2);
}

/// Factor K of a row of A or a column of B. A lane holds either such a line, or one factor of four.
template <bool HoldsLine>
HIPSHIFT_PTX_FUNCTION float factor(vec<uint32_t, 2> Fragment, unsigned Line, unsigned K) {
  const uint64_t Four =
      read(__builtin_bit_cast(uint64_t, Fragment), HoldsLine ? Line : (Line & 4) | K);
  return tensor::f16::item(uint32_t(Four >> 16 * (HoldsLine ? K : Line & 3)), 0);
}

/// With sums of halves a lane holds a row. With floats it trades four of them with the lane that is
/// two away, which this describes.
HIPSHIFT_PTX_FUNCTION unsigned rowOfFloat(unsigned At) { return (member() & 5) | (At & 2); }
HIPSHIFT_PTX_FUNCTION unsigned columnOfFloat(unsigned At) { return (At & 5) | (member() & 2); }

template <bool RowsOfA, bool ColumnsOfB, bool InRows>
HIPSHIFT_PTX_FUNCTION vec<float, 8> multiplyAdd(vec<uint32_t, 2> A, vec<uint32_t, 2> B,
                                                vec<float, 8> C) {
#pragma unroll
  for (unsigned At = 0; At < 8; ++At) {
    const unsigned Row = InRows ? member() : rowOfFloat(At),
                   Column = InRows ? At : columnOfFloat(At);
    float Product = 0;
#pragma unroll
    for (unsigned K = 0; K < 4; ++K)
      Product =
          __builtin_fmaf(factor<RowsOfA>(A, Row, K), factor<ColumnsOfB>(B, Column, K), Product);
    C.Parts[At] += Product;
  }
  return C;
}

} // namespace volta

template <bool RowsOfA, bool ColumnsOfB>
HIPSHIFT_PTX_FUNCTION vec<float, 8> mma_m8n8k4(vec<uint32_t, 2> A, vec<uint32_t, 2> B,
                                               vec<float, 8> C) {
  return volta::multiplyAdd<RowsOfA, ColumnsOfB, false>(A, B, C);
}

template <bool RowsOfA, bool ColumnsOfB>
HIPSHIFT_PTX_FUNCTION vec<uint32_t, 4> mma_m8n8k4(vec<uint32_t, 2> A, vec<uint32_t, 2> B,
                                                  vec<uint32_t, 4> C) {
  return narrow_sums(volta::multiplyAdd<RowsOfA, ColumnsOfB, true>(A, B, widen_sums(C)));
}

/// The same sums, in the layout that floats have in this shape.
HIPSHIFT_PTX_FUNCTION vec<float, 8> widen_m8n8k4(vec<uint32_t, 4> C) {
  vec<float, 8> Sums;
#pragma unroll
  for (unsigned At = 0; At < 8; ++At) {
    const vec<uint32_t, 4> Row = volta::read(C, volta::rowOfFloat(At));
    const uint32_t Pair = volta::member() & 2 ? Row[At / 4 * 2 + 1] : Row[At / 4 * 2];
    Sums.Parts[At] = tensor::f16::item(Pair, At % 2);
  }
  return Sums;
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
