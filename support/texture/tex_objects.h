// SPDX-License-Identifier: MIT-0
// Makes and destroys the texture and surface objects that tex_fetch.h and tex_surfaces.h read.
#ifndef HIPSHIFT_TEX_OBJECTS_H
#define HIPSHIFT_TEX_OBJECTS_H

#include "tex_arrays.h"

#if HIPSHIFT_FOR_AMD
#include <stddef.h>

// What a handle points to. Kernels read only the image; the rest answers the host's questions.
typedef struct hipshift_Texture {
  hipshift_Image Image;
  hipResourceDesc Resource;
  hipTextureDesc Sampling;
  struct hipResourceViewDesc View;
  hipChannelFormatDesc Format;
} hipshift_Texture;

// Fills in the levels and layers, and returns the format. That has no bits if the resource is bad.
HIPSHIFT_C_FUNCTION hipChannelFormatDesc hipshift_describeMemory(hipshift_Image *Image,
                                                                 const hipResourceDesc *Resource) {
  hipChannelFormatDesc Format = {0, 0, 0, 0, hipChannelFormatKindNone};
  hipshift_Level *Level = Image->Levels;
  const hipshift_Array *Array = (const hipshift_Array *)Resource->res.array.array;
  Image->Layers = Image->LevelCount = Level->Size[1] = Level->Size[2] = 1;
  if (Resource->resType == hipResourceTypeLinear) {
    Format = Resource->res.linear.desc;
    Level->Texels = (char *)Resource->res.linear.devPtr;
    const size_t Count =
        Resource->res.linear.sizeInBytes / hipshift_atLeastOne(hipshift_texelBytes(&Format));
    Level->Size[0] = !Level->Texels ? 0 : Count >> 31 ? 1u << 31 : (unsigned)Count;
  } else if (Resource->resType == hipResourceTypePitch2D) {
    Level->Texels = (char *)Resource->res.pitch2D.devPtr;
    Level->Pitch = Resource->res.pitch2D.pitchInBytes;
    Level->Size[0] = (unsigned)Resource->res.pitch2D.width;
    Level->Size[1] = (unsigned)Resource->res.pitch2D.height;
    if (Level->Texels && Level->Size[0] && Level->Size[1])
      Format = Resource->res.pitch2D.desc;
  } else if (Array) {
    Format = Array->Format;
    Image->LevelCount = Resource->resType == hipResourceTypeArray ? 1 : Array->LevelCount;
    Image->Layers = hipshift_hasLayers(Array) ? (unsigned)Array->Extent.depth : 1;
    for (; Level != Image->Levels + Image->LevelCount; ++Level, ++Array) {
      const hipPitchedPtr Rows = hipshift_rowsOf((hipArray_const_t)Array);
      Level->Texels = Array->Texels, Level->Pitch = Rows.pitch;
      Level->Size[0] = (unsigned)Array->Extent.width, Level->Size[1] = (unsigned)Rows.ysize;
      Level->Size[2] =
          hipshift_hasLayers(Array) ? 1 : (unsigned)hipshift_atLeastOne(Array->Extent.depth);
    }
  }
  return Format;
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_applyView(hipshift_Image *Image,
                                                  hipChannelFormatDesc *Format,
                                                  const struct hipResourceViewDesc *View) {
  if (View->format > hipResViewFormatFloat4)
    return hipErrorNotSupported;
  if (View->format != hipResViewFormatNone) {
    // The formats are listed by type, each with 1, 2 and 4 channels.
    const int Type = ((int)View->format - 1) / 3, Channels = 1 << ((int)View->format - 1) % 3;
    const int Bits = Type < 6 ? 8 << Type / 2 : 16 << (Type - 6);
    const hipChannelFormatDesc Viewed = {Bits, Channels > 1 ? Bits : 0, Channels > 2 ? Bits : 0,
                                         Channels > 2 ? Bits : 0,
                                         Type >= 6  ? hipChannelFormatKindFloat
                                         : Type % 2 ? hipChannelFormatKindSigned
                                                    : hipChannelFormatKindUnsigned};
    if (hipshift_texelBytes(&Viewed) != hipshift_texelBytes(Format))
      return hipErrorInvalidValue;
    *Format = Viewed;
  }
  if (View->firstMipmapLevel > View->lastMipmapLevel ||
      View->lastMipmapLevel >= Image->LevelCount || View->firstLayer > View->lastLayer ||
      View->lastLayer >= Image->Layers)
    return hipErrorInvalidValue;
  Image->LevelCount = View->lastMipmapLevel - View->firstMipmapLevel + 1;
  Image->Layers = View->lastLayer - View->firstLayer + 1;
  for (unsigned Index = 0; Index < Image->LevelCount; ++Index) {
    hipshift_Level Level = Image->Levels[View->firstMipmapLevel + Index];
    Level.Texels += Level.Pitch * Level.Size[1] * View->firstLayer;
    Image->Levels[Index] = Level;
  }
  return hipSuccess;
}

// A channel of the border as a texel holds it. NVIDIA's GPUs round toward zero, and give an integer
// channel the low bits of the float.
HIPSHIFT_C_FUNCTION unsigned hipshift_borderChannel(const hipshift_Image *Image, float Value) {
  unsigned Bits;
  memcpy(&Bits, &Value, sizeof Bits);
  if (Image->Reading == hipshift_AsHalf) {
    const unsigned Size = Bits & 0x7fffffff, Sign = Bits >> 16 & 0x8000;
    if (Size >= 0x47800000)
      return Sign | (Size < 0x7f800000 ? 0x7bff : Size == 0x7f800000 ? 0x7c00 : 0x7fff);
    return Sign | (Size < 0x38800000 ? (unsigned)((Sign ? -Value : Value) * 16777216.0f)
                                     : (Size - 0x38000000) >> 13);
  }
  if (Image->Reading < hipshift_AsUnsignedFraction)
    return Bits;
  const int IsSigned = Image->Reading == hipshift_AsSignedFraction;
  const int Most = (1 << (Image->ChannelBits - (unsigned)IsSigned)) - 1,
            Least = IsSigned ? -Most : 0;
  const float Scaled = Value * (float)(Most + 1);
  return (unsigned)(Scaled >= (float)Most ? Most : Scaled > (float)Least ? (int)Scaled : Least);
}

HIPSHIFT_C_FUNCTION int hipshift_in256ths(float Level) {
  return Level > 32 ? 32 * 256 : Level > -32 ? (int)(Level * 256) : -32 * 256;
}

// Fills in how the image is read, from the texture's format and sampling.
HIPSHIFT_C_FUNCTION void hipshift_describeSampling(hipshift_Texture *Texture) {
  hipshift_Image *Image = &Texture->Image;
  const hipTextureDesc *Sampling = &Texture->Sampling;
  const hipChannelFormatDesc Format = Texture->Format;
  Image->ChannelBits = (unsigned)Format.x;
  const int IsSigned = Format.f == hipChannelFormatKindSigned;
  if (Format.f == hipChannelFormatKindFloat)
    Image->Reading = Format.x == 32 ? hipshift_AsFloat : hipshift_AsHalf;
  else if (Sampling->readMode == hipReadModeElementType || Format.x == 32)
    Image->Reading = IsSigned ? hipshift_AsSigned : hipshift_AsUnsigned;
  else if (IsSigned)
    Image->Reading = hipshift_AsSignedFraction;
  else
    Image->Reading =
        Sampling->sRGB && Format.x == 8 ? hipshift_AsSrgb : hipshift_AsUnsignedFraction;

  const int HasFractions = Image->Reading >= hipshift_AsFloat;
  Image->IsNormalized =
      Sampling->normalizedCoords || Texture->Resource.resType == hipResourceTypeMipmappedArray;
  Image->Filters = HasFractions && Sampling->filterMode == hipFilterModeLinear;
  Image->FiltersLevels = HasFractions && Sampling->mipmapFilterMode == hipFilterModeLinear;
  Image->LevelBias = hipshift_in256ths(Sampling->mipmapLevelBias);
  Image->LeastLevel = hipshift_in256ths(Sampling->minMipmapLevelClamp);
  Image->GreatestLevel = hipshift_in256ths(Sampling->maxMipmapLevelClamp);
  for (int Axis = 0; Axis < 3; ++Axis)
    Image->AddressModes[Axis] = (unsigned)Sampling->addressMode[Axis];
  memset(Image->Border, 0, sizeof Image->Border);
  for (unsigned Bit = 0; Bit < 8 * Image->TexelBytes; Bit += Image->ChannelBits)
    Image->Border[Bit / 32] |=
        (hipshift_borderChannel(Image, Sampling->borderColor[Bit / Image->ChannelBits]) &
         ~0u >> (32 - Image->ChannelBits))
        << Bit % 32;
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_describeTexture(hipshift_Texture *Texture,
                                                        const hipResourceDesc *Resource,
                                                        const hipTextureDesc *Sampling,
                                                        const struct hipResourceViewDesc *View) {
  memset(Texture, 0, sizeof *Texture);
  Texture->Resource = *Resource;
  Texture->Sampling = *Sampling;
  Texture->Format = hipshift_describeMemory(&Texture->Image, Resource);
  Texture->Image.TexelBytes = (unsigned)hipshift_texelBytes(&Texture->Format);
  if (!Texture->Image.TexelBytes)
    return hipErrorInvalidValue;
  if (View)
    Texture->View = *View;
  const hipError_t Status =
      View ? hipshift_applyView(&Texture->Image, &Texture->Format, View) : hipSuccess;
  hipshift_describeSampling(Texture);
  return Status;
}

// Puts a texture where a handle points, or into new memory if the handle is 0.
HIPSHIFT_C_FUNCTION hipError_t hipshift_storeTexture(hipshift_TextureObject *Object,
                                                     const hipshift_Texture *Texture) {
  void *Memory = (void *)(size_t)*Object;
  const hipError_t Status = Memory ? hipSuccess : hipMalloc(&Memory, sizeof *Texture);
  if (Status != hipSuccess)
    return Status;
  *Object = (size_t)Memory;
  return hipMemcpy(Memory, Texture, sizeof *Texture, hipMemcpyHostToDevice);
}

HIPSHIFT_C_FUNCTION hipError_t hipshift_loadTexturePart(void *To, hipshift_TextureObject Object,
                                                        size_t Offset, size_t Bytes) {
  return To && Object
             ? hipMemcpy(To, (const char *)(size_t)Object + Offset, Bytes, hipMemcpyDeviceToHost)
             : hipErrorInvalidValue;
}

// clang-format off
HIPSHIFT_FUNCTION(hipError_t, createTexture,
    (hipshift_TextureObject *Object, const hipResourceDesc *Resource, const hipTextureDesc *Sampling,
     const struct hipResourceViewDesc *View), {
  if (!Object || !Resource || !Sampling)
    return hipErrorInvalidValue;
  hipshift_Texture Texture;
  const hipError_t Status = hipshift_describeTexture(&Texture, Resource, Sampling, View);
  if (Status != hipSuccess)
    return Status;
  // As CUDA does, this refuses to filter integers, and to read 32 bits as a fraction.
  if ((Sampling->filterMode == hipFilterModeLinear && !Texture.Image.Filters && Resource->resType != hipResourceTypeLinear) ||
      (Sampling->readMode == hipReadModeNormalizedFloat && Texture.Image.ChannelBits == 32))
    return hipErrorInvalidValue;
  *Object = 0;
  return hipshift_storeTexture(Object, &Texture);
})

HIPSHIFT_FUNCTION(hipError_t, createSurface, (hipshift_SurfaceObject *Object, const hipResourceDesc *Resource), {
  hipTextureDesc Unused;
  memset(&Unused, 0, sizeof Unused);
  return hipshift_createTexture(Object, Resource, &Unused, NULL);
})

HIPSHIFT_FUNCTION(hipError_t, destroyTexture, (hipshift_TextureObject Object), { return hipFree((void *)(size_t)Object); })
HIPSHIFT_FUNCTION(hipError_t, destroySurface, (hipshift_SurfaceObject Object), { return hipFree((void *)(size_t)Object); })

HIPSHIFT_FUNCTION(hipError_t, getResourceDesc, (hipResourceDesc *Resource, hipshift_TextureObject Object), {
  return hipshift_loadTexturePart(Resource, Object, offsetof(hipshift_Texture, Resource), sizeof *Resource);
})

HIPSHIFT_FUNCTION(hipError_t, getTextureDesc, (hipTextureDesc *Sampling, hipshift_TextureObject Object), {
  return hipshift_loadTexturePart(Sampling, Object, offsetof(hipshift_Texture, Sampling), sizeof *Sampling);
})

HIPSHIFT_FUNCTION(hipError_t, getResourceViewDesc, (struct hipResourceViewDesc *View, hipshift_TextureObject Object), {
  return hipshift_loadTexturePart(View, Object, offsetof(hipshift_Texture, View), sizeof *View);
})
// clang-format on

#endif
#endif
