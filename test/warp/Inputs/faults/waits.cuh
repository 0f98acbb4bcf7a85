#pragma once

struct Latch {
  unsigned State;
  __device__ bool tryTake() { return atomicExch(&State, 1u) == 0; }
  __device__ void take() {
    while (!tryTake()) // error warp-lock
      __nanosleep(8);
  }
  __device__ void give() { atomicExch(&State, 0u); }
};

__device__ inline void await(const volatile int *Flag) {
  while (*Flag == 0) { // error warp-spin
  }
}

__device__ inline int total(int Value) {
  for (int Flip = 16; Flip != 0; Flip /= 2)
    Value += __shfl_xor_sync(~0u, Value, Flip);
  return Value;
}
