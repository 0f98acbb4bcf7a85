#include "Collectors.h"

namespace hipshift {

#define COLLECTOR(Name) void Name(CollectContext &Unit);
#include "Rules.def"

void collectFromAst(CollectContext &Unit) {
#define COLLECTOR(Name) Name(Unit);
#include "Rules.def"
}

} // namespace hipshift
