// SPDX-License-Identifier: MIT-0
// Gives a host compiler the alignments that HIP's types have in HIP files, so that both lay out a
// struct alike. HIP's headers leave them out for the vector types in C, and for `half2` in C++.
//
// Include it before HIP's headers.
#ifndef HIPSHIFT_HOST_LAYOUT_H
#define HIPSHIFT_HOST_LAYOUT_H
#if defined(__HIP_PLATFORM_AMD__) && !defined(__HIP__)
#ifdef __cplusplus

struct __attribute__((aligned(4))) __half2;
struct __attribute__((aligned(4))) __half2_raw;

#else

// The public header declares nothing in C, and the others would bring in the C library too early.
#include <hip/amd_detail/amd_hip_vector_types.h>

// Before C11, only a system header may repeat a typedef.
#pragma GCC system_header
// With -g, GCC crashes on a typedef that names itself, so each goes by way of another.
#define HIPSHIFT_ALIGN_VECTOR(TYPE)                                                                \
  typedef TYPE hipshift_unaligned_##TYPE;                                                          \
  typedef hipshift_unaligned_##TYPE TYPE __attribute__((aligned(sizeof(TYPE))));
#define HIPSHIFT_ALIGN_VECTORS(STEM) HIPSHIFT_ALIGN_VECTOR(STEM##2) HIPSHIFT_ALIGN_VECTOR(STEM##4)
HIPSHIFT_ALIGN_VECTORS(char)
HIPSHIFT_ALIGN_VECTORS(uchar)
HIPSHIFT_ALIGN_VECTORS(short)
HIPSHIFT_ALIGN_VECTORS(ushort)
HIPSHIFT_ALIGN_VECTORS(int)
HIPSHIFT_ALIGN_VECTORS(uint)
HIPSHIFT_ALIGN_VECTORS(long)
HIPSHIFT_ALIGN_VECTORS(ulong)
HIPSHIFT_ALIGN_VECTORS(longlong)
HIPSHIFT_ALIGN_VECTORS(ulonglong)
HIPSHIFT_ALIGN_VECTORS(float)
HIPSHIFT_ALIGN_VECTORS(double)
#undef HIPSHIFT_ALIGN_VECTORS
#undef HIPSHIFT_ALIGN_VECTOR

#endif
#endif
#endif
