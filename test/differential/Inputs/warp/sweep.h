// Runs a kernel over many block shapes and rounds, and prints one hash of all that its threads
// noted. A round is a block; its inputs follow from its number alone, so every GPU gets the same.
#ifndef SWEEP_H
#define SWEEP_H

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <vector>

using Hash = unsigned long long;

__host__ __device__ inline Hash mix(Hash X) {
  X = (X ^ X >> 31) * 0x9fb21c651e98df25ull + 0x632be59bd9b4e019ull;
  X = (X ^ X >> 29) * 0xd6e8feb86659fd93ull;
  return X ^ X >> 32;
}

struct Sweep {
  Hash *Notes;

  __device__ static unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned thread() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static unsigned lane() { return thread() % 32; }
  __device__ static unsigned round() { return blockIdx.x; }

  __device__ __noinline__ static Hash draw(unsigned Owner, unsigned Salt) {
    return mix(mix(round() * 4096ull + threads()) + Owner * 64ull + Salt);
  }
  __device__ static Hash ofThread(unsigned Salt) { return draw(thread(), Salt); }
  __device__ static unsigned ofWarp(unsigned Salt) {
    return static_cast<unsigned>(draw(1024 + thread() / 32, Salt));
  }

  /// A word that is often at the edge of the signed or the unsigned range.
  __device__ static unsigned edgyWord(unsigned Salt) {
    const Hash Bits = ofThread(Salt);
    const unsigned Near = static_cast<unsigned>(Bits >> 8 & 1) << 31;
    return Bits % 3 == 0 ? Near + static_cast<unsigned>(Bits >> 9 & 3) - 2
                         : static_cast<unsigned>(Bits >> 32);
  }

  /// A number of any of several magnitudes, so that the order of a sum shows in its rounding.
  __device__ static float roughFloat(unsigned Salt) {
    const unsigned Bits = static_cast<unsigned>(ofThread(Salt));
    return __uint_as_float((Bits & 0x83ffffffu) | 0x3c000000u);
  }

  /// Lanes of the caller's warp: all, none, a prefix, or a sparse, even or dense scatter.
  __device__ static unsigned someLanes(unsigned Salt) {
    const unsigned A = ofWarp(Salt), B = ofWarp(Salt + 1), Kind = ofWarp(Salt + 2) % 7;
    const unsigned Scatter = Kind == 2 ? A & B : Kind == 3 ? A | B : A;
    return Kind == 0 ? 0 : Kind == 1 ? (2u << A % 32) - 1 : Kind < 5 ? Scatter : ~0u;
  }
  __device__ static bool isIn(unsigned Lanes) { return (Lanes >> lane() & 1) != 0; }

  __device__ __noinline__ static void fold(Hash *Slot, Hash Bits) { *Slot = mix(*Slot) + Bits; }

  /// Writes through to memory, because a thread may return at any time.
  template <class T> __device__ void note(T Value) const {
    static_assert(sizeof(T) <= sizeof(Hash), "note the members one by one");
    Hash Bits = 0;
    memcpy(&Bits, &Value, sizeof(T));
    fold(Notes + round() * threads() + thread(), Bits + sizeof(T));
  }
};

inline void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::printf("failed: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

/// One to three dimensions, with whole and partial warps and wavefronts.
const std::vector<dim3> AnyShape = {1, 20, 32, 50, 64, 96, 256, {8, 4, 3}, {5, 7, 2}, {3, 43}};
const std::vector<dim3> WholeWarps = {32, 64, 96, {8, 4, 5}};

inline void sweep(const char *Name, void (*Kernel)(Sweep), const std::vector<dim3> &Shapes,
                  unsigned Rounds = 48, bool Cooperative = false) {
  Hash Total = 0;
  for (const dim3 &Shape : Shapes) {
    std::vector<Hash> Notes(Rounds * Shape.x * Shape.y * Shape.z);
    const size_t Bytes = Notes.size() * sizeof(Hash);
    Sweep S;
    check(cudaMalloc(&S.Notes, Bytes));
    check(cudaMemset(S.Notes, 0, Bytes));
    void *Arguments[] = {&S};
    const void *Entry = reinterpret_cast<const void *>(Kernel);
    if (Cooperative)
      check(cudaLaunchCooperativeKernel(Entry, dim3(Rounds), Shape, Arguments, 0, nullptr));
    else
      check(cudaLaunchKernel(Entry, dim3(Rounds), Shape, Arguments, 0, nullptr));
    check(cudaMemcpy(Notes.data(), S.Notes, Bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(S.Notes));
    for (Hash Note : Notes)
      Total = mix(Total) + Note;
  }
  std::printf("%016llx %s\n", Total, Name);
}

#endif
