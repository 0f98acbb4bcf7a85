#include "hipshift/Mappings/NameGroups.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

ArrayRef<StringRef> namesIn(NameGroup Group) {
  static const auto Groups = [] {
    std::vector<SmallVector<StringRef, 2>> Rows;
    readEmbeddedTable("mappings/name-groups.tsv", {"group", "names", "what"},
                      [&](Cells Row) { Rows.push_back(wordsOf(Row[1])); });
    return Rows;
  }();
  return Groups.at(static_cast<size_t>(Group));
}

bool isIn(NameGroup Group, StringRef Name) {
  return any_of(namesIn(Group), [&](StringRef Pattern) {
    if (Pattern.consume_front("*"))
      return Name.ends_with(Pattern);
    return Pattern.consume_back("*") ? Name.starts_with(Pattern) : Name == Pattern;
  });
}

} // namespace hipshift
