// The device's address of pinned host memory, for a pointer of any type. HIP's takes only void **.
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

HIPSHIFT_EXPORT_FUNCTION(hostGetDevicePointer)

#endif
