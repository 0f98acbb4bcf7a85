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
template <class T> struct Prefixes {
  T Inclusive;
  T Exclusive;
};

template <class Group, class T, class Operator,
          class = std::enable_if_t<std::is_base_of<WarpGroup, Group>::value>>
__device__ __forceinline__ Prefixes<T> scan(const Group &G, T Value, Operator &Combine) {
  const T Inclusive = scanInWarp(G, Value, Combine);
  const T Previous = G.shfl_up(Inclusive, 1);
  return {Inclusive, G.thread_rank() == 0 ? T{} : Previous};
}

template <unsigned Size, class T, class Operator>
__device__ __forceinline__ Prefixes<T> scan(const WideTile<Size> &G, T Value, Operator &Combine) {
  const WarpTile<32> Warp(0, 1);
  const WarpTile<WideTile<Size>::Warps> Totals(0, 1);
  Prefixes<T> Own = detail::scan(Warp, Value, Combine);
  const T Total = G.exchange(Warp.shfl(Own.Inclusive, 31), Totals.thread_rank());
  const int Place = static_cast<int>(G.thread_rank() / 32);
  T Before = Totals.shfl(detail::scan(Totals, Total, Combine).Exclusive, Place);
  if (Place == 0)
    return Own;
  return {Combine(Own.Inclusive, Before),
          laneid() == 0 ? Before : static_cast<T>(Combine(Own.Exclusive, Before))};
}

/// Combines the group's total into Target, and gives every thread what it held before.
template <class Group, class Atomic, class T, class Operator>
__device__ __forceinline__ T updateFromLast(const Group &G, Atomic &Target, T Inclusive,
                                            Operator &Combine) {
  T Before{};
  if (G.thread_rank() == G.size() - 1)
    Before = detail::update(Target, Inclusive, Combine);
  return G.shfl(Before, G.size() - 1);
}

} // namespace detail

template <class Group, class T, class Operator = plus<T>>
__device__ __forceinline__ T inclusive_scan(const Group &G, T Value, Operator Combine = {}) {
  return detail::scan(G, Value, Combine).Inclusive;
}

template <class Group, class T, class Operator = plus<T>>
__device__ __forceinline__ T exclusive_scan(const Group &G, T Value, Operator Combine = {}) {
  return detail::scan(G, Value, Combine).Exclusive;
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__device__ __forceinline__ T inclusive_scan_update(const Group &G, Atomic &&Target, T Value,
                                                   Operator Combine = {}) {
  T Inclusive = detail::scan(G, Value, Combine).Inclusive;
  T Before = detail::updateFromLast(G, Target, Inclusive, Combine);
  return Combine(Before, Inclusive);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__device__ __forceinline__ T exclusive_scan_update(const Group &G, Atomic &&Target, T Value,
                                                   Operator Combine = {}) {
  detail::Prefixes<T> Own = detail::scan(G, Value, Combine);
  T Before = detail::updateFromLast(G, Target, Own.Inclusive, Combine);
  // CUDA's tiles of several warps leave the empty prefix out; its other groups combine it.
  if (G.size() > 32 && G.thread_rank() == 0)
    return Before;
  return Combine(Before, Own.Exclusive);
}

} // namespace cooperative_groups
} // namespace hipshift

#elif defined(__CUDACC__)
#include <cooperative_groups/scan.h>
#endif

#endif
