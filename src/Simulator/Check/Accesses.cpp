// Checks loads, stores, atomics and copies: for races, and to follow unset bits through memory.

#include "Simulator/Check/Races.h"
#include <algorithm>
#include <utility>

namespace hipshift::sim {
namespace {

constexpr int MostDwords = 4;

UnsetOrigin originAt(const MemoryRegion &Region, u64 Offset) {
  return bit_cast<UnsetOrigin>(Region.Shadow.Origins[Offset / 4]);
}

/// The host writes global memory unseen, so there an untouched dword must also still be junk.
bool wasSetByHost(const MemoryRegion &Region, u64 Dword) {
  auto IsJunk = [&](u64 Index) {
    u32 Unknown = ~readAs<u32>(Region.Shadow.Known + 4 * Index);
    return Unknown && !((readAs<u32>(bytesAt(Region.Start + 4 * Index)) ^ Junk) & Unknown);
  };
  if (!Region.isGlobal() || Region.Shadow.Origins[Dword])
    return false;
  // Among millions of random words, one may be the junk word by chance.
  constexpr u64 Large = 1 << 20;
  bool MayBeChance = Region.isHostVisible() && Region.Size > Large && Dword &&
                     4 * (Dword + 1) < Region.Size && !IsJunk(Dword - 1) && !IsJunk(Dword + 1);
  return !IsJunk(Dword) || MayBeChance;
}

/// The unset bits of up to four bytes.
u32 unsetBits(MemoryRegion &Region, u64 Offset, u32 Size) {
  u32 Wanted = ~0u >> (32 - 8 * Size);
  if (!(~readAs<u32>(Region.Shadow.Known + Offset) & Wanted))
    return 0;
  for (u64 Dword = Offset / 4; Dword <= (Offset + Size - 1) / 4; ++Dword)
    if (wasSetByHost(Region, Dword))
      writeAs(Region.Shadow.Known + 4 * Dword, ~0u);
  return ~readAs<u32>(Region.Shadow.Known + Offset) & Wanted;
}

bool isAllSet(const u8 *Known, u32 Size) {
  if (Size >= 8)
    return (readAs<u64>(Known) & readAs<u64>(Known + Size - 8)) == ~u64(0);
  return Size == 4   ? readAs<u32>(Known) == ~0u
         : Size == 2 ? readAs<u16>(Known) == 0xffff
                     : *Known == 0xff;
}

/// The unset bits that one instruction loads.
struct LoadedBits {
  LaneRow Rows[MostDwords];
  u64 Mask = 0;
  UnsetOrigin Origin;

  [[gnu::noinline]] void add(const Instruction &In, MemoryRegion &Region, int Lane, u64 Offset) {
    if (!Mask)
      std::memset(Rows, 0, sizeof Rows);
    u32 Size = std::min<u32>(In.Bytes, 4), All = ~0u >> (32 - 8 * Size);
    bool Whole = true;
    for (u64 Dword = 0; Dword * 4 < In.Bytes; ++Dword) {
      u32 Bits = Rows[Dword][Lane] = unsetBits(Region, Offset + 4 * Dword, Size);
      Whole &= Bits == All;
      if (!Bits)
        continue;
      UnsetOrigin Found = originAt(Region, Offset + 4 * Dword);
      if (!Found.Site)
        Found = {.Site = In.Site,
                 .IsResult = Found.IsResult,
                 .MayBePadding = Region.Kind == MemoryKind::Stack};
      if (!Mask || (Found.IsResult && !Origin.IsResult))
        Origin = Found;
      Mask |= u64(1) << Lane;
    }
    if (Mask >> Lane & 1 && !Whole)
      Origin.MayBePadding = true;
  }

