// CUB's reductions where programs lean on more than CUB promises.
#include "show.h"
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/functional>

template <class Type, int Width> __global__ void everyLane(int *Out) {
  using Reduce = cub::WarpReduce<Type, Width>;
  __shared__ typename Reduce::TempStorage Scratch[128 / Width];
  const Type Own = Type(threadIdx.x * 37 % 101) * Type(1.1);
  Reduce Sums(Scratch[threadIdx.x / Width]);
  Out[threadIdx.x] = int(Sums.Sum(Own) * 65536);
  Out[128 + threadIdx.x] = int(Sums.Reduce(Own, cuda::maximum<>()));
  const Type Some = Sums.Sum(Own, Width / 2 + 1);
  if (threadIdx.x % Width == 0)
    Out[256 + threadIdx.x] = int(Some);
}

template <class Type> __global__ void afterReturn(int *Out, int Count) {
  using Reduce = cub::BlockReduce<Type, 128>;
  __shared__ typename Reduce::TempStorage Scratch;
  if (threadIdx.x >= Count)
    return;
  const Type Sum = Reduce(Scratch).Sum(Type(threadIdx.x + 1), Count);
  if (threadIdx.x == 0)
    Out[0] = int(Sum);
}

template <class Type> __global__ void afterReturnWhole(int *Out, int Count) {
  using Reduce = cub::BlockReduce<Type, 128>;
  __shared__ typename Reduce::TempStorage Scratch;
  if (threadIdx.x >= Count)
    return;
  const Type Sum = Reduce(Scratch).Sum(Type(threadIdx.x + 1));
  if (threadIdx.x == 0)
    Out[0] = int(Sum);
}

int main() {
  clear();
  everyLane<int, 32><<<1, 128>>>(cells());
  show("int, 32");
  everyLane<unsigned, 8><<<1, 128>>>(cells());
  show("unsigned, 8");
  everyLane<float, 32><<<1, 128>>>(cells());
  show("float, 32");
  everyLane<double, 16><<<1, 128>>>(cells());
  show("double, 16");
  everyLane<long long, 32><<<1, 128>>>(cells());
  show("long long, 32");
  for (int Count : {20, 70, 100}) {
    afterReturn<int><<<1, 128>>>(cells(), Count);
    show("int after a return");
    afterReturn<float><<<1, 128>>>(cells(), Count);
    show("float after a return");
  }
  afterReturnWhole<int><<<1, 128>>>(cells(), 100);
  show("int, with no count");
  afterReturnWhole<float><<<1, 128>>>(cells(), 100);
  show("float, with no count");
}
