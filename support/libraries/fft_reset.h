// SPDX-License-Identifier: MIT-0
// Resets the device in a program that makes FFT plans.
//
// rocFFT keeps device memory between plans, and fails once a reset has freed that memory. It is
// therefore shut down before the reset and started again after it.
#ifndef HIPSHIFT_FFT_RESET_H
#define HIPSHIFT_FFT_RESET_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

// rocFFT comes with hipFFT, and these are null in a program that links neither. They have names of
// their own so that rocFFT's header may be included too. Both return 0 for success.
extern int hipshift_stopFft(void) __asm__("rocfft_cleanup") __attribute__((weak));
extern int hipshift_startFft(void) __asm__("rocfft_setup") __attribute__((weak));

HIPSHIFT_FUNCTION(hipError_t, deviceReset, (void), {
  const int Stopped = !hipshift_stopFft || hipshift_stopFft() == 0;
  const hipError_t Status = hipDeviceReset();
  const int Started = !hipshift_startFft || hipshift_startFft() == 0;
  return Status != hipSuccess || (Stopped && Started) ? Status : hipErrorUnknown;
})

#else

HIPSHIFT_FUNCTION(cudaError_t, deviceReset, (void), { return cudaDeviceReset(); })

#endif

#endif
