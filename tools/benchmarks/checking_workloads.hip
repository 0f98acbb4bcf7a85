// The kernels that checking.py times. The argument picks one.
#include <hip/hip_runtime.h>
#include <string>

constexpr int Count = 1 << 22, Side = 384, Tile = 16, Block = 256;

__global__ void add(const float *A, const float *B, float *Sum) {
  int Index = blockIdx.x * Block + threadIdx.x;
  Sum[Index] = A[Index] + B[Index];
}

__global__ void multiply(const float *A, const float *B, float *Product) {
  __shared__ float Left[Tile][Tile], Right[Tile][Tile];
  int X = threadIdx.x, Y = threadIdx.y, Row = blockIdx.y * Tile + Y, Column = blockIdx.x * Tile + X;
  float Sum = 0;
  for (int Start = 0; Start < Side; Start += Tile) {
    Left[Y][X] = A[Row * Side + Start + X];
    Right[Y][X] = B[(Start + Y) * Side + Column];
    __syncthreads();
    for (int K = 0; K < Tile; ++K)
      Sum += Left[Y][K] * Right[K][X];
    __syncthreads();
  }
  Product[Row * Side + Column] = Sum;
}

__global__ void reduce(const float *Values, float *Sums) {
  __shared__ float Partial[Block];
  Partial[threadIdx.x] = Values[blockIdx.x * Block + threadIdx.x];
  for (int Step = Block / 2; Step; Step /= 2) {
    __syncthreads();
    if (threadIdx.x < Step)
      Partial[threadIdx.x] += Partial[threadIdx.x + Step];
  }
  if (threadIdx.x == 0)
    Sums[blockIdx.x] = Partial[0];
}

__global__ void histogram(unsigned *Bins) {
  atomicAdd(&Bins[(blockIdx.x * Block + threadIdx.x) * 2654435761u >> 22], 1);
}

__global__ void maths(const float *Values, float *Results) {
  int Index = blockIdx.x * Block + threadIdx.x;
  Results[Index] = sinf(Values[Index] + Index % 100) * expf(Values[Index]);
}

int main(int, char **Arguments) {
  float *A, *B, *Out;
  for (float **Buffer : {&A, &B, &Out})
    if (hipMalloc(Buffer, Count * sizeof(float)) || hipMemset(*Buffer, 0x3c, Count * sizeof(float)))
      return 1;
  std::string Name = Arguments[1];
  for (int Round = 0; Round < 3; ++Round) {
    if (Name == "stream")
      add<<<Count / Block, Block>>>(A, B, Out);
    if (Name == "tiles")
      multiply<<<dim3(Side / Tile, Side / Tile), dim3(Tile, Tile)>>>(A, B, Out);
    if (Name == "reduce")
      reduce<<<Count / Block, Block>>>(A, Out);
    if (Name == "atomics")
      histogram<<<Count / Block, Block>>>(reinterpret_cast<unsigned *>(Out));
    if (Name == "maths")
      maths<<<Count / Block, Block>>>(A, Out);
  }
  return hipGetLastError() || hipDeviceSynchronize();
}
