// SPDX-License-Identifier: MIT-0
// Calls that tune a part of NVIDIA's hardware or tools and cannot change what a program computes.
// HIP lacks them or fails them, which stops a program that checks every call. Here they succeed.
#ifndef HIPSHIFT_HINTS_H
#define HIPSHIFT_HINTS_H

#include "c_api.h"
#include "skipped.h"

#if HIPSHIFT_FOR_AMD

#define HIPSHIFT_ON_NVIDIA(CALL) hipSuccess

HIPSHIFT_C_FUNCTION hipError_t hipshift_streamSetAttribute(hipStream_t Stream,
                                                           hipLaunchAttributeID Attribute,
                                                           const hipLaunchAttributeValue *Value) {
  if (Attribute == hipLaunchAttributeAccessPolicyWindow)
    return hipSuccess;
#if HIP_VERSION >= 70100000
  return hipStreamSetAttribute(Stream, Attribute, Value);
#else
  (void)Stream;
  (void)Value;
  return hipErrorNotSupported;
#endif
}

#else

#include <cuda_profiler_api.h>

#define HIPSHIFT_ON_NVIDIA(CALL) CALL

HIPSHIFT_C_FUNCTION cudaError_t hipshift_streamSetAttribute(cudaStream_t Stream,
                                                            cudaStreamAttrID Attribute,
                                                            const cudaStreamAttrValue *Value) {
  return cudaStreamSetAttribute(Stream, Attribute, Value);
}

#endif

HIPSHIFT_C_FUNCTION hipshift_Error hipshift_setPersistingL2CacheSize(size_t Bytes) {
  (void)Bytes;
  return HIPSHIFT_ON_NVIDIA(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, Bytes));
}

HIPSHIFT_C_FUNCTION hipshift_Error hipshift_resetPersistingL2Cache(void) {
  return HIPSHIFT_ON_NVIDIA(cudaCtxResetPersistingL2Cache());
}

HIPSHIFT_C_FUNCTION hipshift_Error hipshift_setL2FetchGranularity(size_t Bytes) {
  (void)Bytes;
  return HIPSHIFT_ON_NVIDIA(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, Bytes));
}

// HIP's printf hands each line to the host at once, so no buffer can overflow.
HIPSHIFT_C_FUNCTION hipshift_Error hipshift_setPrintfFifoSize(size_t Bytes) {
  (void)Bytes;
  return HIPSHIFT_ON_NVIDIA(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, Bytes));
}

HIPSHIFT_C_FUNCTION hipshift_Error hipshift_profilerStart(void) {
  return HIPSHIFT_ON_NVIDIA(cudaProfilerStart());
}

HIPSHIFT_C_FUNCTION hipshift_Error hipshift_profilerStop(void) {
  return HIPSHIFT_ON_NVIDIA(cudaProfilerStop());
}

// The flags only promise that the resource will not be read, or not be written.
HIPSHIFT_C_FUNCTION hipshift_Error
hipshift_graphicsResourceSetMapFlags(HIPSHIFT_API(GraphicsResource_t) Resource, unsigned Flags) {
  (void)Resource;
  (void)Flags;
  return HIPSHIFT_ON_NVIDIA(cudaGraphicsResourceSetMapFlags(Resource, Flags));
}

// This readies a device, and leaves the current one as it is.
HIPSHIFT_C_FUNCTION hipshift_Error hipshift_initDevice(int Device, unsigned DeviceFlags,
                                                       unsigned FlagsAreValid) {
  int Current = 0;
  hipshift_Error Status = HIPSHIFT_API(GetDevice)(&Current);
  if (Status == HIPSHIFT_API(Success))
    Status = HIPSHIFT_API(SetDevice)(Device);
  if (Status != HIPSHIFT_API(Success))
    return Status;
  if (FlagsAreValid)
    Status = HIPSHIFT_API(SetDeviceFlags)(DeviceFlags);
  (void)HIPSHIFT_API(SetDevice)(Current);
  return Status;
}

#undef HIPSHIFT_ON_NVIDIA

HIPSHIFT_EXPORT_FUNCTION(streamSetAttribute)
HIPSHIFT_EXPORT_FUNCTION(setPersistingL2CacheSize)
HIPSHIFT_EXPORT_FUNCTION(resetPersistingL2Cache)
HIPSHIFT_EXPORT_FUNCTION(setL2FetchGranularity)
HIPSHIFT_EXPORT_FUNCTION(setPrintfFifoSize)
HIPSHIFT_EXPORT_FUNCTION(graphicsResourceSetMapFlags)
HIPSHIFT_EXPORT_FUNCTION(initDevice)
HIPSHIFT_EXPORT_FUNCTION(profilerStart)
HIPSHIFT_EXPORT_FUNCTION(profilerStop)

#endif
