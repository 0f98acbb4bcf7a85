// SPDX-License-Identifier: MIT-0
// The driver API's arrays, copies and objects, for textures in software.
#ifndef HIPSHIFT_TEX_DRIVER_H
#define HIPSHIFT_TEX_DRIVER_H

#include "driver.h"
#include "tex_objects.h"

#if HIPSHIFT_FOR_AMD

HIPSHIFT_C_FUNCTION hipChannelFormatDesc hipshift_channelsOf(enum hipArray_Format Format,
                                                             unsigned Count) {
  const int IsFloat = Format == HIP_AD_FORMAT_HALF || Format == HIP_AD_FORMAT_FLOAT;
  const int IsSigned = Format >= HIP_AD_FORMAT_SIGNED_INT8;
  const int Bits =
      IsFloat
          ? (int)Format
          : 8 << (Format - (IsSigned ? HIP_AD_FORMAT_SIGNED_INT8 : HIP_AD_FORMAT_UNSIGNED_INT8));
  const hipChannelFormatDesc Channels = {Bits, Count > 1 ? Bits : 0, Count > 2 ? Bits : 0,
                                         Count > 3 ? Bits : 0,
                                         IsFloat    ? hipChannelFormatKindFloat
                                         : IsSigned ? hipChannelFormatKindSigned
                                                    : hipChannelFormatKindUnsigned};
  return Channels;
}

HIPSHIFT_C_FUNCTION enum hipArray_Format hipshift_formatOf(const hipChannelFormatDesc *Channels) {
  const int First = Channels->f == hipChannelFormatKindSigned ? HIP_AD_FORMAT_SIGNED_INT8
                                                              : HIP_AD_FORMAT_UNSIGNED_INT8;
  return (enum hipArray_Format)(
      Channels->f == hipChannelFormatKindFloat ? Channels->x : First + Channels->x / 16);
}

HIPSHIFT_C_FUNCTION hipResourceDesc hipshift_resourceOf(const HIP_RESOURCE_DESC *Given) {
  hipResourceDesc Resource;
  memset(&Resource, 0, sizeof Resource);
  Resource.resType = (enum hipResourceType)Given->resType;
  if (Resource.resType == hipResourceTypeLinear) {
    Resource.res.linear.devPtr = Given->res.linear.devPtr;
    Resource.res.linear.desc =
        hipshift_channelsOf(Given->res.linear.format, Given->res.linear.numChannels);
    Resource.res.linear.sizeInBytes = Given->res.linear.sizeInBytes;
  } else if (Resource.resType == hipResourceTypePitch2D) {
    Resource.res.pitch2D.devPtr = Given->res.pitch2D.devPtr;
    Resource.res.pitch2D.desc =
        hipshift_channelsOf(Given->res.pitch2D.format, Given->res.pitch2D.numChannels);
    Resource.res.pitch2D.width = Given->res.pitch2D.width;
    Resource.res.pitch2D.height = Given->res.pitch2D.height;
    Resource.res.pitch2D.pitchInBytes = Given->res.pitch2D.pitchInBytes;
  } else {
    Resource.res.array.array = Given->res.array.hArray;
  }
  return Resource;
}

// clang-format off
HIPSHIFT_FUNCTION(hipError_t, mipmappedArrayCreate,
    (hipMipmappedArray_t *Array, const HIP_ARRAY3D_DESCRIPTOR *Shape, unsigned Levels), {
  const hipChannelFormatDesc Format = hipshift_channelsOf(Shape->Format, Shape->NumChannels);
  return hipshift_mallocMipmappedArray(Array, &Format, make_hipExtent(Shape->Width, Shape->Height, Shape->Depth), Levels, Shape->Flags);
})

HIPSHIFT_FUNCTION(hipError_t, array3DCreate, (hipArray_t *Array, const HIP_ARRAY3D_DESCRIPTOR *Shape), {
  const hipChannelFormatDesc Format = hipshift_channelsOf(Shape->Format, Shape->NumChannels);
  return hipshift_malloc3DArray(Array, &Format, make_hipExtent(Shape->Width, Shape->Height, Shape->Depth), Shape->Flags);
})

