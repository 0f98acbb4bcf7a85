// SPDX-License-Identifier: MIT-0
// CUDA's atomic functions that HIP lacks: those of a block's scope, and some types of the others.
//
// Each accepts every type that CUDA's does. All are relaxed. A pair or a vector is updated
// atomically in each element, not as a whole. They work on managed and pinned memory too.
#ifndef HIPSHIFT_ATOMICS_H
#define HIPSHIFT_ATOMICS_H
#include "any_memory.h"
#include "intrinsic.h"
#include "narrow_float.h"
#ifdef __cplusplus

namespace hipshift {

#ifdef __HIP__

namespace rmw {

/// HIP's atomicAdd, or the project's own for a type of its own.
namespace global {
using ::atomicAdd;
template <class Type, class Addend>
HIPSHIFT_DEVICE_INLINE auto add(Type *Address, const Addend &Value)
    -> decltype(atomicAdd(Address, Value)) {
  return atomicAdd(Address, Value);
}
} // namespace global

template <int Scope, class Type>
HIPSHIFT_DEVICE_INLINE Type compareAndSwap(Type *Address, Type Expected, Type Value) {
  __hip_atomic_compare_exchange_strong(Address, &Expected, Value, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED, Scope);
  return Expected;
}

template <int Scope, class Type>
HIPSHIFT_DEVICE_INLINE numeric::EnableIf<std::is_arithmetic<Type>::value, Type> add(Type *Address,
                                                                                    Type Value) {
  HIPSHIFT_ON_ANY_MEMORY { return __hip_atomic_fetch_add(Address, Value, __ATOMIC_RELAXED, Scope); }
}

/// The packed instructions are not used: they do nothing on fine-grained memory.
template <int Scope, class Type>
HIPSHIFT_DEVICE_INLINE numeric::EnableIf<numeric::Format<Type>::Lanes != 0, Type> add(Type *Address,
                                                                                      Type Value) {
  using Bits = typename numeric::Format<Type>::Bits;
  Bits *Word = reinterpret_cast<Bits *>(Address);
  Bits Seen = __hip_atomic_load(Word, __ATOMIC_RELAXED, Scope);
  for (;;) {
    const Type Old = numeric::bitCast<Type>(Seen);
    const Bits New = numeric::bitCast<Bits>(numeric::eachLane<Type>(numeric::Sum(), Old, Value));
    if (__hip_atomic_compare_exchange_weak(Word, &Seen, New, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                           Scope))
      return Old;
  }
}

template <int Scope> HIPSHIFT_DEVICE_INLINE float2 add(float2 *Address, float2 Value) {
  return {add<Scope>(&Address->x, Value.x), add<Scope>(&Address->y, Value.y)};
}

template <int Scope> HIPSHIFT_DEVICE_INLINE float4 add(float4 *Address, float4 Value) {
  return {add<Scope>(&Address->x, Value.x), add<Scope>(&Address->y, Value.y),
          add<Scope>(&Address->z, Value.z), add<Scope>(&Address->w, Value.w)};
}

template <class Type>
struct IsAddedHere : std::integral_constant<bool, numeric::Format<Type>::Lanes != 0 ||
                                                      std::is_same<Type, float2>::value ||
                                                      std::is_same<Type, float4>::value> {};

} // namespace rmw

template <class Type>
HIPSHIFT_DEVICE_INLINE numeric::EnableIf<rmw::IsAddedHere<Type>::value, Type>
atomicAdd(Type *Address, numeric::Converted<Type> Value) {
  return rmw::add<__HIP_MEMORY_SCOPE_AGENT>(Address, Value);
}

template <class Type, class Addend, class = numeric::EnableIf<!rmw::IsAddedHere<Type>::value>>
HIPSHIFT_DEVICE_INLINE auto atomicAdd(Type *Address, Addend Value)
    -> decltype(rmw::global::add(Address, Value)) {
  return rmw::global::add(Address, Value);
}

#define HIPSHIFT_ATOMIC(NAME, ...)                                                                 \
  template <class Type>                                                                            \
  HIPSHIFT_DEVICE_INLINE Type NAME(Type *Address, numeric::Converted<Type> Value) {                \
    return __VA_ARGS__;                                                                            \
  }
#define HIPSHIFT_FETCH(NAME, OPERATION, SCOPE)                                                     \
  HIPSHIFT_ATOMIC(NAME, rmw::OPERATION<__HIP_MEMORY_SCOPE_##SCOPE>(Address, Value))
#define HIPSHIFT_SWAP(NAME, SCOPE)                                                                 \
  template <class Type>                                                                            \
  HIPSHIFT_DEVICE_INLINE Type NAME(Type *Address, numeric::Converted<Type> Expected,               \
                                   numeric::Converted<Type> Value) {                               \
    return rmw::compareAndSwap<__HIP_MEMORY_SCOPE_##SCOPE>(Address, Expected, Value);              \
  }

#elif !HIPSHIFT_FOR_AMD

// In two steps, so that CUDA's name is looked up before hipshift's hides it, and unqualified: the
// forms for half are declared by a header that may come later.
#define HIPSHIFT_ATOMIC(NAME, ...)                                                                 \
  namespace rmw {                                                                                  \
  HIPSHIFT_FORWARD_TO(NAME##OfCuda, NAME)                                                          \
  }                                                                                                \
  HIPSHIFT_FORWARD_TO(NAME, rmw::NAME##OfCuda)
#define HIPSHIFT_FETCH(NAME, OPERATION, SCOPE) HIPSHIFT_ATOMIC(NAME, )
#define HIPSHIFT_SWAP(NAME, SCOPE) HIPSHIFT_ATOMIC(NAME, )
HIPSHIFT_ATOMIC(atomicAdd, )

#endif

#ifdef HIPSHIFT_ATOMIC

HIPSHIFT_ATOMIC(atomicAdd_block, rmw::add<__HIP_MEMORY_SCOPE_WORKGROUP>(Address, Value))
HIPSHIFT_ATOMIC(atomicAdd_system, rmw::add<__HIP_MEMORY_SCOPE_SYSTEM>(Address, Value))
HIPSHIFT_ATOMIC(atomicSub_block, rmw::add<__HIP_MEMORY_SCOPE_WORKGROUP, Type>(Address, -Value))
HIPSHIFT_ATOMIC(atomicExch_block, __hip_atomic_exchange(Address, Value, __ATOMIC_RELAXED,
                                                        __HIP_MEMORY_SCOPE_WORKGROUP))
HIPSHIFT_FETCH(atomicInc_block, fetchInc, WORKGROUP)
HIPSHIFT_FETCH(atomicDec_block, fetchDec, WORKGROUP)
HIPSHIFT_FETCH(atomicInc_system, fetchInc, SYSTEM)
HIPSHIFT_FETCH(atomicDec_system, fetchDec, SYSTEM)
HIPSHIFT_FETCH(atomicMin_block, fetchMin, WORKGROUP)
HIPSHIFT_FETCH(atomicMax_block, fetchMax, WORKGROUP)
HIPSHIFT_FETCH(atomicAnd_block, fetchAnd, WORKGROUP)
HIPSHIFT_FETCH(atomicAnd, fetchAnd, AGENT)
HIPSHIFT_FETCH(atomicAnd_system, fetchAnd, SYSTEM)
HIPSHIFT_FETCH(atomicOr_block, fetchOr, WORKGROUP)
HIPSHIFT_FETCH(atomicOr, fetchOr, AGENT)
HIPSHIFT_FETCH(atomicOr_system, fetchOr, SYSTEM)
HIPSHIFT_FETCH(atomicXor_block, fetchXor, WORKGROUP)
HIPSHIFT_FETCH(atomicXor, fetchXor, AGENT)
HIPSHIFT_FETCH(atomicXor_system, fetchXor, SYSTEM)
HIPSHIFT_SWAP(atomicCAS_block, WORKGROUP)
HIPSHIFT_SWAP(atomicCAS, AGENT)

#undef HIPSHIFT_SWAP
#undef HIPSHIFT_FETCH
#undef HIPSHIFT_ATOMIC
#endif

} // namespace hipshift

#endif // __cplusplus
#endif
