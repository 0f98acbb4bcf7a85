// SPDX-License-Identifier: MIT-0
// The driver's stack of contexts, whose top decides which device is the current one.
//
// A HIP context is its device. Creating one does not make that device current, and popping or
// destroying one does not go back to the device before, so work would run on the wrong GPU.
#ifndef HIPSHIFT_CONTEXT_H
#define HIPSHIFT_CONTEXT_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

// HIP has none of the things that these ask for, so all must be zero.
typedef struct hipshift_CtxCreateParams {
  void *Affinities;
  int AffinityCount;
  void *GraphicsSharing;
} hipshift_CtxCreateParams;

// The device that was current before each push. Programs may create contexts and never pop them,
// so the oldest entries give way. The variable is weak, so that all files share it, in C too.
#define HIPSHIFT_CONTEXT_DEPTH 64
struct hipshift_ContextStack {
  unsigned Depth;
  int Before[HIPSHIFT_CONTEXT_DEPTH];
};
extern __thread struct hipshift_ContextStack hipshift_contexts;
__attribute__((weak,
               visibility("default"))) __thread struct hipshift_ContextStack hipshift_contexts;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

HIPSHIFT_C_FUNCTION hipError_t hipshift_noteDevice(void) {
  return hipGetDevice(&hipshift_contexts.Before[hipshift_contexts.Depth % HIPSHIFT_CONTEXT_DEPTH]);
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_restoreDevice(void) {
  if (hipshift_contexts.Depth == 0)
    return hipSuccess;
  return hipSetDevice(hipshift_contexts.Before[--hipshift_contexts.Depth % HIPSHIFT_CONTEXT_DEPTH]);
}

HIPSHIFT_FUNCTION(hipError_t, ctxCreateOn, (hipCtx_t * Context, unsigned Flags, hipDevice_t Device),
                  {
                    hipError_t Status = hipshift_noteDevice();
                    if (Status == hipSuccess)
                      Status = hipCtxCreate(Context, Flags, Device);
                    if (Status != hipSuccess)
                      return Status;
                    ++hipshift_contexts.Depth;
                    return hipSetDevice(Device);
                  })

HIPSHIFT_FUNCTION(hipError_t, ctxCreate,
                  (hipCtx_t * Context, const hipshift_CtxCreateParams *Parameters, unsigned Flags,
                   hipDevice_t Device),
                  {
                    if (Parameters && (Parameters->Affinities || Parameters->GraphicsSharing))
                      return hipErrorNotSupported;
                    return hipshift_ctxCreateOn(Context, Flags, Device);
                  })

HIPSHIFT_FUNCTION(hipError_t, ctxPushCurrent, (hipCtx_t Context), {
  hipError_t Status = hipshift_noteDevice();
  if (Status == hipSuccess)
    Status = hipCtxPushCurrent(Context);
  hipshift_contexts.Depth += Status == hipSuccess;
  return Status;
})

// A context that the runtime API made current is not on HIP's stack until it is set.
HIPSHIFT_FUNCTION(hipError_t, ctxPopCurrent, (hipCtx_t * Popped), {
  hipCtx_t Current;
  hipError_t Status = hipCtxGetCurrent(&Current);
  if (Status == hipSuccess)
    Status = hipCtxSetCurrent(Current);
  if (Status == hipSuccess)
    Status = hipCtxPopCurrent(Popped);
  return Status == hipSuccess ? hipshift_restoreDevice() : Status;
})

// The memory that was allocated in the context stays allocated.
HIPSHIFT_FUNCTION(hipError_t, ctxDestroy, (hipCtx_t Context), {
  hipCtx_t Current;
  hipError_t Status = hipCtxGetCurrent(&Current);
  if (Status == hipSuccess)
    Status = hipCtxDestroy(Context);
  return Status == hipSuccess && Current == Context ? hipshift_restoreDevice() : Status;
})

HIPSHIFT_FUNCTION(hipError_t, streamGetCtx, (hipStream_t Stream, hipCtx_t *Context), {
  hipDevice_t Device;
  const hipError_t Status = hipStreamGetDevice(Stream, &Device);
  // HIP counts no uses of a primary context, so this one needs no release.
  return Status == hipSuccess ? hipDevicePrimaryCtxRetain(Context, Device) : Status;
})

#pragma GCC diagnostic pop

#else

#include <cuda.h>

#if CUDA_VERSION >= 13000
typedef CUctxCreateParams hipshift_CtxCreateParams;

HIPSHIFT_FUNCTION(CUresult, ctxCreate,
                  (CUcontext * Context, CUctxCreateParams *Parameters, unsigned Flags,
                   CUdevice Device),
                  { return cuCtxCreate(Context, Parameters, Flags, Device); })
HIPSHIFT_FUNCTION(CUresult, ctxCreateOn, (CUcontext * Context, unsigned Flags, CUdevice Device),
                  { return cuCtxCreate(Context, NULL, Flags, Device); })
#else
typedef struct CUctxCreateParams_st hipshift_CtxCreateParams;

HIPSHIFT_FUNCTION(CUresult, ctxCreateOn, (CUcontext * Context, unsigned Flags, CUdevice Device),
                  { return cuCtxCreate(Context, Flags, Device); })
#endif

HIPSHIFT_FUNCTION(CUresult, ctxPushCurrent, (CUcontext Context),
                  { return cuCtxPushCurrent(Context); })
HIPSHIFT_FUNCTION(CUresult, ctxPopCurrent, (CUcontext * Popped),
                  { return cuCtxPopCurrent(Popped); })
HIPSHIFT_FUNCTION(CUresult, streamGetCtx, (CUstream Stream, CUcontext *Context),
                  { return cuStreamGetCtx(Stream, Context); })
HIPSHIFT_FUNCTION(CUresult, ctxDestroy, (CUcontext Context), { return cuCtxDestroy(Context); })

#endif

HIPSHIFT_EXPORT_TYPE(CtxCreateParams)

#endif
