// SPDX-License-Identifier: MIT-0
// The warp functions outside HIP: they forward to CUDA's. Include "warp.h" instead.
//
// The forwarders are templates, so a host compiler, which has no such functions, still accepts a
// header whose device templates name them.
#ifndef HIPSHIFT_WARP_CUDA_H
#define HIPSHIFT_WARP_CUDA_H

#define HIPSHIFT_MAYBE_UNSET

#if defined(__CUDACC__)
#define HIPSHIFT_FORWARD(Name)                                                                     \
  template <class... Types> __device__ __forceinline__ auto Name(Types... Arguments) {             \
    return __##Name(Arguments...);                                                                 \
  }
#else
#define HIPSHIFT_FORWARD(Name) template <class... Types> int Name(Types...);
#endif

namespace hipshift {

HIPSHIFT_FORWARD(activemask)
HIPSHIFT_FORWARD(all_sync)
HIPSHIFT_FORWARD(any_sync)
HIPSHIFT_FORWARD(ballot_sync)
HIPSHIFT_FORWARD(fns)
HIPSHIFT_FORWARD(match_all_sync)
HIPSHIFT_FORWARD(match_any_sync)
HIPSHIFT_FORWARD(reduce_add_sync)
HIPSHIFT_FORWARD(reduce_and_sync)
HIPSHIFT_FORWARD(reduce_max_sync)
HIPSHIFT_FORWARD(reduce_min_sync)
HIPSHIFT_FORWARD(reduce_or_sync)
HIPSHIFT_FORWARD(reduce_xor_sync)
HIPSHIFT_FORWARD(shfl_down_sync)
HIPSHIFT_FORWARD(shfl_sync)
HIPSHIFT_FORWARD(shfl_up_sync)
HIPSHIFT_FORWARD(shfl_xor_sync)
HIPSHIFT_FORWARD(syncwarp)
HIPSHIFT_FORWARD(uni_sync)

#if defined(__CUDACC__)
__device__ __forceinline__ unsigned laneid() {
  unsigned Lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(Lane));
  return Lane;
}
#else
HIPSHIFT_FORWARD(all)
HIPSHIFT_FORWARD(any)
HIPSHIFT_FORWARD(ballot)
HIPSHIFT_FORWARD(shfl)
HIPSHIFT_FORWARD(shfl_down)
HIPSHIFT_FORWARD(shfl_up)
HIPSHIFT_FORWARD(shfl_xor)
#endif

} // namespace hipshift

#undef HIPSHIFT_FORWARD

#endif
