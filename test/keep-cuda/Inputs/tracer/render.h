#include <cuda_runtime.h>

void render(int *pixels, int count, cudaStream_t stream);
