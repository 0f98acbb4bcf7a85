// SPDX-License-Identifier: MIT-0
// CUB's DeviceSpmv, which hipCUB 5 and CUB 3 removed.
#ifndef HIPSHIFT_CUB_SPMV_H
#define HIPSHIFT_CUB_SPMV_H

#if defined(__HIP__) || defined(__CUDACC__)

#include "c_api.h"

#include <cstddef>

namespace hipshift {
namespace device_spmv {

constexpr unsigned BlockSize = 256;
constexpr unsigned MaxBlocks = 1u << 20;

/// Each row has Team threads, a power of two, which read its entries side by side.
template <class Value>
__global__ __launch_bounds__(BlockSize) void multiply(const Value *Values, const int *RowStarts,
                                                      const int *Columns, const Value *X, Value *Y,
                                                      std::size_t Rows, unsigned Team) {
  __shared__ Value Sums[BlockSize];
  const unsigned Member = threadIdx.x % Team;
  const std::size_t RowsOfBlock = BlockSize / Team;
  for (std::size_t First = blockIdx.x * RowsOfBlock; First < Rows;
       First += gridDim.x * RowsOfBlock) {
    const std::size_t Row = First + threadIdx.x / Team;
    Value Sum{};
    if (Row < Rows)
      for (std::ptrdiff_t At = std::ptrdiff_t{RowStarts[Row]} + Member; At < RowStarts[Row + 1];
           At += Team)
        Sum += Values[At] * X[Columns[At]];
    Sums[threadIdx.x] = Sum;
    for (unsigned Half = Team / 2; Half > 0; Half /= 2) {
      __syncthreads();
      if (Member < Half)
        Sums[threadIdx.x] += Sums[threadIdx.x + Half];
    }
    if (Member == 0 && Row < Rows)
      Y[Row] = Sums[threadIdx.x];
    __syncthreads();
  }
}

} // namespace device_spmv

struct DeviceSpmv {
  /// Y = A X, for a matrix in compressed rows.
  template <class Value>
  static hipshift_Error CsrMV(void *Scratch, std::size_t &ScratchBytes, const Value *Values,
                              const int *RowStarts, const int *Columns, const Value *X, Value *Y,
                              int Rows, int /*ColumnCount*/, int Entries,
                              HIPSHIFT_API(Stream_t) Stream = nullptr, bool /*Debug*/ = false) {
    using device_spmv::BlockSize;
    using device_spmv::MaxBlocks;
    if (!Scratch)
      ScratchBytes = 1;
    if (!Scratch || Rows <= 0)
      return HIPSHIFT_API(Success);
    unsigned Team = 1;
    while (Team < BlockSize && static_cast<int>(Team) * 2 <= Entries / Rows)
      Team *= 2;
    const unsigned Blocks = static_cast<unsigned>(Rows - 1) / (BlockSize / Team) + 1;
    device_spmv::multiply<<<(Blocks < MaxBlocks ? Blocks : MaxBlocks), BlockSize, 0, Stream>>>(
        Values, RowStarts, Columns, X, Y, static_cast<std::size_t>(Rows), Team);
    return HIPSHIFT_API(PeekAtLastError)();
  }
};

} // namespace hipshift

#endif
#endif
