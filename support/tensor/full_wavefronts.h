// SPDX-License-Identifier: MIT-0
// Lets the matrix products of a kernel do without their form for wavefronts that are not full.
#ifndef HIPSHIFT_FULL_WAVEFRONTS_H
#define HIPSHIFT_FULL_WAVEFRONTS_H

#if defined(__HIP__) || defined(__CUDACC__)
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

namespace hipshift {

#if defined(__HIP_DEVICE_COMPILE__)
namespace tensor {

/// Always true, but the optimiser knows that only where it has been told. It so carries the
/// requirement from a kernel into the functions that are inlined there.
__device__ __forceinline__ bool token() {
  return (unsigned long long)__builtin_amdgcn_kernarg_segment_ptr() != 0x100;
}

} // namespace tensor
#endif

/// The first statement of a kernel whose blocks have a multiple of 64 threads, which all make each
/// product together. A product that finds otherwise stops the kernel with a trap; remove the call
/// then.
__device__ __forceinline__ void requireFullWavefronts() {
#if defined(__HIP_DEVICE_COMPILE__)
  const bool Token = tensor::token();
  __builtin_assume(Token);
#endif
}

} // namespace hipshift

#endif
#endif
