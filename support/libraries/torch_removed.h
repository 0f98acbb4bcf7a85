// SPDX-License-Identifier: MIT-0
// The checks and helpers that PyTorch has removed, in terms of those that it has today.
#ifndef HIPSHIFT_TORCH_REMOVED_H
#define HIPSHIFT_TORCH_REMOVED_H

#include "c_api.h"

#define HIPSHIFT_AT_CHECK TORCH_CHECK
#define HIPSHIFT_THC_CHECK C10_CUDA_CHECK

namespace hipshift {

template <class T> __host__ __device__ inline T ceilDiv(T Whole, T Part) {
  return (Whole + Part - 1) / Part;
}

} // namespace hipshift

#endif
