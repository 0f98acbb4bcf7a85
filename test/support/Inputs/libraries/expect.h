// Checks that run on the host or in a kernel. A failure prints its line, and main returns 1.
// These programs also build with nvcc, where they test the expectations against CUDA itself.
#ifndef TEST_EXPECT_H
#define TEST_EXPECT_H

#include <cstdio>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define RUNTIME(Name) hip##Name
#else
#define RUNTIME(Name) cuda##Name
#endif

__managed__ int Failures;

__host__ __device__ __attribute__((noinline)) inline void expect(bool Holds, int Line) {
  if (!Holds) {
    printf("line %d does not hold\n", Line);
    Failures = 1;
  }
}
#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), __LINE__)

template <class T> T *allocate(int Count = 1) {
  T *Memory = nullptr;
  EXPECT(RUNTIME(MallocManaged)(&Memory, Count * sizeof(T)) == RUNTIME(Success));
  __builtin_memset(static_cast<void *>(Memory), 0, Count * sizeof(T));
  return Memory;
}

inline void finish() {
  EXPECT(RUNTIME(GetLastError)() == RUNTIME(Success));
  EXPECT(RUNTIME(DeviceSynchronize)() == RUNTIME(Success));
}

#endif
