// SPDX-License-Identifier: MIT-0
// The functions on vectors that programs take from helper_math.h of NVIDIA's samples. HIP's vectors
// have that header's operators already.
#ifndef HIPSHIFT_SAMPLES_MATH_H
#define HIPSHIFT_SAMPLES_MATH_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include <hip/hip_runtime.h>
#include <math.h>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

typedef unsigned int uint;
typedef unsigned short ushort;

#define HIPSHIFT_MATH __host__ __device__ inline

#ifndef __HIP__
inline int min(int A, int B) { return A < B ? A : B; }
inline int max(int A, int B) { return A > B ? A : B; }
inline float rsqrtf(float Value) { return 1.0f / sqrtf(Value); }
#endif

namespace hipshift {
namespace samples {
template <class T> HIPSHIFT_MATH T least(T A, T B) { return A < B ? A : B; }
template <class T> HIPSHIFT_MATH T most(T A, T B) { return A > B ? A : B; }
HIPSHIFT_MATH int magnitude(int Value) { return Value < 0 ? -Value : Value; }
HIPSHIFT_MATH float inverseRoot(float Value) {
#ifdef __HIP_DEVICE_COMPILE__
  return rsqrtf(Value);
#else
  return 1.0f / sqrtf(Value);
#endif
}
} // namespace samples
} // namespace hipshift

#ifndef __cpp_lib_interpolate
HIPSHIFT_MATH float lerp(float A, float B, float Part) { return A + Part * (B - A); }
#endif
HIPSHIFT_MATH float fracf(float Value) { return Value - floorf(Value); }
HIPSHIFT_MATH float clamp(float Value, float Low, float High) {
  return fmaxf(Low, fminf(Value, High));
}
HIPSHIFT_MATH int clamp(int Value, int Low, int High) {
  return hipshift::samples::most(Low, hipshift::samples::least(Value, High));
}
HIPSHIFT_MATH uint clamp(uint Value, uint Low, uint High) {
  return hipshift::samples::most(Low, hipshift::samples::least(Value, High));
}
HIPSHIFT_MATH float smoothstep(float Low, float High, float Value) {
  const float Part = clamp((Value - Low) / (High - Low), 0.0f, 1.0f);
  return Part * Part * (3.0f - 2.0f * Part);
}

// HIPSHIFT_EACH3(FORM, f) is FORM(f, x), FORM(f, y), FORM(f, z).
#define HIPSHIFT_EACH2(FORM, F) FORM(F, x), FORM(F, y)
#define HIPSHIFT_EACH3(FORM, F) HIPSHIFT_EACH2(FORM, F), FORM(F, z)
#define HIPSHIFT_EACH4(FORM, F) HIPSHIFT_EACH3(FORM, F), FORM(F, w)
#define HIPSHIFT_TAKE_SCALAR(F, E) F(A)
#define HIPSHIFT_TAKE_ONE(F, E) F(A.E)
#define HIPSHIFT_TAKE_TWO(F, E) F(A.E, B.E)
#define HIPSHIFT_TAKE_THREE(F, E) F(A.E, B.E, C.E)
#define HIPSHIFT_TAKE_ONE_AND_SCALARS(F, E) F(A.E, B, C)
#define HIPSHIFT_DOT2 A.x *B.x + A.y *B.y
#define HIPSHIFT_DOT3 HIPSHIFT_DOT2 + A.z *B.z
#define HIPSHIFT_DOT4 HIPSHIFT_DOT3 + A.w *B.w

#define HIPSHIFT_ELEMENTWISE(T, N, NAME, F, FORM, ...)                                             \
  HIPSHIFT_MATH T##N NAME(__VA_ARGS__) {                                                           \
    return make_##T##N(HIPSHIFT_EACH##N(HIPSHIFT_TAKE_##FORM, F));                                 \
  }
