// With a toolkit at hand, a header or name that is in no table is known to be CUDA's, also where no
// parse can tell. This runs after every edit is decided, so it changes none.

#include "NameFinder.h"
#include "Rules/Engine/Coverage.h"
#include "Rules/Engine/Stages.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Project/Toolkit.h"

using namespace llvm;

namespace hipshift {

/// It takes the place of a doubt that was raised there, but not of an error.
static void report(Rule Id, Span Where, const Twine &Message, Findings &Out) {
  erase_if(Out.Diagnostics, [&](const Diagnostic &Said) {
    return Said.Where == Where && Said.Level == Severity::Warning &&
           (Said.Id == Rule::Unchecked || Said.Id == Rule::UnknownName);
  });
  if (none_of(Out.Diagnostics, [&](const Diagnostic &Said) {
        return Said.Where == Where && Said.Level == Severity::Error;
      }))
    Out.error(Id, Where, Message);
}

static void reportHeaders(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources)
    for (auto [Line, Own] : zip(In.Scan.Includes, In.Included))
      if (Own == NoFile && Context.Options.Cuda->Headers.contains(Line.Name) &&
          !Context.Tables.findHeader(Line.Name) && Context.isShared(Line.Where))
        report(Rule::UnsupportedHeader, Line.Where,
               "'" + Line.Name +
                   "' is a header of the CUDA Toolkit, and is in no table; port what it is used "
                   "for by hand",
               Out);
}

static void reportNames(const RuleContext &Context, Findings &Out) {
  const StringMap<std::string> &Declared = Context.Options.Cuda->Names;
  auto IsUnknown = [&](StringRef Name) {
    return Declared.contains(Name) && looksLikeCuda(Name) && !Name.starts_with("__") &&
           !findGuard(Name) && !Context.Tables.mentions(Name) && !Context.Tables.findPrefix(Name) &&
           !Context.Tables.findIncludeGuard(Name);
  };
  // In the other files, Clang has said whether each name is declared.
  std::set<FileId> Incomplete;
  for (const MissingInclude &Missing : Context.Facts.of<MissingInclude>())
    for (FileId Id : Context.Code.findUnit(Missing.Unit)->Closure)
      Incomplete.insert(Id);
  StringSet<> Own;
  std::vector<Span> Uses;
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.findWords(IsUnknown)) {
      const ScannedFile &Scan = In.Scan;
      Span Where = Scan.span(Index);
      if (isDeclared(Scan, Index) || (Scan.macroAt(Index) && Scan.macroAt(Index)->Name == Index))
        Own.insert(Scan.text(Index));
      else if (Scan.inCode(Index) && !is_contained({".", "->"}, Scan.text(Index - 1)) &&
               Context.isShared(Where) &&
               (Incomplete.count(In.id()) || !Context.Covered.wasParsed(Where)))
        Uses.push_back(Where);
    }
  // Each name is reported once, at a use that is compiled if it has one.
  llvm::sort(Uses, [&](Span A, Span B) {
    return std::pair(!Context.isCompiled(A), A) < std::pair(!Context.isCompiled(B), B);
  });
  for (Span Where : Uses)
    if (StringRef Name = Context.Files.text(Where); Own.insert(Name).second)
      report(Rule::UnknownName, Where,
             "'" + Name + "' is declared in the CUDA Toolkit's '" + Declared.at(Name) +
                 "' but is in no table; port it by hand, or give it a row with --mappings",
             Out);
}

void reportToolkitNames(const RuleContext &Context, Findings &Out) {
  if (!Context.Options.Cuda)
    return;
  reportHeaders(Context, Out);
  reportNames(Context, Out);
}

} // namespace hipshift
