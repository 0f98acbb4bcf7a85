#include "Simulator/Isa/Address.h"
#include "Simulator/Base/MemoryMap.h"

namespace hipshift::sim {
namespace {

/// How many bytes must be in bounds. The compiler may widen an aligned load past the end of an
/// object.
u64 checkedBytes(const Instruction &In, u64 Address) {
  return !In.Writes && Address % std::bit_ceil(u32(In.Bytes)) == 0 ? 1 : In.Bytes;
}

std::string accessOf(const Instruction &In) {
  return format("%s of %u bytes", In.Writes ? "write" : "read", In.Bytes);
}

/// Where an access that the hardware ignores goes: reads give zero, writes are lost.
u64 nowhere(const Instruction &In) {
  static u8 Zeros[16], Sink[16];
  return u64(In.Writes ? Sink : Zeros);
}

u64 ldsAddress(Wavefront &Wave, const Instruction &In, int Lane, u32 Offset) {
  std::vector<u8> &Lds = Wave.Group->Lds;
  if (u64(Offset) + In.Bytes <= Lds.size())
    return u64(Lds.data() + Offset);
  if (the<MemoryMap>().slack())
    return nowhere(In);
  Wave.fail(In, Lane,
            format("%s at offset %d of %zu bytes of shared memory", accessOf(In).c_str(), Offset,
                   Lds.size()));
}

u64 privateAddress(Wavefront &Wave, const Instruction &In, int Lane, u32 Offset) {
  if (u64(Offset) + checkedBytes(In, Offset) > Wave.ScratchSize)
    Wave.fail(In, Lane,
              format("%s at offset %d of a stack of %u bytes (a local array's overrun, or see "
                     "hipLimitStackSize)",
                     accessOf(In).c_str(), Offset, Wave.ScratchSize));
  return u64(Wave.Scratch.data()) + u64(Lane) * Wave.ScratchStride + Offset;
}

void computeAddresses(const Wavefront &Wave, const Instruction &In, u64 *__restrict Addresses) {
  const LaneRow &Lo = Wave.Vgpr[In.Src[0].Reg], &Hi = Wave.Vgpr[In.Src[0].Reg + 1];
  if (In.Src[1].Kind == AsmOperand::Scalar) {
    u64 Base = Wave.pair(In.Src[1].Reg) + In.Offset;
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Addresses[Lane] = Base + Lo[Lane];
  } else {
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Addresses[Lane] = (u64(Hi[Lane]) << 32 | Lo[Lane]) + In.Offset;
  }
}

/// The usual case, and quick to test: all active lanes are inside one allocation.
bool inOneRegion(const Instruction &In, const u64 *Addresses, u64 Active) {
  MemoryRegion Region = the<MemoryMap>().reachable(Addresses[std::countr_zero(Active)]);
  if (Region.Size < In.Bytes)
    return false;
  u64 Last = Region.Size - In.Bytes, Outside = 0;
  for (u64 Lane = 0; Lane < Lanes; ++Lane)
    Outside |= u64(Addresses[Lane] - Region.Start > Last) << Lane;
  return !(Outside & Active);
}

void locateLdsAt(Wavefront &Wave, const Instruction &In, u32 Offset, u64 *__restrict Addresses) {
  const LaneRow &Base = Wave.Vgpr[In.Src[0].Reg];
  u64 Start = u64(Wave.Group->Lds.data()), Size = Wave.Group->Lds.size(), Bytes = In.Bytes,
      Outside = 0;
  for (u64 Lane = 0; Lane < Lanes; ++Lane) {
    u64 Place = u32(Base[Lane] + Offset);
    Addresses[Lane] = Start + Place;
    Outside |= u64(Place + Bytes > Size) << Lane;
  }
  forEachLane(Outside & Wave.exec(),
              [&](int Lane) { Addresses[Lane] = ldsAddress(Wave, In, Lane, Base[Lane] + Offset); });
}

void locatePrivate(Wavefront &Wave, const Instruction &In, u32 Uniform, u64 *__restrict Addresses) {
  if (In.Src[0].Kind == AsmOperand::Vector) {
    const LaneRow &Varying = Wave.Vgpr[In.Src[0].Reg];
    forEachLane(Wave.exec(), [&](int Lane) {
      Addresses[Lane] = privateAddress(Wave, In, Lane, Uniform + Varying[Lane]);
    });
    return;
  }
  u64 First = privateAddress(Wave, In, 0, Uniform), Stride = Wave.ScratchStride;
  for (int Lane = 0; Lane < Lanes; ++Lane)
    Addresses[Lane] = First + Lane * Stride;
}

} // namespace

void checkGlobal(const Wavefront &Wave, const Instruction &In, int Lane, u64 Address) {
  const MemoryMap &Memory = the<MemoryMap>();
  if (!Memory.reachable(Address).holds(Address, Lane < 0 ? 1 : checkedBytes(In, Address)))
    Wave.fail(In, Lane, format("%s %s", accessOf(In).c_str(), Memory.describe(Address).c_str()));
}

void locateGlobal(Wavefront &Wave, const Instruction &In, u64 *Addresses) {
  computeAddresses(Wave, In, Addresses);
  if (!inOneRegion(In, Addresses, Wave.exec()))
    forEachLane(Wave.exec(), [&](int Lane) { checkGlobal(Wave, In, Lane, Addresses[Lane]); });
}

void locateFlat(Wavefront &Wave, const Instruction &In, u64 *Addresses) {
  computeAddresses(Wave, In, Addresses);
  if (inOneRegion(In, Addresses, Wave.exec()))
    return;
  const LaneRow &Aperture = Wave.Vgpr[In.Src[0].Reg + 1];
  forEachLane(Wave.exec(), [&](int Lane) {
    if (Aperture[Lane] == SharedAperture)
      Addresses[Lane] = ldsAddress(Wave, In, Lane, u32(Addresses[Lane]));
    else if (Aperture[Lane] == PrivateAperture)
      Addresses[Lane] = privateAddress(Wave, In, Lane, u32(Addresses[Lane]));
    else
      checkGlobal(Wave, In, Lane, Addresses[Lane]);
  });
}

void locateScratch(Wavefront &Wave, const Instruction &In, u64 *Addresses) {
  locatePrivate(Wave, In, Wave.read<u32>(In.Src[1]) + In.Offset, Addresses);
}

void locateBuffer(Wavefront &Wave, const Instruction &In, u64 *Addresses) {
  const u32 *Descriptor = &Wave.Sgpr[In.Src[1].Reg];
  u64 Base = (u64(Descriptor[1] & 0xffff) << 32 | Descriptor[0]) + Wave.read<u32>(In.Src[2]);
  if (Descriptor[1] == SwizzleEnable && Descriptor[3] & AddThreadId && Base % (4 * Lanes) == 0) {
    // A wave's scratch starts at 0, and its stack pointer counts the bytes of all lanes together.
    locatePrivate(Wave, In, Base / Lanes + In.Offset, Addresses);
    return;
  }
  if (Descriptor[1] >> 16 || Descriptor[3] & AddThreadId)
    unsupported("a strided buffer in " + In.Text);
  forEachLane(Wave.exec(), [&](int Lane) {
    u64 Offset = u32(In.Offset +
                     (In.Src[0].Kind == AsmOperand::Vector ? Wave.Vgpr[In.Src[0].Reg][Lane] : 0));
    if (Offset >= Descriptor[2]) {
      Addresses[Lane] = nowhere(In);
    } else if (Offset + In.Bytes + Wave.read<u32>(In.Src[2]) > Descriptor[2]) {
      unsupported("an access across the end of a buffer in " + In.Text);
    } else {
      Addresses[Lane] = Base + Offset;
      checkGlobal(Wave, In, Lane, Addresses[Lane]);
    }
  });
}

void locateLds(Wavefront &Wave, const Instruction &In, u64 *Addresses) {
  locateLdsAt(Wave, In, In.Offset, Addresses);
}

void locateLdsSecond(Wavefront &Wave, const Instruction &In, u64 *Addresses) {
  locateLdsAt(Wave, In, In.Offset1, Addresses);
}

} // namespace hipshift::sim
