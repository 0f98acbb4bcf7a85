// SPDX-License-Identifier: MIT-0
// CUDA arrays in ordinary device memory, for textures in software. Rows have no padding.
//
// Their handles have HIP's types, so that they fit HIP's structs, but HIP's own functions cannot
// take them.
#ifndef HIPSHIFT_TEX_ARRAYS_H
#define HIPSHIFT_TEX_ARRAYS_H

#include "async_copy.h"
#include "tex_handles.h"

#if HIPSHIFT_FOR_AMD
#include <stdlib.h>
#include <string.h>

// A mipmapped array is one of these for each level.
typedef struct hipshift_Array {
  char *Texels;
  hipChannelFormatDesc Format;
  hipExtent Extent; // As CUDA counts it: a dimension that the array lacks is 0.
  unsigned Flags, LevelCount;
} hipshift_Array;

HIPSHIFT_C_FUNCTION size_t hipshift_atLeastOne(size_t Count) { return Count ? Count : 1; }

// 0 for a format that no texture can have.
HIPSHIFT_C_FUNCTION size_t hipshift_texelBytes(const hipChannelFormatDesc *Format) {
  const int Bits = Format->x, IsFloat = Format->f == hipChannelFormatKindFloat;
  if (Format->f == hipChannelFormatKindNone ||
      !(Bits == 32 || Bits == 16 || (Bits == 8 && !IsFloat)))
    return 0;
  if (Format->z != Format->w || (Format->y && Format->y != Bits) ||
      (Format->z && Format->z != Format->y))
    return 0;
  return (size_t)(Bits + Format->y + Format->z + Format->w) / 8;
}

HIPSHIFT_C_FUNCTION hipPitchedPtr hipshift_rowsOf(hipArray_const_t Handle) {
  const hipshift_Array *Array = (const hipshift_Array *)Handle;
  const size_t Pitch = Array->Extent.width * hipshift_texelBytes(&Array->Format);
  return make_hipPitchedPtr(Array->Texels, Pitch, Pitch, hipshift_atLeastOne(Array->Extent.height));
}

HIPSHIFT_C_FUNCTION size_t hipshift_bytesOf(hipArray_const_t Array) {
  const hipPitchedPtr Rows = hipshift_rowsOf(Array);
  return Rows.pitch * Rows.ysize *
         hipshift_atLeastOne(((const hipshift_Array *)Array)->Extent.depth);
}

