#include "Collectors.h"
#include "hipshift/Core/TimeTrace.h"

namespace hipshift {

#define COLLECTOR(Name) void Name(CollectContext &Unit);
#include "Rules.def"

void collectFromAst(CollectContext &Unit) {
  llvm::TimeTraceScope All("Collectors");
#define COLLECTOR(Name)                                                                            \
  {                                                                                                \
    llvm::TimeTraceScope Traced(#Name);                                                            \
    Name(Unit);                                                                                    \
  }
#include "Rules.def"
}

} // namespace hipshift
