// SPDX-License-Identifier: MIT-0
// CUB's ThreadLoad takes a pointer to const, and hipCUB's does not.
#ifndef HIPSHIFT_CUB_LOAD_H
#define HIPSHIFT_CUB_LOAD_H

#if defined(__HIP__)

#include <hipcub/hipcub.hpp>

namespace hipshift {

template <hipcub::CacheLoadModifier Modifier, class Iterator>
__device__ auto ThreadLoad(Iterator From) {
  return hipcub::ThreadLoad<Modifier>(From);
}

template <hipcub::CacheLoadModifier Modifier, class T> __device__ auto ThreadLoad(const T *From) {
  return hipcub::ThreadLoad<Modifier>(const_cast<T *>(From));
}

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/thread/thread_load.cuh>

namespace hipshift {
using cub::ThreadLoad;
} // namespace hipshift

#endif

#endif
