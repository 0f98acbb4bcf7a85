// SPDX-License-Identifier: MIT-0
// cuComplex.h's magnitude and quotient, which scale their operands first.
//
// HIP's square them as they are, so they overflow above the root of the largest number, and give 0
// below that of the smallest.
#ifndef HIPSHIFT_COMPLEX_MATH_H
#define HIPSHIFT_COMPLEX_MATH_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#include <hip/hip_complex.h>
#include <math.h>

typedef hipFloatComplex hipshift_Complexf;
typedef hipDoubleComplex hipshift_Complex;

// F is the suffix of the functions for REAL.
#define HIPSHIFT_COMPLEX_MATH(REAL, F)                                                             \
  HIPSHIFT_FUNCTION(__host__ __device__ REAL, complexAbs##F, (hipshift_Complex##F Z), {            \
    const REAL X = fabs##F(Z.x), Y = fabs##F(Z.y), Larger = X > Y ? X : Y;                         \
    const REAL Ratio = (X > Y ? Y : X) / Larger;                                                   \
    /* The ratio is no number for two zeros or two infinities, and the sum is right for those. */  \
    return Ratio <= 1 ? Larger * sqrt##F(1 + Ratio * Ratio) : X + Y;                               \
  })                                                                                               \
  HIPSHIFT_FUNCTION(__host__ __device__ hipshift_Complex##F, complexDiv##F,                        \
                    (hipshift_Complex##F Top, hipshift_Complex##F Bottom), {                       \
                      const REAL Scale = 1 / (fabs##F(Bottom.x) + fabs##F(Bottom.y));              \
                      const REAL A = Top.x * Scale, B = Top.y * Scale, C = Bottom.x * Scale,       \
                                 D = Bottom.y * Scale;                                             \
                      const REAL Inverse = 1 / (C * C + D * D);                                    \
                      Top.x = (A * C + B * D) * Inverse;                                           \
                      Top.y = (B * C - A * D) * Inverse;                                           \
                      return Top;                                                                  \
                    })

#else

#include <cuComplex.h>

typedef cuFloatComplex hipshift_Complexf;
typedef cuDoubleComplex hipshift_Complex;

#define HIPSHIFT_COMPLEX_MATH(REAL, F)                                                             \
  HIPSHIFT_FUNCTION(__host__ __device__ REAL, complexAbs##F, (hipshift_Complex##F Z),              \
                    { return cuCabs##F(Z); })                                                      \
  HIPSHIFT_FUNCTION(__host__ __device__ hipshift_Complex##F, complexDiv##F,                        \
                    (hipshift_Complex##F Top, hipshift_Complex##F Bottom),                         \
                    { return cuCdiv##F(Top, Bottom); })

#endif

HIPSHIFT_COMPLEX_MATH(float, f)
HIPSHIFT_COMPLEX_MATH(double, )
#undef HIPSHIFT_COMPLEX_MATH

#endif
