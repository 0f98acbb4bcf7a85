// SPDX-License-Identifier: MIT-0
// CUB's min, max and rounding macros, which hipCUB 5 and CUB 3 removed.
#ifndef HIPSHIFT_CUB_MACROS_H
#define HIPSHIFT_CUB_MACROS_H

#define HIPSHIFT_CUB_MIN(A, B) (((B) < (A)) ? (B) : (A))
#define HIPSHIFT_CUB_MAX(A, B) (((B) > (A)) ? (B) : (A))
#define HIPSHIFT_CUB_QUOTIENT_FLOOR(Value, Step) ((Value) / (Step))
#define HIPSHIFT_CUB_QUOTIENT_CEILING(Value, Step) (((Value) + (Step) - 1) / (Step))
#define HIPSHIFT_CUB_ROUND_DOWN_NEAREST(Value, Step) (((Value) / (Step)) * (Step))
#define HIPSHIFT_CUB_ROUND_UP_NEAREST(Value, Step) ((((Value) + (Step) - 1) / (Step)) * (Step))

#if defined(__HIP__) || defined(__CUDACC__)

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#include <type_traits>

namespace hipshift {

template <class First, class Second>
__host__ __device__ constexpr std::common_type_t<First, Second> cubMin(First A, Second B) {
  return HIPSHIFT_CUB_MIN(A, B);
}

template <class First, class Second>
__host__ __device__ constexpr std::common_type_t<First, Second> cubMax(First A, Second B) {
  return A < B ? B : A;
}

} // namespace hipshift

#endif
#endif
