#pragma once
#include <cstdio>

/// Cleared memory for a kernel's results.
inline int *cells() {
  static int *Cells;
  if (!Cells)
    cudaMalloc(&Cells, 4096 * sizeof(int));
  return Cells;
}

inline void clear() { cudaMemset(cells(), 0, 4096 * sizeof(int)); }

/// Prints the first few results and a checksum of all, and clears them.
inline void show(const char *Name) {
  static int Got[4096];
  const int Failed = cudaGetLastError() != cudaSuccess;
  cudaMemcpy(Got, cells(), sizeof Got, cudaMemcpyDeviceToHost);
  unsigned Sum = 0;
  for (int Value : Got)
    Sum = Sum * 31 + Value;
  printf("%s%s: %d %d %d %d, %08x\n", Name, Failed ? " failed" : "", Got[0], Got[1], Got[2], Got[3], Sum);
  clear();
}
