// SPDX-License-Identifier: MIT-0
// NVTX's functions that name devices, contexts, streams and events. rocTX has none, so on AMD they
// do nothing.
#ifndef HIPSHIFT_NVTX_NAMES_H
#define HIPSHIFT_NVTX_NAMES_H

#include "nvtx.h"

#if !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#endif

#define HIPSHIFT_NVTX_NAMER(Name, Parameter, Argument)                                             \
  HIPSHIFT_NVTX_VOID(Name##A, (Parameter, const char *Text), (Argument, Text), (void)0)            \
  HIPSHIFT_NVTX_VOID(Name##W, (Parameter, const wchar_t *Text), (Argument, Text), (void)0)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

HIPSHIFT_NVTX_NAMER(nvtxNameCuDevice, int Object, Object)
HIPSHIFT_NVTX_NAMER(nvtxNameCuContext, void *Object, (CUcontext)Object)
HIPSHIFT_NVTX_NAMER(nvtxNameCuStream, void *Object, (CUstream)Object)
HIPSHIFT_NVTX_NAMER(nvtxNameCuEvent, void *Object, (CUevent)Object)
HIPSHIFT_NVTX_NAMER(nvtxNameCudaDevice, int Object, Object)
HIPSHIFT_NVTX_NAMER(nvtxNameCudaStream, void *Object, (cudaStream_t)Object)
HIPSHIFT_NVTX_NAMER(nvtxNameCudaEvent, void *Object, (cudaEvent_t)Object)

#pragma GCC diagnostic pop

#endif
