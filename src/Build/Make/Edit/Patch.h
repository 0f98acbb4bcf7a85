// Turns the edits of Makefiles into changes: in place, or in a copy of each statement that only the
// HIP build reads.

#ifndef HIPSHIFT_BUILD_MAKE_PATCH_H
#define HIPSHIFT_BUILD_MAKE_PATCH_H

#include "Build/Make/Evaluate/Tree.h"
#include "CommandEditor.h"

namespace hipshift::make {

struct Patch {
  std::vector<TextEdit> Edits;
  /// Whole statements, for the top and the end of files.
  std::map<FileId, std::set<std::string>> Opening;
  std::map<FileId, std::set<std::string>> Closing;
  /// Files that may be read from a folder other than their own.
  std::set<FileId> Included;

  bool empty() const { return Edits.empty() && Opening.empty() && Closing.empty(); }
  /// With a Switch, the Makefiles mean what they did unless it is ON.
  std::vector<Change> changes(const Tree &Project, llvm::StringRef Switch) const;
};

} // namespace hipshift::make

#endif
