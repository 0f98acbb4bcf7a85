// SPDX-License-Identifier: MIT-0
// CUB's warp primitives, for warps of 32 lanes.
//
// hipCUB's default width is the wavefront's, its lane functions span the wavefront, and its
// shuffles ignore their bounds. The collectives here are still hipCUB's, with CUB's default width.
#ifndef HIPSHIFT_CUB_WARP_H
#define HIPSHIFT_CUB_WARP_H

#include "cub_reduce.h"
#include "spread.h"
#include "warp.h"

#if defined(__HIP__)
#include <hipcub/hipcub.hpp>
#elif defined(__CUDACC__)
#include <cub/cub.cuh>
#endif

#ifdef __cplusplus

namespace hipshift {

#if defined(__HIP__)

namespace wavefront {

template <int Width> struct CubWidth {
  static_assert(Width > 0 && Width <= 32 && (Width & (Width - 1)) == 0,
                "hipCUB places a logical warp of this width in only one half of a wavefront: "
                "round the width up to a power of two, and pass the number of valid items");
  static constexpr int Value = Width;
};

} // namespace wavefront

// The unnamed parameter is the architecture, which CUB took until release 3 and did not use.

template <class Type, int Width = 32, int = 0>
using WarpScan = ::hipcub::WarpScan<Type, wavefront::CubWidth<Width>::Value>;

template <class Type, int Items, ::hipcub::WarpLoadAlgorithm Algorithm = ::hipcub::WARP_LOAD_DIRECT,
          int Width = 32, int = 0>
using WarpLoad = ::hipcub::WarpLoad<Type, Items, Algorithm, Width>;

template <class Type, int Items,
          ::hipcub::WarpStoreAlgorithm Algorithm = ::hipcub::WARP_STORE_DIRECT, int Width = 32,
          int = 0>
using WarpStore = ::hipcub::WarpStore<Type, Items, Algorithm, Width>;

/// The algorithm comes after the architecture, where there is one.
template <class Type, int Items, int Width = 32, int Fourth = 0, int Fifth = 0>
using WarpExchange = ::hipcub::WarpExchange<Type, Items, Width, HIPCUB_ARCH,
                                            Fourth == ::hipcub::WARP_EXCHANGE_SHUFFLE ||
                                                    Fifth == ::hipcub::WARP_EXCHANGE_SHUFFLE
                                                ? ::hipcub::WARP_EXCHANGE_SHUFFLE
                                                : ::hipcub::WARP_EXCHANGE_SMEM>;

template <class Key, int Items, int Width = 32, class Value = ::hipcub::NullType, int = 0>
using WarpMergeSort = ::hipcub::WarpMergeSort<Key, Items, Width, Value>;

template <int Width, class Type>
__device__ __forceinline__ Type ShuffleUp(HIPSHIFT_MAYBE_UNSET Type Value, int Delta, int First,
                                          unsigned) {
  const int Source = static_cast<int>(laneid() % Width) - (Delta & 31);
  return wavefront::read(Value,
                         Source >= First ? wavefront::laneAt(Source, Width) : wavefront::lane());
}

template <int Width, class Type>
__device__ __forceinline__ Type ShuffleDown(HIPSHIFT_MAYBE_UNSET Type Value, int Delta, int Last,
                                            unsigned) {
  const int Source = static_cast<int>(laneid() % Width) + (Delta & 31);
  const bool Inside = Source <= (Last & (Width - 1));
  return wavefront::read(Value, Inside ? wavefront::laneAt(Source, Width) : wavefront::lane());
}

template <int Width, class Type>
__device__ __forceinline__ Type ShuffleIndex(HIPSHIFT_MAYBE_UNSET Type Value, int Source,
                                             unsigned) {
  return wavefront::read(Value, wavefront::laneAt(Source, Width));
}

/// The lanes of the given logical warp.
template <int Width, int = 0> __host__ __device__ constexpr unsigned WarpMask(unsigned Place) {
  return ~0u >> (32 - Width) << (Width < 32 && (Width & (Width - 1)) == 0 ? Place * Width : 0);
}

/// The lanes whose labels have the caller's low bits.
template <int Bits, int Active = 32> __device__ __forceinline__ unsigned MatchAny(unsigned Label) {
  unsigned Peers = ~0u >> (32 - Active);
#pragma unroll
  for (int Bit = 0; Bit < Bits; ++Bit) {
    const bool Set = (Label >> Bit & 1) != 0;
    Peers &= wavefront::warpBallot(Set) ^ (Set ? 0 : ~0u);
  }
  return Peers;
}

#elif defined(__CUDACC__)

using ::cub::MatchAny;
using ::cub::ShuffleDown;
using ::cub::ShuffleIndex;
using ::cub::ShuffleUp;
using ::cub::WarpExchange;
using ::cub::WarpLoad;
using ::cub::WarpMask;
using ::cub::WarpMergeSort;
using ::cub::WarpScan;
using ::cub::WarpStore;

#endif

#if defined(__HIP__) || defined(__CUDACC__)

/// The caller's warp within its block.
__device__ __forceinline__ unsigned WarpId() { return spread::rank() / 32; }

#endif

} // namespace hipshift

#endif // __cplusplus

#endif
