#include "check.h"
#include "material.h"
#include "plate.h"
#include <utility>
#include <vector>

int main() {
  constexpr int kCentre = kSide * kSide / 2 + kSide / 2;
  std::vector<float> plate(kSide * kSide);
  const size_t bytes = plate.size() * sizeof(float);
  plate[kCentre] = 1000;

  float *now, *next;
  cudaStream_t stream;
  CHECK(cudaMalloc(&now, bytes));
  CHECK(cudaMalloc(&next, bytes));
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaMemcpy(now, plate.data(), bytes, cudaMemcpyHostToDevice));
  setMaterials(0.2f, 0.05f);

  for (int round = 0; round < 50; ++round) {
    step(now, next, stream);
    std::swap(now, next);
  }
  std::printf("total heat %.0f\n", totalHeat(now, stream));
  CHECK(cudaMemcpy(plate.data(), now, bytes, cudaMemcpyDeviceToHost));
  std::printf("six cells left %.2f, six cells right %.2f\n", plate[kCentre - 6],
              plate[kCentre + 6]);

  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFree(now));
  CHECK(cudaFree(next));
}
