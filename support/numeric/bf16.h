// SPDX-License-Identifier: MIT-0
// Stands for cuda_bf16.h: HIP's bfloat16, made to work with every host compiler and linker.
// Like CUDA's header it also declares half.
#ifndef HIPSHIFT_BF16_H
#define HIPSHIFT_BF16_H
#include "narrow_float.h"
#ifdef __cplusplus

#if !HIPSHIFT_FOR_AMD
#include <cuda_bf16.h>
#elif !defined(__HIP__)
#include "bf16_host.h"
#include <hip/hip_fp16.h>
#else
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#endif

// From ROCm 7 on, host code narrows to bfloat16 by calling the compiler's run-time library, and
// libgcc has those two routines only from version 13. They return their result in the low bits of a
// floating-point register; returning __bf16 here could compile to a call of the routine itself.
#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__) && HIP_VERSION_MAJOR >= 7
namespace hipshift {
namespace runtime_library {

inline float narrowFloat(float Value) asm("__truncsfbf2");
inline float narrowDouble(double Value) asm("__truncdfbf2");

__attribute__((used, visibility("hidden"))) inline float narrowFloat(float Value) {
  return numeric::bitCast<float, unsigned>(numeric::Format<__hip_bfloat16>::narrow(Value));
}

__attribute__((used, visibility("hidden"))) inline float narrowDouble(double Value) {
  return numeric::bitCast<float>(
      numeric::Format<__hip_bfloat16>::encode(Value, numeric::Rounding::Nearest));
}

} // namespace runtime_library
} // namespace hipshift
#endif

#endif // __cplusplus
#endif
