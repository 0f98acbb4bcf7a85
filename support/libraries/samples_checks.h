// SPDX-License-Identifier: MIT-0
// The error checks and the choice of a GPU that programs take from helper_cuda.h of NVIDIA's
// samples.
#ifndef HIPSHIFT_SAMPLES_CHECKS_H
#define HIPSHIFT_SAMPLES_CHECKS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include "samples_arguments.h"

#include <hip/hip_runtime.h>
#include <stdint.h>

#ifndef MAX
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#endif

#define checkCudaErrors(call) ::hipshift::samples::check((call), #call, __FILE__, __LINE__)
#define getLastCudaError(what) ::hipshift::samples::checkLast(what, __FILE__, __LINE__, true)
#define printLastCudaError(what) ::hipshift::samples::checkLast(what, __FILE__, __LINE__, false)

inline const char *_cudaGetErrorEnum(hipError_t Error) { return hipGetErrorName(Error); }
template <class Status> const char *_cudaGetErrorEnum(Status) { return "a library's status"; }

namespace hipshift {
namespace samples {

template <class Status> void check(Status Result, const char *Call, const char *File, int Line) {
  if (!Result)
    return;
  fprintf(stderr, "%s:%d: %s failed with %d (%s)\n", File, Line, Call, static_cast<int>(Result),
          _cudaGetErrorEnum(Result));
  exit(EXIT_FAILURE);
}

inline void checkLast(const char *What, const char *File, int Line, bool Stop) {
  const hipError_t Error = hipGetLastError();
  if (Error != hipSuccess)
    fprintf(stderr, "%s:%d: %s: %s\n", File, Line, What, hipGetErrorString(Error));
  if (Error != hipSuccess && Stop)
    exit(EXIT_FAILURE);
}

inline hipDeviceProp_t propertiesOf(int Device) {
  hipDeviceProp_t Properties;
  checkCudaErrors(hipGetDeviceProperties(&Properties, Device));
  return Properties;
}

} // namespace samples
} // namespace hipshift

/// A compute unit has 64 lanes on every AMD GPU.
inline int _ConvertSMVer2Cores(int, int) { return 64; }
inline const char *_ConvertSMVer2ArchName(int, int) { return "AMD"; }
inline bool checkCudaCapabilities(int, int) { return true; }
inline int ftoi(float Value) { return static_cast<int>(Value >= 0 ? Value + 0.5 : Value - 0.5); }

/// Selects a GPU and returns its number, or that number negated if there is no such GPU.
inline int gpuDeviceInit(int Device) {
  int Count = 0;
  checkCudaErrors(hipGetDeviceCount(&Count));
  Device = Device < 0 ? 0 : Device;
  if (Device >= Count) {
    fprintf(stderr, "There is no GPU %d, as this machine has %d\n", Device, Count);
    return -Device;
  }
  checkCudaErrors(hipSetDevice(Device));
  return Device;
}

inline int gpuGetMaxGflopsDeviceId() {
  int Count = 0, Best = 0;
  int64_t BestSpeed = 0;
  checkCudaErrors(hipGetDeviceCount(&Count));
  for (int Device = 0; Device < Count; ++Device) {
    const hipDeviceProp_t Properties = hipshift::samples::propertiesOf(Device);
    const int64_t Speed = int64_t(Properties.multiProcessorCount) * Properties.clockRate;
    if (Speed > BestSpeed)
      BestSpeed = Speed, Best = Device;
  }
  return Best;
}

/// Selects the GPU that `-device=N` names, or else the fastest.
inline int findCudaDevice(int Count, const char **Arguments) {
  const int Wanted = checkCmdLineFlag(Count, Arguments, "device")
                         ? getCmdLineArgumentInt(Count, Arguments, "device=")
                         : gpuGetMaxGflopsDeviceId();
  if (Wanted < 0 || gpuDeviceInit(Wanted) != Wanted)
    exit(EXIT_FAILURE);
  printf("GPU Device %d: \"%s\"\n\n", Wanted, hipshift::samples::propertiesOf(Wanted).name);
  return Wanted;
}

#endif

#endif
