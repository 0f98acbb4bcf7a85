// Reductions over a cooperative group: CUDA's <cooperative_groups/reduce.h>.
//
// Values are combined in CUDA's order, so floating-point sums round as they did there.
#ifndef HIPSHIFT_GROUPS_REDUCE_H
#define HIPSHIFT_GROUPS_REDUCE_H

#include "cooperative_groups.h"

#if defined(__HIP__)

#include "groups_operators.h"

namespace hipshift {
namespace cooperative_groups {
namespace detail {

/// Whether CUDA reduces with one instruction, which passes over threads that have returned.
template <class T, class Operator, unsigned Size>
using SkipsAbsent =
    std::integral_constant<bool, std::is_base_of<BuiltinOperator, Operator>::value &&
                                     std::is_integral<T>::value && sizeof(T) <= 4 && Size >= 16>;

template <unsigned Size, class T, class Operator>
__device__ __forceinline__ T reduceLanes(const WarpTile<Size> &G, T Value, Operator &Combine,
                                         std::true_type) {
  return wavefront::reduce<Size>(lanesOf(G), Value, Combine);
}

template <unsigned Size, class T, class Operator>
__device__ __forceinline__ T reduceLanes(const WarpTile<Size> &G, T Value, Operator &Combine,
                                         std::false_type) {
#pragma unroll
  for (unsigned Flip = Size / 2; Flip != 0; Flip /= 2) {
    T Other = G.shfl_xor(Value, Flip);
    Value = Combine(Value, Other);
  }
  return Value;
}

template <class T, class Operator>
__device__ __forceinline__ T reduceLanes(const coalesced_group &G, T Value, Operator &Combine,
                                         std::true_type) {
  return wavefront::reduce(lanesOf(G), Value, Combine);
}

template <class T, class Operator>
__device__ __forceinline__ T reduceLanes(const coalesced_group &G, T Value, Operator &Combine,
                                         std::false_type Tag) {
  if (G.size() == 32)
    return reduceLanes(WarpTile<32>(0, 1), Value, Combine, Tag);
  return G.shfl(scanInWarp(G, Value, Combine), static_cast<int>(G.size()) - 1);
}

} // namespace detail

template <unsigned Size, class T, class Operator>
__device__ __forceinline__ T reduce(const detail::WarpTile<Size> &G, T Value, Operator Combine) {
  return detail::reduceLanes(G, Value, Combine, detail::SkipsAbsent<T, Operator, Size>());
}

template <class T, class Operator>
__device__ __forceinline__ T reduce(const coalesced_group &G, T Value, Operator Combine) {
  return detail::reduceLanes(G, Value, Combine, detail::SkipsAbsent<T, Operator, 32>());
}

template <unsigned Size, class T, class Operator>
__device__ __forceinline__ T reduce(const detail::WideTile<Size> &G, T Value, Operator Combine) {
  constexpr unsigned Warps = detail::WideTile<Size>::Warps;
  const T OfWarp = cooperative_groups::reduce(detail::WarpTile<32>(0, 1), Value, Combine);
  return cooperative_groups::reduce(detail::WarpTile<Warps>(0, 1),
                                    G.exchange(OfWarp, laneid() % Warps), Combine);
}

// These need not be done until the group next synchronises. Here they are done at once.

template <class Group, class Atomic, class T, class Operator>
__device__ __forceinline__ void reduce_update_async(const Group &G, Atomic &&Target, T Value,
                                                    Operator Combine) {
  const T Result = cooperative_groups::reduce(G, Value, Combine);
  if (G.thread_rank() == 0)
    detail::update(Target, Result, Combine);
}

template <class Group, class Atomic, class T, class Operator>
__device__ __forceinline__ auto reduce_store_async(const Group &G, Atomic &&Target, T Value,
                                                   Operator Combine)
    -> decltype(Target.store(Value)) {
  const T Result = cooperative_groups::reduce(G, Value, Combine);
  if (G.thread_rank() == 0)
    Target.store(Result);
}

template <class Group, class Stored, class T, class Operator>
__device__ __forceinline__ void reduce_store_async(const Group &G, Stored *Target, T Value,
                                                   Operator Combine) {
  const T Result = cooperative_groups::reduce(G, Value, Combine);
  if (G.thread_rank() == 0)
    *Target = Result;
}

} // namespace cooperative_groups
} // namespace hipshift

#elif defined(__CUDACC__)
#include <cooperative_groups/reduce.h>
#endif

#endif
