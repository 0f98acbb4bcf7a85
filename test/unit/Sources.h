// A project in memory, for the tests of the stages that start from one.

#ifndef HIPSHIFT_TEST_UNIT_SOURCES_H
#define HIPSHIFT_TEST_UNIT_SOURCES_H

#include "hipshift/Project/Discover.h"
#include "hipshift/Project/Project.h"

namespace hipshift {

using Texts = std::vector<std::pair<std::string, std::string>>;

inline FileSet makeFiles(const Texts &ByPath) {
  FileSet Files("/project");
  for (const auto &[Path, Text] : ByPath)
    Files.add({NoFile, Path, Path, classifyName(Path).Kind, false, false, false, 0644, Text});
  return Files;
}

/// The first place where a file has this text.
inline Span placeOf(const FileSet &Files, FileId Id, llvm::StringRef Text) {
  const auto Begin = static_cast<uint32_t>(llvm::StringRef(Files[Id].Text).find(Text));
  return {Id, Begin, static_cast<uint32_t>(Begin + Text.size())};
}

inline const Mappings &builtInTables() {
  static const Mappings Tables = llvm::cantFail(Mappings::load({}));
  return Tables;
}

/// The files have ids in the order given.
struct Sources {
  explicit Sources(const Texts &ByPath)
      : Files(makeFiles(ByPath)), Code(analyseProject(Files, builtInTables(), {}, {}, 1)) {}

  FileSet Files;
  Project Code;
};

} // namespace hipshift

#endif
