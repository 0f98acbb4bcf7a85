#include "hipshift/Core/Rule.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral Names[] = {
#define RULE_ID(Enumerator, Name) Name,
#include "hipshift/Core/RuleIds.def"
#undef RULE_ID
};

StringRef nameOf(Rule Id) { return Names[static_cast<size_t>(Id)]; }

std::optional<Rule> findRule(StringRef Name) {
  const StringLiteral *Found = lower_bound(Names, Name);
  if (Found == std::end(Names) || *Found != Name)
    return std::nullopt;
  return static_cast<Rule>(Found - Names);
}

StringRef pageOf(Rule Id) { return resource(("mappings/rules/" + nameOf(Id) + ".md").str()); }

} // namespace hipshift