HIPSHIFT_FUNCTION(hipError_t, arrayCreate, (hipArray_t *Array, const HIP_ARRAY_DESCRIPTOR *Shape), {
  const hipChannelFormatDesc Format = hipshift_channelsOf(Shape->Format, Shape->NumChannels);
  return hipshift_mallocArray(Array, &Format, Shape->Width, Shape->Height, 0);
})

HIPSHIFT_FUNCTION(hipError_t, arrayGetDescriptor, (HIP_ARRAY_DESCRIPTOR *Shape, hipArray_t Handle), {
  const hipshift_Array *Array = (const hipshift_Array *)Handle;
  if (!Shape || !Array)
    return hipErrorInvalidValue;
  Shape->Width = Array->Extent.width;
  Shape->Height = Array->Extent.height;
  Shape->Format = hipshift_formatOf(&Array->Format);
  Shape->NumChannels = (unsigned)hipshift_texelBytes(&Array->Format) * 8 / (unsigned)Array->Format.x;
  return hipSuccess;
})

HIPSHIFT_FUNCTION(hipError_t, array3DGetDescriptor, (HIP_ARRAY3D_DESCRIPTOR *Shape, hipArray_t Handle), {
  const hipshift_Array *Array = (const hipshift_Array *)Handle;
  HIP_ARRAY_DESCRIPTOR Flat;
  if (!Shape || hipshift_arrayGetDescriptor(&Flat, Handle) != hipSuccess)
    return hipErrorInvalidValue;
  const HIP_ARRAY3D_DESCRIPTOR Whole = {Flat.Width, Flat.Height, Array->Extent.depth, Flat.Format, Flat.NumChannels, Array->Flags};
  *Shape = Whole;
  return hipSuccess;
})

