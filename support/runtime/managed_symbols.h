// SPDX-License-Identifier: MIT-0
// The symbol calls for `__managed__` variables, which some ROCm releases refuse as symbols. The
// host can take their address, so under HIP these are plain copies.

#ifndef HIPSHIFT_MANAGED_SYMBOLS_H
#define HIPSHIFT_MANAGED_SYMBOLS_H

#if defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__)
#include "async_copy.h"

namespace hipshift {
namespace detail {

template <typename Symbol> char *managedBytes(const Symbol &Variable, size_t Offset = 0) {
  return const_cast<char *>(reinterpret_cast<const volatile char *>(&Variable)) + Offset;
}

template <typename Symbol> bool fitsIn(const Symbol &, size_t Count, size_t Offset) {
  return Offset <= sizeof(Symbol) && Count <= sizeof(Symbol) - Offset;
}

} // namespace detail

template <typename Symbol>
hipError_t managedMemcpyToSymbol(const Symbol &To, const void *From, size_t Count,
                                 size_t Offset = 0, hipMemcpyKind = hipMemcpyDefault) {
  return detail::fitsIn(To, Count, Offset)
             ? hipMemcpy(detail::managedBytes(To, Offset), From, Count, hipMemcpyDefault)
             : hipErrorInvalidValue;
}

template <typename Symbol>
hipError_t managedMemcpyFromSymbol(void *To, const Symbol &From, size_t Count, size_t Offset = 0,
                                   hipMemcpyKind = hipMemcpyDefault) {
  return detail::fitsIn(From, Count, Offset)
             ? hipMemcpy(To, detail::managedBytes(From, Offset), Count, hipMemcpyDefault)
             : hipErrorInvalidValue;
}

template <typename Symbol>
hipError_t managedMemcpyToSymbolAsync(const Symbol &To, const void *From, size_t Count,
                                      size_t Offset = 0, hipMemcpyKind = hipMemcpyDefault,
                                      hipStream_t Stream = nullptr) {
  return detail::fitsIn(To, Count, Offset)
             ? memcpyAsync(detail::managedBytes(To, Offset), From, Count, hipMemcpyDefault, Stream)
             : hipErrorInvalidValue;
}

template <typename Symbol>
hipError_t managedMemcpyFromSymbolAsync(void *To, const Symbol &From, size_t Count,
                                        size_t Offset = 0, hipMemcpyKind = hipMemcpyDefault,
                                        hipStream_t Stream = nullptr) {
  return detail::fitsIn(From, Count, Offset)
             ? memcpyAsync(To, detail::managedBytes(From, Offset), Count, hipMemcpyDefault, Stream)
             : hipErrorInvalidValue;
}

template <typename Symbol>
hipError_t managedGetSymbolAddress(void **Address, const Symbol &Variable) {
  *Address = detail::managedBytes(Variable);
  return hipSuccess;
}

template <typename Symbol> hipError_t managedGetSymbolSize(size_t *Size, const Symbol &) {
  *Size = sizeof(Symbol);
  return hipSuccess;
}

} // namespace hipshift

#else
#include <cuda_runtime.h>

#define HIPSHIFT_FORWARD_MANAGED(Name)                                                             \
  template <typename... Arguments> cudaError_t managed##Name(Arguments &&...Given) {               \
    return cuda##Name(Given...);                                                                   \
  }

namespace hipshift {
HIPSHIFT_FORWARD_MANAGED(MemcpyToSymbol)
HIPSHIFT_FORWARD_MANAGED(MemcpyFromSymbol)
HIPSHIFT_FORWARD_MANAGED(MemcpyToSymbolAsync)
HIPSHIFT_FORWARD_MANAGED(MemcpyFromSymbolAsync)
HIPSHIFT_FORWARD_MANAGED(GetSymbolAddress)
HIPSHIFT_FORWARD_MANAGED(GetSymbolSize)
} // namespace hipshift

#undef HIPSHIFT_FORWARD_MANAGED
#endif

#endif
