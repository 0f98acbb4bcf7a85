// SPDX-License-Identifier: MIT-0
// CUDA's <= and >= on half, which fail for NaN. HIP's hold for it; with this header included, calls
// choose these.
#ifndef HIPSHIFT_HALF_COMPARISONS_H
#define HIPSHIFT_HALF_COMPARISONS_H
#if defined(__HIP__) && !defined(__HIP_NO_HALF_OPERATORS__)
#include "preferred.h"
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

HIPSHIFT_PREFERRED __host__ __device__ inline bool operator<=(const __half &Lhs,
                                                              const __half &Rhs) {
  return __half_raw(Lhs).data <= __half_raw(Rhs).data;
}

HIPSHIFT_PREFERRED __host__ __device__ inline bool operator>=(const __half &Lhs,
                                                              const __half &Rhs) {
  return __half_raw(Lhs).data >= __half_raw(Rhs).data;
}

#endif // __HIP__
#endif
