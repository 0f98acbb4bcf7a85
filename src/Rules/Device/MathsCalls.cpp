// Gives calls of min, max and the maths library the overloads that they have under nvcc.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

static void qualify(Span Where, StringRef Name, Findings &Out) {
  Out.change(Rule::MinMax, ChangeKind::Portable, {Edit::replace(Where, "hipshift::" + Name)})
      .needs("hipshift/minmax.h");
}

void portMinMax(const RuleContext &Context, Findings &Out) {
  for (const MinMaxCall &Call : Context.Facts.of<MinMaxCall>())
    qualify(Call.Where, Call.Name, Out);
  for (const RealSubscript &Rejected : Context.Facts.of<RealSubscript>()) {
    const ScannedFile &Scan = Context.scan(Rejected.Where.File);
    TokenRange Subscript = Scan.tokensIn(Rejected.Where);
    for (uint32_t Index = Subscript.First; Index < Subscript.End; ++Index)
      if (is_contained({"min", "max"}, Scan.text(Index)) && Scan.is(Index + 1, "(") &&
          !is_contained({".", "->", "::"}, Scan.text(Index - 1)))
        qualify(Scan.span(Index), Scan.text(Index), Out);
  }
}

/// nvcc includes <math.h>, which makes the float overloads global. HIP includes only <cmath>.
void restoreFloatOverloads(const RuleContext &Context, Findings &Out) {
  for (const WidenedCall &Call : Context.Facts.of<WidenedCall>())
    if (const ImpliedRow *Row = findImplied(Call.Name); Row && Row->Header == "math.h")
      requireHeader(Out, Rule::ImpliedInclude, Call.Where, Row->Header);
}

} // namespace hipshift
