// Follows unset bits through arithmetic.
//
// An instruction that reads such bits is also run with other values in their place. The bits of its
// results that then differ are the unset ones. That needs no rule for each instruction, and knows
// that a mask or a selection drops what it does not pick.

#include "Simulator/Check/Checks.h"
#include "Simulator/Isa/Vector.h"
#include <algorithm>
#include <set>
#include <utility>

namespace hipshift::sim {
namespace {

bool isScalar(int Reg) { return Reg >= VectorRegisters; }

std::span<u32> valueOf(Wavefront &Wave, int Reg) {
  return isScalar(Reg) ? std::span(&Wave.Sgpr[Reg - VectorRegisters], 1)
                       : std::span<u32>(Wave.Vgpr[Reg].Lane);
}

const u32 *unsetBitsOf(const UnsetRegisters &Unset, int Reg) {
  return isScalar(Reg) ? &Unset.ScalarBits[Reg - VectorRegisters] : Unset.VectorBits[Reg].Lane;
}

/// One register that an instruction uses.
struct Used {
  explicit Used(int Reg) : Reg(Reg) {}
  LaneRow Before, After, Differences;
  int Reg;
  bool Written = false;
};

/// Zero, all ones and a large positive number. The last differs between registers, or the
/// difference of two unset values would seem set.
u32 trialValue(int Trial, int Reg) {
  return Trial == 0 ? 0 : Trial == 1 ? ~0u : 0x7a5b3c1d ^ (Reg & 15) * 0x00110011;
}

void runTrials(Wavefront &Wave, const Instruction &In, UnsetOrigin Origin) {
  UnsetRegisters &Unset = Wave.Unset;
  // Not a SmallVector, whose heap memory lacks the alignment of a LaneRow.
  std::vector<Used> Registers;
  Registers.reserve(In.Writes.size() + In.Reads.size());
  for (u16 Reg : In.Writes)
    Registers.emplace_back(Reg).Written = true;
  for (u16 Reg : In.Reads)
    if (Unset.Masks[Reg] && !std::ranges::count(Registers, Reg, &Used::Reg))
      Registers.emplace_back(Reg);
  for (Used &Register : Registers)
    std::ranges::copy(valueOf(Wave, Register.Reg), Register.Before.Lane);

  In.Run(Wave, In);
  for (Used &Register : Registers) {
    std::ranges::copy(valueOf(Wave, Register.Reg), Register.After.Lane);
    Register.Differences = {};
  }
  for (int Trial = 0; Trial < 3; ++Trial) {
    for (Used &Register : Registers) {
      std::span<u32> Value = valueOf(Wave, Register.Reg);
      const u32 *Bits = unsetBitsOf(Unset, Register.Reg);
      u32 Other = trialValue(Trial, Register.Reg), Counts = Unset.Masks[Register.Reg] ? ~0u : 0;
      for (size_t Lane = 0; Lane < Value.size(); ++Lane)
        Value[Lane] =
            Register.Before[Lane] ^ ((Register.Before[Lane] ^ Other) & Bits[Lane] & Counts);
    }
    In.Run(Wave, In);
    for (Used &Register : Registers) {
      std::span<u32> Value = valueOf(Wave, Register.Reg);
      for (size_t Lane = 0; Lane < Value.size(); ++Lane)
        Register.Differences[Lane] |= Value[Lane] ^ Register.After[Lane];
    }
  }

  for (Used &Register : Registers) {
    std::span<u32> Value = valueOf(Wave, Register.Reg);
    std::copy_n(Register.After.Lane, Value.size(), Value.begin());
    if (!Register.Written)
      continue;
    // What stays of a register's old value keeps its origin.
    UnsetOrigin From = Origin.Site || Origin.IsResult ? Origin : Unset.Origins[Register.Reg];
    if (isScalar(Register.Reg))
      Unset.setScalar(Register.Reg - VectorRegisters, Register.Differences[0], From);
    else
      Unset.set(Register.Reg, Register.Differences, AllLanes, From);
  }
}

/// One lane that is surely on decides a test of all lanes.
bool dependsOnUnsetBits(const Wavefront &Wave, const Instruction &Branch) {
  return std::ranges::none_of(Branch.Reads, [&](u16 Reg) {
    int Scalar = Reg - VectorRegisters;
    u32 Bits = Wave.Unset.Masks[Reg] ? Wave.Unset.ScalarBits[Scalar] : 0;
    return Branch.Target && Wave.Sgpr[Scalar] & ~Bits;
  });
}

/// A port's matrix product looks at all its factors, also those whose results the program drops, to
/// choose between two ways to the same answer. Unset factors still reach their own results.
bool choosesHowToMultiply(const Instruction &Branch) {
  return std::ranges::any_of(Branch.frames(), [](const SourceFrame &Frame) {
    return Frame.isLibrary() && Frame.Where.Path.find("hipshift/tensor_") != std::string::npos;
  });
}

Remark describeOrigin(UnsetOrigin Origin, const char *Use, const Wavefront *Wave) {
  const Instruction *Load = instructionAt(Origin.Site);
  SourcePlace Place = !Load ? SourcePlace() : Wave ? Wave->placeOf(*Load) : Load->place();
  std::string Subject = Place.Line ? "this" : Load ? "'" + Load->Text + "'" : "a kernel";
  return {format("%s reads memory that nothing has set, and the value decides %s", Subject.c_str(),
                 Use),
          Place};
}

struct ReportedOrigins {
  std::mutex Lock;
  std::set<u16> Sites;

