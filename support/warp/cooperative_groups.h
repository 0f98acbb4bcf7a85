// SPDX-License-Identifier: MIT-0
// CUDA's cooperative groups, as hipshift::cooperative_groups, with warps of 32 lanes on every GPU.
//
// HIP's own groups span the wavefront and lack most collectives, so on AMD GPUs this is a separate
// implementation, which can be included beside HIP's. Under nvcc the namespace is CUDA's. As in
// CUDA, a host compiler sees nothing in it.
#ifndef HIPSHIFT_COOPERATIVE_GROUPS_H
#define HIPSHIFT_COOPERATIVE_GROUPS_H

#include "warp.h"

#if defined(__HIP__)
#include "groups_block.h"
#include "groups_coalesced.h"
#include "groups_tile.h"
#elif defined(__CUDACC__)
#include <cooperative_groups.h>
#endif

#ifdef __cplusplus

namespace hipshift {
namespace cooperative_groups {

#if defined(__HIP__)

template <class Group> __device__ __forceinline__ void sync(const Group &Team) { Team.sync(); }

template <class Group>
__device__ __forceinline__ auto thread_rank(const Group &Team) -> decltype(Team.thread_rank()) {
  return Team.thread_rank();
}

template <class Group>
__device__ __forceinline__ auto group_size(const Group &Team) -> decltype(Team.num_threads()) {
  return Team.num_threads();
}

template <class Group, class Function, class... Types>
__device__ __forceinline__ void invoke_one(const Group &Team, Function &&Call,
                                           Types &&...Arguments) {
  if (Team.thread_rank() == 0)
    static_cast<Function &&>(Call)(static_cast<Types &&>(Arguments)...);
}

template <class Group, class Function, class... Types>
__device__ __forceinline__ auto invoke_one_broadcast(const Group &Team, Function &&Call,
                                                     Types &&...Arguments) {
  std::decay_t<decltype(static_cast<Function &&>(Call)(static_cast<Types &&>(Arguments)...))>
      Result{};
  if (Team.thread_rank() == 0)
    Result = static_cast<Function &&>(Call)(static_cast<Types &&>(Arguments)...);
  return Team.shfl(Result, 0);
}

/// CUDA 11 kept tiles of several warps here.
namespace experimental {
template <unsigned = 8, unsigned = 1024>
struct block_tile_memory : cooperative_groups::block_tile_memory<> {};
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

#elif defined(__CUDACC__)

using namespace ::cooperative_groups;

#endif

} // namespace cooperative_groups
} // namespace hipshift

#endif // __cplusplus

#endif
