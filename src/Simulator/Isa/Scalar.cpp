// Scalar arithmetic. Each operation is a function of SCC and its sources; its C++ types give the
// operands' widths.
#include "Simulator/Isa/Bits.h"
#include "Simulator/Isa/Wavefront.h"

namespace hipshift::sim {
namespace {

using SccRef = u32 &;
enum OperandShape { Plain, ReadsDestination };

template <class Fn, class R, class... Args> void runScalar(Wavefront &Wave, const Instruction &In) {
  [&]<size_t... Is>(std::index_sequence<Is...>) {
    if constexpr (std::is_void_v<R>)
      Fn{}(Wave.Sgpr[Scc], Wave.read<Args>(In.Src[Is])...);
    else
      Wave.write(In.Dst, Fn{}(Wave.Sgpr[Scc], Wave.read<Args>(In.Src[Is])...));
  }(std::index_sequence_for<Args...>{});
}

void addScalar(OpcodeTable &Table, const std::string &Name, Handler Run, OperandShape Shape,
               ValueType Result, std::initializer_list<ValueType> Sources) {
  Table[Name] = [=, Sources = std::vector(Sources)](Instruction &In, AsmLine &Syntax) {
    In.Run = Run;
    In.MayWriteScc = true;
    In.ReadsScc = std::ranges::any_of(std::array{"s_addc", "s_subb", "s_cselect", "s_cmov"},
                                      [&](const char *Start) { return Name.starts_with(Start); });
    In.WritesExec = Name.find("saveexec") != std::string::npos;
    In.Repeatable = !Name.starts_with("s_movrel");
    if (Result != ValueType::None)
      In.Dst = Syntax.pop(Result);
    for (size_t I = 0; I < Sources.size(); ++I)
      In.Src[I] = I == 0 && Shape == ReadsDestination ? In.Dst : Syntax.pop(Sources[I]);
  };
}

struct Definer {
  OpcodeTable &Table;

  template <class Fn>
  void operator()(const std::string &Name, Fn, OperandShape Shape = Plain) const {
    [&]<class R, class... Args>(R (Fn::*)(SccRef, Args...) const) {
      addScalar(Table, Name, runScalar<Fn, R, Args...>, Shape, typeOf<R>(), {typeOf<Args>()...});
    }(&Fn::operator());
  }
};

template <class T> T nonZero(SccRef SccBit, T Value) {
  SccBit = Value != 0;
  return Value;
}

u32 carried(SccRef SccBit, u64 Sum) {
  SccBit = Sum >> 32 != 0;
  return u32(Sum);
}

i32 overflowed(SccRef SccBit, i64 Sum) {
  SccBit = Sum != i32(Sum);
  return i32(Sum);
}

void defineArithmetic(Definer Op) {
  Op("s_add_u32", [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, u64(A) + B); });
  Op("s_sub_u32", [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, u64(A) - B); });
  Op("s_addc_u32",
     [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, u64(A) + B + SccBit); });
  Op("s_subb_u32",
     [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, u64(A) - B - SccBit); });
  Op("s_add_i32", [](SccRef SccBit, i32 A, i32 B) { return overflowed(SccBit, i64(A) + B); });
  Op("s_sub_i32", [](SccRef SccBit, i32 A, i32 B) { return overflowed(SccBit, i64(A) - B); });
  Op(
      "s_addk_i32", [](SccRef SccBit, i32 A, i16 B) { return overflowed(SccBit, i64(A) + B); },
      ReadsDestination);
  Op("s_lshl1_add_u32",
     [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, (u64(A) << 1) + B); });
  Op("s_lshl2_add_u32",
     [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, (u64(A) << 2) + B); });
  Op("s_lshl3_add_u32",
     [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, (u64(A) << 3) + B); });
  Op("s_lshl4_add_u32",
     [](SccRef SccBit, u32 A, u32 B) { return carried(SccBit, (u64(A) << 4) + B); });
  Op("s_mul_i32", [](SccRef, u32 A, u32 B) { return A * B; });
  Op("s_mulk_i32", [](SccRef, u32 A, i16 B) { return A * u32(B); }, ReadsDestination);
  Op("s_mul_hi_u32", [](SccRef, u32 A, u32 B) { return u32(u64(A) * B >> 32); });
  Op("s_mul_hi_i32", [](SccRef, i32 A, i32 B) { return i32(i64(A) * B >> 32); });
  Op("s_min_i32", [](SccRef SccBit, i32 A, i32 B) { return (SccBit = A < B) ? A : B; });
  Op("s_min_u32", [](SccRef SccBit, u32 A, u32 B) { return (SccBit = A < B) ? A : B; });
  Op("s_max_i32", [](SccRef SccBit, i32 A, i32 B) { return (SccBit = A > B) ? A : B; });
  Op("s_max_u32", [](SccRef SccBit, u32 A, u32 B) { return (SccBit = A > B) ? A : B; });
  Op("s_abs_i32", [](SccRef SccBit, i32 A) { return nonZero(SccBit, A < 0 ? -A : A); });
  Op("s_absdiff_i32",
     [](SccRef SccBit, i32 A, i32 B) { return nonZero(SccBit, A - B < 0 ? B - A : A - B); });
  Op("s_movk_i32", [](SccRef, i16 A) { return i32(A); });
  Op(
      "s_cmovk_i32", [](SccRef SccBit, i32 Old, i16 A) { return SccBit ? i32(A) : Old; },
      ReadsDestination);
  Op("s_sext_i32_i8", [](SccRef, u32 A) { return i32(i8(A)); });
  Op("s_sext_i32_i16", [](SccRef, u32 A) { return i32(i16(A)); });
  Op("s_pack_ll_b32_b16", [](SccRef, u32 A, u32 B) { return (A & 0xffff) | B << 16; });
  Op("s_pack_lh_b32_b16", [](SccRef, u32 A, u32 B) { return (A & 0xffff) | (B & 0xffff0000); });
  Op("s_pack_hl_b32_b16", [](SccRef, u32 A, u32 B) { return A >> 16 | B << 16; });
  Op("s_pack_hh_b32_b16", [](SccRef, u32 A, u32 B) { return A >> 16 | (B & 0xffff0000); });
  Op("s_brev_b32", [](SccRef, u32 A) { return __builtin_bitreverse32(A); });
  Op("s_brev_b64", [](SccRef, u64 A) { return u64(__builtin_bitreverse64(A)); });
  Op("s_flbit_i32", [](SccRef, i32 A) { return highestUnlikeSign(A); });
  Op("s_flbit_i32_i64", [](SccRef, i64 A) { return highestUnlikeSign(A); });
}

