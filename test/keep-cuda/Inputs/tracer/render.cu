#include "render.h"
#include <cuda_runtime.h>

#ifndef SCALE
#error The flags of the build were lost.
#endif

__global__ void shade(int *pixels) { pixels[threadIdx.x] = SCALE * threadIdx.x; }

void render(int *pixels, int count, cudaStream_t stream) { shade<<<1, count, 0, stream>>>(pixels); }
