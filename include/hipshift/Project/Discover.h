// Finds a project's files, tells their kinds and takes their snapshots.
//
// What git ignores is left out unless the build needs it, and so are virtual environments and what
// a build has made.
//
// Nothing here follows a link, so loops are harmless. A file that cannot be ported stays in the set
// as FileKind::Other, with a diagnostic, so that the port still holds a copy of it. Of the files of
// that kind, only a script that a build names and that holds CUDA has its text loaded.

#ifndef HIPSHIFT_PROJECT_DISCOVER_H
#define HIPSHIFT_PROJECT_DISCOVER_H

#include "hipshift/Core/Diagnostic.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <map>

namespace hipshift {

struct Classification {
  FileKind Kind = FileKind::Other;
  bool IsTemplate = false;
  bool IsScript = false; ///< In a language that is not ported.
  bool IsInert = false;  ///< A document, data, a backup or a build's output: never a source.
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
  /// Globs for files that are part of the project though git ignores them, or a build made them.
  std::vector<std::string> KeptIgnored = {};
  /// Did an in-place run add this file? Such a one is left out, to be generated again.
  std::function<llvm::Expected<bool>(llvm::StringRef Path)> IsAdded = {};
  /// May give a file that was just read the text that is to be ported in its place.
  std::function<llvm::Error(File &Loaded)> Restore = {};
};

/// Why a file or folder is no part of the project.
enum class Omission : uint8_t { Ignored, Environment, BuildFolder, Product };

struct Discovery {
  FileSet Files; ///< Sorted by path.
  std::vector<Diagnostic> Diagnostics;
  /// Files and folders that exist but could not be read, and so are not in the set.
  std::vector<std::string> Unreadable;
  std::map<std::string, Omission> LeftOut;
  std::vector<std::string> Added;
};

/// Fails if Folder cannot be read or git cannot say what it ignores. A malformed glob gives
/// std::errc::invalid_argument.
llvm::Expected<Discovery> discoverTree(llvm::StringRef Folder, const DiscoverOptions &Options);

} // namespace hipshift

#endif
