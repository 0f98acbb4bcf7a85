// SPDX-License-Identifier: MIT-0
// Asynchronous copies that are done with pageable host memory when they return.
//
// CUDA has read or written such memory by then, so programs free or read it at once. HIP may still
// be copying, and these wait for the stream. Copies of pinned, managed and device memory never
// wait, and neither do those that a graph captures.
#ifndef HIPSHIFT_ASYNC_COPY_H
#define HIPSHIFT_ASYNC_COPY_H

#include "c_api.h"

typedef HIPSHIFT_API(Stream_t) hipshift_Stream;
typedef enum HIPSHIFT_API(MemcpyKind) hipshift_MemcpyKind;

#if HIPSHIFT_FOR_AMD
HIPSHIFT_C_FUNCTION int hipshift_isPageable(const void *Memory) {
  hipPointerAttribute_t Attributes;
  return Memory && (hipPointerGetAttributes(&Attributes, Memory) != hipSuccess ||
                    Attributes.type == hipMemoryTypeUnregistered);
}
#endif

// Finishes a copy that was started with this status. An end that is not on the host may be null.
HIPSHIFT_C_FUNCTION hipshift_Error hipshift_afterCopy(hipshift_Error Status, const void *To,
                                                      const void *From, hipshift_Stream Stream) {
#if HIPSHIFT_FOR_AMD
  hipStreamCaptureStatus Capture = hipStreamCaptureStatusNone;
  if (Status != hipSuccess || !(hipshift_isPageable(To) || hipshift_isPageable(From)))
    return Status;
  Status = hipStreamIsCapturing(Stream, &Capture);
  if (Status == hipSuccess && Capture == hipStreamCaptureStatusNone)
    return hipStreamSynchronize(Stream);
#else
  (void)To, (void)From, (void)Stream;
#endif
  return Status;
}

#define HIPSHIFT_IN_STREAM hipshift_Stream Stream HIPSHIFT_DEFAULT(0)
#define HIPSHIFT_COPY(NAME, PARAMETERS, CALL, TO, FROM)                                            \
  HIPSHIFT_FUNCTION(hipshift_Error, NAME, PARAMETERS, {                                            \
    const hipshift_Error Status = CALL;                                                            \
    return Status == HIPSHIFT_API(Success) ? hipshift_afterCopy(Status, TO, FROM, Stream)          \
                                           : Status;                                               \
  })

// clang-format off
HIPSHIFT_COPY(memcpyAsync,
    (void *To, const void *From, size_t Bytes, hipshift_MemcpyKind Kind, HIPSHIFT_IN_STREAM),
    HIPSHIFT_API(MemcpyAsync)(To, From, Bytes, Kind, Stream), To, From)

HIPSHIFT_COPY(memcpy2DAsync,
    (void *To, size_t ToPitch, const void *From, size_t FromPitch, size_t Width, size_t Height,
     hipshift_MemcpyKind Kind, HIPSHIFT_IN_STREAM),
    HIPSHIFT_API(Memcpy2DAsync)(To, ToPitch, From, FromPitch, Width, Height, Kind, Stream),
    To, From)

HIPSHIFT_COPY(memcpy2DToArrayAsync,
    (HIPSHIFT_API(Array_t) To, size_t X, size_t Y, const void *From, size_t Pitch, size_t Width,
     size_t Height, hipshift_MemcpyKind Kind, HIPSHIFT_IN_STREAM),
    HIPSHIFT_API(Memcpy2DToArrayAsync)(To, X, Y, From, Pitch, Width, Height, Kind, Stream),
    NULL, From)

HIPSHIFT_COPY(memcpy2DFromArrayAsync,
    (void *To, size_t Pitch, HIPSHIFT_API(Array_const_t) From, size_t X, size_t Y, size_t Width,
     size_t Height, hipshift_MemcpyKind Kind, HIPSHIFT_IN_STREAM),
    HIPSHIFT_API(Memcpy2DFromArrayAsync)(To, Pitch, From, X, Y, Width, Height, Kind, Stream),
    To, NULL)

HIPSHIFT_COPY(memcpy3DAsync,
    (const struct HIPSHIFT_API(Memcpy3DParms) *Copy, HIPSHIFT_IN_STREAM),
    HIPSHIFT_API(Memcpy3DAsync)(Copy, Stream), Copy->dstPtr.ptr, Copy->srcPtr.ptr)

#define HIPSHIFT_SYMBOL_COPY(KIND)                                                                 \
  size_t Bytes, size_t Offset HIPSHIFT_DEFAULT(0),                                                 \
  hipshift_MemcpyKind Kind HIPSHIFT_DEFAULT(HIPSHIFT_API(KIND)), HIPSHIFT_IN_STREAM

HIPSHIFT_COPY(memcpyToSymbolAsync,
    (const void *To, const void *From, HIPSHIFT_SYMBOL_COPY(MemcpyHostToDevice)),
    HIPSHIFT_API(MemcpyToSymbolAsync)(To, From, Bytes, Offset, Kind, Stream), NULL, From)

HIPSHIFT_COPY(memcpyFromSymbolAsync,
    (void *To, const void *From, HIPSHIFT_SYMBOL_COPY(MemcpyDeviceToHost)),
    HIPSHIFT_API(MemcpyFromSymbolAsync)(To, From, Bytes, Offset, Kind, Stream), To, NULL)
// clang-format on

#ifdef __cplusplus
namespace hipshift {

template <class Symbol>
hipshift_Error memcpyToSymbolAsync(const Symbol &To, const void *From,
                                   HIPSHIFT_SYMBOL_COPY(MemcpyHostToDevice)) {
  return hipshift_memcpyToSymbolAsync((const void *)&To, From, Bytes, Offset, Kind, Stream);
}

template <class Symbol>
hipshift_Error memcpyFromSymbolAsync(void *To, const Symbol &From,
                                     HIPSHIFT_SYMBOL_COPY(MemcpyDeviceToHost)) {
  return hipshift_memcpyFromSymbolAsync(To, (const void *)&From, Bytes, Offset, Kind, Stream);
}

} // namespace hipshift
#endif

#undef HIPSHIFT_SYMBOL_COPY
#undef HIPSHIFT_COPY
#undef HIPSHIFT_IN_STREAM

#endif
