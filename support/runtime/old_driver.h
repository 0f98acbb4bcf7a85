// SPDX-License-Identifier: MIT-0
// The driver's calls from before CUDA 4. They keep a launch's shape and arguments with the
// function, so this keeps a list of those, one for the whole program.
#ifndef HIPSHIFT_OLD_DRIVER_H
#define HIPSHIFT_OLD_DRIVER_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#include <stdlib.h>
#include <string.h>

typedef struct hipshift_PendingLaunch {
  char Arguments[4096];
  size_t ArgumentBytes;
  unsigned Block[3];
  unsigned SharedBytes;
  hipFunction_t Function;
  struct hipshift_PendingLaunch *Next;
} hipshift_PendingLaunch;

__attribute__((weak, visibility("default"))) hipshift_PendingLaunch *hipshift_pendingLaunches;

// Threads may add different functions at once. Null if there is no memory.
HIPSHIFT_C_FUNCTION hipshift_PendingLaunch *hipshift_pendingLaunchOf(hipFunction_t Function) {
  hipshift_PendingLaunch *Entry = __atomic_load_n(&hipshift_pendingLaunches, __ATOMIC_ACQUIRE);
  while (Entry && Entry->Function != Function)
    Entry = Entry->Next;
  if (Entry || !(Entry = (hipshift_PendingLaunch *)calloc(1, sizeof *Entry)))
    return Entry;
  Entry->Function = Function;
  Entry->Block[0] = Entry->Block[1] = Entry->Block[2] = 1;
  while (!__atomic_compare_exchange_n(&hipshift_pendingLaunches, &Entry->Next, Entry, 0,
                                      __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
  return Entry;
}

#define HIPSHIFT_WITH_LAUNCH(IS_VALID)                                                             \
  hipshift_PendingLaunch *const Launch = hipshift_pendingLaunchOf(Function);                       \
  if (!Launch)                                                                                     \
    return hipErrorOutOfMemory;                                                                    \
  if (!Function || !(IS_VALID))                                                                    \
    return hipErrorInvalidValue;

typedef struct hipshift_DeviceProperties {
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], sharedMemPerBlock, totalConstantMemory;
  int SIMDWidth, memPitch, regsPerBlock, clockRate, textureAlign;
} hipshift_DeviceProperties;

HIPSHIFT_C_FUNCTION int hipshift_atMostInt(size_t Size) {
  return Size > 0x7fffffff ? 0x7fffffff : (int)Size;
}

// clang-format off
HIPSHIFT_FUNCTION(hipError_t, funcSetBlockShape, (hipFunction_t Function, int X, int Y, int Z), {
  HIPSHIFT_WITH_LAUNCH(X > 0 && Y > 0 && Z > 0)
  Launch->Block[0] = (unsigned)X;
  Launch->Block[1] = (unsigned)Y;
  Launch->Block[2] = (unsigned)Z;
  return hipSuccess;
})

HIPSHIFT_FUNCTION(hipError_t, funcSetSharedSize, (hipFunction_t Function, unsigned Bytes), {
  HIPSHIFT_WITH_LAUNCH(1)
  Launch->SharedBytes = Bytes;
  return hipSuccess;
})

HIPSHIFT_FUNCTION(hipError_t, paramSetSize, (hipFunction_t Function, unsigned Bytes), {
  HIPSHIFT_WITH_LAUNCH(Bytes <= sizeof Launch->Arguments)
  Launch->ArgumentBytes = Bytes;
  return hipSuccess;
})

HIPSHIFT_FUNCTION(hipError_t, paramSetv, (hipFunction_t Function, int Offset, const void *Value, unsigned Bytes), {
  HIPSHIFT_WITH_LAUNCH(Value && Offset >= 0 && (size_t)Offset + Bytes <= sizeof Launch->Arguments)
  memcpy(Launch->Arguments + Offset, Value, Bytes);
  return hipSuccess;
})

HIPSHIFT_FUNCTION(hipError_t, launchGridAsync, (hipFunction_t Function, int Width, int Height, hipStream_t Stream), {
  HIPSHIFT_WITH_LAUNCH(Width > 0 && Height > 0)
  void *Extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, Launch->Arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE, &Launch->ArgumentBytes, HIP_LAUNCH_PARAM_END};
  return hipModuleLaunchKernel(Function, (unsigned)Width, (unsigned)Height, 1, Launch->Block[0], Launch->Block[1], Launch->Block[2], Launch->SharedBytes, Stream, NULL, Extra);
})

