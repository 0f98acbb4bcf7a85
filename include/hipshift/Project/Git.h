// Asks git about a folder, so that git's own rules decide what is ignored.
//
// No program that a repository's configuration names is run, and nothing is fetched.

#ifndef HIPSHIFT_PROJECT_GIT_H
#define HIPSHIFT_PROJECT_GIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace hipshift {

/// A folder in a repository's work tree. Paths start at the folder.
class GitFolder {
public:
  /// Nothing if the folder, which is absolute, is in no repository or is itself ignored there.
  /// Fails if it seems to be in one, but git is missing or will not read it.
  static llvm::Expected<std::optional<GitFolder>> open(llvm::StringRef Folder);

  /// The untracked files and folders that git ignores, without what is inside those folders.
  llvm::Expected<std::vector<std::string>> ignored() const;
  llvm::Expected<bool> tracks(llvm::StringRef Path) const;
  /// The first text of a file that IsWanted, in the index and then in its latest commits.
  llvm::Expected<std::optional<std::string>>
  findVersion(llvm::StringRef Path, llvm::function_ref<bool(llvm::StringRef)> IsWanted) const;

private:
  struct Answer {
    int Code = 0;
    std::string Output;
    std::string Complaint;
  };

  llvm::Expected<Answer> ask(llvm::ArrayRef<llvm::StringRef> Arguments) const;
  /// Fails unless git succeeds.
  llvm::Expected<std::string> output(llvm::ArrayRef<llvm::StringRef> Arguments) const;

  std::string Folder;
  std::string Trusted; ///< The repository's top, if whoever owns Folder owns that too.
};

} // namespace hipshift

#endif
