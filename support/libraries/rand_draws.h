// SPDX-License-Identifier: MIT-0
// How cuRAND's device functions turn a generator's words into numbers of each distribution.
//
// Each draw uses up the words that cuRAND's does. Uniform numbers have cuRAND's bits. The others
// pass through logarithms and sines, whose last bits differ between GPUs.
#ifndef HIPSHIFT_RAND_DRAWS_H
#define HIPSHIFT_RAND_DRAWS_H

#include "rand_engines.h"

#ifdef __HIP__

#include <math.h>

namespace hipshift {
namespace random {

// Uniform numbers, above 0 and up to 1.

constexpr double Unit32 = 1.0 / (1ull << 32), Unit53 = 1.0 / (1ull << 53);
constexpr float FullTurn = 6.2831855f;

HIPSHIFT_RAND_FUNCTION float toFloat(unsigned Word) {
  return (static_cast<float>(Word) + 0.5f) * static_cast<float>(Unit32);
}
HIPSHIFT_RAND_FUNCTION float toFloat(Wide Word) { return toFloat(unsigned(Word >> 32)); }
HIPSHIFT_RAND_FUNCTION double toDouble(unsigned Word) { return (Word + 1.0) * Unit32; }
HIPSHIFT_RAND_FUNCTION double toDouble(Wide Word) { return (double(Word >> 11) + 0.5) * Unit53; }
HIPSHIFT_RAND_FUNCTION double toDouble(unsigned Low, unsigned High) {
  return (double(Low ^ Wide(High) << 21) + 0.5) * Unit53;
}

template <class Generator> HIPSHIFT_RAND_FUNCTION double uniformDouble(Generator &State) {
  return toDouble(next(State));
}
HIPSHIFT_RAND_FUNCTION double uniformDouble(Xorwow &State) {
  const unsigned Low = next(State);
  return toDouble(Low, next(State));
}
HIPSHIFT_RAND_FUNCTION double uniformDouble(Mrg &State) {
  return combined(State) * (1.0 / FirstModulus);
}

template <class Generator> HIPSHIFT_RAND_FUNCTION float uniform(Generator &State) {
  return toFloat(next(State));
}
HIPSHIFT_RAND_FUNCTION float uniform(Mrg &State) { return float(uniformDouble(State)); }

template <class Generator> HIPSHIFT_RAND_FUNCTION double2 uniformDoubles(Generator &State) {
  const double First = uniformDouble(State);
  return make_double2(First, uniformDouble(State));
}
HIPSHIFT_RAND_FUNCTION double2 uniformDoubles(Philox &State) {
  const uint4 Words = nextFour(State);
  return make_double2(toDouble(Words.x, Words.y), toDouble(Words.z, Words.w));
}

// Pairs of normal numbers, by Box and Muller's method.

HIPSHIFT_RAND_FUNCTION float2 polar(float Uniform, float Angle) {
  const float Radius = ::sqrtf(-2 * ::logf(Uniform));
#ifdef __HIP_DEVICE_COMPILE__
  return make_float2(Radius * __sinf(Angle), Radius * __cosf(Angle));
#else
  return make_float2(Radius * ::sinf(Angle), Radius * ::cosf(Angle));
#endif
}

HIPSHIFT_RAND_FUNCTION float2 normalsOf(unsigned First, unsigned Second) {
  constexpr float Step = FullTurn * static_cast<float>(Unit32);
  return polar(toFloat(First), __builtin_fmaf(static_cast<float>(Second), Step, Step / 2));
}

template <class Generator> HIPSHIFT_RAND_FUNCTION float2 normals(Generator &State) {
  const unsigned First = next(State);
  return normalsOf(First, next(State));
}
HIPSHIFT_RAND_FUNCTION float2 normals(Mrg &State) {
  const float First = uniform(State);
  return polar(First, uniform(State) * FullTurn);
}

template <class Generator> HIPSHIFT_RAND_FUNCTION double2 normalDoubles(Generator &State) {
  const double2 Uniform = uniformDoubles(State);
  const double Radius = ::sqrt(-2 * ::log(Uniform.x));
  double Sine, Cosine;
#ifdef __HIP_DEVICE_COMPILE__
  ::sincospi(2 * Uniform.y, &Sine, &Cosine);
#else
  Sine = ::sin(2 * M_PI * Uniform.y), Cosine = ::cos(2 * M_PI * Uniform.y);
#endif
  return make_double2(Radius * Sine, Radius * Cosine);
}

HIPSHIFT_RAND_FUNCTION float logNormal(float Normal, float Mean, float Deviation) {
  return ::expf(__builtin_fmaf(Deviation, Normal, Mean));
}
HIPSHIFT_RAND_FUNCTION double logNormal(double Normal, double Mean, double Deviation) {
  return ::exp(__builtin_fma(Deviation, Normal, Mean));
}
template <class Pair, class Real>
HIPSHIFT_RAND_FUNCTION Pair logNormals(Pair Normals, Real Mean, Real Deviation) {
  return Pair(logNormal(Normals.x, Mean, Deviation), logNormal(Normals.y, Mean, Deviation));
}

enum Spare { NoSpare, SpareNormal, SpareLogNormal };

/// The waiting number if it is of this kind, or else the first of a new pair.
template <class Real, class MakePair>
HIPSHIFT_RAND_FUNCTION Real oneOfPair(int &Flag, Real &Waiting, Spare Kind, MakePair Make) {
  if (Flag == Kind) {
    Flag = NoSpare;
    return Waiting;
  }
  const auto Pair = Make();
  Flag = Kind;
  Waiting = Pair.y;
  return Pair.x;
}

template <class Generator> HIPSHIFT_RAND_FUNCTION double normalDouble(Generator &State) {
  return oneOfPair(State.boxmuller_flag_double, State.boxmuller_extra_double, SpareNormal,
                   [&] { return normalDoubles(State); });
}

// Single normal numbers by inversion, which keeps the order of a quasi-random sequence. The upper
// half is the mirror image of the lower, where floating-point numbers are denser.

__device__ inline float invertedFloat(unsigned Word) {
  const bool Upper = Word > 1u << 31;
  return (Upper ? 1 : -1) * float(M_SQRT2) * ::erfcinvf(2 * toFloat(Upper ? ~Word : Word));
}
__device__ inline float invertedFloat(Wide Word) { return invertedFloat(unsigned(Word >> 32)); }

__device__ inline double invertedDouble(Wide Point, Wide Points) {
  const bool Upper = Point > Points / 2;
  const double Tail = (double(Upper ? Points - 1 - Point : Point) + 0.5) / double(Points);
  return (Upper ? M_SQRT2 : -M_SQRT2) * ::erfcinv(2 * Tail);
}
__device__ inline double invertedDouble(unsigned Word) { return invertedDouble(Word, 1ull << 32); }
__device__ inline double invertedDouble(Wide Word) {
  return invertedDouble(Word >> 11, 1ull << 53);
}

// Poisson numbers.

HIPSHIFT_RAND_FUNCTION unsigned roundedNormal(double Normal, double Mean) {
  return static_cast<unsigned>(::sqrt(Mean) * Normal + Mean + 0.5);
}

/// Knuth's method: counts the uniform factors that keep a product above e^-Mean.
template <class Generator>
HIPSHIFT_RAND_FUNCTION unsigned poissonByProduct(Generator &State, float Mean) {
  unsigned Count = 0;
  for (float Product = ::expf(Mean); (Product *= uniform(State)) > 1;)
    ++Count;
  return Count;
}

/// Hoermann's transformed rejection (1993). cuRAND has a method of its own for these means, so the
/// numbers, and the words that they use up, are not cuRAND's.
template <class Generator>
HIPSHIFT_RAND_FUNCTION unsigned poissonByRejection(Generator &State, double Mean) {
  const double B = 0.931 + 2.53 * ::sqrt(Mean), A = 0.02483 * B - 0.059;
  for (;;) {
    const double U = uniform(State) - 0.5, V = uniform(State), Margin = 0.5 - ::fabs(U);
    const double Count = ::floor((2 * A / Margin + B) * U + Mean + 0.43);
    if (Margin >= 0.07 && V <= 0.9277 - 3.6224 / (B - 2))
      return static_cast<unsigned>(Count);
    if (Count < 0 || (Margin < 0.013 && V > Margin))
      continue;
    const double Hat = V * (1.1239 + 1.1328 / (B - 3.4)) / (A / (Margin * Margin) + B);
    if (::log(Hat) <= Count * ::log(Mean) - Mean - ::lgamma(Count + 1))
      return static_cast<unsigned>(Count);
  }
}

constexpr double LargestExactMean = 4000;

template <class Generator> HIPSHIFT_RAND_FUNCTION unsigned poisson(Generator &State, double Mean) {
  if (Mean < 64)
    return poissonByProduct(State, static_cast<float>(Mean));
  return Mean > LargestExactMean ? roundedNormal(normalDouble(State), Mean)
                                 : poissonByRejection(State, Mean);
}

/// By inversion. Both sides are scaled by e^(Mean / 2), since e^-Mean may underflow.
template <class Word> __device__ unsigned invertedPoisson(Word Point, double Mean) {
  if (Mean >= 1000)
    return roundedNormal(invertedDouble(Point), Mean);
  const double Uniform = toDouble(Point) - (sizeof(Word) == 4 ? Unit32 / 2 : Unit53 / 4);
  const double Goal = Uniform * ::exp(Mean / 2);
  unsigned Count = 0;
  for (double Term = ::exp(-Mean / 2), Sum = Term; Sum < Goal && Term > 0; Sum += Term)
    Term *= Mean / ++Count;
  return Count;
}

} // namespace random
} // namespace hipshift

#endif // __HIP__
#endif
