// SPDX-License-Identifier: MIT-0
// CUDA's warp functions, under their names without the leading underscores.
//
// A warp is 32 lanes on every GPU. On a 64-lane wavefront each half is a warp: masks, lane numbers
// and votes are relative to the caller's half, and no value crosses from one half to the other.
// A mask may name lanes that have returned or that the block does not have; they take no part.
// The other lanes that it names must make the same call in the same branch.
#ifndef HIPSHIFT_WARP_H
#define HIPSHIFT_WARP_H

#ifdef __cplusplus
// The header that includes this one may itself be included with C linkage.
extern "C++" {

#if defined(__HIP__)
#include "warp_shuffle.h"
#include "warp_vote.h"
#else
#include "warp_cuda.h"
#endif

namespace hipshift {

#ifndef warpSize
constexpr int warpSize = 32;
#endif

#if defined(__HIP__) || defined(__CUDACC__)

// The caller's lane, and those below or above it, as masks.
__device__ __forceinline__ unsigned lanemask_eq() { return 1u << laneid(); }
__device__ __forceinline__ unsigned lanemask_lt() { return lanemask_eq() - 1; }
__device__ __forceinline__ unsigned lanemask_ge() { return ~0u << laneid(); }
__device__ __forceinline__ unsigned lanemask_gt() { return ~1u << laneid(); }
__device__ __forceinline__ unsigned lanemask_le() { return ~lanemask_gt(); }

// The forms without a mask act on the lanes that are active.
__device__ __forceinline__ unsigned ballot(int Vote) { return ballot_sync(activemask(), Vote); }
__device__ __forceinline__ int any(int Vote) { return any_sync(activemask(), Vote); }
__device__ __forceinline__ int all(int Vote) { return all_sync(activemask(), Vote); }

template <class Type>
__device__ __forceinline__ auto shfl(HIPSHIFT_MAYBE_UNSET Type Value, int Source, int Width = 32) {
  return shfl_sync(activemask(), Value, Source, Width);
}

template <class Type>
__device__ __forceinline__ auto shfl_up(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Delta,
                                        int Width = 32) {
  return shfl_up_sync(activemask(), Value, Delta, Width);
}

template <class Type>
__device__ __forceinline__ auto shfl_down(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Delta,
                                          int Width = 32) {
  return shfl_down_sync(activemask(), Value, Delta, Width);
}

template <class Type>
__device__ __forceinline__ auto shfl_xor(HIPSHIFT_MAYBE_UNSET Type Value, int Flip,
                                         int Width = 32) {
  return shfl_xor_sync(activemask(), Value, Flip, Width);
}

#endif

} // namespace hipshift

} // extern "C++"
#endif // __cplusplus

#endif
