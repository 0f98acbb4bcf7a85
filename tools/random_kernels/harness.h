// What every file of random kernels starts with: the inputs, and the code that runs a kernel.
//
// A kernel has a few steps, and each thread keeps a word for each. The program prints one checksum
// for each step, or with any argument the words themselves.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

using Word = unsigned long long;
constexpr unsigned All = 0xffffffff;
constexpr int Most = 128, Blocks = 2, Threads = Most * Blocks, Steps = 4, Values = 2 * Threads;

struct alignas(16) Inputs {
  int i[Values], im[Values];
  long long l[Values];
  float f[Values], fm[Values];
  double d[Values];
};

struct Outputs {
  Word Kept[Steps][Threads], Own[Threads], Cells[Blocks][8];
};

// The vendors' NaNs differ in sign and payload, which no program should rely on.
template <class Type> __device__ Word bitsOf(Type Value) { return (Word)Value; }
__device__ inline Word bitsOf(float Value) { return Value != Value ? 1 : __float_as_uint(Value); }
__device__ inline Word bitsOf(double Value) {
  return Value != Value ? 1 : __double_as_longlong(Value);
}
__device__ inline Word bitsOf(__half Value) { return bitsOf(__half2float(Value)); }

// A cast of NaN to an integer is known to differ, from a double or to 64 bits.
template <class Type> __device__ Type number(Type Value) { return Value != Value ? 7 : Value; }

struct Keeper {
  Word Sum = 0;
  template <class Type> __device__ void operator()(Type Value) { Sum = Sum * 3 ^ bitsOf(Value); }
};

template <class Type> struct Pair {
  Type first, second;
};
template <class Type> __device__ Type sumOf(Pair<Type> Both, bool Whole) {
  return Whole ? Both.first + Both.second : Both.first;
}
template <class Type> __device__ Type chosen(bool Set, Type Value, Type Otherwise) {
  return Set ? Value : Otherwise;
}
template <class Type>
__device__ __noinline__ Type chosenApart(bool Set, Type Value, Type Otherwise) {
  return Set ? Value : Otherwise;
}

inline Word nextRandom(Word &State) {
  State = State * 6364136223846793005ULL + 1442695040888963407ULL;
  return State ^ State >> 29;
}

/// Every fourth value is an edge of its type. Only operations that are exact make the others.
inline void fill(Inputs &In) {
  const unsigned IntEdges[] = {0, 1, ~0u, 1u << 31, ~0u >> 1, 32, 255, 0x8000, 1u << 24, 0xffff};
  const Word LongEdges[] = {0, 1, ~0ULL, 1ULL << 63, ~0ULL >> 1, 1ULL << 32, (1ULL << 53) + 1};
  const unsigned FloatEdges[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000,
                                 0x00000123, 0x4f000000, 0xcf000000, 0x3f000000, 0x40200000,
                                 0xbfc00000, 0x7f7fffff, 0x477fe000, 0x5f800000, 0x3effffff};
  Word State = 1;
  for (int At = 0; At < Values; ++At) {
    auto Next = [&] { return nextRandom(State); };
    auto Below = [&](int Limit) { return (int)(Next() % Limit); };
    const int Cut = Below(32);
    In.i[At] = Below(4) ? (int)Next() >> Cut : (int)IntEdges[Below(10)];
    In.l[At] = Below(4) ? (long long)Next() >> 2 * Cut : (long long)LongEdges[Below(7)];
    In.im[At] = Below(81) - 40;
    In.fm[At] = (Below(1 << 24) - (1 << 23)) / 262144.0f;
    In.f[At] = (Below(1 << 24) - (1 << 23)) / 1073741824.0f * (float)(1ULL << (Cut + Cut / 2));
    In.d[At] = (double)((long long)Next() >> 11) / (double)(1ULL << 2 * Cut);
    if (Below(4) == 0)
      memcpy(&In.f[At], &FloatEdges[Below(15)], sizeof(float));
    if (Below(4) == 0) {
      float Edge;
      memcpy(&Edge, &FloatEdges[Below(15)], sizeof Edge);
      In.d[At] = Edge;
    }
  }
}

inline void check(cudaError_t Status) {
  if (Status != cudaSuccess) {
    fprintf(stderr, "error: %s\n", cudaGetErrorString(Status));
    exit(1);
  }
}

class Runner {
public:
  explicit Runner(bool PrintsWords) : PrintsWords(PrintsWords) {
    static Inputs Filled;
    fill(Filled);
    check(cudaMalloc(&In, sizeof *In));
    check(cudaMalloc(&Out, sizeof *Out));
    check(cudaMemcpy(In, &Filled, sizeof *In, cudaMemcpyHostToDevice));
    check(cudaMemset(Out, 0, sizeof *Out));
  }

  /// Prints what the kernel that was just launched has kept, and clears it for the next.
  void report(int Kernel) {
    static Outputs Got;
    check(cudaGetLastError());
    check(cudaMemcpy(&Got, Out, sizeof Got, cudaMemcpyDeviceToHost));
    check(cudaMemset(Out, 0, sizeof *Out));
    for (int Step = 0; Step < Steps; ++Step) {
      printf("%d.%d", Kernel, Step);
      Word Sum = 0;
      for (Word Kept : Got.Kept[Step]) {
        Sum ^= Kept;
        Sum = nextRandom(Sum);
        if (PrintsWords)
          printf(" %llx", Kept);
      }
      printf(" %08x\n", (unsigned)(Sum >> 32));
    }
  }

  Inputs *In;
  Outputs *Out;

private:
  bool PrintsWords;
};
