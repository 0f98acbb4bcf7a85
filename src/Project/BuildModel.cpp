#include "hipshift/Project/BuildModel.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;

namespace hipshift {

static auto meaningOf(const Unit &Source) {
  const CompileFlags &Flags = Source.Flags;
  return std::tuple(Source.File, Source.Lang, Flags.IncludeFolders, Flags.ForcedIncludes,
                    Flags.Defines, Flags.Standard);
}

void addOptionalUnits(StringRef Setting, ArrayRef<Unit> Default, std::vector<Unit> Units,
                      BuildModel &Model) {
  if (none_of(Units, [](const Unit &Source) { return Source.Lang == Language::Hip; }))
    return;
  std::set<decltype(meaningOf(Unit()))> Known;
  for (const Unit &Source : Default)
    Known.insert(meaningOf(Source));
  for (Unit &Source : Units) {
    if (!Known.insert(meaningOf(Source)).second)
      continue;
    Source.Setting = Setting;
    Source.Flags.FoldersAreKnown = false;
    Model.OptionalUnits.push_back(std::move(Source));
  }
}

} // namespace hipshift
