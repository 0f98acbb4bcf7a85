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
__device__ __forceinline__ void copyUnits(const Group &G, void *To, const void *From,
                                          size_t Bytes) {
  for (size_t At = G.thread_rank() * Unit; At < Bytes; At += G.size() * Unit)
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char *>(To) + At, Unit),
                     __builtin_assume_aligned(static_cast<const char *>(From) + At, Unit), Unit);
}

template <class Group>
__device__ __forceinline__ void copyBytes(const Group &G, void *To, const void *From,
                                          size_t Bytes) {
  const size_t Alignment = reinterpret_cast<size_t>(To) | reinterpret_cast<size_t>(From) | Bytes;
  if (Alignment % 16 == 0)
    copyUnits<16>(G, To, From, Bytes);
  else if (Alignment % 4 == 0)
    copyUnits<4>(G, To, From, Bytes);
  else
    copyUnits<1>(G, To, From, Bytes);
}

} // namespace detail

/// Bytes is an integer or an aligned size.
template <class Group, class T, class Shape>
__device__ __forceinline__ void memcpy_async(const Group &G, T *To, const T *From,
                                             const Shape &Bytes) {
  detail::copyBytes(G, To, From, static_cast<size_t>(Bytes));
}

/// Copies as many elements as both sides have.
template <class Group, class T, class ToShape, class FromShape>
__device__ __forceinline__ void memcpy_async(const Group &G, T *To, const ToShape &ToCount,
                                             const T *From, const FromShape &FromCount) {
  const size_t Room = static_cast<size_t>(ToCount);
  const size_t Offered = static_cast<size_t>(FromCount);
  detail::copyBytes(G, To, From, (Room < Offered ? Room : Offered) * sizeof(T));
}

template <class Group> __device__ __forceinline__ void wait(const Group &G) { G.sync(); }

template <unsigned Pending, class Group>
__device__ __forceinline__ void wait_prior(const Group &G) {
  G.sync();
}

} // namespace cooperative_groups
} // namespace hipshift

#elif defined(__CUDACC__)
#include <cooperative_groups/memcpy_async.h>
#endif

#endif
