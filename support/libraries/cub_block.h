// SPDX-License-Identifier: MIT-0
// The block primitives of CUB that depend on the width of a warp.
//
// In a warp-striped arrangement, a thread's items lie 32 apart; hipCUB puts them a wavefront
// apart. Its transposing loads and stores also need a block of one dimension, and those that
// transpose by warps need one made of whole wavefronts.
#ifndef HIPSHIFT_CUB_BLOCK_H
#define HIPSHIFT_CUB_BLOCK_H

#if defined(__HIP__)

#include <hipcub/hipcub.hpp>

namespace hipshift {
namespace wavefront {

/// Where a thread's item lies in the tile, in a warp-striped arrangement.
constexpr int warpStripedIndex(int Thread, int Item, int Items, int Stride = 32) {
  return Thread / 32 * 32 * Items + Thread % 32 + Item * Stride;
}

/// A transposing algorithm gives the same blocked arrangement as the direct one, which stands in
/// where hipCUB's would misplace items.
template <class Algorithm>
constexpr Algorithm fitToBlock(Algorithm Chosen, int DimX, int Rows, Algorithm Direct,
                               Algorithm ByBlock, Algorithm ByWarp) {
  if (Chosen != ByBlock && Chosen != ByWarp)
    return Chosen;
  return Rows != 1 ? Direct : DimX % 64 != 0 ? ByBlock : Chosen;
}

} // namespace wavefront

// The unnamed parameter is the architecture, which CUB took until release 3 and did not use.

template <class Type, int DimX, int Items,
          ::hipcub::BlockLoadAlgorithm Algorithm = ::hipcub::BLOCK_LOAD_DIRECT, int DimY = 1,
          int DimZ = 1, int = 0>
using BlockLoad =
    ::hipcub::BlockLoad<Type, DimX, Items,
                        wavefront::fitToBlock(
                            Algorithm, DimX, (DimY * DimZ), ::hipcub::BLOCK_LOAD_DIRECT,
                            ::hipcub::BLOCK_LOAD_TRANSPOSE, ::hipcub::BLOCK_LOAD_WARP_TRANSPOSE),
                        DimY, DimZ>;

template <class Type, int DimX, int Items,
          ::hipcub::BlockStoreAlgorithm Algorithm = ::hipcub::BLOCK_STORE_DIRECT, int DimY = 1,
          int DimZ = 1, int = 0>
using BlockStore =
    ::hipcub::BlockStore<Type, DimX, Items,
                         wavefront::fitToBlock(
                             Algorithm, DimX, (DimY * DimZ), ::hipcub::BLOCK_STORE_DIRECT,
                             ::hipcub::BLOCK_STORE_TRANSPOSE, ::hipcub::BLOCK_STORE_WARP_TRANSPOSE),
                         DimY, DimZ>;

template <class Type, int DimX, int Items, bool TimeSlicing = false, int DimY = 1, int DimZ = 1,
          int = 0>
class BlockExchange : public ::hipcub::BlockExchange<Type, DimX, Items, TimeSlicing, DimY, DimZ> {
  using Base = ::hipcub::BlockExchange<Type, DimX, Items, TimeSlicing, DimY, DimZ>;
  static constexpr int Stride = DimX * DimY * DimZ < 32 ? DimX * DimY * DimZ : 32;

public:
  using Base::Base;

  template <class Output>
  __device__ __forceinline__ void WarpStripedToBlocked(Type (&From)[Items], Output (&To)[Items]) {
    int Ranks[Items];
#pragma unroll
    for (int Item = 0; Item < Items; ++Item)
      Ranks[Item] =
          wavefront::warpStripedIndex(::hipcub::RowMajorTid(DimX, DimY, DimZ), Item, Items, Stride);
    this->ScatterToBlocked(From, To, Ranks);
  }

  template <class Output>
  __device__ __forceinline__ void BlockedToWarpStriped(Type (&From)[Items], Output (&To)[Items]) {
    const int Thread = ::hipcub::RowMajorTid(DimX, DimY, DimZ);
    int Ranks[Items];
#pragma unroll
    for (int Item = 0; Item < Items; ++Item) {
      const int InWarp = Thread % 32 * Items + Item;
      Ranks[Item] = (Thread / 32 * 32 + InWarp % Stride) * Items + InWarp / Stride;
    }
    this->ScatterToBlocked(From, To, Ranks);
  }

  __device__ __forceinline__ void WarpStripedToBlocked(Type (&Values)[Items]) {
    WarpStripedToBlocked(Values, Values);
  }
  __device__ __forceinline__ void BlockedToWarpStriped(Type (&Values)[Items]) {
    BlockedToWarpStriped(Values, Values);
  }
};

template <class Type, int Items, class Iterator>
__device__ __forceinline__ void LoadDirectWarpStriped(int Thread, Iterator Tile, Type (&To)[Items],
                                                      int Valid = __INT_MAX__) {
#pragma unroll
  for (int Item = 0; Item < Items; ++Item)
    if (wavefront::warpStripedIndex(Thread, Item, Items) < Valid)
      To[Item] = Tile[wavefront::warpStripedIndex(Thread, Item, Items)];
}

template <class Type, class Default, int Items, class Iterator>
__device__ __forceinline__ void LoadDirectWarpStriped(int Thread, Iterator Tile, Type (&To)[Items],
                                                      int Valid, Default Fill) {
#pragma unroll
  for (Type &Value : To)
    Value = Fill;
  hipshift::LoadDirectWarpStriped(Thread, Tile, To, Valid);
}

template <class Type, int Items, class Iterator>
__device__ __forceinline__ void
StoreDirectWarpStriped(int Thread, Iterator Tile, Type (&From)[Items], int Valid = __INT_MAX__) {
#pragma unroll
  for (int Item = 0; Item < Items; ++Item)
    if (wavefront::warpStripedIndex(Thread, Item, Items) < Valid)
      Tile[wavefront::warpStripedIndex(Thread, Item, Items)] = From[Item];
}

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/cub.cuh>

namespace hipshift {
using ::cub::BlockExchange;
using ::cub::BlockLoad;
using ::cub::BlockStore;
using ::cub::LoadDirectWarpStriped;
using ::cub::StoreDirectWarpStriped;
} // namespace hipshift

#endif

#endif
