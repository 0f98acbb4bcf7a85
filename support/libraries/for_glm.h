// SPDX-License-Identifier: MIT-0
// Makes an installed GLM mark its functions for the device. Before 1.0 it does so only for nvcc, so
// its set-up is read with nvcc's macros. Include this after any GLM_FORCE macros.
#ifndef HIPSHIFT_FOR_GLM_H
#define HIPSHIFT_FOR_GLM_H

#if defined(__HIP__) && __has_include(<glm/detail/setup.hpp>)
// These must not see the macros below.
#include <cassert>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <hip/hip_runtime.h>
#include <type_traits>

#pragma push_macro("__CUDACC__")
#pragma push_macro("CUDA_VERSION")
#undef __CUDACC__
#undef CUDA_VERSION
#define __CUDACC__ 1
#define CUDA_VERSION 13000
#include <glm/detail/setup.hpp>
#pragma pop_macro("CUDA_VERSION")
#pragma pop_macro("__CUDACC__")
#endif

#endif
