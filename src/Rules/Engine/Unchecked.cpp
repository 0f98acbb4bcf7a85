// Counts the code that no parse has checked, so that the summary can say so.

#include "Coverage.h"
#include "Rules/Text/Sight.h"
#include "Stages.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"

using namespace llvm;

namespace hipshift {

/// The places at which a type could call for an edit or a diagnostic that tokens cannot give:
/// device functions, calls of min and max that stay, names whose recipe asks for a type, and 16-bit
/// types.
static std::vector<Span> placesThatNeedTypes(const RuleContext &Context, const Source &In,
                                             const std::set<Span> &Edited) {
  const ScannedFile &Scan = In.Scan;
  std::vector<Span> Places;
  for (uint32_t Word : Scan.findAny({"__device__", "__global__"}))
    if (!Scan.macroAt(Word))
      Places.push_back(Scan.span(Word));
  for (uint32_t Word : Scan.findAny(namesIn(NameGroup::MinMax)))
    if (TokenRange Callee = globalName(Scan, Word);
        !Callee.empty() && Scan.is(Word + 1, "(") && !Edited.count(Scan.span(Callee)))
      Places.push_back(Scan.span(Word));
  for (const NameUse &Use : Context.namesIn(In.id()))
    if (Use.Row->Recipe.contains('~') || isIn(NameGroup::HalfScalar, Use.Row->Target) ||
        isIn(NameGroup::HalfPair, Use.Row->Target))
      Places.push_back(Use.span());
  return Places;
}

void countUnchecked(const RuleContext &Context, RuleResult &Result) {
  std::set<Span> Arms, Edited;
  for (const Change &Made : Result.Found.Changes) {
    Span Where = Made.Edits.front().Where;
    const Source *In = Context.Code.find(Where.File);
    if (Made.Id == Rule::MinMax)
      Edited.insert(Where);
    if (uint32_t Arm = In ? In->Scan.conditionAt(Where.Begin) : None;
        Arm != None && !Context.Covered.wasParsed(Where))
      Arms.insert(In->Scan.Arms[Arm].Body);
  }
  Result.UncheckedArms = Arms.size();

  std::set<Span> Untyped;
  for (const Source &In : Context.Code.Sources) {
    // A unit that was not parsed is counted as a whole.
    if (!isCudaCode(In) || !In.InBuiltUnit ||
        (In.InHipUnit && !Context.Covered.wasParsed({In.id()})))
      continue;
    for (Span Where : placesThatNeedTypes(Context, In, Edited))
      if (Span Around = Context.Covered.types().untypedAround(Where);
          Around.valid() && !Arms.count(Around) && Context.isShared(Where) &&
          Context.Covered.mayBeCompiled(In, Where.Begin))
        Untyped.insert(Around);
  }
  Result.UntypedPlaces = Untyped.size();
}

} // namespace hipshift
