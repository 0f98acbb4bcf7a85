// CUDA's version and architecture macros, for conditions that compare them with numbers.
//
// Under HIP they read as CUDA 13.0 on sm_80, and each is 0 wherever CUDA's would be undefined.
// Under CUDA they are CUDA's own.

#ifndef HIPSHIFT_VERSION_H
#define HIPSHIFT_VERSION_H

#if defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__)

#ifdef __HIP_DEVICE_COMPILE__
#define HIPSHIFT_CUDA_ARCH 800
#else
#define HIPSHIFT_CUDA_ARCH 0
#endif

#ifdef __HIPCC__
#define HIPSHIFT_CUDA_ARCH_LIST 800
#define HIPSHIFT_CUDACC_VER_MAJOR 13
#define HIPSHIFT_CUDACC_VER_BUILD 88
#else
#define HIPSHIFT_CUDA_ARCH_LIST 0
#define HIPSHIFT_CUDACC_VER_MAJOR 0
#define HIPSHIFT_CUDACC_VER_BUILD 0
#endif
#define HIPSHIFT_CUDACC_VER_MINOR 0

#define HIPSHIFT_CUDA_VERSION (13000 * (HIP_VERSION > 0))
#define HIPSHIFT_CUDART_VERSION HIPSHIFT_CUDA_VERSION

#else

#define HIPSHIFT_CUDA_ARCH __CUDA_ARCH__
#define HIPSHIFT_CUDA_ARCH_LIST __CUDA_ARCH_LIST__
#define HIPSHIFT_CUDACC_VER_MAJOR __CUDACC_VER_MAJOR__
#define HIPSHIFT_CUDACC_VER_MINOR __CUDACC_VER_MINOR__
#define HIPSHIFT_CUDACC_VER_BUILD __CUDACC_VER_BUILD__
#define HIPSHIFT_CUDA_VERSION CUDA_VERSION
#define HIPSHIFT_CUDART_VERSION CUDART_VERSION

#endif

#endif
