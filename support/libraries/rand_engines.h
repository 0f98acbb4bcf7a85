// SPDX-License-Identifier: MIT-0
// The integer sequences of cuRAND's device generators: seeding, stepping and skipping ahead.
//
// XORWOW is Marsaglia's (2003), Philox4x32-10 is that of Salmon, Moraes, Dror and Shaw (2011), and
// MRG32k3a is L'Ecuyer's (1999). How a seed becomes a state, and how far apart the subsequences
// lie, follows cuRAND, so every word is cuRAND's.
#ifndef HIPSHIFT_RAND_ENGINES_H
#define HIPSHIFT_RAND_ENGINES_H

#include "rand_jumps.h"
#include "rand_states.h"

#ifdef __HIP__

#define HIPSHIFT_RAND_FUNCTION __host__ __device__ inline

namespace hipshift {
namespace random {

using Wide = unsigned long long;
using Xorwow = hipshiftRandStateXORWOW;
using Philox = hipshiftRandStatePhilox4_32_10;
using Mrg = hipshiftRandStateMRG32k3a;

// XORWOW.

constexpr unsigned WeylStep = 362437;

HIPSHIFT_RAND_FUNCTION void xorshift(unsigned (&Words)[5]) {
  const unsigned Oldest = Words[0] ^ Words[0] >> 2, Newest = Words[4];
  for (int Index = 0; Index < 4; ++Index)
    Words[Index] = Words[Index + 1];
  Words[4] = Newest ^ Newest << 4 ^ Oldest ^ Oldest << 1;
}

HIPSHIFT_RAND_FUNCTION unsigned next(Xorwow &State) {
  xorshift(State.v);
  State.d += WeylStep;
  return State.v[4] + State.d;
}

/// Takes Count * 2^Log steps. The step is linear, so a distant state is the sum of those of the
/// next 160 states that a polynomial selects (Haramoto and others, 2008).
HIPSHIFT_RAND_FUNCTION void jump(unsigned (&Words)[5], Wide Count, int Log) {
  for (; Count != 0; Count >>= 1, ++Log) {
    if (Count % 2 == 0)
      continue;
    unsigned Sum[5] = {};
    for (int Part = 0; Part < 5; ++Part) {
      const unsigned Coefficients = xorwowJump(Log)[Part];
      for (int Bit = 0; Bit < 32; ++Bit, xorshift(Words))
        if (Coefficients >> Bit & 1)
          for (int Index = 0; Index < 5; ++Index)
            Sum[Index] ^= Words[Index];
    }
    for (int Index = 0; Index < 5; ++Index)
      Words[Index] = Sum[Index];
  }
}

HIPSHIFT_RAND_FUNCTION void skip(Xorwow &State, Wide Count) {
  State.d += WeylStep * static_cast<unsigned>(Count);
  for (unsigned Near = Count % 256; Near != 0; --Near)
    xorshift(State.v);
  jump(State.v, Count / 256, 8);
}

/// A multiple of 2^67 steps brings the Weyl sequence back to where it was.
HIPSHIFT_RAND_FUNCTION void skipSubsequences(Xorwow &State, Wide Count) {
  jump(State.v, Count, 67);
}

HIPSHIFT_RAND_FUNCTION void seed(Xorwow &State, Wide Seed) {
  const unsigned Low = (static_cast<unsigned>(Seed) ^ 0xaad26b49u) * 1099087573u;
  const unsigned High = (static_cast<unsigned>(Seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  State.d = 6615241u + Low + High;
  State.v[0] = 123456789u + Low;
  State.v[1] = 362436069u ^ Low;
  State.v[2] = 521288629u + High;
  State.v[3] = 88675123u ^ High;
  State.v[4] = 5783321u + Low;
}

// Philox.

HIPSHIFT_RAND_FUNCTION uint4 encrypt(uint4 Block, uint2 Key) {
#pragma unroll
  for (int Round = 0; Round < 10; ++Round, Key.x += 0x9e3779b9u, Key.y += 0xbb67ae85u) {
    const Wide First = 0xd2511f53ull * Block.x, Second = 0xcd9e8d57ull * Block.z;
    Block = make_uint4(unsigned(Second >> 32) ^ Block.y ^ Key.x, unsigned(Second),
                       unsigned(First >> 32) ^ Block.w ^ Key.y, unsigned(First));
  }
  return Block;
}

/// Adds High * 2^64 + Low to the counter.
HIPSHIFT_RAND_FUNCTION void advance(Philox &State, Wide Low, Wide High = 0) {
  const Wide NewLow = (Wide(State.ctr.y) << 32 | State.ctr.x) + Low;
  const Wide NewHigh = (Wide(State.ctr.w) << 32 | State.ctr.z) + High + (NewLow < Low);
  State.ctr = make_uint4(unsigned(NewLow), unsigned(NewLow >> 32), unsigned(NewHigh),
                         unsigned(NewHigh >> 32));
  State.output = encrypt(State.ctr, State.key);
}

HIPSHIFT_RAND_FUNCTION unsigned pick(unsigned Index, unsigned A, unsigned B, unsigned C,
                                     unsigned D) {
  return Index < 2 ? (Index == 0 ? A : B) : (Index == 2 ? C : D);
}

HIPSHIFT_RAND_FUNCTION unsigned next(Philox &State) {
  const uint4 Block = State.output;
  const unsigned Word = pick(State.STATE, Block.x, Block.y, Block.z, Block.w);
  State.STATE = (State.STATE + 1) % 4;
  if (State.STATE == 0)
    advance(State, 1);
  return Word;
}

/// The same words as four calls of next.
HIPSHIFT_RAND_FUNCTION uint4 nextFour(Philox &State) {
  const uint4 Old = State.output;
  advance(State, 1);
  const uint4 New = State.output;
  const unsigned Used = State.STATE;
  return make_uint4(pick(Used, Old.x, Old.y, Old.z, Old.w), pick(Used, Old.y, Old.z, Old.w, New.x),
                    pick(Used, Old.z, Old.w, New.x, New.y), pick(Used, Old.w, New.x, New.y, New.z));
}

HIPSHIFT_RAND_FUNCTION void skip(Philox &State, Wide Count) {
  const unsigned Used = State.STATE + Count % 4;
  State.STATE = Used % 4;
  advance(State, Count / 4 + Used / 4);
}

HIPSHIFT_RAND_FUNCTION void skipSubsequences(Philox &State, Wide Count) {
  advance(State, 0, Count);
}

/// The output is set by the skips that follow.
HIPSHIFT_RAND_FUNCTION void seed(Philox &State, Wide Seed) {
  State.ctr = make_uint4(0, 0, 0, 0);
  State.key = make_uint2(unsigned(Seed), unsigned(Seed >> 32));
  State.STATE = 0;
}

// MRG32k3a.

constexpr unsigned FirstModulus = 4294967087u, SecondModulus = 4294944443u;

/// A number from 1 to FirstModulus.
HIPSHIFT_RAND_FUNCTION unsigned combined(Mrg &State) {
  const unsigned First =
      (1403580ull * State.s1[1] + 810728ull * (FirstModulus - State.s1[0])) % FirstModulus;
  const unsigned Second =
      (527612ull * State.s2[2] + 1370589ull * (SecondModulus - State.s2[0])) % SecondModulus;
  State.s1[0] = State.s1[1], State.s1[1] = State.s1[2], State.s1[2] = First;
  State.s2[0] = State.s2[1], State.s2[1] = State.s2[2], State.s2[2] = Second;
  return First - Second + (First > Second ? 0 : FirstModulus);
}

/// The same, stretched over all 32 bits by cuRAND's factor.
HIPSHIFT_RAND_FUNCTION unsigned next(Mrg &State) {
  return static_cast<unsigned>(__builtin_fmin(combined(State) * 1.000000048662, 4294967295.0));
}

template <unsigned Modulus>
HIPSHIFT_RAND_FUNCTION unsigned dot(const unsigned (&Row)[3], Wide A, Wide B, Wide C) {
  return (Row[0] * A % Modulus + Row[1] * B % Modulus + Row[2] * C % Modulus) % Modulus;
}

/// Takes Count strides in one component, squaring the stride's matrix for each bit of Count.
template <unsigned Modulus>
HIPSHIFT_RAND_FUNCTION void jump(unsigned (&Words)[3], Wide Count, MrgStride Stride) {
  struct {
    unsigned Rows[3][3];
  } Power;
  for (int Row = 0; Row < 3; ++Row)
    for (int Column = 0; Column < 3; ++Column)
      Power.Rows[Row][Column] = mrgJump(Stride, Modulus == SecondModulus, Row)[Column];
  for (; Count != 0; Count >>= 1) {
    const auto Old = Power;
    const unsigned A = Words[0], B = Words[1], C = Words[2];
#pragma unroll
    for (int Row = 0; Row < 3; ++Row) {
      if (Count % 2 != 0)
        Words[Row] = dot<Modulus>(Old.Rows[Row], A, B, C);
#pragma unroll
      for (int Column = 0; Column < 3; ++Column)
        Power.Rows[Row][Column] = dot<Modulus>(Old.Rows[Row], Old.Rows[0][Column],
                                               Old.Rows[1][Column], Old.Rows[2][Column]);
    }
  }
}

HIPSHIFT_RAND_FUNCTION void skip(Mrg &State, Wide Count, MrgStride Stride = MrgStride::Step) {
  jump<FirstModulus>(State.s1, Count, Stride);
  jump<SecondModulus>(State.s2, Count, Stride);
}

HIPSHIFT_RAND_FUNCTION void skipSubsequences(Mrg &State, Wide Count) {
  skip(State, Count, MrgStride::Subsequence);
}

/// Seed 0 gives L'Ecuyer's own first state, with 12345 in every word.
HIPSHIFT_RAND_FUNCTION void seed(Mrg &State, Wide Seed) {
  const Wide Low = Seed ? (Seed ^ 0x55555555u) & 0xffffffffu : 1;
  const Wide High = Seed ? Seed >> 32 ^ 0xaaaaaaaau : 1;
  for (int Index = 0; Index < 3; ++Index) {
    State.s1[Index] = 12345 * (Index == 1 ? High : Low) % FirstModulus;
    State.s2[Index] = 12345 * (Index == 1 ? Low : High) % SecondModulus;
  }
}

template <class Generator>
HIPSHIFT_RAND_FUNCTION void start(Generator &State, Wide Seed, Wide Subsequence, Wide Offset) {
  seed(State, Seed);
  skipSubsequences(State, Subsequence);
  skip(State, Offset);
  State.boxmuller_flag = State.boxmuller_flag_double = 0;
  State.boxmuller_extra_double = State.boxmuller_extra = 0;
}

// Sobol's sequences, in the order of the Gray code (Antonov and Saleev, 1979).

template <class Sobol> HIPSHIFT_RAND_FUNCTION auto next(Sobol &State) -> decltype(State.x) {
  const auto Point = State.x;
  constexpr Wide TopBit = 1ull << (8 * sizeof Point - 1);
  State.x ^= State.direction_vectors[__builtin_ctzll(++State.i | TopBit)];
  return Point;
}

template <class Sobol> HIPSHIFT_RAND_FUNCTION void skipPoints(Sobol &State, Wide Count) {
  State.i += static_cast<decltype(State.i)>(Count);
  State.x = State.c;
  for (Wide Gray = State.i ^ State.i >> 1; Gray != 0; Gray &= Gray - 1)
    State.x ^= State.direction_vectors[__builtin_ctzll(Gray)];
}

template <class Sobol, class Word>
HIPSHIFT_RAND_FUNCTION void startPoints(Sobol &State, const Word *Directions, Word Scramble,
                                        Word Offset) {
  for (unsigned Bit = 0; Bit < 8 * sizeof(Word); ++Bit)
    State.direction_vectors[Bit] = Directions[Bit];
  State.i = 0;
  State.c = Scramble;
  skipPoints(State, Offset);
}

} // namespace random
} // namespace hipshift

#endif // __HIP__
#endif
