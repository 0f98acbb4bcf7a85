// Gives calls of min, max and the maths library the overloads that they have under nvcc.

#include "Rule.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

void portMinMax(const RuleContext &Context, Findings &Out) {
  for (const Fact &Call : Context.Facts.of(FactKind::MinMaxCall))
    Out.change("min-max", ChangeKind::Portable,
               {Edit::replace(Call.Where, "hipshift::" + Call.Name)})
        .needs("hipshift/minmax.h");
}

/// nvcc includes <math.h>, which makes the float overloads global. HIP includes only <cmath>.
void restoreFloatOverloads(const RuleContext &Context, Findings &Out) {
  for (const Fact &Call : Context.Facts.of(FactKind::WidenedCall))
    if (const ImpliedRow *Row = findImplied(Call.Name); Row && Row->Header == "math.h")
      Out.change("implied-include", ChangeKind::Portable,
                 {Edit::insert(Call.Where.File, Call.Where.Begin, "")})
          .needs(Row->Header);
}

} // namespace hipshift
