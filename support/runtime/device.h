// Device properties as CUDA reports them.
//
// Ported kernels keep warps of 32 lanes, so the host must count 32 too where HIP says 64. And HIP
// has one attribute, or none, for limits that CUDA gives by dimension; those get numbers above
// HIP's own, which only deviceGetAttribute understands.
#ifndef HIPSHIFT_DEVICE_H
#define HIPSHIFT_DEVICE_H

#include "c_api.h"

#include <stddef.h>
#include <string.h>

// The lanes of a warp, given what a device's properties report.
HIPSHIFT_C_FUNCTION __host__ __device__ int hipshift_lanes(int Reported) {
  return Reported < 32 ? Reported : 32;
}

#if HIPSHIFT_FOR_AMD

#define HIPSHIFT_FIRST_PROPERTY 0x6000
#define HIPSHIFT_FIRST_ABSENT_FEATURE 0x7000

// An attribute that is read from an int member of the device's properties.
#define HIPSHIFT_PROPERTY(MEMBER)                                                                  \
  ((hipDeviceAttribute_t)(HIPSHIFT_FIRST_PROPERTY + offsetof(hipDeviceProp_t, MEMBER)))
// An attribute that is 0 on every AMD GPU. The index only keeps case labels apart.
#define HIPSHIFT_ABSENT_FEATURE(INDEX)                                                             \
  ((hipDeviceAttribute_t)(HIPSHIFT_FIRST_ABSENT_FEATURE + (INDEX)))
// Whether memory can be exported as a file descriptor, as it can wherever HIP maps virtual memory.
#define HIPSHIFT_ATTRIBUTE_POSIX_HANDLES ((hipDeviceAttribute_t)(HIPSHIFT_FIRST_PROPERTY - 1))

HIPSHIFT_C_FUNCTION hipError_t hipshift_getLanes(int *Value, int Device) {
  const hipError_t Status = hipDeviceGetAttribute(Value, hipDeviceAttributeWarpSize, Device);
  if (Status == hipSuccess)
    *Value = hipshift_lanes(*Value);
  return Status;
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_deviceGetAttribute(int *Value,
                                                           hipDeviceAttribute_t Attribute,
                                                           int Device) {
  const int Number = (int)Attribute;
  hipDeviceProp_t Properties;
  hipError_t Status;
  if (Attribute == hipDeviceAttributeWarpSize)
    return hipshift_getLanes(Value, Device);
  if (Attribute == HIPSHIFT_ATTRIBUTE_POSIX_HANDLES)
    return hipDeviceGetAttribute(Value, hipDeviceAttributeVirtualMemoryManagementSupported, Device);
  if (Number < HIPSHIFT_FIRST_PROPERTY || !Value)
    return hipDeviceGetAttribute(Value, Attribute, Device);

  Status = hipGetDeviceProperties(&Properties, Device);
  if (Status != hipSuccess)
    return Status;
  if (Number >= HIPSHIFT_FIRST_ABSENT_FEATURE)
    *Value = 0;
  else
    memcpy(Value, (const char *)&Properties + (Number - HIPSHIFT_FIRST_PROPERTY), sizeof *Value);
  return hipSuccess;
}

#else

HIPSHIFT_C_FUNCTION cudaError_t hipshift_getLanes(int *Value, int Device) {
  return cudaDeviceGetAttribute(Value, cudaDevAttrWarpSize, Device);
}

// The runtime and the driver number their attributes alike.
HIPSHIFT_C_FUNCTION cudaError_t hipshift_deviceGetAttribute(int *Value, int Attribute, int Device) {
  return cudaDeviceGetAttribute(Value, (enum cudaDeviceAttr)Attribute, Device);
}

#endif

HIPSHIFT_EXPORT_FUNCTION(getLanes)
HIPSHIFT_EXPORT_FUNCTION(deviceGetAttribute)

#ifdef __cplusplus
namespace hipshift {
inline __host__ __device__ int lanes(int Reported) { return hipshift_lanes(Reported); }
} // namespace hipshift
#endif

#endif
