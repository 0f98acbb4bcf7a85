#include <cstdio>
#include <cublasXt.h>
#include <cublas_v2.h>

#define TRY(call) \
  if ((call) != CUBLAS_STATUS_SUCCESS) printf("line %d failed\n", __LINE__)

void legacy();

static void modes(bool fast) {
  cublasHandle_t handle;
  TRY(cublasCreate(&handle));
  TRY(cublasSetMathMode(handle, fast ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH));
  const cublasComputeType_t compute = fast ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
  const cublasGemmAlgo_t algorithm = CUBLAS_GEMM_ALGO3_TENSOR_OP;
  const cudaDataType wide = CUDA_R_64F;
  TRY(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 0, 0, 0, 0, 0, CUDA_R_32F, 1, 0, CUDA_R_32F, 1, 0, 0,
                   CUDA_R_32F, 1, compute, algorithm));
  TRY(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 0, 0, 0, 0, 0, wide, 1, 0, wide, 1, 0, 0, wide, 1, wide,
                   CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  TRY(cublasDestroy(handle));
}

static void onHost() {
  cublasXtHandle_t handle;
  TRY(cublasXtCreate(&handle));
  // Each column of these has a gap after it, which must be neither read nor written.
  const float left[] = {1, 2, 3, -1, 4, 5, 6, -1}, right[] = {1, 10, 100}, two = 2, one = 1;
  float sum[] = {1, 1, -7};
  TRY(cublasXtSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 1, 3, &two, left, 4, right, 3, &one, sum, 3));
  printf("on the host %g %g %g\n", sum[0], sum[1], sum[2]);
  TRY(cublasXtDestroy(handle));
}

int main() {
  modes(true);
  onHost();
  legacy();
}
