// SPDX-License-Identifier: MIT-0
// Loads and stores with a cache policy, for any type of 1 to 16 bytes that is aligned to its size.
//
// CUDA code uses some policies for their effect: `cg` to see what other blocks wrote, `cv` and `wt`
// to talk to the host. Those become relaxed atomic accesses of that scope, which AMD's caches
// respect; one of 16 bytes is made of two. Streaming accesses become non-temporal.
#ifndef HIPSHIFT_CACHE_HINTS_H
#define HIPSHIFT_CACHE_HINTS_H
#include "intrinsic.h"
#ifdef __cplusplus

namespace hipshift {

#ifdef __HIP__

namespace cache {

/// Types through which an object of this size may be accessed: Whole in one piece, Word atomically.
template <unsigned Size> struct Access;
#define HIPSHIFT_ACCESS(WORD)                                                                      \
  template <> struct Access<sizeof(WORD)> {                                                        \
    typedef WORD __attribute__((may_alias)) Word, Whole;                                           \
  };
HIPSHIFT_ACCESS(unsigned char)
HIPSHIFT_ACCESS(unsigned short)
HIPSHIFT_ACCESS(unsigned)
HIPSHIFT_ACCESS(unsigned long long)
#undef HIPSHIFT_ACCESS
template <> struct Access<16> {
  typedef unsigned long long __attribute__((may_alias)) Word;
  typedef unsigned __attribute__((may_alias, ext_vector_type(4))) Whole;
};

template <int Scope, class Type> HIPSHIFT_DEVICE_INLINE Type load(const Type *Address) {
  using Word = typename Access<sizeof(Type)>::Word;
  Word Words[sizeof(Type) / sizeof(Word)];
  const Word *Next = reinterpret_cast<const Word *>(Address);
  for (Word &Each : Words)
    Each = __hip_atomic_load(Next++, __ATOMIC_RELAXED, Scope);
  return numeric::bitCast<Type>(Words);
}

template <int Scope, class Type> HIPSHIFT_DEVICE_INLINE void store(Type *Address, Type Value) {
  using Word = typename Access<sizeof(Type)>::Word;
  Word Words[sizeof(Type) / sizeof(Word)];
  __builtin_memcpy(Words, static_cast<const void *>(&Value), sizeof(Type));
  Word *Next = reinterpret_cast<Word *>(Address);
  for (Word Each : Words)
    __hip_atomic_store(Next++, Each, __ATOMIC_RELAXED, Scope);
}

} // namespace cache

template <class Type> HIPSHIFT_DEVICE_INLINE Type ldg(const Type *Address) { return *Address; }
template <class Type> HIPSHIFT_DEVICE_INLINE Type ldca(const Type *Address) { return *Address; }

template <class Type> HIPSHIFT_DEVICE_INLINE Type ldcs(const Type *Address) {
  using Whole = typename cache::Access<sizeof(Type)>::Whole;
  return numeric::bitCast<Type>(
      __builtin_nontemporal_load(reinterpret_cast<const Whole *>(Address)));
}
template <class Type> HIPSHIFT_DEVICE_INLINE Type ldlu(const Type *Address) {
  return hipshift::ldcs(Address);
}
template <class Type> HIPSHIFT_DEVICE_INLINE Type ldcg(const Type *Address) {
  return cache::load<__HIP_MEMORY_SCOPE_AGENT>(Address);
}
template <class Type> HIPSHIFT_DEVICE_INLINE Type ldcv(const Type *Address) {
  return cache::load<__HIP_MEMORY_SCOPE_SYSTEM>(Address);
}

template <class Type>
HIPSHIFT_DEVICE_INLINE void stwb(Type *Address, numeric::Converted<Type> Value) {
  *Address = Value;
}
template <class Type>
HIPSHIFT_DEVICE_INLINE void stcs(Type *Address, numeric::Converted<Type> Value) {
  using Whole = typename cache::Access<sizeof(Type)>::Whole;
  __builtin_nontemporal_store(numeric::bitCast<Whole>(Value), reinterpret_cast<Whole *>(Address));
}
template <class Type>
HIPSHIFT_DEVICE_INLINE void stcg(Type *Address, numeric::Converted<Type> Value) {
  cache::store<__HIP_MEMORY_SCOPE_AGENT>(Address, Value);
}
template <class Type>
HIPSHIFT_DEVICE_INLINE void stwt(Type *Address, numeric::Converted<Type> Value) {
  cache::store<__HIP_MEMORY_SCOPE_SYSTEM>(Address, Value);
}

#elif !HIPSHIFT_FOR_AMD

HIPSHIFT_FORWARD_INTRINSIC(ldg)
HIPSHIFT_FORWARD_INTRINSIC(ldca)
HIPSHIFT_FORWARD_INTRINSIC(ldcs)
HIPSHIFT_FORWARD_INTRINSIC(ldlu)
HIPSHIFT_FORWARD_INTRINSIC(ldcg)
HIPSHIFT_FORWARD_INTRINSIC(ldcv)
HIPSHIFT_FORWARD_INTRINSIC(stwb)
HIPSHIFT_FORWARD_INTRINSIC(stcs)
HIPSHIFT_FORWARD_INTRINSIC(stcg)
HIPSHIFT_FORWARD_INTRINSIC(stwt)

#endif

} // namespace hipshift

#endif // __cplusplus
#endif
