#include "Simulator/Libraries/LibraryCall.h"
#include "Simulator/Check/Checks.h"

namespace hipshift::sim {

bool LibraryCall::submit(const char *Name, hipStream_t Stream, const Work &Run) {
  return hipSuccess == sim::submit(Stream, [&] {
           return StreamWork{hipGraphNodeTypeKernel,
                             [Run, Call = LibraryCall(Name)] { Run(Call); }};
         });
}

bool LibraryCall::submitAndWait(const char *Name, hipStream_t Stream, const Work &Run) {
  hipStreamCaptureStatus Capture = hipStreamCaptureStatusNone;
  return hipStreamIsCapturing(Stream, &Capture) == hipSuccess &&
         Capture == hipStreamCaptureStatusNone && submit(Name, Stream, Run) &&
         hipStreamSynchronize(Stream) == hipSuccess;
}

MemoryRegion &LibraryCall::locate(const void *Start, u64 Bytes, const char *Verb) const {
  MemoryRegion *Region = the<MemoryMap>().find(Start);
  if (Region && Region->holds(u64(Start), Bytes))
    return *Region;
  BadAddress Bad = the<MemoryMap>().explain(u64(Start));
  Bad.Notes.insert(
      Bad.Notes.begin(),
      {format("%s %s %lu bytes %s", Name, Verb, Bytes, Bad.Where.c_str()), Trace.place()});
  stop(Bad.Kind, Bad.Notes);
}

void LibraryCall::read(const void *Start, u64 Bytes) const {
  if (!Bytes)
    return;
  MemoryRegion &Region = locate(Start, Bytes, "reads");
  // An unset part may be padding, whose results the program never looks at.
  if (!isAllUnset(Region, u64(Start) - Region.Start, Bytes))
    return;
  std::vector<Remark> Remarks{
      {format("%s reads memory that nothing has set", Name), Trace.place()}};
  if (SourcePlace Place = Region.Allocation.place(); Place.Line)
    Remarks.push_back({"it was allocated here", Place});
  report(Finding::UnsetMemory, Remarks);
  markSet(Start, Bytes); // One report is enough.
}

void LibraryCall::write(void *Start, u64 RunBytes, u64 Runs, u64 Pitch) const {
  if (!RunBytes || !Runs)
    return;
  u64 Bytes = (Runs - 1) * Pitch + RunBytes;
  MemoryRegion &Region = locate(Start, Bytes, "writes");
  if (!Region.Shadow)
    return;
  for (u64 Run = 0; Run < Runs; ++Run)
    std::memset(Region.Shadow.Known + (u64(Start) - Region.Start) + Run * Pitch, 0xff, RunBytes);
  if (Region.isHostVisible() && Bytes == Runs * RunBytes)
    the<Waits>().noteLibraryWrite(Region, u64(Start), Bytes);
}

} // namespace hipshift::sim
