#include "CoherentMemory.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Mappings/Table.h"

using namespace llvm;

namespace hipshift {

bool mayUseCoherentMemory(const RuleContext &Context) {
  if (!Context.Options.OnlyPrograms || !Context.Facts.of<MissingInclude>().empty())
    return true;
  SmallVector<StringRef> Signs;
  readEmbeddedTable("mappings/coherent-memory.tsv", {"word", "why"},
                    [&](Cells Row) { Signs.push_back(Row[0]); });
  return any_of(Context.Code.Sources, [&](const Source &In) {
    return any_of(Signs, [&](StringRef Sign) { return StringRef(In.file().Text).contains(Sign); });
  });
}

} // namespace hipshift
