__device__ void lockForAll(int *Word);
__device__ void lockForOne(int *Word);
__device__ void meet();

__global__ void use(int *Words) {
  lockForAll(Words);
  meet();
  if (threadIdx.x == 0)
    lockForOne(Words + 1);
}

int main() {}
