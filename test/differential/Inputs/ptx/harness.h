// Runs the statements that sweep.py writes, and prints a line for each: a hash of its results, or
// for an approximation whether they are within its bound. All NaNs count as one, and from mul.ftz
// the least normal number counts as zero: docs/ptx.md names both differences.
#ifndef PTX_SWEEP_HARNESS_H
#define PTX_SWEEP_HARNESS_H

#include "bounds.h"
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
#include <map>
#include <vector>

using type_h = uint16_t;
using type_r = uint32_t;
using type_l = uint64_t;
using type_f = float;
using type_d = double;

__device__ inline type_h as_h(uint64_t Bits) { return type_h(Bits); }
__device__ inline type_r as_r(uint64_t Bits) { return type_r(Bits); }
__device__ inline type_l as_l(uint64_t Bits) { return Bits; }
__device__ inline type_f as_f(uint64_t Bits) { return __uint_as_float(type_r(Bits)); }
__device__ inline type_d as_d(uint64_t Bits) { return __longlong_as_double(Bits); }

/// The first value is kept as it is.
template <class T> __device__ uint64_t fold(uint64_t Sum, T Value) {
  uint64_t Bits = 0;
  memcpy(&Bits, &Value, sizeof Value);
  return Sum * 0x100000001b3ull + Bits;
}

constexpr int BlockSize = 128;

/// Each thread has 32 bytes of global and of shared memory, which start as its inputs and differ a
/// little. Statements reach them at an offset of 32.
struct alignas(32) Operands {
  uint64_t Values[4];
};

struct Addresses {
  char *Global;
  uint32_t Offset;
};

struct Result {
  uint64_t Value, Memory;
};

#define SWEEP_BEGIN(Name)                                                                          \
  __global__ void Name(int Number, Operands *Global, Result *Results) {                            \
    __shared__ Operands Shared[BlockSize + 1];                                                     \
    const int Index = blockIdx.x * BlockSize + threadIdx.x;                                        \
    const Operands Own = Shared[threadIdx.x + 1] = Global[Index];                                  \
    const uint64_t *In = Own.Values;                                                               \
    Shared[threadIdx.x + 1].Values[0] ^= 1;                                                        \
    Shared[threadIdx.x + 1].Values[1] ^= ~0ull;                                                    \
    const Addresses Cell{reinterpret_cast<char *>(Global + Index) - 32,                            \
                         uint32_t(__cvta_generic_to_shared(Shared + threadIdx.x))};                \
    uint64_t Out = 0, Memory = 0;                                                                  \
    __syncthreads();                                                                               \
    switch (Number) {

#define SWEEP_END                                                                                  \
  }                                                                                                \
  __syncthreads();                                                                                 \
  for (int Word = 0; Word < 4; ++Word)                                                             \
    Memory = fold(fold(Memory, Global[Index].Values[Word]), Shared[threadIdx.x + 1].Values[Word]); \
  Results[Index] = {Out, Memory};                                                                  \
  }

enum class Check { Exact, Memory, Approximate };

struct Case {
  const char *Text;
  void (*Kernel)(int, Operands *, Result *);
  Check By;
  const char *ResultType;
  const char *SourceTypes[4];
};

inline uint64_t canonical(const Layout &Type, uint64_t Bits, bool Flushes) {
  for (int Shift = 0; Type.Exponent != 0 && Shift < 16 * Type.Lanes; Shift += 16) {
    const uint64_t Size = Bits >> Shift & (Type.sign() - 1);
    if (Size > Type.infinity())
      Bits |= Type.mask() << Shift;
    else if (Flushes && Size == 1ull << Type.Fraction)
      Bits ^= Size << Shift;
  }
  return Bits;
}

inline const std::vector<Operands> &inputsOf(const Case &Each) {
  static std::map<std::string, std::vector<Operands>> Made;
  const bool Tame = Each.By == Check::Memory;
  std::string Key = Tame ? "tame" : "";
  for (const char *Type : Each.SourceTypes)
    Key += Type;
  std::vector<Operands> &All = Made[Key];
  if (All.empty()) {
    All.resize(Inputs);
    for (int Operand = 0; Operand < 4; ++Operand) {
      const Layout Type(Each.SourceTypes[Operand]);
      for (int Index = 0; Index < Inputs; ++Index)
        All[Index].Values[Operand] = input(Type, Operand, Index, Tame);
    }
  }
  return All;
}

/// Details, if set, gets each input and result, to find the ones behind a hash that differs.
inline void report(const Case &Each, const std::vector<Result> &Results, FILE *Details) {
  const Layout Type(Each.ResultType);
  const std::vector<Operands> &Given = inputsOf(Each);
  const bool Flushes =
      Each.By == Check::Exact && strstr(Each.Text, "mul") && strstr(Each.Text, ".ftz");
  uint64_t Hash = 0;
  int Outside = 0;
  for (int Index = 0; Index < Inputs; ++Index) {
    const uint64_t *In = Given[Index].Values;
    const uint64_t Value = canonical(Type, Results[Index].Value, Flushes);
    Hash = mix(mix(Hash + Value) + Results[Index].Memory);
    for (int Shift = 0; Each.By == Check::Approximate && Shift < 16 * Type.Lanes; Shift += 16)
      Outside += !withinBound(Each.Text, Type, In[0] >> Shift, In[1] >> Shift, Value >> Shift);
    if (Details)
      fprintf(Details, "%s %lx %lx %lx: %lx\n", Each.Text, In[0], In[1], In[2], Value);
  }
  if (Each.By != Check::Approximate)
    printf("%08x %s\n", unsigned(Hash), Each.Text);
  else if (Outside == 0)
    printf("bounded %s\n", Each.Text);
  else
    printf("%d-outside %s\n", Outside, Each.Text);
}

inline int runAll(const Case *Cases, int Count, const char *DetailsPath) {
  FILE *Details = DetailsPath ? fopen(DetailsPath, "w") : nullptr;
  Operands *Given;
  Result *Computed;
  std::vector<Result> Results(Inputs);
  if (cudaMalloc(&Given, Inputs * sizeof(Operands)) ||
      cudaMalloc(&Computed, Inputs * sizeof(Result)))
    return 1;
  for (int Number = 0; Number < Count; ++Number) {
    const Case &Each = Cases[Number];
    if (cudaMemcpy(Given, inputsOf(Each).data(), Inputs * sizeof(Operands), cudaMemcpyHostToDevice))
      return 1;
    Each.Kernel<<<Inputs / BlockSize, BlockSize>>>(Number, Given, Computed);
    if (cudaMemcpy(Results.data(), Computed, Inputs * sizeof(Result), cudaMemcpyDeviceToHost)) {
      fprintf(stderr, "failed: %s\n", Each.Text);
      return 1;
    }
    report(Each, Results, Details);
  }
  return Details ? fclose(Details) : 0;
}

#endif