  void moveTo(Wavefront &Wave, const Instruction &In, int Reg) {
    UnsetRegisters &Unset = Wave.Unset;
    if (!Mask && !Unset.Any)
      return;
    if (In.KeepRest) {
      // The load fills one half of the register.
      u32 Shift = In.DataShift;
      LaneRow Merged;
      for (int Lane = 0; Lane < Lanes; ++Lane)
        Merged[Lane] =
            (Unset.bits(Reg, Lane) & 0xffff0000 >> Shift) | (Mask ? Rows[0][Lane] << Shift : 0);
      Unset.set(Reg, Merged, Wave.exec(), Mask ? Origin : Unset.Origins[Reg]);
      return;
    }
    for (int Dword = 0; Dword * 4 < In.Bytes; ++Dword)
      if (Mask)
        Unset.set(Reg + Dword, Rows[Dword], Wave.exec(), Origin);
      else
        Unset.clearLanes(Reg + Dword, Wave.exec());
  }
};

/// Records one lane's write of unset bits. What the host can read has reached it.
[[gnu::noinline]] void storeUnset(Wavefront &Wave, const Instruction &In, MemoryRegion &Region,
                                  int Lane, u64 Offset, const u32 *Bits, UnsetOrigin Origin) {
  u8 *Known = Region.Shadow.Known + Offset;
  const auto *Bytes = reinterpret_cast<const u8 *>(Bits);
  bool Whole = std::all_of(Bytes, Bytes + In.Bytes, [](u8 Byte) { return Byte == 0xff; });
  Origin.IsResult |= Region.isGlobal() && Whole && !Origin.MayBePadding;
  if (Region.isHostVisible()) {
    if (Origin.IsResult)
      reportUnset(Wave, In, Lane, Origin, "a result");
    std::memset(Known, 0xff, In.Bytes);
    return;
  }
  for (u32 Byte = 0; Byte < In.Bytes; ++Byte) {
    Known[Byte] = ~Bytes[Byte];
    if (Bytes[Byte])
      Region.Shadow.Origins[(Offset + Byte) / 4] = bit_cast<u32>(Origin);
  }
  if (Origin.IsResult && !Region.HasUnsetResults)
    Region.HasUnsetResults = true;
}

/// Prefers a register whose value has gone through arithmetic.
UnsetOrigin originOfData(const UnsetRegisters &Unset, int Reg, int Dwords, int Lane) {
  UnsetOrigin Origin;
  for (int Dword = 0; Dword < Dwords; ++Dword)
    if (Unset.Masks[Reg + Dword] >> Lane & 1 && !Origin.IsResult)
      Origin = Unset.Origins[Reg + Dword];
  return Origin;
}

void noteWrite(Wavefront &Wave, const Instruction &In, const LanePlaces &Places,
               const LanePlaces::Target &Target) {
  if (Target.Region->isGlobal())
    noteGlobalStore(Wave, In);
  if (!Target.Region->isHostVisible())
    return;
  u64 Low = ~u64(0), High = 0;
  forEachLane(Target.Mask, [&](int Lane) {
    Low = std::min(Low, Places.Address[Lane]);
    High = std::max(High, Places.Address[Lane] + In.Bytes);
  });
  LaunchChecks &Launch = *Wave.Group->Checks.Launch;
  if (In.Access == AccessKind::Store && In.Coherent)
    Launch.SignalsHost = true;
  std::lock_guard Lock(Launch.Lock);
  auto &Span = Launch.HostVisibleWrites.try_emplace(Target.Region, Low, High).first->second;
  Span = {std::min(Span.first, Low), std::max(Span.second, High)};
}

template <u32 Size>
[[gnu::flatten]] void loadLanes(Wavefront &Wave, const Instruction &In, const LanePlaces &Places,
                                const LanePlaces::Target &Target, LoadedBits &Loaded) {
  MemoryRegion &Region = *Target.Region;
  RaceCheck Races(Wave, In, Region);
  const u8 *Known = Region.Shadow.Known;
  const bool Coherent = In.Coherent;
  u64 Start = Region.Start, Previous = ~u64(0);
  for (u64 Rest = Target.Mask; Rest; Rest &= Rest - 1) {
    int Lane = std::countr_zero(Rest);
    u64 Offset = Places.Address[Lane] - Start;
    if (!isAllSet(Known + Offset, Size)) [[unlikely]]
      Loaded.add(In, Region, Lane, Offset);
    // The lanes of a warp often all read one address.
    u64 Read = 2 * Offset + u32(Lane) / 32;
    if (!Races.applies() || std::exchange(Previous, Read) == Read)
      continue;
    if (Coherent) [[unlikely]]
      RaceCheck(Races).acquire(Offset / 4);
    else
      RaceCheck::forEachDword(Offset, Size,
                              [&](u64 Dword, u32 Bytes) { Races.read(Lane, Dword, Bytes); });
  }
}

template <u32 Size>
[[gnu::flatten]] void storeLanes(Wavefront &Wave, const Instruction &In, const LanePlaces &Places,
                                 const LanePlaces::Target &Target, int Reg) {
  constexpr int Dwords = (Size + 3) / 4;
  MemoryRegion &Region = *Target.Region;
  RaceCheck Races(Wave, In, Region);
  bool Watched = Region.Shadow && Races.applies();
  u64 UnsetLanes = 0;
  for (int Dword = 0; Dword < Dwords && Wave.Unset.Any; ++Dword)
    UnsetLanes |= Wave.Unset.Masks[Reg + Dword];

  for (u64 Rest = Target.Mask; Rest; Rest &= Rest - 1) {
    int Lane = std::countr_zero(Rest);
    u8 *To = bytesAt(Places.Address[Lane]);
    u64 Offset = Places.Address[Lane] - Region.Start;
    u32 Data[Dwords], Bits[Dwords];
    for (int Dword = 0; Dword < Dwords; ++Dword)
      Data[Dword] = Wave.Vgpr[Reg + Dword][Lane] >> In.DataShift;
    if (Region.Shadow && UnsetLanes >> Lane & 1) [[unlikely]] {
      for (int Dword = 0; Dword < Dwords; ++Dword)
        Bits[Dword] = Wave.Unset.bits(Reg + Dword, Lane) >> In.DataShift &
                      ~0u >> (Size < 4 ? 32 - 8 * Size : 0);
      bool Any = std::ranges::any_of(Bits, [](u32 Word) { return Word != 0; });
      storeUnset(Wave, In, Region, Lane, Offset, Bits,
                 Any ? originOfData(Wave.Unset, Reg, Dwords, Lane) : UnsetOrigin());
    } else if (Region.Shadow) {
      std::memset(Region.Shadow.Known + Offset, 0xff, Size);
    }
    if (!Watched) {
      writeAtOnce<Size>(To, Data);
      continue;
    }

    // An unaligned access touches one more dword.
    RaceCheck::Earlier Before[Dwords + 1];
    RaceCheck::forEachDword(
        Offset, Size, [&](u64 Dword, u32) { Before[Dword - Offset / 4] = Races.earlier(Dword); });
    std::atomic_signal_fence(std::memory_order_seq_cst);
    u32 Old[Dwords];
    std::memcpy(Old, To, Size);
    writeAtOnce<Size>(To, Data);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    RaceCheck::forEachDword(Offset, Size, [&](u64 Dword, u32 Bytes) {
      u64 Index = Dword - Offset / 4;
      bool Changed =
          Size < 4 || Offset % 4 ? std::memcmp(Old, Data, Size) != 0 : Old[Index] != Data[Index];
      Races.wrote(Lane, Dword, Bytes, Before[Index], Changed);
    });
  }
}

} // namespace

void checkAddress(Wavefront &Wave, const Instruction &In) {
  if (!Wave.Unset.Any)
    return;
  // Src[2] is data in LDS, and part of the address elsewhere.
  for (const AsmOperand &Part : std::span(In.Src).first(In.Locate == locateLds ? 2 : 3))
    for (u16 Reg : registersOf(Part))
      if (u64 Mask = Wave.Unset.Masks[Reg] & Wave.exec())
        reportUnset(Wave, In, std::countr_zero(Mask), Wave.Unset.Origins[Reg], "an address");
}

void checkLoad(Wavefront &Wave, const Instruction &In, const LanePlaces &Places, int Reg) {
  LoadedBits Loaded;
  auto *Load = In.Bytes == 1    ? loadLanes<1>
               : In.Bytes == 2  ? loadLanes<2>
               : In.Bytes == 4  ? loadLanes<4>
               : In.Bytes == 8  ? loadLanes<8>
               : In.Bytes == 12 ? loadLanes<12>
                                : loadLanes<16>;
  for (const LanePlaces::Target &Target : Places.targets())
    if (Target.Region->Shadow)
      Load(Wave, In, Places, Target, Loaded);
  Loaded.moveTo(Wave, In, Reg);
}

void checkScalarLoad(Wavefront &Wave, const Instruction &In, MemoryRegion &Region, u64 Address) {
  if (!Region.Shadow && !Wave.Unset.Any)
    return;
  RaceCheck Races(Wave, In, Region);
  for (u64 Dword = 0; Dword < In.Dst.Count; ++Dword) {
    u64 Offset = Address - Region.Start + 4 * Dword;
    bool Watched = Region.Shadow && Offset < Region.Size;
    u32 Bits = Watched ? unsetBits(Region, Offset, 4) : 0;
    UnsetOrigin Origin = Bits ? originAt(Region, Offset) : UnsetOrigin();
    if (!Origin.Site)
      Origin = {.Site = In.Site,
                .IsResult = Origin.IsResult,
                .MayBePadding = In.Dst.Count > 1 || Bits != ~0u};
    Wave.Unset.setScalar(In.Dst.Reg + Dword, Bits, Origin);
    // It also runs when no lane is active, and serves both warps.
    if (Watched && Races.applies() && Wave.exec())
      Races.read(std::countr_zero(Wave.exec()), Offset / 4, 15);
  }
}

void checkAndStore(Wavefront &Wave, const Instruction &In, const LanePlaces &Places, int Reg) {
  auto *Store = In.Bytes == 1    ? storeLanes<1>
                : In.Bytes == 2  ? storeLanes<2>
                : In.Bytes == 4  ? storeLanes<4>
                : In.Bytes == 8  ? storeLanes<8>
                : In.Bytes == 12 ? storeLanes<12>
                                 : storeLanes<16>;
  for (const LanePlaces::Target &Target : Places.targets()) {
    if (Target.Region->Shadow)
      noteWrite(Wave, In, Places, Target);
    Store(Wave, In, Places, Target, Reg);
  }
}

void checkAtomic(Wavefront &Wave, const Instruction &In, const LanePlaces &Places) {
  LoadedBits Loaded;
  const int Reg = In.Src[3].Reg, Dwords = In.Bytes / 4;
  const bool Returns = In.Dst.Kind == AsmOperand::Vector;
  // A plain exchange replaces the old value, and so sets the memory.
  const bool Replaces = In.Atomic == AtomicKind::Exchange && In.Src[3].Count == Dwords &&
                        In.Src[2].Kind != AsmOperand::Vector;
  for (const LanePlaces::Target &Target : Places.targets()) {
    MemoryRegion &Region = *Target.Region;
    if (!Region.Shadow)
      continue;
    noteWrite(Wave, In, Places, Target);
    if (RaceCheck Before(Wave, In, Region); Returns && Before.applies())
      forEachLane(Target.Mask,
                  [&](int Lane) { Before.acquire((Places.Address[Lane] - Region.Start) / 4); });
    RaceCheck Races(Wave, In, Region);
    forEachLane(Target.Mask, [&](int Lane) {
      u64 Offset = Places.Address[Lane] - Region.Start;
      if (!isAllSet(Region.Shadow.Known + Offset, In.Bytes))
        Loaded.add(In, Region, Lane, Offset);
      bool OldUnset = Loaded.Mask >> Lane & 1 && !Replaces;
      u32 Bits[2] = {}, Any = 0;
      for (int Dword = 0; Dword < Dwords; ++Dword)
        Any |= Bits[Dword] = (OldUnset ? Loaded.Rows[Dword][Lane] : 0) |
                             (Wave.Unset.Any ? Wave.Unset.bits(Reg + Dword, Lane) : 0);
      if (Any) {
        UnsetOrigin Origin = OldUnset ? Loaded.Origin : originOfData(Wave.Unset, Reg, Dwords, Lane);
        Origin.IsResult |= In.Atomic != AtomicKind::Exchange && (!OldUnset || Bits[0] == ~0u);
        storeUnset(Wave, In, Region, Lane, Offset, Bits, Origin);
      } else if (Replaces) {
        std::memset(Region.Shadow.Known + Offset, 0xff, In.Bytes);
      }
      if (Races.applies())
        RaceCheck::forEachDword(Offset, In.Bytes, [&](u64 Dword, u32 Bytes) {
          Races.wrote(Lane, Dword, Bytes, Races.earlier(Dword), true);
        });
    });
  }
  if (Returns)
    Loaded.moveTo(Wave, In, In.Dst.Reg);
}

void markSet(const void *Start, u64 Size) {
  if (MemoryRegion *Region = the<MemoryMap>().find(Start); Region && Region->Shadow)
    std::memset(Region->Shadow.Known + (u64(Start) - Region->Start), 0xff, Size);
}

bool isAllUnset(MemoryRegion &Region, u64 Offset, u64 Size) {
  for (u64 End = Offset + Size; Region.Shadow && Offset < End; ++Offset)
    if (unsetBits(Region, Offset, 1) != 0xff)
      return false;
  return bool(Region.Shadow);
}

void checkCopy(const void *To, const void *From, u64 Size) {
  MemoryRegion *Source = the<MemoryMap>().find(From), *Target = the<MemoryMap>().find(To);
  if (!Source || !Source->Shadow || Source->isHostVisible())
    return markSet(To, Size);
  u64 Offset = u64(From) - Source->Start;
  if (Target && Target->Shadow && !Target->isHostVisible()) {
    u64 TargetOffset = u64(To) - Target->Start;
    std::memmove(Target->Shadow.Known + TargetOffset, Source->Shadow.Known + Offset, Size);
    if (Source->HasUnsetResults || Target->HasUnsetResults) {
      std::memmove(Target->Shadow.Origins + TargetOffset / 4, Source->Shadow.Origins + Offset / 4,
                   roundUp(Size, 4));
      Target->HasUnsetResults = true;
    }
    return;
  }
  markSet(To, Size);
  // Bytes that nothing has written may be a part of the buffer that the host never looks at.
  for (u64 End = Offset + Size; Source->HasUnsetResults && Offset < End; ++Offset)
    if (Source->Shadow.Known[Offset] != 0xff && originAt(*Source, Offset).IsResult)
      return reportUnsetResult(originAt(*Source, Offset), Offset);
}

} // namespace hipshift::sim
