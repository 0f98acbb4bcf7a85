// With a default stream for each thread, HIP lacks the C++ forms of some calls.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"

using namespace llvm;

namespace hipshift {

static bool hasPerThreadStreams(const Project &Code) {
  const auto Asks = [](StringRef Define) { return Define.contains("PER_THREAD_DEFAULT_STREAM"); };
  return any_of(Code.Units, [&](const ProjectUnit &Unit) {
    return any_of(Unit.Variants,
                  [&](const UnitVariant &Way) { return any_of(Way.Flags.Defines, Asks); });
  });
}

void portPerThreadStreams(const RuleContext &Context, Findings &Out) {
  if (!hasPerThreadStreams(Context.Code))
    return;
  for (const NameUse &Use : Context.Names)
    if (isIn(NameGroup::PerThreadOverloaded, Use.Row->Target))
      requireHeader(Out, Rule::ApiName, Use.span(), "hipshift/per_thread.h");
}

} // namespace hipshift
