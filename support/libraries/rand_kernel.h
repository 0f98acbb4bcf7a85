// SPDX-License-Identifier: MIT-0
// curand_kernel.h: hipRAND's device functions, overloaded for states that draw cuRAND's numbers.
//
// hipRAND's own generators are seeded and converted differently, so a fixed seed gives other
// numbers there. Only MTGP32, whose state a host call makes, is still hipRAND's.
#ifndef HIPSHIFT_RAND_KERNEL_H
#define HIPSHIFT_RAND_KERNEL_H

#include "rand_draws.h"

#if !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#include <curand_kernel.h>
#else
#include <hiprand/hiprand_kernel.h>
#endif

#ifdef __HIP__

namespace hipshift {
namespace random {

// The functions with hipRAND's names. They are defined here, beside what they call, and made
// global below.
namespace api {

#define HIPSHIFT_ANY_GENERATOR(STATE)                                                              \
  HIPSHIFT_RAND_FUNCTION decltype(next(*static_cast<STATE *>(nullptr))) hiprand(STATE *State) {    \
    return next(*State);                                                                           \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION float hiprand_uniform(STATE *State) { return uniform(*State); }           \
  HIPSHIFT_RAND_FUNCTION double hiprand_uniform_double(STATE *State) {                             \
    return uniformDouble(*State);                                                                  \
  }                                                                                                \
  __device__ inline unsigned hiprand_discrete(STATE *State, hiprandDiscreteDistribution_t Table) { \
    return ::rocrand_device::detail::discrete_cdf(next(*State), *Table);                           \
  }

#define HIPSHIFT_PSEUDO_GENERATOR(STATE)                                                           \
  HIPSHIFT_ANY_GENERATOR(STATE)                                                                    \
  HIPSHIFT_RAND_FUNCTION void hiprand_init(Wide Seed, Wide Subsequence, Wide Offset,               \
                                           STATE *State) {                                         \
    start(*State, Seed, Subsequence, Offset);                                                      \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION void skipahead(Wide Count, STATE *State) { skip(*State, Count); }         \
  HIPSHIFT_RAND_FUNCTION void skipahead_subsequence(Wide Count, STATE *State) {                    \
    skipSubsequences(*State, Count);                                                               \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION float2 hiprand_normal2(STATE *State) { return normals(*State); }          \
  HIPSHIFT_RAND_FUNCTION double2 hiprand_normal2_double(STATE *State) {                            \
    return normalDoubles(*State);                                                                  \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION float hiprand_normal(STATE *State) {                                      \
    return oneOfPair(State->boxmuller_flag, State->boxmuller_extra, SpareNormal,                   \
                     [&] { return normals(*State); });                                             \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION double hiprand_normal_double(STATE *State) {                              \
    return normalDouble(*State);                                                                   \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION float2 hiprand_log_normal2(STATE *State, float Mean, float Deviation) {   \
    return logNormals(normals(*State), Mean, Deviation);                                           \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION double2 hiprand_log_normal2_double(STATE *State, double Mean,             \
                                                            double Deviation) {                    \
    return logNormals(normalDoubles(*State), Mean, Deviation);                                     \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION float hiprand_log_normal(STATE *State, float Mean, float Deviation) {     \
    return oneOfPair(State->boxmuller_flag, State->boxmuller_extra, SpareLogNormal,                \
                     [&] { return logNormals(normals(*State), Mean, Deviation); });                \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION double hiprand_log_normal_double(STATE *State, double Mean,               \
                                                          double Deviation) {                      \
    return oneOfPair(State->boxmuller_flag_double, State->boxmuller_extra_double, SpareLogNormal,  \
                     [&] { return logNormals(normalDoubles(*State), Mean, Deviation); });          \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION unsigned hiprand_poisson(STATE *State, double Mean) {                     \
    return poisson(*State, Mean);                                                                  \
  }

#define HIPSHIFT_QUASI_GENERATOR(STATE)                                                            \
  HIPSHIFT_ANY_GENERATOR(STATE)                                                                    \
  HIPSHIFT_RAND_FUNCTION void skipahead(Wide Count, STATE *State) { skipPoints(*State, Count); }   \
  __device__ inline float hiprand_normal(STATE *State) { return invertedFloat(next(*State)); }     \
  __device__ inline double hiprand_normal_double(STATE *State) {                                   \
    return invertedDouble(next(*State));                                                           \
  }                                                                                                \
  __device__ inline float hiprand_log_normal(STATE *State, float Mean, float Deviation) {          \
    return logNormal(invertedFloat(next(*State)), Mean, Deviation);                                \
  }                                                                                                \
  __device__ inline double hiprand_log_normal_double(STATE *State, double Mean,                    \
                                                     double Deviation) {                           \
    return logNormal(invertedDouble(next(*State)), Mean, Deviation);                               \
  }                                                                                                \
  __device__ inline unsigned hiprand_poisson(STATE *State, double Mean) {                          \
    return invertedPoisson(next(*State), Mean);                                                    \
  }

#define HIPSHIFT_SOBOL_GENERATORS(BITS, WORD)                                                      \
  HIPSHIFT_QUASI_GENERATOR(hipshiftRandStateSobol##BITS)                                           \
  HIPSHIFT_QUASI_GENERATOR(hipshiftRandStateScrambledSobol##BITS)                                  \
  HIPSHIFT_RAND_FUNCTION void hiprand_init(WORD *Directions, WORD Offset,                          \
                                           hipshiftRandStateSobol##BITS *State) {                  \
    startPoints(*State, Directions, static_cast<WORD>(0), Offset);                                 \
  }                                                                                                \
  HIPSHIFT_RAND_FUNCTION void hiprand_init(WORD *Directions, WORD Scramble, WORD Offset,           \
                                           hipshiftRandStateScrambledSobol##BITS *State) {         \
    startPoints(*State, Directions, Scramble, Offset);                                             \
  }

HIPSHIFT_PSEUDO_GENERATOR(Xorwow)
HIPSHIFT_PSEUDO_GENERATOR(Philox)
HIPSHIFT_PSEUDO_GENERATOR(Mrg)
HIPSHIFT_SOBOL_GENERATORS(32, unsigned)
HIPSHIFT_SOBOL_GENERATORS(64, Wide)

#undef HIPSHIFT_SOBOL_GENERATORS
#undef HIPSHIFT_QUASI_GENERATOR
#undef HIPSHIFT_PSEUDO_GENERATOR
#undef HIPSHIFT_ANY_GENERATOR

// Only MRG32k3a has sequences that are longer than its subsequences.
HIPSHIFT_RAND_FUNCTION void skipahead_sequence(Wide Count, Xorwow *State) {
  skipSubsequences(*State, Count);
}
HIPSHIFT_RAND_FUNCTION void skipahead_sequence(Wide Count, Philox *State) {
  skipSubsequences(*State, Count);
}
HIPSHIFT_RAND_FUNCTION void skipahead_sequence(Wide Count, Mrg *State) {
  skip(*State, Count, MrgStride::Sequence);
}

// Only Philox makes four numbers at a time.

HIPSHIFT_RAND_FUNCTION uint4 hiprand4(Philox *State) { return nextFour(*State); }

HIPSHIFT_RAND_FUNCTION float4 hiprand_uniform4(Philox *State) {
  const uint4 Words = nextFour(*State);
  return make_float4(toFloat(Words.x), toFloat(Words.y), toFloat(Words.z), toFloat(Words.w));
}

HIPSHIFT_RAND_FUNCTION double2 hiprand_uniform2_double(Philox *State) {
  return uniformDoubles(*State);
}

HIPSHIFT_RAND_FUNCTION double4 hiprand_uniform4_double(Philox *State) {
  const double2 First = uniformDoubles(*State), Second = uniformDoubles(*State);
  return make_double4(First.x, First.y, Second.x, Second.y);
}

HIPSHIFT_RAND_FUNCTION float4 hiprand_normal4(Philox *State) {
  const uint4 Words = nextFour(*State);
  const float2 First = normalsOf(Words.x, Words.y), Second = normalsOf(Words.z, Words.w);
  return make_float4(First.x, First.y, Second.x, Second.y);
}

HIPSHIFT_RAND_FUNCTION double4 hiprand_normal4_double(Philox *State) {
  const double2 First = normalDoubles(*State), Second = normalDoubles(*State);
  return make_double4(First.x, First.y, Second.x, Second.y);
}

HIPSHIFT_RAND_FUNCTION float4 hiprand_log_normal4(Philox *State, float Mean, float Deviation) {
  const float4 Normal = hiprand_normal4(State);
  return make_float4(logNormal(Normal.x, Mean, Deviation), logNormal(Normal.y, Mean, Deviation),
                     logNormal(Normal.z, Mean, Deviation), logNormal(Normal.w, Mean, Deviation));
}

HIPSHIFT_RAND_FUNCTION double4 hiprand_log_normal4_double(Philox *State, double Mean,
                                                          double Deviation) {
  const double4 Normal = hiprand_normal4_double(State);
  return make_double4(logNormal(Normal.x, Mean, Deviation), logNormal(Normal.y, Mean, Deviation),
                      logNormal(Normal.z, Mean, Deviation), logNormal(Normal.w, Mean, Deviation));
}

// The elements of a braced list are evaluated in order.

HIPSHIFT_RAND_FUNCTION uint4 hiprand_poisson4(Philox *State, double Mean) {
  if (Mean <= LargestExactMean)
    return uint4{poisson(*State, Mean), poisson(*State, Mean), poisson(*State, Mean),
                 poisson(*State, Mean)};
  const double4 Normal = hiprand_normal4_double(State);
  return make_uint4(roundedNormal(Normal.x, Mean), roundedNormal(Normal.y, Mean),
                    roundedNormal(Normal.z, Mean), roundedNormal(Normal.w, Mean));
}

__device__ inline uint4 hiprand_discrete4(Philox *State, hiprandDiscreteDistribution_t Table) {
  return uint4{hiprand_discrete(State, Table), hiprand_discrete(State, Table),
               hiprand_discrete(State, Table), hiprand_discrete(State, Table)};
}

} // namespace api
} // namespace random

HIPSHIFT_RAND_FUNCTION uint4 philox4x32_10(uint4 Counter, uint2 Key) {
  return random::encrypt(Counter, Key);
}

} // namespace hipshift

// A using-directive would not do: `::hiprand` would find only hipRAND's own overloads.
using hipshift::random::api::hiprand;
using hipshift::random::api::hiprand4;
using hipshift::random::api::hiprand_discrete;
using hipshift::random::api::hiprand_discrete4;
using hipshift::random::api::hiprand_init;
using hipshift::random::api::hiprand_log_normal;
using hipshift::random::api::hiprand_log_normal2;
using hipshift::random::api::hiprand_log_normal2_double;
using hipshift::random::api::hiprand_log_normal4;
using hipshift::random::api::hiprand_log_normal4_double;
using hipshift::random::api::hiprand_log_normal_double;
using hipshift::random::api::hiprand_normal;
using hipshift::random::api::hiprand_normal2;
using hipshift::random::api::hiprand_normal2_double;
using hipshift::random::api::hiprand_normal4;
using hipshift::random::api::hiprand_normal4_double;
using hipshift::random::api::hiprand_normal_double;
using hipshift::random::api::hiprand_poisson;
using hipshift::random::api::hiprand_poisson4;
using hipshift::random::api::hiprand_uniform;
using hipshift::random::api::hiprand_uniform2_double;
using hipshift::random::api::hiprand_uniform4;
using hipshift::random::api::hiprand_uniform4_double;
using hipshift::random::api::hiprand_uniform_double;
using hipshift::random::api::skipahead;
using hipshift::random::api::skipahead_sequence;
using hipshift::random::api::skipahead_subsequence;

#elif defined(__CUDACC__)

namespace hipshift {
__device__ inline uint4 philox4x32_10(uint4 Counter, uint2 Key) {
  return curand_Philox4x32_10(Counter, Key);
}
} // namespace hipshift

#endif

#endif
