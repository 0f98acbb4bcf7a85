// Finds a project's files, tells their kinds and takes their snapshots.
//
// Nothing here follows a link, so loops are harmless. A file that cannot be ported stays in the set
// as FileKind::Other, with a diagnostic, so that the port still holds a copy of it.

#ifndef HIPSHIFT_PROJECT_DISCOVER_H
#define HIPSHIFT_PROJECT_DISCOVER_H

#include "hipshift/Core/Diagnostic.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace hipshift {

struct Classification {
  FileKind Kind = FileKind::Other;
  bool IsTemplate = false;
};

/// The kind that a file has by its name alone.
Classification classifyName(llvm::StringRef Path);
/// Is this a copy of a support header, which must not be ported itself?
bool isSupportHeader(llvm::StringRef Path);
/// The same for the aliases of --keep-cuda, which their first line tells.
bool isGeneratedHeader(const File &Loaded);
/// The kind of a file whose name says nothing, by its `#!` line.
FileKind classifyScript(llvm::StringRef FirstLine);

struct DiscoverOptions {
  /// Globs for the files and folders that are copied unported.
  std::vector<std::string> Excludes;
  /// The port's own folder, with no links in its path. It is no part of the project.
  std::string Output;
  /// Does this folder hold a port that an earlier run wrote? Such a one is copied unported.
  std::function<bool(llvm::StringRef Absolute)> IsPort = {};
};

struct Discovery {
  FileSet Files; ///< Sorted by path.
  std::vector<Diagnostic> Diagnostics;
  /// Files and folders that exist but could not be read, and so are not in the set.
  std::vector<std::string> Unreadable;
  std::vector<std::string> BuildFolders; ///< Left out, because a build made them.
};

/// Fails if Folder cannot be read or a glob is malformed.
llvm::Expected<Discovery> discoverTree(llvm::StringRef Folder, const DiscoverOptions &Options);

} // namespace hipshift

#endif
