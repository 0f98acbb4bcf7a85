// Before ROCm 7, every runtime call that succeeds clears the last error.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// Such checks tend to repeat through a file, so each file gets one warning, with a note for each
/// later check.
void reportLateLaunchChecks(const RuleContext &Context, Findings &Out) {
  if (Context.Options.Rocm >= VersionTuple(7))
    return;
  std::map<FileId, std::map<Span, Span>> CallsBeforeChecks;
  for (const LateLaunchCheck &Check : Context.Facts.of<LateLaunchCheck>())
    if (Context.isShared(Check.Where))
      CallsBeforeChecks[Check.Where.File].emplace(Check.Where, Check.Between);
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
