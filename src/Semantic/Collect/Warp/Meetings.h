// Recognises the calls at which threads meet: barriers, and the functions of warps and groups.

#ifndef HIPSHIFT_SEMANTIC_WARP_MEETINGS_H
#define HIPSHIFT_SEMANTIC_WARP_MEETINGS_H

#include "Values.h"

namespace hipshift::warp {

enum class Meeting : uint8_t {
  Block,   ///< A barrier for the whole block.
  Warp,    ///< A shuffle, a vote or a collective, which needs the other lanes.
  Fence,   ///< `__syncwarp` or a group's `sync`, which also orders memory.
  Wait,    ///< Waits at a named barrier, or on a barrier object, a latch or a shared pipeline.
  Arrival, ///< Any other operation on one of those.
};

/// What Node itself is. The project's own functions are none.
std::optional<Meeting> meetingOf(const Values &Sources, const clang::Stmt *Node);
bool isBlockBarrier(const clang::Stmt *Node);
bool isNamedBarrier(const clang::CallExpr &Call);
/// Whether the call is of a warp function whose first argument is a mask of lanes.
bool takesMask(const clang::CallExpr &Call);
/// Whether the value is a broadcast or a vote, which the lanes of a warp or a tile all get.
bool isAgreed(Values &Sources, Value Start);

} // namespace hipshift::warp

#endif
