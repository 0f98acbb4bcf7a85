// SPDX-License-Identifier: MIT-0
// Gives PyTorch's streams, guards and checks their CUDA names, in the ROCm builds that rename them.
//
// Newer builds keep those names, and this header adds nothing to them.
#ifndef HIPSHIFT_TORCH_NAMES_H
#define HIPSHIFT_TORCH_NAMES_H

#if defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus) && defined(__has_include)
#if __has_include(<c10/hip/HIPException.h>)
#include <c10/hip/HIPException.h>
#endif
#endif

#if defined(C10_HIP_CHECK) && !defined(C10_CUDA_CHECK)
#include <ATen/hip/impl/HIPCachingAllocatorMasqueradingAsCUDA.h>
#include <ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h>
#include <ATen/hip/impl/HIPStreamMasqueradingAsCUDA.h>

#define C10_CUDA_CHECK C10_HIP_CHECK
#define C10_CUDA_CHECK_WARN C10_HIP_CHECK_WARN
#define C10_CUDA_CLEAR_ERROR C10_HIP_CLEAR_ERROR
#define C10_CUDA_ERROR_HANDLED C10_HIP_ERROR_HANDLED
#define C10_CUDA_IGNORE_ERROR C10_HIP_IGNORE_ERROR
#define C10_CUDA_KERNEL_LAUNCH_CHECK C10_HIP_KERNEL_LAUNCH_CHECK

// Tensors say that their device is CUDA, so only the classes that pretend the same accept them.
#define HIPSHIFT_TORCH_FUNCTION(Name, Hips)                                                        \
  template <class... Types> CUDAStream Name(Types... Arguments) {                                  \
    return hip::Hips##MasqueradingAsCUDA(Arguments...);                                            \
  }

namespace c10::cuda {

using namespace c10::hip;
using CUDAGuard = hip::HIPGuardMasqueradingAsCUDA;
using CUDAMultiStreamGuard = hip::HIPMultiStreamGuardMasqueradingAsCUDA;
using CUDAStream = hip::HIPStreamMasqueradingAsCUDA;
using CUDAStreamGuard = hip::HIPStreamGuardMasqueradingAsCUDA;
using OptionalCUDAGuard = hip::OptionalHIPGuardMasqueradingAsCUDA;
using OptionalCUDAStreamGuard = hip::OptionalHIPStreamGuardMasqueradingAsCUDA;

HIPSHIFT_TORCH_FUNCTION(getCurrentCUDAStream, getCurrentHIPStream)
HIPSHIFT_TORCH_FUNCTION(getDefaultCUDAStream, getDefaultHIPStream)
HIPSHIFT_TORCH_FUNCTION(getStreamFromExternal, getStreamFromExternal)
HIPSHIFT_TORCH_FUNCTION(getStreamFromPool, getStreamFromPool)

inline void setCurrentCUDAStream(CUDAStream Stream) {
  hip::setCurrentHIPStreamMasqueradingAsCUDA(Stream);
}

namespace CUDACachingAllocator {
using namespace hip::HIPCachingAllocator;
using hip::HIPCachingAllocatorMasqueradingAsCUDA::get;

inline void recordStream(const DataPtr &Data, CUDAStream Stream) {
  hip::HIPCachingAllocatorMasqueradingAsCUDA::recordStreamMasqueradingAsCUDA(Data, Stream);
}
} // namespace CUDACachingAllocator

} // namespace c10::cuda

// This namespace also sees HIP's functions of the same names.
namespace at::cuda {
using c10::cuda::getStreamFromExternal;
using c10::cuda::getStreamFromPool;
} // namespace at::cuda

#undef HIPSHIFT_TORCH_FUNCTION
#endif

#endif
