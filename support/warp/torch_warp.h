// SPDX-License-Identifier: MIT-0
// PyTorch's warp size and warp functions, for warps of 32 lanes. Under ROCm its own span the
// wavefront.
#ifndef HIPSHIFT_TORCH_WARP_H
#define HIPSHIFT_TORCH_WARP_H

#include "warp.h"

#define HIPSHIFT_WARP_SIZE 32

#ifdef __cplusplus
namespace hipshift {
namespace aten {

constexpr int warp_size() { return HIPSHIFT_WARP_SIZE; }

#if defined(__HIP__) || defined(__CUDACC__)

/// Moves a value of any plain type, such as c10::Half or c10::complex, one word at a time.
template <class Type, class Mover>
__device__ __forceinline__ Type moveWords(Type Value, Mover Move) {
  unsigned Words[(sizeof(Type) + 3) / 4] = {};
  memcpy(Words, &Value, sizeof(Type));
  for (unsigned &Word : Words)
    Word = Move(Word);
  memcpy(static_cast<void *>(&Value), Words, sizeof(Type));
  return Value;
}

#define HIPSHIFT_TORCH_SHUFFLE(Name)                                                               \
  template <class Type>                                                                            \
  __device__ __forceinline__ Type Name(Type Value, int Lane, int Width = 32,                       \
                                       unsigned Mask = ~0u) {                                      \
    return moveWords(Value, [=](unsigned Word) { return Name##_sync(Mask, Word, Lane, Width); });  \
  }

HIPSHIFT_TORCH_SHUFFLE(shfl)
HIPSHIFT_TORCH_SHUFFLE(shfl_down)
HIPSHIFT_TORCH_SHUFFLE(shfl_up)
HIPSHIFT_TORCH_SHUFFLE(shfl_xor)

#undef HIPSHIFT_TORCH_SHUFFLE

__device__ __forceinline__ unsigned ballot(int Vote, unsigned Mask = ~0u) {
  return ballot_sync(Mask, Vote);
}

__device__ __forceinline__ void sync(unsigned Mask = ~0u) { syncwarp(Mask); }

#endif

} // namespace aten
} // namespace hipshift
#endif

#endif
