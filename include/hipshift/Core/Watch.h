// The names that rules have questions about, as the draft spells them. A parse answers with the
// facts of Core/Facts/Names.h, and only for these, because facts about every name would be too
// many.

#ifndef HIPSHIFT_CORE_WATCH_H
#define HIPSHIFT_CORE_WATCH_H

#include <set>
#include <string>

namespace hipshift {

struct Watch {
  std::set<std::string, std::less<>> Names;   ///< For OwnName and ToolkitName.
  std::set<std::string, std::less<>> Callees; ///< For ArgumentTypes.
  std::set<std::string, std::less<>> Members; ///< For MemberAccess.
};

} // namespace hipshift

#endif
