// VOP3P: arithmetic on two halves at once, and mixed-precision multiply-adds.
#include "Simulator/Isa/Bits.h"
#include "Simulator/Isa/Real.h"
#include "Simulator/Isa/Vector.h"

namespace hipshift::sim {
namespace {

/// Computes the lower or upper half of a packed result. A half is 16 bits of a register, or one
/// register of a pair.
void computeHalf(const Wavefront &Wave, const Instruction &In, u32 Upper, u32 Negated,
                 LaneRow &Result) {
  bool Narrow = isHalf(In.Dst.Type), Flush = Wave.FlushF32 && In.Dst.Type == ValueType::F32;
  LaneRow Sources[3];
  LaneIo Io{.OutLo = &Result};
  for (int I = 0; I < In.Sources; ++I) {
    u32 Half = Upper >> I & 1, Shift = Narrow ? Half * 16 : 0,
        Flip = (Negated >> I & 1) << (Narrow ? 15 : 31);
    const LaneRow *Row = fetchRow(Wave, In.Src[I], Narrow ? 0 : Half, Sources[I]);
#pragma clang loop vectorize(assume_safety)
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Sources[I][Lane] = (*Row)[Lane] >> Shift ^ Flip;
    if (Flush)
      flushDenormals(Sources[I]);
    Io.Lo[I] = &Sources[I];
  }
  compute(Wave, In, Io);
  if (In.Clamp)
    finishFloat(In, In.Dst.Type, Result, Result);
  if (Flush)
    flushDenormals(Result);
}

void runPacked(Wavefront &Wave, const Instruction &In) {
  LaneRow Lo, Hi;
  computeHalf(Wave, In, In.OpSel, In.NegLo, Lo);
  computeHalf(Wave, In, In.OpSelHi, In.NegHi, Hi);
  if (isHalf(In.Dst.Type))
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Lo[Lane] |= Hi[Lane] << 16;
  else
    blend(Wave.Vgpr[In.Dst.Reg + 1], Hi, Wave.exec());
  blend(Wave.Vgpr[In.Dst.Reg], Lo, Wave.exec());
}

void addPacked(OpcodeTable &Table, const std::string &Name, const LaneOperation &Operation) {
  Table[Name] = [=](Instruction &In, AsmLine &Syntax) {
    In.Run = runPacked;
    In.Kernel = Operation.Kernel;
    In.Sources = Operation.Count;
    In.Dst = Syntax.pop(Operation.Result);
    for (int I = 0; I < In.Sources; ++I)
      In.Src[I] = Syntax.pop(Operation.Sources[I]);
    In.OpSel = Syntax.takeList("op_sel");
    In.OpSelHi = Syntax.takeList("op_sel_hi", 7);
    if (isFloat(Operation.Result)) {
      In.NegLo = Syntax.takeList("neg_lo");
      In.NegHi = Syntax.takeList("neg_hi");
      In.Clamp = Syntax.takeFlag("clamp");
    }
  };
}

struct PackedDefiner {
  OpcodeTable &Table;

