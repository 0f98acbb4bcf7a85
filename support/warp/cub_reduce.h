// SPDX-License-Identifier: MIT-0
// CUB's WarpReduce and BlockReduce, for warps of 32 lanes.
//
// hipCUB's need every lane of a wavefront and combine in another order. These follow CUB's default
// algorithm, so floating-point sums have its bits, and threads past the valid ones may have
// returned. As on NVIDIA GPUs since Ampere, every lane gets a warp's result if it is a 32-bit
// integer; otherwise a lane gets the result for the lanes from its own on.
#ifndef HIPSHIFT_CUB_REDUCE_H
#define HIPSHIFT_CUB_REDUCE_H

#include "spread.h"
#include "warp.h"

#if defined(__HIP__)
#include <hipcub/hipcub.hpp>
#include <type_traits>
#elif defined(__CUDACC__)
#include <cub/cub.cuh>
#endif

#ifdef __cplusplus

namespace hipshift {

#if defined(__HIP__)

namespace wavefront {

struct Plus {
  template <class Type>
  __device__ __forceinline__ Type operator()(const Type &Left, const Type &Right) const {
    return Left + Right;
  }
};

} // namespace wavefront

// The unnamed parameters are the architecture, which CUB took until release 3 and did not use.

template <class Type, int Width = 32, int = 0> class WarpReduce {
  static_assert(Width > 0 && Width <= 32, "a warp has at most 32 lanes");

public:
  struct TempStorage {};

  __device__ __forceinline__ WarpReduce(TempStorage &) {}

  __device__ __forceinline__ Type Sum(Type Own) { return Reduce(Own, wavefront::Plus()); }
  __device__ __forceinline__ Type Sum(Type Own, int Valid) {
    return Reduce(Own, wavefront::Plus(), Valid);
  }
  template <class Flag> __device__ __forceinline__ Type HeadSegmentedSum(Type Own, Flag IsHead) {
    return HeadSegmentedReduce(Own, IsHead, wavefront::Plus());
  }
  template <class Flag> __device__ __forceinline__ Type TailSegmentedSum(Type Own, Flag IsTail) {
    return TailSegmentedReduce(Own, IsTail, wavefront::Plus());
  }

  template <class Operation> __device__ __forceinline__ Type Reduce(Type Own, Operation Combine) {
    constexpr bool IsWord = std::is_same<Type, int>::value || std::is_same<Type, unsigned>::value;
    const Type Result = Reduce(Own, Combine, Width);
    return IsWord ? wavefront::read(Result, wavefront::lane() - rank()) : Result;
  }

  template <class Operation>
  __device__ __forceinline__ Type Reduce(Type Own, Operation Combine, int Valid) {
    // A lane that has returned has no value, and the zeros that it gives suit only a sum.
    const unsigned Present =
        std::is_same<Operation, wavefront::Plus>::value && std::is_arithmetic<Type>::value
            ? ~0u
            : activemask() >> laneid();
#pragma unroll
    for (int Distance = 1; Distance < Width; Distance *= 2) {
      Type Later = wavefront::read(Own, wavefront::lane() + Distance);
      if (rank() + Distance < (Valid < Width ? Valid : Width) && (Present >> Distance & 1) != 0)
        Own = Combine(Own, Later);
    }
    return Own;
  }

  template <class Operation, class Flag>
  __device__ __forceinline__ Type HeadSegmentedReduce(Type Own, Flag IsHead, Operation Combine) {
    return reduceToTail(Own, wavefront::warpBallot(IsHead) >> 1, Combine);
  }
  template <class Operation, class Flag>
  __device__ __forceinline__ Type TailSegmentedReduce(Type Own, Flag IsTail, Operation Combine) {
    return reduceToTail(Own, wavefront::warpBallot(IsTail), Combine);
  }

private:
  /// A width that is no power of two makes one logical warp of each warp's first lanes.
  __device__ __forceinline__ static int rank() {
    return static_cast<int>((Width & (Width - 1)) == 0 ? laneid() % Width : laneid());
  }

  template <class Operation>
  __device__ __forceinline__ Type reduceToTail(Type Own, unsigned Tails, Operation Combine) {
    return Reduce(Own, Combine, rank() + 1 + __builtin_ctz(Tails >> laneid() | 1u << 31));
  }
};

template <class Type, int Columns,
          ::hipcub::BlockReduceAlgorithm = ::hipcub::BLOCK_REDUCE_WARP_REDUCTIONS, int Rows = 1,
          int Layers = 1, int = 0>
class BlockReduce {
  static constexpr int Threads = Columns * Rows * Layers, Warps = (Threads + 31) / 32;

public:
  /// The result of each warp. It has no constructor, so it may be shared and in a union.
  struct TempStorage {
    alignas(Type) unsigned char Results[Warps][sizeof(Type)];
  };

  __device__ __forceinline__ BlockReduce() : Storage(ownStorage()) {}
  __device__ __forceinline__ BlockReduce(TempStorage &Given) : Storage(Given) {}

  __device__ __forceinline__ Type Sum(Type Own, int Valid = Threads) {
    return Reduce(Own, wavefront::Plus(), Valid);
  }
  template <int Count> __device__ __forceinline__ Type Sum(Type (&Own)[Count]) {
    return Reduce(Own, wavefront::Plus());
  }

  template <int Count, class Operation>
  __device__ __forceinline__ Type Reduce(Type (&Own)[Count], Operation Combine) {
    Type Result = Own[0];
#pragma unroll
    for (int Item = 1; Item < Count; ++Item)
      Result = Combine(Result, Own[Item]);
    return Reduce(Result, Combine);
  }

  /// Only the first thread gets the block's result.
  template <class Operation>
  __device__ __forceinline__ Type Reduce(Type Own, Operation Combine, int Valid = Threads) {
    const int Rank = static_cast<int>(spread::rank());
    const int Taken = Valid < Threads ? Valid : Threads;
    typename WarpReduce<Type>::TempStorage None;
    Own = WarpReduce<Type>(None).Reduce(Own, Combine, Taken - Rank / 32 * 32);
    if (Rank % 32 == 0)
      __builtin_memcpy(Storage.Results[Rank / 32], static_cast<const void *>(&Own), sizeof(Type));
    __syncthreads();
    if (Rank != 0)
      return Own;
    for (int Warp = 1; Warp < Warps && Warp * 32 < Taken; ++Warp) {
      Type Later = Own;
      __builtin_memcpy(static_cast<void *>(&Later), Storage.Results[Warp], sizeof(Type));
      Own = Combine(Own, Later);
    }
    return Own;
  }

private:
  __device__ __forceinline__ static TempStorage &ownStorage() {
    __shared__ TempStorage Own;
    return Own;
  }

  TempStorage &Storage;
};

#elif defined(__CUDACC__)

using ::cub::BlockReduce;
using ::cub::WarpReduce;

#endif

} // namespace hipshift

#endif // __cplusplus

#endif
