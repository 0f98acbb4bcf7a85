#include "Simulator/Isa/Wavefront.h"
#include "Simulator/Base/Report.h"

namespace hipshift::sim {

void Wavefront::setMode(u32 Value) {
  u32 Denormals32 = Value >> 4 & 3, DenormalsOther = Value >> 6 & 3, Dx10Clamp = Value >> 8 & 1;
  if ((Denormals32 != 0 && Denormals32 != 3) || DenormalsOther != 3 || !Dx10Clamp)
    unsupported(format("floating-point mode %#x", Value));
  Mode = Value;
  FlushF32 = Denormals32 == 0;
}

void Wavefront::resume() {
  constexpr int TimeSlice = 256;
  State = Running;
  BranchesLeft = TimeSlice;
  do {
    const Instruction &In = *Pc;
    Pc = In.Next;
    In.Run(*this, In);
  } while (State == Running);
}

void Wavefront::fail(const Instruction &In, int Lane, const std::string &What) const {
  std::string Who = Lane < 0 ? format("wave %u", Index) : format("thread %u", Index * Lanes + Lane);
  fault(format("%s, in %s of block (%u,%u,%u) of %s, at `%s`", What.c_str(), Who.c_str(),
               Group->Id[0], Group->Id[1], Group->Id[2], demangled(*Group->KernelName).c_str(),
               In.Text.c_str()));
}

} // namespace hipshift::sim
