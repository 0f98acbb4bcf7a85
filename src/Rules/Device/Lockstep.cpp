// The threads of a wavefront run in lockstep, so one that waits for another never lets it move.
// Lanes take turns at a lock, warps that need each other get a wavefront each, and what neither
// cures is an error. See docs/warps.md.

#include "Rules/Text/Statements.h"
#include "Spreading.h"
#include "hipshift/Core/Facts/Warp.h"
#include "hipshift/Core/RuleIds.h"
#include <map>

using namespace llvm;

namespace hipshift {
namespace {

/// How near the threads are that other units send into the function. None if none calls it.
std::optional<Crowd> crowdFromOtherUnits(const RuleContext &Context, const Route &From) {
  std::optional<Crowd> Callers;
  for (const CrowdAtCall &Call : Context.Facts.of<CrowdAtCall>())
    if (Call.Function == From.Function)
      Callers = std::max(Callers.value_or(Crowd::One), Call.Nearest);
  return Callers;
}

/// The crowd at a place, given who calls the function that leads there. None if nothing is seen to.
std::optional<Crowd> crowdAt(const RuleContext &Context, const Route &From, Crowd Nearest) {
  if (From.IsKernel)
    return Nearest;
  if (std::optional<Crowd> Callers = crowdFromOtherUnits(Context, From))
    return std::min(*Callers, Nearest);
  // The unit's own calls have routes of their own.
  return From.CalledHere ? std::optional(Crowd::One) : std::nullopt;
}

void noteRoute(Diagnostic &Said, const Route &From) {
  if (From.Via && From.Via->valid())
    Said.note(*From.Via, "reached from here");
}

/// A place where two warps of a wavefront need each other, and what to say if they must share it.
struct Need {
  Span Where;
  const Route *From;
  Rule Id;
  std::string Message;
};

class LockstepPorter {
public:
  LockstepPorter(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void run() {
    for (const SpinLock &Lock : Context.Facts.of<SpinLock>())
      portLock(Lock);
    for (const Dependence &Found : Context.Facts.of<Dependence>())
      portDependence(Found);
    for (const ReleasingLoop &Loop : Context.Facts.of<ReleasingLoop>())
      keepWorkInLoop(Loop);
    takeTurns();
    spreadKernels();
  }

private:
  void portLock(const SpinLock &Lock) {
    const std::optional<Crowd> Nearest = crowdAt(Context, Lock.From, Lock.Nearest);
    if (Nearest == Crowd::One)
      return;
    if (Lock.Section && Lock.Section->Statements.valid())
      Sections.push_back(*Lock.Section);
    else if (Nearest == Crowd::Warps)
      Needs.push_back({Lock.Where, &Lock.From, Rule::WarpSpin,
                       "two warps of one 64-lane wavefront hang if they spin here for one lock"});
    else if (Nearest)
      noteRoute(Out.error(Rule::WarpLock, Lock.Where,
                          "threads of one warp spin here for a lock, which hangs on AMD GPUs; they "
                          "can take turns if the same file releases it, with no barrier or warp "
                          "function before that"),
                Lock.From);
    else
      Out.warning(Rule::WarpLock, Lock.Where,
                  "this spin lock hangs on AMD GPUs if two threads of one wavefront take it; check "
                  "that only one thread of each block calls '" +
                      Lock.From.Function + "'");
  }

  void portDependence(const Dependence &Found) {
    // A function that nothing is seen to call is taken to be called by whole blocks.
    const Crowd Nearest = crowdAt(Context, Found.From, Found.Nearest)
                              .value_or(Found.Nearest == Crowd::Lanes ? Crowd::Lanes : Crowd::One);
    if (Nearest == Crowd::One)
      return;
    const std::string Who =
        Nearest == Crowd::Lanes ? "threads of one warp" : "two warps of one 64-lane wavefront";
    Need Stated{Found.Where, &Found.From, Rule::WarpSpin, ""};
    StringRef Cure;
    switch (Found.Kind) {
    case Rendezvous::Spin:
      Stated.Message = Who + " hang if one waits here for the other";
      Cure = "move the work that follows the wait into its loop";
      break;
    case Rendezvous::Call:
      Stated.Id = Rule::WarpSplitCall;
      Stated.Message = Who + " reach '__" + Found.Callee + "' by different paths, and do not meet";
      Cure = "call it once, outside the branch";
      break;
    case Rendezvous::PartialBarrier:
      Stated.Id = Rule::BarrierInBranch;
      Stated.Message = Who + " hang if one waits at '" + Found.Callee + "' for the other";
      Cure = "give each role whole warps";
      break;
    }
    if (Nearest == Crowd::Warps)
      return Needs.push_back(std::move(Stated));
    noteRoute(Out.error(Stated.Id, Found.Where, "on AMD GPUs, " + Stated.Message + "; " + Cure),
              Found.From);
  }

  void keepWorkInLoop(const ReleasingLoop &Loop) {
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

  /// Sections that overlap are statements of one block, or one holds the other, so they can be one.
  void takeTurns() {
    auto Extent = [](const CriticalSection &Section) {
      const Span &Text = Section.Statements;
      return std::tuple(Text.File, Text.Begin, ~Text.End);
    };
    llvm::sort(Sections, [&](const auto &A, const auto &B) { return Extent(A) < Extent(B); });
    std::vector<CriticalSection> Merged;
    for (const CriticalSection &Next : Sections) {
      if (Merged.empty() || Merged.back().Statements.File != Next.Statements.File ||
          Merged.back().Statements.End <= Next.Statements.Begin) {
        Merged.push_back(Next);
      } else if (Merged.back().Statements.End < Next.Statements.End) {
        Merged.back().Statements.End = Next.Statements.End;
        Merged.back().ResultType = Next.ResultType;
      }
    }
    for (const CriticalSection &Section : Merged) {
      const std::string Opening =
          Section.ResultType ? "return hipshift::inTurns([&]() -> " + *Section.ResultType + " {"
                             : "hipshift::inTurns([&] {";
      Out.change(Rule::WarpLock, ChangeKind::Portable,
                 encloseStatements(Context.scan(Section.Statements.File), Section.Statements,
                                   Opening, "})"))
          .needs("hipshift/turns.h");
    }
  }

  void spreadKernels() {
    std::vector<Span> Kernels;
    for (const Need &Stated : Needs)
      if (Stated.From->IsKernel && !is_contained(Kernels, Stated.From->Name))
        Kernels.push_back(Stated.From->Name);
    // Kernels that share a launch stand or fall together.
    std::map<Span, SpreadRefusal> Refusals;
    for (bool Changed = true; Changed;) {
      const std::vector<Span> Tried = Kernels;
      Findings Trial;
      erase_if(Kernels, [&](Span Name) {
        std::optional<SpreadRefusal> Refusal = spreadKernel(Context, Name, Tried, Trial);
        return Refusal && Refusals.emplace(Name, *Refusal).second;
      });
      Changed = Kernels.size() != Tried.size();
    }
    for (Span Name : Kernels)
      spreadKernel(Context, Name, Kernels, Out);
    for (const Need &Stated : Needs)
      if (!Stated.From->IsKernel)
        report(Stated,
               {Stated.From->Name, "the kernel that calls this function is in another file"});
      else if (auto Refused = Refusals.find(Stated.From->Name); Refused != Refusals.end())
        report(Stated, Refused->second);
  }

  void report(const Need &Stated, const SpreadRefusal &Refusal) {
    Diagnostic &Said = Out.error(Stated.Id, Stated.Where,
                                 Stated.Message + "; give each role whole groups of 64 threads, or "
                                                  "remove what the note names");
    Said.note(Refusal.Where, "each warp cannot get a wavefront of its own: " + Refusal.Reason);
    noteRoute(Said, *Stated.From);
  }

  const RuleContext &Context;
  Findings &Out;
  std::vector<CriticalSection> Sections;
  std::vector<Need> Needs;
};

} // namespace

void portLockstep(const RuleContext &Context, Findings &Out) { LockstepPorter(Context, Out).run(); }

/// Named barriers count in shared memory, which each kernel that uses one must clear.
void resetNamedBarriers(const RuleContext &Context, Findings &Out) {
  for (const NamedBarrierUser &User : Context.Facts.of<NamedBarrierUser>())
    if (User.From.IsKernel)
      Out.change(Rule::NamedBarrier, ChangeKind::Portable,
                 {firstStatement(Context.scan(User.Where.File), User.Where,
                                 "hipshift::resetNamedBarriers();", 1)})
          .needs("hipshift/block_barriers.h");
    else if (crowdFromOtherUnits(Context, User.From))
      Out.error(Rule::NamedBarrier, User.From.Name,
                "this function leads to a named barrier, and a kernel of another file calls it; "
                "start that kernel with 'hipshift::resetNamedBarriers();'");
  if (Context.Now != Stage::Lexical)
    return;
  auto IsCounted = [](StringRef Word) {
    return Word == "__barrier_sync_count" || Word.contains("bar.arrive") ||
           Word.contains("barrier.arrive") ||
           ((Word.contains("bar.sync") || Word.contains("barrier.sync")) && Word.contains(','));
  };
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index = 0; Index < In.Scan.size(); ++Index)
      if (IsCounted(In.Scan.text(Index)))
        Out.error(Rule::NamedBarrier, In.Scan.span(Index),
                  "a named barrier needs edits to the kernels that reach it, which only a parse "
                  "can find; port without --lexical");
}

} // namespace hipshift
