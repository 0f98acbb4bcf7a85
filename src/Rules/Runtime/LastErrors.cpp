// Before ROCm 7, every runtime call that succeeds clears the last error. The port keeps such an
// error itself, and every read of the last error then looks there too.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral Header = "hipshift/last_error.h";

static std::string supportName(const Source &In, const Twine &Function) {
  return ((In.InCUnit ? "hipshift_" : "hipshift::") + Function).str();
}

static SmallVector<Edit> keep(const RuleContext &Context, const ClearedError &Lost) {
  const Source &In = Context.Code[Lost.Where.File];
  if (!Lost.OfLaunch)
    return {Edit::before(Lost.Where, supportName(In, "keepError(")), Edit::after(Lost.Where, ")")};
  // `hipLaunchKernelGGL` is a statement.
  if (Context.Options.LaunchByMacro)
    return {Edit::before(Lost.Where, "({ "),
            Edit::after(Lost.Where, "; }), " + supportName(In, "keepLastError()"))};
  return {Edit::after(Lost.Where, ", " + supportName(In, "keepLastError()"))};
}

void keepLastErrors(const RuleContext &Context, Findings &Out) {
  if (Context.Options.Rocm >= VersionTuple(7))
    return;
  bool KeepsAny = false;
  for (const ClearedError &Lost : Context.Facts.of<ClearedError>())
    if (Context.isShared(Lost.Where)) {
      Out.change(Rule::LastError, ChangeKind::Portable, keep(Context, Lost)).needs(Header);
      KeepsAny = true;
    }
  for (const NameUse &Use : Context.Names) {
    StringRef Read = Use.Row->Target;
    if (KeepsAny && isIn(NameGroup::LastErrorRead, Read) && Read.consume_front("hip"))
      Out.change(Rule::LastError, ChangeKind::Portable,
                 {Edit::replace(Use.span(), supportName(*Use.In, Twine(toLower(Read.front())) +
                                                                     Read.drop_front()))})
          .needs(Header);
  }
}

} // namespace hipshift
