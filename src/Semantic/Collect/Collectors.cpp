#include "Collectors.h"

namespace hipshift {

#define COLLECTOR(Name) void Name(Parse &Unit);
#include "Collectors.def"
#undef COLLECTOR

void collectFromAst(Parse &Unit) {
#define COLLECTOR(Name) Name(Unit);
#include "Collectors.def"
#undef COLLECTOR
}

} // namespace hipshift
