#pragma once

struct Latch {
  int State;
  __device__ bool tryTake() { return atomicExch(&State, 1) == 0; }
  __device__ void take() {
    while (!tryTake())
      __nanosleep(8);
    __threadfence();
  }
  __device__ void give() {
    __threadfence();
    atomicExch(&State, 0);
  }
};

class Holder {
public:
  __device__ explicit Holder(Latch &Held) : Held(Held) { Held.take(); }
  __device__ ~Holder() { Held.give(); }

private:
  Latch &Held;
};

template <class Word> __device__ void acquire(Word *Lock, Word Free) {
  Word Seen;
  do {
    while (*static_cast<volatile Word *>(Lock) != Free) {
    }
    Seen = atomicCAS(Lock, Free, Word(1));
  } while (Seen != Free);
}

#define LOCK(Word) while (atomicCAS(&(Word), 0, 1))
#define UNLOCK(Word) (__threadfence(), atomicExch(&(Word), 0))
