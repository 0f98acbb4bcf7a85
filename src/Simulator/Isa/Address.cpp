#include "Simulator/Isa/Address.h"

namespace hipshift::sim {
namespace {

/// How many bytes must be in bounds. The compiler may widen an aligned load past an object's end.
u64 checkedBytes(const Instruction &In, u64 Address) {
  return !In.writes() && Address % std::bit_ceil(u32(In.Bytes)) == 0 ? 1 : In.Bytes;
}

std::string accessOf(const Instruction &In) {
  return format("%s of %u byte%s", In.writes() ? "write" : "read", In.Bytes,
                In.Bytes > 1 ? "s" : "");
}

/// Where an access that the hardware ignores goes: reads give zero, writes are lost.
u64 nowhere(const Instruction &In) {
  alignas(16) static constexpr u8 Zeros[16] = {};
  alignas(16) static thread_local u8 Sink[16];
  return In.writes() ? u64(Sink) : u64(Zeros);
}

u64 ldsAddress(Wavefront &Wave, const Instruction &In, int Lane, u32 Offset) {
  const MemoryRegion &Lds = Wave.Group->Lds.Region;
  if (u64(Offset) + In.Bytes > Lds.Size)
    Wave.fail(Finding::OutOfBounds, In, Lane,
              format("%s at offset %d of %lu bytes of shared memory", accessOf(In).c_str(), Offset,
                     Lds.Size));
  return Lds.Start + Offset;
}

u64 privateAddress(Wavefront &Wave, const Instruction &In, int Lane, u32 Offset) {
  if (u64(Offset) + checkedBytes(In, Offset) > Wave.ScratchSize)
    Wave.fail(Finding::StackOverrun, In, Lane,
              format("%s at offset %d of a stack of %u bytes; %s", accessOf(In).c_str(), Offset,
                     Wave.ScratchSize,
                     Wave.Calls.empty()
                         ? "check the indices of local arrays"
                         : "raise hipLimitStackSize, or check the indices of local arrays"));
  return Wave.Scratch.Region.Start + u64(Lane) * Wave.ScratchStride + Offset;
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

/// On a GPU, registered memory may have another address than on the host. Here it has the same, so
/// a program that never asked for the device's must be using the host's.
void checkRegistered(const Wavefront &Wave, const Instruction &In, MemoryRegion &Region) {
  if (!Wave.Checked || Region.Kind != MemoryKind::Registered ||
      Region.HasDeviceAddress.exchange(true))
    return;
  report(Finding::OutOfBounds,
         {{accessOf(In) + " through the host's address of registered memory; pass the kernel what "
                          "hipHostGetDevicePointer gives",
           Wave.placeOf(In)},
          Wave.describe(In, -1)});
}

MemoryRegion *findRegion(Wavefront &Wave, const Instruction &In, u64 Address) {
  for (MemoryRegion *Region : Wave.RecentRegions)
    if (Region && Address - Region->Start < Region->Size && !Region->Freed)
      return Region;
  MemoryRegion *Region = the<MemoryMap>().find(Address);
  if (!Region)
    return nullptr;
  checkRegistered(Wave, In, *Region);
  Wave.RecentRegions[Wave.NextRecent++ % Wave.RecentRegions.size()] = Region;
  return Region;
}

/// The usual case, and quick to test: all active lanes are inside one allocation.
bool locateInOneRegion(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  u64 First = Places.Address[std::countr_zero(Wave.exec())];
  if (First >> 32 == SharedAperture || First >> 32 == PrivateAperture)
    return false;
  MemoryRegion *Region = findRegion(Wave, In, First);
  if (!Region || Region->Size < In.Bytes)
    return false;
  u64 Start = Region->Start, Last = Region->Size - In.Bytes, Outside = 0;
  for (u64 Lane = 0; Lane < Lanes; ++Lane)
    Outside |= u64(Places.Address[Lane] - Start > Last) << Lane;
  if (Outside & Wave.exec())
    return false;
  Places.add(*Region, Wave.exec());
  return true;
}

void locateLdsAt(Wavefront &Wave, const Instruction &In, u32 Offset, LanePlaces &Places) {
  const LaneRow &Base = Wave.Vgpr[In.Src[0].Reg];
  MemoryRegion &Lds = Wave.Group->Lds.Region;
  u64 Start = Lds.Start, Size = Lds.Size, Bytes = In.Bytes, Outside = 0;
  u64 *__restrict Addresses = Places.Address;
  for (u64 Lane = 0; Lane < Lanes; ++Lane) {
    u64 Place = u32(Base[Lane] + Offset);
    Addresses[Lane] = Start + Place;
    Outside |= u64(Place + Bytes > Size) << Lane;
  }
  forEachLane(Outside & Wave.exec(),
              [&](int Lane) { ldsAddress(Wave, In, Lane, Base[Lane] + Offset); });
  Places.add(Lds, Wave.exec());
}

void locatePrivate(Wavefront &Wave, const Instruction &In, u32 Uniform, LanePlaces &Places) {
  Places.add(Wave.Scratch.Region, Wave.exec());
  if (In.Src[0].Kind == AsmOperand::Vector) {
    const LaneRow &Varying = Wave.Vgpr[In.Src[0].Reg];
    forEachLane(Wave.exec(), [&](int Lane) {
      Places.Address[Lane] = privateAddress(Wave, In, Lane, Uniform + Varying[Lane]);
    });
    return;
  }
  u64 First = privateAddress(Wave, In, 0, Uniform), Stride = Wave.ScratchStride;
  for (int Lane = 0; Lane < Lanes; ++Lane)
    Places.Address[Lane] = First + Lane * Stride;
}

} // namespace

void LanePlaces::add(MemoryRegion &Region, u64 Mask) {
  for (int Index = 0; Index < Count; ++Index)
    if (Targets[Index].Region == &Region) {
      Targets[Index].Mask |= Mask;
      return;
    }
  Targets[Count++] = {&Region, Mask};
}

MemoryRegion &checkGlobal(Wavefront &Wave, const Instruction &In, int Lane, u64 Address) {
  MemoryRegion *Region = findRegion(Wave, In, Address);
  if (!Region || !Region->holds(Address, Lane < 0 ? 1 : checkedBytes(In, Address))) {
    BadAddress Bad = the<MemoryMap>().explain(Address);
    Wave.fail(Bad.Kind, In, Lane, accessOf(In) + " " + Bad.Where, Bad.Notes);
  }
  return *Region;
}

void locateGlobal(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  computeAddresses(Wave, In, Places.Address);
  if (!locateInOneRegion(Wave, In, Places))
    forEachLane(Wave.exec(), [&](int Lane) {
      Places.add(checkGlobal(Wave, In, Lane, Places.Address[Lane]), u64(1) << Lane);
    });
}

void locateFlat(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  computeAddresses(Wave, In, Places.Address);
  if (locateInOneRegion(Wave, In, Places))
    return;
  const LaneRow &Aperture = Wave.Vgpr[In.Src[0].Reg + 1];
  forEachLane(Wave.exec(), [&](int Lane) {
    u64 &Address = Places.Address[Lane];
    if (Aperture[Lane] == SharedAperture) {
      Address = ldsAddress(Wave, In, Lane, u32(Address));
      Places.add(Wave.Group->Lds.Region, u64(1) << Lane);
    } else if (Aperture[Lane] == PrivateAperture) {
      Address = privateAddress(Wave, In, Lane, u32(Address));
      Places.add(Wave.Scratch.Region, u64(1) << Lane);
    } else {
      Places.add(checkGlobal(Wave, In, Lane, Address), u64(1) << Lane);
    }
  });
}

void locateScratch(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  locatePrivate(Wave, In, Wave.read<u32>(In.Src[1]) + In.Offset, Places);
}

void locateBuffer(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  const u32 *Descriptor = &Wave.Sgpr[In.Src[1].Reg];
  u64 Base = (u64(Descriptor[1] & 0xffff) << 32 | Descriptor[0]) + Wave.read<u32>(In.Src[2]);
  if (Descriptor[1] == SwizzleEnable && Descriptor[3] & AddThreadId && Base / Lanes % 4 == 0 &&
      Base % Lanes == 0) {
    // A wave's scratch starts at 0, and its stack pointer counts the bytes of all lanes together.
    locatePrivate(Wave, In, Base / Lanes + In.Offset, Places);
    return;
  }
  if (Descriptor[1] >> 16 || Descriptor[3] & AddThreadId)
    unsupported("a strided buffer in " + In.Text);
  forEachLane(Wave.exec(), [&](int Lane) {
    u32 Varying = In.Src[0].Kind == AsmOperand::Vector ? Wave.Vgpr[In.Src[0].Reg][Lane] : 0;
    u64 Offset = u32(In.Offset + Varying);
    if (Offset >= Descriptor[2]) {
      Places.Address[Lane] = nowhere(In);
    } else if (Offset + In.Bytes + Wave.read<u32>(In.Src[2]) > Descriptor[2]) {
      unsupported("an access across the end of a buffer in " + In.Text);
    } else {
      Places.Address[Lane] = Base + Offset;
      Places.add(checkGlobal(Wave, In, Lane, Base + Offset), u64(1) << Lane);
    }
  });
}

void locateLds(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  locateLdsAt(Wave, In, In.Offset, Places);
}

void locateLdsSecond(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  locateLdsAt(Wave, In, In.Offset1, Places);
}

} // namespace hipshift::sim
