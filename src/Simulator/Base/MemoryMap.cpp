#include "Simulator/Base/MemoryMap.h"
#include <cstdlib>
#include <unistd.h>
#include <vector>

namespace hipshift::sim {

/// Keeps regions apart, so that an overrun misses the next one, and backs loads that the compiler
/// widened.
constexpr u64 Gap = 4096;

MemoryMap::MemoryMap() {
  if (const char *Slack = std::getenv("GFX_SIM_SLACK"))
    SlackBytes = std::strtoull(Slack, nullptr, 0);
}

void *MemoryMap::allocate(u64 Size, MemoryKind Kind, unsigned Flags, u64 Alignment) {
  if (Size > Capacity - UsedBytes)
    return nullptr;
  u64 Before = roundUp(SlackBytes, Alignment);
  u64 Total = roundUp(Before + Size + SlackBytes + Gap, Alignment);
  u64 HostMemory = u64(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  auto *Block = UsedBytes + Total < HostMemory / 4 * 3
                    ? static_cast<u8 *>(std::aligned_alloc(Alignment, Total))
                    : nullptr;
  if (!Block)
    unsupported(format("allocating %lu bytes, which fit the device but not this host", Size));
  fillJunk(Block, Total);
  Regions[u64(Block + Before)] = {u64(Block + Before), Size, Kind, Flags, Block};
  UsedBytes += Size;
  return Block + Before;
}

void MemoryMap::expose(const void *Start, u64 Size, MemoryKind Kind, unsigned Flags) {
  Regions[u64(Start)] = {u64(Start), Size, Kind, Flags};
}

void MemoryMap::release(const void *Start) {
  auto Entry = Regions.extract(u64(Start));
  if (Entry && Entry.mapped().Owned) {
    UsedBytes -= Entry.mapped().Size;
    std::free(Entry.mapped().Owned);
  }
}

void MemoryMap::reset() {
  std::vector<u64> Doomed;
  for (const auto &[Start, Region] : Regions)
    if (Region.Kind != MemoryKind::Internal && !(Region.Flags & Permanent))
      Doomed.push_back(Start);
  for (u64 Start : Doomed)
    release(reinterpret_cast<void *>(Start));
}

const MemoryRegion *MemoryMap::find(u64 Address) const {
  auto After = Regions.upper_bound(Address);
  if (After == Regions.begin())
    return nullptr;
  const MemoryRegion &Region = std::prev(After)->second;
  return Region.holds(Address, 1) ? &Region : nullptr;
}

bool MemoryMap::overlaps(u64 Start, u64 Size) const {
  auto Next = Regions.lower_bound(Start);
  return find(Start) || (Next != Regions.end() && Next->first - Start < Size);
}

MemoryRegion MemoryMap::reachable(u64 Address) const {
  auto After = Regions.upper_bound(Address + SlackBytes);
  while (After != Regions.begin()) {
    MemoryRegion Region = (--After)->second;
    u64 Below = Region.Start;
    if (Region.Owned) {
      Region.Start -= SlackBytes;
      Region.Size += 2 * SlackBytes;
    }
    if (Region.holds(Address, 1))
      return Region;
    if (Below <= Address)
      break;
  }
  return {};
}

std::string MemoryMap::describe(u64 Address) const {
  constexpr u64 Near = 1 << 20;
  auto After = Regions.upper_bound(Address);
  u64 Distance = Near;
  std::string Place = "in no device allocation";
  if (After != Regions.end() && After->second.Owned && After->first - Address < Distance) {
    Distance = After->first - Address;
    Place = format("%lu bytes before an allocation of %lu bytes", Distance, After->second.Size);
  }
  if (After != Regions.begin()) {
    const MemoryRegion &Region = std::prev(After)->second;
    if (Region.Owned && Address - Region.Start < Region.Size + Distance)
      Place = format("at offset %lu of an allocation of %lu bytes", Address - Region.Start,
                     Region.Size);
  }
  return Place;
}

} // namespace hipshift::sim
