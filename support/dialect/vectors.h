// SPDX-License-Identifier: MIT-0
// The vector types, and the conversions between uint3, dim3 and the built-in indices. CUDA makes
// those conversions implicitly; in HIP they are unrelated types.
#ifndef HIPSHIFT_VECTORS_H
#define HIPSHIFT_VECTORS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

#ifdef __cplusplus

namespace hipshift {

// The results are const, as the indices are, so that a deduced reference binds to them.
template <class Triple> __host__ __device__ inline const uint3 to_uint3(const Triple &Value) {
  return make_uint3(Value.x, Value.y, Value.z);
}

template <class Triple> __host__ __device__ inline const dim3 to_dim3(const Triple &Value) {
  return dim3(Value.x, Value.y, Value.z);
}

} // namespace hipshift

#endif // __cplusplus
#endif
