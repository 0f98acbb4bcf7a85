// What the host has waited for, and the memory that it may not touch until it has.
//
// Work runs when it is submitted, but counts as unfinished until the host waits for its stream or
// for a later event. Until then, the pages that it wrote for the host are closed, so that a touch
// traps. A copy to ordinary memory is held back, and a copy from it has its source watched.
//
// The runtime's lock guards all of it.

#ifndef HIPSHIFT_SIMULATOR_RUNTIME_WAITS_H
#define HIPSHIFT_SIMULATOR_RUNTIME_WAITS_H

#include "Simulator/Check/State.h"
#include <csignal>
#include <list>

namespace hipshift::sim {

/// For each stream, how many pieces of its work come before some point.
struct StreamClock : std::map<u64, u64> {
  void join(const StreamClock &Other);
  bool covers(u64 Stream, u64 Count) const;
};

class Waits {
public:
  Waits();

  /// Runs one piece of work. Clock is its stream's, and already counts it.
  void run(u64 Stream, const StreamClock &Clock, const std::function<void()> &Work);
  /// The host has waited for all that comes before Clock. Blocks is false for a mere query.
  void waitFor(const StreamClock &Clock, bool Blocks = true);
  void forget(const MemoryRegion &Region);

  /// For work that is running.
  void noteLaunch(const LaunchChecks &Launch);
  void noteLibraryWrite(const MemoryRegion &Region, u64 Start, u64 Size);
  void copy(u8 *To, const u8 *From, u64 Size);
  void callHost(const std::function<void()> &Callback);

  /// Whether the call in progress waits for its own work.
  bool Blocking = false;

private:
  struct Unfinished {
    enum Category : u8 {
      KernelWrite,
      LibraryWrite,
      CopyToPinned,
      CopyToPageable,
      CopyFromPageable
    };

    Category Kind;
    u64 Begin, End;
    const MemoryRegion *Region = nullptr;
    u32 FirstBlock = 0, EndBlock = 0; ///< Those of the kernel.
    std::vector<u8> Data = {};        ///< What the copy has yet to deliver.
    u64 Hash = 0;                     ///< Of the host's buffer, when the call returned.
    u64 Stream = 0, Count = 0;
    HostTrace Call = {};
    /// Whole pages that hold nothing else. Empty once they have been opened for good.
    u64 PagesBegin = 0, PagesEnd = 0;
  };

  void add(Unfinished Entry);
  template <class Predicate> void finishIf(Predicate Matches);
  void finish(Unfinished &Entry);
  void protect(int Access);
  bool handleTouch(u64 Address, u64 Instruction, bool Writes);
  static void onFault(int Signal, siginfo_t *Info, void *Context);
  void reportNeverAwaited();

  std::list<Unfinished> Entries;
  /// The work that is running, and how deep such calls are nested.
  u64 Stream = 0;
  StreamClock Clock;
  int Depth = 0;
  bool InCallback = false;
  HostTrace Call; ///< Taken once for each piece of work.
  bool HasCall = false;
  bool HandlesFaults = false;
  struct sigaction Previous = {};
};

} // namespace hipshift::sim

#endif
