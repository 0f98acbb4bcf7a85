// Facts about whose a name is, and what it is applied to. Core/Watch.h says which names are
// watched.

#ifndef HIPSHIFT_CORE_FACTS_NAMES_H
#define HIPSHIFT_CORE_FACTS_NAMES_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// This watched name resolves to a declaration of the project's, or is one.
struct OwnName : Fact {
  std::string Name;
  bool Global = false; ///< The declaration is at global scope.
  HIPSHIFT_MEMBERS(Name, Global)
};

/// This watched name resolves to a declaration of HIP's.
struct ToolkitName : Fact {
  std::string Name;
  HIPSHIFT_MEMBERS(Name)
};

struct UndeclaredName : Fact {
  std::string Name;
  std::optional<std::string> Scope; ///< The class or namespace that lacks it.
  HIPSHIFT_MEMBERS(Name, Scope)
};

/// Host code calls this function, of which only the device's overloads are declared.
struct DeviceOnlyName : Fact {
  std::string Name;
  HIPSHIFT_MEMBERS(Name)
};

/// This is the name in a call of a watched function.
struct ArgumentTypes : Fact {
  std::string Callee;
  /// Canonical, for the conditions of recipes to test. Empty for one that depends on a template.
  std::vector<std::string> Types;
  HIPSHIFT_MEMBERS(Callee, Types)
};

/// This is the name of a watched member.
struct MemberAccess : Fact {
  std::string Member;
  std::optional<std::string> Record; ///< Absent if the record is the project's.
  Span Whole;                        ///< With the object before it.
  HIPSHIFT_MEMBERS(Member, Record, Whole)
};

/// A header that CUDA's do not include declares this global name as something else.
struct TakenName : Fact {
  bool BothTypedefs = false;
  bool ByHip = false; ///< The header is HIP's own, not the system's.
  HIPSHIFT_MEMBERS(BothTypedefs, ByHip)
};

/// The name that starts here means a global of the project's, and under `using namespace std` is
/// ambiguous with something that HIP's headers bring in.
struct AmbiguousGlobal : Fact {};

/// This case label repeats the value of another.
struct DuplicateCase : Fact {
  Span Earlier;
  HIPSHIFT_MEMBERS(Earlier)
};

} // namespace hipshift

#endif