template <class U> void defineBitwise(Definer Op, const std::string &Bits) {
  using Signed = std::make_signed_t<U>;
  constexpr u32 Last = sizeof(U) * 8 - 1;
  Op("s_mov_b" + Bits, [](SccRef, U A) { return A; });
  Op(
      "s_cmov_b" + Bits, [](SccRef SccBit, U Old, U A) { return SccBit ? A : Old; },
      ReadsDestination);
  Op("s_cselect_b" + Bits, [](SccRef SccBit, U A, U B) { return SccBit ? A : B; });
  Op("s_not_b" + Bits, [](SccRef SccBit, U A) { return nonZero(SccBit, ~A); });
  Op("s_and_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, A & B); });
  Op("s_or_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, A | B); });
  Op("s_xor_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, A ^ B); });
  Op("s_andn2_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, A & ~B); });
  Op("s_orn2_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, A | ~B); });
  Op("s_nand_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, ~(A & B)); });
  Op("s_nor_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, ~(A | B)); });
  Op("s_xnor_b" + Bits, [](SccRef SccBit, U A, U B) { return nonZero(SccBit, ~(A ^ B)); });
  Op("s_lshl_b" + Bits, [](SccRef SccBit, U A, u32 N) { return nonZero(SccBit, A << (N & Last)); });
  Op("s_lshr_b" + Bits, [](SccRef SccBit, U A, u32 N) { return nonZero(SccBit, A >> (N & Last)); });
  Op("s_ashr_i" + Bits,
     [](SccRef SccBit, Signed A, u32 N) { return nonZero(SccBit, A >> (N & Last)); });
  Op("s_bfm_b" + Bits,
     [](SccRef, u32 Width, u32 At) { return ((U(1) << (Width & Last)) - 1) << (At & Last); });
  Op("s_bfe_u" + Bits, [](SccRef SccBit, U A, u32 F) {
    return nonZero(SccBit, bitField(A, F & Last, F >> 16 & 127));
  });
  Op("s_bfe_i" + Bits, [](SccRef SccBit, Signed A, u32 F) {
    return nonZero(SccBit, bitField(A, F & Last, F >> 16 & 127));
  });
  Op("s_bcnt0_i32_b" + Bits, [](SccRef SccBit, U A) { return nonZero(SccBit, std::popcount(~A)); });
  Op("s_bcnt1_i32_b" + Bits, [](SccRef SccBit, U A) { return nonZero(SccBit, std::popcount(A)); });
  Op("s_ff0_i32_b" + Bits, [](SccRef, U A) { return lowestOne(~A); });
  Op("s_ff1_i32_b" + Bits, [](SccRef, U A) { return lowestOne(A); });
  Op("s_flbit_i32_b" + Bits, [](SccRef, U A) { return highestOne(A); });
  Op(
      "s_bitset0_b" + Bits, [](SccRef, U Old, u32 N) { return Old & ~(U(1) << (N & Last)); },
      ReadsDestination);
  Op(
      "s_bitset1_b" + Bits, [](SccRef, U Old, u32 N) { return Old | U(1) << (N & Last); },
      ReadsDestination);
  Op("s_bitcmp0_b" + Bits, [](SccRef SccBit, U A, u32 N) { SccBit = ~A >> (N & Last) & 1; });
  Op("s_bitcmp1_b" + Bits, [](SccRef SccBit, U A, u32 N) { SccBit = A >> (N & Last) & 1; });
}

template <class Args, class Second>
void defineCompare(Definer Op, const std::string &Prefix, const std::string &Type) {
  Op(Prefix + "eq" + Type, [](SccRef SccBit, Args A, Second B) { SccBit = A == B; });
  Op(Prefix + "lg" + Type, [](SccRef SccBit, Args A, Second B) { SccBit = A != B; });
  Op(Prefix + "gt" + Type, [](SccRef SccBit, Args A, Second B) { SccBit = A > B; });
  Op(Prefix + "ge" + Type, [](SccRef SccBit, Args A, Second B) { SccBit = A >= B; });
  Op(Prefix + "lt" + Type, [](SccRef SccBit, Args A, Second B) { SccBit = A < B; });
  Op(Prefix + "le" + Type, [](SccRef SccBit, Args A, Second B) { SccBit = A <= B; });
}

template <class T, class Fn> void saveExec(Wavefront &Wave, const Instruction &In) {
  T Old = Wave.exec(), Active = Fn{}(Wave.read<T>(In.Src[0]), Old);
  Wave.write(In.Dst, Old);
  Wave.setPair(Exec, nonZero(Wave.Sgpr[Scc], Active));
}

template <class Fn> void defineSaveExec(OpcodeTable &Table, const std::string &Name, Fn) {
  addScalar(Table, "s_" + Name + "_saveexec_b32", saveExec<u32, Fn>, Plain, ValueType::B32,
            {ValueType::B32});
  addScalar(Table, "s_" + Name + "_saveexec_b64", saveExec<u64, Fn>, Plain, ValueType::B64,
            {ValueType::B64});
}

/// Moves whose source or destination register number is increased by M0.
template <class T> void defineRelativeMoves(OpcodeTable &Table, const std::string &Bits) {
  Handler From = [](Wavefront &Wave, const Instruction &In) {
    u64 Reg = u64(In.Src[0].Reg) + Wave.Sgpr[M0];
    Wave.write(In.Dst, readAs<T>(&Wave.Sgpr[Reg < Vcc ? Reg : 0]));
  };
  Handler To = [](Wavefront &Wave, const Instruction &In) {
    if (u64 Reg = u64(In.Dst.Reg) + Wave.Sgpr[M0]; Reg < Vcc)
      writeAs(&Wave.Sgpr[Reg], Wave.read<T>(In.Src[0]));
  };
  addScalar(Table, "s_movrels_b" + Bits, From, Plain, typeOf<T>(), {typeOf<T>()});
  addScalar(Table, "s_movreld_b" + Bits, To, Plain, typeOf<T>(), {typeOf<T>()});
}

} // namespace

void defineScalarArithmetic(OpcodeTable &Table) {
  Definer Op{Table};
  defineArithmetic(Op);
  defineBitwise<u32>(Op, "32");
  defineBitwise<u64>(Op, "64");
  defineCompare<i32, i32>(Op, "s_cmp_", "_i32");
  defineCompare<u32, u32>(Op, "s_cmp_", "_u32");
  defineCompare<u64, u64>(Op, "s_cmp_", "_u64");
  defineCompare<i32, i16>(Op, "s_cmpk_", "_i32");
  defineCompare<u32, u16>(Op, "s_cmpk_", "_u32");
  defineRelativeMoves<u32>(Table, "32");
  defineRelativeMoves<u64>(Table, "64");
  defineSaveExec(Table, "and", [](u64 A, u64 Active) { return A & Active; });
  defineSaveExec(Table, "or", [](u64 A, u64 Active) { return A | Active; });
  defineSaveExec(Table, "xor", [](u64 A, u64 Active) { return A ^ Active; });
  defineSaveExec(Table, "andn1", [](u64 A, u64 Active) { return ~A & Active; });
  defineSaveExec(Table, "andn2", [](u64 A, u64 Active) { return A & ~Active; });
  defineSaveExec(Table, "orn1", [](u64 A, u64 Active) { return ~A | Active; });
  defineSaveExec(Table, "orn2", [](u64 A, u64 Active) { return A | ~Active; });
  defineSaveExec(Table, "nand", [](u64 A, u64 Active) { return ~(A & Active); });
  defineSaveExec(Table, "nor", [](u64 A, u64 Active) { return ~(A | Active); });
  defineSaveExec(Table, "xnor", [](u64 A, u64 Active) { return ~(A ^ Active); });
}

} // namespace hipshift::sim
