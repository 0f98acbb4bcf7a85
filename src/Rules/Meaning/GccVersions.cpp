// Under nvcc `__GNUC__` is the host compiler's version. Clang always says 4, so a test for a later
// g++ would take another arm.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// Can this use tell 4.2 from every g++ that nvcc accepts?
static bool asksForLaterVersion(const ScannedFile &Scan, uint32_t Use) {
  constexpr unsigned ClangsAnswer = 4;
  const StringRef Operator = Scan.text(Scan.next(Use));
  unsigned Version = 0;
  if (!is_contained({"<", "<=", ">", ">=", "==", "!="}, Operator) ||
      Scan.text(Use + 2).getAsInteger(10, Version))
    return is_contained({"*", "<<"}, Operator) ||
           is_contained({"<", "<=", ">", ">="}, Scan.text(Use - 1)) ||
           is_contained({"<", "<=", ">", ">="}, Operator);
  return Version > ClangsAnswer || (Version == ClangsAnswer && Operator != ">=" && Operator != "<");
}

void portGccVersions(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources) {
    // A file that knows Clang has an arm for it.
    if (!In.InHipUnit || In.Scan.mentions({"__clang__", "__clang_major__"}))
      continue;
    for (const uint32_t Use : In.Scan.find("__GNUC__"))
      if (asksForLaterVersion(In.Scan, Use) && In.Scan.Tokens[Use].Directive != None)
        Out.change(Rule::GccVersion, ChangeKind::Portable,
                   {Edit::replace(In.Scan.span(Use), "HIPSHIFT_GNUC")})
            .needs("hipshift/gcc_version.h");
  }
}

} // namespace hipshift
