// SPDX-License-Identifier: MIT-0
// The names and descriptions of error codes for device code, which in CUDA has its own.
//
// HIP has no runtime calls on the device, so only the codes that a program is likely to make up
// itself are told apart.
#ifndef HIPSHIFT_DEVICE_ERRORS_H
#define HIPSHIFT_DEVICE_ERRORS_H
#ifdef __HIP__
#include <hip/hip_runtime.h>

__device__ inline const char *hipGetErrorName(hipError_t Code) {
  return Code == hipSuccess             ? "hipSuccess"
         : Code == hipErrorInvalidValue ? "hipErrorInvalidValue"
         : Code == hipErrorOutOfMemory  ? "hipErrorOutOfMemory"
                                        : "hipErrorUnknown";
}

__device__ inline const char *hipGetErrorString(hipError_t Code) {
  return Code == hipSuccess             ? "no error"
         : Code == hipErrorInvalidValue ? "invalid argument"
         : Code == hipErrorOutOfMemory  ? "out of memory"
                                        : "unknown error";
}

#endif // __HIP__
#endif
