// How `hipshift run` and the simulator talk. The simulator is a library inside the user's programs,
// so its settings come from the environment, and it answers through a log.
//
// Each line of the log is one JSON object, appended in one write, so that programs can share it:
//
//   {"finding": NUMBER, "remarks": [REMARK...]}    The first remark is the message, the rest notes.
//   {"kernel": NAME, "launch": N, "done": N, "total": N}    How many of its blocks have ended.
//
// A remark has "text", and "path", "line" and "column" if its place is known.

#ifndef HIPSHIFT_SIMULATOR_CHANNEL_H
#define HIPSHIFT_SIMULATOR_CHANNEL_H

#include <cstdint>

namespace hipshift::sim {

/// The log's path. With no log, the first finding is printed, and ends the program.
constexpr const char *LogVariable = "HIPSHIFT_SIMULATOR_LOG";
/// The GPU to be, where a program has code for several.
constexpr const char *GpuVariable = "HIPSHIFT_SIMULATOR_GPU";
/// How many threads run blocks.
constexpr const char *JobsVariable = "HIPSHIFT_SIMULATOR_JOBS";
/// If it is set, only the faults that stop a program are found.
constexpr const char *UncheckedVariable = "HIPSHIFT_SIMULATOR_UNCHECKED";

constexpr const char *SimulatedGpus[] = {"gfx90a", "gfx942", "gfx1100"};

constexpr int FaultStatus = 3, CannotTellStatus = 77;

enum class Finding : uint8_t {
  NotSimulated,
  DeviceFault,
  OutOfBounds,
  MisalignedAccess,
  UseAfterFree,
  StackOverrun,
  UnsetMemory,
  SharedRace,
  GlobalRace,
  DivergentBarrier,
  EndlessWait,
  MissingWait,
  LostAtomic,
};

} // namespace hipshift::sim

#endif
