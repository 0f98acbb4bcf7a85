#include "Simulator/Isa/Wavefront.h"
#include "Simulator/Check/Checks.h"
#include <ranges>

namespace hipshift::sim {

void LocalMemory::renew(MemoryKind Kind, u64 Size, bool Checked) {
  constexpr u64 Slack = 16; // For a load that the compiler widened.
  // A stack is large and mostly unused, and an earlier wave's bytes are junk enough.
  bool NeedsJunk = Kind != MemoryKind::Stack || Size + Slack > Bytes.size();
  Bytes.resize(std::max<size_t>(Bytes.size(), Size + Slack));
  if (NeedsJunk)
    fillJunk(Bytes.data(), Size);
  Region.Start = u64(Bytes.data());
  Region.Size = Size;
  Region.Kind = Kind;
  if (!Checked || !Size)
    return;
  Region.Shadow.reserve(Size);
  std::memset(Region.Shadow.Known, 0, Size);
  std::memset(Region.Shadow.Origins, 0, roundUp(Size, 4));
}

void Wavefront::setMode(u32 Value) {
  u32 Denormals32 = Value >> 4 & 3, DenormalsOther = Value >> 6 & 3, Dx10Clamp = Value >> 8 & 1;
  if ((Denormals32 != 0 && Denormals32 != 3) || DenormalsOther != 3 || !Dx10Clamp)
    unsupported(format("floating-point mode %#x", Value));
  Mode = Value;
  FlushF32 = Denormals32 == 0;
}

void Wavefront::execute(const Instruction &In) {
  if (Unset.Any) [[unlikely]]
    runWithUnsetRegisters(*this, In);
  else
    In.Run(*this, In);
}

u64 Wavefront::resume() {
  constexpr int TimeSlice = 256;
  State = Running;
  BranchesLeft = TimeSlice;
  u64 Count = 0;
  do {
    Instruction &In = *Pc;
    if (!In.isDecoded()) [[unlikely]]
      In.Code->decode(In);
    Pc = In.Next;
    execute(In);
    ++Count;
  } while (State == Running);
  return Count;
}

SourcePlace Wavefront::placeOf(const Instruction &In) const {
  SourcePlace Place = In.place();
  for (const Instruction *Call : std::views::reverse(Calls))
    if (!Place.Line)
      Place = Call->place();
  return Place;
}

Remark Wavefront::describe(const Instruction &In, int Lane) const {
  std::string Who =
      Lane < 0 ? format("wavefront %u", Index) : format("thread %u", Index * Width + Lane);
  std::string Text = format("in %s of block (%u,%u,%u) of %s", Who.c_str(), Group->Id[0],
                            Group->Id[1], Group->Id[2], kernelTitle(*Group->KernelName).c_str());
  if (In.frames().empty())
    Text += ", at '" + In.Text + "'; build with -gline-tables-only to see the line";
  return {Text};
}

void Wavefront::fail(Finding Kind, const Instruction &In, int Lane, const std::string &What,
                     const std::vector<Remark> &Notes) const {
  std::vector<Remark> Remarks{{What, placeOf(In)}, describe(In, Lane)};
  Remarks.insert(Remarks.end(), Notes.begin(), Notes.end());
  stop(Kind, Remarks);
}

} // namespace hipshift::sim
