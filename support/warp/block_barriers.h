// SPDX-License-Identifier: MIT-0
// CUDA's block votes and named barriers, under their names without the leading underscores.
//
// ROCm's votes need the first lane of each wavefront, and its hardware has one barrier, for the
// whole block. These count in shared memory instead, so threads that have returned are left out.
#ifndef HIPSHIFT_BLOCK_BARRIERS_H
#define HIPSHIFT_BLOCK_BARRIERS_H

#include "warp.h"

#ifdef __cplusplus
// The header that includes this one may itself be included with C linkage.
extern "C++" {

namespace hipshift {

#if defined(__HIP__)

__device__ __forceinline__ int syncthreads_count(int Vote) {
  __shared__ int Ayes;
  const int Own = __builtin_popcountll(wavefront::ballot(wavefront::pinnedVote(Vote)));
  const bool Leads = wavefront::lane() == wavefront::firstOf(wavefront::ballot(true));
  // Any wavefront may be gone, so each clears the count.
  if (Leads)
    __hip_atomic_store(&Ayes, 0, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __syncthreads();
  if (Leads)
    __hip_atomic_fetch_add(&Ayes, Own, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __syncthreads();
  const int Total = Ayes;
  __syncthreads();
  return Total;
}

__device__ __forceinline__ int syncthreads_or(int Vote) { return syncthreads_count(Vote) != 0; }
__device__ __forceinline__ int syncthreads_and(int Vote) { return syncthreads_count(!Vote) == 0; }

namespace named_barrier {

constexpr unsigned Count = 16;

/// The low half of a barrier's word counts the threads that have arrived, the high half its phases.
constexpr unsigned Phase = 1u << 16;

__device__ __forceinline__ unsigned *word(unsigned Name) {
  __shared__ unsigned Words[Count];
  return &Words[Name % Count];
}

__device__ __forceinline__ unsigned load(unsigned Name) {
  return __hip_atomic_load(word(Name), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
}

/// Returns the phase that the warp arrived in. As on NVIDIA GPUs, a warp counts as 32 threads.
__device__ __forceinline__ unsigned arrive(unsigned Name, unsigned Threads) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  const unsigned Leader = wavefront::firstOf(activemask());
  unsigned Seen = 0;
  if (laneid() == Leader) {
    Seen = load(Name);
    while (!__hip_atomic_compare_exchange_weak(
        word(Name), &Seen, Seen % Phase + 32 >= Threads ? Seen - Seen % Phase + Phase : Seen + 32,
        __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)) {
    }
  }
  return wavefront::readInWarp(Seen, Leader) / Phase;
}

} // namespace named_barrier

/// Every thread of a kernel that uses named barriers calls this first.
__device__ __forceinline__ void resetNamedBarriers() {
  for (unsigned Name = 0; Name != named_barrier::Count; ++Name)
    *named_barrier::word(Name) = 0;
  __syncthreads();
}

__device__ __forceinline__ void barrier_arrive(unsigned Name, unsigned Threads) {
  named_barrier::arrive(Name, Threads);
}

__device__ __forceinline__ void barrier_sync_count(unsigned Name, unsigned Threads) {
  const unsigned Arrived = named_barrier::arrive(Name, Threads);
  while (named_barrier::load(Name) / named_barrier::Phase == Arrived)
    __builtin_amdgcn_s_sleep(1);
  syncwarp();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/// Without a count, any barrier holds the whole block.
__device__ __forceinline__ void barrier_sync(unsigned) { __syncthreads(); }

#elif defined(__CUDACC__)

__device__ __forceinline__ int syncthreads_count(int Vote) { return __syncthreads_count(Vote); }
__device__ __forceinline__ int syncthreads_or(int Vote) { return __syncthreads_or(Vote); }
__device__ __forceinline__ int syncthreads_and(int Vote) { return __syncthreads_and(Vote); }
__device__ __forceinline__ void resetNamedBarriers() {}
__device__ __forceinline__ void barrier_sync(unsigned Name) { __barrier_sync(Name); }
__device__ __forceinline__ void barrier_sync_count(unsigned Name, unsigned Threads) {
  __barrier_sync_count(Name, Threads);
}

#else

// A host compiler still accepts a header whose device templates name them.
template <class Type> int syncthreads_count(Type);
template <class Type> int syncthreads_or(Type);
template <class Type> int syncthreads_and(Type);

#endif

} // namespace hipshift

} // extern "C++"
#endif // __cplusplus

#endif
