// nvcc returns from a function that has no `return`. Clang takes its end for unreachable, and
// deletes the code that leads there.

#include "Rule.h"

using namespace llvm;

namespace hipshift {

/// On a line of its own if the bracket has one, indented like the function's first statement.
static Edit returnBefore(const ScannedFile &Scan, Span Bracket) {
  StringRef Text = Scan.Source->Text;
  uint32_t Index = Scan.tokenAt(Bracket.Begin);
  uint32_t Line = lineStart(Text, Bracket.Begin);
  if (!Text.slice(Line, Bracket.Begin).trim().empty() || Scan.macroAt(Index) ||
      Scan.partner(Index) == None)
    return Edit::insert(Bracket.File, Bracket.Begin, "return {}; ");
  uint32_t First = Scan.Tokens[Scan.next(Scan.partner(Index))].Begin;
  StringRef Indent =
      Text.substr(lineStart(Text, First)).take_while([](char C) { return C == ' ' || C == '\t'; });
  return Edit::insert(Bracket.File, Line, Indent + "return {};" + Scan.Source->lineEnd());
}

void addMissingReturns(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::MissingReturn)) {
    if (Context.Code.findUnit(Each.Unit)->Lang != Language::Hip)
      continue;
    if (Each.Detail == "value" && !Context.Code[Each.Where.File].InCUnit)
      Out.change("missing-return", ChangeKind::Portable,
                 {returnBefore(Context.scan(Each.Where.File), Each.Where)});
    else
      Out.warning("missing-return", Each.Where,
                  "this function can end without a return, and Clang deletes the code that leads "
                  "here; return a value if that can happen");
  }
}

} // namespace hipshift
