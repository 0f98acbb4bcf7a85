// Warns where only some threads of a block wait on a barrier, latch or shared pipeline.
//
// A wavefront runs one side of a branch to its end before the other, so a lane that waits there
// keeps its neighbours from arriving. Lanes that leave a loop are held back in the same way.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {
namespace {

/// The end of the statement that starts at First, with any `else` that belongs to it.
uint32_t statementEnd(const ScannedFile &Scan, uint32_t First, uint32_t Limit) {
  for (uint32_t Index = First; Index < Limit; ++Index) {
    bool Ends = Scan.is(Index, ";") || Scan.is(Index, "{");
    if (uint32_t Partner = Scan.partner(Index); Partner != None && Partner > Index)
      Index = Partner;
    if (Ends && !Scan.is(Index + 1, "else"))
      return Index + 1;
  }
  return Limit;
}

class FileChecker {
public:
  FileChecker(const ScannedFile &Scan, Findings &Out) : Scan(Scan), Out(Out) {}

  /// Functions come before their callers, so one pass knows which of them wait.
  void run() {
    for (const Scope &Around : Scan.Scopes)
      if (Around.Kind == ScopeKind::Function &&
          containsAny(Scan, Around.Head, {"__device__", "__global__"}))
        check(Around);
  }

private:
  void check(const Scope &Function) {
    // A thread's own pipeline never waits.
    SharesPipeline =
        containsAny(Scan, {Function.Head.First, Function.Body.End}, {"pipeline_shared_state"}) ||
        (containsAny(Scan, Function.Head, {"pipeline"}) &&
         !containsAny(Scan, Function.Head, {"thread_scope_thread"}));
    if (findWait(Function.Body) == None)
      return;
    for (uint32_t Index = Function.Head.First; Index < Function.Head.End; ++Index)
      if (Scan.is(Index, "(") && !Scan.text(Index - 1).starts_with("__"))
        Waiters.insert(Scan.text(Index - 1));

    PerThread = {"threadIdx", "thread_rank", "meta_group_rank", "thread_index"};
    for (uint32_t Index = Function.Body.First; Index < Function.Body.End; ++Index) {
      if (Scan.is(Index, "=") && Scan.isWord(Index - 1) && differsByThread(valueAfter(Index)))
        PerThread.insert(Scan.text(Index - 1));
      uint32_t Close = Scan.partner(Index + 1);
      if (!Scan.is(Index, "if") || Close == None || !differsByThread({Index + 2, Close}))
        continue;
      uint32_t End = statementEnd(Scan, Close + 1, Function.Body.End);
      if (uint32_t Wait = findWait({Close, End}); Wait != None) {
        report(Wait, Index);
        Index = End - 1;
      }
    }
  }

  TokenRange valueAfter(uint32_t Equals) const {
    uint32_t End = Equals + 1;
    while (End < Scan.size() && !Scan.is(End, ";") && !Scan.is(End, ",") &&
           Scan.partner(End) > Equals)
      End = Scan.partner(End) == None ? End + 1 : Scan.partner(End) + 1;
    return {Equals + 1, End};
  }

  bool differsByThread(TokenRange Tokens) const {
    for (uint32_t Index = Tokens.First; Index < Tokens.End; ++Index)
      if (PerThread.contains(Scan.text(Index)))
        return true;
    return false;
  }

  uint32_t findWait(TokenRange Tokens) const {
    for (uint32_t Index = Tokens.First; Index < Tokens.End; ++Index)
      if (Scan.isWord(Index) && callAfter(Scan, Index) && waits(Index))
        return Index;
    return None;
  }

  bool waits(uint32_t Callee) const {
    StringRef Name = Scan.text(Callee);
    if (!Scan.is(Callee - 1, ".") && !Scan.is(Callee - 1, "->"))
      return Waiters.contains(Name) || Name.starts_with("__mbarrier_test_wait") ||
             Name.starts_with("__mbarrier_try_wait") || Name == "__mbarrier_arrive_and_drop";
    return is_contained({"wait", "wait_parity", "arrive_and_wait", "arrive_and_drop"}, Name) ||
           (SharesPipeline && is_contained({"producer_acquire", "consumer_wait"}, Name));
  }

  void report(uint32_t Wait, uint32_t Branch) {
    Out.warning(Rule::BarrierInBranch, Scan.span(Wait),
                "only some threads reach '" + Scan.text(Wait) +
                    "'; a wavefront runs one side of a branch at a time, so this hangs if a thread "
                    "waits for one of its own 64 on the other side; branch on whole groups of 64")
        .note(Scan.span(Branch), "the threads part here");
  }

  const ScannedFile &Scan;
  Findings &Out;
  StringSet<> Waiters;   ///< The functions so far that wait.
  StringSet<> PerThread; ///< The names in this function whose value differs between threads.
  bool SharesPipeline = false;
};

} // namespace

void checkBarrierBranches(const RuleContext &Context, Findings &Out) {
  const Library *Libcu = Context.Tables.findLibrary("libcudacxx");
  auto IsBarrier = [&](const NameUse &Use) {
    return Use.Row->Owner == Libcu &&
           any_of(ArrayRef<StringRef>{"barrier", "latch", "pipeline", "nvcuda"},
                  [&](StringRef Word) { return Use.Row->Name.contains(Word); });
  };
  if (none_of(Context.Names, IsBarrier))
    return;
  for (const Source &In : Context.Code.Sources)
    if (In.Visible.contains(Libcu))
      FileChecker(In.Scan, Out).run();
}

} // namespace hipshift
