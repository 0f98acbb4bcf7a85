// SPDX-License-Identifier: MIT-0
// The forms of the managed memory calls that name a place by a location, as in CUDA 13.
// ROCm 6.4 names a place only by a device's number, or hipCpuDeviceId.
#ifndef HIPSHIFT_MANAGED_H
#define HIPSHIFT_MANAGED_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#if HIP_VERSION >= 70200000
#define HIPSHIFT_MEM_LOCATION_HOST hipMemLocationTypeHost
#else
#define HIPSHIFT_MEM_LOCATION_HOST ((hipMemLocationType)2)
#endif

// Every kind of location after the device is the host, or one of its NUMA nodes.
HIPSHIFT_C_FUNCTION int hipshift_deviceAt(hipMemLocation Location) {
  if (Location.type == hipMemLocationTypeInvalid)
    return hipInvalidDeviceId;
  return Location.type == hipMemLocationTypeDevice ? Location.id : hipCpuDeviceId;
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_memAdvise(const void *Memory, size_t Bytes,
                                                  hipMemoryAdvise Advice, hipMemLocation Location) {
  // CUDA ignores the location of this advice, so programs leave it unset.
  const int Anywhere = Advice == hipMemAdviseSetReadMostly ||
                       Advice == hipMemAdviseUnsetReadMostly ||
                       Advice == hipMemAdviseUnsetPreferredLocation;
  return hipMemAdvise(Memory, Bytes, Advice, Anywhere ? 0 : hipshift_deviceAt(Location));
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_memPrefetchAsync(const void *Memory, size_t Bytes,
                                                         hipMemLocation Location, unsigned Flags,
                                                         hipStream_t Stream) {
  if (Flags != 0)
    return hipErrorInvalidValue;
  return hipMemPrefetchAsync(Memory, Bytes, hipshift_deviceAt(Location), Stream);
}

#else

#define HIPSHIFT_MEM_LOCATION_HOST cudaMemLocationTypeHost

HIPSHIFT_C_FUNCTION cudaError_t hipshift_memAdvise(const void *Memory, size_t Bytes,
                                                   enum cudaMemoryAdvise Advice,
                                                   struct cudaMemLocation Location) {
  return cudaMemAdvise(Memory, Bytes, Advice, Location);
}

HIPSHIFT_C_FUNCTION cudaError_t hipshift_memPrefetchAsync(const void *Memory, size_t Bytes,
                                                          struct cudaMemLocation Location,
                                                          unsigned Flags, cudaStream_t Stream) {
  return cudaMemPrefetchAsync(Memory, Bytes, Location, Flags, Stream);
}

#endif

HIPSHIFT_EXPORT_FUNCTION(memAdvise)
HIPSHIFT_EXPORT_FUNCTION(memPrefetchAsync)

#endif
