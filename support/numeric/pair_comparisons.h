// SPDX-License-Identifier: MIT-0
// CUDA's comparison operators on half2 and bfloat162, which hold if both lanes pass. Some of HIP's
// hold if either does, or compare the wrong lanes; with this header included, calls choose these.
#ifndef HIPSHIFT_PAIR_COMPARISONS_H
#define HIPSHIFT_PAIR_COMPARISONS_H
#ifdef __HIP__
#include "bf16.h"
#include "half_math.h"
#include "preferred.h"

#define HIPSHIFT_COMPARE_PAIRS(PAIR, OPERATOR, BOTH)                                               \
  HIPSHIFT_PREFERRED HIPSHIFT_PORTABLE_INLINE bool operator OPERATOR(const PAIR &Lhs,              \
                                                                     const PAIR &Rhs) {            \
    return hipshift::BOTH(Lhs, Rhs);                                                               \
  }
#define HIPSHIFT_COMPARISONS_OF(PAIR)                                                              \
  HIPSHIFT_COMPARE_PAIRS(PAIR, !=, hbneu2)                                                         \
  HIPSHIFT_COMPARE_PAIRS(PAIR, <, hblt2)                                                           \
  HIPSHIFT_COMPARE_PAIRS(PAIR, <=, hble2)                                                          \
  HIPSHIFT_COMPARE_PAIRS(PAIR, >, hbgt2)                                                           \
  HIPSHIFT_COMPARE_PAIRS(PAIR, >=, hbge2)

#if !defined(__HIP_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF2_OPERATORS__)
HIPSHIFT_COMPARISONS_OF(__half2)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
HIPSHIFT_COMPARISONS_OF(__hip_bfloat162)
#endif

#undef HIPSHIFT_COMPARISONS_OF
#undef HIPSHIFT_COMPARE_PAIRS

#endif // __HIP__
#endif
