#pragma once
#include <cuda_runtime.h>

// Plates are kSide x kSide temperatures in device memory.
void step(const float *from, float *to, cudaStream_t stream);
float totalHeat(const float *plate, cudaStream_t stream);
