// SPDX-License-Identifier: MIT-0
// NPP's number types, their limits, and its points and sizes. Many programs include NPP for these.
#ifndef HIPSHIFT_IMAGE_TYPES_H
#define HIPSHIFT_IMAGE_TYPES_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#include <float.h>
#include <limits.h>

typedef unsigned char Npp8u;
typedef signed char Npp8s;
typedef unsigned short Npp16u;
typedef short Npp16s;
typedef unsigned Npp32u;
typedef int Npp32s;
typedef unsigned long long Npp64u;
typedef long long Npp64s;
typedef float Npp32f;
typedef double Npp64f;

typedef struct {
  int x, y;
} NppiPoint;

typedef struct {
  int width, height;
} NppiSize;

typedef struct {
  int x, y, width, height;
} NppiRect;

#define NPP_MIN_8U 0
#define NPP_MAX_8U UCHAR_MAX
#define NPP_MIN_8S SCHAR_MIN
#define NPP_MAX_8S SCHAR_MAX
#define NPP_MIN_16U 0
#define NPP_MAX_16U USHRT_MAX
#define NPP_MIN_16S SHRT_MIN
#define NPP_MAX_16S SHRT_MAX
#define NPP_MIN_32U 0
#define NPP_MAX_32U UINT_MAX
#define NPP_MIN_32S INT_MIN
#define NPP_MAX_32S INT_MAX
#define NPP_MIN_64U 0
#define NPP_MAX_64U ULLONG_MAX
#define NPP_MIN_64S LLONG_MIN
#define NPP_MAX_64S LLONG_MAX
#define NPP_MINABS_32F FLT_MIN
#define NPP_MAXABS_32F FLT_MAX
#define NPP_MINABS_64F DBL_MIN
#define NPP_MAXABS_64F DBL_MAX

#elif __has_include(<nppdefs.h>)
#include <nppdefs.h>
#endif

#endif
