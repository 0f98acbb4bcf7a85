// Finds accesses to one dword that nothing orders.
//
// Two warps of a block are ordered by a barrier between their accesses, and two blocks by being in
// different launches. Whoever has read a flag or taken a lock counts as ordered after everyone
// else, which loses some races and invents none. A warp is 32 lanes, as in the CUDA original.

#ifndef HIPSHIFT_SIMULATOR_CHECK_RACES_H
#define HIPSHIFT_SIMULATOR_CHECK_RACES_H

#include "Simulator/Check/Checks.h"

namespace hipshift::sim {

enum class AccessStyle : u8 {
  Plain,
  SameValue, ///< A plain write that changed nothing.
  Coherent,  ///< Volatile or atomic, so it may race on purpose.
  Counting,  ///< An atomic addition or the like.
  Combining, ///< An atomic minimum, or the like.
};

inline AccessStyle styleOf(const Instruction &In) {
  if (In.Access != AccessKind::Atomic)
    return In.Coherent ? AccessStyle::Coherent : AccessStyle::Plain;
  if (In.Atomic == AtomicKind::Exchange)
    return AccessStyle::Coherent;
  return In.Atomic == AtomicKind::Other ? AccessStyle::Combining : AccessStyle::Counting;
}

/// Who made an access. Zero is nobody.
struct AccessStamp {
  static constexpr u32 Blocks = 1 << 26, Epochs = 1 << 10;

  u64 Bytes : 4;
  u64 Style : 3;
  u64 Site : 16;
  u64 Warp : 5;
  /// In global memory, the block and then how many barriers it has passed. In shared memory, the
  /// workgroup's phase.
  u64 Time : 36;

  u32 block() const { return Time / Epochs; }
  AccessStyle style() const { return AccessStyle(Style); }
};

/// Checks one instruction's accesses to one region.
///
/// It is asked about every lane, so it must stay in registers: all of it is inline, and the rare
/// cases are handled by a copy.
class RaceCheck {
public:
  RaceCheck(Wavefront &Wave, const Instruction &In, MemoryRegion &Region);

  /// Whether any two accesses to this region could race.
  bool applies() const { return Applies; }

  /// Calls Visit(index of the dword, its bytes) for each dword that an access touches.
  template <class Visitor>
  [[gnu::always_inline]] static void forEachDword(u64 Offset, u32 Size, Visitor Visit) {
    u64 Dword = Offset / 4;
    if ((Offset | Size) % 4 == 0) [[likely]] {
      for (u32 Index = 0; Index < Size / 4; ++Index)
        Visit(Dword + Index, 15);
      return;
    }
    for (u32 Bytes = ((1u << Size) - 1) << Offset % 4; Bytes; Bytes >>= 4)
      Visit(Dword++, Bytes & 15);
  }

  void read(int Lane, u64 Dword, u32 Bytes) {
    AccessStamp *Cell = cell(Dword), Write = Cell[0];
    if (isConcurrent(Write, Lane) && Write.Bytes & Bytes) [[unlikely]]
      RaceCheck(*this).consider(Write, true, Lane, Own.style(), Dword);
    // Of two reads keep the other party's, as this party's own writes do not race with its reads.
    if (Own.style() == AccessStyle::Plain && !isConcurrent(Cell[1], Lane))
      Cell[1] = stamp(Lane, Bytes, Own.style());
  }

  /// The two accesses that a write may race with.
  struct Earlier {
    AccessStamp Write, Read;
  };
  Earlier earlier(u64 Dword) { return {cell(Dword)[0], cell(Dword)[1]}; }

  void wrote(int Lane, u64 Dword, u32 Bytes, Earlier Before, bool Changed) {
    AccessStyle Style =
        Changed || Own.style() != AccessStyle::Plain ? Own.style() : AccessStyle::SameValue;
    if (isConcurrent(Before.Write, Lane) && Before.Write.Bytes & Bytes) [[unlikely]]
      RaceCheck(*this).consider(Before.Write, true, Lane, Style, Dword);
    if (isConcurrent(Before.Read, Lane) && Before.Read.Bytes & Bytes) [[unlikely]]
      RaceCheck(*this).consider(Before.Read, false, Lane, Style, Dword);
    // An atomic races with no other atomic, so it must not hide a plain write that later ones can.
    bool Hides = Style >= AccessStyle::Counting && Before.Write.style() == AccessStyle::Plain &&
                 Before.Write.Time == Own.Time;
    if (!Hides)
      cell(Dword)[0] = stamp(Lane, Bytes, Style);
  }

  /// For a volatile or atomic read of this dword, which may be of a flag or a lock.
  void acquire(u64 Dword);

private:
  AccessStamp *cell(u64 Dword) { return Cells + 2 * Dword; }
  u32 warpOf(int Lane) const { return Own.Warp + u32(Lane) / 32; }

  AccessStamp stamp(int Lane, u32 Bytes, AccessStyle Style) const {
    AccessStamp Particular{Bytes, u64(Style), 0, warpOf(Lane), 0},
        Common{0, 0, Own.Site, 0, Own.Time};
    return bit_cast<AccessStamp>(bit_cast<u64>(Particular) | bit_cast<u64>(Common));
  }

  bool isConcurrent(AccessStamp Other, int Lane) const {
    if (Other.Time == Own.Time)
      return WatchesWarps && Other.Warp != warpOf(Lane);
    return Other.block() >= FirstRival && Other.block() != Own.block();
  }

  void consider(AccessStamp Other, bool OtherWrites, int Lane, AccessStyle Style, u64 Dword);

  Wavefront &Wave;
  const Instruction &In;
  MemoryRegion &Region;
  AccessStamp *Cells;
  AccessStamp Own;
  bool Applies, WatchesWarps;
  u32 FirstRival; ///< The lowest block that may race with this one.
};

inline RaceCheck::RaceCheck(Wavefront &Wave, const Instruction &In, MemoryRegion &Region)
    : Wave(Wave), In(In), Region(Region),
      Cells(reinterpret_cast<AccessStamp *>(Region.Shadow.Accesses)) {
  const GroupChecks &Group = Wave.Group->Checks;
  bool Global = Region.isGlobal();
  u32 Epoch = std::min(Group.Barriers, AccessStamp::Epochs - 1);
  Own = {0, u64(styleOf(In)), In.Site, Wave.Index * Wave.Width / 32,
         Global ? u64(Group.Block) * AccessStamp::Epochs + Epoch : Group.Phase};
  Applies = Global ? Group.Block != 0 : Region.Kind == MemoryKind::Shared;
  WatchesWarps = !Wave.Checks.Acquired && (!Global || Epoch < AccessStamp::Epochs - 1);
  FirstRival = Global && !Group.Acquired ? Group.Launch->FirstBlock : AccessStamp::Blocks;
}

} // namespace hipshift::sim

#endif
