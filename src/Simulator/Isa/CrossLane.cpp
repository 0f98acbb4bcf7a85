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
  for (const char *Name : {"row_newbcast", "row_share"})
    if (Has(Name))
      return [N = Amount(Name)](int I) { return (I & ~15) + N; };
  if (Has("row_xmask"))
    return [N = Amount("row_xmask")](int I) { return I ^ N; };
  if (Has("dpp8"))
    return [Order = Syntax.takeList("dpp8", 0, 3)](int I) {
      return (I & ~7) + int(Order >> (I & 7) * 3 & 7);
    };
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
  return (Wave.Vgpr[In.Src[0].Reg][Lane] + In.Offset) / 4 % Wave.Width;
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

/// Each lane picks a lane of its own row of 16, or of the row beside it, by four bits of two
/// scalars.
template <int OtherRow> void permuteRows(Wavefront &Wave, const Instruction &In) {
  constexpr u32 ReadsInactive = 1, ZeroInvalid = 2;
  u64 Choices = u64(Wave.read<u32>(In.Src[2])) << 32 | Wave.read<u32>(In.Src[1]);
  LaneRow Data = Wave.Vgpr[In.Src[0].Reg], &Result = Wave.Vgpr[In.Dst.Reg];
  forEachLane(Wave.exec(), [&](int Lane) {
    int From = ((Lane & ~15) ^ OtherRow) + int(Choices >> Lane % 16 * 4 & 15);
    if (In.OpSel & ReadsInactive || Wave.exec() >> From & 1)
      Result[Lane] = Data[From];
    else if (In.OpSel & ZeroInvalid)
      Result[Lane] = 0;
  });
}

void swapFields(Wavefront &Wave, const Instruction &In) {
  const AsmOperand &Left = In.Dst, &Right = In.Src[0];
  u32 Field = ~0u >> (32 - Left.Width);
  forEachLane(Wave.exec(), [&](int Lane) {
    u32 &A = Wave.Vgpr[Left.Reg][Lane], &B = Wave.Vgpr[Right.Reg][Lane];
    u32 Differences = (A >> Left.Shift ^ B >> Right.Shift) & Field;
    A ^= Differences << Left.Shift;
    B ^= Differences << Right.Shift;
  });
}

/// A move whose source, destination or both are M0 registers further on.
void defineRelativeMove(OpcodeTable &Table, const std::string &Name, bool MovesSource,
                        bool MovesDestination) {
  Table[Name] = [=, Bind = Table.at("v_mov_b32")](Instruction &In, AsmLine &Syntax) {
    Instruction &Move = In.Parts.emplace_back();
    Move.Code = In.Code;
    Move.Address = In.Address;
    Bind(Move, Syntax);
    In.OpSel = MovesSource | MovesDestination << 1;
    In.Run = [](Wavefront &Wave, const Instruction &In) {
      Instruction Move = In.Parts.front();
      // The hardware takes the first register for one that is out of range.
      auto Shift = [&](u16 &Reg) {
        Reg = u64(Reg) + Wave.Sgpr[M0] < FirstAgpr ? Reg + Wave.Sgpr[M0] : 0;
      };
      if (In.OpSel & 1)
        Shift(Move.Src[0].Reg);
      if (In.OpSel & 2)
        Shift(Move.Dst.Reg);
      Move.listRegisters();
      Wave.execute(Move);
    };
  };
}

void define(OpcodeTable &Table, const std::string &Name, int Sources, Handler Run) {
  Table[Name] = [=](Instruction &In, AsmLine &Syntax) {
    In.Run = Run;
    In.Dst = Syntax.pop();
    for (int I = 0; I < Sources; ++I)
      In.Src[I] = Syntax.pop();
    if (Name.starts_with("v_swap"))
      std::tie(In.Flag, In.Src[1]) = std::pair(In.Src[0], In.Dst); // It reads and writes both.
    if (Name.starts_with("v_permlane"))
      In.OpSel = Syntax.takeList("op_sel");
    if (Syntax.take("offset"))
      In.Offset = In.Word & 0xffff;
  };
}

} // namespace

std::optional<LanePattern> takeLanePattern(AsmLine &Syntax) {
  bool HasEightLanes = Syntax.Modifiers.contains("dpp8");
  LaneMap From = takeControl(Syntax);
  if (!From)
    return std::nullopt;
  LanePattern Pattern{.ZeroInvalid = Syntax.takeFlag("bound_ctrl") || HasEightLanes,
                      .ReadsInactive = Syntax.takeFlag("fi")};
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
    Wave.write(In.Dst, Wave.Vgpr[In.Src[0].Reg][Wave.read<u32>(In.Src[1]) % Wave.Width]);
  });
  define(Table, "v_writelane_b32", 2, [](Wavefront &Wave, const Instruction &In) {
    Wave.Vgpr[In.Dst.Reg][Wave.read<u32>(In.Src[1]) % Wave.Width] = Wave.read<u32>(In.Src[0]);
  });
  define(Table, "v_swap_b32", 1, swapFields);
  define(Table, "v_swap_b16", 1, swapFields);
  define(Table, "v_permlane16_b32", 3, permuteRows<0>);
  define(Table, "v_permlanex16_b32", 3, permuteRows<16>);
  defineRelativeMove(Table, "v_movrels_b32", true, false);
  defineRelativeMove(Table, "v_movreld_b32", false, true);
  defineRelativeMove(Table, "v_movrelsd_b32", true, true);
  define(Table, "ds_bpermute_b32", 2, backwardPermute);
  define(Table, "ds_permute_b32", 2, forwardPermute);
  define(Table, "ds_swizzle_b32", 1, swizzle);
}

} // namespace hipshift::sim
