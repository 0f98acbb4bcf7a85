// SPDX-License-Identifier: MIT-0
// Calls of the driver API whose HIP namesakes return too early, or leave a result unwritten.
#ifndef HIPSHIFT_DRIVER_H
#define HIPSHIFT_DRIVER_H

#include "async_copy.h"
#include "device.h"

#if HIPSHIFT_FOR_AMD

// As in async_copy.h, these wait if the host's memory is pageable.

HIPSHIFT_FUNCTION(hipError_t, memcpyAnyAsync,
                  (hipDeviceptr_t To, hipDeviceptr_t From, size_t Bytes, hipStream_t Stream),
                  { return hipshift_memcpyAsync(To, From, Bytes, hipMemcpyDefault, Stream); })

HIPSHIFT_FUNCTION(hipError_t, memcpyHtoDAsync,
                  (hipDeviceptr_t To, const void *From, size_t Bytes, hipStream_t Stream),
                  { return hipshift_memcpyAsync(To, From, Bytes, hipMemcpyHostToDevice, Stream); })

HIPSHIFT_FUNCTION(hipError_t, memcpyDtoHAsync,
                  (void *To, hipDeviceptr_t From, size_t Bytes, hipStream_t Stream),
                  { return hipshift_memcpyAsync(To, From, Bytes, hipMemcpyDeviceToHost, Stream); })

HIPSHIFT_FUNCTION(hipError_t, memcpyHtoAAsync,
                  (hipArray_t To, size_t Offset, const void *From, size_t Bytes,
                   hipStream_t Stream),
                  {
                    return hipshift_afterCopy(hipMemcpyHtoAAsync(To, Offset, From, Bytes, Stream),
                                              NULL, From, Stream);
                  })

HIPSHIFT_FUNCTION(hipError_t, memcpyAtoHAsync,
                  (void *To, hipArray_t From, size_t Offset, size_t Bytes, hipStream_t Stream), {
                    return hipshift_afterCopy(hipMemcpyAtoHAsync(To, From, Offset, Bytes, Stream),
                                              To, NULL, Stream);
                  })

