// Removes the specifiers that nvcc ignores and Clang rejects.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// Removes the Ignored words from the declaration around Where, if that has the word Beside.
static void dropSpecifiers(const ScannedFile &Scan, Span Where, ArrayRef<StringRef> Ignored,
                           StringRef Beside, Findings &Out) {
  TokenRange Whole = declarationAround(Scan, Scan.tokenAt(Where.Begin));
  if (!containsAny(Scan, Whole, {Beside}))
    return;
  for (uint32_t Index = Whole.First; Index < Whole.End; ++Index)
    if (is_contained(Ignored, Scan.text(Index)))
      Out.change(Rule::IgnoredSpecifier, ChangeKind::Portable,
                 {Edit::remove(withLayout(*Scan.Source, Scan.span(Index)))});
}

/// A template keeps the linkage of its first declaration. Without `static`, a plain function in a
/// header would be defined in every file, so it stays an error.
static void dropLateStatic(const ScannedFile &Scan, Span Name, Findings &Out) {
  const uint32_t Token = Scan.tokenAt(Name.Begin);
  const TokenRange Head{declarationAround(Scan, Token).First, Token};
  if (containsAny(Scan, Head, {"template"}))
    for (uint32_t Index = Head.First; Index < Head.End; ++Index)
      if (Scan.is(Index, "static"))
        Out.change(Rule::IgnoredSpecifier, ChangeKind::Portable,
                   {Edit::remove(withLayout(*Scan.Source, Scan.span(Index)))});
}

/// Does the qualifier at Index stand among the specifiers of a pointer, before its star, or among
/// those of an array? If it qualifies a pointer's typedef there, only a hint is lost.
static bool qualifiesPointee(const ScannedFile &Scan, uint32_t Index) {
  uint32_t Before = Index - 1, After = Index + 1;
  while (is_contained({"const", "volatile"}, Scan.text(Before)))
    --Before;
  while (Scan.isWord(After) || Scan.is(After, "::"))
    After = Scan.is(After + 1, "<") && templateClose(Scan, After + 1) != None
                ? templateClose(Scan, After + 1) + 1
                : After + 1;
  const bool IsArray = Scan.is(After, "[") && After > Index + 1;
  After += Scan.is(After, "(");
  return Scan.inCode(Index) &&
         Scan.Tokens[Index].Directive == Scan.Tokens[std::min(After, Scan.size() - 1)].Directive &&
         (IsArray || is_contained({"*", "&"}, Scan.text(After))) &&
         !is_contained({"*", "&", ")", "["}, Scan.text(Before));
}

static void dropRestrictOnPointees(const RuleContext &Context, Findings &Out) {
  std::vector<StringRef> Words{"__restrict__", "__restrict"};
  for (const Source &In : Context.Code.Sources)
    for (const Macro &Defined : In.Scan.Macros)
      if (Defined.Body.size() == 1 && !Defined.TakesArguments &&
          In.Scan.text(Defined.Body.First).starts_with("__restrict") &&
          !is_contained(Words, In.Scan.text(Defined.Name)))
        Words.push_back(In.Scan.text(Defined.Name));
  for (const Source &In : Context.Code.Sources)
    for (const uint32_t Index : In.Scan.findAny(Words))
      if (In.InHipUnit && qualifiesPointee(In.Scan, Index))
        Out.change(Rule::IgnoredSpecifier, ChangeKind::Portable,
                   {Edit::remove(withLayout(In.file(), In.Scan.span(Index)))});
}

void dropIgnoredSpecifiers(const RuleContext &Context, Findings &Out) {
  dropRestrictOnPointees(Context, Out);
  for (const IgnoredSpecifier &Found : Context.Facts.of<IgnoredSpecifier>()) {
    const ScannedFile &Scan = Context.scan(Found.Where.File);
    switch (Found.Use) {
    case SpecifierUse::DeviceOnShared:
      dropSpecifiers(Scan, Found.Where, {"__device__"}, "__shared__", Out);
      break;
    case SpecifierUse::ExternOnShared:
      dropSpecifiers(Scan, Found.Where, {"extern"}, "__shared__", Out);
      break;
    case SpecifierUse::SpacesOnDefaulted:
      dropSpecifiers(Scan, Found.Where, {"__host__", "__device__"}, "default", Out);
      break;
    case SpecifierUse::LateStatic:
      dropLateStatic(Scan, Found.Where, Out);
      break;
    }
  }
}

} // namespace hipshift
