// SPDX-License-Identifier: MIT-0
// Pinned host memory that kernels use, for pointers of any type.
#ifndef HIPSHIFT_MAPPED_H
#define HIPSHIFT_MAPPED_H

#include "c_api.h"

// Address points to the pointer that is set.
HIPSHIFT_C_FUNCTION hipshift_Error hipshift_hostGetDevicePointer(void *Address, void *Pinned,
                                                                 unsigned Flags) {
#if HIPSHIFT_FOR_AMD
  return hipHostGetDevicePointer((void **)Address, Pinned, Flags);
#else
  return cudaHostGetDevicePointer((void **)Address, Pinned, Flags);
#endif
}

// CUDA maps all pinned memory, and keeps it coherent while a kernel runs. HIP does so only for no
// flags or with this one, and a thread that polls other pinned memory never sees it change.
HIPSHIFT_FUNCTION(hipshift_Error, hostAlloc,
                  (void *Address, size_t Bytes, unsigned Flags HIPSHIFT_DEFAULT(0)), {
                    return HIPSHIFT_FOR_VENDOR(
                        hipHostMalloc((void **)Address, Bytes,
                                      Flags ? Flags | hipHostMallocMapped : 0),
                        cudaHostAlloc((void **)Address, Bytes, Flags));
                  })

HIPSHIFT_EXPORT_FUNCTION(hostGetDevicePointer)

#ifdef __cplusplus
namespace hipshift {

// What to pass a kernel for a pointer that may be into registered memory. CUDA gives the device
// the host's address for such memory, and HIP may give it another.
template <class Type> Type *forKernel(Type *Pointer) {
#if HIPSHIFT_FOR_AMD
  hipPointerAttribute_t Attributes;
  if (Pointer && hipPointerGetAttributes(&Attributes, (const void *)Pointer) == hipSuccess &&
      Attributes.type == hipMemoryTypeHost && Attributes.devicePointer)
    return static_cast<Type *>(Attributes.devicePointer);
#endif
  return Pointer;
}

} // namespace hipshift
#endif

#endif
