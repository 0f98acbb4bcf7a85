#include "Simulator/Check/Races.h"

namespace hipshift::sim {
namespace {

struct BlockNumbers {
  u32 Next = 1;
};

struct Party {
  const Instruction *In;
  AccessStyle Style;
  bool Writes;

  bool isAtomic() const { return Style >= AccessStyle::Counting; }
  const char *action() const { return isAtomic() ? "atomic update" : Writes ? "write" : "read"; }
};

/// Whether two unordered accesses are a fault, and not a race on purpose or one that cannot matter.
bool isFault(Party Earlier, Party Later, bool InSharedMemory) {
  if (Earlier.Style == AccessStyle::Coherent || Later.Style == AccessStyle::Coherent ||
      Later.Style == AccessStyle::SameValue || (Earlier.isAtomic() && Later.isAtomic()))
    return false;
  if (Earlier.Style == AccessStyle::SameValue && !Later.Writes)
    return false;
  if (!Earlier.isAtomic() && !Later.isAtomic())
    return true;
  auto [Atomic, Plain] = Earlier.isAtomic() ? std::pair(Earlier, Later) : std::pair(Later, Earlier);
  if (Plain.Writes)
    return true;
  // Programs look at a value before they update it. A read after the additions wants their sum.
  return InSharedMemory && Atomic.Style == AccessStyle::Counting && Atomic.In && Plain.In &&
         Plain.In->Address > Atomic.In->Address;
}

/// The shared memory of ROCm's own kernels is theirs. They send unwanted writes to a spare place.
bool isLibrarysOwn(const Wavefront &Wave, const Instruction &In) {
  std::string Kernel = kernelTitle(*Wave.Group->KernelName);
  return !userPlace(In.frames()).Line &&
         (Kernel.starts_with("rocprim::") || Kernel.starts_with("hipcub::") ||
          Kernel.starts_with("thrust::"));
}

} // namespace

void startLaunchChecks(LaunchChecks &Checks, u64 Blocks) {
  u32 &Next = the<BlockNumbers>().Next;
  if (Next + Blocks > AccessStamp::Blocks) {
    the<MemoryMap>().forgetAccesses();
    Next = 1;
  }
  Checks.FirstBlock = Next;
  Checks.EndBlock = Next = std::min<u64>(Next + Blocks, AccessStamp::Blocks);
}

void startGroupChecks(GroupChecks &Checks, LaunchChecks &Launch, u64 Number) {
  u64 Block = Launch.FirstBlock + Number;
  Checks = {.Launch = &Launch,
            .Block = Block < Launch.EndBlock ? u32(Block) : 0,
            .Phase = Checks.Phase + 1};
}

void RaceCheck::acquire(u64 Dword) {
  AccessStamp Write = cell(Dword)[0];
  bool FromOwnBlock =
      Write.Time == Own.Time && (Write.Warp != Own.Warp || Write.style() != AccessStyle::Plain);
  // Another thread may write global memory at any moment, so its stamp proves nothing. But a count
  // that the grid shares is no way for a block's own warps to wait for each other.
  if (Region.isGlobal())
    Wave.Group->Checks.Acquired = true;
  if (FromOwnBlock || (Region.isGlobal() && Own.style() == AccessStyle::Coherent))
    Wave.Checks.Acquired = true;
}

void RaceCheck::consider(AccessStamp Other, bool OtherWrites, int Lane, AccessStyle Style,
                         u64 Dword) {
  Party Earlier{instructionAt(Other.Site), Other.style(), OtherWrites};
  Party Later{&In, Style, In.writes()};
  bool Shared = !Region.isGlobal(), SameBlock = Other.Time == Own.Time;
  // An atomic load of shared memory looks like a plain one, and this may be the look at a flag.
  if (Shared && !Later.Writes && Earlier.Style >= AccessStyle::Coherent)
    Wave.Checks.Acquired = true;
  if (!isFault(Earlier, Later, Shared))
    return;
  bool SameWave = SameBlock && Wave.Width == Lanes && Other.Warp / 2 == Wave.Index;
  if (SameWave && (Wave.Group->Checks.Launch->HasNoBarriers || In.SpansWavefront || !Earlier.In ||
                   Earlier.In->SpansWavefront))
    return;
  Finding Kind = Shared ? Finding::SharedRace : Finding::GlobalRace;
  if (!isNewFinding(Wave, Kind, &In, Earlier.In) || (Shared && isLibrarysOwn(Wave, In)))
    return;

  const char *Article = Earlier.isAtomic() ? "an" : "a";
  std::vector<Remark> Remarks{
      {format("this %s of %s memory races with %s %s by another %s", Later.action(),
              Shared ? "shared" : "global", Article, Earlier.action(),
              SameBlock ? "warp, with no barrier between" : "block"),
       Wave.placeOf(In)}};
  u32 Rival = Other.block() - Wave.Group->Checks.Launch->FirstBlock;
  std::string By =
      SameBlock ? format("warp %u", u32(Other.Warp)) : format("block number %u", Rival);
  SourcePlace There = Earlier.In ? Earlier.In->place() : SourcePlace();
  std::string At = There.Line ? "here" : Earlier.In ? "'" + Earlier.In->Text + "'" : "not known";
  Remarks.push_back(
      {format("the %s by %s is %s", Earlier.action(), By.c_str(), At.c_str()), There});
  Remarks.push_back(Wave.describe(In, In.Dst.Kind == AsmOperand::Scalar ? -1 : Lane));
  if (SameWave)
    Remarks.push_back({"these two warps run together on this GPU, but not on one with 32 lanes"});
  if (SourcePlace Place = Region.Allocation.place(); Place.Line)
    Remarks.push_back({format("both use offset %lu of this allocation", Dword * 4), Place});
  report(Kind, Remarks);
}

const Instruction *findWriter(const MemoryRegion &Region, u64 Address, u32 FirstBlock,
                              u32 EndBlock) {
  if (!Region.Shadow || !Region.holds(Address, 1))
    return nullptr;
  auto Write = bit_cast<AccessStamp>(Region.Shadow.Accesses[(Address - Region.Start) / 4 * 2]);
  bool Found =
      Write.block() >= FirstBlock && Write.block() < EndBlock && Write.Bytes >> Address % 4 & 1;
  return Found ? instructionAt(Write.Site) : nullptr;
}

} // namespace hipshift::sim
