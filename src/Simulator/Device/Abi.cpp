#include "Simulator/Device/Abi.h"
#include "Simulator/Base/Options.h"
#include "Simulator/Device/Hostcall.h"
#include "Simulator/Isa/Address.h"

namespace hipshift::sim {
namespace {

/// The longest scalar load, which may start at the last argument.
constexpr u32 KernargPadding = 64;

struct LaunchCount {
  u64 Value = 0;
};

} // namespace

KernelAbi::KernelAbi(const KernelDispatch &Dispatch)
    : Dispatch(Dispatch), Number(++the<LaunchCount>().Value), Kernarg(Dispatch.Arguments) {
  const KernelInfo &Kernel = *Dispatch.Kernel;
  Kernarg.resize(Kernel.KernargSize + KernargPadding);

  AqlPacket &Packet = Shared.Packet;
  Packet = {.Dimensions = 3,
            .ScratchSize = Dispatch.scratchSize(),
            .LdsSize = Dispatch.ldsSize(),
            .Descriptor = u64(Kernel.Descriptor),
            .Kernarg = u64(Kernarg.data())};
  for (int Axis = 0; Axis < 3; ++Axis) {
    Packet.GroupSize[Axis] = Dispatch.GroupSize[Axis];
    Packet.GridSize[Axis] = Dispatch.Groups[Axis] * Dispatch.GroupSize[Axis];
  }
  u64 Groups = Dispatch.groupCount();
  Shared.Grid = {.Grids = 1, .Threads = Groups * Dispatch.threadsPerGroup(), .Groups = u32(Groups)};
  Shared.Queue[16] = SharedAperture;
  Shared.Queue[17] = PrivateAperture;

  for (const KernelArgument &Argument : Kernel.HiddenArguments) {
    u64 Value = hiddenArgument(Argument.Kind.substr(std::strlen("hidden_")));
    std::memcpy(&Kernarg[Argument.Offset], &Value, std::min<size_t>(Argument.Size, sizeof Value));
  }
  setUserRegisters();

  auto [Width, Height, Depth] = Dispatch.GroupSize;
  u32 WaveLanes = Dispatch.gpu().WaveLanes;
  ThreadIds.resize(Dispatch.wavesPerGroup());
  for (u32 Thread = 0; Thread < Dispatch.threadsPerGroup(); ++Thread)
    ThreadIds[Thread / WaveLanes][Thread % WaveLanes] =
        Thread % Width | Thread / Width % Height << 10 | Thread / Width / Height << 20;

  the<MemoryMap>().expose(&Shared, sizeof Shared);
  the<MemoryMap>().expose(Kernarg.data(), Kernarg.size());
}

KernelAbi::~KernelAbi() {
  the<MemoryMap>().release(&Shared);
  the<MemoryMap>().release(Kernarg.data());
}

u64 KernelAbi::hiddenArgument(const std::string &Kind) {
  if (Kind.starts_with("block_count_"))
    return Dispatch.Groups[Kind.back() - 'x'];
  if (Kind.starts_with("group_size_"))
    return Dispatch.GroupSize[Kind.back() - 'x'];
  if (Kind.starts_with("remainder_") || Kind.starts_with("global_offset_") || Kind == "none" ||
      Kind == "default_queue" || Kind == "completion_action")
    return 0;
  if (Kind == "grid_dims")
    return Shared.Packet.Dimensions;
  if (Kind == "dynamic_lds_size")
    return Dispatch.DynamicLds;
  if (Kind == "hostcall_buffer")
    return the<Hostcall>().buffer();
  if (Kind == "heap_v1")
    return the<Hostcall>().heap();
  if (Kind == "multigrid_sync_arg")
    return Dispatch.Cooperative ? u64(&Shared.Grid) : 0;
  if (Kind == "queue_ptr")
    return u64(Shared.Queue);
  unsupported("the hidden kernel argument " + Kind);
}

void KernelAbi::setUserRegisters() {
  const KernelDescriptor &Descriptor = *Dispatch.Kernel->Descriptor;
  auto Pair = [](const void *Pointer) {
    return std::vector{u32(u64(Pointer)), u32(u64(Pointer) >> 32)};
  };
  // In the order of the bits that ask for them.
  const std::vector<u32> Offered[] = {{0, SwizzleEnable, ~0u, AddThreadId}, // Private memory
                                      Pair(&Shared.Packet),
                                      Pair(Shared.Queue),
                                      Pair(Kernarg.data()),
                                      {0, 0}, // The dispatch's number
                                      {0, 0}, // Flat scratch
                                      {Dispatch.scratchSize()}};
  for (size_t Bit = 0; Bit < std::size(Offered); ++Bit)
    if (Descriptor.Properties >> Bit & 1)
      UserRegisters.insert(UserRegisters.end(), Offered[Bit].begin(), Offered[Bit].end());
  constexpr u16 Has32Lanes = 1 << 10;
  if (Dispatch.gpu().isRdna() && !(Descriptor.Properties & Has32Lanes))
    unsupported("wavefronts of 64 lanes on this GPU");
  // A kernel that asks for preloaded arguments starts with code that loads them itself, for
  // firmware that cannot. So it is enough to leave their registers free.
  UserRegisters.resize(Descriptor.Resources2 >> 1 & 31);
}

void KernelAbi::startWave(Wavefront &Wave, Workgroup &Group, u32 Index) const {
  const KernelDescriptor &Descriptor = *Dispatch.Kernel->Descriptor;
  Wave.Pc = Dispatch.Kernel->Entry;
  Wave.State = Wavefront::Preempted;
  Wave.Group = &Group;
  Wave.Index = Index;
  Wave.Width = Dispatch.gpu().WaveLanes;
  Wave.Calls.clear();
  Wave.LastPoll = nullptr;
  Wave.Checked = the<Options>().Checks;
  Wave.Unset.clear();
  u32 FloatMode = Descriptor.Resources1 >> 12 & 0xff, Clamp = Descriptor.Resources1 >> 21 & 1;
  Wave.setMode(FloatMode | Clamp << 8 | (Descriptor.Resources1 >> 23 & 1) << 9);

  fillJunk(Wave.Sgpr, sizeof Wave.Sgpr);
  fillJunk(Wave.Vgpr, std::min<u32>(Dispatch.Kernel->VectorRegisters, FirstAgpr) * sizeof(LaneRow));
  Wave.Sgpr[Scc] = 0;
  u32 *Next = std::copy(UserRegisters.begin(), UserRegisters.end(), Wave.Sgpr);
  for (int Axis = 0; Axis < 3; ++Axis)
    if (Descriptor.Resources2 >> (7 + Axis) & 1)
      *Next++ = Group.Id[Axis];
  if (Descriptor.Resources2 >> 10 & 1)
    *Next++ = u32(Index == 0) << 31 | ThreadIds.size();
  *Next = 0; // The wave's offset in private memory.

  u32 Threads = Dispatch.threadsPerGroup() - Index * Wave.Width;
  Wave.setPair(Exec, Threads >= Wave.Width ? Wave.allLanes() : (u64(1) << Threads) - 1);
  Wave.Checks = {.Launched = Wave.exec()};
  Wave.Vgpr[0] = ThreadIds[Index];
  for (int Lane = 0; Lane < Lanes; ++Lane)
    Wave.Vgpr[LaneIndex][Lane] = Lane;

  Wave.ScratchSize = Dispatch.scratchSize();
  Wave.ScratchStride = roundUp(Wave.ScratchSize, 16);
  Wave.Scratch.renew(MemoryKind::Stack, u64(Wave.ScratchStride) * Wave.Width, Wave.Checked);
}

} // namespace hipshift::sim
