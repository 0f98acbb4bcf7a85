// SPDX-License-Identifier: MIT-0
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
template <class Type, class Operator, unsigned Size>
using SkipsAbsent =
    std::integral_constant<bool, std::is_base_of<BuiltinOperator, Operator>::value &&
                                     std::is_integral<Type>::value && sizeof(Type) <= 4 &&
                                     Size >= 16>;

template <unsigned Size, class Type, class Operator>
__device__ __forceinline__ Type reduceLanes(const WarpTile<Size> &Team, Type Value,
                                            Operator &Combine, std::true_type) {
  return wavefront::reduce<Size>(lanesOf(Team), Value, Combine);
}

template <unsigned Size, class Type, class Operator>
__device__ __forceinline__ Type reduceLanes(const WarpTile<Size> &Team, Type Value,
                                            Operator &Combine, std::false_type) {
#pragma unroll
  for (unsigned Flip = Size / 2; Flip != 0; Flip /= 2) {
    Type Other = Team.shfl_xor(Value, Flip);
    Value = Combine(Value, Other);
  }
  return Value;
}

template <class Type, class Operator>
__device__ __forceinline__ Type reduceLanes(const coalesced_group &Team, Type Value,
                                            Operator &Combine, std::true_type) {
  return wavefront::reduce(lanesOf(Team), Value, Combine);
}

template <class Type, class Operator>
__device__ __forceinline__ Type reduceLanes(const coalesced_group &Team, Type Value,
                                            Operator &Combine, std::false_type Tag) {
  if (Team.size() == 32)
    return reduceLanes(WarpTile<32>(0, 1), Value, Combine, Tag);
  return Team.shfl(scanInWarp(Team, Value, Combine), static_cast<int>(Team.size()) - 1);
}

} // namespace detail

template <unsigned Size, class Type, class Operator>
__device__ __forceinline__ Type reduce(const detail::WarpTile<Size> &Team, Type Value,
                                       Operator Combine) {
  return detail::reduceLanes(Team, Value, Combine, detail::SkipsAbsent<Type, Operator, Size>());
}

template <class Type, class Operator>
__device__ __forceinline__ Type reduce(const coalesced_group &Team, Type Value, Operator Combine) {
  return detail::reduceLanes(Team, Value, Combine, detail::SkipsAbsent<Type, Operator, 32>());
}

template <unsigned Size, class Type, class Operator>
__device__ __forceinline__ Type reduce(const detail::WideTile<Size> &Team, Type Value,
                                       Operator Combine) {
  constexpr unsigned Warps = detail::WideTile<Size>::Warps;
  const Type OfWarp = cooperative_groups::reduce(detail::WarpTile<32>(0, 1), Value, Combine);
  return cooperative_groups::reduce(detail::WarpTile<Warps>(0, 1),
                                    Team.exchange(OfWarp, laneid() % Warps), Combine);
}

// These need not be done until the group next synchronises. Here they are done at once.

template <class Group, class Atomic, class Type, class Operator>
__device__ __forceinline__ void reduce_update_async(const Group &Team, Atomic &&Target, Type Value,
                                                    Operator Combine) {
  const Type Result = cooperative_groups::reduce(Team, Value, Combine);
  if (Team.thread_rank() == 0)
    detail::update(Target, Result, Combine);
}

template <class Group, class Atomic, class Type, class Operator>
__device__ __forceinline__ auto reduce_store_async(const Group &Team, Atomic &&Target, Type Value,
                                                   Operator Combine)
    -> decltype(Target.store(Value)) {
  const Type Result = cooperative_groups::reduce(Team, Value, Combine);
  if (Team.thread_rank() == 0)
    Target.store(Result);
}

template <class Group, class Stored, class Type, class Operator>
__device__ __forceinline__ void reduce_store_async(const Group &Team, Stored *Target, Type Value,
                                                   Operator Combine) {
  const Type Result = cooperative_groups::reduce(Team, Value, Combine);
  if (Team.thread_rank() == 0)
    *Target = Result;
}

} // namespace cooperative_groups
} // namespace hipshift

#elif defined(__CUDACC__)
#include <cooperative_groups/reduce.h>
#endif

#endif
