// Some of HIP's comparisons of half, half2 and bfloat162 give other answers than CUDA's. A support
// header brings in operators that win over HIP's, and that change nothing for any other type.

#include "Rules/Text/Sight.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral ForScalars = "hipshift/half_comparisons.h";
constexpr StringLiteral ForPairs = "hipshift/pair_comparisons.h";

/// Includes Header wherever one of the operators is used without types, in sight of such a type.
static void includeForUntyped(const RuleContext &Context, NameGroup Types,
                              ArrayRef<StringRef> Operators, StringRef Header, Findings &Out) {
  DenseSet<FileId> Seeing = filesThatSee(Context.Code, [&](const Source &In) {
    return any_of(Context.namesIn(In.id()), [&](const NameUse &Use) {
      return Use.Row->Kind == NameKind::Type && isIn(Types, Use.Row->Target) &&
             In.Visible.contains(Use.Row->Owner) && Context.isShared(Use.span());
    });
  });
  for (const Source &In : Context.Code.Sources) {
    if (!Seeing.contains(In.id()) || !isCudaCode(In))
      continue;
    const ScannedFile &Scan = In.Scan;
    for (uint32_t Index = 0; Index < Scan.size(); ++Index) {
      if (!is_contained(Operators, Scan.text(Index)) || !Scan.inCode(Index))
        continue;
      if (uint32_t Close = templateClose(Scan, Index); Close != None && !Scan.isWord(Close + 1))
        Index = Close;
      else if ((Scan.macroAt(Index) || Scan.functionAt(Index)) &&
               Context.isUntyped(Scan.span(Index)))
        requireHeader(Out, Rule::DisplacedOperator, Scan.span(Index), Header);
    }
  }
}

void restoreHalfComparisons(const RuleContext &Context, Findings &Out) {
  for (const HalfComparison &Use : Context.Facts.of<HalfComparison>())
    requireHeader(Out, Rule::DisplacedOperator, Use.Where, Use.OfPairs ? ForPairs : ForScalars);
  includeForUntyped(Context, NameGroup::HalfScalar, {"<=", ">="}, ForScalars, Out);
  includeForUntyped(Context, NameGroup::HalfPair, {"!=", "<", "<=", ">", ">="}, ForPairs, Out);
}

} // namespace hipshift
