// SPDX-License-Identifier: MIT-0
// Tiles whose size is known at compile time, from one thread to 1024.
// For AMD GPUs. Include "cooperative_groups.h" instead.
//
// A tile of several warps has no barrier in hardware. It counts arrivals in shared memory, and
// passes values there; a kernel that makes such a tile gives up 384 bytes of it.
#ifndef HIPSHIFT_GROUPS_TILE_H
#define HIPSHIFT_GROUPS_TILE_H

#include "groups_coalesced.h"

namespace hipshift {
namespace cooperative_groups {
namespace detail {

template <unsigned Size> class WarpTile : public WarpGroup {
public:
  __device__ __forceinline__ WarpTile(unsigned Rank, unsigned Count)
      : WarpGroup(~0u >> (32 - Size) << firstLane(), Rank, Count) {}

  template <class Parent> __device__ __forceinline__ static void prepare(const Parent &) {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  __device__ __forceinline__ static unsigned thread_rank() { return laneid() % Size; }
  __device__ __forceinline__ static void sync() { syncwarp(); }

  template <class Type>
  __device__ __forceinline__ Type shfl(HIPSHIFT_MAYBE_UNSET Type Value, int Source) const {
    return wavefront::read(Value, wavefront::laneAt(Source, Size));
  }
  template <class Type>
  __device__ __forceinline__ Type shfl_up(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Delta) const {
    return wavefront::read(Value, wavefront::laneBelow(Delta, Size));
  }
  template <class Type>
  __device__ __forceinline__ Type shfl_down(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Delta) const {
    return wavefront::read(Value, wavefront::laneAbove(Delta, Size));
  }
  template <class Type>
  __device__ __forceinline__ Type shfl_xor(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Flip) const {
    return wavefront::read(Value, wavefront::laneAcross(static_cast<int>(Flip), Size));
  }

  __device__ __forceinline__ unsigned ballot(int Vote) const {
    return ballot_sync(Lanes, Vote) >> firstLane();
  }
  template <class Type> __device__ __forceinline__ unsigned match_any(Type Value) const {
    return match_any_sync(Lanes, Value) >> firstLane();
  }
  template <class Type>
  __device__ __forceinline__ unsigned match_all(Type Value, int &AllMatch) const {
    return match_all_sync(Lanes, Value, &AllMatch) >> firstLane();
  }

private:
  __device__ __forceinline__ static unsigned firstLane() { return laneid() - thread_rank(); }
};

struct TileScratch {
  /// One for each warp of the block.
  unsigned long long Slots[32];
  /// One for each tile of each size: 1 for the tile of 1024, 2 and 3 for those of 512, and so on.
  unsigned Arrivals[32];
};

__device__ __forceinline__ TileScratch &tileScratch() {
  __shared__ TileScratch Scratch;
  return Scratch;
}

template <unsigned Size> class WideTile {
public:
  static constexpr unsigned Warps = Size / 32;

  __device__ __forceinline__ WideTile(unsigned Rank, unsigned Count)
      : Place(Rank), Siblings(Count) {}

  /// Starts the count of arrivals, once no earlier tile of this size is waiting on it.
  template <class Parent> __device__ __forceinline__ static void prepare(const Parent &Whole) {
    Whole.sync();
    if (thread_rank() == 0)
      arrivals() = 0;
    Whole.sync();
  }

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  __device__ __forceinline__ static unsigned thread_rank() {
    return thread_block::thread_rank() % Size;
  }
  __device__ __forceinline__ unsigned meta_group_rank() const { return Place; }
  __device__ __forceinline__ unsigned meta_group_size() const { return Siblings; }

  __device__ __forceinline__ static void sync() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    syncwarp();
    if (Size > 64 || !wavefront::holdsTwoWarps() || spread::isSpread())
      arriveAndWait();
    syncwarp();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }

  template <class Type>
  __device__ __forceinline__ Type shfl(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Source) const {
    return exchange(wavefront::readInWarp(Value, Source), Source % Size / 32);
  }
  __device__ __forceinline__ int any(int Vote) const {
    return any_sync(~0u, exchange(any_sync(~0u, Vote), laneid() % Warps));
  }
  __device__ __forceinline__ int all(int Vote) const { return !any(!Vote); }

  /// Offers the value of each warp's first lane, and returns that of the tile's warp Source.
  template <class Type>
  __device__ __forceinline__ static Type exchange(Type Value, unsigned Source) {
    static_assert(sizeof(Type) <= 8, "a tile of several warps passes values of up to 8 bytes");
    unsigned long long *Slots = tileScratch().Slots + thread_block::thread_rank() / Size * Warps;
    if (laneid() == 0)
      __builtin_memcpy(Slots + thread_rank() / 32, static_cast<const void *>(&Value), sizeof(Type));
    sync();
    __builtin_memcpy(static_cast<void *>(&Value), Slots + Source, sizeof(Type));
    sync();
    return Value;
  }

private:
  __device__ __forceinline__ static unsigned &arrivals() {
    return tileScratch().Arrivals[(1024 + thread_block::thread_rank()) / Size];
  }

  // The count only grows, so a warp that is a round ahead cannot hold back one that still waits.
  // Both warps of a wavefront arrive before either waits.
  __device__ __forceinline__ static void arriveAndWait() {
    unsigned Ticket = 0;
    if (laneid() == 0)
      Ticket =
          __hip_atomic_fetch_add(&arrivals(), 1u, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    const unsigned Start = wavefront::readInWarp(Ticket, 0) / Warps * Warps;
    while (__hip_atomic_load(&arrivals(), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP) - Start <
           Warps)
      __builtin_amdgcn_s_sleep(1);
  }

  unsigned Place;
  unsigned Siblings;
};

template <unsigned Size>
using Tile = std::conditional_t<(Size > 32), WideTile<Size>, WarpTile<Size>>;

} // namespace detail

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public detail::Tile<Size> {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "the size of a tile is a power of two up to 1024");

public:
  __device__ __forceinline__ thread_block_tile(unsigned Rank, unsigned Count)
      : detail::Tile<Size>(Rank, Count) {}
};

/// A tile that knows its parent's type knows its place without an object.
template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
  __device__ __forceinline__ explicit thread_block_tile(const Parent &Whole)
      : thread_block_tile<Size>(meta_group_rank(), meta_group_size()) {
    detail::Tile<Size>::prepare(Whole);
  }

  __device__ __forceinline__ static unsigned meta_group_rank() {
    return Parent::thread_rank() / Size;
  }
  __device__ __forceinline__ static unsigned meta_group_size() {
    return (Parent::size() + Size - 1) / Size;
  }
};

template <unsigned Size, class Parent>
__device__ __forceinline__ thread_block_tile<Size, Parent> tiled_partition(const Parent &Whole) {
  return thread_block_tile<Size, Parent>(Whole);
}

__device__ __forceinline__ thread_block_tile<1> this_thread() { return {0, 1}; }

} // namespace cooperative_groups
} // namespace hipshift

#endif
