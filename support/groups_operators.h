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
  template <class T> struct Name : detail::BuiltinOperator {                                       \
    __device__ __forceinline__ T operator()(T A, T B) const { return Result; }                     \
  };
HIPSHIFT_GROUP_OPERATOR(plus, A + B)
HIPSHIFT_GROUP_OPERATOR(less, B < A ? B : A)
HIPSHIFT_GROUP_OPERATOR(greater, A < B ? B : A)
HIPSHIFT_GROUP_OPERATOR(bit_and, (A & B))
HIPSHIFT_GROUP_OPERATOR(bit_or, A | B)
HIPSHIFT_GROUP_OPERATOR(bit_xor, A ^ B)
#undef HIPSHIFT_GROUP_OPERATOR

namespace detail {

/// Combines Value into an atomic or an atomic reference, and returns what it held before.
template <class Atomic, class T, class Operator>
__device__ __forceinline__ T update(Atomic &Target, T Value, Operator Combine) {
  T Before = Target.load();
  while (!Target.compare_exchange_weak(Before, Combine(Before, Value))) {
  }
  return Before;
}

template <class Atomic, class T, class = std::enable_if_t<std::is_integral<T>::value>>
__device__ __forceinline__ T update(Atomic &Target, T Value, plus<T>) {
  return Target.fetch_add(Value);
}

/// An inclusive scan within a warp. Values are combined in CUDA's order, so sums round alike.
template <class Group, class T, class Operator>
__device__ __forceinline__ T scanInWarp(const Group &G, T Value, Operator &Combine) {
  for (unsigned Distance = 1; Distance < G.size(); Distance *= 2) {
    T Earlier = G.shfl_up(Value, Distance);
    if (G.thread_rank() >= Distance)
      Value = Combine(Value, Earlier);
  }
  return Value;
}

} // namespace detail
} // namespace cooperative_groups
} // namespace hipshift

#endif
