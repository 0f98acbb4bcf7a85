// Draws from cuRAND's device generators with fixed seeds.
//
// Integers and uniform numbers are hashed bit for bit. The other distributions go through
// approximate functions, so each is printed to fewer digits than its type has.
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <curand_kernel.h>
#include <type_traits>

#ifndef LAUNCH
#define LAUNCH(KERNEL, ...) KERNEL<<<1, Threads>>>(__VA_ARGS__)
#endif

using Wide = unsigned long long;
constexpr int Threads = 64;

struct Results {
  Wide Seeded[Threads], Raw[Threads], Uniform[Threads], Skipped[Threads], Counts[Threads];
  double Singles[32], Doubles[32];
  int SingleCount, DoubleCount;
};

template <class Type> __host__ __device__ void mix(Wide &Hash, Type Value) {
  unsigned Words[sizeof Value / 4];
  memcpy(Words, &Value, sizeof Value);
  for (unsigned Word : Words)
    Hash = (Hash ^ Hash >> 31 ^ Word) * 0x9e3779b97f4a7c15u + 1;
}

/// Keeps one thread's draws.
struct Keeper {
  Results *Out;
  __device__ void operator()(float X) {
    if (threadIdx.x == 5)
      Out->Singles[Out->SingleCount++] = X;
  }
  __device__ void operator()(double X) {
    if (threadIdx.x == 5)
      Out->Doubles[Out->DoubleCount++] = X;
  }
  template <class Pair> __device__ void two(Pair X) { (*this)(X.x), (*this)(X.y); }
  template <class Four> __device__ void four(Four X) { two(X), (*this)(X.z), (*this)(X.w); }
};

__device__ void drawOwn(curandState *State, Results *Out) {
  mix(Out->Seeded[threadIdx.x], State->d + State->v[4]);
}

__device__ void drawOwn(curandStateMRG32k3a *State, Results *Out) {
  skipahead_subsequence(threadIdx.x * 77, State);
  mix(Out->Seeded[threadIdx.x], State->s1[0] + State->s2[2]);
}

__device__ void drawOwn(curandStatePhilox4_32_10_t *State, Results *Out) {
  Keeper Keep{Out};
  mix(Out->Seeded[threadIdx.x], curand_Philox4x32_10(State->ctr, State->key));
  mix(Out->Raw[threadIdx.x], curand4(State));
  mix(Out->Uniform[threadIdx.x], curand_uniform4(State));
  mix(Out->Uniform[threadIdx.x], curand_uniform2_double(State));
  mix(Out->Uniform[threadIdx.x], curand_uniform4_double(State));
  mix(Out->Counts[threadIdx.x], curand_poisson4(State, 3.5));
  mix(Out->Counts[threadIdx.x], curand_poisson4(State, 5000));
  Keep.four(curand_normal4(State));
  Keep.four(curand_normal4_double(State));
  Keep.four(curand_log_normal4(State, 0.5f, 0.25f));
  Keep.four(curand_log_normal4_double(State, 0.5, 0.25));
}

template <class Generator> __device__ void drawSingly(Generator *State, Results *Out) {
  Keeper Keep{Out};
  for (int Round = 0; Round < 9; ++Round) {
    mix(Out->Raw[threadIdx.x], curand(State));
    mix(Out->Uniform[threadIdx.x], curand_uniform(State));
    mix(Out->Uniform[threadIdx.x], curand_uniform_double(State));
  }
  // An odd number, so that a spare normal number is waiting when a log-normal one is asked for.
  for (int Round = 0; Round < 3; ++Round)
    Keep(curand_normal(State)), Keep(curand_normal_double(State));
  for (int Round = 0; Round < 2; ++Round)
    Keep(curand_log_normal(State, 0.5f, 0.25f)), Keep(curand_log_normal_double(State, 0.5, 0.25));
  for (double Mean : {0.5, 7.0, 63.0, 9000.0})
    mix(Out->Counts[threadIdx.x], curand_poisson(State, Mean));
}

template <class Generator> __global__ void drawPseudo(Results *Out) {
  // cuRAND's tables for MRG32k3a end before the last bits of a count.
  const int Unused = std::is_same<Generator, curandStateMRG32k3a>::value ? 14 : 0;
  const Wide Lane = threadIdx.x, Far = (Lane == 63 ? ~0ull : (1ull << Lane) + Lane) >> Unused;
  Generator State;
  curand_init(Lane % 8 ? 0x9e3779b97f4a7c15u * Lane : Lane, Lane % 2 ? Far : Lane, Lane, &State);
  mix(Out->Seeded[Lane], curand(&State));
  drawOwn(&State, Out);
  drawSingly(&State, Out);
  Keeper Keep{Out};
  Keep.two(curand_normal2(&State));
  Keep.two(curand_normal2_double(&State));
  Keep.two(curand_log_normal2(&State, 0.5f, 0.25f));
  Keep.two(curand_log_normal2_double(&State, 0.5, 0.25));
  skipahead(Far, &State);
  mix(Out->Skipped[Lane], curand(&State));
  skipahead_sequence(Far, &State);
  mix(Out->Skipped[Lane], curand(&State));
}

