// The sums that a product must give, computed on the host from the operands of a warp's lanes.
#pragma once
#include "harness.h"
#include <algorithm>
#include <cfenv>
#include <functional>
#include <vector>

inline int bitsIn(const std::string &type) { return formatOf(type).exponentBits ? formatOf(type).bits : atoi(&type[1]); }

// Item `index` of one of a lane's operands.
struct Reader {
  Format format;
  int bits;
  bool isSigned, truncates;
  Reader(const std::string &type) : format(formatOf(type)), bits(bitsIn(type)), isSigned(type[0] == 's'), truncates(type == "tf32") {}

  double operator()(const Lane &lane, Role role, int index) const {
    uint64_t raw = 0;
    memcpy(&raw, lane.operands[role] + index * bits / 8, (bits + 7) / 8);
    raw = raw >> index * bits % 8 << (64 - bits);
    if (!format.exponentBits) return isSigned ? double(int64_t(raw) >> (64 - bits)) : double(raw >> (64 - bits));
    raw >>= 64 - bits;
    // e4m3 has no infinity, and only one NaN.
    if (format.exponentBits == 4 && (raw & 0x78) == 0x78) return (raw & 7) == 7 ? NAN : (raw >> 7 ? -2 : 2) * valueOf((raw & 0x7f) - 8, format);
    return valueOf(truncates ? raw & ~0x1fffull : raw, format);
  }
};

struct Terms {
  double start;
  std::vector<std::pair<double, double>> factors;
};

// Prints a line for the first sum that is wrong. termsOf takes a warp's lanes, one of them, and a sum of that one.
inline void verify(const std::string &name, const std::vector<Lane> &before, const Lane *after, const std::string &type, int count,
                   std::function<int(int)> tripsOfWarp, std::function<Terms(const Lane *, int, int)> termsOf) {
  const auto has = [&](const char *word) { return name.find(word) != std::string::npos; };
  const Reader result(type);
  const bool saturates = has("sat"), exclusive = has("xor");
  const int rounding = has(".rz") ? FE_TOWARDZERO : has(".rm") ? FE_DOWNWARD : has(".rp") ? FE_UPWARD : FE_TONEAREST;
  double (*volatile fused)(double, double, double) = fma;
  for (int thread = 0; thread < Magnitudes * Threads; ++thread)
    for (int index = thread % 3, trips = tripsOfWarp(thread % Threads / 32); trips && index < count; index += 3) {
      const Terms terms = termsOf(&before[thread / 32 * 32], thread % 32, index);
      double want = terms.start, size = fabs(want);
      fesetround(rounding);
      for (int trip = 0; trip < trips; ++trip) {
        for (auto [a, b] : terms.factors) want = exclusive ? want + (a != b) : fused(a, b, want), size += fabs(a * b);
        if (type == "s32") want = saturates ? std::clamp(want, -0x1p31, 0x1p31 - 1) : int32_t(int64_t(want));
      }
      fesetround(FE_TONEAREST);
      const bool rounds = thread / Threads == Random && type != "s32" && type != "f64";
      const double bound = rounds ? size * boundOf(result.format, terms.factors.size()) : 0, got = result(after[thread], Start, index);
      if (got != want && !(fabs(got - want) <= bound) && !(std::isnan(got) && std::isnan(want)))
        return (void)printf("wrong: %s, thread %d, sum %d is %.17g and not %.17g\n", name.c_str(), thread, index, got, want);
    }
}
