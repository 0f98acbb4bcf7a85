// Launching kernels, and asking what they need.
#include "Simulator/Runtime/Launch.h"
#include "Simulator/Base/Report.h"
#include "Simulator/Device/Dispatch.h"
#include "Simulator/Loader/Bundle.h"
#include "Simulator/Runtime/Module.h"

using namespace hipshift::sim;

namespace {

struct Configuration {
  dim3 Grid, Block;
  size_t DynamicLds;
  hipStream_t Stream;
};

/// The arguments of a launch may themselves launch kernels, so this is a stack.
std::vector<Configuration> &pending() {
  static thread_local auto &Stack = *new std::vector<Configuration>;
  return Stack;
}

std::vector<u8> packArguments(const KernelInfo &Kernel, void **Values, void **Extra) {
  require(!(Values && Extra) && (Values || Extra || Kernel.Arguments.empty()));
  std::vector<u8> Packed(Kernel.KernargSize);
  if (Extra) {
    require(Extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
            Extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && Extra[4] == HIP_LAUNCH_PARAM_END);
    std::memcpy(Packed.data(), Extra[1], std::min(Packed.size(), *static_cast<size_t *>(Extra[3])));
  } else {
    for (const KernelArgument &Argument : Kernel.Arguments)
      std::memcpy(Packed.data() + Argument.Offset, *Values++, Argument.Size);
  }
  return Packed;
}

StreamWork plan(const KernelInfo &Kernel, const Configuration &Launch, void **Values, void **Extra,
                bool Cooperative = false) {
  const hipError_t BadShape = isHip6() ? hipErrorInvalidValue : hipErrorInvalidConfiguration;
  const auto &[Grid, Block, DynamicLds, Stream] = Launch;
  KernelDispatch Dispatch{.Kernel = &Kernel,
                          .Groups = {Grid.x, Grid.y, Grid.z},
                          .GroupSize = {Block.x, Block.y, Block.z},
                          .DynamicLds = u32(DynamicLds),
                          .StackLimit = u32(the<Settings>().StackSize),
                          .Cooperative = Cooperative,
                          .HasRivals = !handles<ihipStream_t>().all().empty()};
  for (int Axis = 0; Axis < 3; ++Axis) {
    u64 Threads = u64(Dispatch.Groups[Axis]) * Dispatch.GroupSize[Axis];
    require(Threads <= UINT32_MAX, hipErrorInvalidConfiguration);
    require(Threads && Dispatch.GroupSize[Axis] <= MaxGroupSize, BadShape);
  }
  require(Dispatch.threadsPerGroup() <= MaxGroupSize, BadShape);
  require(DynamicLds <= LdsPerUnit && Dispatch.ldsSize() <= LdsPerUnit);
  require(Dispatch.threadsPerGroup() <= Kernel.MaxGroupSize, hipErrorLaunchFailure);
  require(!Cooperative || Dispatch.groupCount() <=
                              u64(simulatedGpu().ComputeUnits) *
                                  groupsPerUnit(Kernel, Dispatch.threadsPerGroup(), DynamicLds),
          hipErrorCooperativeLaunchTooLarge);
  Dispatch.Arguments = packArguments(Kernel, Values, Extra);
  return {hipGraphNodeTypeKernel, [Dispatch = std::move(Dispatch)] {
            LaunchChecks Checks;
            execute(Dispatch, Checks);
            the<Waits>().noteLaunch(Checks);
          }};
}

hipFuncAttributes attributesOf(const KernelInfo &Kernel) {
  return {.binaryVersion = simulatedGpu().Major * 10 + simulatedGpu().Minor,
          .localSizeBytes = Kernel.Descriptor->ScratchSize,
          .maxDynamicSharedSizeBytes = int(LdsPerUnit - Kernel.Descriptor->LdsSize),
          .maxThreadsPerBlock = int(Kernel.MaxGroupSize),
          .numRegs = int(Kernel.VectorRegisters),
          .ptxVersion = 30,
          .sharedSizeBytes = Kernel.Descriptor->LdsSize};
}

template <class Handle>
hipError_t activeBlocks(int *Blocks, Handle Function, int Threads, size_t DynamicLds) {
  return api([&] {
    require(Threads > 0);
    give(Blocks,
         u32(Threads) > MaxGroupSize ? 0 : groupsPerUnit(kernelOf(Function), Threads, DynamicLds));
  });
}

template <class Handle>
hipError_t bestBlockSize(int *Blocks, int *Threads, Handle Function, size_t DynamicLds, int Limit) {
  return api([&] {
    const KernelInfo &Kernel = kernelOf(Function);
    u32 Size = Limit > 0 ? std::min<u32>(Limit, Kernel.MaxGroupSize) : Kernel.MaxGroupSize;
    give(Threads, Size);
    give(Blocks, u64(simulatedGpu().ComputeUnits) * groupsPerUnit(Kernel, Size, DynamicLds));
  });
}

} // namespace

StreamWork hipshift::sim::planLaunch(const hipKernelNodeParams *Launch) {
  require(Launch);
  return plan(kernelOf(Launch->func), {Launch->gridDim, Launch->blockDim, Launch->sharedMemBytes},
              Launch->kernelParams, Launch->extra);
}

