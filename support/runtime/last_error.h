// SPDX-License-Identifier: MIT-0
// Keeps an error until the program reads it, as CUDA and ROCm 7 do by themselves. In earlier
// releases every runtime call that succeeds clears the last error.
#ifndef HIPSHIFT_LAST_ERROR_H
#define HIPSHIFT_LAST_ERROR_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD && HIP_VERSION_MAJOR < 7

#ifdef __cplusplus
extern "C" {
#endif
// One for each thread, shared by all files.
__attribute__((weak)) __thread hipError_t hipshift_KeptError;
#ifdef __cplusplus
}
#endif

HIPSHIFT_C_FUNCTION void hipshift_keepError(hipError_t Result) {
  if (Result != hipSuccess && Result != hipErrorNotReady)
    hipshift_KeptError = Result;
}

HIPSHIFT_C_FUNCTION void hipshift_keepLastError(void) { hipshift_keepError(hipPeekAtLastError()); }

HIPSHIFT_C_FUNCTION hipError_t hipshift_peekAtLastError(void) {
  hipshift_keepLastError();
  return hipshift_KeptError;
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_getLastError(void) {
  hipError_t Result;
  hipshift_keepError(hipGetLastError());
  Result = hipshift_KeptError;
  hipshift_KeptError = hipSuccess;
  return Result;
}

#else

HIPSHIFT_C_FUNCTION void hipshift_keepError(hipshift_Error Result) { (void)Result; }
HIPSHIFT_C_FUNCTION void hipshift_keepLastError(void) {}
#if HIPSHIFT_FOR_AMD
HIPSHIFT_C_FUNCTION hipError_t hipshift_peekAtLastError(void) { return hipPeekAtLastError(); }
HIPSHIFT_C_FUNCTION hipError_t hipshift_getLastError(void) { return hipGetLastError(); }
#else
HIPSHIFT_C_FUNCTION cudaError_t hipshift_peekAtLastError(void) { return cudaPeekAtLastError(); }
HIPSHIFT_C_FUNCTION cudaError_t hipshift_getLastError(void) { return cudaGetLastError(); }
#endif

#endif

HIPSHIFT_EXPORT_FUNCTION(keepError)
HIPSHIFT_EXPORT_FUNCTION(keepLastError)
HIPSHIFT_EXPORT_FUNCTION(peekAtLastError)
HIPSHIFT_EXPORT_FUNCTION(getLastError)

#endif
