// SPDX-License-Identifier: MIT-0
// Gives each warp of a kernel a wavefront of its own, so that its warps may wait for each other.
//
// On a GPU with 64 lanes such a kernel is launched with twice the threads, and the upper half of
// each wavefront returns at once. `threadIdx` and `blockDim` here give what CUDA's would, in spread
// kernels and in others, so a function that uses them may be called from both.
//
// A spread block is (1, 1, Depth) with a Depth above 64, which CUDA forbids; that is how device
// code knows one. Depth counts 64 for each warp but the last, and then either the threads of that
// warp, for a block of one row, or 32 plus the number of rows, for a block of whole warps.
#ifndef HIPSHIFT_SPREAD_H
#define HIPSHIFT_SPREAD_H

#ifdef __cplusplus
// The header that includes this one may itself be included with C linkage.
extern "C++" {

#if defined(__HIP__)
#include "wavefront.h"
#endif

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

namespace hipshift {
namespace spread {

constexpr unsigned DeepestCudaBlock = 64, LargestBlock = 1024, MostRows = 32;

/// The launch bound of a spread kernel. A macro may bring CUDA's other two arguments along.
constexpr unsigned bound(unsigned Threads, unsigned = 0, unsigned = 0) {
  return Threads < LargestBlock / 2 ? (Threads + 31) / 32 * 64 : LargestBlock;
}

/// Whether the current GPU has 64 lanes. If there is none, the launch that follows reports it.
inline bool isNeeded() {
  int Device = 0, Lanes = 0;
  return hipGetDevice(&Device) == hipSuccess &&
         hipDeviceGetAttribute(&Lanes, hipDeviceAttributeWarpSize, Device) == hipSuccess &&
         Lanes == 64;
}

/// The size to give to a query of occupancy.
inline int threads(int Count) { return Count > 32 && isNeeded() ? (Count + 31) / 32 * 64 : Count; }

/// The block to launch. Stops the program if there is none, since few check a launch.
inline dim3 block(dim3 Shape) {
  const unsigned long long Count = 1ull * Shape.x * Shape.y * Shape.z;
  if (Count <= 32 || Count > LargestBlock || !isNeeded())
    return Shape;
  if (Count > LargestBlock / 2 || Shape.z > 1 ||
      (Shape.y > 1 && (Count % 32 != 0 || Shape.y > MostRows))) {
    fprintf(stderr,
            "hipshift: cannot give each warp of a block of %u x %u x %u threads a wavefront of its "
            "own; use at most 512 threads, in one row or as whole warps in up to 32 rows\n",
            Shape.x, Shape.y, Shape.z);
    abort();
  }
  const unsigned Earlier = static_cast<unsigned>(Count - 1) / 32;
  return dim3(1, 1, Earlier * 64 + (Shape.y == 1 ? Shape.x - Earlier * 32 : 32 + Shape.y));
}

#if defined(__HIP__)

__device__ __forceinline__ bool isSpread() {
  return wavefront::holdsTwoWarps() && ::blockDim.z > DeepestCudaBlock;
}

/// The last term of a spread block's depth, from 1 to 64.
__device__ __forceinline__ unsigned depthCode() { return (::blockDim.z - 1) % 64 + 1; }

/// The threads of the block, as CUDA counts them.
__device__ __forceinline__ unsigned count() {
  if (!isSpread())
    return ::blockDim.x * ::blockDim.y * ::blockDim.z;
  return (::blockDim.z - 1) / 64 * 32 + (depthCode() < 32 ? depthCode() : 32);
}

/// The caller's place among them.
__device__ __forceinline__ unsigned rank() {
  if (!isSpread())
    return (::threadIdx.z * ::blockDim.y + ::threadIdx.y) * ::blockDim.x + ::threadIdx.x;
  return ::threadIdx.z / 64 * 32 + ::threadIdx.z % 32;
}

/// Whether the caller only fills up a wavefront. A spread kernel starts by returning if it does.
__device__ __forceinline__ bool isIdle() { return isSpread() && ::threadIdx.z % 64 >= 32; }

__device__ __forceinline__ dim3 shape() {
  if (!isSpread())
    return ::blockDim;
  return depthCode() <= 32 ? dim3(count()) : dim3(count() / (depthCode() - 32), depthCode() - 32);
}

__device__ __forceinline__ dim3 position() {
  if (!isSpread())
    return ::threadIdx;
  return depthCode() <= 32 ? dim3(rank(), 0, 0) : dim3(rank() % shape().x, rank() / shape().x, 0);
}

/// Reads like a variable, as HIP's own built-in variables do.
template <bool IsPosition> struct Coordinates {
  __device__ __forceinline__ static dim3 all() { return IsPosition ? position() : shape(); }
  __device__ __forceinline__ static unsigned getX() { return all().x; }
  __device__ __forceinline__ static unsigned getY() { return all().y; }
  __device__ __forceinline__ static unsigned getZ() { return all().z; }
  __device__ __forceinline__ operator dim3() const { return all(); }
  __device__ __forceinline__ operator uint3() const { return uint3(getX(), getY(), getZ()); }

  __declspec(property(get = getX)) unsigned x;
  __declspec(property(get = getY)) unsigned y;
  __declspec(property(get = getZ)) unsigned z;
};

constexpr Coordinates<true> threadIdx{};
constexpr Coordinates<false> blockDim{};

#endif

} // namespace spread
} // namespace hipshift

#else

#include <cuda_runtime.h>

namespace hipshift {
namespace spread {

__host__ __device__ constexpr unsigned bound(unsigned Threads, unsigned = 0, unsigned = 0) {
  return Threads;
}
inline int threads(int Count) { return Count; }
inline dim3 block(dim3 Shape) { return Shape; }

#if defined(__CUDACC__)
using ::blockDim;
using ::threadIdx;
__device__ __forceinline__ bool isIdle() { return false; }
__device__ __forceinline__ unsigned rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
#endif

} // namespace spread
} // namespace hipshift

#endif

} // extern "C++"
#endif // __cplusplus

#endif
