#include "Batch.h"
#include "Workers.h"
#include <chrono>

using namespace llvm;

namespace hipshift {

std::string failedPass(Error Cause) {
  PassResult Failed;
  Failed.MachineFailed = Cause.isA<MachineError>();
  Failed.Failure = toString(std::move(Cause));
  return Wire::write(std::move(Failed));
}

namespace {

using Outcomes = std::vector<PassOutcome>;
using Clock = std::chrono::steady_clock;

/// Each process has its own copy, which says how far that process has come.
class Forker {
public:
  Forker(Session &Clang, const ParserOptions &Options,
         function_ref<std::string(size_t, PassResult)> Keep)
      : Clang(Clang), Options(Options), Keep(Keep) {}

  /// These all start with the Depth includes that were parsed.
  Outcomes run(ArrayRef<Pass> Passes) {
    if (Passes.size() == 1)
      return {finish(Passes.front())};
    bool Part = sharingNext(Passes).size() < Passes.size();
    if (Part && Clang.hasPendingTemplates())
      if (auto Done = after([&] { return Clang.instantiate(); }, [&] { return runEach(Passes); }))
        return std::move(*Done);
    return runEach(Passes);
  }

private:
  /// The first pass, and those after it whose next include is the same.
  ArrayRef<Pass> sharingNext(ArrayRef<Pass> Passes) const {
    const Pass &First = Passes.front();
    if (First.Leading.size() <= Depth)
      return Passes.take_front();
    return Passes.take_while([&](const Pass &Other) {
      return Other.Leading.size() > Depth &&
             Other.Leading[Depth].Operand == First.Leading[Depth].Operand;
    });
  }

  Outcomes runEach(ArrayRef<Pass> Passes) {
    Outcomes All;
    auto GoesOn = [&] { return All.empty() || !isLate(); };
    while (!Passes.empty() && GoesOn()) {
      ArrayRef<Pass> Alike = sharingNext(Passes);
      Passes = Passes.drop_front(Alike.size());
      std::optional<Outcomes> Shared;
      if (Alike.size() > 1)
        Shared = after([&] { return includeNext(Alike); }, [&] { return run(Alike); });
      if (Shared)
        std::move(Shared->begin(), Shared->end(), std::back_inserter(All));
      for (; !Shared && !Alike.empty() && GoesOn(); Alike = Alike.drop_front())
        All.push_back(finishInFork(Alike.front()));
    }
    return All;
  }

  bool includeNext(ArrayRef<Pass> Alike) {
    LeadingInclude Next = Alike.front().Leading[Depth];
    for (const Pass &Other : Alike)
      Next.FirstInside = std::min(Next.FirstInside, Other.Leading[Depth].FirstInside);
    ++Depth;
    return Clang.include(Next);
  }

  /// Takes a shared step in a fork, so that this process is as it was if the step fails.
  std::optional<Outcomes> after(function_ref<bool()> Step, function_ref<Outcomes()> Rest) {
    auto Work = [&] {
      Clock::time_point Before = Clock::now();
      bool Succeeded = Step();
      Invested += Clock::now() - Before;
      return Succeeded ? Wire::write(Rest()) : "";
    };
    return Wire::read<Outcomes>(expectedToOptional(runInWorker(Work, Options)).value_or(""));
  }

  PassOutcome finish(const Pass &Own) {
    std::variant<PassResult, Sharing> Found = Clang.finish(*Own.Job, Own.Leading, Own.Allowed);
    if (const auto *Less = std::get_if<Sharing>(&Found))
      return {Own.Index, "", *Less};
    return {Own.Index, Keep(Own.Index, std::get<PassResult>(std::move(Found))), {}};
  }

  PassOutcome finishInFork(const Pass &Own) {
    Expected<std::string> Bytes = runInWorker([&] { return Wire::write(finish(Own)); }, Options);
    if (!Bytes && !Bytes.errorIsA<MachineError>())
      return {Own.Index, failedPass(Bytes.takeError()), {}};
    // By itself it needs fewer processes, and less memory.
    return Wire::read<PassOutcome>(expectedToOptional(std::move(Bytes)).value_or(""))
        .value_or(PassOutcome{Own.Index, "", {Own.Allowed.Layers, /*Includes=*/false}});
  }

  /// The passes that are left over must parse the shared includes again.
  bool isLate() const {
    constexpr std::chrono::seconds Slice(10);
    constexpr int LeastGain = 10;
    return Clock::now() - Start > Slice + LeastGain * Invested;
  }

  Session &Clang;
  const ParserOptions &Options;
  function_ref<std::string(size_t, PassResult)> Keep;
  size_t Depth = 0;
  Clock::time_point Start = Clock::now();
  Clock::duration Invested{};
};

} // namespace

std::vector<PassOutcome> runBatch(const PassContext &Context, const ParserOptions &Options,
                                  ArrayRef<const Preamble *> Layers, ArrayRef<Pass> Passes,
                                  function_ref<std::string(size_t, PassResult)> Keep) {
  Session Clang(Context, *Passes.front().Job, Layers);
  return Forker(Clang, Options, Keep).run(Passes);
}

} // namespace hipshift
