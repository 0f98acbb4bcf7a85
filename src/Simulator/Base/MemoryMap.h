// The memory that the device may touch, and what the checks know about it.
//
// Device addresses are host addresses, so this is only a map of what is valid. Each allocation has
// pages of its own, and a freed one keeps its addresses for a while, so a stray access is noticed.

#ifndef HIPSHIFT_SIMULATOR_BASE_MEMORYMAP_H
#define HIPSHIFT_SIMULATOR_BASE_MEMORYMAP_H

#include "Simulator/Base/SourceLines.h"
#include <atomic>
#include <deque>
#include <map>
#include <shared_mutex>

namespace hipshift::sim {

constexpr u64 PageBytes = 4096;

enum class MemoryKind : u8 {
  Device,
  Pinned,
  Managed,
  Registered,
  Image,    ///< A code object, with its variables.
  Internal, ///< Arguments, hostcall's packets and the device's heap, which are not checked.
  Shared,   ///< One workgroup's. This and the next are not in the map.
  Stack,    ///< One wavefront's.
};

/// What the checks keep beside a region's bytes. All of it starts as zero.
class ShadowMemory {
public:
  /// Makes room for at least this many bytes, and forgets everything if it must grow.
  void reserve(u64 Bytes);
  void release() { *this = {}; }
  explicit operator bool() const { return Known; }
  u64 size() const { return Size; }

  u8 *Known = nullptr;     ///< For each byte: which of its bits have been set.
  u32 *Origins = nullptr;  ///< For each dword that is not fully set: an UnsetOrigin.
  u64 *Accesses = nullptr; ///< For each dword: the last write and a read, as AccessStamps.

private:
  struct Free {
    void operator()(u8 *Block) const { std::free(Block); }
  };
  std::unique_ptr<u8, Free> Block;
  u64 Size = 0;
};

struct MemoryRegion {
  u64 Start = 0;
  u64 Size = 0;
  MemoryKind Kind = MemoryKind::Internal;
  unsigned Flags = 0;       ///< What the program passed when it asked for the memory.
  std::span<u8> Mapping;    ///< Its pages, if MemoryMap allocated it.
  bool FineGrained = false; ///< Coherent with the host while a kernel runs.
  bool Freed = false;
  /// For registered memory: whether the program has asked for the device's address of it.
  std::atomic<bool> HasDeviceAddress = false;
  HostTrace Allocation, Release;
  ShadowMemory Shadow;
  /// Whether a kernel has stored a result that it made from unset memory.
  std::atomic<bool> HasUnsetResults = false;

  bool holds(u64 Address, u64 Bytes) const {
    return Address - Start <= Size && Bytes <= Size - (Address - Start);
  }
  bool isHostVisible() const {
    return Kind == MemoryKind::Pinned || Kind == MemoryKind::Managed ||
           Kind == MemoryKind::Registered;
  }
  bool isGlobal() const { return Kind < MemoryKind::Shared; }
};

/// What to tell the user about an address that the device may not touch.
struct BadAddress {
  Finding Kind;
  std::string Where; ///< Such as "through a null pointer".
  std::vector<Remark> Notes;
};

/// Any thread may use it. A region that has been found stays valid until the kernel has ended.
class MemoryMap {
public:
  static constexpr u64 Capacity = u64(64) << 30;
  /// In MemoryRegion::Flags: the region outlives reset().
  static constexpr unsigned Permanent = 1u << 24;

  /// Returns junk-filled memory, or null if the device would be full.
  void *allocate(u64 Size, MemoryKind Kind, unsigned Flags = 0, u64 Alignment = PageBytes);
  /// Opens memory that belongs to someone else to the device.
  void expose(const void *Start, u64 Size, MemoryKind Kind = MemoryKind::Internal,
              unsigned Flags = 0);
  void release(const void *Start);
  /// Releases all that the program allocated or registered, except managed variables.
  void reset();

  /// Null unless Address is in a live region.
  MemoryRegion *find(u64 Address);
  MemoryRegion *find(const void *Pointer) { return find(u64(Pointer)); }
  bool overlaps(u64 Start, u64 Size);
  BadAddress explain(u64 Address);
  void forgetAccesses();

  u64 used() const { return UsedBytes; }

private:
  void dropOldFreed();
  /// The allocation, live or freed, that a bad address was probably meant for.
  const MemoryRegion *nearest(u64 Address);

  std::shared_mutex Lock;
  std::map<u64, MemoryRegion> Regions;
  std::deque<u64> FreedStarts;
  u64 UsedBytes = 0, FreedBytes = 0;
};

} // namespace hipshift::sim

#endif
