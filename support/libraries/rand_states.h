// SPDX-License-Identifier: MIT-0
// The states of cuRAND's device generators, with cuRAND's members, sizes and alignments.
//
// A program may save a state, or read its members. The names are plain words, outside any
// namespace, so that a header can still declare `struct hipshiftRandStateXORWOW;` by itself.
#ifndef HIPSHIFT_RAND_STATES_H
#define HIPSHIFT_RAND_STATES_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include <hip/hip_runtime.h>

// Normal numbers are made in pairs. A flag says what kind the waiting one is, or is 0 for none.
#define HIPSHIFT_RAND_SPARES                                                                       \
  int boxmuller_flag;                                                                              \
  int boxmuller_flag_double;                                                                       \
  float boxmuller_extra;                                                                           \
  double boxmuller_extra_double;

struct hipshiftRandStateXORWOW {
  unsigned d;    ///< The Weyl sequence.
  unsigned v[5]; ///< The last five words of the xorshift sequence.
  HIPSHIFT_RAND_SPARES
};

struct __attribute__((aligned(16))) hipshiftRandStatePhilox4_32_10 {
  uint4 ctr;
  uint4 output; ///< The counter, encrypted.
  uint2 key;
  unsigned STATE; ///< How many words of the output are used up.
  HIPSHIFT_RAND_SPARES
};

struct hipshiftRandStateMRG32k3a {
  unsigned s1[3];
  unsigned s2[3];
  HIPSHIFT_RAND_SPARES
};

// The index of the next point, that point, the constant that scrambles it, and the directions.
#define HIPSHIFT_SOBOL_STATE(NAME, WORD)                                                           \
  struct hipshiftRandState##NAME {                                                                 \
    WORD i, x, c;                                                                                  \
    WORD direction_vectors[8 * sizeof(WORD)];                                                      \
  };
HIPSHIFT_SOBOL_STATE(Sobol32, unsigned)
HIPSHIFT_SOBOL_STATE(ScrambledSobol32, unsigned)
HIPSHIFT_SOBOL_STATE(Sobol64, unsigned long long)
HIPSHIFT_SOBOL_STATE(ScrambledSobol64, unsigned long long)
#undef HIPSHIFT_SOBOL_STATE
#undef HIPSHIFT_RAND_SPARES

#define HIPSHIFT_RAND_NAMES(NAME)                                                                  \
  typedef struct hipshiftRandState##NAME hipshiftRandState##NAME##_t;

#else

#define HIPSHIFT_RAND_NAMES(NAME)                                                                  \
  typedef struct curandState##NAME hipshiftRandState##NAME, hipshiftRandState##NAME##_t;

#endif

HIPSHIFT_RAND_NAMES(XORWOW)
HIPSHIFT_RAND_NAMES(Philox4_32_10)
HIPSHIFT_RAND_NAMES(MRG32k3a)
HIPSHIFT_RAND_NAMES(Sobol32)
HIPSHIFT_RAND_NAMES(ScrambledSobol32)
HIPSHIFT_RAND_NAMES(Sobol64)
HIPSHIFT_RAND_NAMES(ScrambledSobol64)
#undef HIPSHIFT_RAND_NAMES

typedef hipshiftRandStateXORWOW_t hipshiftRandState, hipshiftRandState_t;

#endif
