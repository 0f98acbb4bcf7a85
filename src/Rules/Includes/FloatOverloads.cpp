// nvcc includes <math.h>, which makes the float overloads of the maths library global. HIP includes
// only <cmath>, so that in host code `sqrt(2.0f)` silently becomes a double.

#include "Rules/Text/Sight.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral MathHeader = "math.h";

static bool isInMathHeader(StringRef Name) {
  const ImpliedRow *Row = findImplied(Name);
  return Row && Row->Header == MathHeader;
}

/// `sqrtf` has no overloads, but `erf` and `modf` have.
static bool isOverloaded(StringRef Name) {
  return isInMathHeader(Name) && !(Name.ends_with("f") && isInMathHeader(Name.drop_back()));
}

/// The include is right whatever the arguments are, so one call without types is reason enough.
static void includeForUntypedCalls(const RuleContext &Context, Findings &Out) {
  DenseSet<FileId> MayLack;
  for (const ProjectUnit &Unit : Context.Code.Units)
    if (Unit.Lang == Language::Hip && !Unit.ExternalHeaders.count(MathHeader))
      MayLack.insert_range(Unit.Closure);
  for (const Source &In : Context.Code.Sources) {
    if (!isCudaCode(In) || (In.InHipUnit && !MayLack.contains(In.id())))
      continue;
    const ScannedFile &Scan = In.Scan;
    for (uint32_t Word : Scan.findWords(isOverloaded))
      if (Scan.is(Word + 1, "(") && Scan.inCode(Word) && !globalName(Scan, Word).empty() &&
          !isDeclared(Scan, Word) && Context.isUntyped(Scan.span(Word)) &&
          !isInDeviceFunction(Scan, Word))
        requireHeader(Out, Rule::ImpliedInclude, Scan.span(Word), MathHeader);
  }
}

void restoreFloatOverloads(const RuleContext &Context, Findings &Out) {
  for (const WidenedCall &Call : Context.Facts.of<WidenedCall>())
    if (isInMathHeader(Call.Name))
      requireHeader(Out, Rule::ImpliedInclude, Call.Where, MathHeader);
  includeForUntypedCalls(Context, Out);
}

} // namespace hipshift
