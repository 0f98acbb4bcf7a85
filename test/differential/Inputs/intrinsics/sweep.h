// Runs expressions over all operands and prints a hash of each one's results.
//
// A program defines `onDevice` and `onBoth`; the second runs on the host as well. All NaNs count as
// one value. With any argument the program prints each result instead, for finding a difference.
#ifndef SWEEP_H
#define SWEEP_H

#include "operands.h"
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <string>

constexpr unsigned Samples = 4096, MostChecks = 512;

struct Check {
  char Label[200];
  unsigned long long Results[Samples];
};

struct Recorder {
  Check *Next;
  unsigned Sample;

  __host__ __device__ __attribute__((noinline)) void operator()(const char *Label,
                                                                unsigned long long Bits) {
    for (unsigned Index = 0; Sample == 0 && Label[Index] && Index + 1 < sizeof Next->Label; ++Index)
      Next->Label[Index] = Label[Index];
    Next++->Results[Sample] = Bits;
  }
};

template <class To, class From> __host__ __device__ To as(const From &Value) {
  To Result;
  __builtin_memcpy(static_cast<void *>(&Result), static_cast<const void *>(&Value), sizeof Result);
  return Result;
}

// Widening an integer shows whether its type is signed.
template <class Integer> __host__ __device__ unsigned long long bitsOf(Integer Value) {
  return static_cast<unsigned long long>(Value);
}
inline __host__ __device__ unsigned long long bitsOf(float Value) {
  return Value != Value ? ~0ull : as<unsigned>(Value);
}
inline __host__ __device__ unsigned long long bitsOf(double Value) {
  return Value != Value ? ~0ull : as<unsigned long long>(Value);
}

/// Whether Value is within Relative * |Reference| + Absolute of Reference.
inline __host__ __device__ bool near(double Value, double Reference, double Relative,
                                     double Absolute = 0) {
  return Value == Reference || (Value != Value && Reference != Reference) ||
         fabs(Value - Reference) <= Relative * fabs(Reference) + Absolute;
}

#define CHECK_AS(LABEL, ...) Record(LABEL, bitsOf(__VA_ARGS__))
#define CHECK(...) CHECK_AS(#__VA_ARGS__, __VA_ARGS__)

__device__ void onDevice(const Operands &In, Recorder &Record);
__host__ __device__ void onBoth(const Operands &In, Recorder &Record);

__global__ void sweep(const Operands *Inputs, Check *Checks) {
  Recorder Record = {Checks, blockIdx.x * blockDim.x + threadIdx.x};
  onDevice(Inputs[Record.Sample], Record);
  onBoth(Inputs[Record.Sample], Record);
}

inline void require(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  fprintf(stderr, "%s\n", cudaGetErrorString(Status));
  exit(1);
}

/// The start of a label, without what the port changes in a call's name.
inline std::string plain(std::string Label) {
  for (const std::string Prefix : {"hipshift::", "__"})
    for (size_t At; (At = Label.find(Prefix)) != std::string::npos;)
      Label.erase(At, Prefix.size());
  return Label.substr(0, 60);
}

inline void print(const char *Side, const std::vector<Check> &Checks, bool EachResult) {
  for (const Check *Each = Checks.data(); Each->Label[0]; ++Each) {
    const std::string Label = plain(Each->Label);
    unsigned long long Hash = 0;
    for (unsigned Sample = 0; Sample < Samples; ++Sample) {
      Hash = (Hash ^ Hash >> 31 ^ Each->Results[Sample]) * 0x9e3779b97f4a7c15u + 1;
      if (EachResult)
        printf("%llx %s %s #%u\n", Each->Results[Sample], Side, Label.c_str(), Sample);
    }
    printf("%08x %s %s\n", unsigned(Hash >> 32), Side, Label.c_str());
  }
}

int main(int Count, char **) {
  OperandSource Source;
  std::vector<Operands> Inputs;
  for (unsigned Sample = 0; Sample < Samples; ++Sample)
    Inputs.push_back(Source.make(Sample));
  std::vector<Check> Checks(MostChecks);
  Operands *DeviceInputs;
  Check *DeviceChecks;
  require(cudaMalloc(&DeviceInputs, Samples * sizeof(Operands)));
  require(cudaMalloc(&DeviceChecks, MostChecks * sizeof(Check)));
  require(cudaMemcpy(DeviceInputs, Inputs.data(), Samples * sizeof(Operands), cudaMemcpyDefault));
  require(cudaMemset(DeviceChecks, 0, MostChecks * sizeof(Check)));
  sweep<<<Samples / 128, 128>>>(DeviceInputs, DeviceChecks);
  require(cudaMemcpy(Checks.data(), DeviceChecks, MostChecks * sizeof(Check), cudaMemcpyDefault));
  print("device", Checks, Count > 1);

  Checks.assign(MostChecks, Check());
  for (unsigned Sample = 0; Sample < Samples; ++Sample) {
    Recorder Record = {Checks.data(), Sample};
    onBoth(Inputs[Sample], Record);
  }
  print("host", Checks, Count > 1);
}

#endif
