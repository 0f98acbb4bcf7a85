// SPDX-License-Identifier: MIT-0
// CUDA's surface functions in software, with their boundary modes. They are overloads of HIP's for
// an integer handle, so calls stay as they are written.
#ifndef HIPSHIFT_TEX_SURFACES_H
#define HIPSHIFT_TEX_SURFACES_H

#include "tex_sampling.h"

#ifdef __HIP__
namespace hipshift {
namespace sampling {

/// The address of the item at byte X of a row, or null if the access is to be dropped.
template <class Type>
__device__ Type *surfaceItem(hipshift_SurfaceObject Handle, int X, int Y, int Slice,
                             hipSurfaceBoundaryMode Mode) {
  Image &In = imageOf(Handle);
  Level &Of = In.Levels[0];
  const int LastX = int(Of.Pitch) - int(sizeof(Type)), LastY = Of.Size[1] - 1,
            LastSlice = Of.Size[2] * In.Layers - 1;
  if ((X | Y | Slice) < 0 || X > LastX || Y > LastY || Slice > LastSlice) {
    if (Mode == hipBoundaryModeTrap)
      __builtin_trap();
    if (Mode == hipBoundaryModeZero || LastX < 0)
      return nullptr;
    X = clamped(X, 0, LastX), Y = clamped(Y, 0, LastY), Slice = clamped(Slice, 0, LastSlice);
  }
  return (Type *)(Of.Texels + (size_t(Slice) * Of.Size[1] + Y) * Of.Pitch + X);
}

} // namespace sampling
} // namespace hipshift

// clang-format off
#define HIPSHIFT_LIST(...) __VA_ARGS__
#define HIPSHIFT_SURFACE(PARAMETERS)                                                               \
  hipshift_SurfaceObject Handle, HIPSHIFT_LIST PARAMETERS, hipSurfaceBoundaryMode Mode = hipBoundaryModeTrap
#define HIPSHIFT_SURFACE_FUNCTIONS(SHAPE, PARAMETERS, ...)                                         \
  template <class Type> __device__ Type SHAPE##read(HIPSHIFT_SURFACE(PARAMETERS)) {                \
    const Type *Item = hipshift::sampling::surfaceItem<Type>(Handle, __VA_ARGS__, Mode);           \
    return Item ? *Item : Type{};                                                                  \
  }                                                                                                \
  template <class Type> __device__ void SHAPE##read(Type *Value, HIPSHIFT_SURFACE(PARAMETERS)) {   \
    const Type *Item = hipshift::sampling::surfaceItem<Type>(Handle, __VA_ARGS__, Mode);           \
    *Value = Item ? *Item : Type{};                                                                \
  }                                                                                                \
  template <class Type> __device__ void SHAPE##write(Type Value, HIPSHIFT_SURFACE(PARAMETERS)) {   \
    if (Type *Item = hipshift::sampling::surfaceItem<Type>(Handle, __VA_ARGS__, Mode))             \
      *Item = Value;                                                                               \
  }
// clang-format on

HIPSHIFT_SURFACE_FUNCTIONS(surf1D, (int X), X, 0, 0)
HIPSHIFT_SURFACE_FUNCTIONS(surf2D, (int X, int Y), X, Y, 0)
HIPSHIFT_SURFACE_FUNCTIONS(surf3D, (int X, int Y, int Z), X, Y, Z)
HIPSHIFT_SURFACE_FUNCTIONS(surf1DLayered, (int X, int Layer), X, 0, Layer)
HIPSHIFT_SURFACE_FUNCTIONS(surf2DLayered, (int X, int Y, int Layer), X, Y, Layer)
HIPSHIFT_SURFACE_FUNCTIONS(surfCubemap, (int X, int Y, int Face), X, Y, Face)
HIPSHIFT_SURFACE_FUNCTIONS(surfCubemapLayered, (int X, int Y, int Face), X, Y, Face)

#undef HIPSHIFT_SURFACE_FUNCTIONS
#undef HIPSHIFT_SURFACE
#undef HIPSHIFT_LIST

#endif
#endif
