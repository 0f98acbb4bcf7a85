#include <cstdio>
#include <cublas.h>
#include <cuda_runtime.h>

void legacy() {
  float host[] = {1, 2, 3, 4, 0, 0, 0, 0}, *both;
  cublasInit();
  cublasAlloc(8, sizeof(float), (void **)&both);
  cudaMemcpy(both, host, sizeof host, cudaMemcpyHostToDevice);
  cublasSgemm('t', 'N', 2, 2, 2, 2, both, 2, both, 2, 0, both + 4, 2);
  cudaMemcpy(host, both, sizeof host, cudaMemcpyDeviceToHost);
  printf("legacy %g %g %g %g dot %g\n", host[4], host[5], host[6], host[7], cublasSdot(4, both, 1, both, 1));

  cublasSgemm('?', 'N', 2, 2, 2, 1.0f, both, 2, both, 2, 0.0f, both + 4, 2);
  const cublasStatus first = cublasGetError(), second = cublasGetError();
  printf("refused %d, then cleared %d\n", first == CUBLAS_STATUS_INVALID_VALUE, second == CUBLAS_STATUS_SUCCESS);
  cublasFree(both);
  cublasShutdown();
}
