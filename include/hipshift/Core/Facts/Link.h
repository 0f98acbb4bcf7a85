// Facts about the symbols that units define and need.

#ifndef HIPSHIFT_CORE_FACTS_LINK_H
#define HIPSHIFT_CORE_FACTS_LINK_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// A SharedFunction is for both the host and the device.
HIPSHIFT_ENUM(SymbolKind, Host, Kernel, DeviceFunction, SharedFunction, DeviceVariable)

struct SymbolFact : LatestParseFact {
  std::string Name; ///< The same in every unit, and different for each overload.
  SymbolKind Kind = SymbolKind::Host;
};

/// The unit defines this symbol for other units.
struct SymbolDefined : SymbolFact {
  bool Strong = false; ///< No other unit may define it too.
  HIPSHIFT_MEMBERS(Name, Kind, Strong)
};

/// Whenever the unit is linked; only if code that cannot be seen reaches the use; or if another
/// unit calls a device function of this one.
HIPSHIFT_ENUM(NeedCondition, Always, Perhaps, IfCalled)

/// The symbol is used here, and another unit must define it.
struct SymbolNeeded : SymbolFact {
  Span Declared;         ///< The name in its declaration.
  Span DeclarationStart; ///< The first token of that.
  NeedCondition When = NeedCondition::Always;
  std::string Caller; ///< For IfCalled, that device function.
  HIPSHIFT_MEMBERS(Name, Kind, Declared, DeclarationStart, When, Caller)
};

/// The definition of a file-static device variable ends here, and device code uses the variable
/// before host code does.
struct LateHostUse : LatestParseFact {
  std::string Name;
  bool InUnnamedNamespace = false;
  HIPSHIFT_MEMBERS(Name, InUnnamedNamespace)
};

} // namespace hipshift

#endif
