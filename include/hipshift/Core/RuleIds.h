// The enumeration of rules, which the build generates from the names in mappings/rules/.

#ifndef HIPSHIFT_CORE_RULEIDS_H
#define HIPSHIFT_CORE_RULEIDS_H

#include "hipshift/Core/Rule.h"

namespace hipshift {

enum class Rule : uint16_t {
#define RULE_ID(Enumerator, Name) Enumerator,
#include "hipshift/Core/RuleIds.def"
#undef RULE_ID
};

} // namespace hipshift

#endif
