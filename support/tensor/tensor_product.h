// SPDX-License-Identifier: MIT-0
// A warp's matrix product, on fragments in NVIDIA's layout. Include "ptx_mma.h" or "wmma.h".
//
// Every shape is made of slices of 8 rows of A and 8 columns of B. Lane 4g + t holds, in each
// register of a slice, the t-th quarter of a stretch of its row or column g. Of the product of two
// slices it holds row g, columns 2t and 2t + 1. All 32 lanes of the warp must be active; those of
// the wavefront's other warp need not be.
#ifndef HIPSHIFT_TENSOR_PRODUCT_H
#define HIPSHIFT_TENSOR_PRODUCT_H

#include "tensor_formats.h"
#include "tensor_mfma.h"
#include "warp.h"

namespace hipshift {
namespace tensor {

// Where this is only the way out for a wavefront that is not full, short code matters more.
#ifdef HIPSHIFT_HAS_MFMA
constexpr int QuartersUnrolled = 1;
#else
constexpr int QuartersUnrolled = 4;
#endif

/// Sets D to the product. A format that adds in order adds it to D instead.
template <class FormatA, class FormatB, class Sum, class Register, int Rows, int Columns, int Depth>
HIPSHIFT_TENSOR_FUNCTION void multiplyByShuffles(Sum (&D)[Rows][Columns][2],
                                                 const Register (&A)[Rows][Depth],
                                                 const Register (&B)[Columns][Depth]) {
  const unsigned FirstOfRow = wavefront::warpStart() + (laneid() & 28);
  const unsigned FirstOfColumn = wavefront::warpStart() + 8 * (laneid() & 3);
  if (!FormatA::InOrder)
    __builtin_memset(D, 0, sizeof D);
#pragma unroll
  for (int K = 0; K < Depth; ++K)
#pragma unroll QuartersUnrolled
    for (unsigned Quarter = 0; Quarter < 4; ++Quarter) {
      Register Left[Rows];
#pragma unroll
      for (int Row = 0; Row < Rows; ++Row)
        Left[Row] = wavefront::read(A[Row][K], FirstOfRow + Quarter);
#pragma unroll
      for (unsigned At = 0; At < 2 * Columns; ++At) {
        const Register Right = wavefront::read(B[At / 2][K], FirstOfColumn + At % 2 * 4 + Quarter);
#pragma unroll
        for (int Row = 0; Row < Rows; ++Row) {
          Sum &Own = D[Row][At / 2][At % 2];
          Own = dot(FormatA(), FormatB(), Left[Row], Right, Own);
        }
      }
    }
}

template <class Format, int Slices, int Depth> struct UnpackedSlices {
  using Register = typename Format::Register;
  Register Registers[Slices][Depth * Format::Parts];

  HIPSHIFT_TENSOR_FUNCTION explicit UnpackedSlices(const Register (&Packed)[Slices][Depth]) {
#pragma unroll
    for (int Slice = 0; Slice < Slices; ++Slice)
#pragma unroll
      for (int K = 0; K < Depth * Format::Parts; ++K)
        Registers[Slice][K] = Format::part(Packed[Slice][K / Format::Parts], K % Format::Parts);
  }
};

template <class Real> HIPSHIFT_TENSOR_FUNCTION Real addSums(Real Start, Real Product, bool) {
  return Start + Product;
}
HIPSHIFT_TENSOR_FUNCTION int32_t addSums(int32_t Start, int32_t Product, bool Saturate) {
  return Saturate ? __builtin_elementwise_add_sat(Start, Product)
                  : int32_t(uint32_t(Start) + uint32_t(Product));
}

/// D += A * B. Integer sums wrap around unless they saturate.
template <class FormatA, class FormatB, class Sum, class Register, int Rows, int Columns, int Depth>
HIPSHIFT_TENSOR_FUNCTION void multiplyAdd(Sum (&D)[Rows][Columns][2],
                                          const Register (&A)[Rows][Depth],
                                          const Register (&B)[Columns][Depth], bool Saturate) {
  using PlainA = typename FormatA::Unpacked;
  using PlainB = typename FormatB::Unpacked;
  const UnpackedSlices<FormatA, Rows, Depth> Left(A);
  const UnpackedSlices<FormatB, Columns, Depth> Right(B);
  Sum Product[Rows][Columns][2];
  if (FormatA::InOrder)
    __builtin_memcpy(Product, D, sizeof D);
#ifdef HIPSHIFT_HAS_MFMA
  if (!mfma::tryMultiply<PlainA, PlainB>(Product, Left.Registers, Right.Registers,
                                         typename mfma::Takes<PlainA>::type()))
#endif
    multiplyByShuffles<PlainA, PlainB>(Product, Left.Registers, Right.Registers);
#pragma unroll
  for (int Row = 0; Row < Rows; ++Row)
#pragma unroll
    for (int At = 0; At < 2 * Columns; ++At) {
      Sum &Own = D[Row][At / 2][At % 2];
      const Sum Found = Product[Row][At / 2][At % 2];
      Own = FormatA::InOrder ? Found : addSums(Own, Found, Saturate);
    }
}

} // namespace tensor
} // namespace hipshift

#endif
