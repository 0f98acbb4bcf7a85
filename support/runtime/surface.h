// SPDX-License-Identifier: MIT-0
// The forms of the surface functions that HIP lacks: those with a boundary mode, and reads that
// return their value.
//
// On AMD the mode is dropped. A correct program never reaches the trap mode's trap.
#ifndef HIPSHIFT_SURFACE_H
#define HIPSHIFT_SURFACE_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPSHIFT_SURFACE hipSurfaceObject_t Surface
#define HIPSHIFT_MODE_PARAMETER hipSurfaceBoundaryMode = hipBoundaryModeTrap
#define HIPSHIFT_MODE_ARGUMENT
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#define HIPSHIFT_SURFACE cudaSurfaceObject_t Surface
#define HIPSHIFT_MODE_PARAMETER cudaSurfaceBoundaryMode Mode = cudaBoundaryModeTrap
#define HIPSHIFT_MODE_ARGUMENT , Mode
#endif

#ifdef HIPSHIFT_SURFACE

#define HIPSHIFT_LIST(...) __VA_ARGS__
#define HIPSHIFT_SURFACE_FUNCTIONS(SHAPE, PARAMETERS, PLACE)                                       \
  template <class T>                                                                               \
  __device__ void SHAPE##read(T *Value, HIPSHIFT_SURFACE, HIPSHIFT_LIST PARAMETERS,                \
                              HIPSHIFT_MODE_PARAMETER) {                                           \
    ::SHAPE##read(Value, Surface, HIPSHIFT_LIST PLACE HIPSHIFT_MODE_ARGUMENT);                     \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ T SHAPE##read(HIPSHIFT_SURFACE, HIPSHIFT_LIST PARAMETERS, HIPSHIFT_MODE_PARAMETER) {  \
    T Value;                                                                                       \
    ::SHAPE##read(&Value, Surface, HIPSHIFT_LIST PLACE HIPSHIFT_MODE_ARGUMENT);                    \
    return Value;                                                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void SHAPE##write(T Value, HIPSHIFT_SURFACE, HIPSHIFT_LIST PARAMETERS,                \
                               HIPSHIFT_MODE_PARAMETER) {                                          \
    ::SHAPE##write(Value, Surface, HIPSHIFT_LIST PLACE HIPSHIFT_MODE_ARGUMENT);                    \
  }

namespace hipshift {

HIPSHIFT_SURFACE_FUNCTIONS(surf1D, (int X), (X))
HIPSHIFT_SURFACE_FUNCTIONS(surf2D, (int X, int Y), (X, Y))
HIPSHIFT_SURFACE_FUNCTIONS(surf3D, (int X, int Y, int Z), (X, Y, Z))
HIPSHIFT_SURFACE_FUNCTIONS(surf1DLayered, (int X, int Layer), (X, Layer))
HIPSHIFT_SURFACE_FUNCTIONS(surf2DLayered, (int X, int Y, int Layer), (X, Y, Layer))
HIPSHIFT_SURFACE_FUNCTIONS(surfCubemap, (int X, int Y, int Face), (X, Y, Face))

} // namespace hipshift

#undef HIPSHIFT_SURFACE_FUNCTIONS
#undef HIPSHIFT_LIST
#undef HIPSHIFT_MODE_ARGUMENT
#undef HIPSHIFT_MODE_PARAMETER
#undef HIPSHIFT_SURFACE

#endif

#endif
