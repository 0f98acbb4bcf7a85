// SPDX-License-Identifier: MIT-0
// cuBLAS's modes that hipBLAS declares and then refuses on AMD.
//
// Each mode only allows a faster and less precise way, or picks one of several equal ways. On AMD
// they all become the full-precision default, which uses the matrix cores where that loses nothing.
#ifndef HIPSHIFT_BLAS_H
#define HIPSHIFT_BLAS_H

#include "c_api.h"
#include "version.h"

#if HIPSHIFT_FOR_AMD

#include <hipblas/hipblas.h>

HIPSHIFT_C_FUNCTION hipblasStatus_t hipshift_blasSetMathMode(hipblasHandle_t Handle, int Mode) {
  (void)Mode;
  return hipblasSetMathMode(Handle, HIPBLAS_DEFAULT_MATH);
}

// ROCm 6.4 takes no workspace, and allocates its own.
HIPSHIFT_C_FUNCTION hipblasStatus_t hipshift_blasSetWorkspace(hipblasHandle_t Handle,
                                                              void *Workspace, size_t Bytes) {
#if hipblasVersionMajor >= 3
  return hipblasSetWorkspace(Handle, Workspace, Bytes);
#else
  (void)Workspace;
  (void)Bytes;
  return Handle ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
#endif
}

HIPSHIFT_C_FUNCTION hipblasStatus_t hipshift_blasGetVersion(hipblasHandle_t Handle, int *Version) {
  (void)Handle;
  *Version = hipblasVersionMajor * 10000 + hipblasVersionMinor * 100 + hipblasVersionPatch;
  return HIPBLAS_STATUS_SUCCESS;
}

HIPSHIFT_C_FUNCTION hipblasStatus_t hipshift_blasGetProperty(int Part, int *Value) {
  *Value = Part == 0 ? hipblasVersionMajor : Part == 1 ? hipblasVersionMinor : hipblasVersionPatch;
  return Part >= 0 && Part <= 2 ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INVALID_VALUE;
}

HIPSHIFT_C_FUNCTION size_t hipshift_blasRuntimeVersion(void) { return HIPSHIFT_CUDART_VERSION; }

HIPSHIFT_C_FUNCTION hipblasGemmAlgo_t hipshift_blasAlgorithm(int Algorithm) {
  (void)Algorithm;
  return HIPBLAS_GEMM_DEFAULT;
}

HIPSHIFT_C_FUNCTION hipblasComputeType_t hipshift_blasComputeType(hipblasComputeType_t Type) {
  switch ((int)Type) {
  case HIPBLAS_COMPUTE_16F_PEDANTIC:
    return HIPBLAS_COMPUTE_16F;
  case HIPBLAS_COMPUTE_32F_PEDANTIC:
  case HIPBLAS_COMPUTE_32F_FAST_16F:
  case HIPBLAS_COMPUTE_32F_FAST_16BF:
  case HIPBLAS_COMPUTE_32F_FAST_TF32:
    return HIPBLAS_COMPUTE_32F;
  case HIPBLAS_COMPUTE_64F_PEDANTIC:
    return HIPBLAS_COMPUTE_64F;
  case HIPBLAS_COMPUTE_32I_PEDANTIC:
    return HIPBLAS_COMPUTE_32I;
  default:
    return Type;
  }
}

// Before CUDA 11 a data type said what to compute in, and cuBLAS still takes one.
HIPSHIFT_C_FUNCTION hipblasComputeType_t hipshift_blasComputeIn(hipDataType Type) {
  if (Type == HIP_R_16F)
    return HIPBLAS_COMPUTE_16F;
  if (Type == HIP_R_32I)
    return HIPBLAS_COMPUTE_32I;
  return Type == HIP_R_64F || Type == HIP_C_64F ? HIPBLAS_COMPUTE_64F : HIPBLAS_COMPUTE_32F;
}

#ifdef __cplusplus
namespace hipshift {
inline hipblasComputeType_t blasComputeType(hipblasComputeType_t Type) {
  return hipshift_blasComputeType(Type);
}
inline hipblasComputeType_t blasComputeType(hipDataType Type) {
  return hipshift_blasComputeIn(Type);
}
} // namespace hipshift
#endif

#else

#include <cublas_v2.h>

HIPSHIFT_C_FUNCTION cublasStatus_t hipshift_blasSetMathMode(cublasHandle_t Handle, int Mode) {
  return cublasSetMathMode(Handle, (cublasMath_t)Mode);
}

HIPSHIFT_C_FUNCTION cublasStatus_t hipshift_blasSetWorkspace(cublasHandle_t Handle, void *Workspace,
                                                             size_t Bytes) {
  return cublasSetWorkspace(Handle, Workspace, Bytes);
}

HIPSHIFT_C_FUNCTION cublasGemmAlgo_t hipshift_blasAlgorithm(int Algorithm) {
  return (cublasGemmAlgo_t)Algorithm;
}

HIPSHIFT_C_FUNCTION cublasComputeType_t hipshift_blasComputeType(cublasComputeType_t Type) {
  return Type;
}

HIPSHIFT_C_FUNCTION cublasStatus_t hipshift_blasGetVersion(cublasHandle_t Handle, int *Version) {
  return cublasGetVersion(Handle, Version);
}

HIPSHIFT_C_FUNCTION cublasStatus_t hipshift_blasGetProperty(libraryPropertyType Part, int *Value) {
  return cublasGetProperty(Part, Value);
}

HIPSHIFT_C_FUNCTION size_t hipshift_blasRuntimeVersion(void) { return cublasGetCudartVersion(); }

HIPSHIFT_C_FUNCTION cudaDataType hipshift_blasComputeIn(cudaDataType Type) { return Type; }

#ifdef __cplusplus
namespace hipshift {
template <class Enum> Enum blasComputeType(Enum Type) { return Type; }
} // namespace hipshift
#endif

#endif

HIPSHIFT_EXPORT_FUNCTION(blasSetMathMode)
HIPSHIFT_EXPORT_FUNCTION(blasSetWorkspace)
HIPSHIFT_EXPORT_FUNCTION(blasGetVersion)
HIPSHIFT_EXPORT_FUNCTION(blasGetProperty)
HIPSHIFT_EXPORT_FUNCTION(blasRuntimeVersion)
HIPSHIFT_EXPORT_FUNCTION(blasAlgorithm)
HIPSHIFT_EXPORT_FUNCTION(blasComputeIn)

#endif
