#include "hipshift/Mappings/Architectures.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

/// `gfx1100` is 11.0, `gfx942` is 9.4, and `gfx10-3-generic` is 10.3.
static void readVersion(Architecture &Into) {
  const StringRef Digits = Into.Name.drop_front(StringRef("gfx").size());
  const bool Generic = Digits.contains('-');
  const StringRef Major =
      Generic ? Digits.split('-').first : Digits.take_front(Digits.size() > 3 ? 2 : 1);
  to_integer(Major, Into.Major, 10);
  to_integer(Digits.drop_front(Major.size() + Generic).take_front(), Into.Minor, 10);
}

std::vector<Architecture> findArchitectures(ArrayRef<std::string> Names) {
  std::vector<Architecture> Found;
  for (StringRef Name : Names) {
    Architecture Each{Name.split(':').first, {}};
    // The rows are sorted, so of those that fit, the longest comes last.
    readEmbeddedTable(
        "mappings/architectures.tsv",
        {"name", "family", "shared-bytes", "textures", "linear-filter", "local-bytes", "graphics"},
        [&](Cells Row) {
          StringRef Pattern = Row[0];
          if (Pattern.consume_back("*") ? !Each.Name.starts_with(Pattern) : Each.Name != Pattern)
            return;
          Each.Family = Row[1];
          to_integer(Row[2], Each.SharedBytes);
          Each.HasTextures = Row[3] == "yes";
          Each.FiltersLinearly = Row[4] == "yes";
          to_integer(Row[5], Each.LocalBytes);
          Each.HasGraphics = Row[6] == "yes";
        });
    if (Each.SharedBytes == 0)
      continue;
    readVersion(Each);
    Found.push_back(Each);
  }
  return Found;
}

} // namespace hipshift
