// Follows a unit's includes through the tree, in every arm that AMD's build might take.

#ifndef HIPSHIFT_PROJECT_INCLUDEGRAPH_H
#define HIPSHIFT_PROJECT_INCLUDEGRAPH_H

#include "hipshift/Project/Project.h"
#include "llvm/ADT/StringMap.h"

namespace hipshift {

class IncludeGraph {
public:
  IncludeGraph(const FileSet &Files, const Mappings &Tables, const BuildModel &Model,
               Project &Code);

  /// Fills in the unit's closure, headers, folders and libraries, and what its files include.
  void follow(ProjectUnit &Unit);

  /// The libraries that each of these would see as a unit, and likewise each file that they
  /// include.
  std::map<FileId, LibrarySet> librariesReachedBy(llvm::ArrayRef<FileId> Headers,
                                                  const CompileFlags &Flags);

private:
  void readIncludes(FileId Id, ProjectUnit &Unit, llvm::function_ref<void(FileId)> Reach);
  FileId resolve(const Source &From, const Include &Line, ProjectUnit &Unit) const;
  FileId inFolder(llvm::StringRef Folder, llvm::StringRef Name) const;
  FileId search(const Source &From, llvm::StringRef Name, ProjectUnit &Unit) const;
  void addExternal(llvm::StringRef Name, ProjectUnit &Unit) const;

  const FileSet &Files;
  const Mappings &Tables;
  const BuildModel &Model;
  Project &Code;
  llvm::StringMap<std::vector<FileId>> ByFileName;
};

} // namespace hipshift

#endif
