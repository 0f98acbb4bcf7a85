// Critical sections inside their loops. Each of these hangs on a wavefront if it is only renamed.
#include <cstdio>

__device__ int Mutex;
__device__ volatile int Count;

#define WITH_LOCK(Work)                                                                            \
  for (bool Done = false; !Done;)                                                                  \
    if (atomicCAS(&Mutex, 0, 1) == 0) {                                                            \
      Work;                                                                                        \
      atomicExch(&Mutex, 0);                                                                       \
      Done = true;                                                                                 \
    }

struct Guarded {
  int *Word;
  __device__ bool tryLock() { return atomicExch(Word, 1) == 0; }
  __device__ void unlock() { atomicExch(Word, 0); }
};

template <class Work> __device__ int locked(Guarded Lock, Work Section) {
  for (;;) {
    if (Lock.tryLock()) {
      const int Result = Section();
      Lock.unlock();
      return Result;
    }
  }
}

__global__ void count() {
  WITH_LOCK(Count = Count + 1)

  bool Won;
  do {
    if ((Won = atomicCAS(&Mutex, 0, 1) == 0)) {
      Count = Count + 10;
      atomicExch(&Mutex, 0);
    }
  } while (!Won);

  while (true) {
    if (atomicCAS(&Mutex, 0, 1) == 0) {
      Count = Count + 100;
      atomicExch(&Mutex, 0);
      break;
    }
  }

  locked(Guarded{&Mutex}, [] { return Count = Count + 1000; });
}

__global__ void report() { printf("count %d\n", Count); }

int main() {
  count<<<2, 100>>>();
  report<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
