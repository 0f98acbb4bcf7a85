// SPDX-License-Identifier: MIT-0
// Scans over a cooperative group: CUDA's <cooperative_groups/scan.h>.
//
// Values are combined in CUDA's order, so floating-point sums round as they did there. The first
// thread of an exclusive scan gets a value-initialised result, whatever the operator.
#ifndef HIPSHIFT_GROUPS_SCAN_H
#define HIPSHIFT_GROUPS_SCAN_H

#include "cooperative_groups.h"

#if defined(__HIP__)

#include "groups_operators.h"

namespace hipshift {
namespace cooperative_groups {
namespace detail {

/// Both scans at once; the compiler drops the one that is not used.
template <class Type> struct Prefixes {
  Type Inclusive;
  Type Exclusive;
};

template <class Group, class Type, class Operator,
          class = std::enable_if_t<std::is_base_of<WarpGroup, Group>::value>>
__device__ __forceinline__ Prefixes<Type> scan(const Group &Team, Type Value, Operator &Combine) {
  const Type Inclusive = scanInWarp(Team, Value, Combine);
  const Type Previous = Team.shfl_up(Inclusive, 1);
  return {Inclusive, Team.thread_rank() == 0 ? Type{} : Previous};
}

template <unsigned Size, class Type, class Operator>
__device__ __forceinline__ Prefixes<Type> scan(const WideTile<Size> &Team, Type Value,
                                               Operator &Combine) {
  const WarpTile<32> Warp(0, 1);
  const WarpTile<WideTile<Size>::Warps> Totals(0, 1);
  Prefixes<Type> Own = detail::scan(Warp, Value, Combine);
  const Type Total = Team.exchange(Warp.shfl(Own.Inclusive, 31), Totals.thread_rank());
  const int Place = static_cast<int>(Team.thread_rank() / 32);
  Type Before = Totals.shfl(detail::scan(Totals, Total, Combine).Exclusive, Place);
  if (Place == 0)
    return Own;
  return {Combine(Own.Inclusive, Before),
          laneid() == 0 ? Before : static_cast<Type>(Combine(Own.Exclusive, Before))};
}

/// Combines the group's total into Target, and gives every thread what it held before.
template <class Group, class Atomic, class Type, class Operator>
__device__ __forceinline__ Type updateFromLast(const Group &Team, Atomic &Target, Type Inclusive,
                                               Operator &Combine) {
  Type Before{};
  if (Team.thread_rank() == Team.size() - 1)
    Before = detail::update(Target, Inclusive, Combine);
  return Team.shfl(Before, Team.size() - 1);
}

} // namespace detail

template <class Group, class Type, class Operator = plus<Type>>
__device__ __forceinline__ Type inclusive_scan(const Group &Team, Type Value,
                                               Operator Combine = {}) {
  return detail::scan(Team, Value, Combine).Inclusive;
}

template <class Group, class Type, class Operator = plus<Type>>
__device__ __forceinline__ Type exclusive_scan(const Group &Team, Type Value,
                                               Operator Combine = {}) {
  return detail::scan(Team, Value, Combine).Exclusive;
}

template <class Group, class Atomic, class Type, class Operator = plus<Type>>
__device__ __forceinline__ Type inclusive_scan_update(const Group &Team, Atomic &&Target,
                                                      Type Value, Operator Combine = {}) {
  Type Inclusive = detail::scan(Team, Value, Combine).Inclusive;
  Type Before = detail::updateFromLast(Team, Target, Inclusive, Combine);
  return Combine(Before, Inclusive);
}

template <class Group, class Atomic, class Type, class Operator = plus<Type>>
__device__ __forceinline__ Type exclusive_scan_update(const Group &Team, Atomic &&Target,
                                                      Type Value, Operator Combine = {}) {
  detail::Prefixes<Type> Own = detail::scan(Team, Value, Combine);
  Type Before = detail::updateFromLast(Team, Target, Own.Inclusive, Combine);
  // CUDA's tiles of several warps leave the empty prefix out; its other groups combine it.
  if (Team.size() > 32 && Team.thread_rank() == 0)
    return Before;
  return Combine(Before, Own.Exclusive);
}

} // namespace cooperative_groups
} // namespace hipshift

#elif defined(__CUDACC__)
#include <cooperative_groups/scan.h>
#endif

#endif
