// Block votes after some threads have returned, and the numbers that describe the hardware.
#include "show.h"

#define EVERY(Test) __syncthreads_and(Test)

template <int First, int Last> __global__ void votes(int *Out) {
  if (threadIdx.x < First || threadIdx.x > Last || threadIdx.x % 32 == 0)
    return;
  int Count;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(Count) : "r"(threadIdx.x % 3));
  const int Odd = __syncthreads_count(threadIdx.x & 1), Some = __syncthreads_or(threadIdx.x == Last);
  const int Every = EVERY(threadIdx.x >= First), NotEvery = EVERY(threadIdx.x != Last);
  Out[threadIdx.x - First] = Count * 1000000 + Odd * 1000 + (Some != 0) * 100 + (Every != 0) * 10 + (NotEvery != 0);
}

__global__ void onUnits(int *Out, unsigned Units) {
  unsigned Unit;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(Unit));
  atomicAdd(&Out[0], Unit < Units);
}

template <class Properties> int lanesOf(const Properties &Device) { return Device.warpSize; }
template <class Properties> struct Described {
  Properties Device;
  int lanes() const { return this->Device.warpSize; }
};
struct Tuning {
  int warpSize = 8;
};

__global__ void sizes(int *Out) {
  auto Lanes = warpSize;
  const auto Half = [](auto Whole) { return Whole / 2; };
  Out[0] = Lanes;
  Out[1] = Half(warpSize);
  Out[2] = min(warpSize, 100);
}

int main() {
  clear();
  votes<1, 200><<<1, 256>>>(cells());
  show("votes without the first lanes");
  votes<70, 133><<<1, 256>>>(cells());
  show("votes without the first warps");
  cudaDeviceProp Device;
  cudaGetDeviceProperties(&Device, 0);
  onUnits<<<1000, 1>>>(cells(), Device.multiProcessorCount);
  show("units");
  sizes<<<1, 1>>>(cells());
  show("sizes");
  const auto ByPointer = [](const auto *Pointer) { return Pointer->warpSize; };
  const auto &Alias = Device;
  printf("lanes %d %d %d %d %d\n", lanesOf(Device), lanesOf(Tuning()), ByPointer(&Device), Alias.warpSize,
         Described<cudaDeviceProp>{Device}.lanes());
}
