#include "hipshift/Build/ToolkitPaths.h"
#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include <vector>

using namespace llvm;

namespace hipshift {
namespace {

struct PathRow {
  GlobPattern Name;
  StringRef Kind;
  StringRef Rocm;
};

const PathRow *findRow(StringRef Kind, StringRef Text) {
  static const std::vector<PathRow> Rows =
      readRows("toolkit-paths.tsv", {"name", "kind", "rocm"}, [](Cells Row) {
        return PathRow{cantFail(GlobPattern::create(Row[0])), Row[1], Row[2]};
      });
  auto Found =
      find_if(Rows, [&](const PathRow &Row) { return Row.Kind == Kind && Row.Name.match(Text); });
  return Found == Rows.end() ? nullptr : &*Found;
}

} // namespace

bool isToolkitVariable(StringRef Name) { return findRow("variable", Name); }

std::optional<std::string> toolkitPart(StringRef Path) {
  if (!Path.starts_with("/"))
    return std::nullopt;
  SmallString<128> Clean(Path);
  sys::path::remove_dots(Clean, /*remove_dot_dot=*/true);
  for (size_t End = 0; End != StringRef::npos;) {
    End = Clean.find('/', End + 1);
    if (findRow("root", Clean.substr(0, End)))
      return Clean.substr(End).ltrim('/').str();
  }
  return std::nullopt;
}

std::optional<StringRef> rocmPart(StringRef ToolkitPart) {
  ToolkitPart = ToolkitPart.trim('/');
  if (ToolkitPart.empty())
    return "";
  if (const PathRow *Row = findRow("part", ToolkitPart))
    return Row->Rocm;
  return std::nullopt;
}

} // namespace hipshift
