// SPDX-License-Identifier: MIT-0
// Launching a kernel from a configuration struct, which ROCm 6.4 cannot.
//
// Of the attributes that HIP knows, only a cooperative launch changes what a kernel may do. The
// others are hints on scheduling and caches, and are ignored.
#ifndef HIPSHIFT_LAUNCH_H
#define HIPSHIFT_LAUNCH_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

typedef struct hipshift_LaunchAttribute {
  hipLaunchAttributeID id;
  hipLaunchAttributeValue val;
} hipshift_LaunchAttribute;

typedef struct hipshift_LaunchConfig {
  dim3 gridDim;
  dim3 blockDim;
  size_t dynamicSmemBytes;
  hipStream_t stream;
  hipshift_LaunchAttribute *attrs;
  unsigned numAttrs;
} hipshift_LaunchConfig;

HIPSHIFT_C_FUNCTION hipError_t hipshift_launchKernelExC(const hipshift_LaunchConfig *Config,
                                                        const void *Kernel, void **Arguments) {
  unsigned I;
  if (!Config)
    return hipErrorInvalidValue;
  for (I = 0; I < Config->numAttrs; ++I)
    if (Config->attrs[I].id == hipLaunchAttributeCooperative && Config->attrs[I].val.cooperative)
      return hipLaunchCooperativeKernel(Kernel, Config->gridDim, Config->blockDim, Arguments,
                                        (unsigned)Config->dynamicSmemBytes, Config->stream);
  return hipLaunchKernel(Kernel, Config->gridDim, Config->blockDim, Arguments,
                         Config->dynamicSmemBytes, Config->stream);
}

#else

typedef cudaLaunchAttribute hipshift_LaunchAttribute;
typedef cudaLaunchConfig_t hipshift_LaunchConfig;

HIPSHIFT_C_FUNCTION cudaError_t hipshift_launchKernelExC(const cudaLaunchConfig_t *Config,
                                                         const void *Kernel, void **Arguments) {
  return cudaLaunchKernelExC(Config, Kernel, Arguments);
}

#endif

// Attributes that HIP has no name for. Their values go where a priority would, and are not read.
#define HIPSHIFT_HINT(NAME, NUMBER)                                                                \
  HIPSHIFT_FOR_VENDOR((hipLaunchAttributeID)NUMBER, cudaLaunchAttribute##NAME)
#define hipshift_launchAttributeIgnore HIPSHIFT_HINT(Ignore, 0)
#define hipshift_launchAttributeOverlap HIPSHIFT_HINT(ProgrammaticStreamSerialization, 6)
#define hipshift_launchAttributeCarveout HIPSHIFT_HINT(PreferredSharedMemoryCarveout, 14)

HIPSHIFT_EXPORT_TYPE(LaunchAttribute)
HIPSHIFT_EXPORT_TYPE(LaunchConfig)
HIPSHIFT_EXPORT_FUNCTION(launchKernelExC)

#ifdef __cplusplus
namespace hipshift {

constexpr auto launchAttributeIgnore = hipshift_launchAttributeIgnore;
constexpr auto launchAttributeOverlap = hipshift_launchAttributeOverlap;
#if HIPSHIFT_FOR_AMD || CUDART_VERSION >= 12050
constexpr auto launchAttributeCarveout = hipshift_launchAttributeCarveout;
#endif

// Converts the arguments to the kernel's parameter types first, as a call would.
template <class... Parameters, class... Arguments>
hipshift_Error launchKernelEx(const LaunchConfig *Config, void (*Kernel)(Parameters...),
                              Arguments &&...Values) {
  const auto Launch = [&](Parameters... Converted) {
    void *Addresses[] = {const_cast<void *>(static_cast<const void *>(&Converted))..., nullptr};
    return launchKernelExC(Config, reinterpret_cast<const void *>(Kernel), Addresses);
  };
  return Launch(static_cast<Arguments &&>(Values)...);
}

} // namespace hipshift
#endif

#endif
