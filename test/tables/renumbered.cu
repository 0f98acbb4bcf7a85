// Code that relies on CUDA's numbers or on the order of members is ported or reported, and no other.
// RUN: sed 's|//.*||' %s > %t.cu
// RUN: %exits 3 %hipshift convert -v --lexical %t.cu -o %t.out.cu 2>&1 | grep -E '\[re(numbered|ordered)' \
// RUN:   | FileCheck %s --implicit-check-not='[re'
// RUN: FileCheck %s --check-prefix=TEXT < %t.out.cu
#include <cublas_v2.h>

void declared(cublasOperation_t), (*pointer)(cublasOperation_t);
struct Holder { int of(cublasOperation_t) const; };
void visit(cudaMemsetParams) { int a, b; }

void casts(int flag, int saved, void *raw) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'hipblasOperation_t'{{.*}} [renumbered-cast]
  cublasOperation_t a = (cublasOperation_t)flag;
  // CHECK: :[[@LINE+1]]:{{.*}} [renumbered-cast]
  auto b = static_cast<cublasFillMode_t>(flag + 1);
  // TEXT: hipblasSideMode_t(HIPBLAS_SIDE_LEFT)
  auto c = cublasSideMode_t(0);
  // TEXT: (hipDeviceAttributeComputeCapabilityMajor)
  auto d = (enum cudaDeviceAttr)(0x4b);
  // TEXT: (hipblasStatus_t)HIPBLAS_STATUS_EXECUTION_FAILED, same = (hipError_t)2, none = (hipError_t)30;
  auto e = (cublasStatus_t)13, same = (cudaError_t)2, none = (cudaError_t)30;
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} [renumbered-cast]
  auto lacking = (cudaError_t)26;

  auto byName = (cublasOperation_t)CUBLAS_OP_T;
  auto sameNumbers = (cudaMemcpyKind)flag;
  auto passedOn = (cudaError_t)saved, success = (cudaError_t)0;
  auto many = (cublasOperation_t *)raw + sizeof(cublasOperation_t) * flag;
  cublasOperation_t both[] = {CUBLAS_OP_N, CUBLAS_OP_T};
}

void lists(void *data, cudaMemsetParams other) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}'hipMemsetParams'{{.*}} [reordered-members]
  cudaMemsetParams a = {data, 0, 7, 1, 64, 1};
  // CHECK: :[[@LINE+1]]:{{.*}} [reordered-members]
  cudaMemsetParams b[2]{{}, {data, 0, 7}};
  // CHECK: :[[@LINE+1]]:{{.*}} [reordered-members]
  auto c = cudaMemsetParams{data, 8};

  cudaMemsetParams zero = {0}, copy{other};
  cudaKernelNodeParams zeros = {NULL, 0, 0};
  cudaMemsetParams named = {.dst = data, .value = 7};
  cudaMemsetParams copies[] = {other, other};
  cudaExtent sameOrder = {1, 2, 3};
}
