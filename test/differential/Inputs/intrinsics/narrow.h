// Recording half and bfloat16.
#ifndef NARROW_H
#define NARROW_H

#include "sweep.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

inline __host__ __device__ unsigned long long bitsOf(__half Value) {
  const auto Bits = as<unsigned short>(Value);
  return (Bits & 0x7fff) > 0x7c00 ? 0xffff : Bits;
}
inline __host__ __device__ unsigned long long bitsOf(__nv_bfloat16 Value) {
  const auto Bits = as<unsigned short>(Value);
  return (Bits & 0x7fff) > 0x7f80 ? 0xffff : Bits;
}
inline __host__ __device__ unsigned long long bitsOf(__half2 Pair) {
  return bitsOf(Pair.x) | bitsOf(Pair.y) << 16;
}
inline __host__ __device__ unsigned long long bitsOf(__nv_bfloat162 Pair) {
  return bitsOf(Pair.x) | bitsOf(Pair.y) << 16;
}
inline __host__ __device__ unsigned long long bitsOf(float2 Pair) {
  return bitsOf(Pair.x) * 0x100000001b3u + bitsOf(Pair.y);
}

#endif