extern "C" {

hipError_t __hipPushCallConfiguration(dim3 Grid, dim3 Block, size_t DynamicLds,
                                      hipStream_t Stream) {
  return api([&] { pending().push_back({Grid, Block, DynamicLds, Stream}); });
}
hipError_t __hipPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *DynamicLds,
                                     hipStream_t *Stream) {
  if (pending().empty())
    fault("a kernel is called without a launch configuration");
  const Configuration &Top = pending().back();
  std::tie(*Grid, *Block, *DynamicLds, *Stream) =
      std::tie(Top.Grid, Top.Block, Top.DynamicLds, Top.Stream);
  pending().pop_back();
  return hipSuccess;
}

hipError_t hipLaunchKernel(const void *Function, dim3 Grid, dim3 Block, void **Values,
                           size_t DynamicLds, hipStream_t Stream) {
  return submit(
      Stream, [&] { return plan(kernelOf(Function), {Grid, Block, DynamicLds}, Values, nullptr); });
}
hipError_t hipLaunchCooperativeKernel(const void *Function, dim3 Grid, dim3 Block, void **Values,
                                      unsigned DynamicLds, hipStream_t Stream) {
  return submit(Stream, [&] {
    return plan(kernelOf(Function), {Grid, Block, DynamicLds}, Values, nullptr, true);
  });
}
#if HIP_VERSION_MAJOR >= 7
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *Launch, const void *Function,
                              void **Values) {
  if (!Launch)
    return fail(hipErrorInvalidValue);
  bool Cooperative = false;
  for (const hipLaunchAttribute &Attribute : std::span(Launch->attrs, Launch->numAttrs)) {
    if (Attribute.id != hipLaunchAttributeCooperative)
      unsupported(format("launch attribute %d", Attribute.id));
    Cooperative = Attribute.val.cooperative;
  }
  Configuration Shape{Launch->gridDim, Launch->blockDim, Launch->dynamicSmemBytes};
  return submit(Launch->stream,
                [&] { return plan(kernelOf(Function), Shape, Values, nullptr, Cooperative); });
}
#endif
hipError_t hipModuleLaunchKernel(hipFunction_t Function, unsigned GridX, unsigned GridY,
                                 unsigned GridZ, unsigned BlockX, unsigned BlockY, unsigned BlockZ,
                                 unsigned DynamicLds, hipStream_t Stream, void **Values,
                                 void **Extra) {
  Configuration Launch{{GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, DynamicLds};
  return submit(Stream, [&] { return plan(kernelOf(Function), Launch, Values, Extra); });
}
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t Function, unsigned GridX, unsigned GridY,
                                            unsigned GridZ, unsigned BlockX, unsigned BlockY,
                                            unsigned BlockZ, unsigned DynamicLds,
                                            hipStream_t Stream, void **Values) {
  Configuration Launch{{GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, DynamicLds};
  return submit(Stream, [&] { return plan(kernelOf(Function), Launch, Values, nullptr, true); });
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *Attributes, const void *Function) {
  return api([&] { give(Attributes, attributesOf(kernelOf(Function))); });
}
hipError_t hipFuncGetAttribute(int *Value, hipFunction_attribute Attribute,
                               hipFunction_t Function) {
  return api([&] {
    hipFuncAttributes All = attributesOf(kernelOf(Function));
    const int InOrder[] = {All.maxThreadsPerBlock,
                           int(All.sharedSizeBytes),
                           int(All.constSizeBytes),
                           int(All.localSizeBytes),
                           All.numRegs,
                           All.ptxVersion,
                           All.binaryVersion,
                           All.cacheModeCA,
                           All.maxDynamicSharedSizeBytes,
                           All.preferredShmemCarveout};
    require(size_t(Attribute) < std::size(InOrder));
    give(Value, InOrder[Attribute]);
  });
}
hipError_t hipFuncSetAttribute(const void *Function, hipFuncAttribute Attribute, int Value) {
  return api([&] {
    int Room = attributesOf(kernelOf(Function)).maxDynamicSharedSizeBytes;
    require(Attribute != hipFuncAttributeMaxDynamicSharedMemorySize ||
            (Value >= 0 && Value <= Room));
  });
}
hipError_t hipFuncSetCacheConfig(const void *, hipFuncCache_t) { return succeed(); }
hipError_t hipFuncSetSharedMemConfig(const void *, hipSharedMemConfig) { return succeed(); }

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *Function,
                                                        int Threads, size_t DynamicLds) {
  return activeBlocks(Blocks, Function, Threads, DynamicLds);
}
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks, const void *Function,
                                                                 int Threads, size_t DynamicLds,
                                                                 unsigned) {
  return activeBlocks(Blocks, Function, Threads, DynamicLds);
}
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, hipFunction_t Function,
                                                              int Threads, size_t DynamicLds) {
  return activeBlocks(Blocks, Function, Threads, DynamicLds);
}
hipError_t hipOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, const void *Function,
                                             size_t DynamicLds, int Limit) {
  return bestBlockSize(Blocks, Threads, Function, DynamicLds, Limit);
}
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads,
                                                   hipFunction_t Function, size_t DynamicLds,
                                                   int Limit) {
  return bestBlockSize(Blocks, Threads, Function, DynamicLds, Limit);
}

} // extern "C"
