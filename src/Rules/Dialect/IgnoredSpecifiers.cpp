// Removes the specifiers that nvcc ignores and Clang rejects.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// Removes the Ignored words from the declaration around Where, if that has the word Beside.
static void dropSpecifiers(const ScannedFile &Scan, Span Where, ArrayRef<StringRef> Ignored,
                           StringRef Beside, Findings &Out) {
  TokenRange Whole = declarationAround(Scan, Scan.tokenAt(Where.Begin));
  if (!containsAny(Scan, Whole, {Beside}))
    return;
  for (uint32_t Index = Whole.First; Index < Whole.End; ++Index)
    if (is_contained(Ignored, Scan.text(Index)))
      Out.change(Rule::IgnoredSpecifier, ChangeKind::Portable,
                 {Edit::remove(withLayout(*Scan.Source, Scan.span(Index)))});
}

void dropIgnoredSpecifiers(const RuleContext &Context, Findings &Out) {
  for (const IgnoredSpecifier &Found : Context.Facts.of<IgnoredSpecifier>()) {
    const ScannedFile &Scan = Context.scan(Found.Where.File);
    switch (Found.Use) {
    case SpecifierUse::DeviceOnShared:
      dropSpecifiers(Scan, Found.Where, {"__device__"}, "__shared__", Out);
      break;
    case SpecifierUse::ExternOnShared:
      dropSpecifiers(Scan, Found.Where, {"extern"}, "__shared__", Out);
      break;
    case SpecifierUse::SpacesOnDefaulted:
      dropSpecifiers(Scan, Found.Where, {"__host__", "__device__"}, "default", Out);
      break;
    }
  }
}

} // namespace hipshift
