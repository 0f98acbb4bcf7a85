// A project as Make sees it: its parsed Makefiles, its other files, and the machine around it.
//
// The machine is imagined, but for the packages that are installed on the real one.

#ifndef HIPSHIFT_BUILD_MAKE_TREE_H
#define HIPSHIFT_BUILD_MAKE_TREE_H

#include "Build/Packages.h"
#include "Build/PathIndex.h"
#include "hipshift/Build/MakeSyntax.h"
#include "hipshift/Core/Rewrite.h"
#include <map>
#include <set>

namespace hipshift::make {

/// Stand for the absolute paths of the project and of ROCm, which may hold any character.
constexpr llvm::StringLiteral ProjectRoot = "/hipshift-project";
constexpr llvm::StringLiteral RocmRoot = "/hipshift-rocm";

class Tree {
public:
  /// The original project, on a Linux machine with the CUDA Toolkit.
  explicit Tree(const FileSet &Files) : Tree(Files, nullptr) {}
  /// The ported project, on one without.
  Tree(const FileSet &Files, const Rewrite *Ported);

  const FileSet &files() const { return Files; }
  const PathIndex &index() const { return Index; }
  const std::map<FileId, Syntax> &makefiles() const { return Makefiles; }
  const InstalledPackages &installed() const { return Installed; }
  bool hasToolkit() const { return !Ported; }

  /// Where a part of a Makefile's text is in the original file. Invalid for any other text.
  Span locate(llvm::StringRef Part) const;

  /// Path as seen from Folder: relative to the project's root if it is inside, else absolute.
  static std::string resolve(llvm::StringRef Folder, llvm::StringRef Path);
  static std::string absolute(llvm::StringRef Folder, llvm::StringRef Path);
  /// The file at a resolved path, behind any links.
  const File *find(llvm::StringRef Path) const;
  bool exists(llvm::StringRef Path) const;
  /// The paths that a shell pattern matches, spelled as the pattern spells them.
  std::vector<std::string> glob(llvm::StringRef Folder, llvm::StringRef Pattern) const;

  /// What a command would print, for the simple ones that Makefiles ask. Nothing for the others.
  std::string answer(llvm::StringRef Folder, llvm::StringRef Script) const;

  /// Text with the answers in the places of its `$(...)` and backquoted commands.
  std::string substitute(llvm::StringRef Folder, llvm::StringRef Text) const;

private:
  std::string followLinks(llvm::StringRef Path) const;

  const FileSet &Files;
  const Rewrite *Ported;
  PathIndex Index;
  InstalledPackages Installed;
  std::map<FileId, Syntax> Makefiles;
  std::map<const char *, FileId> ByText;
  std::set<std::string> Paths; ///< Of files and folders.
};

} // namespace hipshift::make

#endif
