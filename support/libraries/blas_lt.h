// SPDX-License-Identifier: MIT-0
// Attributes of a cuBLASLt product that hipBLASLt cannot set.
#ifndef HIPSHIFT_BLAS_LT_H
#define HIPSHIFT_BLAS_LT_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#include <hipblas/hipblas.h>
#include <hipblaslt/hipblaslt.h>

// hipBLASLt's scales are floats for all the types narrower than double. Any other is refused.
HIPSHIFT_C_FUNCTION hipblasStatus_t hipshift_blasLtSetScaleType(hipblasLtMatmulDesc_t Product,
                                                                const void *Type, size_t Bytes) {
  if (!Product || !Type || Bytes != sizeof(hipDataType))
    return HIPBLAS_STATUS_INVALID_VALUE;
  return *(const hipDataType *)Type == HIP_R_32F ? HIPBLAS_STATUS_SUCCESS
                                                 : HIPBLAS_STATUS_NOT_SUPPORTED;
}

// This only allows less precise sums.
HIPSHIFT_C_FUNCTION hipblasStatus_t hipshift_blasLtSetFastAccumulation(
    hipblasLtMatmulDesc_t Product, const void *Allowed, size_t Bytes) {
  return Product && Allowed && Bytes == 1 ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INVALID_VALUE;
}

#else

#include <cublasLt.h>

HIPSHIFT_C_FUNCTION cublasStatus_t hipshift_blasLtSetScaleType(cublasLtMatmulDesc_t Product,
                                                               const void *Type, size_t Bytes) {
  return cublasLtMatmulDescSetAttribute(Product, CUBLASLT_MATMUL_DESC_SCALE_TYPE, Type, Bytes);
}

HIPSHIFT_C_FUNCTION cublasStatus_t hipshift_blasLtSetFastAccumulation(cublasLtMatmulDesc_t Product,
                                                                      const void *Allowed,
                                                                      size_t Bytes) {
  return cublasLtMatmulDescSetAttribute(Product, CUBLASLT_MATMUL_DESC_FAST_ACCUM, Allowed, Bytes);
}

#endif

HIPSHIFT_EXPORT_FUNCTION(blasLtSetScaleType)
HIPSHIFT_EXPORT_FUNCTION(blasLtSetFastAccumulation)

#endif
