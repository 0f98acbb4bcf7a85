// Facts about threads that share a wavefront and wait for each other.

#ifndef HIPSHIFT_CORE_FACTS_WARP_H
#define HIPSHIFT_CORE_FACTS_WARP_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// How near the nearest two threads that reach a place may be: never in one wavefront, in two warps
/// of one wavefront, or in one warp.
HIPSHIFT_ENUM(Crowd, One, Warps, Lanes)

/// This loop takes a lock that it does not release.
struct SpinLock : Fact {
  /// The device function that leads here. Absent if a kernel does.
  std::optional<std::string> Function;
  Crowd Nearest = Crowd::Lanes;
  std::optional<Span> Via; ///< The call or macro use in that function or kernel.
  bool CalledHere = false; ///< The unit itself calls Function.
  HIPSHIFT_MEMBERS(Function, Nearest, Via, CalledHere)
};

/// This loop may wait for another thread of its wavefront.
struct SpinWait : Fact {
  std::optional<Span> Via; ///< As for SpinLock.
  HIPSHIFT_MEMBERS(Via)
};

/// This loop spins, and releases what it spins on. Its members are the parts that an edit must hide
/// from the optimiser; all are empty if no edit keeps the release inside the loop.
struct ReleasingLoop : Fact {
  std::optional<Span> Condition;
  std::vector<Span> Jumps;
  std::optional<Span> BodyEnd;
  HIPSHIFT_MEMBERS(Condition, Jumps, BodyEnd)
};

/// Threads that must meet at one call of a function call it in both arms of this `if`.
struct SplitCall : Fact {
  std::string Callee;      ///< Without its leading underscores.
  std::optional<Span> Via; ///< As for SpinLock.
  HIPSHIFT_MEMBERS(Callee, Via)
};

/// This call waits on a barrier, latch or shared pipeline, or leads to one that does, and only some
/// threads of a wavefront make it.
struct DividedWait : Fact {
  Span Condition; ///< Of the branch at which the threads part.
  HIPSHIFT_MEMBERS(Condition)
};

/// A call of a device function that another unit defines.
struct CrowdAtCall : Fact {
  std::string Function;
  Crowd Nearest = Crowd::Lanes;
  HIPSHIFT_MEMBERS(Function, Nearest)
};

} // namespace hipshift

#endif
