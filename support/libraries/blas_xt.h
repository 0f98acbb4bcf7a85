// SPDX-License-Identifier: MIT-0
// cuBLASXt's matrix product, whose operands may be in host memory. C++ only.
//
// On AMD one device does the work: the operands are copied to it whole, and the result back. Like
// cuBLASXt's, a call returns when the result is there, and leaves the current device as it was.
#ifndef HIPSHIFT_BLAS_XT_H
#define HIPSHIFT_BLAS_XT_H

#include "c_api.h"

#if defined(__cplusplus) && HIPSHIFT_FOR_AMD

#include <hipblas/hipblas.h>

#include <climits>

namespace hipshift {
namespace blas_xt {

struct Context {
  int Device = 0;
  int BlockSize = 1024;
  hipblasHandle_t Handle = nullptr;
};

// Makes a device current for a scope.
class OnDevice {
public:
  explicit OnDevice(int Device)
      : Entered(hipGetDevice(&Previous) == hipSuccess && hipSetDevice(Device) == hipSuccess) {}
  OnDevice(const OnDevice &) = delete;
  ~OnDevice() {
    if (Entered)
      (void)hipSetDevice(Previous);
  }
  explicit operator bool() const { return Entered; }

private:
  int Previous = 0;
  bool Entered;
};

// A column-major matrix's copy on the device, with no gaps between its columns.
template <class T> class Staged {
public:
  Staged(size_t RowCount, size_t ColumnCount) : Rows(RowCount), Columns(ColumnCount) {}
  Staged(const Staged &) = delete;
  ~Staged() { (void)hipFree(Data); }

  T *data() const { return Data; }
  int stride() const { return Rows ? static_cast<int>(Rows) : 1; }
  bool allocate() { return hipMalloc(&Data, Rows * Columns * sizeof(T)) == hipSuccess; }
  bool load(const T *From, size_t Stride) { return copy(Data, Rows, From, Stride); }
  bool store(T *To, size_t Stride) { return copy(To, Stride, Data, Rows); }

private:
  bool copy(T *To, size_t ToStride, const T *From, size_t FromStride) const {
    return Rows == 0 || Columns == 0 ||
           hipMemcpy2D(To, ToStride * sizeof(T), From, FromStride * sizeof(T), Rows * sizeof(T),
                       Columns, hipMemcpyDefault) == hipSuccess;
  }

  size_t Rows, Columns;
  T *Data = nullptr;
};

template <class T, class Routine>
hipblasStatus_t gemm(Routine Multiply, Context *State, hipblasOperation_t LeftOp,
                     hipblasOperation_t RightOp, size_t Rows, size_t Columns, size_t Depth,
                     const T *Alpha, const T *Left, size_t LeftStride, const T *Right,
                     size_t RightStride, const T *Beta, T *Sum, size_t SumStride) {
  if (!State)
    return HIPBLAS_STATUS_NOT_INITIALIZED;
  if (Rows > INT_MAX || Columns > INT_MAX || Depth > INT_MAX)
    return HIPBLAS_STATUS_NOT_SUPPORTED;
  const OnDevice Scope(State->Device);
  if (!Scope || (!State->Handle && hipblasCreate(&State->Handle) != HIPBLAS_STATUS_SUCCESS))
    return HIPBLAS_STATUS_NOT_INITIALIZED;

  const bool LeftPlain = LeftOp == HIPBLAS_OP_N, RightPlain = RightOp == HIPBLAS_OP_N;
  Staged<T> First(LeftPlain ? Rows : Depth, LeftPlain ? Depth : Rows);
  Staged<T> Second(RightPlain ? Depth : Columns, RightPlain ? Columns : Depth);
  Staged<T> Result(Rows, Columns);
  if (!First.allocate() || !Second.allocate() || !Result.allocate())
    return HIPBLAS_STATUS_ALLOC_FAILED;
  if (!First.load(Left, LeftStride) || !Second.load(Right, RightStride) ||
      !Result.load(Sum, SumStride))
    return HIPBLAS_STATUS_MAPPING_ERROR;

  const hipblasStatus_t Status =
      Multiply(State->Handle, LeftOp, RightOp, static_cast<int>(Rows), static_cast<int>(Columns),
               static_cast<int>(Depth), Alpha, First.data(), First.stride(), Second.data(),
               Second.stride(), Beta, Result.data(), Result.stride());
  if (Status != HIPBLAS_STATUS_SUCCESS)
    return Status;
  return Result.store(Sum, SumStride) ? Status : HIPBLAS_STATUS_MAPPING_ERROR;
}

} // namespace blas_xt

using BlasXtHandle = blas_xt::Context *;

inline hipblasStatus_t blasXtCreate(BlasXtHandle *State) {
  *State = new blas_xt::Context;
  return HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t blasXtDestroy(BlasXtHandle State) {
  if (!State)
    return HIPBLAS_STATUS_NOT_INITIALIZED;
  const hipblasHandle_t Handle = State->Handle;
  delete State;
  return Handle ? hipblasDestroy(Handle) : HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t blasXtDeviceSelect(BlasXtHandle State, int Count, int *Devices) {
  if (!State || State->Handle || Count < 1)
    return HIPBLAS_STATUS_INVALID_VALUE;
  State->Device = Devices[0];
  return HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t blasXtSetBlockDim(BlasXtHandle State, int Size) {
  if (!State || Size < 1)
    return HIPBLAS_STATUS_INVALID_VALUE;
  State->BlockSize = Size;
  return HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t blasXtGetBlockDim(BlasXtHandle State, int *Size) {
  if (!State)
    return HIPBLAS_STATUS_NOT_INITIALIZED;
  *Size = State->BlockSize;
  return HIPBLAS_STATUS_SUCCESS;
}

#define HIPSHIFT_XT_GEMM(NAME, TYPE)                                                               \
  template <class... Values> hipblasStatus_t blasXt##NAME(Values... Given) {                       \
    return blas_xt::gemm<TYPE>(hipblas##NAME, Given...);                                           \
  }
HIPSHIFT_XT_GEMM(Sgemm, float)
HIPSHIFT_XT_GEMM(Dgemm, double)
HIPSHIFT_XT_GEMM(Cgemm, hipComplex)
HIPSHIFT_XT_GEMM(Zgemm, hipDoubleComplex)
#undef HIPSHIFT_XT_GEMM

} // namespace hipshift

#elif defined(__cplusplus)

#include <cublasXt.h>

namespace hipshift {
using BlasXtHandle = cublasXtHandle_t;
#define HIPSHIFT_XT_FORWARD(NAME)                                                                  \
  __attribute__((unused)) static constexpr auto &blasXt##NAME = cublasXt##NAME;
HIPSHIFT_XT_FORWARD(Create)
HIPSHIFT_XT_FORWARD(Destroy)
HIPSHIFT_XT_FORWARD(DeviceSelect)
HIPSHIFT_XT_FORWARD(SetBlockDim)
HIPSHIFT_XT_FORWARD(GetBlockDim)
HIPSHIFT_XT_FORWARD(Sgemm)
HIPSHIFT_XT_FORWARD(Dgemm)
HIPSHIFT_XT_FORWARD(Cgemm)
HIPSHIFT_XT_FORWARD(Zgemm)
#undef HIPSHIFT_XT_FORWARD
} // namespace hipshift

#endif

#endif
