#include "Programs.h"
#include "Build/Tables.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace hipshift::make {
namespace {

struct ProgramRow {
  GlobPattern Name;
  Program Kind;
  StringRef Note;
};

ProgramRow rowFrom(Cells Row) {
  return {cantFail(GlobPattern::create(Row[0], /*MaxSubPatterns=*/64)),
          enumerator<Program>(Row[1], {"", "nvcc", "wrapper", "driver", "hipcc", "host", "archiver",
                                       "make", "launcher", "printer", "filter", "finder",
                                       "gpu-query", "system-query", "nvidia"}),
          Row[2]};
}

const ProgramRow *findProgram(StringRef Path) {
  static const std::vector<ProgramRow> Rows =
      readRows("programs.tsv", {"name", "kind", "note"}, rowFrom);
  // A folder that a reference stands for may bring its own slash.
  StringRef Name = Path.ltrim("@+");
  Name = Name.substr(Name.find_last_of("/)}") + 1);
  if (Name.empty() || Name.starts_with("-") || Name.contains('='))
    return nullptr;
  auto Found = find_if(Rows, [&](const ProgramRow &Row) { return Row.Name.match(Name); });
  return Found == Rows.end() ? nullptr : &*Found;
}

} // namespace

Program programNamed(StringRef Path) {
  const ProgramRow *Row = findProgram(Path);
  return Row ? Row->Kind : Program::Unknown;
}

StringRef adviceFor(StringRef Path) {
  const ProgramRow *Row = findProgram(Path);
  return Row ? Row->Note : "";
}

} // namespace hipshift::make
