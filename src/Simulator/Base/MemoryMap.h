// The memory that the device may touch. Device addresses are host addresses, so this is only a map
// of what is valid.

#ifndef HIPSHIFT_SIMULATOR_BASE_MEMORYMAP_H
#define HIPSHIFT_SIMULATOR_BASE_MEMORYMAP_H

#include "Simulator/Base/Basics.h"
#include <map>

namespace hipshift::sim {

enum class MemoryKind { Device, Pinned, Managed, Registered, Internal };

struct MemoryRegion {
  u64 Start = 0;
  u64 Size = 0;
  MemoryKind Kind = MemoryKind::Internal;
  unsigned Flags = 0;    ///< What the program passed when it asked for the memory.
  void *Owned = nullptr; ///< The host block to free, if Memory allocated it.

  bool holds(u64 Address, u64 Bytes) const {
    return Address - Start <= Size && Bytes <= Size - (Address - Start);
  }
};

class MemoryMap {
public:
  static constexpr u64 Capacity = u64(64) << 30;

  MemoryMap();

  /// Returns junk-filled memory, or null if the device would be full.
  void *allocate(u64 Size, MemoryKind Kind, unsigned Flags = 0, u64 Alignment = 256);
  /// Opens memory that belongs to someone else to the device.
  void expose(const void *Start, u64 Size, MemoryKind Kind = MemoryKind::Internal,
              unsigned Flags = 0);
  void release(const void *Start);
  /// Releases all that the program allocated or registered, except managed variables.
  void reset();

  const MemoryRegion *find(u64 Address) const;
  const MemoryRegion *find(const void *Pointer) const { return find(u64(Pointer)); }
  bool overlaps(u64 Start, u64 Size) const;
  /// The span around Address that a kernel may touch: its region with the slack. Empty if there is
  /// none.
  MemoryRegion reachable(u64 Address) const;
  /// Says where a bad address lies, for a fault's message.
  std::string describe(u64 Address) const;

  u64 used() const { return UsedBytes; }
  /// GFX_SIM_SLACK: how far a kernel may stray from an allocation without a fault.
  u64 slack() const { return SlackBytes; }

  /// In MemoryRegion::Flags: the region outlives reset().
  static constexpr unsigned Permanent = 1u << 24;

private:
  std::map<u64, MemoryRegion> Regions;
  u64 UsedBytes = 0;
  u64 SlackBytes = 0;
};

} // namespace hipshift::sim

#endif