#define HIPSHIFT_FOR_ANY(T, N)                                                                     \
  HIPSHIFT_ELEMENTWISE(T, N, make_##T##N, T, SCALAR, T A)                                          \
  HIPSHIFT_ELEMENTWISE(T, N, clamp, clamp, ONE_AND_SCALARS, T##N A, T B, T C)                      \
  HIPSHIFT_ELEMENTWISE(T, N, clamp, clamp, THREE, T##N A, T##N B, T##N C)                          \
  HIPSHIFT_MATH T dot(T##N A, T##N B) { return HIPSHIFT_DOT##N; }
#define HIPSHIFT_FOR_INTEGERS(T, N)                                                                \
  HIPSHIFT_FOR_ANY(T, N)                                                                           \
  HIPSHIFT_ELEMENTWISE(T, N, min, hipshift::samples::least<T>, TWO, T##N A, T##N B)                \
  HIPSHIFT_ELEMENTWISE(T, N, max, hipshift::samples::most<T>, TWO, T##N A, T##N B)
#define HIPSHIFT_FOR_LENGTH(N)                                                                     \
  HIPSHIFT_FOR_ANY(float, N)                                                                       \
  HIPSHIFT_FOR_INTEGERS(int, N)                                                                    \
  HIPSHIFT_FOR_INTEGERS(uint, N)                                                                   \
  HIPSHIFT_ELEMENTWISE(float, N, make_float##N, float, ONE, int##N A)                              \
  HIPSHIFT_ELEMENTWISE(float, N, make_float##N, float, ONE, uint##N A)                             \
  HIPSHIFT_ELEMENTWISE(int, N, make_int##N, int, ONE, uint##N A)                                   \
  HIPSHIFT_ELEMENTWISE(int, N, make_int##N, int, ONE, float##N A)                                  \
  HIPSHIFT_ELEMENTWISE(uint, N, make_uint##N, uint, ONE, int##N A)                                 \
  HIPSHIFT_ELEMENTWISE(int, N, abs, hipshift::samples::magnitude, ONE, int##N A)                   \
  HIPSHIFT_ELEMENTWISE(float, N, fabs, fabsf, ONE, float##N A)                                     \
  HIPSHIFT_ELEMENTWISE(float, N, floorf, floorf, ONE, float##N A)                                  \
  HIPSHIFT_ELEMENTWISE(float, N, fracf, fracf, ONE, float##N A)                                    \
  HIPSHIFT_ELEMENTWISE(float, N, fminf, fminf, TWO, float##N A, float##N B)                        \
  HIPSHIFT_ELEMENTWISE(float, N, fmaxf, fmaxf, TWO, float##N A, float##N B)                        \
  HIPSHIFT_ELEMENTWISE(float, N, fmodf, fmodf, TWO, float##N A, float##N B)                        \
  HIPSHIFT_ELEMENTWISE(float, N, smoothstep, smoothstep, THREE, float##N A, float##N B,            \
                       float##N C)                                                                 \
  HIPSHIFT_MATH float##N lerp(float##N A, float##N B, float Part) { return A + Part * (B - A); }   \
  HIPSHIFT_MATH float length(float##N A) { return sqrtf(dot(A, A)); }                              \
  HIPSHIFT_MATH float##N normalize(float##N A) {                                                   \
    return A * hipshift::samples::inverseRoot(dot(A, A));                                          \
  }
// A vector loses its last element, or gains one that is zero unless it is given.
#define HIPSHIFT_FOR_ELEMENT(T)                                                                    \
  HIPSHIFT_ELEMENTWISE(T, 2, make_##T##2, T, ONE, T##3 A)                                          \
  HIPSHIFT_ELEMENTWISE(T, 3, make_##T##3, T, ONE, T##4 A)                                          \
  HIPSHIFT_MATH T##3 make_##T##3(T##2 A, T Z = 0) { return make_##T##3(A.x, A.y, Z); }             \
  HIPSHIFT_MATH T##4 make_##T##4(T##3 A, T W = 0) { return make_##T##4(A.x, A.y, A.z, W); }

HIPSHIFT_FOR_LENGTH(2)
HIPSHIFT_FOR_LENGTH(3)
HIPSHIFT_FOR_LENGTH(4)
HIPSHIFT_FOR_ELEMENT(float)
HIPSHIFT_FOR_ELEMENT(int)
HIPSHIFT_FOR_ELEMENT(uint)

HIPSHIFT_MATH float3 reflect(float3 Ray, float3 Normal) {
  return Ray - 2.0f * Normal * dot(Normal, Ray);
}
HIPSHIFT_MATH float3 cross(float3 A, float3 B) {
  return make_float3(A.y * B.z - A.z * B.y, A.z * B.x - A.x * B.z, A.x * B.y - A.y * B.x);
}

#endif

#endif
