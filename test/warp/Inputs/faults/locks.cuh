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

template <class Word> __device__ void acquire(Word *Lock, Word Free) {
  Word Seen;
  do { // error warp-lock
    while (*static_cast<volatile Word *>(Lock) != Free) {
    }
    Seen = atomicCAS(Lock, Free, Word(1));
  } while (Seen != Free);
}

__device__ inline void await(const volatile int *Flag) {
  while (*Flag == 0) { // warning warp-spin
  }
}

__device__ inline int total(int Value) {
  for (int Flip = 16; Flip != 0; Flip /= 2)
    Value += __shfl_xor_sync(~0u, Value, Flip);
  return Value;
}