HIPSHIFT_FUNCTION(hipError_t, deviceGetProperties, (hipshift_DeviceProperties *Old, hipDevice_t Device), {
  hipDeviceProp_t New;
  const hipError_t Status = Old ? hipGetDeviceProperties(&New, Device) : hipErrorInvalidValue;
  if (Status != hipSuccess)
    return Status;
  Old->maxThreadsPerBlock = New.maxThreadsPerBlock;
  memcpy(Old->maxThreadsDim, New.maxThreadsDim, sizeof Old->maxThreadsDim);
  memcpy(Old->maxGridSize, New.maxGridSize, sizeof Old->maxGridSize);
  Old->sharedMemPerBlock = hipshift_atMostInt(New.sharedMemPerBlock);
  Old->totalConstantMemory = hipshift_atMostInt(New.totalConstMem);
  Old->SIMDWidth = 32; // A ported warp's.
  Old->memPitch = hipshift_atMostInt(New.memPitch);
  Old->regsPerBlock = New.regsPerBlock;
  Old->clockRate = New.clockRate;
  Old->textureAlign = hipshift_atMostInt(New.textureAlignment);
  return hipSuccess;
})
// clang-format on

#undef HIPSHIFT_WITH_LAUNCH
typedef hipError_t hipshift_DriverError;
typedef hipFunction_t hipshift_DriverFunction;

#else

#include <cuda.h>

typedef CUdevprop hipshift_DeviceProperties;
typedef CUresult hipshift_DriverError;
typedef CUfunction hipshift_DriverFunction;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
// clang-format off
HIPSHIFT_FUNCTION(CUresult, funcSetBlockShape, (CUfunction Function, int X, int Y, int Z), { return cuFuncSetBlockShape(Function, X, Y, Z); })
HIPSHIFT_FUNCTION(CUresult, funcSetSharedSize, (CUfunction Function, unsigned Bytes), { return cuFuncSetSharedSize(Function, Bytes); })
HIPSHIFT_FUNCTION(CUresult, paramSetSize, (CUfunction Function, unsigned Bytes), { return cuParamSetSize(Function, Bytes); })
HIPSHIFT_FUNCTION(CUresult, paramSetv, (CUfunction Function, int Offset, const void *Value, unsigned Bytes), { return cuParamSetv(Function, Offset, (void *)Value, Bytes); })
HIPSHIFT_FUNCTION(CUresult, launchGridAsync, (CUfunction Function, int Width, int Height, CUstream Stream), { return cuLaunchGridAsync(Function, Width, Height, Stream); })
HIPSHIFT_FUNCTION(CUresult, deviceGetProperties, (CUdevprop *Old, CUdevice Device), { return cuDeviceGetProperties(Old, Device); })
// clang-format on
#pragma GCC diagnostic pop

#endif

HIPSHIFT_EXPORT_TYPE(DeviceProperties)

// clang-format off
HIPSHIFT_FUNCTION(hipshift_DriverError, paramSeti, (hipshift_DriverFunction Function, int Offset, unsigned Value), { return hipshift_paramSetv(Function, Offset, &Value, sizeof Value); })
HIPSHIFT_FUNCTION(hipshift_DriverError, paramSetf, (hipshift_DriverFunction Function, int Offset, float Value), { return hipshift_paramSetv(Function, Offset, &Value, sizeof Value); })
HIPSHIFT_FUNCTION(hipshift_DriverError, launchGrid, (hipshift_DriverFunction Function, int Width, int Height), { return hipshift_launchGridAsync(Function, Width, Height, 0); })
HIPSHIFT_FUNCTION(hipshift_DriverError, launchOneBlock, (hipshift_DriverFunction Function), { return hipshift_launchGridAsync(Function, 1, 1, 0); })
// clang-format on

#endif
