__device__ void elsewhere() {}
