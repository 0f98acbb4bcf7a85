// SPDX-License-Identifier: MIT-0
// Lets the lanes of a wavefront run a critical section one after the other.
//
// Lanes leave a loop together, so the winner of a spin lock would wait, lock in hand, for the lanes
// that lost. Here one lane at a time is elected from a ballot, and it takes and releases the lock
// before the next begins. The loop ends for all lanes at once, so nothing can be moved out of it.
#ifndef HIPSHIFT_TURNS_H
#define HIPSHIFT_TURNS_H

#ifdef __cplusplus
// The header that includes this one may itself be included with C linkage.
extern "C++" {

#if defined(__HIP__)
#include "wavefront.h"

#include <new>
#include <type_traits>
#endif

namespace hipshift {

#if defined(__HIP__)

template <class Section,
          std::enable_if_t<std::is_void<decltype(std::declval<Section &>()())>::value, int> = 0>
__host__ __device__ __forceinline__ void inTurns(Section Run) {
#if defined(__HIP_DEVICE_COMPILE__)
  for (wavefront::Mask Waiting = wavefront::ballot(true); Waiting != 0; Waiting &= Waiting - 1) {
    if (wavefront::lane() == wavefront::firstOf(Waiting))
      Run();
    __builtin_amdgcn_wave_barrier();
  }
#else
  Run();
#endif
}

/// The same, for a section that ends its function and gives its result.
template <class Section, class Result = decltype(std::declval<Section &>()()),
          std::enable_if_t<!std::is_void<Result>::value, int> = 0>
__host__ __device__ __forceinline__ Result inTurns(Section Run) {
  // The result may be a reference, or have no default value.
  struct Box {
    Result Value;
  };
  union Room {
    __host__ __device__ Room() {}
    __host__ __device__ ~Room() { Filled.~Box(); }
    Box Filled;
  } Own;
  inTurns([&] { new (&Own.Filled) Box{Run()}; });
  return static_cast<Result &&>(Own.Filled.Value);
}

#elif defined(__CUDACC__)

#pragma nv_exec_check_disable
template <class Section> __host__ __device__ auto inTurns(Section Run) -> decltype(Run()) {
  return Run();
}

#else

template <class Section> auto inTurns(Section Run) -> decltype(Run()) { return Run(); }

#endif

} // namespace hipshift

} // extern "C++"
#endif // __cplusplus

#endif
