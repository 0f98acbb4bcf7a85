// The threads of a wavefront run in lockstep, so one that waits for another never lets it move.
// This reports such waits, and repairs the one kind that an edit can: see docs/warps.md.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {
namespace {

/// How near each other the threads that reach a place may be.
enum class Crowd : uint8_t { One, Warps, Lanes };

Crowd crowdOf(const Fact &Each) {
  if (Each.Detail == "one")
    return Crowd::One;
  return Each.Detail == "warps" ? Crowd::Warps : Crowd::Lanes;
}

/// The crowd at a lock, with the calls that other units make. None if nothing is seen to call it.
std::optional<Crowd> crowdAtLock(const RuleContext &Context, const Fact &Lock) {
  if (Lock.Name.empty())
    return crowdOf(Lock);
  std::optional<Crowd> Callers;
  if (Lock.is(Trait::Called))
    Callers = Crowd::One;
  for (const Fact &Call : Context.Facts.of(FactKind::CrowdAtCall))
    if (Call.Name == Lock.Name)
      Callers = std::max(Callers.value_or(Crowd::One), crowdOf(Call));
  return Callers ? std::optional(std::min(*Callers, crowdOf(Lock))) : std::nullopt;
}

void noteUse(Diagnostic &Said, const Fact &Each) {
  if (!Each.Related.empty() && Each.Related.front().valid())
    Said.note(Each.Related.front(), "reached from here");
}

/// Reports a lock once, for the worst of the paths that lead to it.
void reportLock(const RuleContext &Context, ArrayRef<Fact> Paths, Findings &Out) {
  auto Reaching = [&](std::optional<Crowd> Wanted) {
    const Fact *Found =
        find_if(Paths, [&](const Fact &F) { return crowdAtLock(Context, F) == Wanted; });
    return Found == Paths.end() ? nullptr : Found;
  };
  if (const Fact *Lock = Reaching(Crowd::Lanes))
    noteUse(Out.error(Rule::WarpLock, Lock->Where,
                      "threads of one warp spin here for a lock, which hangs on AMD GPUs; move "
                      "the critical section and the release into the loop"),
            *Lock);
  else if (const Fact *Lock = Reaching(Crowd::Warps))
    noteUse(Out.warning(Rule::WarpSpin, Lock->Where,
                        "two warps of one 64-lane wavefront hang if they spin here for the same "
                        "lock; move the critical section and the release into the loop"),
            *Lock);
  else if (const Fact *Lock = Reaching(std::nullopt))
    Out.warning(Rule::WarpLock, Lock->Where,
                "this spin lock hangs on AMD GPUs if two threads of one wavefront take it; check "
                "that only one thread of each block calls '" +
                    Lock->Name + "'");
}

void keepSectionInLoop(const RuleContext &Context, const Fact &Loop, Findings &Out) {
  if (Loop.Related.empty() || !all_of(Loop.Related, [](Span Part) { return Part.valid(); })) {
    Out.error(Rule::WarpLockLoop, Loop.Where,
              "Clang moves this loop's last iteration out of it, and then the threads of a "
              "wavefront hang; end the loop by a flag alone, with no break, return or goto");
    return;
  }
  SmallVector<Edit> Edits;
  for (auto [Role, Part] : zip_equal(Loop.Values, Loop.Related)) {
    if (Role == "condition")
      Edits.append({Edit::before(Part, "hipshift::opaque("), Edit::after(Part, ")")});
    else if (Role == "jump")
      Edits.push_back(Edit::before(Part, "if (hipshift::opaque(true)) "));
    else
      Edits.push_back(lastStatement(Context.scan(Part.File), Part, "hipshift::rejoin();"));
  }
  Out.change(Rule::WarpLockLoop, ChangeKind::Portable, Edits).needs("hipshift/lockstep.h");
}

} // namespace

void portLockstep(const RuleContext &Context, Findings &Out) {
  for (ArrayRef<Fact> Paths : Context.Facts.byPlace(FactKind::SpinLock))
    reportLock(Context, Paths, Out);
  for (ArrayRef<Fact> Paths : Context.Facts.byPlace(FactKind::ReleasingLoop))
    keepSectionInLoop(Context, Paths.front(), Out);
  for (ArrayRef<Fact> Paths : Context.Facts.byPlace(FactKind::SpinWait))
    noteUse(Out.warning(Rule::WarpSpin, Paths.front().Where,
                        "this wait never ends if it is for a thread of the same wavefront, which "
                        "holds two warps on 64-lane GPUs; use a barrier, or give each role whole "
                        "groups of 64 threads"),
            Paths.front());
  for (ArrayRef<Fact> Paths : Context.Facts.byPlace(FactKind::SplitCall))
    noteUse(Out.error(Rule::WarpSplitCall, Paths.front().Where,
                      "threads of one wavefront call '__" + Paths.front().Detail +
                          "' in both arms of this branch, and on AMD GPUs they do not meet; call "
                          "it once, outside the branch"),
            Paths.front());
}

} // namespace hipshift
