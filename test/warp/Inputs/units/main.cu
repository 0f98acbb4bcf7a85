__device__ void lockForAll(int *Word);
__device__ void lockForOne(int *Word);

__global__ void use(int *Words) {
  lockForAll(Words);
  if (threadIdx.x == 0)
    lockForOne(Words + 1);
}

int main() {}
