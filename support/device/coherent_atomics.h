// SPDX-License-Identifier: MIT-0
// Makes the integer atomics of a file work on managed and pinned memory. The calls stay as they
// are.
//
// HIP's atomicMin, atomicMax, atomicAnd, atomicOr, atomicXor, atomicInc and atomicDec do nothing
// there. Clang prefers the overloads below to HIP's.
#ifndef HIPSHIFT_COHERENT_ATOMICS_H
#define HIPSHIFT_COHERENT_ATOMICS_H
#ifdef __HIP_DEVICE_COMPILE__

#include "any_memory.h"
#include "preferred.h"

#define HIPSHIFT_ATOMIC(NAME, TYPE, SCOPE, OPERATION)                                              \
  HIPSHIFT_CORRECTED __device__ __forceinline__ TYPE NAME(TYPE *Address, TYPE Value) {             \
    return ::hipshift::rmw::OPERATION<__HIP_MEMORY_SCOPE_##SCOPE>(Address, Value);                 \
  }
#define HIPSHIFT_BOTH_SCOPES(NAME, TYPE)                                                           \
  HIPSHIFT_ATOMIC(atomic##NAME, TYPE, AGENT, fetch##NAME)                                          \
  HIPSHIFT_ATOMIC(atomic##NAME##_system, TYPE, SYSTEM, fetch##NAME)
#define HIPSHIFT_INTEGERS(NAME)                                                                    \
  HIPSHIFT_BOTH_SCOPES(NAME, int)                                                                  \
  HIPSHIFT_BOTH_SCOPES(NAME, unsigned)                                                             \
  HIPSHIFT_BOTH_SCOPES(NAME, unsigned long)                                                        \
  HIPSHIFT_BOTH_SCOPES(NAME, unsigned long long)

HIPSHIFT_INTEGERS(Min)
HIPSHIFT_INTEGERS(Max)
HIPSHIFT_INTEGERS(And)
HIPSHIFT_INTEGERS(Or)
HIPSHIFT_INTEGERS(Xor)
HIPSHIFT_BOTH_SCOPES(Min, long long)
HIPSHIFT_BOTH_SCOPES(Max, long long)
HIPSHIFT_ATOMIC(atomicInc, unsigned, AGENT, fetchInc)
HIPSHIFT_ATOMIC(atomicDec, unsigned, AGENT, fetchDec)

#undef HIPSHIFT_INTEGERS
#undef HIPSHIFT_BOTH_SCOPES
#undef HIPSHIFT_ATOMIC

#endif
#endif
