// Inputs for the matrix products, and the lines that report their results.
//
// A result that is exact is reported by its hash. Others are sampled, each with the error that
// rounding may cause; compare.py reads both kinds of line.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

// On wavefronts of 64 lanes: two warps that multiply together, an idle neighbour on either side,
// one that stays longer in the loop, and one that is absent.
constexpr int Warps = 9, Threads = 32 * Warps;
__host__ __device__ inline int tripsOf(int warp) { return 0x221100111ull >> 4 * warp & 3; }

// Each block multiplies one kind of numbers. The last two have the same but for their signs.
enum Numbers { Small, NotFinite, Subnormal, Random, Magnitudes, Blocks };

struct Format {
  const char *name;
  int bits, exponentBits; // Integers have no exponent.
  int fractionBits() const { return bits - 1 - exponentBits; }
  int bias() const { return (1 << (exponentBits - 1)) - 1; }
};

inline Format formatOf(const std::string &name) {
  for (Format known : {Format{"f16", 16, 5}, Format{"bf16", 16, 8}, Format{"tf32", 32, 8}, Format{"f32", 32, 8},
                       Format{"f64", 64, 11}, Format{"e4m3", 8, 4}, Format{"e5m2", 8, 5}})
    if (name == known.name) return known;
  return {"integer", 32, 0};
}

inline uint64_t mix(uint64_t x) {
  for (int round = 0; round < 3; ++round) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
  return x ^ x >> 29;
}

enum Role { Left, Right, Start };

// The bits of one item. Sums of the first three kinds of numbers are exact in every format.
inline uint64_t item(Format format, Role role, int numbers, int thread, int index) {
  const uint64_t random = mix((((numbers == Magnitudes ? Random : numbers) * 4 + role) * 1024 + thread) * 256 + index);
  if (!format.exponentBits) {
    const uint32_t nearLimit = 0x7fffffffu + int32_t(random) % (numbers == NotFinite ? 100000 : 300);
    return role != Start ? random : numbers == Small ? random % 1000 : numbers < Random ? nearLimit : random;
  }
  const int fraction = format.fractionBits();
  const uint64_t sign = numbers == Magnitudes ? 0 : (random >> 63) << (format.bits - 1);
  const uint64_t one = uint64_t(format.bias()) << fraction, all = (uint64_t(1) << (format.bits - 1)) - 1;
  if (numbers >= Random) return sign | ((one - (uint64_t(2) << fraction)) + random % (uint64_t(4) << fraction));
  if (numbers == NotFinite && role != Start && thread / 32 % 6 == 1 && thread % 13 == role && index == 0)
    return format.exponentBits == 4 || thread % 2 ? all : sign | all >> fraction << fraction;
  if (numbers == Subnormal && role == Start) return 0;
  if (numbers == Subnormal && role == thread / 64 % 2) return sign | random % 4 << (fraction - 2);
  // Large factors lift the products of subnormal numbers into the normal range.
  const uint64_t scale = numbers == Subnormal ? uint64_t(format.bias() / 2) << fraction : 0;
  // Of a float, tf32 ignores the low 13 bits.
  const uint64_t ignored = !strcmp(format.name, "tf32") ? random >> 8 & 0x1fff : 0;
  const uint64_t small[] = {0, one, one + (uint64_t(1) << fraction), one + (uint64_t(3) << (fraction - 1))};
  return random % 4 ? sign | (small[random % 4] + scale) | ignored : 0;
}

// The operands of one thread, as raw registers.
struct alignas(16) Lane {
  unsigned char operands[3][64];
};

inline void fill(Lane *lanes, Format left, Format right, Format start) {
  for (int at = 0; at < Blocks * Threads; ++at)
    for (Role role : {Left, Right, Start}) {
      const Format format = role == Left ? left : role == Right ? right : start;
      for (int size = format.bits / 8, index = 0; index < 64 / size; ++index) {
        const uint64_t bits = item(format, role, at / Threads, at % Threads, index);
        memcpy(lanes[at].operands[role] + index * size, &bits, size);
      }
    }
}

inline uint64_t bitsOf(const Lane &lane, Format format, int index) {
  uint64_t bits = 0;
  memcpy(&bits, lane.operands[Start] + index * format.bits / 8, format.bits / 8);
  return bits;
}

inline double valueOf(uint64_t bits, Format format) {
  const int fraction = format.fractionBits(), top = (1 << format.exponentBits) - 1, exponent = bits >> fraction & top;
  const double digits = bits & ((uint64_t(1) << fraction) - 1);
  const double size = exponent == top ? (digits ? NAN : INFINITY)
                      : exponent      ? ldexp(1 + ldexp(digits, -fraction), exponent - format.bias())
                                      : ldexp(digits, 1 - fraction - format.bias());
  return bits >> (format.bits - 1) ? -size : size;
}

// The error of two products in a row, as a share of the sum of the terms' magnitudes. Each addition may lose a float's last
// place, and each result is rounded once to its own format.
inline double boundOf(Format sum, int depth) { return 2 * (depth + 1) * ldexp(1, -23) + 2 * ldexp(1, -sum.fractionBits()); }

// Count sums of each lane, of Depth products each. Integers and doubles must always be exact.
inline void report(const std::string &name, const Lane *lanes, Format sum, int count, int depth) {
  const bool rounds = sum.exponentBits && sum.bits < 64;
  printf("%s:", name.c_str());
  for (int numbers = 0; numbers < (rounds ? Random : Magnitudes); ++numbers) {
    uint64_t hash = 0;
    for (int at = 0; at < Threads * count; ++at) {
      const uint64_t bits = bitsOf(lanes[numbers * Threads + at / count], sum, at % count);
      const double value = sum.exponentBits ? valueOf(bits, sum) : 1;
      hash = mix(hash + (std::isnan(value) ? 1 : value == 0 ? 0 : bits));
    }
    printf(" %08x", unsigned(hash));
  }
  for (int thread : {3, 45, 70, 170, 250, 287})
    if (rounds)
      printf(" %.9g~%.2g", valueOf(bitsOf(lanes[Random * Threads + thread], sum, thread % count), sum),
             boundOf(sum, depth) * valueOf(bitsOf(lanes[Magnitudes * Threads + thread], sum, thread % count), sum));
  printf("\n");
}
