#include "DeadArms.h"
#include "Coverage.h"

using namespace llvm;

namespace hipshift {

static Span chainOf(const RuleContext &Context, const ScannedFile &Scan, uint32_t Arm) {
  if (Arm == None)
    return {};
  Span Where = Scan.span(Scan.Directives[Scan.Arms[Scan.Arms[Arm].First].Directive].Tokens);
  return Context.isShared(Where) ? Where : Span();
}

Span conditionAround(const RuleContext &Context, Span Where) {
  const ScannedFile &Scan = Context.scan(Where.File);
  return chainOf(Context, Scan, Scan.conditionAt(Where.Begin));
}

static bool hasParsedText(const RuleContext &Context, const ScannedFile &Scan, TokenRange Tokens) {
  for (uint32_t Index = Tokens.First; Index < Tokens.End; ++Index)
    if (Context.Covered.wasParsed(Scan.span(Index)))
      return true;
  return false;
}

/// The outermost arm that kept the parse from this place, or from the line that includes its file.
static Span conditionThatSkips(const RuleContext &Context, const ProjectUnit &Unit, Span Where,
                               unsigned IncludesLeft) {
  const ScannedFile &Scan = Context.scan(Where.File);
  if (hasParsedText(Context, Scan, {0, Scan.size()})) {
    uint32_t Skipped = None;
    for (uint32_t Arm = Scan.armAt(Where.Begin);
         Arm != None && !hasParsedText(Context, Scan, Scan.tokensIn(Scan.Arms[Arm].Body));
         Arm = Scan.Arms[Arm].Parent)
      Skipped = Arm;
    return chainOf(Context, Scan, Skipped);
  }
  for (FileId Id : IncludesLeft ? ArrayRef(Unit.Closure) : ArrayRef<FileId>())
    for (auto [Line, Included] : zip(Context.scan(Id).Includes, Context.Code[Id].Included))
      if (Included == Where.File)
        return conditionThatSkips(Context, Unit, Line.Where, IncludesLeft - 1);
  return {};
}

static bool declares(const ScannedFile &Scan, uint32_t Word) {
  if (const Macro *Around = Scan.macroAt(Word))
    return Around->Name == Word;
  return Scan.inCode(Word) && !Scan.functionAt(Word) &&
         (isDeclared(Scan, Word) ||
          is_contained({"class", "enum", "namespace", "struct", "union", "using"},
                       Scan.text(Word - 1)));
}

Span conditionThatHides(const RuleContext &Context, const ProjectUnit &Unit, StringRef Name) {
  constexpr unsigned MostIncludes = 8;
  for (FileId Id : Unit.Closure) {
    const ScannedFile &Scan = Context.scan(Id);
    for (uint32_t Word : Scan.find(Name)) {
      if (Context.Covered.wasParsed(Scan.span(Word)) || !declares(Scan, Word))
        continue;
      if (Span Found = conditionThatSkips(Context, Unit, Scan.span(Word), MostIncludes);
          Found.valid())
        return Found;
    }
  }
  return {};
}

} // namespace hipshift
