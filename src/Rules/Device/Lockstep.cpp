// The threads of a wavefront run in lockstep, so one that waits for another never lets it move.
// This reports such waits, and repairs the one kind that an edit can: see docs/warps.md.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Warp.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {
namespace {

/// The crowd at a lock, with the calls that other units make. None if nothing is seen to call it.
std::optional<Crowd> crowdAtLock(const RuleContext &Context, const SpinLock &Lock) {
  if (!Lock.Function)
    return Lock.Nearest;
  std::optional<Crowd> Callers;
  if (Lock.CalledHere)
    Callers = Crowd::One;
  for (const CrowdAtCall &Call : Context.Facts.of<CrowdAtCall>())
    if (Call.Function == Lock.Function)
      Callers = std::max(Callers.value_or(Crowd::One), Call.Nearest);
  return Callers ? std::optional(std::min(*Callers, Lock.Nearest)) : std::nullopt;
}

void noteUse(Diagnostic &Said, std::optional<Span> Via) {
  if (Via && Via->valid())
    Said.note(*Via, "reached from here");
}

/// Reports a lock once, for the worst of the paths that lead to it.
void reportLock(const RuleContext &Context, ArrayRef<SpinLock> Paths, Findings &Out) {
  auto Reaching = [&](std::optional<Crowd> Wanted) {
    const SpinLock *Found =
        find_if(Paths, [&](const SpinLock &F) { return crowdAtLock(Context, F) == Wanted; });
    return Found == Paths.end() ? nullptr : Found;
  };
  if (const SpinLock *Lock = Reaching(Crowd::Lanes))
    noteUse(Out.error(Rule::WarpLock, Lock->Where,
                      "threads of one warp spin here for a lock, which hangs on AMD GPUs; move "
                      "the critical section and the release into the loop"),
            Lock->Via);
  else if (const SpinLock *Lock = Reaching(Crowd::Warps))
    noteUse(Out.warning(Rule::WarpSpin, Lock->Where,
                        "two warps of one 64-lane wavefront hang if they spin here for the same "
                        "lock; move the critical section and the release into the loop"),
            Lock->Via);
  else if (const SpinLock *Lock = Reaching(std::nullopt))
    Out.warning(Rule::WarpLock, Lock->Where,
                "this spin lock hangs on AMD GPUs if two threads of one wavefront take it; check "
                "that only one thread of each block calls '" +
                    *Lock->Function + "'");
}

void keepSectionInLoop(const RuleContext &Context, const ReleasingLoop &Loop, Findings &Out) {
  std::vector<Span> Parts = Loop.Jumps;
  for (std::optional<Span> Part : {Loop.Condition, Loop.BodyEnd})
    if (Part)
      Parts.push_back(*Part);
  if (Parts.empty() || !all_of(Parts, std::mem_fn(&Span::valid))) {
    Out.error(Rule::WarpLockLoop, Loop.Where,
              "Clang moves this loop's last iteration out of it, and then the threads of a "
              "wavefront hang; end the loop by a flag alone, with no break, return or goto");
    return;
  }
  SmallVector<Edit> Edits;
  if (Loop.Condition)
    Edits.append(
        {Edit::before(*Loop.Condition, "hipshift::opaque("), Edit::after(*Loop.Condition, ")")});
  for (Span Jump : Loop.Jumps)
    Edits.push_back(Edit::before(Jump, "if (hipshift::opaque(true)) "));
  if (Loop.BodyEnd)
    Edits.push_back(
        lastStatement(Context.scan(Loop.BodyEnd->File), *Loop.BodyEnd, "hipshift::rejoin();"));
  Out.change(Rule::WarpLockLoop, ChangeKind::Portable, Edits).needs("hipshift/lockstep.h");
}

} // namespace

void reportSpinLocks(const RuleContext &Context, Findings &Out) {
  for (ArrayRef<SpinLock> Paths : Context.Facts.byPlace<SpinLock>())
    reportLock(Context, Paths, Out);
}

void keepSectionsInLoops(const RuleContext &Context, Findings &Out) {
  for (ArrayRef<ReleasingLoop> Paths : Context.Facts.byPlace<ReleasingLoop>())
    keepSectionInLoop(Context, Paths.front(), Out);
}

void reportSpinWaits(const RuleContext &Context, Findings &Out) {
  for (ArrayRef<SpinWait> Paths : Context.Facts.byPlace<SpinWait>())
    noteUse(Out.warning(Rule::WarpSpin, Paths.front().Where,
                        "this wait never ends if it is for a thread of the same wavefront, which "
                        "holds two warps on 64-lane GPUs; use a barrier, or give each role whole "
                        "groups of 64 threads"),
            Paths.front().Via);
}

void reportSplitCalls(const RuleContext &Context, Findings &Out) {
  for (ArrayRef<SplitCall> Paths : Context.Facts.byPlace<SplitCall>())
    noteUse(Out.error(Rule::WarpSplitCall, Paths.front().Where,
                      "threads of one wavefront call '__" + Paths.front().Callee +
                          "' in both arms of this branch, and on AMD GPUs they do not meet; call "
                          "it once, outside the branch"),
            Paths.front().Via);
}

} // namespace hipshift
