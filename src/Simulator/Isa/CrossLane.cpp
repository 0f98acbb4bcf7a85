// Moving values between lanes: readlane and writelane, the LDS crossbar, and the lane patterns of
// DPP.
#include "Simulator/Isa/Vector.h"

namespace hipshift::sim {
namespace {

using LaneMap = std::function<int(int Lane)>;

/// Which lane a lane reads, or a negative number for none. Empty if the instruction has no DPP
/// control.
LaneMap takeControl(AsmLine &Syntax) {
  auto Has = [&](const char *Name) { return Syntax.Modifiers.contains(Name); };
  auto Amount = [&](const char *Name) { return int(Syntax.takeNumber(Name)); };
  if (Has("quad_perm"))
    return [Order = Syntax.takeList("quad_perm", 0, 2)](int I) {
      return (I & ~3) + int(Order >> (I & 3) * 2 & 3);
    };
  if (int N = Amount("row_shl"))
    return [N](int I) { return I % 16 + N < 16 ? I + N : -1; };
  if (int N = Amount("row_shr"))
    return [N](int I) { return I % 16 >= N ? I - N : -1; };
  if (int N = Amount("row_ror"))
    return [N](int I) { return (I & ~15) + ((I - N) & 15); };
  if (Amount("wave_shl"))
    return [](int I) { return I < Lanes - 1 ? I + 1 : -1; };
  if (Amount("wave_shr"))
    return [](int I) { return I - 1; };
  if (Amount("wave_rol"))
    return [](int I) { return (I + 1) % Lanes; };
  if (Amount("wave_ror"))
    return [](int I) { return (I + Lanes - 1) % Lanes; };
  if (Syntax.takeFlag("row_mirror"))
    return [](int I) { return I ^ 15; };
  if (Syntax.takeFlag("row_half_mirror"))
    return [](int I) { return I ^ 7; };
  if (int Last = Amount("row_bcast"))
    return [Last](int I) { return (I & ~Last) - 1; };
  if (Has("row_newbcast"))
    return [N = Amount("row_newbcast")](int I) { return (I & ~15) + N; };
  return nullptr;
}

/// Each active lane reads lane `from(lane)` of the data. A lane that is switched off reads as zero.
template <class LaneChooser>
void gather(Wavefront &Wave, const Instruction &In, const AsmOperand &Data, LaneChooser From) {
  LaneRow Offered{}, Result;
  blend(Offered, Wave.Vgpr[Data.Reg], Wave.exec());
  for (int Lane = 0; Lane < Lanes; ++Lane)
    Result[Lane] = Offered[From(Lane)];
  blend(Wave.Vgpr[In.Dst.Reg], Result, Wave.exec());
}

u32 addressedLane(const Wavefront &Wave, const Instruction &In, int Lane) {
  return (Wave.Vgpr[In.Src[0].Reg][Lane] + In.Offset) / 4 % Lanes;
}

void backwardPermute(Wavefront &Wave, const Instruction &In) {
  gather(Wave, In, In.Src[1], [&](int Lane) { return addressedLane(Wave, In, Lane); });
}

void forwardPermute(Wavefront &Wave, const Instruction &In) {
  LaneRow Result{};
  forEachLane(Wave.exec(), [&](int Lane) {
    Result[addressedLane(Wave, In, Lane)] = Wave.Vgpr[In.Src[1].Reg][Lane];
  });
  blend(Wave.Vgpr[In.Dst.Reg], Result, Wave.exec());
}

void swizzle(Wavefront &Wave, const Instruction &In) {
  u32 Pattern = In.Word & 0xffff;
  if (Pattern >= 0xc000)
    unsupported("instruction " + In.Text);
  if (Pattern & 0x8000)
    gather(Wave, In, In.Src[0], [=](u32 I) { return (I & ~3) + (Pattern >> (I & 3) * 2 & 3); });
  else
    gather(Wave, In, In.Src[0], [=](u32 I) {
      return (I & 32) + ((((I & Pattern) | Pattern >> 5) ^ Pattern >> 10) & 31);
    });
}

void define(OpcodeTable &Table, const std::string &Name, int Sources, Handler Run) {
  Table[Name] = [=](Instruction &In, AsmLine &Syntax) {
    In.Run = Run;
    In.Dst = Syntax.pop();
    for (int I = 0; I < Sources; ++I)
      In.Src[I] = Syntax.pop();
    if (Syntax.take("offset"))
      In.Offset = In.Word & 0xffff;
  };
}

} // namespace

std::optional<LanePattern> takeLanePattern(AsmLine &Syntax) {
  LaneMap From = takeControl(Syntax);
  if (!From)
    return std::nullopt;
  LanePattern Pattern{.ZeroInvalid = Syntax.takeFlag("bound_ctrl")};
  i64 Rows = Syntax.takeNumber("row_mask", 15), Banks = Syntax.takeNumber("bank_mask", 15);
  for (int Lane = 0; Lane < Lanes; ++Lane) {
    Pattern.From[Lane] = From(Lane) < 0 ? LanePattern::Invalid : From(Lane);
    Pattern.Writable |= u64(Rows >> Lane / 16 & Banks >> Lane / 4 % 4 & 1) << Lane;
  }
  return Pattern;
}

void defineCrossLane(OpcodeTable &Table) {
  define(Table, "v_readfirstlane_b32", 1, [](Wavefront &Wave, const Instruction &In) {
    Wave.write(In.Dst, Wave.Vgpr[In.Src[0].Reg][std::countr_zero(Wave.exec()) % Lanes]);
  });
  define(Table, "v_readlane_b32", 2, [](Wavefront &Wave, const Instruction &In) {
    Wave.write(In.Dst, Wave.Vgpr[In.Src[0].Reg][Wave.read<u32>(In.Src[1]) % Lanes]);
  });
  define(Table, "v_writelane_b32", 2, [](Wavefront &Wave, const Instruction &In) {
    Wave.Vgpr[In.Dst.Reg][Wave.read<u32>(In.Src[1]) % Lanes] = Wave.read<u32>(In.Src[0]);
  });
  define(Table, "v_swap_b32", 1, [](Wavefront &Wave, const Instruction &In) {
    forEachLane(Wave.exec(), [&](int Lane) {
      std::swap(Wave.Vgpr[In.Dst.Reg][Lane], Wave.Vgpr[In.Src[0].Reg][Lane]);
    });
  });
  define(Table, "ds_bpermute_b32", 2, backwardPermute);
  define(Table, "ds_permute_b32", 2, forwardPermute);
  define(Table, "ds_swizzle_b32", 1, swizzle);
}

} // namespace hipshift::sim
