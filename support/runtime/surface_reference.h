// SPDX-License-Identifier: MIT-0
// Surface references, which HIP never had and CUDA 12 removed: a __device__ variable that holds a
// surface object, and converts to it for the surface functions.
#ifndef HIPSHIFT_SURFACE_REFERENCE_H
#define HIPSHIFT_SURFACE_REFERENCE_H

#include "c_api.h"

#ifdef __cplusplus

#if HIPSHIFT_FOR_AMD
#define HIPSHIFT_RUNTIME(Name) hip##Name
#else
#define HIPSHIFT_RUNTIME(Name) cuda##Name
#endif

namespace hipshift {

// In a namespace of its own, so that an argument does not bring hipshift's surface functions into
// a call of the runtime's.
namespace surface_reference {
template <class T, int Shape = 1> struct surface {
  HIPSHIFT_RUNTIME(SurfaceObject_t) Object;

  __host__ __device__ operator HIPSHIFT_RUNTIME(SurfaceObject_t)() const { return Object; }
};
} // namespace surface_reference

using surface_reference::surface;

/// Like any copy to a symbol, this waits for the kernels of the default stream. The object of an
/// earlier binding is destroyed only once every stream is idle.
template <class T, int Shape>
hipshift_Error bindSurfaceToArray(const surface<T, Shape> &Reference,
                                  HIPSHIFT_RUNTIME(Array_const_t) Array) {
  const void *const Symbol = &Reference;
  surface<T, Shape> Old{}, New{};
  hipshift_Error Status = HIPSHIFT_RUNTIME(MemcpyFromSymbol)(&Old, Symbol, sizeof Old, 0,
                                                             HIPSHIFT_RUNTIME(MemcpyDeviceToHost));
  if (Status == HIPSHIFT_RUNTIME(Success) && Old.Object)
    Status = HIPSHIFT_RUNTIME(DeviceSynchronize)();
  if (Status != HIPSHIFT_RUNTIME(Success))
    return Status;

  HIPSHIFT_RUNTIME(ResourceDesc) Resource{};
  Resource.resType = HIPSHIFT_RUNTIME(ResourceTypeArray);
  Resource.res.array.array = const_cast<HIPSHIFT_RUNTIME(Array_t)>(Array);
  Status = HIPSHIFT_RUNTIME(CreateSurfaceObject)(&New.Object, &Resource);
  if (Status != HIPSHIFT_RUNTIME(Success))
    return Status;

  Status = HIPSHIFT_RUNTIME(MemcpyToSymbol)(Symbol, &New, sizeof New, 0,
                                            HIPSHIFT_RUNTIME(MemcpyHostToDevice));
  const surface<T, Shape> Unused = Status == HIPSHIFT_RUNTIME(Success) ? Old : New;
  const hipshift_Error Freed = Unused.Object ? HIPSHIFT_RUNTIME(DestroySurfaceObject)(Unused.Object)
                                             : HIPSHIFT_RUNTIME(Success);
  return Status == HIPSHIFT_RUNTIME(Success) ? Freed : Status;
}

/// The format is the array's own.
template <class T, int Shape>
hipshift_Error bindSurfaceToArray(const surface<T, Shape> &Reference,
                                  HIPSHIFT_RUNTIME(Array_const_t) Array,
                                  const HIPSHIFT_RUNTIME(ChannelFormatDesc) &) {
  return hipshift::bindSurfaceToArray(Reference, Array);
}

} // namespace hipshift

#undef HIPSHIFT_RUNTIME

#endif
#endif
