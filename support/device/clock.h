// SPDX-License-Identifier: MIT-0
// Makes clock and clock64 count on in device code. The calls stay as they are.
//
// On gfx10.3 and gfx11 HIP reads a counter of 20 bits, which wraps around in half a millisecond, so
// a loop that waits longer never ends. Clang prefers the overloads below to HIP's.
#ifndef HIPSHIFT_CLOCK_H
#define HIPSHIFT_CLOCK_H
#if defined(__HIP_DEVICE_COMPILE__) && (defined(__GFX10__) || defined(__GFX11__))

#include "preferred.h"
#include <hip/hip_runtime.h>

/// gfx11 has no wide counter of cycles. Its 100 MHz clock stands in, scaled to a usual 2.5 GHz.
HIPSHIFT_CORRECTED __device__ __forceinline__ long long clock64() {
#ifdef __GFX10__
  return __builtin_amdgcn_s_memtime();
#else
  return wall_clock64() * 25;
#endif
}

HIPSHIFT_CORRECTED __device__ __forceinline__ long long clock() { return clock64(); }

#endif
#endif
