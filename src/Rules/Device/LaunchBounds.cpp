// Keeps the thread limit of `__launch_bounds__`, and drops the hints on register use, which HIP
// reads differently or not at all.

#include "Rules/Text/MacroText.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr Rule Id = Rule::LaunchBounds;

class BoundsPorter {
public:
  BoundsPorter(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void portBounds(const ScannedFile &Scan, uint32_t Name, TokenRange Inside) {
    SmallVector<TokenRange, 4> Arguments = splitAtCommas(Scan, Inside);
    Span Threads = Scan.span(Arguments.front());
    bool Hidden = hidesHints(Scan, Arguments.front(), 0);
    if (Hidden)
      Out.change(Id, ChangeKind::HipOnly,
                 {Edit::before(Threads, "hipshift::threadLimit("), Edit::after(Threads, ")")})
          .needs("hipshift/launch_bounds.h");
    // HIP's is a macro, which splits template arguments at their commas.
    else if (splitAtCommas(Scan, Arguments.front(), /*KnowsTemplates=*/false).size() > 1)
      Out.change(Id, ChangeKind::Portable, {Edit::before(Threads, "("), Edit::after(Threads, ")")});
    if (Arguments.size() > 1)
      Out.change(Id, ChangeKind::HipOnly,
                 {Edit::remove({Scan.id(), Threads.End, Scan.span(Inside).End})});
    if (Hidden || Arguments.size() > 2 || (Arguments.size() == 2 && Scan.text(Arguments[1]) != "1"))
      Out.warning(Id, Scan.span(Name),
                  "the minimum of blocks per multiprocessor is dropped, since HIP would read it as "
                  "waves per execution unit; results are the same, but speed may differ");
  }

  void dropRegisterLimit(const ScannedFile &Scan, uint32_t Name) {
    Span Whole = Scan.span({Name, Scan.partner(Name + 1) + 1});
    Out.change(Id, ChangeKind::HipOnly, {Edit::remove(withLayout(*Scan.Source, Whole))});
    Out.warning(Id, Scan.span(Name),
                "the limit on NVIDIA's registers is dropped; results are the same, but speed may "
                "differ");
  }

private:
  /// May what looks like one argument expand to several?
  bool hidesHints(const ScannedFile &Scan, TokenRange Argument, unsigned Depth) {
    constexpr unsigned DeepestMacro = 6;
    if (containsAny(Scan, Argument, {"__VA_ARGS__"}))
      return true;
    if (!Scan.isWord(Argument.First) || Depth > DeepestMacro)
      return false;
    if (!Macros)
      Macros.emplace(Context.Code);
    return any_of(Macros->definitionsOf(Scan.text(Argument.First)), [&](MacroText::Definition Own) {
      TokenRange Body = Own.Defined->Body;
      return !Body.empty() &&
             (splitAtCommas(*Own.Scan, Body, /*KnowsTemplates=*/false).size() > 1 ||
              hidesHints(*Own.Scan, Body, Depth + 1));
    });
  }

  const RuleContext &Context;
  Findings &Out;
  std::optional<MacroText> Macros;
};

} // namespace

void portLaunchBounds(const RuleContext &Context, Findings &Out) {
  BoundsPorter Porter(Context, Out);
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.findAny({"__launch_bounds__", "__maxnreg__"})) {
      const ScannedFile &Scan = In.Scan;
      TokenRange Inside{Index + 2, Scan.partner(Index + 1)};
      if (!Scan.inCode(Index) || !Scan.is(Index + 1, "(") || Inside.End == None || Inside.empty() ||
          containsAny(Scan, Inside, {"#"}) || Scan.is(Inside.First, ","))
        continue;
      if (Scan.is(Index, "__launch_bounds__"))
        Porter.portBounds(Scan, Index, Inside);
      else
        Porter.dropRegisterLimit(Scan, Index);
    }
}

} // namespace hipshift
