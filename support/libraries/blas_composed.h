// SPDX-License-Identifier: MIT-0
// cuBLAS's calls that are made of others under HIP. A port uses these only in text for AMD alone.
#ifndef HIPSHIFT_BLAS_COMPOSED_H
#define HIPSHIFT_BLAS_COMPOSED_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#include <hipblas/hipblas.h>
#include <stdint.h>

// Copies a matrix with sizes of 64 bits. A vector is a matrix of one row.
HIPSHIFT_C_FUNCTION hipblasStatus_t hipshift_blasCopy(int64_t Rows, int64_t Columns,
                                                      int64_t ElementBytes, const void *From,
                                                      int64_t FromStride, void *To,
                                                      int64_t ToStride, hipMemcpyKind Way,
                                                      hipStream_t Stream) {
  if (Rows < 0 || Columns < 0 || ElementBytes <= 0 || FromStride <= 0 || ToStride <= 0)
    return HIPBLAS_STATUS_INVALID_VALUE;
  if (Rows == 0 || Columns == 0)
    return HIPBLAS_STATUS_SUCCESS;
  // A pitch has a limit, which one column or columns with no gaps need not meet.
  const hipError_t Status =
      Columns == 1 || (FromStride == Rows && ToStride == Rows)
          ? hipMemcpyAsync(To, From, (size_t)(Rows * Columns * ElementBytes), Way, Stream)
          : hipMemcpy2DAsync(To, (size_t)(ToStride * ElementBytes), From,
                             (size_t)(FromStride * ElementBytes), (size_t)(Rows * ElementBytes),
                             (size_t)Columns, Way, Stream);
  // As CUDA's copies do, this is done with pageable memory when it returns.
  return Status == hipSuccess && hipStreamSynchronize(Stream) == hipSuccess
             ? HIPBLAS_STATUS_SUCCESS
             : HIPBLAS_STATUS_MAPPING_ERROR;
}

HIPSHIFT_EXPORT_FUNCTION(blasCopy)

#ifdef __cplusplus
namespace hipshift {

// Calls a batched product once for each group. The groups' matrices follow each other in A, B and
// C.
template <class Product, class Size, class Real>
hipblasStatus_t blasEachGroup(Product Multiply, hipblasHandle_t Handle,
                              const hipblasOperation_t *TurnA, const hipblasOperation_t *TurnB,
                              const Size *M, const Size *N, const Size *K, const Real *Alpha,
                              const Real *const *A, const Size *StrideA, const Real *const *B,
                              const Size *StrideB, const Real *Beta, Real *const *C,
                              const Size *StrideC, int64_t Groups, const Size *Counts) {
  hipblasStatus_t Status = Groups < 0 ? HIPBLAS_STATUS_INVALID_VALUE : HIPBLAS_STATUS_SUCCESS;
  for (int64_t G = 0, First = 0; G < Groups && Status == HIPBLAS_STATUS_SUCCESS;
       First += Counts[G++])
    Status =
        Multiply(Handle, TurnA[G], TurnB[G], M[G], N[G], K[G], Alpha + G, A + First, StrideA[G],
                 B + First, StrideB[G], Beta + G, C + First, StrideC[G], Counts[G]);
  return Status;
}

} // namespace hipshift
#endif

#endif

#endif
