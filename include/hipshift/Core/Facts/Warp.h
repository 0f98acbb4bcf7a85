// Facts about threads that share a wavefront and depend on each other.

#ifndef HIPSHIFT_CORE_FACTS_WARP_H
#define HIPSHIFT_CORE_FACTS_WARP_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// How near the nearest two of some threads may be: never in one wavefront, in two warps of one
/// wavefront, or in one warp.
HIPSHIFT_ENUM(Crowd, One, Warps, Lanes)

/// How a place is reached.
struct Route {
  std::string Function; ///< The kernel or device function that leads there.
  Span Name;            ///< Its name, in its definition.
  bool IsKernel = false;
  bool CalledHere = false; ///< The unit itself calls that device function.
  std::optional<Span> Via; ///< The call or macro use in it.
  HIPSHIFT_MEMBERS(Function, Name, IsKernel, CalledHere, Via)
};

/// Whole statements that take a lock and release it, and that the lanes can run one at a time.
struct CriticalSection {
  Span Statements; ///< Without the semicolon of the last.
  /// Present if they end their function by returning a value.
  std::optional<std::string> ResultType;
  HIPSHIFT_MEMBERS(Statements, ResultType)
};

/// Threads of one wavefront contend for a lock here.
struct SpinLock : Fact {
  Route From;
  Crowd Nearest = Crowd::Lanes;
  std::optional<CriticalSection> Section;
  HIPSHIFT_MEMBERS(From, Nearest, Section)
};

/// Where threads need each other: at a loop that polls, at a barrier of the whole block or a warp
/// function that they reach by different paths, or at a barrier for a part of the block.
HIPSHIFT_ENUM(Rendezvous, Spin, Call, PartialBarrier)

/// Threads of one wavefront need each other here, while they are on different paths.
struct Dependence : Fact {
  Route From;
  Rendezvous Kind = Rendezvous::Spin;
  Crowd Nearest = Crowd::Warps;
  std::string Callee; ///< Without its leading underscores. Empty for a spin.
  HIPSHIFT_MEMBERS(From, Kind, Nearest, Callee)
};

/// Clang may move work that other lanes wait for to after the loop that it ends. The members are
/// the parts that an edit must hide from it; all are empty if no edit can.
struct ReleasingLoop : Fact {
  std::optional<Span> Condition;
  std::vector<Span> Jumps;
  std::optional<Span> BodyEnd;
  HIPSHIFT_MEMBERS(Condition, Jumps, BodyEnd)
};

/// This is the condition of a branch whose arms both start with a call of one warp function, so
/// that one call can serve both.
struct TwinCalls : Fact {
  Span First, Second;
  bool IsExpression = false; ///< The branch is a `?:`, and its arms are only the calls.
  bool Certain = false;      ///< The lanes of a warp are known to take both arms.
  HIPSHIFT_MEMBERS(First, Second, IsExpression, Certain)
};

/// This access to shared memory must follow one by another lane of the warp, and no fence says so.
struct UnfencedAccess : Fact {};

/// A call of a device function that another unit defines.
struct CrowdAtCall : Fact {
  std::string Function;
  Crowd Nearest = Crowd::Lanes;
  HIPSHIFT_MEMBERS(Function, Nearest)
};

/// This is the opening brace of a function that leads to a named barrier.
struct NamedBarrierUser : Fact {
  Route From;
  HIPSHIFT_MEMBERS(From)
};

/// Why a kernel's use of thread indices cannot be followed and edited.
HIPSHIFT_ENUM(Obstacle, LibraryReadsIndex, DefinedElsewhere, IndirectCall)

struct KernelObstacle {
  Span Where;
  Obstacle Kind = Obstacle::IndirectCall;
  std::string Callee;
  HIPSHIFT_MEMBERS(Where, Kind, Callee)
};

/// This is the name of a kernel whose warps may each need a wavefront. The members are what that
/// would change, in it and in all that it calls.
struct KernelLayout : Fact {
  std::string Signature; ///< Its qualified name and the number of its parameters.
  Span Brace;
  std::vector<Span> Indices; ///< Each `threadIdx` and `blockDim`.
  std::vector<Span> Bodies;
  std::vector<Span> Bounds; ///< Each `__launch_bounds__`.
  std::optional<KernelObstacle> Blocked;
  HIPSHIFT_MEMBERS(Signature, Brace, Indices, Bodies, Bounds, Blocked)
};

/// What a kernel is named for: to be launched by chevrons or by a function, in a query of
/// occupancy, or for something whose block cannot be edited.
HIPSHIFT_ENUM(KernelRole, Chevrons, LaunchCall, Occupancy, Other)

/// Host code names a kernel here.
struct KernelUse : Fact {
  std::string Signature;
  std::optional<Span> Definition; ///< Its name there, if the unit has it.
  bool IsTemplate = false;
  KernelRole Role = KernelRole::Other;
  Span Site;                   ///< The opening chevrons, or the name of the function called.
  std::vector<uint32_t> Block; ///< Its three extents, if they are constant.
  HIPSHIFT_MEMBERS(Signature, Definition, IsTemplate, Role, Site, Block)
};

} // namespace hipshift

#endif
