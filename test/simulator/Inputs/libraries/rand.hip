// The host's functions give what rocRAND's engines give in a kernel, in rocRAND's order.
#include "buffers.h"

#include <hiprand/hiprand.h>
#include <rocrand/rocrand_normal.h>
#include <rocrand/rocrand_uniform.h>

constexpr int Engines = 512 * 256, Seed = 11;

/// The value at each position, from a generator with this many subsequences.
template <class State> __global__ void uniformAt(float *out, size_t first, size_t engines) {
  size_t position = first + threadIdx.x;
  State state;
  rocrand_init(Seed, position % engines, position / engines, &state);
  out[threadIdx.x] = rocrand_uniform(&state);
}

template <class State> void compare(hiprandRngType_t type, size_t engines) {
  hiprandGenerator_t generator;
  float *got = unset<float>(Engines + 8), *wanted = unset<float>(8);
  DONE(hiprandCreateGenerator(&generator, type));
  DONE(hiprandSetPseudoRandomGeneratorSeed(generator, Seed));
  DONE(hiprandSetGeneratorOffset(generator, Engines - 4));
  DONE(hiprandGenerateUniform(generator, got, 3));
  DONE(hiprandGenerateUniform(generator, got + 3, Engines + 5));
  for (size_t start : {0, Engines}) {
    uniformAt<State><<<1, 8>>>(wanted, Engines - 4 + start, engines);
    std::vector<float> left = download(got + start, 8), right = download(wanted, 8);
    CHECK(std::equal(left.begin(), left.end(), right.begin(), near));
  }

  constexpr int Count = 10001;
  double *normals = unset<double>(Count), sum = 0, squares = 0;
  DONE(hiprandGenerateNormalDouble(generator, normals, Count, 5, 2));
  for (double value : download(normals, Count))
    sum += value, squares += (value - 5) * (value - 5);
  CHECK(std::abs(sum / Count - 5) < 0.1 && std::abs(squares / Count - 4) < 0.2);
  DONE(hiprandDestroyGenerator(generator));
}

int main(int count, char **) {
  hiprandGenerator_t generator;
  DONE(hiprandCreateGeneratorHost(&generator, count > 1 ? HIPRAND_RNG_QUASI_SOBOL32 : HIPRAND_RNG_PSEUDO_PHILOX4_32_10));
  // Philox's published answer for a key and a counter of zero.
  unsigned bits[4];
  DONE(hiprandGenerate(generator, bits, 4));
  CHECK(bits[0] == 0x6627e8d5 && bits[3] == 0x9b00dbd8);

  compare<rocrand_state_xorwow>(HIPRAND_RNG_PSEUDO_DEFAULT, Engines);
  compare<rocrand_state_mrg32k3a>(HIPRAND_RNG_PSEUDO_MRG32K3A, Engines);
  compare<rocrand_state_philox4x32_10>(HIPRAND_RNG_PSEUDO_PHILOX4_32_10, 1);
}
