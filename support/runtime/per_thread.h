// SPDX-License-Identifier: MIT-0
// With a default stream for each thread, HIP renames its calls to NAME_spt, and has those only for
// addresses. These are the forms that take a variable or a kernel. Without them, a variable that is
// a pointer would be taken for the address.
#ifndef HIPSHIFT_PER_THREAD_H
#define HIPSHIFT_PER_THREAD_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include <hip/hip_runtime.h>

template <class T>
hipError_t hipMemcpyToSymbol_spt(const T &Symbol, const void *From, size_t Bytes, size_t Offset = 0,
                                 hipMemcpyKind Kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol_spt((const void *)&Symbol, From, Bytes, Offset, Kind);
}

template <class T>
hipError_t hipMemcpyFromSymbol_spt(void *To, const T &Symbol, size_t Bytes, size_t Offset = 0,
                                   hipMemcpyKind Kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol_spt(To, (const void *)&Symbol, Bytes, Offset, Kind);
}

template <class... Parameters>
hipError_t hipLaunchCooperativeKernel_spt(void (*Kernel)(Parameters...), dim3 Grid, dim3 Block,
                                          void **Arguments, size_t SharedBytes,
                                          hipStream_t Stream) {
  return hipLaunchCooperativeKernel_spt((const void *)Kernel, Grid, Block, Arguments, SharedBytes,
                                        Stream);
}

#endif
#endif
