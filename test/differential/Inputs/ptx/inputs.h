// The inputs of the PTX sweep: every pair of edge values, and then random ones. They are made with
// integer arithmetic alone, so that every machine has the same.
#ifndef PTX_SWEEP_INPUTS_H
#define PTX_SWEEP_INPUTS_H

#include <cstdint>
#include <string>

constexpr int Edges = 32;
constexpr int Inputs = 2 * Edges * Edges;

/// How a PTX type lays out its bits. An integer has no exponent.
struct Layout {
  int Exponent = 0, Fraction = 0, Lanes = 1, Width = 64;

  explicit Layout(const std::string &Type) {
    const auto Is = [&](const char *Start) { return Type.rfind(Start, 0) == 0; };
    if (Is("f16") || Is("bf16") || Is("f32") || Is("f64")) {
      Exponent = Is("f16") ? 5 : Is("f64") ? 11 : 8;
      Width = Is("f32") ? 32 : Is("f64") ? 64 : 16;
      Fraction = Width - 1 - Exponent;
      Lanes = Type.back() == '2' && Width == 16 ? 2 : 1;
    } else if (Type.find("64") == std::string::npos) {
      Width = Type.find("16") == std::string::npos ? 32 : 16;
    }
  }

  uint64_t mask() const { return ~0ull >> (64 - Width); }
  uint64_t sign() const { return 1ull << (Width - 1); }
  uint64_t infinity() const { return sign() - (1ull << Fraction); }
  int bias() const { return (1 << (Exponent - 1)) - 1; }
  /// Two to that power, or infinity.
  uint64_t power(int Of) const {
    return Of > bias() ? infinity() : Of <= -bias() ? 3 : uint64_t(Of + bias()) << Fraction;
  }
};

inline uint64_t mix(uint64_t Seed) {
  for (int Round = 0; Round < 3; ++Round)
    Seed = (Seed ^ Seed >> 31) * 0x9e3779b97f4a7c15ull + 1;
  return Seed ^ Seed >> 32;
}

inline uint64_t integerEdge(const Layout &Type, int Index) {
  const uint64_t Top = Type.sign();
  const uint64_t Values[Edges] = {
      0,          1,       2,      3,       7,      8,        15,        16,
      24,         31,      32,     33,      63,     64,       127,       128,
      255,        256,     0x7fff, 0x8000,  0xffff, 0x800000, 0x1000001, 0x807f80ff,
      0xffffffff, Top - 1, Top,    Top + 1, ~0ull,  ~1ull,    ~127ull,   ~128ull};
  return Values[Index];
}

inline uint64_t floatEdge(const Layout &Type, int Index) {
  const uint64_t One = Type.power(0), Half = 1ull << (Type.Fraction - 1);
  const uint64_t Values[Edges / 2] = {0,
                                      1,
                                      2 * Half - 1,
                                      2 * Half,
                                      Type.power(-1),
                                      One - 1,
                                      One,
                                      One + Half,
                                      Type.power(1) + Half / 2,
                                      Type.power(7),
                                      Type.power(16) - 1,
                                      Type.power(31),
                                      Type.power(64),
                                      Type.infinity() - 1,
                                      Type.infinity(),
                                      Type.infinity() + Half};
  return Values[Index / 2] | (Index % 2 != 0 ? Type.sign() : 0);
}

/// A float between 2^-Reach and 2^Reach, often with few digits, which makes ties.
inline uint64_t moderateFloat(const Layout &Type, uint64_t Random, int Reach) {
  const uint64_t Fraction = mix(Random) >> (64 - Type.Fraction);
  const int Zeros = Random >> 8 & 1 ? 0 : (Random >> 16) % Type.Fraction;
  const uint64_t Size = Type.power(int((Random >> 32) % (2 * Reach)) - Reach);
  return (Size == Type.infinity() ? Size : Size | Fraction >> Zeros << Zeros) |
         (Random >> 9 & 1 ? Type.sign() : 0);
}

inline uint64_t laneInput(const Layout &Type, int Operand, int Index, int Lane, bool Tame) {
  const uint64_t Random = mix(uint64_t(Index) << 8 | Operand << 1 | Lane);
  if (Type.Exponent != 0 && Tame)
    return moderateFloat(Type, Random, 6);
  if (Index < Edges * Edges) {
    const int Edge = Lane != 0 || Operand > 1 ? Random % Edges
                     : Operand == 0           ? Index % Edges
                                              : Index / Edges;
    return Type.Exponent != 0 ? floatEdge(Type, Edge) : integerEdge(Type, Edge);
  }
  if (Random % 4 == 0)
    return mix(Random);
  if (Type.Exponent != 0)
    return moderateFloat(Type, Random, Random % 4 == 1 ? 34 : 4);
  return Random % 4 == 1 ? (Random >> 8) % 40
                         : uint64_t(int64_t(mix(Random)) >> (Random >> 8) % 64);
}

/// Tame floats are normal and finite, and so are their sums.
inline uint64_t input(const Layout &Type, int Operand, int Index, bool Tame) {
  uint64_t Bits = 0;
  for (int Lane = 0; Lane < Type.Lanes; ++Lane)
    Bits |= (laneInput(Type, Operand, Index, Lane, Tame) & Type.mask()) << (16 * Lane);
  return Bits;
}

#endif
