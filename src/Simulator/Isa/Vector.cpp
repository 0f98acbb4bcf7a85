// Runs vector arithmetic: operands, input and output modifiers, SDWA, DPP and the EXEC mask.
#include "Simulator/Isa/Vector.h"
#include "Simulator/Isa/Bits.h"
#include <cfenv>
#include <sstream>

namespace hipshift::sim {
namespace {

// Clang turns conversions between these into the host's mask instructions.
using Words = u32 __attribute__((ext_vector_type(16)));
using Bits = bool __attribute__((ext_vector_type(16)));

Words expandBits(u64 Mask, int First) {
  return __builtin_convertvector(bit_cast<Bits>(u16(Mask >> First)), Words);
}

const LaneRow *expandMask(u64 Mask, LaneRow &Spare) {
  for (int First = 0; First < Lanes; First += 16)
    writeAs(&Spare[First], expandBits(Mask, First));
  return &Spare;
}

/// Applies field selection, abs and neg to the dword that holds the sign.
const LaneRow *modify(const AsmOperand &Operand, const LaneRow *Source, LaneRow &Spare) {
  u32 Sign = isHalf(Operand.Type) ? 0x8000 : 0x80000000;
  u32 Keep = Operand.Abs ? ~Sign : ~0u, Flip = Operand.Neg ? Sign : 0;
  u32 Up = 32 - Operand.Width - Operand.Shift, Down = 32 - Operand.Width;
  bool Sext = Operand.Sext;
#pragma clang loop vectorize(assume_safety)
  for (int Lane = 0; Lane < Lanes; ++Lane) {
    u32 Top = (*Source)[Lane] << Up;
    Spare[Lane] = ((Sext ? u32(i32(Top) >> Down) : Top >> Down) & Keep) ^ Flip;
  }
  return &Spare;
}

/// Moves the first source between lanes. Returns the lanes that may be written.
u64 permute(const LanePattern &Pattern, u64 Active, const LaneRow *&Source, LaneRow &Spare) {
  LaneRow Original = *Source;
  u64 Valid = 0;
  for (int Lane = 0; Lane < Lanes; ++Lane) {
    u8 From = Pattern.From[Lane];
    bool Usable = From != LanePattern::Invalid && (Pattern.ReadsInactive || Active >> From & 1);
    Spare[Lane] = Usable ? Original[From] : 0;
    Valid |= u64(Usable) << Lane;
  }
  Source = &Spare;
  return Active & Pattern.Writable & (Pattern.ZeroInvalid ? AllLanes : Valid);
}

/// Moves a result into the field of the destination that SDWA or op_sel names.
void placeField(const Instruction &In, const LaneRow &Old, LaneRow &Result) {
  u32 Shift = In.Dst.Shift, Width = In.Dst.Width, Field = ((1u << Width) - 1) << Shift;
  u32 Kept = In.KeepRest ? ~Field : 0;
  for (int Lane = 0; Lane < Lanes; ++Lane) {
    u32 Value = In.Dst.Sext ? u32(bitField(i32(Result[Lane]), 0, Width)) << Shift
                            : Result[Lane] << Shift & Field;
    Result[Lane] = Value | (Old[Lane] & Kept);
  }
}

void commit(Wavefront &Wave, const Instruction &In, LaneRow &Lo, LaneRow &Hi, u64 Mask) {
  LaneRow *Destination = &Wave.Vgpr[In.Dst.Reg];
  if (In.Clamp || In.OutputScale != 1)
    finishFloat(In, In.Dst.Type, Lo, Hi);
  if (Wave.FlushF32 && In.Dst.Type == ValueType::F32)
    flushDenormals(Lo);
  if (In.Dst.Width != 32)
    placeField(In, Destination[0], Lo);
  blend(Destination[0], Lo, Mask);
  if (isWide(In.Dst.Type))
    blend(Destination[1], Hi, Mask);
}

void runVector(Wavefront &Wave, const Instruction &In) {
  const u64 Active = Wave.exec();
  u64 Written = Active;
  LaneRow Spare[4][2], Lo, Hi, Flags;
  LaneIo Io;
  for (int I = 0; I < In.Sources; ++I) {
    const AsmOperand &Source = In.Src[I];
    if (Source.Type == ValueType::Mask) {
      Io.Lo[I] = expandMask(Wave.read<u64>(Source), Spare[I][0]);
      continue;
    }
    bool Wide = isWide(Source.Type);
    Io.Lo[I] = fetchRow(Wave, Source, 0, Spare[I][0]);
    if (Wide)
      Io.Hi[I] = fetchRow(Wave, Source, 1, Spare[I][1]);
    if (I == 0 && In.Dpp) [[unlikely]] {
      Written = permute(*In.Dpp, Active, Io.Lo[0], Spare[0][0]);
      if (Wide)
        permute(*In.Dpp, Active, Io.Hi[0], Spare[0][1]);
    }
    if (Source.Modified) {
      const LaneRow *&Top = Wide ? Io.Hi[I] : Io.Lo[I];
      Top = modify(Source, Top, Spare[I][Wide]);
    }
    if (Wave.FlushF32 && Source.Type == ValueType::F32) [[unlikely]] {
      Spare[I][0] = *Io.Lo[I];
      flushDenormals(Spare[I][0]);
      Io.Lo[I] = &Spare[I][0];
    }
  }

  bool InPlace = Written == Wave.allLanes() && In.PlainResult && !Wave.FlushF32;
  Io.OutLo = InPlace ? &Wave.Vgpr[In.Dst.Reg] : &Lo;
  Io.OutHi = InPlace ? &Wave.Vgpr[In.Dst.Reg + 1] : &Hi;
  Io.OutFlag = &Flags;
  compute(Wave, In, Io);

  if (!InPlace && In.Dst.Kind != AsmOperand::None)
    commit(Wave, In, Lo, Hi, Written);
  if (In.Flag.Kind != AsmOperand::None) {
    u64 Mask = packMask(Flags) & Written;
    if (Wave.Width == Lanes)
      Wave.write(In.Flag, Mask);
    else
      Wave.write(In.Flag, u32(Mask));
    if (In.WritesExec)
      Wave.setPair(Exec, Mask);
  }
}

void takeField(AsmLine &Syntax, const std::string &Modifier, AsmOperand &Operand) {
  std::string Field = Syntax.take(Modifier).value_or("DWORD");
  if (Field == "DWORD")
    return;
  if (!Field.starts_with("BYTE_") && !Field.starts_with("WORD_"))
    Syntax.reject();
  Operand.Width = Field[0] == 'B' ? 8 : 16;
  Operand.Shift = (Field.back() - '0') * Operand.Width;
}

void takeSdwa(Instruction &In, AsmLine &Syntax) {
  takeField(Syntax, "src0_sel", In.Src[0]);
  takeField(Syntax, "src1_sel", In.Src[1]);
  takeField(Syntax, "dst_sel", In.Dst);
  if (std::optional<std::string> Rest = Syntax.take("dst_unused")) {
    In.KeepRest = Rest == "UNUSED_PRESERVE";
    In.Dst.Sext = Rest == "UNUSED_SEXT";
  }
}

void takeHalves(Instruction &In, AsmLine &Syntax, unsigned Traits) {
  // RDNA names the half of a register, and never changes the other half.
  bool NamesHalves = In.Dst.Width == 16 || std::ranges::count(In.Src, 16, &AsmOperand::Width);
  if (Traits & KeepsOtherHalf || In.Dst.Width == 16 ||
      (In.Code->gpu().isRdna() && isHalf(In.Dst.Type))) {
    In.Dst.Width = 16;
    In.KeepRest = true;
  }
  u32 Upper = Syntax.takeList("op_sel");
  for (int I = 0; I <= In.Sources && !NamesHalves; ++I) {
    if (!(Upper >> I & 1))
      continue;
    AsmOperand &Operand = I < In.Sources ? In.Src[I] : In.Dst;
    if (!isHalf(Operand.Type) || (I == In.Sources && !In.KeepRest))
      Syntax.reject();
    Operand.Shift = Operand.Width = 16;
  }
}

AsmOperand hiddenSource(const Instruction &In, unsigned Traits, ValueType Type) {
  if (Traits & ReadsVcc)
    return {.Kind = AsmOperand::Scalar,
            .Type = Type,
            .Reg = Vcc,
            .Count = u8(In.Code->gpu().WaveLanes / 32)};
  if (Traits & ReadsLaneIndex)
    return {.Kind = AsmOperand::Vector, .Type = Type, .Reg = LaneIndex};
  return In.Dst;
}

void bindVector(Instruction &In, AsmLine &Syntax, const LaneOperation &Operation, unsigned Traits) {
  In.Run = runVector;
  In.Kernel = Operation.Kernel;
  In.Sources = Operation.Count;
  In.WritesExec = Traits & WritesExec;
  if (Operation.Result != ValueType::None)
    In.Dst = Syntax.pop(Operation.Result);
  if (Operation.Flagged)
    In.Flag = Syntax.pop(ValueType::Mask);
  for (int I = 0; I < In.Sources; ++I) {
    bool Hidden = I == In.Sources - 1 && Traits & (ReadsDestination | ReadsVcc | ReadsLaneIndex);
    In.Src[I] =
        Hidden ? hiddenSource(In, Traits, Operation.Sources[I]) : Syntax.pop(Operation.Sources[I]);
  }

  takeHalves(In, Syntax, Traits);
  takeSdwa(In, Syntax);
  In.Dpp = takeLanePattern(Syntax);
  if (isFloat(Operation.Result)) {
    In.Clamp = Syntax.takeFlag("clamp");
    In.OutputScale = f32(Syntax.takeNumber("mul", 1)) / f32(Syntax.takeNumber("div", 1));
  }
  for (AsmOperand &Source : In.Src)
    Source.Modified = Source.Neg || Source.Abs || Source.Width != 32;
  In.LaneWise = !In.Dpp;
  In.PlainResult = !In.Clamp && In.OutputScale == 1 && In.Dst.Width == 32;
}

template <class T> void finishLanes(const Instruction &In, LaneRow &Lo, LaneRow &Hi) {
  LaneIo Io{.OutLo = &Lo, .OutHi = &Hi};
  for (int Lane = 0; Lane < Lanes; ++Lane) {
    T Value = loadLane<T>(&Lo, &Hi, Lane) * T(In.OutputScale);
    if (In.Clamp)
      Value = Value > 1 ? T(1) : Value > 0 ? Value : T(0); // NaN becomes 0.
    storeLane(Io, Lane, Value);
  }
}

/// Only for operations that are one IEEE operation on the host too.
[[gnu::noinline]] void computeDirected(const Instruction &In, const LaneIo &Io, u32 Rounding) {
  constexpr int HostModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  constexpr const char *Basic[] = {"v_add_f",    "v_sub_f",       "v_subrev_f", "v_mul_f",
                                   "v_fma_f",    "v_fmac_f",      "v_pk_add_f", "v_pk_mul_f",
                                   "v_pk_fma_f", "v_cvt_f32_f64", "v_ldexp_f"};
  if (isHalf(In.Dst.Type) ||
      std::ranges::none_of(Basic, [&](const char *Name) { return In.Text.starts_with(Name); }))
    unsupported("directed rounding in " + In.Text);
  std::fesetround(HostModes[Rounding]);
  In.Kernel(Io);
  std::fesetround(FE_TONEAREST);
}

} // namespace

void compute(const Wavefront &Wave, const Instruction &In, const LaneIo &Io) {
  if (u32 Rounding = Wave.rounding(In.Dst.Type)) [[unlikely]]
    computeDirected(In, Io, Rounding);
  else
    In.Kernel(Io);
}

const LaneRow *fetchRow(const Wavefront &Wave, const AsmOperand &Operand, int Dword,
                        LaneRow &Spare) {
  if (Operand.Kind == AsmOperand::Vector)
    return &Wave.Vgpr[Operand.Reg + Dword];
  u32 Value = Operand.Kind == AsmOperand::Scalar ? Wave.Sgpr[Operand.Reg + Dword]
                                                 : u32(Operand.Value >> 32 * Dword);
  std::fill_n(Spare.Lane, Lanes, Value);
  return &Spare;
}

u64 packMask(const LaneRow &Row) {
  u64 Mask = 0;
  for (int First = 0; First < Lanes; First += 16)
    Mask |= u64(bit_cast<u16>(__builtin_convertvector(readAs<Words>(&Row.Lane[First]) != 0, Bits)))
            << First;
  return Mask;
}

void blend(LaneRow &To, const LaneRow &From, u64 Mask) {
  for (int First = 0; First < Lanes; First += 16)
    writeAs(&To[First], expandBits(Mask, First) != 0 ? readAs<Words>(&From.Lane[First])
                                                     : readAs<Words>(&To[First]));
}

void flushDenormals(LaneRow &Row) {
  for (u32 &Bits : Row.Lane)
    Bits = Bits & 0x7f800000 ? Bits : Bits & 0x80000000;
}

void finishFloat(const Instruction &In, ValueType Type, LaneRow &Lo, LaneRow &Hi) {
  (Type == ValueType::F16   ? finishLanes<f16>
   : Type == ValueType::F32 ? finishLanes<f32>
                            : finishLanes<f64>)(In, Lo, Hi);
}

void addVector(OpcodeTable &Table, const std::string &Names, const LaneOperation &Operation,
               unsigned Traits) {
  std::istringstream List(Names);
  for (std::string Name; std::getline(List, Name, ',');)
    Table[Name] = [=](Instruction &In, AsmLine &Syntax) {
      bindVector(In, Syntax, Operation, Traits);
    };
}

} // namespace hipshift::sim
