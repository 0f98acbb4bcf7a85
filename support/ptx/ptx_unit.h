// SPDX-License-Identifier: MIT-0
// PTX's %smid: a number for the caller's compute unit, below multiProcessorCount.
//
// AMD's own numbers have gaps. So each unit takes the first free place of a list when it first
// asks, and keeps it while the program runs. Each code object has its own list on each GPU.
#ifndef HIPSHIFT_PTX_UNIT_H
#define HIPSHIFT_PTX_UNIT_H

#if defined(__HIP__)

#include "ptx.h"

namespace hipshift {
namespace ptx {

__device__ inline uint32_t smid() {
  // The hardware's numbers have at most 10 bits. Both tables hold one more than they mean, so that
  // zero is free.
  constexpr uint32_t MostUnits = 1024;
  static __device__ uint32_t UnitAt[MostUnits], PlaceOf[MostUnits];
  const uint32_t Unit = __smid() % MostUnits;
  uint32_t Place = __hip_atomic_load(&PlaceOf[Unit], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  if (Place != 0)
    return Place - 1;
  for (;; ++Place) {
    const uint32_t Owner = atomicCAS(&UnitAt[Place], 0u, Unit + 1);
    if (Owner == 0 || Owner == Unit + 1)
      break;
  }
  __hip_atomic_store(&PlaceOf[Unit], Place + 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  return Place;
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
