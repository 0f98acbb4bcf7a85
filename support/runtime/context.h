// Creating a context with a struct of parameters, as in CUDA 13.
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

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
HIPSHIFT_C_FUNCTION hipError_t hipshift_ctxCreate(hipCtx_t *Context,
                                                  const hipshift_CtxCreateParams *Parameters,
                                                  unsigned Flags, hipDevice_t Device) {
  if (Parameters && (Parameters->Affinities || Parameters->GraphicsSharing))
    return hipErrorNotSupported;
  return hipCtxCreate(Context, Flags, Device);
}
#pragma GCC diagnostic pop

#else

#include <cuda.h>

typedef CUctxCreateParams hipshift_CtxCreateParams;

HIPSHIFT_C_FUNCTION CUresult hipshift_ctxCreate(CUcontext *Context, CUctxCreateParams *Parameters,
                                                unsigned Flags, CUdevice Device) {
  return cuCtxCreate(Context, Parameters, Flags, Device);
}

#endif

HIPSHIFT_EXPORT_TYPE(CtxCreateParams)
HIPSHIFT_EXPORT_FUNCTION(ctxCreate)

#endif
