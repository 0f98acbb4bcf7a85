// SPDX-License-Identifier: MIT-0
// The driver's calls on contexts that HIP ignores or refuses. A HIP context is its device, so the
// runtime's calls on that device do their work.
#ifndef HIPSHIFT_PRIMARY_CONTEXT_H
#define HIPSHIFT_PRIMARY_CONTEXT_H

#include "running_version.h"

#if HIPSHIFT_FOR_AMD

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// Negative if the context is of no device.
HIPSHIFT_C_FUNCTION int hipshift_deviceOfContext(hipCtx_t Context) {
  int Device = 0;
  hipCtx_t Primary;
  if (hipGetDeviceCount(&Device) != hipSuccess)
    return -1;
  while (--Device >= 0)
    if (hipDevicePrimaryCtxRetain(&Primary, Device) == hipSuccess && Primary == Context)
      break;
  return Device;
}

#pragma GCC diagnostic pop

// The body of a function that makes CALL while Device is the current one.
#define HIPSHIFT_ON_DEVICE(CALL)                                                                   \
  {                                                                                                \
    int Before = 0;                                                                                \
    hipError_t Status = hipGetDevice(&Before);                                                     \
    if (Status == hipSuccess)                                                                      \
      Status = hipSetDevice(Device);                                                               \
    if (Status != hipSuccess)                                                                      \
      return Status;                                                                               \
    Status = (CALL);                                                                               \
    (void)hipSetDevice(Before);                                                                    \
    return Status;                                                                                 \
  }
HIPSHIFT_FUNCTION(hipError_t, primaryCtxSetFlags, (hipDevice_t Device, unsigned Flags),
                  HIPSHIFT_ON_DEVICE(hipSetDeviceFlags(Flags)))
HIPSHIFT_FUNCTION(hipError_t, primaryCtxReset, (hipDevice_t Device),
                  HIPSHIFT_ON_DEVICE(hipDeviceReset()))
#undef HIPSHIFT_ON_DEVICE

HIPSHIFT_FUNCTION(hipError_t, ctxEnablePeerAccess, (hipCtx_t Peer, unsigned Flags),
                  { return hipDeviceEnablePeerAccess(hipshift_deviceOfContext(Peer), Flags); })
HIPSHIFT_FUNCTION(hipError_t, ctxDisablePeerAccess, (hipCtx_t Peer),
                  { return hipDeviceDisablePeerAccess(hipshift_deviceOfContext(Peer)); })

// Every context since CUDA 3.2 has this version.
HIPSHIFT_FUNCTION(hipError_t, ctxGetApiVersion, (hipCtx_t Context, unsigned *Version), {
  (void)Context;
  *Version = 3020;
  return hipSuccess;
})
HIPSHIFT_FUNCTION(hipError_t, driverVersion, (int *Version),
                  { return hipshift_driverGetVersion(Version); })

#else

#include <cuda.h>

HIPSHIFT_FUNCTION(CUresult, primaryCtxSetFlags, (CUdevice Device, unsigned Flags),
                  { return cuDevicePrimaryCtxSetFlags(Device, Flags); })
HIPSHIFT_FUNCTION(CUresult, primaryCtxReset, (CUdevice Device),
                  { return cuDevicePrimaryCtxReset(Device); })
HIPSHIFT_FUNCTION(CUresult, ctxEnablePeerAccess, (CUcontext Peer, unsigned Flags),
                  { return cuCtxEnablePeerAccess(Peer, Flags); })
HIPSHIFT_FUNCTION(CUresult, ctxDisablePeerAccess, (CUcontext Peer),
                  { return cuCtxDisablePeerAccess(Peer); })
HIPSHIFT_FUNCTION(CUresult, ctxGetApiVersion, (CUcontext Context, unsigned *Version),
                  { return cuCtxGetApiVersion(Context, Version); })
HIPSHIFT_FUNCTION(CUresult, driverVersion, (int *Version), { return cuDriverGetVersion(Version); })

#endif

#endif
