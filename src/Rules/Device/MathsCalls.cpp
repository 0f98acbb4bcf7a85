// Gives calls of min, max and the maths library the overloads that they have under nvcc.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

static void qualify(Span Where, StringRef Name, Findings &Out) {
  Out.change(Rule::MinMax, ChangeKind::Portable, {Edit::replace(Where, "hipshift::" + Name)})
      .needs("hipshift/minmax.h");
}

/// A fact with no name is a subscript that is no integer, and stands for the calls in it.
void portMinMax(const RuleContext &Context, Findings &Out) {
  for (const Fact &Call : Context.Facts.of(FactKind::MinMaxCall)) {
    if (!Call.Name.empty()) {
      qualify(Call.Where, Call.Name, Out);
      continue;
    }
    const ScannedFile &Scan = Context.scan(Call.Where.File);
    TokenRange Subscript = Scan.tokensIn(Call.Where);
    for (uint32_t Index = Subscript.First; Index < Subscript.End; ++Index)
      if (is_contained({"min", "max"}, Scan.text(Index)) && Scan.is(Index + 1, "(") &&
          !is_contained({".", "->", "::"}, Scan.text(Index - 1)))
        qualify(Scan.span(Index), Scan.text(Index), Out);
  }
}

/// nvcc includes <math.h>, which makes the float overloads global. HIP includes only <cmath>.
void restoreFloatOverloads(const RuleContext &Context, Findings &Out) {
  for (const Fact &Call : Context.Facts.of(FactKind::WidenedCall))
    if (const ImpliedRow *Row = findImplied(Call.Name); Row && Row->Header == "math.h")
      requireHeader(Out, Rule::ImpliedInclude, Call.Where, Row->Header);
}

} // namespace hipshift
