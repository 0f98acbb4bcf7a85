// SPDX-License-Identifier: MIT-0
// Stopping and pausing a thread.
#ifndef HIPSHIFT_CONTROL_H
#define HIPSHIFT_CONTROL_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {

#ifdef __HIP__

[[noreturn]] HIPSHIFT_DEVICE_INLINE void trap() { __builtin_trap(); }

HIPSHIFT_DEVICE_INLINE void brkpt() { __builtin_debugtrap(); }

/// Sleeps for at most twice the time asked, and at most a millisecond, which is all CUDA promises.
HIPSHIFT_DEVICE_INLINE void nanosleep(unsigned Nanoseconds) {
  // One step is 64 cycles: 64 ns at 1 GHz, and less at the clocks that GPUs run at under load.
  for (unsigned Steps = (numeric::smaller(Nanoseconds, 1000000u) + 32) / 64; Steps != 0; --Steps)
    __builtin_amdgcn_s_sleep(1);
}

/// No launch overlaps the one before it in its stream, so there is nothing to wait for or to allow.
HIPSHIFT_DEVICE_INLINE void gridDependencySynchronize() {}
HIPSHIFT_DEVICE_INLINE void triggerLaunchCompletion() {}

#elif defined(__CUDACC__)

HIPSHIFT_DEVICE_INLINE void trap() { __trap(); }
HIPSHIFT_DEVICE_INLINE void brkpt() { __brkpt(); }
HIPSHIFT_FORWARD_INTRINSIC(nanosleep)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
HIPSHIFT_DEVICE_INLINE void gridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}
HIPSHIFT_DEVICE_INLINE void triggerLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}
#else
HIPSHIFT_DEVICE_INLINE void gridDependencySynchronize() {}
HIPSHIFT_DEVICE_INLINE void triggerLaunchCompletion() {}
#endif

#endif

} // namespace hipshift

#endif // __cplusplus
#endif
