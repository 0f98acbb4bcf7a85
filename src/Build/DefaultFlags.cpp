#include "hipshift/Build/DefaultFlags.h"
#include "Tables.h"

using namespace llvm;

namespace hipshift {

std::vector<std::string> defaultHipFlags() {
  std::vector<std::string> Flags;
  readEmbeddedTable("mappings/build/default-flags.tsv", {"flag", "side", "why"}, [&](Cells Row) {
    if (Row[1] == "device")
      Flags.emplace_back("-Xarch_device");
    for (StringRef Word : wordsOf(Row[0]))
      Flags.push_back(Word.str());
  });
  return Flags;
}

std::vector<std::string> standaloneHipFlags() {
  std::vector<std::string> Flags = defaultHipFlags();
  Flags.insert(Flags.end(), {"-Xarch_device", "-O3"});
  return Flags;
}

} // namespace hipshift
