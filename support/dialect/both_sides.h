// SPDX-License-Identifier: MIT-0
// Marks a small function that host and device code may both call, in a header that any C++ compiler
// can read without a GPU's headers.
#ifndef HIPSHIFT_BOTH_SIDES_H
#define HIPSHIFT_BOTH_SIDES_H

#if defined(__HIP__)
#define HIPSHIFT_BOTH_SIDES __attribute__((host, device, always_inline)) inline
#elif defined(__CUDACC__)
#define HIPSHIFT_BOTH_SIDES __host__ __device__ __forceinline__
#else
#define HIPSHIFT_BOTH_SIDES inline
#endif

#endif