  template <class Fn> void operator()(const std::string &Name, Fn Function) const {
    addPacked(Table, Name, operationOf(Function));
  }
};

template <class T> void definePackedInteger(PackedDefiner Op, const std::string &Type) {
  Op("v_pk_add" + Type, [](T A, T B) { return T(A + B); });
  Op("v_pk_sub" + Type, [](T A, T B) { return T(A - B); });
  Op("v_pk_mad" + Type, [](T A, T B, T C) { return T(A * B + C); });
  Op("v_pk_add" + Type + " clamp", [](T A, T B) { return saturate<T>(A + B); });
  Op("v_pk_sub" + Type + " clamp", [](T A, T B) { return saturate<T>(A - B); });
  Op("v_pk_min" + Type, [](T A, T B) { return std::min(A, B); });
  Op("v_pk_max" + Type, [](T A, T B) { return std::max(A, B); });
}

template <class T> void definePackedFloat(PackedDefiner Op, const std::string &Type) {
  Op("v_pk_add" + Type, [](T A, T B) -> T { return A + B; });
  Op("v_pk_mul" + Type, [](T A, T B) -> T { return A * B; });
  Op("v_pk_fma" + Type, [](T A, T B, T C) { return fused(A, B, C); });
}

void definePackedMove(OpcodeTable &Table) {
  Table["v_pk_mov_b32"] = [](Instruction &In, AsmLine &Syntax) {
    In.Dst = Syntax.pop();
    In.Src[0] = Syntax.pop();
    In.Src[1] = Syntax.pop();
    In.OpSel = Syntax.takeList("op_sel");
    Syntax.take(
        "op_sel_hi"); // Each half of the result has one source, and op_sel alone picks from it.
    In.Run = [](Wavefront &Wave, const Instruction &In) {
      LaneRow Spare, Lo = *fetchRow(Wave, In.Src[0], In.OpSel & 1, Spare);
      LaneRow Hi = *fetchRow(Wave, In.Src[1], In.OpSel >> 1 & 1, Spare);
      blend(Wave.Vgpr[In.Dst.Reg], Lo, Wave.exec());
      blend(Wave.Vgpr[In.Dst.Reg + 1], Hi, Wave.exec());
    };
  };
}

/// A single-precision fma in which any source, and the result, may be a half.
void runMixed(Wavefront &Wave, const Instruction &In) {
  if (Wave.rounding(ValueType::F32) || Wave.rounding(In.Dst.Type))
    unsupported("directed rounding in " + In.Text);
  f32 Values[3][Lanes];
  for (int I = 0; I < 3; ++I) {
    const AsmOperand &Source = In.Src[I];
    LaneRow Spare;
    const LaneRow &Row = *fetchRow(Wave, Source, 0, Spare);
    for (int Lane = 0; Lane < Lanes; ++Lane) {
      f32 Value = Source.Type == ValueType::F16 ? f32(bit_cast<f16>(u16(Row[Lane] >> Source.Shift)))
                                                : bit_cast<f32>(Row[Lane]);
      Value = Wave.FlushF32 ? flushed(Value) : Value;
      Value = Source.Abs ? std::fabs(Value) : Value;
      Values[I][Lane] = Source.Neg ? -Value : Value;
    }
  }
  LaneRow Result, &Destination = Wave.Vgpr[In.Dst.Reg];
  for (int Lane = 0; Lane < Lanes; ++Lane)
    Result[Lane] = bitsOf(std::fma(Values[0][Lane], Values[1][Lane], Values[2][Lane]));
  if (In.Clamp)
    finishFloat(In, ValueType::F32, Result, Result);
  if (Wave.FlushF32)
    flushDenormals(Result);
  if (In.Dst.Type == ValueType::F16)
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Result[Lane] = u32(bitsOf(f16(bit_cast<f32>(Result[Lane])))) << In.Dst.Shift |
                     (Destination[Lane] & 0xffff0000 >> In.Dst.Shift);
  blend(Destination, Result, Wave.exec());
}

void defineMixed(OpcodeTable &Table, const std::string &Name, ValueType Result, u8 Shift) {
  Table[Name] = [=](Instruction &In, AsmLine &Syntax) {
    In.Run = runMixed;
    In.Dst = Syntax.pop(Result);
    In.Dst.Shift = Shift;
    In.Clamp = Syntax.takeFlag("clamp");
    u32 Upper = Syntax.takeList("op_sel"), Half = Syntax.takeList("op_sel_hi");
    for (int I = 0; I < 3; ++I) {
      In.Src[I] = Syntax.pop(Half >> I & 1 ? ValueType::F16 : ValueType::F32);
      In.Src[I].Shift = (Upper >> I & 1) * 16;
    }
  };
}

void defineHalfDot(OpcodeTable &Table) {
  LaneOperation Dot = operationOf([](u32 A, u32 B, f32 C) {
    auto Half = [](u32 Pair, int Shift) { return f64(bit_cast<f16>(u16(Pair >> Shift))); };
    return f32(Half(A, 0) * Half(B, 0) + Half(A, 16) * Half(B, 16) + C);
  });
  for (bool Accumulates : {false, true}) {
    std::string Name = Accumulates ? "v_dot2c_f32_f16" : "v_dot2_f32_f16";
    addVector(Table, Name, Dot, Accumulates ? ReadsDestination : 0);
    Table[Name] = [Bind = Table[Name]](Instruction &In, AsmLine &Syntax) {
      Bind(In, Syntax);
      for (int I = 0; I < 2; ++I) // They would be read as one f32.
        if (In.Src[I].Modified || In.Src[I].Spelling == AsmOperand::Real)
          Syntax.reject();
    };
  }
}

} // namespace

void defineVectorPacked(OpcodeTable &Table) {
  PackedDefiner Op{Table};
  definePackedInteger<u16>(Op, "_u16");
  definePackedInteger<i16>(Op, "_i16");
  definePackedFloat<f16>(Op, "_f16");
  definePackedFloat<f32>(Op, "_f32");
  Op("v_pk_min_f16", [](f16 A, f16 B) { return minimum(A, B); });
  Op("v_pk_max_f16", [](f16 A, f16 B) { return maximum(A, B); });
  Op("v_pk_mul_lo_u16", [](u16 A, u16 B) { return u16(u32(A) * B); });
  Op("v_pk_lshlrev_b16", [](u16 N, u16 A) { return u16(A << (N & 15)); });
  Op("v_pk_lshrrev_b16", [](u16 N, u16 A) { return u16(A >> (N & 15)); });
  Op("v_pk_ashrrev_i16", [](u16 N, i16 A) { return i16(A >> (N & 15)); });
  definePackedMove(Table);
  Table["v_pk_fmac_f16"] = [Bind = Table.at("v_pk_fma_f16")](Instruction &In, AsmLine &Syntax) {
    Syntax.Operands.push_back(Syntax.Operands.at(0));
    Bind(In, Syntax);
  };
  defineMixed(Table, "v_fma_mix_f32", ValueType::F32, 0);
  defineMixed(Table, "v_fma_mixlo_f16", ValueType::F16, 0);
  defineMixed(Table, "v_fma_mixhi_f16", ValueType::F16, 16);
  defineHalfDot(Table);
}

} // namespace hipshift::sim
