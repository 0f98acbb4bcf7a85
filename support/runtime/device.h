// SPDX-License-Identifier: MIT-0
// The properties of devices and kernels, as CUDA reports them.
//
// Ported kernels keep warps of 32 lanes, so the host must count 32 too where HIP says 64. And HIP
// has one attribute, or none, for limits that CUDA gives by dimension; those get numbers above
// HIP's own, which only deviceGetAttribute understands.
#ifndef HIPSHIFT_DEVICE_H
#define HIPSHIFT_DEVICE_H

#include "c_api.h"
#include "version.h"

#include <stddef.h>
#include <string.h>

// The lanes of a warp, given what a device's properties report.
HIPSHIFT_C_FUNCTION __host__ __device__ int hipshift_lanes(int Reported) {
  return Reported < 32 ? Reported : 32;
}

// HIP's property says whether the host can touch device memory. The address space is always one.
HIPSHIFT_FUNCTION(__host__ __device__ int, unifiedAddressing, (int Reported),
                  { return Reported || HIPSHIFT_FOR_AMD; })

// ROCm 6.4 counts blocks of the largest size. A compute unit has barriers for 16 small ones.
HIPSHIFT_FUNCTION(__host__ __device__ int, blocksPerUnit, (int Reported),
                  { return HIPSHIFT_FOR_AMD && Reported < 16 ? 16 : Reported; })

// A kernel's PTX or binary version. Host code picks by it what the kernel picked by __CUDA_ARCH__.
HIPSHIFT_FUNCTION(__host__ __device__ int, codeVersion, (int Reported), {
  (void)Reported;
  return HIPSHIFT_FOR_VENDOR(HIPSHIFT_PORTED_ARCH / 10, Reported);
})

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
  if (Number < HIPSHIFT_FIRST_PROPERTY || !Value) {
    Status = hipDeviceGetAttribute(Value, Attribute, Device);
    if (Status == hipSuccess && Attribute == hipDeviceAttributeMaxBlocksPerMultiProcessor)
      *Value = hipshift_blocksPerUnit(*Value);
    return Status;
  }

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
