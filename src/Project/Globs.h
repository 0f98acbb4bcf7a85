// The globs with which the user names files of a project.

#ifndef HIPSHIFT_PROJECT_GLOBS_H
#define HIPSHIFT_PROJECT_GLOBS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/GlobPattern.h"
#include <deque>

namespace hipshift {

/// As in .gitignore, a glob with no slash matches at any depth.
class Globs {
public:
  /// Option is the flag that gave them, for the message on one that is malformed.
  llvm::Error add(llvm::ArrayRef<std::string> Given, llvm::StringRef Option);
  bool empty() const { return Patterns.empty(); }
  /// Path starts at the project's top, and Shown where the user stands.
  bool match(llvm::StringRef Path, llvm::StringRef Shown) const;

private:
  std::deque<std::string> Texts; ///< A pattern refers to its text.
  std::vector<llvm::GlobPattern> Patterns;
};

} // namespace hipshift

#endif
