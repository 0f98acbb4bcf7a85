// SPDX-License-Identifier: MIT-0
// cuBLASLt's descriptors that live in the program's own storage, set up by the Init calls.
//
// hipBLASLt's are always made by the library. These objects own one, and their address is its
// handle.
#ifndef HIPSHIFT_BLAS_LT_STORAGE_H
#define HIPSHIFT_BLAS_LT_STORAGE_H

#include "blas.h"
#include "blas_lt.h"

#ifdef __cplusplus
namespace hipshift {

#if HIPSHIFT_FOR_AMD

template <class Handle, hipblasStatus_t (*Destroy)(Handle)> class BlasLtStorage {
public:
  struct Address {
    BlasLtStorage *Owner;
    operator Handle() const { return Owner->Held; }

    /// Where to put a new descriptor, once any old one is gone.
    Handle *vacated() const {
      if (Owner->Held)
        (void)Destroy(Owner->Held);
      Owner->Held = nullptr;
      return &Owner->Held;
    }
  };

  /// The argument is that of `= {0}`.
  BlasLtStorage(int = 0) {}
  BlasLtStorage(const BlasLtStorage &) = delete;
  BlasLtStorage &operator=(const BlasLtStorage &) = delete;
  ~BlasLtStorage() { Address{this}.vacated(); }
  Address operator&() { return {this}; }

private:
  Handle Held = nullptr;
};

#define HIPSHIFT_STORAGE(NAME)                                                                     \
  using BlasLt##NAME = BlasLtStorage<hipblasLt##NAME##_t, hipblasLt##NAME##Destroy>;
HIPSHIFT_STORAGE(MatmulDesc)
HIPSHIFT_STORAGE(MatmulPreference)
HIPSHIFT_STORAGE(MatrixLayout)
HIPSHIFT_STORAGE(MatrixTransformDesc)
#undef HIPSHIFT_STORAGE

inline hipblasStatus_t blasLtMatmulDescInit(BlasLtMatmulDesc::Address In,
                                            hipblasComputeType_t Compute, hipDataType Scale) {
  return hipblasLtMatmulDescCreate(In.vacated(), hipshift_blasComputeType(Compute), Scale);
}

inline hipblasStatus_t blasLtMatmulPreferenceInit(BlasLtMatmulPreference::Address In) {
  return hipblasLtMatmulPreferenceCreate(In.vacated());
}

inline hipblasStatus_t blasLtMatrixLayoutInit(BlasLtMatrixLayout::Address In, hipDataType Type,
                                              uint64_t Rows, uint64_t Columns, int64_t Stride) {
  return hipblasLtMatrixLayoutCreate(In.vacated(), Type, Rows, Columns, Stride);
}

inline hipblasStatus_t blasLtMatrixTransformDescInit(BlasLtMatrixTransformDesc::Address In,
                                                     hipDataType Scale) {
  return hipblasLtMatrixTransformDescCreate(In.vacated(), Scale);
}

#else

#define HIPSHIFT_STORAGE(NAME)                                                                     \
  using BlasLt##NAME = cublasLt##NAME##Opaque_t;                                                   \
  template <class... Arguments> cublasStatus_t blasLt##NAME##Init(Arguments... Given) {            \
    return cublasLt##NAME##Init(Given...);                                                         \
  }
HIPSHIFT_STORAGE(MatmulDesc)
HIPSHIFT_STORAGE(MatmulPreference)
HIPSHIFT_STORAGE(MatrixLayout)
HIPSHIFT_STORAGE(MatrixTransformDesc)
#undef HIPSHIFT_STORAGE

#endif

} // namespace hipshift
#endif

#endif
