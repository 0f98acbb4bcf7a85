// Finds the files below a folder without looking at the rest of the tree.

#ifndef HIPSHIFT_BUILD_PATHINDEX_H
#define HIPSHIFT_BUILD_PATHINDEX_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace hipshift {

class PathIndex {
public:
  explicit PathIndex(const FileSet &Files);

  /// In the order of their paths. Folder may end in a slash, and is empty for the root.
  llvm::ArrayRef<const File *> under(llvm::StringRef Folder) const;

private:
  std::vector<const File *> Sorted;
};

/// The folders that hold a path of the tree, from its own out to the root, which is empty.
llvm::SmallVector<llvm::StringRef> foldersAbove(llvm::StringRef Path);

} // namespace hipshift

#endif
