// SPDX-License-Identifier: MIT-0
// The handles of textures and surfaces in software. As in CUDA, they are integers. Each is the
// address of a hipshift_Image in device memory.
#ifndef HIPSHIFT_TEX_HANDLES_H
#define HIPSHIFT_TEX_HANDLES_H

#include "c_api.h"

typedef unsigned long long hipshift_TextureObject;
typedef unsigned long long hipshift_SurfaceObject;
HIPSHIFT_EXPORT_TYPE(TextureObject)
HIPSHIFT_EXPORT_TYPE(SurfaceObject)

enum { hipshift_MostLevels = 17 };

// How a channel's bits become what a kernel reads.
enum hipshift_Reading {
  hipshift_AsUnsigned,
  hipshift_AsSigned,
  hipshift_AsFloat,
  hipshift_AsHalf,
  hipshift_AsUnsignedFraction,
  hipshift_AsSignedFraction,
  hipshift_AsSrgb
};

// The texels of one mipmap level. Layers and the faces of a cube follow each other as slices do.
typedef struct hipshift_Level {
  char *Texels;
  size_t Pitch;
  unsigned Size[3]; // At least 1 each.
} hipshift_Level;

typedef struct hipshift_Image {
  unsigned TexelBytes, ChannelBits, Reading;
  unsigned Layers, LevelCount;
  unsigned AddressModes[3], IsNormalized, Filters, FiltersLevels;
  unsigned Border[4];                       // The bytes of a texel.
  int LevelBias, LeastLevel, GreatestLevel; // In 256ths.
  hipshift_Level Levels[hipshift_MostLevels];
} hipshift_Image;

#endif
