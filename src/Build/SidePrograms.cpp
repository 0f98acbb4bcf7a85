#include "SidePrograms.h"
#include "Tables.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

using GlobRow = std::pair<GlobPattern, StringRef>;

static GlobRow globRow(Cells Row) {
  return {cantFail(GlobPattern::create(Row[0], /*MaxSubPatterns=*/64)), Row[1]};
}

static std::optional<StringRef> firstMatch(ArrayRef<GlobRow> Rows, StringRef Name) {
  const GlobRow *Found = find_if(Rows, [&](const GlobRow &Row) { return Row.first.match(Name); });
  return Found == Rows.end() ? std::nullopt : std::optional(Found->second);
}

SideProgram sideProgramNamed(StringRef Path) {
  static const std::vector<GlobRow> Rows = readRows("side-programs.tsv", {"name", "kind"}, globRow);
  return enumerator<SideProgram>(
      firstMatch(Rows, sys::path::filename(Path.ltrim("@+-"))).value_or(""),
      {"", "interpreter", "version-control", "downloader", "unpacker", "copier", "linker",
       "package-query", "query", "wrapper"});
}

std::optional<StringRef> findCudaProject(StringRef Name) {
  static const std::vector<GlobRow> Rows = readRows("cuda-projects.tsv", {"name", "note"}, globRow);
  return firstMatch(Rows, Name.lower());
}

} // namespace hipshift