  /// One load is one fault, however many things its value goes on to decide.
  bool add(u16 Site) {
    std::lock_guard Guard(Lock);
    return Sites.insert(Site).second;
  }
};

} // namespace

void UnsetRegisters::clear() {
  if (std::exchange(Any, false))
    std::ranges::fill(Masks, 0);
}

void UnsetRegisters::set(int Reg, const LaneRow &Bits, u64 Mask, UnsetOrigin Origin) {
  if (!Masks[Reg])
    VectorBits[Reg] = {};
  blend(VectorBits[Reg], Bits, Mask);
  Masks[Reg] = packMask(VectorBits[Reg]);
  if (Masks[Reg] & Mask) {
    Origins[Reg] = Origin;
    Any = true;
  }
}

void UnsetRegisters::setScalar(int Reg, u32 Bits, UnsetOrigin Origin) {
  ScalarBits[Reg] = Bits;
  Masks[VectorRegisters + Reg] = Bits ? AllLanes : 0;
  Origins[VectorRegisters + Reg] = Origin;
  Any |= Bits != 0;
}

void UnsetRegisters::clearLanes(int Reg, u64 Mask) {
  if (isScalar(Reg) || !(Masks[Reg] & ~Mask))
    Masks[Reg] = 0;
  else if (Masks[Reg] & Mask)
    set(Reg, {}, Mask, {});
}

void reportUnset(Wavefront &Wave, const Instruction &In, int Lane, UnsetOrigin Origin,
                 const char *Use) {
  if (!isNewFinding(Wave, Finding::UnsetMemory, &In, instructionAt(Origin.Site)) ||
      !the<ReportedOrigins>().add(Origin.Site))
    return;
  std::vector<Remark> Remarks{describeOrigin(Origin, Use, &Wave)};
  if (SourcePlace Place = Wave.placeOf(In); Place.Line && Place.Line != Remarks[0].Where.Line)
    Remarks.push_back({"the value is used here", Place});
  Remarks.push_back(Wave.describe(In, Lane));
  report(Finding::UnsetMemory, Remarks);
}

void reportUnsetResult(UnsetOrigin Origin, u64 Offset) {
  if (the<ReportedOrigins>().add(Origin.Site))
    report(Finding::UnsetMemory,
           {describeOrigin(Origin, "a result", nullptr),
            {format("the host copies that result from offset %lu of its allocation", Offset),
             HostTrace::take().place()}});
}

void runWithUnsetRegisters(Wavefront &Wave, const Instruction &In) {
  UnsetRegisters &Unset = Wave.Unset;
  // Memory instructions have their own checks.
  if (In.Access != AccessKind::None)
    return In.Run(Wave, In);
  u64 Relevant = In.LaneWise ? Wave.exec() : AllLanes;
  bool ReadsUnset = false, WritesUnset = false;
  UnsetOrigin Origin;
  for (u16 Reg : In.Reads)
    if (Unset.Masks[Reg] & Relevant) {
      if (!std::exchange(ReadsUnset, true) || (Unset.Origins[Reg].IsResult && !Origin.IsResult))
        Origin = Unset.Origins[Reg];
    }
  for (u16 Reg : In.Writes)
    WritesUnset |= Unset.Masks[Reg] != 0;
  if (!ReadsUnset && !WritesUnset)
    return In.Run(Wave, In);

  if (!In.Repeatable || (!ReadsUnset && In.LaneWise && In.Dst.Width == 32)) {
    bool Steers = In.Target || In.Text.find("pc_b64") != std::string::npos;
    if (ReadsUnset && Steers && Wave.exec() && dependsOnUnsetBits(Wave, In) &&
        !choosesHowToMultiply(In))
      reportUnset(Wave, In, -1, Origin, "a branch");
    for (u16 Reg : In.Writes)
      Unset.clearLanes(Reg, Wave.exec());
    return In.Run(Wave, In);
  }
  Origin.IsResult |= ReadsUnset && In.Computes;
  runTrials(Wave, In, Origin);
  for (int Half = 0; Half < 2; ++Half)
    if (int Reg = VectorRegisters + Exec + Half; std::exchange(Unset.Masks[Reg], 0))
      reportUnset(Wave, In, 32 * Half + std::countr_zero(Unset.ScalarBits[Exec + Half]),
                  Unset.Origins[Reg], "a branch");
}

} // namespace hipshift::sim
