#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Base/Options.h"
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace hipshift::sim {

/// Lies on each side of an allocation, and backs loads that the compiler widened.
constexpr u64 Gap = PageBytes;

void ShadowMemory::reserve(u64 Bytes) {
  if (Known && Bytes <= Size)
    return;
  Size = roundUp(Bytes, 16) + 64; // A widened load may look past the end.
  // Pages that no check writes to are never backed.
  Block.reset(static_cast<u8 *>(std::calloc(Size, 6)));
  if (!Block)
    unsupported(format("checks of %lu bytes on this host; run with --no-checks", Bytes));
  Known = Block.get();
  // Faults on small pages would cost a short kernel more than its checks do.
  constexpr u64 HugePage = 2 << 20;
  if (6 * Size >= 4 * HugePage)
    madvise(bytesAt(roundUp(u64(Known), PageBytes)), 6 * Size - PageBytes, MADV_HUGEPAGE);
  Origins = reinterpret_cast<u32 *>(Known + Size);
  Accesses = reinterpret_cast<u64 *>(Known + 2 * Size);
}

static void addShadow(MemoryRegion &Region) {
  if (!the<Options>().Checks || Region.Kind == MemoryKind::Internal || Region.Start % 4)
    return;
  Region.Shadow.reserve(Region.Size);
  if (Region.Kind == MemoryKind::Image || Region.Kind == MemoryKind::Registered)
    std::memset(Region.Shadow.Known, 0xff, Region.Size);
  // What a widened load finds past the end is no fault of the program's.
  std::memset(Region.Shadow.Known + Region.Size, 0xff, Region.Shadow.size() - Region.Size);
}

void *MemoryMap::allocate(u64 Size, MemoryKind Kind, unsigned Flags, u64 Alignment) {
  std::lock_guard Guard(Lock);
  if (Size > Capacity - UsedBytes)
    return nullptr;
  Alignment = std::max(Alignment, PageBytes);
  u64 Total = Alignment + roundUp(Size, PageBytes) + Gap;
  u64 HostMemory = u64(sysconf(_SC_PHYS_PAGES)) * PageBytes;
  void *Pages =
      UsedBytes + Total < HostMemory / 4 * 3
          ? mmap(nullptr, Total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
          : MAP_FAILED;
  if (Pages == MAP_FAILED)
    unsupported(format("allocating %lu bytes, which fit the device but not this host", Size));
  u64 Start = roundUp(u64(Pages) + Gap, Alignment);
  fillJunk(bytesAt(Start), roundUp(Size, 64));
  MemoryRegion &Region = Regions[Start];
  Region.Start = Start;
  Region.Size = Size;
  Region.Kind = Kind;
  Region.Flags = Flags;
  Region.Mapping = {static_cast<u8 *>(Pages), Total};
  Region.FineGrained = Region.isHostVisible();
  if (Kind < MemoryKind::Image)
    Region.Allocation = HostTrace::take();
  addShadow(Region);
  UsedBytes += Size;
  return bytesAt(Start);
}

void MemoryMap::expose(const void *Start, u64 Size, MemoryKind Kind, unsigned Flags) {
  std::lock_guard Guard(Lock);
  MemoryRegion &Region = Regions[u64(Start)];
  Region.Start = u64(Start);
  Region.Size = Size;
  Region.Kind = Kind;
  Region.Flags = Flags;
  Region.FineGrained = Region.isHostVisible();
  addShadow(Region);
}

void MemoryMap::dropOldFreed() {
  constexpr u64 MostRegions = 4096, MostBytes = 4 * Capacity;
  for (; FreedStarts.size() > MostRegions || FreedBytes > MostBytes; FreedStarts.pop_front()) {
    auto Entry = Regions.extract(FreedStarts.front());
    FreedBytes -= Entry.mapped().Size;
    munmap(Entry.mapped().Mapping.data(), Entry.mapped().Mapping.size());
  }
}

void MemoryMap::release(const void *Start) {
  std::lock_guard Guard(Lock);
  auto Entry = Regions.find(u64(Start));
  MemoryRegion &Region = Entry->second;
  if (Region.Mapping.empty()) {
    Regions.erase(Entry);
    return;
  }
  Region.Freed = true;
  Region.Shadow.release();
  madvise(Region.Mapping.data(), Region.Mapping.size(), MADV_DONTNEED);
  UsedBytes -= Region.Size;
  FreedBytes += Region.Size;
  FreedStarts.push_back(Region.Start);
  // Device code frees internal memory, while other blocks may hold on to its region.
  if (Region.Kind != MemoryKind::Internal) {
    Region.Release = HostTrace::take();
    dropOldFreed();
  }
}

void MemoryMap::reset() {
  std::vector<u64> Starts;
  for (const auto &[Start, Region] : Regions)
    if (Region.Kind < MemoryKind::Image && !Region.Freed && !(Region.Flags & Permanent))
      Starts.push_back(Start);
  for (u64 Start : Starts)
    release(bytesAt(Start));
}

MemoryRegion *MemoryMap::find(u64 Address) {
  std::shared_lock Guard(Lock);
  auto After = Regions.upper_bound(Address);
  if (After == Regions.begin())
    return nullptr;
  MemoryRegion &Region = std::prev(After)->second;
  return Region.holds(Address, 1) && !Region.Freed ? &Region : nullptr;
}

bool MemoryMap::overlaps(u64 Start, u64 Size) {
  auto Next = Regions.lower_bound(Start);
  return find(Start) || (Next != Regions.end() && Next->first - Start < Size);
}

const MemoryRegion *MemoryMap::nearest(u64 Address) {
  std::shared_lock Guard(Lock);
  const MemoryRegion *Best = nullptr;
  u64 Distance = 1 << 20;
  for (const auto &[Start, Region] : Regions) {
    u64 End = Start + Region.Size;
    u64 Away = Address < Start ? Start - Address : Address < End ? 0 : Address - End + 1;
    if (Region.Kind != MemoryKind::Internal && Away < Distance && (!Region.Freed || !Away)) {
      Best = &Region;
      Distance = Away;
    }
  }
  return Best;
}

BadAddress MemoryMap::explain(u64 Address) {
  const MemoryRegion *Region = nearest(Address);
  if (!Region)
    return {Finding::OutOfBounds,
            Address < PageBytes ? "through a null pointer"
                                : "in no device allocation; the pointer is wild, or is to the "
                                  "host's ordinary memory"};
  const char *What = Region->Freed                       ? "a freed allocation"
                     : Region->Kind == MemoryKind::Image ? "a code object"
                                                         : "an allocation";
  BadAddress Bad{
      Region->Freed ? Finding::UseAfterFree : Finding::OutOfBounds,
      format("at offset %ld of %s of %lu bytes", i64(Address - Region->Start), What, Region->Size)};
  if (SourcePlace Place = Region->Release.place(); Place.Line)
    Bad.Notes.push_back({"it was freed here", Place});
  if (SourcePlace Place = Region->Allocation.place(); Place.Line)
    Bad.Notes.push_back({"it was allocated here", Place});
  return Bad;
}

void MemoryMap::forgetAccesses() {
  for (auto &[Start, Region] : Regions)
    if (Region.Shadow)
      std::memset(Region.Shadow.Accesses, 0, 4 * Region.Shadow.size());
}

} // namespace hipshift::sim