// Puts a pointer in place of the array at one end of the copy `Plain`, and then does MORE.
#define HIPSHIFT_FLATTEN(END, MORE)                                                                \
  if (Plain.END##MemoryType == hipMemoryTypeArray) {                                               \
    const hipPitchedPtr Rows = hipshift_rowsOf(Plain.END##Array);                                  \
    Plain.END##MemoryType = hipMemoryTypeDevice;                                                   \
    Plain.END##Array = NULL;                                                                       \
    Plain.END##Device = Rows.ptr;                                                                  \
    Plain.END##Pitch = Rows.pitch;                                                                 \
    MORE;                                                                                          \
  }

HIPSHIFT_C_FUNCTION hip_Memcpy2D hipshift_without2DArrays(hip_Memcpy2D Plain) {
  HIPSHIFT_FLATTEN(src, )
  HIPSHIFT_FLATTEN(dst, )
  return Plain;
}

HIPSHIFT_C_FUNCTION HIP_MEMCPY3D hipshift_without3DArrays(HIP_MEMCPY3D Plain) {
  HIPSHIFT_FLATTEN(src, Plain.srcHeight = Rows.ysize)
  HIPSHIFT_FLATTEN(dst, Plain.dstHeight = Rows.ysize)
  return Plain;
}

#undef HIPSHIFT_FLATTEN

HIPSHIFT_FUNCTION(hipError_t, copyParam2D, (const hip_Memcpy2D *Copy), {
  const hip_Memcpy2D Plain = hipshift_without2DArrays(*Copy);
  return hipMemcpyParam2D(&Plain);
})

HIPSHIFT_FUNCTION(hipError_t, copyParam2DAsync, (const hip_Memcpy2D *Copy, hipStream_t Stream), {
  const hip_Memcpy2D Plain = hipshift_without2DArrays(*Copy);
  return hipshift_memcpyParam2DAsync(&Plain, Stream);
})

HIPSHIFT_FUNCTION(hipError_t, copyParam3D, (const HIP_MEMCPY3D *Copy), {
  const HIP_MEMCPY3D Plain = hipshift_without3DArrays(*Copy);
  return hipDrvMemcpy3D(&Plain);
})

HIPSHIFT_FUNCTION(hipError_t, copyParam3DAsync, (const HIP_MEMCPY3D *Copy, hipStream_t Stream), {
  const HIP_MEMCPY3D Plain = hipshift_without3DArrays(*Copy);
  return hipshift_memcpyParam3DAsync(&Plain, Stream);
})

HIPSHIFT_FUNCTION(hipError_t, copyToRow, (hipArray_t To, size_t Offset, const void *From, size_t Bytes), {
  return hipshift_copyToArray(To, Offset, 0, From, Bytes, hipMemcpyDefault);
})

HIPSHIFT_FUNCTION(hipError_t, copyToRowAsync,
    (hipArray_t To, size_t Offset, const void *From, size_t Bytes, hipStream_t Stream), {
  return hipshift_copyToArrayAsync(To, Offset, 0, From, Bytes, hipMemcpyDefault, Stream);
})

HIPSHIFT_FUNCTION(hipError_t, copyFromRow, (void *To, hipArray_t From, size_t Offset, size_t Bytes), {
  return hipshift_copyFromArray(To, From, Offset, 0, Bytes, hipMemcpyDefault);
})

HIPSHIFT_FUNCTION(hipError_t, copyFromRowAsync, (void *To, hipArray_t From, size_t Offset, size_t Bytes, hipStream_t Stream), {
  return hipshift_copyFromArrayAsync(To, From, Offset, 0, Bytes, hipMemcpyDefault, Stream);
})

HIPSHIFT_FUNCTION(hipError_t, copyRowToRow, (hipArray_t To, size_t ToOffset, hipArray_t From, size_t Offset, size_t Bytes), {
  return hipshift_copyArrayToArray(To, ToOffset, 0, From, Offset, 0, Bytes, hipMemcpyDeviceToDevice);
})

HIPSHIFT_FUNCTION(hipError_t, surfObjectCreate, (hipshift_SurfaceObject *Object, const HIP_RESOURCE_DESC *Given), {
  const hipResourceDesc Resource = hipshift_resourceOf(Given);
  return hipshift_createSurface(Object, &Resource);
})

HIPSHIFT_FUNCTION(hipError_t, texObjectCreate,
    (hipshift_TextureObject *Object, const HIP_RESOURCE_DESC *Given, const HIP_TEXTURE_DESC *How, const HIP_RESOURCE_VIEW_DESC *Part), {
  const hipResourceDesc Resource = hipshift_resourceOf(Given);
  hipshift_Image Unused;
  hipTextureDesc Sampling;
  struct hipResourceViewDesc View;
  // Unless it is told not to, the driver reads every narrow integer as a fraction.
  const int IsNarrow = hipshift_describeMemory(&Unused, &Resource).x < 32;
  Sampling.readMode = IsNarrow && !(How->flags & HIP_TRSF_READ_AS_INTEGER) ? hipReadModeNormalizedFloat : hipReadModeElementType;
  for (int Axis = 0; Axis < 3; ++Axis)
    Sampling.addressMode[Axis] = (enum hipTextureAddressMode)How->addressMode[Axis];
  Sampling.filterMode = (enum hipTextureFilterMode)How->filterMode;
  Sampling.sRGB = (How->flags & HIP_TRSF_SRGB) != 0;
  memcpy(Sampling.borderColor, How->borderColor, sizeof Sampling.borderColor);
  Sampling.normalizedCoords = (How->flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
  Sampling.maxAnisotropy = How->maxAnisotropy;
  Sampling.mipmapFilterMode = (enum hipTextureFilterMode)How->mipmapFilterMode;
  Sampling.mipmapLevelBias = How->mipmapLevelBias;
  Sampling.minMipmapLevelClamp = How->minMipmapLevelClamp;
  Sampling.maxMipmapLevelClamp = How->maxMipmapLevelClamp;
  // The driver's view starts with the members of the runtime's.
  if (Part)
    memcpy(&View, Part, sizeof View);
  return hipshift_createTexture(Object, &Resource, &Sampling, Part ? &View : NULL);
})
// clang-format on

#endif
#endif
