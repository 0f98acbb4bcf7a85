// SPDX-License-Identifier: MIT-0
// The operators of cooperative groups' reductions and scans, and their atomic updates.
// For AMD GPUs. Include "groups_reduce.h" or "groups_scan.h" instead.
#ifndef HIPSHIFT_GROUPS_OPERATORS_H
#define HIPSHIFT_GROUPS_OPERATORS_H

#include "cooperative_groups.h"

namespace hipshift {
namespace cooperative_groups {
namespace detail {

/// Marks the operators below: on integers, the order in which they are applied does not matter.
struct BuiltinOperator {};

} // namespace detail

#define HIPSHIFT_GROUP_OPERATOR(Name, Result)                                                      \
  template <class Type> struct Name : detail::BuiltinOperator {                                    \
    __device__ __forceinline__ Type operator()(Type Left, Type Right) const { return Result; }     \
  };
HIPSHIFT_GROUP_OPERATOR(plus, Left + Right)
HIPSHIFT_GROUP_OPERATOR(less, Right < Left ? Right : Left)
HIPSHIFT_GROUP_OPERATOR(greater, Left < Right ? Right : Left)
HIPSHIFT_GROUP_OPERATOR(bit_and, (Left & Right))
HIPSHIFT_GROUP_OPERATOR(bit_or, Left | Right)
HIPSHIFT_GROUP_OPERATOR(bit_xor, Left ^ Right)
#undef HIPSHIFT_GROUP_OPERATOR

namespace detail {

/// Combines Value into an atomic or an atomic reference, and returns what it held before.
template <class Atomic, class Type, class Operator>
__device__ __forceinline__ Type update(Atomic &Target, Type Value, Operator Combine) {
  Type Before = Target.load();
  while (!Target.compare_exchange_weak(Before, Combine(Before, Value))) {
  }
  return Before;
}

template <class Atomic, class Type, class = std::enable_if_t<std::is_integral<Type>::value>>
__device__ __forceinline__ Type update(Atomic &Target, Type Value, plus<Type>) {
  return Target.fetch_add(Value);
}

/// An inclusive scan within a warp. Values are combined in CUDA's order, so sums round alike.
template <class Group, class Type, class Operator>
__device__ __forceinline__ Type scanInWarp(const Group &Team, Type Value, Operator &Combine) {
  for (unsigned Distance = 1; Distance < Team.size(); Distance *= 2) {
    Type Earlier = Team.shfl_up(Value, Distance);
    if (Team.thread_rank() >= Distance)
      Value = Combine(Value, Earlier);
  }
  return Value;
}

} // namespace detail
} // namespace cooperative_groups
} // namespace hipshift

#endif
