// SPDX-License-Identifier: MIT-0
// Attributes that hipBLASLt cannot set, and descriptors in the program's own memory, which it
// lacks.
#ifndef HIPSHIFT_BLAS_LT_H
#define HIPSHIFT_BLAS_LT_H

#include "c_api.h"
#include "skipped.h"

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

#ifdef __cplusplus
// Such a descriptor owns one of hipBLASLt's from its Init call on, and `&` gives that one's handle.
// It cannot be copied or cleared with memset, as cuBLASLt's can; such code does not compile.
#define HIPSHIFT_DESCRIPTOR(NAME, KIND)                                                            \
  class NAME {                                                                                     \
  public:                                                                                          \
    struct Address {                                                                               \
      hipblasLt##KIND##_t *Handle;                                                                 \
      operator hipblasLt##KIND##_t() const { return *Handle; }                                     \
      operator void *() const = delete;                                                            \
      void release() const {                                                                       \
        if (*Handle)                                                                               \
          (void)hipblasLt##KIND##Destroy(*Handle);                                                 \
        *Handle = nullptr;                                                                         \
      }                                                                                            \
    };                                                                                             \
    NAME(int = 0) {}                                                                               \
    NAME(NAME &&Other) noexcept : Handle(Other.Handle) { Other.Handle = nullptr; }                 \
    ~NAME() { Address{&Handle}.release(); }                                                        \
    Address operator&() { return {&Handle}; }                                                      \
    hipblasLt##KIND##_t operator&() const { return Handle; }                                       \
                                                                                                   \
  private:                                                                                         \
    hipblasLt##KIND##_t Handle = nullptr;                                                          \
  };                                                                                               \
  template <class... Settings>                                                                     \
  hipblasStatus_t blasLt##KIND##Init(NAME::Address Into, Settings... Given) {                      \
    Into.release();                                                                                \
    return hipblasLt##KIND##Create(Into.Handle, Given...);                                         \
  }
#endif

#else

#include <cublasLt.h>

#define HIPSHIFT_DESCRIPTOR(NAME, KIND)                                                            \
  using NAME = cublasLt##KIND##Opaque_t;                                                           \
  template <class... Settings> cublasStatus_t blasLt##KIND##Init(NAME *Into, Settings... Given) {  \
    return cublasLt##KIND##Init(Into, Given...);                                                   \
  }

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

#ifdef __cplusplus
namespace hipshift {
HIPSHIFT_DESCRIPTOR(BlasLtProduct, MatmulDesc)
HIPSHIFT_DESCRIPTOR(BlasLtLayout, MatrixLayout)
HIPSHIFT_DESCRIPTOR(BlasLtPreference, MatmulPreference)
HIPSHIFT_DESCRIPTOR(BlasLtTransform, MatrixTransformDesc)
} // namespace hipshift
#endif
#undef HIPSHIFT_DESCRIPTOR

HIPSHIFT_EXPORT_FUNCTION(blasLtSetScaleType)
HIPSHIFT_EXPORT_FUNCTION(blasLtSetFastAccumulation)

#endif
