// Every change and diagnostic belongs to a rule. A rule is a page in mappings/rules/, whose name is
// the id that users see.
//
// This header only declares the type. Code that names a rule includes RuleIds.h, so that a new rule
// does not rebuild the rest.

#ifndef HIPSHIFT_CORE_RULE_H
#define HIPSHIFT_CORE_RULE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace hipshift {

/// Rules compare as their ids do.
enum class Rule : uint16_t;

/// The id as users see it, such as `wide-shift`.
llvm::StringRef nameOf(Rule Id);
std::optional<Rule> findRule(llvm::StringRef Name);
/// The rule's page, in Markdown.
llvm::StringRef pageOf(Rule Id);

} // namespace hipshift

#endif
