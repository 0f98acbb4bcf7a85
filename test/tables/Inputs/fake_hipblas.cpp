// Stands in for hipBLAS, and refuses the modes that hipBLAS refuses on AMD.
#include <cstdio>
#include <hipblas/hipblas.h>
#include <vector>

static std::vector<float> fetch(const float *Device, int Count) {
  std::vector<float> Host(Count);
  (void)hipMemcpy(Host.data(), Device, Count * sizeof(float), hipMemcpyDeviceToHost);
  return Host;
}

hipblasStatus_t hipblasCreate(hipblasHandle_t *Handle) {
  *Handle = new int;
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDestroy(hipblasHandle_t Handle) {
  delete static_cast<int *>(Handle);
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSetMathMode(hipblasHandle_t, hipblasMath_t Mode) {
  return Mode == HIPBLAS_DEFAULT_MATH ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_SUPPORTED;
}

hipblasStatus_t hipblasSdot(hipblasHandle_t, int Count, const float *X, int, const float *Y, int,
                            float *Result) {
  const std::vector<float> Left = fetch(X, Count), Right = fetch(Y, Count);
  *Result = 0;
  for (int I = 0; I < Count; ++I)
    *Result += Left[I] * Right[I];
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSgemm(hipblasHandle_t, hipblasOperation_t OpA, hipblasOperation_t OpB, int M,
                             int N, int K, const float *Alpha, const float *A, int Lda,
                             const float *B, int Ldb, const float *Beta, float *C, int Ldc) {
  if ((OpA != HIPBLAS_OP_N && OpA != HIPBLAS_OP_T) || OpB != HIPBLAS_OP_N)
    return HIPBLAS_STATUS_INVALID_VALUE;
  const bool Plain = OpA == HIPBLAS_OP_N;
  const std::vector<float> Left = fetch(A, Lda * (Plain ? K : M)), Right = fetch(B, Ldb * N);
  std::vector<float> Sum = fetch(C, Ldc * N);
  for (int Column = 0; Column < N; ++Column)
    for (int Row = 0; Row < M; ++Row) {
      float &Cell = Sum[Row + Column * Ldc] *= *Beta;
      for (int I = 0; I < K; ++I)
        Cell += *Alpha * Left[Plain ? Row + I * Lda : I + Row * Lda] * Right[I + Column * Ldb];
    }
  (void)hipMemcpy(C, Sum.data(), Sum.size() * sizeof(float), hipMemcpyHostToDevice);
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasGemmEx(hipblasHandle_t, hipblasOperation_t, hipblasOperation_t, int, int,
                              int, const void *, const void *, hipDataType, int, const void *,
                              hipDataType, int, const void *, void *, hipDataType, int,
                              hipblasComputeType_t Compute, hipblasGemmAlgo_t Algorithm) {
  if (Algorithm != HIPBLAS_GEMM_DEFAULT)
    return HIPBLAS_STATUS_INVALID_ENUM;
  printf("computes in %s\n", Compute == HIPBLAS_COMPUTE_32F   ? "float"
                             : Compute == HIPBLAS_COMPUTE_64F ? "double"
                                                              : "a refused type");
  return HIPBLAS_STATUS_SUCCESS;
}
