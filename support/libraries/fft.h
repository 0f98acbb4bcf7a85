// SPDX-License-Identifier: MIT-0
// cuFFT's plans, which may be destroyed without having been made.
//
// A cuFFT handle is a number that the library looks up, so destroying an unset one, or one twice,
// only returns an error. hipFFT's is a pointer, and the program crashes. These calls keep a list
// of the plans that exist.
#ifndef HIPSHIFT_FFT_H
#define HIPSHIFT_FFT_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#include <hipfft/hipfft.h>
#include <stdlib.h>

struct hipshift_FftPlan {
  hipfftHandle Handle;
  struct hipshift_FftPlan *Next;
};

// Weak, so that all files share one list, in C too.
struct hipshift_FftPlans {
  struct hipshift_FftPlan *First;
  char Locked;
};
extern struct hipshift_FftPlans hipshift_fftPlans;
__attribute__((weak, visibility("default"))) struct hipshift_FftPlans hipshift_fftPlans;

HIPSHIFT_C_FUNCTION struct hipshift_FftPlan **hipshift_lockPlans(void) {
  while (__atomic_test_and_set(&hipshift_fftPlans.Locked, __ATOMIC_ACQUIRE)) {
  }
  return &hipshift_fftPlans.First;
}

HIPSHIFT_C_FUNCTION void hipshift_unlockPlans(void) {
  __atomic_clear(&hipshift_fftPlans.Locked, __ATOMIC_RELEASE);
}

HIPSHIFT_C_FUNCTION hipfftResult hipshift_listPlan(hipfftResult Status, hipfftHandle *Plan) {
  struct hipshift_FftPlan *Entry, **First;
  if (Status != HIPFFT_SUCCESS)
    return Status;
  Entry = (struct hipshift_FftPlan *)malloc(sizeof *Entry);
  if (!Entry)
    return hipfftDestroy(*Plan) == HIPFFT_SUCCESS ? HIPFFT_ALLOC_FAILED : HIPFFT_INTERNAL_ERROR;
  First = hipshift_lockPlans();
  Entry->Handle = *Plan;
  Entry->Next = *First;
  *First = Entry;
  hipshift_unlockPlans();
  return HIPFFT_SUCCESS;
}

HIPSHIFT_FUNCTION(hipfftResult, fftDestroy, (hipfftHandle Plan), {
  struct hipshift_FftPlan **Link = hipshift_lockPlans();
  struct hipshift_FftPlan *Entry;
  while ((Entry = *Link) && Entry->Handle != Plan)
    Link = &Entry->Next;
  if (Entry)
    *Link = Entry->Next;
  hipshift_unlockPlans();
  if (!Entry)
    return HIPFFT_INVALID_PLAN;
  free(Entry);
  return hipfftDestroy(Plan);
})

#define HIPSHIFT_FFT(NAME) hipfft##NAME
#define HIPSHIFT_PLAN(NAME, PARAMETERS, ARGUMENTS)                                                 \
  HIPSHIFT_FUNCTION(hipfftResult, fft##NAME, PARAMETERS,                                           \
                    { return hipshift_listPlan(hipfft##NAME ARGUMENTS, Plan); })

#else

#include <cufft.h>

HIPSHIFT_FUNCTION(cufftResult, fftDestroy, (cufftHandle Plan), { return cufftDestroy(Plan); })

#define HIPSHIFT_FFT(NAME) cufft##NAME
#define HIPSHIFT_PLAN(NAME, PARAMETERS, ARGUMENTS)                                                 \
  HIPSHIFT_FUNCTION(cufftResult, fft##NAME, PARAMETERS, { return cufft##NAME ARGUMENTS; })

#endif

// clang-format off
HIPSHIFT_PLAN(Create, (HIPSHIFT_FFT(Handle) *Plan), (Plan))
HIPSHIFT_PLAN(Plan1d, (HIPSHIFT_FFT(Handle) *Plan, int X, HIPSHIFT_FFT(Type) Type, int Batch),
              (Plan, X, Type, Batch))
HIPSHIFT_PLAN(Plan2d, (HIPSHIFT_FFT(Handle) *Plan, int X, int Y, HIPSHIFT_FFT(Type) Type),
              (Plan, X, Y, Type))
HIPSHIFT_PLAN(Plan3d, (HIPSHIFT_FFT(Handle) *Plan, int X, int Y, int Z, HIPSHIFT_FFT(Type) Type),
              (Plan, X, Y, Z, Type))
HIPSHIFT_PLAN(PlanMany,
              (HIPSHIFT_FFT(Handle) *Plan, int Rank, int *Sizes, int *InSizes, int InStride,
               int InDistance, int *OutSizes, int OutStride, int OutDistance,
               HIPSHIFT_FFT(Type) Type, int Batch),
              (Plan, Rank, Sizes, InSizes, InStride, InDistance, OutSizes, OutStride, OutDistance,
               Type, Batch))
// clang-format on

#undef HIPSHIFT_PLAN
#undef HIPSHIFT_FFT

#endif
