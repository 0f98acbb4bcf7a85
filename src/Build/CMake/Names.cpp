#include "Names.h"
#include "Build/Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

BuildName rowFrom(Cells Row) {
  return {Row[0],
          enumerator<BuildNameKind>(Row[1], {"variable", "compiler", "folder", "flag-string",
                                             "flag-list", "property", "command", "hip-command",
                                             "package", "target", "flag"}),
          enumerator<BuildAction>(Row[2], {"keep", "rename", "differs", "drop", "unsupported"}),
          Row[3],
          Row[4],
          Row[5]};
}

const BuildName *findRow(StringRef Name, BuildNameKind First, BuildNameKind Last) {
  const auto *Found = find_if(buildNames(), [&](const BuildName &Row) {
    return First <= Row.Kind && Row.Kind <= Last && matchesName(Row.Name, Name);
  });
  return Found == buildNames().end() ? nullptr : Found;
}

} // namespace

std::string BuildName::targetFor(StringRef Matched) const {
  return Name.ends_with("*") ? (Target.drop_back() + Matched.substr(Name.size() - 1)).str()
                             : Target.str();
}

ArrayRef<BuildName> buildNames() {
  static const std::vector<BuildName> Rows =
      readRows("cmake-names.tsv", {"name", "kind", "action", "target", "value", "note"}, rowFrom);
  return Rows;
}

const BuildName *findBuildName(StringRef Name, BuildNameKind Kind) {
  return findRow(Name, Kind, Kind);
}

const BuildName *findVariable(StringRef Name) {
  return Name.contains("CUDA") ? findRow(Name, BuildNameKind::Variable, BuildNameKind::FlagList)
                               : nullptr;
}

const Library *libraryOfVariable(StringRef Name, const Mappings &Tables) {
  if (Name == "CUDA_LIBRARIES")
    return Tables.findLinkedLibrary("cudart");
  if (!Name.consume_front("CUDA_") ||
      (!Name.consume_back("_LIBRARY") && !Name.consume_back("_LIBRARIES")))
    return nullptr;
  const Library *Found = Tables.findLinkedLibrary(Name);
  return Found ? Found : Tables.findLinkedLibrary(Name.lower());
}

bool isCustomCommandKeyword(StringRef Word) {
  return is_contained({"APPEND", "BYPRODUCTS", "COMMAND", "COMMAND_EXPAND_LISTS", "COMMENT",
                       "DEPENDS", "DEPFILE", "IMPLICIT_DEPENDS", "JOB_POOL", "MAIN_DEPENDENCY",
                       "OUTPUT", "SOURCES", "TIMEOUT", "USES_TERMINAL", "VERBATIM",
                       "WORKING_DIRECTORY"},
                      Word) ||
         Word.starts_with("OUTPUT_") || Word.starts_with("ERROR_") || Word.starts_with("RESULT");
}

} // namespace hipshift::cmake
