// What the calls of hipBLAS, hipFFT and hipRAND share. Each is one piece of work in a stream, done
// by a library for the CPU, with its buffers checked as a kernel's would be.

#ifndef HIPSHIFT_SIMULATOR_LIBRARIES_LIBRARYCALL_H
#define HIPSHIFT_SIMULATOR_LIBRARIES_LIBRARYCALL_H

#include "Simulator/Runtime/Stream.h"

namespace hipshift::sim {

/// Unless it holds, ends the library's call in progress, which returns Status.
template <class StatusType> void insist(bool Holds, StatusType Status) {
  if (!Holds)
    throw Status;
}

/// Runs the body of a library's call. Each library's status for success is 0.
template <class StatusType, class Body> StatusType libraryApi(Body Run) {
  auto Lock = lockRuntime();
  try {
    Run();
  } catch (StatusType Status) {
    return Status;
  }
  return StatusType(0);
}

class LibraryCall {
public:
  using Work = std::function<void(const LibraryCall &)>;

  /// Returns false if the stream does not exist.
  static bool submit(const char *Name, hipStream_t Stream, const Work &Run);
  /// The same for a call that gives the host its result before it returns.
  static bool submitAndWait(const char *Name, hipStream_t Stream, const Work &Run);

  /// These come before the access, and stop the program unless the bytes are the device's.
  void read(const void *Start, u64 Bytes) const;
  void write(void *Start, u64 RunBytes, u64 Runs = 1, u64 Pitch = 0) const;

private:
  explicit LibraryCall(const char *Name) : Name(Name), Trace(HostTrace::take()) {}

  MemoryRegion &locate(const void *Start, u64 Bytes, const char *Verb) const;

  const char *Name;
  HostTrace Trace;
};

} // namespace hipshift::sim

#endif
