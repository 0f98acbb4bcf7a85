// The inputs of a sweep: every pair of edge values, then random ones. They are made with integer
// operations alone, so that they are the same under every compiler.
#ifndef OPERANDS_H
#define OPERANDS_H

#include <cstdint>
#include <cstring>
#include <vector>

struct Operands {
  unsigned U[3];
  unsigned long long L;
  float F[3];
  double D[3];
  unsigned HalfPairs[3], BfloatPairs[3];
};

class OperandSource {
public:
  Operands make(unsigned Index) {
    Operands Result;
    for (unsigned Slot = 0; Slot < 3; ++Slot) {
      // The first two operands run through all pairs of edges; the third is any edge.
      const unsigned Choices[] = {Index % Edges, Index / Edges, unsigned(next() % Edges)};
      const unsigned Edge = Index < Edges * Edges ? Choices[Slot] : Edges;
      Result.U[Slot] = unsigned(integer(32, Edge));
      const auto Float = uint32_t(real(8, 23, Edge));
      const uint64_t Double = real(11, 52, Edge);
      std::memcpy(&Result.F[Slot], &Float, sizeof Float);
      std::memcpy(&Result.D[Slot], &Double, sizeof Double);
      Result.HalfPairs[Slot] = pair(5, 10, Edge);
      Result.BfloatPairs[Slot] = pair(8, 7, Edge);
    }
    Result.L = integer(64, Index < Edges ? Index : Edges);
    return Result;
  }

private:
  static constexpr unsigned Edges = 32;
  uint64_t State = 1;

  uint64_t next() {
    State = State * 6364136223846793005u + 1442695040888963407u;
    return (State ^ State >> 29) * 0xbf58476d1ce4e5b9u >> 7 ^ State << 41;
  }

  uint64_t integer(int Bits, unsigned Edge) {
    const uint64_t Top = uint64_t(1) << (Bits - 1);
    const uint64_t Values[] = {0,          1,          2,          0x7f,      0x80,  0xff,
                               0x7fff,     0x8000,     0xffff,     0x1000001, 65519, 65520,
                               0x7f7f7f7f, 0x80808080, 0x80008000, Top};
    if (Edge < Edges)
      return Edge % 2 ? ~Values[Edge / 2] : Values[Edge / 2];
    uint64_t Value = next();
    if (next() % 3 == 0) // A tie for bfloat16, or one unit past it.
      Value = (Value | Top) >> (Bits - 9) << (Bits - 9) | next() % 2;
    return next() % 2 ? Value : (Value & (2 * Top - 1)) >> next() % Bits;
  }

  uint64_t real(int ExponentBits, int FractionBits, unsigned Edge) {
    const uint64_t Unit = uint64_t(1) << FractionBits, Sign = Unit << ExponentBits;
    const uint64_t Infinity = Sign - Unit, One = Sign / 2 - Unit;
    const uint64_t Power31 = ExponentBits > 5 ? One + 31 * Unit : One + 7 * Unit;
    const uint64_t Power63 = ExponentBits > 5 ? One + 63 * Unit : One + 14 * Unit;
    const uint64_t Values[] = {0,
                               1,
                               Unit - 1,
                               Unit,
                               One - Unit,
                               One,
                               One + 1,
                               One + Unit / 2,
                               One + Unit + Unit / 4,
                               Power31 - 1,
                               Power31,
                               Power31 + Unit,
                               Power63,
                               Infinity - 1,
                               Infinity,
                               Infinity + Unit / 2};
    if (Edge < Edges)
      return Values[Edge / 2] | (Edge % 2 ? Sign : 0);
    const uint64_t Random = next() & (2 * Sign - 1);
    if (next() % 4 == 0)
      return Random;
    // A moderate exponent, and often few digits, which makes ties and exact results.
    const int Spread = ExponentBits > 5 ? (next() % 2 ? 70 : 20) : 14;
    const uint64_t Exponent = One + (next() % (2 * Spread) - Spread) * Unit;
    const int Dropped = next() % 2 ? 0 : FractionBits - int(next() % 13 % FractionBits);
    const uint64_t Fraction = Random % Unit >> Dropped << Dropped | (next() % 4 == 0);
    return (Random & Sign) | Exponent | Fraction;
  }

  unsigned pair(int ExponentBits, int FractionBits, unsigned Edge) {
    const uint64_t Low = real(ExponentBits, FractionBits, Edge);
    const unsigned Other = Edge < Edges && next() % 2 ? unsigned(next() % Edges) : Edge;
    return unsigned(Low | real(ExponentBits, FractionBits, Other) << 16);
  }
};

#endif
