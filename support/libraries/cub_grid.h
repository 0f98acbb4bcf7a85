// SPDX-License-Identifier: MIT-0
// CUB's GridBarrier, which hipCUB 5 removed. As there, all blocks must be on the GPU at once.
#ifndef HIPSHIFT_CUB_GRID_H
#define HIPSHIFT_CUB_GRID_H

#if defined(__HIP__) || defined(__CUDACC__)

#include "c_api.h"

namespace hipshift {

class GridBarrier {
public:
  __device__ void Sync() const {
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0 && threadIdx.z == 0) {
      const unsigned Round = ::atomicAdd(&Shared->Rounds, 0u);
      __threadfence();
      if (::atomicAdd(&Shared->Arrived, 1u) + 1 == gridDim.x * gridDim.y * gridDim.z) {
        ::atomicExch(&Shared->Arrived, 0u);
        __threadfence();
        ::atomicAdd(&Shared->Rounds, 1u);
      }
      while (*static_cast<volatile unsigned *>(&Shared->Rounds) == Round) {
      }
    }
    __syncthreads();
    __threadfence();
  }

protected:
  struct Counters {
    unsigned Arrived;
    unsigned Rounds;
  };
  Counters *Shared = nullptr;
};

/// Owns a barrier's memory. Kernels take it as a GridBarrier.
class GridBarrierLifetime : public GridBarrier {
public:
  ~GridBarrierLifetime() { (void)HostReset(); }

  hipshift_Error Setup(int /*Blocks*/) {
    if (Shared)
      return HIPSHIFT_API(Success);
    const hipshift_Error Status = HIPSHIFT_API(Malloc)(&Shared, sizeof *Shared);
    return Status != HIPSHIFT_API(Success) ? Status
                                           : HIPSHIFT_API(Memset)(Shared, 0, sizeof *Shared);
  }

  hipshift_Error HostReset() {
    Counters *const Old = Shared;
    Shared = nullptr;
    return Old ? HIPSHIFT_API(Free)(Old) : HIPSHIFT_API(Success);
  }
};

} // namespace hipshift

#endif
#endif