HIPSHIFT_C_FUNCTION int hipshift_hasLayers(const hipshift_Array *Array) {
  return (Array->Flags & (hipArrayLayered | hipArrayCubemap)) != 0;
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_freeLevels(hipshift_Array *Levels) {
  hipError_t Status = hipSuccess;
  for (unsigned Level = 0; Levels && Level < Levels->LevelCount; ++Level) {
    const hipError_t Freed = hipFree(Levels[Level].Texels);
    Status = Status == hipSuccess ? Freed : Status;
  }
  free(Levels);
  return Status;
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_mallocLevels(hipshift_Array **Made,
                                                     const hipChannelFormatDesc *Format,
                                                     hipExtent Extent, unsigned Count,
                                                     unsigned Flags) {
  const int HasLayers = (Flags & (hipArrayLayered | hipArrayCubemap)) != 0;
  const size_t AllSizes = Extent.width | Extent.height | (HasLayers ? 0 : Extent.depth);
  if (!Made || !Format || !hipshift_texelBytes(Format) || !Extent.width || AllSizes >> 20 ||
      Extent.depth >> 20 || (HasLayers ? !Extent.depth : Extent.depth && !Extent.height) ||
      ((Flags & hipArrayCubemap) && (Extent.width != Extent.height || Extent.depth % 6)))
    return hipErrorInvalidValue;
  Count = Count < 1 ? 1 : Count < hipshift_MostLevels ? Count : (unsigned)hipshift_MostLevels;
  while (!(AllSizes >> (Count - 1)))
    --Count;
  hipshift_Array *Levels = (hipshift_Array *)calloc(Count, sizeof *Levels);
  hipError_t Status = Levels ? hipSuccess : hipErrorOutOfMemory;
  for (unsigned Level = 0; Level < Count && Status == hipSuccess; ++Level) {
    const hipshift_Array New = {NULL, *Format, Extent, Flags, Level ? 1 : Count};
    Levels[Level] = New;
    Status = hipMalloc((void **)&Levels[Level].Texels, hipshift_bytesOf((hipArray_const_t)&New));
    Extent.width -= Extent.width > 1 ? (Extent.width + 1) / 2 : 0;
    Extent.height -= Extent.height > 1 ? (Extent.height + 1) / 2 : 0;
    Extent.depth -= Extent.depth > 1 && !HasLayers ? (Extent.depth + 1) / 2 : 0;
  }
  if (Status == hipSuccess)
    *Made = Levels;
  else
    (void)hipshift_freeLevels(Levels);
  return Status;
}

// The same copy with pointers in place of its arrays, and so with its columns in bytes.
HIPSHIFT_C_FUNCTION hipMemcpy3DParms hipshift_withoutArrays(hipMemcpy3DParms Copy) {
  const hipshift_Array *Either =
      (const hipshift_Array *)(Copy.srcArray ? Copy.srcArray : Copy.dstArray);
  if (!Either)
    return Copy;
  const size_t Bytes = hipshift_texelBytes(&Either->Format);
  Copy.extent.width *= Bytes;
  if (Copy.srcArray)
    Copy.srcPtr = hipshift_rowsOf(Copy.srcArray), Copy.srcPos.x *= Bytes;
  if (Copy.dstArray)
    Copy.dstPtr = hipshift_rowsOf(Copy.dstArray), Copy.dstPos.x *= Bytes;
  Copy.srcArray = Copy.dstArray = NULL;
  return Copy;
}

// The address of a rectangle of an array, or null if it is not all inside.
HIPSHIFT_C_FUNCTION char *hipshift_rectangle(hipArray_const_t Array, size_t X, size_t Y,
                                             size_t Width, size_t Height) {
  if (!Array)
    return NULL;
  const hipPitchedPtr Rows = hipshift_rowsOf(Array);
  return X + Width <= Rows.pitch && Y + Height <= Rows.ysize ? (char *)Rows.ptr + Y * Rows.pitch + X
                                                             : NULL;
}

// Likewise for bytes that run on from row to row.
HIPSHIFT_C_FUNCTION char *hipshift_run(hipArray_const_t Array, size_t X, size_t Y, size_t Bytes) {
  if (!Array)
    return NULL;
  const hipPitchedPtr Rows = hipshift_rowsOf(Array);
  const size_t Start = Y * Rows.pitch + X;
  return Start + Bytes <= hipshift_bytesOf(Array) ? (char *)Rows.ptr + Start : NULL;
}

// clang-format off
HIPSHIFT_FUNCTION(hipError_t, malloc3DArray,
    (hipArray_t *Array, const hipChannelFormatDesc *Format, hipExtent Extent, unsigned Flags HIPSHIFT_DEFAULT(0)), {
  hipshift_Array *Made = NULL;
  const hipError_t Status = hipshift_mallocLevels(Array ? &Made : NULL, Format, Extent, 1, Flags);
  if (Made)
    *Array = (hipArray_t)Made;
  return Status;
})

HIPSHIFT_FUNCTION(hipError_t, mallocArray,
    (hipArray_t *Array, const hipChannelFormatDesc *Format, size_t Width, size_t Height HIPSHIFT_DEFAULT(0),
     unsigned Flags HIPSHIFT_DEFAULT(0)), {
  return hipshift_malloc3DArray(Array, Format, make_hipExtent(Width, Height, 0), Flags);
})

HIPSHIFT_FUNCTION(hipError_t, mallocMipmappedArray,
    (hipMipmappedArray_t *Array, const hipChannelFormatDesc *Format, hipExtent Extent, unsigned Levels,
     unsigned Flags HIPSHIFT_DEFAULT(0)), {
  hipshift_Array *Made = NULL;
  const hipError_t Status = hipshift_mallocLevels(Array ? &Made : NULL, Format, Extent, Levels, Flags);
  if (Made)
    *Array = (hipMipmappedArray_t)Made;
  return Status;
})

HIPSHIFT_FUNCTION(hipError_t, getMipmappedArrayLevel,
    (hipArray_t *Array, hipMipmappedArray_const_t Levels, unsigned Level), {
  if (!Array || !Levels || Level >= ((const hipshift_Array *)Levels)->LevelCount)
    return hipErrorInvalidValue;
  *Array = (hipArray_t)((hipshift_Array *)Levels + Level);
  return hipSuccess;
})

HIPSHIFT_FUNCTION(hipError_t, freeArray, (hipArray_t Array), { return hipshift_freeLevels((hipshift_Array *)Array); })

HIPSHIFT_FUNCTION(hipError_t, freeMipmappedArray, (hipMipmappedArray_t Array), {
  return hipshift_freeLevels((hipshift_Array *)Array);
})

HIPSHIFT_FUNCTION(hipError_t, arrayGetInfo,
    (hipChannelFormatDesc *Format, hipExtent *Extent, unsigned *Flags, hipArray_const_t Handle), {
  const hipshift_Array *Array = (const hipshift_Array *)Handle;
  if (!Array)
    return hipErrorInvalidHandle;
  if (Format)
    *Format = Array->Format;
  if (Extent)
    *Extent = Array->Extent;
  if (Flags)
    *Flags = Array->Flags;
  return hipSuccess;
})

HIPSHIFT_FUNCTION(hipError_t, getChannelDesc, (hipChannelFormatDesc *Format, hipArray_const_t Array), {
  return hipshift_arrayGetInfo(Format, NULL, NULL, Array);
})

HIPSHIFT_FUNCTION(hipError_t, copy3D, (const hipMemcpy3DParms *Copy), {
  const hipMemcpy3DParms Plain = hipshift_withoutArrays(*Copy);
  return hipMemcpy3D(&Plain);
})

HIPSHIFT_FUNCTION(hipError_t, copy3DAsync, (const hipMemcpy3DParms *Copy, hipStream_t Stream HIPSHIFT_DEFAULT(0)), {
  const hipMemcpy3DParms Plain = hipshift_withoutArrays(*Copy);
  return hipshift_memcpy3DAsync(&Plain, Stream);
})

HIPSHIFT_FUNCTION(hipError_t, graphAddCopyNode,
    (hipGraphNode_t *Node, hipGraph_t Graph, const hipGraphNode_t *After, size_t Count, const hipMemcpy3DParms *Copy), {
  const hipMemcpy3DParms Plain = hipshift_withoutArrays(*Copy);
  return hipGraphAddMemcpyNode(Node, Graph, After, Count, &Plain);
})

// Defines NAME and NAMEAsync. INSIDE is the address in the array, which ARGUMENTS call `Inside`.
#define HIPSHIFT_LIST(...) __VA_ARGS__
#define HIPSHIFT_ARRAY_COPY(NAME, PARAMETERS, INSIDE, SHAPE, ARGUMENTS)                            \
  HIPSHIFT_FUNCTION(hipError_t, NAME, (HIPSHIFT_LIST PARAMETERS, hipMemcpyKind Kind), {            \
    char *const Inside = INSIDE;                                                                   \
    return Inside ? hipMemcpy##SHAPE(HIPSHIFT_LIST ARGUMENTS, Kind) : hipErrorInvalidValue;        \
  })                                                                                               \
  HIPSHIFT_FUNCTION(hipError_t, NAME##Async,                                                       \
      (HIPSHIFT_LIST PARAMETERS, hipMemcpyKind Kind, hipStream_t Stream HIPSHIFT_DEFAULT(0)), {    \
    char *const Inside = INSIDE;                                                                   \
    return Inside ? hipshift_memcpy##SHAPE##Async(HIPSHIFT_LIST ARGUMENTS, Kind, Stream)           \
                  : hipErrorInvalidValue;                                                          \
  })

HIPSHIFT_ARRAY_COPY(copyToArray, (hipArray_t To, size_t X, size_t Y, const void *From, size_t Bytes),
    hipshift_run(To, X, Y, Bytes), , (Inside, From, Bytes))
HIPSHIFT_ARRAY_COPY(copyFromArray, (void *To, hipArray_const_t From, size_t X, size_t Y, size_t Bytes),
    hipshift_run(From, X, Y, Bytes), , (To, Inside, Bytes))
HIPSHIFT_ARRAY_COPY(copy2DToArray,
    (hipArray_t To, size_t X, size_t Y, const void *From, size_t Pitch, size_t Width, size_t Height),
    hipshift_rectangle(To, X, Y, Width, Height), 2D, (Inside, hipshift_rowsOf(To).pitch, From, Pitch, Width, Height))
HIPSHIFT_ARRAY_COPY(copy2DFromArray,
    (void *To, size_t Pitch, hipArray_const_t From, size_t X, size_t Y, size_t Width, size_t Height),
    hipshift_rectangle(From, X, Y, Width, Height), 2D, (To, Pitch, Inside, hipshift_rowsOf(From).pitch, Width, Height))

#undef HIPSHIFT_ARRAY_COPY
#undef HIPSHIFT_LIST

HIPSHIFT_FUNCTION(hipError_t, copyArrayToArray,
    (hipArray_t To, size_t ToX, size_t ToY, hipArray_const_t From, size_t X, size_t Y, size_t Bytes,
     hipMemcpyKind Kind HIPSHIFT_DEFAULT(hipMemcpyDeviceToDevice)), {
  const char *const Source = hipshift_run(From, X, Y, Bytes);
  return Source ? hipshift_copyToArray(To, ToX, ToY, Source, Bytes, Kind) : hipErrorInvalidValue;
})

HIPSHIFT_FUNCTION(hipError_t, copy2DArrayToArray,
    (hipArray_t To, size_t ToX, size_t ToY, hipArray_const_t From, size_t X, size_t Y, size_t Width, size_t Height,
     hipMemcpyKind Kind HIPSHIFT_DEFAULT(hipMemcpyDeviceToDevice)), {
  const char *const Source = hipshift_rectangle(From, X, Y, Width, Height);
  return Source ? hipshift_copy2DToArray(To, ToX, ToY, Source, hipshift_rowsOf(From).pitch, Width, Height, Kind)
                : hipErrorInvalidValue;
})
// clang-format on

#endif
#endif
