// SPDX-License-Identifier: MIT-0
// Keeps apart the overloads of a function whose CUDA parameter types are one type in HIP.

#ifndef HIPSHIFT_DISTINCT_H
#define HIPSHIFT_DISTINCT_H

#ifdef __cplusplus

namespace hipshift {

/// A Value that selects overload number Which, and otherwise acts as the Value.
template <int Which, typename Value> struct Distinct {
  Value Held;

  constexpr operator Value() const { return Held; }
};

template <int Which, typename Value> constexpr Distinct<Which, Value> distinct(Value Held) {
  return {Held};
}

} // namespace hipshift

#endif

#endif
