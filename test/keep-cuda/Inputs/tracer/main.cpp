#include "render.h"
#include <cstdio>
#include <cstdlib>

static void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::printf("%s\n", cudaGetErrorString(status));
  std::exit(1);
}

int main() {
  int *pixels, image[4] = {};
  cudaStream_t stream;
  cudaEvent_t done;
  check(cudaSetDevice(0));
  check(cudaStreamCreate(&stream));
  check(cudaEventCreate(&done));
  check(cudaMalloc(&pixels, sizeof image));
  check(cudaMemcpy(pixels, image, sizeof image, cudaMemcpyHostToDevice));
  render(pixels, 4, stream);
  check(cudaEventRecord(done, stream));
  check(cudaEventSynchronize(done));
  check(cudaDeviceSynchronize());
  check(cudaMemcpy(image, pixels, sizeof image, cudaMemcpyDeviceToHost));
  check(cudaFree(pixels));
  std::printf("%d %d %d %d\n", image[0], image[1], image[2], image[3]);
}
