#include <cuda_runtime_api.h>
#include <stdio.h>

void launch(int *out);

int main() {
  int *device, host = 0;
  cudaMalloc(&device, sizeof host);
  launch(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("sum %d\n", host);
  return 0;
}