// The address of one end of a described copy, unless it is an array. The other members may be
// unset.
#define HIPSHIFT_END(SIDE)                                                                         \
  (!Copy || Copy->SIDE##MemoryType == hipMemoryTypeArray ? NULL                                    \
   : Copy->SIDE##MemoryType == hipMemoryTypeHost         ? Copy->SIDE##Host                        \
                                                         : Copy->SIDE##Device)

HIPSHIFT_FUNCTION(hipError_t, memcpyParam2DAsync, (const hip_Memcpy2D *Copy, hipStream_t Stream), {
  return hipshift_afterCopy(hipMemcpyParam2DAsync(Copy, Stream), HIPSHIFT_END(dst),
                            HIPSHIFT_END(src), Stream);
})

HIPSHIFT_FUNCTION(hipError_t, memcpyParam3DAsync, (const HIP_MEMCPY3D *Copy, hipStream_t Stream), {
  return hipshift_afterCopy(hipDrvMemcpy3DAsync(Copy, Stream), HIPSHIFT_END(dst), HIPSHIFT_END(src),
                            Stream);
})

#undef HIPSHIFT_END

HIPSHIFT_FUNCTION(hipError_t, funcGetAttribute,
                  (int *Value, hipFunction_attribute Attribute, hipFunction_t Function), {
                    const hipError_t Status = hipFuncGetAttribute(Value, Attribute, Function);
                    if (Status == hipSuccess && (Attribute == HIP_FUNC_ATTRIBUTE_PTX_VERSION ||
                                                 Attribute == HIP_FUNC_ATTRIBUTE_BINARY_VERSION))
                      *Value = hipshift_codeVersion(*Value);
                    return Status;
                  })

// Makes one of the two logs empty: its first byte and its length become 0.
HIPSHIFT_C_FUNCTION void hipshift_emptyLog(unsigned Count, const hipJitOption *Options,
                                           void **Values, hipJitOption Buffer, hipJitOption Size) {
  char *Log = NULL;
  unsigned Room = 0, Index;
  for (Index = 0; Index < Count; ++Index) {
    if (Options[Index] == Buffer)
      Log = (char *)Values[Index];
    if (Options[Index] == Size) {
      Room = (unsigned)(size_t)Values[Index];
      Values[Index] = NULL;
    }
  }
  if (Log && Room > 0)
    *Log = 0;
}

// HIP compiles nothing here, and ignores the options.
HIPSHIFT_FUNCTION(hipError_t, moduleLoadDataEx,
                  (hipModule_t * Module, const void *Image, unsigned Count, hipJitOption *Options,
                   void **Values),
                  {
                    const hipError_t Status =
                        hipModuleLoadDataEx(Module, Image, Count, Options, Values);
                    hipshift_emptyLog(Count, Options, Values, hipJitOptionInfoLogBuffer,
                                      hipJitOptionInfoLogBufferSizeBytes);
                    hipshift_emptyLog(Count, Options, Values, hipJitOptionErrorLogBuffer,
                                      hipJitOptionErrorLogBufferSizeBytes);
                    return Status;
                  })

// HIP cannot tune a module's function. These succeed, unless they ask for too much shared memory.

HIPSHIFT_FUNCTION(hipError_t, funcSetCacheConfig, (hipFunction_t Function, int Split), {
  (void)Split;
  return Function ? hipSuccess : hipErrorInvalidHandle;
})

HIPSHIFT_FUNCTION(hipError_t, funcSetSharedMemConfig, (hipFunction_t Function, int Banks),
                  { return hipshift_funcSetCacheConfig(Function, Banks); })

HIPSHIFT_FUNCTION(hipError_t, funcSetAttribute,
                  (hipFunction_t Function, hipFunction_attribute Attribute, int Value), {
                    int Device = 0;
                    int Most = 0;
                    if (Attribute != HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
                      return hipshift_funcSetCacheConfig(Function, Value);
                    hipError_t Status = hipGetDevice(&Device);
                    if (Status == hipSuccess)
                      Status = hipDeviceGetAttribute(
                          &Most, hipDeviceAttributeMaxSharedMemoryPerBlock, Device);
                    return Status == hipSuccess && Value > Most ? hipErrorInvalidValue : Status;
                  })

#else

#include <cuda.h>

#define HIPSHIFT_AS_CUDA(NAME, TARGET, PARAMETERS, ARGUMENTS)                                      \
  HIPSHIFT_FUNCTION(CUresult, NAME, PARAMETERS, { return TARGET ARGUMENTS; })
HIPSHIFT_AS_CUDA(memcpyAnyAsync, cuMemcpyAsync,
                 (CUdeviceptr To, CUdeviceptr From, size_t Bytes, CUstream Stream),
                 (To, From, Bytes, Stream))
HIPSHIFT_AS_CUDA(memcpyHtoDAsync, cuMemcpyHtoDAsync,
                 (CUdeviceptr To, const void *From, size_t Bytes, CUstream Stream),
                 (To, From, Bytes, Stream))
HIPSHIFT_AS_CUDA(memcpyDtoHAsync, cuMemcpyDtoHAsync,
                 (void *To, CUdeviceptr From, size_t Bytes, CUstream Stream),
                 (To, From, Bytes, Stream))
HIPSHIFT_AS_CUDA(memcpyHtoAAsync, cuMemcpyHtoAAsync,
                 (CUarray To, size_t Offset, const void *From, size_t Bytes, CUstream Stream),
                 (To, Offset, From, Bytes, Stream))
HIPSHIFT_AS_CUDA(memcpyAtoHAsync, cuMemcpyAtoHAsync,
                 (void *To, CUarray From, size_t Offset, size_t Bytes, CUstream Stream),
                 (To, From, Offset, Bytes, Stream))
HIPSHIFT_AS_CUDA(memcpyParam2DAsync, cuMemcpy2DAsync, (const CUDA_MEMCPY2D *Copy, CUstream Stream),
                 (Copy, Stream))
HIPSHIFT_AS_CUDA(memcpyParam3DAsync, cuMemcpy3DAsync, (const CUDA_MEMCPY3D *Copy, CUstream Stream),
                 (Copy, Stream))
HIPSHIFT_AS_CUDA(funcGetAttribute, cuFuncGetAttribute,
                 (int *Value, CUfunction_attribute Attribute, CUfunction Function),
                 (Value, Attribute, Function))
HIPSHIFT_AS_CUDA(moduleLoadDataEx, cuModuleLoadDataEx,
                 (CUmodule * Module, const void *Image, unsigned Count, CUjit_option *Options,
                  void **Values),
                 (Module, Image, Count, Options, Values))
HIPSHIFT_AS_CUDA(funcSetCacheConfig, cuFuncSetCacheConfig,
                 (CUfunction Function, CUfunc_cache Split), (Function, Split))
HIPSHIFT_AS_CUDA(funcSetAttribute, cuFuncSetAttribute,
                 (CUfunction Function, CUfunction_attribute Attribute, int Value),
                 (Function, Attribute, Value))
// No GPU that CUDA still supports has a choice of banks.
HIPSHIFT_FUNCTION(CUresult, funcSetSharedMemConfig, (CUfunction Function, int Banks), {
  (void)Banks;
  return Function ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
})
#undef HIPSHIFT_AS_CUDA

#endif

#endif
