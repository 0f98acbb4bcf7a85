// The files and folders of a project that git ignores, and which of them the build needs.

#ifndef HIPSHIFT_PROJECT_IGNORED_H
#define HIPSHIFT_PROJECT_IGNORED_H

#include "References.h"
#include "hipshift/Project/Git.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace hipshift {

/// Paths start at the project's top.
class IgnoredFiles {
public:
  explicit IgnoredFiles(llvm::StringRef Root) : Root(Root) {}

  /// Asks git about the top, or about a folder that is a repository of its own.
  llvm::Error addRepository(const std::string &Folder);
  /// Is this an ignored file or folder, other than one inside an ignored folder?
  bool contains(llvm::StringRef Path) const { return Paths.contains(Path); }
  bool empty() const { return Paths.empty(); }
  llvm::Expected<bool> isTracked(llvm::StringRef Path) const;

  /// The ignored files and folders that a file of the project makes its build read. IsKept tells
  /// whether the project already has a file whose path ends so.
  std::vector<std::string> neededBy(const File &From,
                                    llvm::function_ref<bool(llvm::StringRef)> IsKept) const;
  /// Does this folder hold sources, headers or libraries?
  bool holdsCode(llvm::StringRef Folder) const;

private:
  bool covers(llvm::StringRef Path) const;
  std::vector<std::string> matchesOfGlob(llvm::StringRef Glob) const;
  std::vector<std::string> matchesElsewhere(llvm::StringRef Named) const;

  std::string Root;
  std::map<std::string, GitFolder> Repositories;
  llvm::StringSet<> Paths;
  llvm::StringMap<std::vector<std::string>> ByName;
};

} // namespace hipshift

#endif
