// SPDX-License-Identifier: MIT-0
// Atomic operations that also work on managed and pinned memory.
//
// Across the bus to the host, AMD GPUs can only add integers, exchange, and compare and swap. Their
// other atomic instructions do nothing there, so outside shared memory these are loops of
// compare-and-swap. A loop ends at once if the operation would change nothing.
#ifndef HIPSHIFT_ANY_MEMORY_H
#define HIPSHIFT_ANY_MEMORY_H
#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))

#include <hip/hip_runtime.h>

// Stands before a block that adds floating-point numbers atomically. Newer Clangs take memory to be
// the device's own unless told so; -munsafe-fp-atomics promises that it is.
#define HIPSHIFT_ON_ANY_MEMORY
#if defined(__HIP__) && !defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
#if __has_extension(clang_atomic_attributes)
#undef HIPSHIFT_ON_ANY_MEMORY
#define HIPSHIFT_ON_ANY_MEMORY [[clang::atomic(fine_grained_memory, remote_memory)]]
#endif
#endif

namespace hipshift {
namespace rmw {

/// Whether the address is known to take every atomic instruction. The host's own code has them all.
__host__ __device__ inline bool hasEveryAtomic(const volatile void *Address) {
#ifdef __HIP_DEVICE_COMPILE__
  return __builtin_amdgcn_is_shared(
      (const __attribute__((address_space(0))) void *)const_cast<const void *>(Address));
#else
  return (void)Address, true;
#endif
}

#ifdef __HIP__

template <int Scope, class Type, class Function>
__device__ __forceinline__ Type update(Type *Address, Function Next) {
  Type Old = __hip_atomic_load(Address, __ATOMIC_RELAXED, Scope);
  while (Next(Old) != Old &&
         !__hip_atomic_compare_exchange_weak(Address, &Old, Next(Old), __ATOMIC_RELAXED,
                                             __ATOMIC_RELAXED, Scope)) {
  }
  return Old;
}

#define HIPSHIFT_UPDATE(NAME, BUILTIN, NEXT)                                                       \
  template <int Scope, class Type>                                                                 \
  __device__ __forceinline__ Type NAME(Type *Address, Type Value) {                                \
    if (hasEveryAtomic(Address))                                                                   \
      return BUILTIN;                                                                              \
    return update<Scope>(Address, [Value](Type Old) -> Type { return NEXT; });                     \
  }
HIPSHIFT_UPDATE(fetchMin, __hip_atomic_fetch_min(Address, Value, __ATOMIC_RELAXED, Scope),
                Value < Old ? Value : Old)
HIPSHIFT_UPDATE(fetchMax, __hip_atomic_fetch_max(Address, Value, __ATOMIC_RELAXED, Scope),
                Old < Value ? Value : Old)
HIPSHIFT_UPDATE(fetchAnd, __hip_atomic_fetch_and(Address, Value, __ATOMIC_RELAXED, Scope),
                (Old & Value))
HIPSHIFT_UPDATE(fetchOr, __hip_atomic_fetch_or(Address, Value, __ATOMIC_RELAXED, Scope),
                Old | Value)
HIPSHIFT_UPDATE(fetchXor, __hip_atomic_fetch_xor(Address, Value, __ATOMIC_RELAXED, Scope),
                Old ^ Value)
HIPSHIFT_UPDATE(fetchDec,
                __builtin_amdgcn_atomic_dec32(Address, Value, __ATOMIC_RELAXED, "workgroup"),
                Old == 0 || Old > Value ? Value : Old - 1)
HIPSHIFT_UPDATE(wrapAround,
                __builtin_amdgcn_atomic_inc32(Address, Value, __ATOMIC_RELAXED, "workgroup"),
                Old >= Value ? 0 : Old + 1)
#undef HIPSHIFT_UPDATE

/// Counters have many contenders, so a plain addition is used while the limit is further away than
/// all of a GPU's threads could move the counter in the meantime.
template <int Scope>
__device__ __forceinline__ unsigned fetchInc(unsigned *Address, unsigned Limit) {
  constexpr unsigned Margin = 1u << 24;
  if (Limit == ~0u || (Limit > Margin && !hasEveryAtomic(Address) &&
                       __hip_atomic_load(Address, __ATOMIC_RELAXED, Scope) < Limit - Margin))
    return __hip_atomic_fetch_add(Address, 1u, __ATOMIC_RELAXED, Scope);
  return wrapAround<Scope>(Address, Limit);
}

#endif // __HIP__

} // namespace rmw
} // namespace hipshift

#endif
#endif
