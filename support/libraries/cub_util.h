// SPDX-License-Identifier: MIT-0
// The macros and small functions of CUB that hipCUB lacks.
#ifndef HIPSHIFT_CUB_UTIL_H
#define HIPSHIFT_CUB_UTIL_H

// A warp is 32 lanes, also on a wider wavefront. CUB ignores the argument too.
#define HIPSHIFT_CUB_WARP_THREADS(Architecture) 32
#define HIPSHIFT_CUB_LOG_WARP_THREADS(Architecture) 5
#define HIPSHIFT_CUB_PTX_WARP_THREADS 32
#define HIPSHIFT_CUB_PTX_LOG_WARP_THREADS 5
#define HIPSHIFT_CUB_PTX_SMEM_BANKS 32
#define HIPSHIFT_CUB_PTX_LOG_SMEM_BANKS 5

#define HIPSHIFT_CUB_MAJOR_VERSION (HIPSHIFT_CUB_VERSION / 100000)
#define HIPSHIFT_CUB_MINOR_VERSION (HIPSHIFT_CUB_VERSION / 100 % 1000)
#define HIPSHIFT_CUB_SUBMINOR_VERSION (HIPSHIFT_CUB_VERSION % 100)

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include "version.h"
#include <hip/hip_runtime.h>
#include <hipcub/hipcub_version.hpp>

#include <cstdio>
#include <cstdlib>

// The CUB release whose interface hipCUB follows.
#if HIPCUB_VERSION_MAJOR >= 5
#define HIPSHIFT_CUB_VERSION 300000
#elif HIPCUB_VERSION_MAJOR >= 4
#define HIPSHIFT_CUB_VERSION 200800
#else
#define HIPSHIFT_CUB_VERSION 200500
#endif

#define HIPSHIFT_CUB_PTX_ARCH HIPSHIFT_CUDA_ARCH
#define HIPSHIFT_CUB_DEBUG_EXIT(Status)                                                            \
  ::hipshift::exitOnError(static_cast<hipError_t>(Status), __FILE__, __LINE__);

namespace hipshift {

inline void exitOnError(hipError_t Status, const char *File, int Line) {
  if (Status == hipSuccess)
    return;
  std::fprintf(stderr, "HIP error %d [%s, %d]: %s\n", Status, File, Line,
               hipGetErrorString(Status));
  std::exit(1);
}

inline int CurrentDevice() {
  int Device = -1;
  return hipGetDevice(&Device) == hipSuccess ? Device : -1;
}

inline int DeviceCount() {
  int Count = -1;
  return hipGetDeviceCount(&Count) == hipSuccess ? Count : -1;
}

/// The value of __CUDA_ARCH__ in the port's device code, whatever the device.
inline hipError_t PtxVersion(int &Version, int = 0) {
  Version = HIPSHIFT_PORTED_ARCH;
  return hipSuccess;
}

inline hipError_t SyncStream(hipStream_t Stream) { return hipStreamSynchronize(Stream); }

/// Makes a device the current one for a scope. As with CUB, hipGetLastError tells of a failure.
class SwitchDevice {
public:
  SwitchDevice(int Device) : Previous(CurrentDevice()) { (void)hipSetDevice(Device); }
  SwitchDevice(const SwitchDevice &) = delete;
  SwitchDevice &operator=(const SwitchDevice &) = delete;
  ~SwitchDevice() { (void)hipSetDevice(Previous); }

private:
  int Previous;
};

} // namespace hipshift

#else

#include <cub/version.cuh>

#define HIPSHIFT_CUB_VERSION CUB_VERSION
#define HIPSHIFT_CUB_PTX_ARCH CUB_PTX_ARCH
#define HIPSHIFT_CUB_DEBUG_EXIT CubDebugExit

#ifdef __CUDACC__
#include <cub/util_debug.cuh>
#include <cub/util_device.cuh>

namespace hipshift {
using ::cub::CurrentDevice;
using ::cub::DeviceCount;
using ::cub::PtxVersion;
using ::cub::SwitchDevice;
using ::cub::SyncStream;
} // namespace hipshift
#endif

#endif
#endif
