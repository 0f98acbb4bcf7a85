// SPDX-License-Identifier: MIT-0
// The group of unknown kind, and the groups that a launch makes: block, grid and multi-grid.
// For AMD GPUs. Include "cooperative_groups.h" instead.
#ifndef HIPSHIFT_GROUPS_BLOCK_H
#define HIPSHIFT_GROUPS_BLOCK_H

#include "spread.h"
#include "warp.h"

namespace hipshift {
namespace cooperative_groups {

/// Any group, chosen at run time. Every other group but a tile of several warps derives from it
/// and adds no state, so that passing one by value loses nothing.
class thread_group {
public:
  __device__ unsigned long long num_threads() const;
  __device__ unsigned long long thread_rank() const;
  __device__ void sync() const;
  __device__ __forceinline__ unsigned long long size() const { return num_threads(); }

protected:
  enum class Scope { Warp, Block, Grid, MultiGrid };

  __device__ __forceinline__ explicit thread_group(Scope Kind, unsigned Members = 0)
      : Extent(Kind), Lanes(Members) {}

  friend __device__ thread_group tiled_partition(const thread_group &, unsigned);

  Scope Extent;
  /// The members of a group within one warp.
  unsigned Lanes;
};

/// Scratch space for tiles of several warps. They bring their own here, so it is empty.
template <unsigned = 1024> struct block_tile_memory {};

class thread_block : public thread_group {
public:
  struct arrival_token {};

  __device__ __forceinline__ static void sync() { __syncthreads(); }
  __device__ __forceinline__ arrival_token barrier_arrive() const { return {}; }
  __device__ __forceinline__ void barrier_wait(arrival_token &&) const { sync(); }

  __device__ __forceinline__ static unsigned thread_rank() { return spread::rank(); }
  __device__ __forceinline__ static unsigned num_threads() { return spread::count(); }
  __device__ __forceinline__ static dim3 group_index() {
    return dim3(blockIdx.x, blockIdx.y, blockIdx.z);
  }
  __device__ __forceinline__ static dim3 thread_index() { return spread::position(); }
  __device__ __forceinline__ static dim3 dim_threads() { return spread::shape(); }
  __device__ __forceinline__ static unsigned size() { return num_threads(); }
  __device__ __forceinline__ static dim3 group_dim() { return dim_threads(); }

private:
  __device__ __forceinline__ thread_block() : thread_group(Scope::Block) {}
  friend __device__ thread_block this_thread_block();
};

__device__ __forceinline__ thread_block this_thread_block() { return thread_block(); }

template <unsigned MaxThreads>
__device__ __forceinline__ thread_block this_thread_block(block_tile_memory<MaxThreads> &) {
  return this_thread_block();
}

class grid_group : public thread_group {
public:
  using arrival_token = unsigned;

  /// Whether the launch was cooperative. Synchronising any other grid traps, as in CUDA.
  __device__ __forceinline__ static bool is_valid() { return __ockl_grid_is_valid() != 0; }
  __device__ __forceinline__ static void sync() {
    if (!is_valid())
      __builtin_trap();
    __ockl_grid_sync();
  }
  __device__ __forceinline__ arrival_token barrier_arrive() const { return 0; }
  __device__ __forceinline__ void barrier_wait(arrival_token &&) const { sync(); }

  __device__ __forceinline__ static unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ __forceinline__ static unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  __device__ __forceinline__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  __device__ __forceinline__ static unsigned long long num_threads() {
    return num_blocks() * thread_block::num_threads();
  }
  __device__ __forceinline__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ __forceinline__ static dim3 dim_blocks() {
    return dim3(gridDim.x, gridDim.y, gridDim.z);
  }
  __device__ __forceinline__ static dim3 thread_index() {
    const dim3 Block = spread::shape(), Own = spread::position();
    return dim3(blockIdx.x * Block.x + Own.x, blockIdx.y * Block.y + Own.y,
                blockIdx.z * Block.z + Own.z);
  }
  __device__ __forceinline__ static dim3 dim_threads() {
    const dim3 Block = spread::shape();
    return dim3(gridDim.x * Block.x, gridDim.y * Block.y, gridDim.z * Block.z);
  }
  __device__ __forceinline__ static unsigned long long size() { return num_threads(); }
  __device__ __forceinline__ static dim3 group_dim() { return dim_blocks(); }

private:
  __device__ __forceinline__ grid_group() : thread_group(Scope::Grid) {}
  friend __device__ grid_group this_grid();
};

__device__ __forceinline__ grid_group this_grid() { return grid_group(); }

/// The grids of a cooperative launch on several devices, which CUDA had until release 12.
class multi_grid_group : public thread_group {
public:
  __device__ __forceinline__ static bool is_valid() { return __ockl_multi_grid_is_valid() != 0; }
  __device__ __forceinline__ static void sync() {
    if (!is_valid())
      __builtin_trap();
    __ockl_multi_grid_sync();
  }
  __device__ __forceinline__ static unsigned grid_rank() { return __ockl_multi_grid_grid_rank(); }
  __device__ __forceinline__ static unsigned num_grids() { return __ockl_multi_grid_num_grids(); }
  // Every grid of such a launch has the same shape.
  __device__ __forceinline__ static unsigned long long thread_rank() {
    return grid_rank() * grid_group::num_threads() + grid_group::thread_rank();
  }
  __device__ __forceinline__ static unsigned long long num_threads() {
    return num_grids() * grid_group::num_threads();
  }
  __device__ __forceinline__ static unsigned long long size() { return num_threads(); }

private:
  __device__ __forceinline__ multi_grid_group() : thread_group(Scope::MultiGrid) {}
  friend __device__ multi_grid_group this_multi_grid();
};

__device__ __forceinline__ multi_grid_group this_multi_grid() { return multi_grid_group(); }

__device__ __forceinline__ unsigned long long thread_group::num_threads() const {
  if (Extent == Scope::Warp)
    return static_cast<unsigned>(__builtin_popcount(Lanes));
  if (Extent == Scope::Block)
    return thread_block::num_threads();
  return Extent == Scope::Grid ? grid_group::num_threads() : multi_grid_group::num_threads();
}

__device__ __forceinline__ unsigned long long thread_group::thread_rank() const {
  if (Extent == Scope::Warp)
    return static_cast<unsigned>(__builtin_popcount(Lanes & lanemask_lt()));
  if (Extent == Scope::Block)
    return thread_block::thread_rank();
  return Extent == Scope::Grid ? grid_group::thread_rank() : multi_grid_group::thread_rank();
}

__device__ __forceinline__ void thread_group::sync() const {
  if (Extent == Scope::Warp)
    syncwarp(Lanes);
  else if (Extent == Scope::Block)
    thread_block::sync();
  else if (Extent == Scope::Grid)
    grid_group::sync();
  else
    multi_grid_group::sync();
}

} // namespace cooperative_groups
} // namespace hipshift

#endif
