// SPDX-License-Identifier: MIT-0
// PTX's ldmatrix, stmatrix and movmatrix, which move matrices of 8 x 8 items of 16 bits.
//
// Lane 4g + t holds items 2t and 2t + 1 of row g, and lane 8m + r names row r of matrix m in shared
// memory. The addresses of the lanes beyond the last matrix are not used.
#ifndef HIPSHIFT_PTX_MATRIX_H
#define HIPSHIFT_PTX_MATRIX_H

#if defined(__HIP__)

#include "ptx_memory.h"
#include "warp.h"

namespace hipshift {
namespace ptx {

HIPSHIFT_PTX_FUNCTION uint32_t movmatrix(uint32_t Pair) {
  const unsigned Source = 8 * (laneid() & 3) + laneid() / 8;
  return __builtin_amdgcn_perm(wavefront::readInWarp(Pair, Source + 4),
                               wavefront::readInWarp(Pair, Source),
                               laneid() & 4 ? 0x07060302 : 0x05040100);
}

/// Where the caller's items of one matrix are.
HIPSHIFT_PTX_FUNCTION uint32_t *matrixItems(const void *Row, int Matrix) {
  const uint32_t Start = wavefront::readInWarp(toSharedAddress(Row), 8 * Matrix + laneid() / 4);
  return shared<uint32_t>(Start, 4 * (laneid() & 3));
}

template <int Count, bool Transpose = false>
HIPSHIFT_PTX_FUNCTION vec<uint32_t, Count> ldmatrix(const void *Row) {
  vec<uint32_t, Count> Matrices;
#pragma unroll
  for (int Matrix = 0; Matrix < Count; ++Matrix) {
    const uint32_t Pair = ld(matrixItems(Row, Matrix));
    Matrices.Parts[Matrix] = Transpose ? movmatrix(Pair) : Pair;
  }
  return Matrices;
}

template <bool Transpose = false, int Count>
HIPSHIFT_PTX_FUNCTION void stmatrix(void *Row, vec<uint32_t, Count> Matrices) {
#pragma unroll
  for (int Matrix = 0; Matrix < Count; ++Matrix)
    st(matrixItems(Row, Matrix), Transpose ? movmatrix(Matrices[Matrix]) : Matrices[Matrix]);
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
