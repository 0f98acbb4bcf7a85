// Before ROCm 7, every runtime call that succeeds clears the last error.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// A file has one habit, so its first such check stands for the rest.
void reportLateLaunchChecks(const RuleContext &Context, Findings &Out) {
  if (Context.Options.Rocm >= VersionTuple(7))
    return;
  std::map<FileId, std::map<Span, Span>> CallsBeforeChecks;
  for (const Fact &Each : Context.Facts.of(FactKind::LateLaunchCheck))
    if (Context.isShared(Each.Where) && !Each.Related.empty())
      CallsBeforeChecks[Each.Where.File].emplace(Each.Where, Each.Related.front());
  for (const auto &[Id, Checks] : CallsBeforeChecks) {
    Diagnostic &Made = Out.warning(Rule::LastError, Checks.begin()->first,
                                   "before ROCm 7 this check misses a launch that failed, because "
                                   "a later call clears the error; "
                                   "check right after the launch, or pass --rocm-version 7");
    Made.note(Checks.begin()->second, "this call clears it");
    for (const auto &Later : drop_begin(Checks))
      Made.note(Later.first, "this check has the same fault");
  }
}

} // namespace hipshift
