// The matrix cores: D = A * B + C on one or more blocks, whose items are spread over all lanes
// whatever EXEC says. Products are added in order and rounded one by one; the hardware may differ
// in the last bits.
#include "Simulator/Isa/Real.h"
#include "Simulator/Isa/Vector.h"
#include <algorithm>

namespace hipshift::sim {
namespace {

struct Bf16 {
  u16 Bits;
  explicit operator f32() const { return bit_cast<f32>(u32(Bits) << 16); }
};

/// Item Index of the values that one lane holds in consecutive registers.
template <class T> T itemOf(const Wavefront &Wave, const AsmOperand &Operand, int Lane, int Index) {
  if (Operand.Kind == AsmOperand::Constant)
    return readAs<T>(&Operand.Value);
  const LaneRow *Row = &Wave.Vgpr[Operand.Reg + Index * sizeof(T) / 4];
  u64 Bits =
      (sizeof(T) == 8 ? u64(Row[1][Lane]) << 32 : 0) | Row[0][Lane] >> Index * sizeof(T) % 4 * 8;
  return readAs<T>(&Bits);
}

/// The blocks are Size x Depth times Depth x Size.
template <class SumType, class FactorType, int Size, int Depth, int Blocks>
void multiply(Wavefront &Wave, const Instruction &In) {
  constexpr int FactorsPerLane = Size * Depth * Blocks / Lanes,
                SumsPerLane = Size * Size * Blocks / Lanes;
  // A lane holds runs of consecutive rows of one column. Runs go across the lanes first, then to
  // later registers.
  constexpr int Run = sizeof(SumType) == 8 ? 1 : 4, Dwords = sizeof(SumType) / 4;
  LaneRow Result[SumsPerLane * Dwords];
  for (int Lane = 0; Lane < Lanes; ++Lane)
    for (int Index = 0; Index < SumsPerLane; ++Index) {
      int Stacked = (Index / Run * (Lanes / Size) + Lane / Size) * Run + Index % Run;
      int Block = Stacked / Size, Row = Stacked % Size, Column = Lane % Size;
      SumType Sum = itemOf<SumType>(Wave, In.Src[2], Lane, Index);
      for (int K = 0; K < Depth; ++K) {
        int First = Size * (Block + Blocks * (K / FactorsPerLane));
        // NOLINTBEGIN(bugprone-signed-char-misuse): these bytes are numbers.
        SumType A = SumType(itemOf<FactorType>(Wave, In.Src[0], First + Row, K % FactorsPerLane));
        SumType B =
            SumType(itemOf<FactorType>(Wave, In.Src[1], First + Column, K % FactorsPerLane));
        // NOLINTEND(bugprone-signed-char-misuse)
        if constexpr (std::is_integral_v<SumType>)
          Sum += A * B;
        else
          Sum = fused(A, B, Sum);
      }
      storeLane({.OutLo = &Result[Index * Dwords], .OutHi = &Result[Index * Dwords + Dwords - 1]},
                Lane, Sum);
    }
  std::ranges::copy(Result, &Wave.Vgpr[In.Dst.Reg]);
}

template <class SumType, class FactorType, int Size, int Depth, int Blocks>
void define(OpcodeTable &Table, const char *Sum, const char *Factor) {
  // gfx942 names the same instructions by their number of blocks too.
  std::string Start = format("v_mfma_%s_%dx%dx%d", Sum, Size, Size, Depth), Type = Factor;
  Binder &Older = Table[Start + Type];
  Table[Start + (Blocks > 1 ? format("_%db_", Blocks) : "_") + Type.substr(0, Type.find('_'))] =
      Older = [](Instruction &In, AsmLine &Syntax) {
        In.Run = multiply<SumType, FactorType, Size, Depth, Blocks>;
        In.Dst = Syntax.pop();
        for (int I = 0; I < 3; ++I) {
          In.Src[I] = Syntax.pop(typeOf<SumType>());
          if (In.Src[I].Kind != AsmOperand::Vector &&
              (I < 2 || In.Src[I].Kind != AsmOperand::Constant))
            Syntax.reject();
        }
      };
}

/// RDNA's: a lane holds a row of A and a column of B, and every second row of a column of D.
template <class FactorType> void multiplyRdna(Wavefront &Wave, const Instruction &In) {
  constexpr int Size = 16;
  LaneRow Result[Size / 2] = {};
  for (int Lane = 0; Lane < 2 * Size; ++Lane)
    for (int Index = 0; Index < Size / 2; ++Index) {
      int Half = Lane / Size, Row = 2 * Index + Half;
      f32 Sum = itemOf<f32>(Wave, In.Src[2], Lane, Index);
      for (int K = 0; K < Size; ++K)
        Sum = fused(f32(itemOf<FactorType>(Wave, In.Src[0], Half * Size + Row, K)),
                    f32(itemOf<FactorType>(Wave, In.Src[1], Lane, K)), Sum);
      Result[Index][Lane] = bitsOf(Sum);
    }
  std::ranges::copy(Result, &Wave.Vgpr[In.Dst.Reg]);
}

template <class FactorType> void defineWmma(OpcodeTable &Table, const char *Name) {
  Table[Name] = [](Instruction &In, AsmLine &Syntax) {
    In.Run = multiplyRdna<FactorType>;
    In.Dst = Syntax.pop();
    for (int I = 0; I < 3; ++I)
      In.Src[I] = Syntax.pop(ValueType::F32);
  };
}

/// Each lane gives `Items` factors from each side.
template <class SumType, class FactorType, int Items>
void defineShapes(OpcodeTable &Table, const char *Sum, const char *Factor) {
  define<SumType, FactorType, 32, 2 * Items, 1>(Table, Sum, Factor);
  define<SumType, FactorType, 32, Items, 2>(Table, Sum, Factor);
  define<SumType, FactorType, 16, 4 * Items, 1>(Table, Sum, Factor);
  define<SumType, FactorType, 16, Items, 4>(Table, Sum, Factor);
  define<SumType, FactorType, 4, Items, 16>(Table, Sum, Factor);
}

} // namespace

void defineMatrix(OpcodeTable &Table) {
  defineShapes<f32, f32, 1>(Table, "f32", "f32");
  defineShapes<f32, f16, 4>(Table, "f32", "f16");
  defineShapes<f32, Bf16, 4>(Table, "f32", "bf16_1k");
  defineShapes<i32, i8, 4>(Table, "i32", "i8");
  define<f64, f64, 16, 4, 1>(Table, "f64", "f64");
  define<i32, i8, 32, 16, 1>(Table, "i32", "i8");
  define<i32, i8, 16, 32, 1>(Table, "i32", "i8");
  defineWmma<f16>(Table, "v_wmma_f32_16x16x16_f16");
  defineWmma<Bf16>(Table, "v_wmma_f32_16x16x16_bf16");
}

} // namespace hipshift::sim
