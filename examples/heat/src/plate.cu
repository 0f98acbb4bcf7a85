#include "check.h"
#include "material.h"
#include "plate.h"

// The edges are insulated: a missing neighbour is the cell itself.
__global__ void spread(const float *from, float *to) {
  const int x = threadIdx.x, y = blockIdx.x;
  const int left = max(x - 1, 0), right = min(x + 1, kSide - 1);
  const int up = max(y - 1, 0), down = min(y + 1, kSide - 1);
  const float own = from[y * kSide + x];
  to[y * kSide + x] = own + conductance(x, left) * (from[y * kSide + left] - own) +
                      conductance(x, right) * (from[y * kSide + right] - own) +
                      conductance(x, x) * (from[up * kSide + x] + from[down * kSide + x] - 2 * own);
}

__global__ void sum(const float *plate, float *total) {
  float value = plate[blockIdx.x * kSide + threadIdx.x];
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, value);
}

void step(const float *from, float *to, cudaStream_t stream) {
  spread<<<kSide, kSide, 0, stream>>>(from, to);
  CHECK(cudaGetLastError());
}

float totalHeat(const float *plate, cudaStream_t stream) {
  float *total;
  CHECK(cudaMallocManaged(&total, sizeof *total));
  *total = 0;
  sum<<<kSide, kSide, 0, stream>>>(plate, total);
  CHECK(cudaStreamSynchronize(stream));
  const float result = *total;
  CHECK(cudaFree(total));
  return result;
}
