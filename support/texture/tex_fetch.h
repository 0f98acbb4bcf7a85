// SPDX-License-Identifier: MIT-0
// CUDA's texture functions in software. They are overloads of HIP's for an integer handle, so calls
// stay as they are written.
#ifndef HIPSHIFT_TEX_FETCH_H
#define HIPSHIFT_TEX_FETCH_H

#include "tex_sampling.h"

#ifdef __HIP__

// Each function with its parameters, their names, and the results of reading the image `In`.
// clang-format off
#define HIPSHIFT_TEXTURE_FUNCTIONS(DEFINE)                                                         \
  DEFINE(tex1Dfetch, (int X), (X),                                                                 \
         unsigned(X) < In.Levels[0].Size[0] ? resultsOf<Channels>(In, texel(In, In.Levels[0], X, 0, 0)) : Words{}) \
  HIPSHIFT_TEXTURE_SHAPE(DEFINE, tex1D, (float X), (X), false, (Place{{X, 0, 0}}), float, HIPSHIFT_SLOPE_1D) \
  HIPSHIFT_TEXTURE_SHAPE(DEFINE, tex2D, (float X, float Y), (X, Y), false, (Place{{X, Y, 0}}), float2, HIPSHIFT_SLOPE_2D) \
  HIPSHIFT_TEXTURE_SHAPE(DEFINE, tex3D, (float X, float Y, float Z), (X, Y, Z), true, (Place{{X, Y, Z}}), float4, HIPSHIFT_SLOPE_3D) \
  HIPSHIFT_TEXTURE_SHAPE(DEFINE, tex1DLayered, (float X, int Layer), (X, Layer), false,            \
                         inLayer(In, X, 0.5f, Layer), float, HIPSHIFT_SLOPE_1D)                       \
  HIPSHIFT_TEXTURE_SHAPE(DEFINE, tex2DLayered, (float X, float Y, int Layer), (X, Y, Layer), false, \
                         inLayer(In, X, Y, Layer), float2, HIPSHIFT_SLOPE_2D)                      \
  HIPSHIFT_TEXTURE_SHAPE(DEFINE, texCubemap, (float X, float Y, float Z), (X, Y, Z), false,        \
                         Face(X, Y, Z).place(In, 0), float4, Face(X, Y, Z).gradient)               \
  HIPSHIFT_TEXTURE_SHAPE(DEFINE, texCubemapLayered, (float X, float Y, float Z, int Layer), (X, Y, Z, Layer), false, \
                         Face(X, Y, Z).place(In, Layer), float4, Face(X, Y, Z).gradient)

#define HIPSHIFT_TEXTURE_SHAPE(DEFINE, NAME, PARAMETERS, NAMES, IS_VOLUME, PLACE, GRADIENT, SLOPE) \
  DEFINE(NAME, PARAMETERS, NAMES, sample<Channels, IS_VOLUME>(In, PLACE, 0))                       \
  DEFINE(NAME##Lod, (HIPSHIFT_ITEMS PARAMETERS, float Detail), (HIPSHIFT_ITEMS NAMES, Detail),     \
         sample<Channels, IS_VOLUME>(In, PLACE, detailFor(In, Detail)))                            \
  DEFINE(NAME##Grad, (HIPSHIFT_ITEMS PARAMETERS, GRADIENT AlongX, GRADIENT AlongY),                \
         (HIPSHIFT_ITEMS NAMES, AlongX, AlongY),                                                   \
         sample<Channels, IS_VOLUME>(In, PLACE, detailFor(In, SLOPE(AlongX), SLOPE(AlongY))))

#define HIPSHIFT_ITEMS(...) __VA_ARGS__
#define HIPSHIFT_SLOPE_1D(ALONG) Place{{ALONG, 0, 0}}
#define HIPSHIFT_SLOPE_2D(ALONG) Place{{ALONG.x, ALONG.y, 0}}
#define HIPSHIFT_SLOPE_3D(ALONG) Place{{ALONG.x, ALONG.y, ALONG.z}}

// No array is sparse, so every texel is resident.
#define HIPSHIFT_TEXTURE_FUNCTION(NAME, PARAMETERS, NAMES, ...)                                    \
  template <class Type>                                                                            \
  __device__ Type NAME(hipshift_TextureObject Handle, HIPSHIFT_ITEMS PARAMETERS, bool *IsResident = nullptr) { \
    return hipshift::sampling::NAME<Type>(Handle, HIPSHIFT_ITEMS NAMES, IsResident);               \
  }                                                                                                \
  template <class Type>                                                                            \
  __device__ void NAME(Type *Value, hipshift_TextureObject Handle, HIPSHIFT_ITEMS PARAMETERS, bool *IsResident = nullptr) { \
    *Value = hipshift::sampling::NAME<Type>(Handle, HIPSHIFT_ITEMS NAMES, IsResident);             \
  }

#define HIPSHIFT_TEXTURE_BODY(NAME, PARAMETERS, NAMES, ...)                                        \
  template <class Type>                                                                            \
  __device__ Type NAME(hipshift_TextureObject Handle, HIPSHIFT_ITEMS PARAMETERS, bool *IsResident) { \
    constexpr int Channels = Parts<Type>::Channels;                                                \
    Image &In = imageOf(Handle);                                                                   \
    if (IsResident)                                                                                \
      *IsResident = true;                                                                          \
    return as<Type>(__VA_ARGS__);                                                                  \
  }
// clang-format on

namespace hipshift {
namespace sampling {
HIPSHIFT_TEXTURE_FUNCTIONS(HIPSHIFT_TEXTURE_BODY)
} // namespace sampling
} // namespace hipshift

HIPSHIFT_TEXTURE_FUNCTIONS(HIPSHIFT_TEXTURE_FUNCTION)

template <class Type>
__device__ Type tex2Dgather(hipshift_TextureObject Handle, float X, float Y, int Channel = 0) {
  namespace sampling = hipshift::sampling;
  return sampling::as<Type>(sampling::gather(sampling::imageOf(Handle), {{X, Y, 0}}, Channel));
}

template <class Type>
__device__ Type tex2Dgather(hipshift_TextureObject Handle, float X, float Y, bool *IsResident,
                            int Channel = 0) {
  *IsResident = true;
  return tex2Dgather<Type>(Handle, X, Y, Channel);
}

template <class Type>
__device__ void tex2Dgather(Type *Value, hipshift_TextureObject Handle, float X, float Y,
                            int Channel = 0) {
  *Value = tex2Dgather<Type>(Handle, X, Y, Channel);
}

#undef HIPSHIFT_TEXTURE_BODY
#undef HIPSHIFT_TEXTURE_FUNCTION

#endif
#endif
