// SPDX-License-Identifier: MIT-0
// Shuffles within a 32-lane warp, on AMD GPUs. Include "warp.h" instead.
//
// As on NVIDIA GPUs, only the low five bits of a lane operand count, and a lane whose source is
// out of range keeps its own value. The mask is not needed: the lanes already run together.
#ifndef HIPSHIFT_WARP_SHUFFLE_H
#define HIPSHIFT_WARP_SHUFFLE_H

#include "wavefront.h"

struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace hipshift {
namespace wavefront {

// The types that CUDA's shuffles are overloaded for. Others convert as they would there.
__device__ int asOperand(int);
__device__ unsigned asOperand(unsigned);
__device__ long asOperand(long);
__device__ unsigned long asOperand(unsigned long);
__device__ long long asOperand(long long);
__device__ unsigned long long asOperand(unsigned long long);
__device__ float asOperand(float);
__device__ double asOperand(double);
__device__ __half asOperand(__half);
__device__ __half2 asOperand(__half2);
__device__ __hip_bfloat16 asOperand(__hip_bfloat16);
__device__ __hip_bfloat162 asOperand(__hip_bfloat162);

template <class Type> using Operand = decltype(wavefront::asOperand(*static_cast<Type *>(nullptr)));

/// The bits of a lane number that tell lanes apart within a segment of Width lanes.
__device__ __forceinline__ unsigned segmentBits(int Width) {
  return static_cast<unsigned>(Width - 1) & 31;
}

__device__ __forceinline__ unsigned laneAt(int Source, int Width) {
  return (lane() & ~segmentBits(Width)) | (static_cast<unsigned>(Source) & segmentBits(Width));
}

__device__ __forceinline__ unsigned laneBelow(unsigned Delta, int Width) {
  return (lane() & segmentBits(Width)) >= (Delta & 31) ? lane() - (Delta & 31) : lane();
}

__device__ __forceinline__ unsigned laneAbove(unsigned Delta, int Width) {
  const bool Inside = (lane() & segmentBits(Width)) + (Delta & 31) <= segmentBits(Width);
  return lane() + (Inside ? Delta & 31 : 0);
}

/// A butterfly may read from an earlier segment, but not from a later one.
__device__ __forceinline__ unsigned laneAcross(int Flip, int Width) {
  const unsigned Source = lane() ^ (static_cast<unsigned>(Flip) & 31);
  const unsigned Segment = ~segmentBits(Width) & 31;
  return (Source & Segment) <= (lane() & Segment) ? Source : lane();
}

} // namespace wavefront

template <class Type>
__device__ __forceinline__ wavefront::Operand<Type>
shfl_sync(unsigned, HIPSHIFT_MAYBE_UNSET Type Value, int Source, int Width = 32) {
  return wavefront::read<wavefront::Operand<Type>>(Value, wavefront::laneAt(Source, Width));
}

template <class Type>
__device__ __forceinline__ wavefront::Operand<Type>
shfl_up_sync(unsigned, HIPSHIFT_MAYBE_UNSET Type Value, unsigned Delta, int Width = 32) {
  return wavefront::read<wavefront::Operand<Type>>(Value, wavefront::laneBelow(Delta, Width));
}

template <class Type>
__device__ __forceinline__ wavefront::Operand<Type>
shfl_down_sync(unsigned, HIPSHIFT_MAYBE_UNSET Type Value, unsigned Delta, int Width = 32) {
  return wavefront::read<wavefront::Operand<Type>>(Value, wavefront::laneAbove(Delta, Width));
}

template <class Type>
__device__ __forceinline__ wavefront::Operand<Type>
shfl_xor_sync(unsigned, HIPSHIFT_MAYBE_UNSET Type Value, int Flip, int Width = 32) {
  return wavefront::read<wavefront::Operand<Type>>(Value, wavefront::laneAcross(Flip, Width));
}

} // namespace hipshift

#endif
