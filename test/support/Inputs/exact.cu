// Counts the inexact results of maths functions, where the true result is a number of the type. Then
// takes quotients and magnitudes of very large and very small complex numbers.
#include <cmath>
#include <cstdio>
#include <cuComplex.h>
#include <vector>

struct Sample {
  double Base, Exponent, Power;
};

template <class Function> __global__ void count(const Sample *Samples, int *Wrong, Function Holds) {
  if (!Holds(Samples[blockIdx.x]))
    atomicAdd(Wrong, 1);
}

/// The powers of these bases up to a limit.
std::vector<Sample> powers(int First, int Last, double Limit, int Only = 0) {
  std::vector<Sample> Found;
  for (int Base = First; Base <= Last; ++Base)
    for (Sample Next{double(Base), 0, 1}; fabs(Next.Power) <= Limit && abs(Base) > 1;
         Next.Power *= Base, ++Next.Exponent)
      if (!Only || Next.Exponent == Only)
        Found.push_back(Next);
  return Found;
}

template <class Function> void check(const char *Name, std::vector<Sample> Samples, Function Holds) {
  Sample *OnDevice;
  int *Wrong;
  cudaMalloc(&OnDevice, Samples.size() * sizeof(Sample));
  cudaMemcpy(OnDevice, Samples.data(), Samples.size() * sizeof(Sample), cudaMemcpyHostToDevice);
  cudaMallocManaged(&Wrong, sizeof *Wrong);
  *Wrong = 0;
  count<<<Samples.size(), 1>>>(OnDevice, Wrong, Holds);
  cudaDeviceSynchronize();
  printf("%d of %zu: %s\n", *Wrong, Samples.size(), Name);
}

// B to the power E is P.
#define CHECK(REAL, SAMPLES, ...)                                                                  \
  check(#REAL " " #SAMPLES " " #__VA_ARGS__, SAMPLES, [] __device__(Sample Given) {                \
    const REAL B = Given.Base, E = Given.Exponent, P = Given.Power;                                \
    return (void)B, (void)E, (void)P, __VA_ARGS__;                                                 \
  })

__global__ void divide(const double *Scales, double *Out) {
  const float Small = Scales[threadIdx.x];
  const double Large = pow(Scales[threadIdx.x], 8);
  const cuFloatComplex Single =
      cuCdivf(make_cuFloatComplex(Small, 2 * Small), make_cuFloatComplex(3 * Small, -4 * Small));
  const cuDoubleComplex Double =
      cuCdiv(make_cuDoubleComplex(Large, 2 * Large), make_cuDoubleComplex(3 * Large, -4 * Large));
  Out += 6 * threadIdx.x;
  Out[0] = Single.x, Out[1] = Single.y, Out[2] = Double.x, Out[3] = Double.y;
  Out[4] = cuCabsf(make_cuFloatComplex(3 * Small, -4 * Small));
  Out[5] = cuCabs(make_cuDoubleComplex(-12 * Large, 5 * Large));
}

int main() {
  const auto Twos = powers(2, 2, 0x1p126), Tens = powers(10, 10, 1e10), Small = powers(-40, 40, 0x1p24);
  const auto WideTwos = powers(2, 2, 0x1p1000), WideTens = powers(10, 10, 1e22), Wide = powers(-40, 40, 0x1p53);
  const auto Squares = powers(2, 1000, 0x1p24, 2), Cubes = powers(2, 255, 0x1p24, 3);
  CHECK(float, Twos, powf(B, E) == P);
  CHECK(float, Twos, powf(2, E) == P);
  CHECK(float, Twos, powf(B, -E) == 1 / P);
  CHECK(float, Tens, powf(B, E) == P);
  CHECK(float, Small, powf(B, E) == P);
  CHECK(float, Small, std::pow(B, E) == P);
  CHECK(float, Small, pow(B, int(E)) == P);
  CHECK(float, Squares, powf(B, 2) == P);
  CHECK(float, Squares, powf(P, 1 / E) == B);
  CHECK(float, Twos, __powf(B, E) == P);
  CHECK(float, Twos, exp2f(E) == P);
  CHECK(float, Twos, log2f(P) == E);
  CHECK(float, Twos, __log2f(P) == E);
  CHECK(float, Tens, exp10f(E) == P);
  CHECK(float, Tens, log10f(P) == E);
  CHECK(float, Tens, std::log10(P) == E);
  CHECK(float, Tens, log10f(1 / P) == -E);
  CHECK(float, Cubes, cbrtf(P) == B);
  CHECK(float, Squares, hypotf(3 * B, 4 * B) == 5 * B);
  CHECK(float, Twos, P > 0x1p60f || rsqrtf(P * P) == 1 / P);
  CHECK(double, WideTwos, pow(B, E) == P);
  CHECK(double, WideTwos, pow(2, int(E)) == P);
  CHECK(double, WideTwos, pow(B, -E) == 1 / P);
  CHECK(double, WideTens, pow(B, E) == P);
  CHECK(double, WideTens, pow(10, int(E)) == P);
  CHECK(double, Wide, pow(B, E) == P);
  CHECK(double, Wide, pow(B, int(E)) == P);
  CHECK(double, Wide, std::pow(int(B), int(E)) == P);
  CHECK(double, Squares, pow(B, 2.0) == P);
  CHECK(double, Squares, pow(P, 1 / E) == B);
  CHECK(double, WideTwos, exp2(E) == P);
  CHECK(double, WideTwos, log2(P) == E);
  CHECK(double, WideTens, exp10(E) == P);
  CHECK(double, WideTens, log10(P) == E);
  CHECK(double, Cubes, cbrt(P) == B);
  CHECK(double, Squares, hypot(3 * B, 4 * B) == 5 * B);

  double *Scales, *Out;
  cudaMallocManaged(&Scales, 3 * sizeof(double));
  cudaMallocManaged(&Out, 18 * sizeof(double));
  Scales[0] = 1, Scales[1] = 1e30, Scales[2] = 1e-30;
  divide<<<1, 3>>>(Scales, Out);
  cudaDeviceSynchronize();
  for (int Index = 0; Index < 18; ++Index)
    printf("%.5g%c", Out[Index], Index % 6 == 5 ? '\n' : ' ');
  printf("%g %g %g\n", cuCabsf(make_cuFloatComplex(0, 0)), cuCabs(make_cuDoubleComplex(INFINITY, 1)),
         cuCdivf(make_cuFloatComplex(1e30f, 0), make_cuFloatComplex(0, 1e25f)).y);
}
