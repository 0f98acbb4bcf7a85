// SPDX-License-Identifier: MIT-0
// Copies that a cooperative group shares out: CUDA's <cooperative_groups/memcpy_async.h>.
//
// On AMD GPUs each thread copies its share at once, so waiting only synchronises the group.
#ifndef HIPSHIFT_GROUPS_MEMCPY_H
#define HIPSHIFT_GROUPS_MEMCPY_H

#include "cooperative_groups.h"

#if defined(__HIP__)

namespace hipshift {
namespace cooperative_groups {
namespace detail {

template <size_t Unit, class Group>
__device__ __forceinline__ void copyUnits(const Group &Team, void *To, const void *From,
                                          size_t Bytes) {
  for (size_t At = Team.thread_rank() * Unit; At < Bytes; At += Team.size() * Unit)
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char *>(To) + At, Unit),
                     __builtin_assume_aligned(static_cast<const char *>(From) + At, Unit), Unit);
}

template <class Group>
__device__ __forceinline__ void copyBytes(const Group &Team, void *To, const void *From,
                                          size_t Bytes) {
  const size_t Alignment = reinterpret_cast<size_t>(To) | reinterpret_cast<size_t>(From) | Bytes;
  if (Alignment % 16 == 0)
    copyUnits<16>(Team, To, From, Bytes);
  else if (Alignment % 4 == 0)
    copyUnits<4>(Team, To, From, Bytes);
  else
    copyUnits<1>(Team, To, From, Bytes);
}

} // namespace detail

/// Bytes is an integer or an aligned size.
template <class Group, class Type, class Shape>
__device__ __forceinline__ void memcpy_async(const Group &Team, Type *To, const Type *From,
                                             const Shape &Bytes) {
  detail::copyBytes(Team, To, From, static_cast<size_t>(Bytes));
}

/// Copies as many elements as both sides have.
template <class Group, class Type, class ToShape, class FromShape>
__device__ __forceinline__ void memcpy_async(const Group &Team, Type *To, const ToShape &ToCount,
                                             const Type *From, const FromShape &FromCount) {
  const size_t Room = static_cast<size_t>(ToCount);
  const size_t Offered = static_cast<size_t>(FromCount);
  detail::copyBytes(Team, To, From, (Room < Offered ? Room : Offered) * sizeof(Type));
}

template <class Group> __device__ __forceinline__ void wait(const Group &Team) { Team.sync(); }

template <unsigned Pending, class Group>
__device__ __forceinline__ void wait_prior(const Group &Team) {
  Team.sync();
}

} // namespace cooperative_groups
} // namespace hipshift

#elif defined(__CUDACC__)
#include <cooperative_groups/memcpy_async.h>
#endif

#endif
