// SPDX-License-Identifier: MIT-0
// hipRAND's host API for any file. curand.h is valid C, and hiprand.h is not: it names the half
// type of C++. For C, a struct of that size stands in for it while the header is read.
#ifndef HIPSHIFT_RAND_H
#define HIPSHIFT_RAND_H

#if !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#include <curand.h>
#elif defined(__cplusplus)
#include <hiprand/hiprand.h>
#else

#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

struct hipshift_HalfBits {
  unsigned short Bits;
};

#pragma push_macro("half")
#undef half
#define half hipshift_Half
#define __half struct hipshift_HalfBits
#include <hiprand/hiprand.h>
#undef __half
#pragma pop_macro("half")

#endif

#endif