template <class Word, class Generator, class... Scramble>
__global__ void drawQuasi(Results *Out, Scramble... Constant) {
  constexpr int Bits = 8 * sizeof(Word);
  Word Directions[Bits];
  for (int Bit = 0; Bit < Bits; ++Bit)
    Directions[Bit] = Word(0x9e3779b97f4a7c15u * (Bit + 1) | 1) << (Bits - 1 - Bit);
  Generator State;
  curand_init(Directions, Constant..., Word(threadIdx.x) << (Bits - 8) | threadIdx.x, &State);
  drawSingly(&State, Out);
  mix(Out->Counts[threadIdx.x], curand_poisson(&State, 900));
  skipahead(threadIdx.x * 1000u, &State);
  mix(Out->Skipped[threadIdx.x], curand(&State));
}

/// The mean and variance of Poisson numbers, where the port has its own method.
__global__ void drawMiddling(double *Sums, double Mean) {
  curandStatePhilox4_32_10_t State;
  curand_init(1, threadIdx.x, 0, &State);
  for (int Round = 0; Round < 256; ++Round) {
    const double Deviation = curand_poisson(&State, Mean) - Mean;
    Sums[2 * threadIdx.x] += Deviation / sqrt(Mean);
    Sums[2 * threadIdx.x + 1] += Deviation * Deviation / Mean;
  }
}

unsigned hashOf(const Wide (&Hashes)[Threads]) {
  Wide Hash = 0;
  for (Wide One : Hashes)
    mix(Hash, One);
  return Hash >> 32;
}

template <class Generator> void print(const char *Name, Results *Out) {
  cudaDeviceSynchronize();
  printf("%s: %zu bytes, aligned to %zu\n", Name, sizeof(Generator), alignof(Generator));
  printf("  seeded %08x raw %08x uniform %08x skipped %08x counts %08x\n ", hashOf(Out->Seeded),
         hashOf(Out->Raw), hashOf(Out->Uniform), hashOf(Out->Skipped), hashOf(Out->Counts));
  for (int Index = 0; Index < Out->SingleCount; ++Index)
    printf(" %.3f", Out->Singles[Index]);
  printf("\n ");
  for (int Index = 0; Index < Out->DoubleCount; ++Index)
    printf(" %.11f", Out->Doubles[Index]);
  printf("\n");
  memset(Out, 0, sizeof *Out);
}

int main() {
  Results *Out;
  cudaMallocManaged(&Out, sizeof *Out);
  memset(Out, 0, sizeof *Out);
  LAUNCH((drawPseudo<curandState>), Out);
  print<curandStateXORWOW_t>("XORWOW", Out);
  LAUNCH((drawPseudo<curandStatePhilox4_32_10_t>), Out);
  print<curandStatePhilox4_32_10_t>("Philox", Out);
  LAUNCH((drawPseudo<curandStateMRG32k3a>), Out);
  print<curandStateMRG32k3a_t>("MRG32k3a", Out);
  LAUNCH((drawQuasi<unsigned, curandStateSobol32>), Out);
  print<curandStateSobol32_t>("Sobol32", Out);
  LAUNCH((drawQuasi<unsigned, curandStateScrambledSobol32, unsigned>), Out, 0xdecafbadu);
  print<curandStateScrambledSobol32_t>("ScrambledSobol32", Out);
  LAUNCH((drawQuasi<Wide, curandStateSobol64>), Out);
  print<curandStateSobol64_t>("Sobol64", Out);
  LAUNCH((drawQuasi<Wide, curandStateScrambledSobol64, Wide>), Out, 0xdecafbad12345678ull);
  print<curandStateScrambledSobol64_t>("ScrambledSobol64", Out);
  printf("spare at %zu %zu %zu\n", offsetof(curandState, boxmuller_extra),
         offsetof(curandStatePhilox4_32_10_t, boxmuller_extra_double),
         offsetof(curandStateMRG32k3a, boxmuller_flag_double));

  double *Sums = reinterpret_cast<double *>(Out);
  for (double Mean : {64.0, 4000.0}) {
    memset(Out, 0, sizeof *Out);
    LAUNCH((drawMiddling), Sums, Mean);
    cudaDeviceSynchronize();
    double Bias = 0, Variance = 0;
    for (int Thread = 0; Thread < Threads; ++Thread)
      Bias += Sums[2 * Thread] / 256 / Threads, Variance += Sums[2 * Thread + 1] / 256 / Threads;
    printf("Poisson %g fits: %d %d\n", Mean, fabs(Bias) < 0.03, fabs(Variance - 1) < 0.04);
  }
}
