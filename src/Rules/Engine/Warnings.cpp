// Switches off the warnings that only the port raises, so that a build with -Werror still passes
// and a quiet one stays quiet.

#include "Rule.h"
#include "hipshift/Core/Facts/Errors.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

static void quiet(const CompilerWarning &Warning, const UnitVariant &Unit, Findings &Out) {
  const auto *Row =
      find_if(toleratedWarnings(), [&](const WarningRow &W) { return W.Name == Warning.Flag; });
  bool Listed = Row != toleratedWarnings().end();
  // The project's own deprecations are for it to see.
  if (Warning.Flag == "deprecated-declarations" && !Warning.NamesHip)
    Listed = false;
  // A build with -Werror had no warnings, so any that Clang raises are new.
  bool Stops =
      Unit.Flags.WarningsAreErrors || is_contained(Unit.Flags.Warnings, "-Werror=" + Warning.Flag);
  if (Unit.Lang == Language::Hip && (Listed || Stops) && Warning.Flag != "#warnings")
    Out.HipFlags.insert("-Wno-" + Warning.Flag);
  else if (Listed && Row->OnHost)
    Out.HostFlags.insert("-Wno-" + Warning.Flag);
}

void quietWarnings(const RuleContext &Context, Findings &Out) {
  for (const CompilerWarning &Warning : Context.Facts.of<CompilerWarning>())
    if (const UnitVariant &Unit = Context.Code.variantOf(Warning);
        Unit.Built || !Unit.Settings.empty())
      quiet(Warning, Unit, Out);
  // hipError_t is nodiscard, and which flag reports that depends on the compiler's version.
  if (Out.HipFlags.count("-Wno-unused-value") || Out.HipFlags.count("-Wno-unused-result") ||
      (Context.Now == Stage::Lexical && !Context.Names.empty()))
    Out.HipFlags.insert({"-Wno-unused-result", "-Wno-unused-value"});
  for (const NameUse &Use : Context.Names)
    if (Use.In->InHostUnit && Use.Row->Kind == NameKind::Function && Context.isShared(Use.span()) &&
        is_contained({";", "{", "}", ")", "else", ":"},
                     Use.scan().text(Use.scan().previous(Use.Tokens.First))))
      Out.HostFlags.insert("-Wno-unused-result");
  // A loop that cannot be unrolled is reported only when code is generated.
  for (const Source &In : Context.Code.Sources)
    for (const Directive &Line : In.Scan.Directives)
      if (Line.Kind == DirectiveKind::Pragma && In.InHipUnit && In.InBuiltUnit &&
          In.Scan.is(Line.operands().First, "unroll"))
        Out.HipFlags.insert("-Wno-pass-failed");
}

} // namespace hipshift
