// Finds the CUDA text behind a file that was ported in place.
//
// Every run starts from that text, so its result does not depend on the runs before it. Edits made
// to the ported file since are carried back into it.

#ifndef HIPSHIFT_STORE_ORIGINS_H
#define HIPSHIFT_STORE_ORIGINS_H

#include "hipshift/Store/State.h"
#include "llvm/ADT/StringMap.h"

namespace hipshift {

/// Ported is the port of Origin, and Edited what the user made of that. Returns Origin with the
/// same edits. If they cannot be told from the port's, or use its support code, that is Edited
/// itself.
std::string carryEditsBack(llvm::StringRef Origin, llvm::StringRef Ported, llvm::StringRef Edited);
/// The same for the file that a run replaced, and that now has the text Current.
llvm::Expected<std::string> recoverOrigin(State &Stored, const Replacement &Last,
                                          llvm::StringRef Current);
/// Does this text begin as the files that hipshift generates do?
bool saysItIsGenerated(llvm::StringRef Text);

/// The in-place runs on one tree: those of `port` at its top, and those of `convert` in any folder.
/// Paths start at the top.
class Origins {
public:
  explicit Origins(llvm::StringRef Top) : Top(Top) {}

  /// Is this a file that a run added, and that the user has not made their own?
  llvm::Expected<bool> isAdded(llvm::StringRef Path);
  /// The CUDA text behind the file that has the text Current, if a run changed that file.
  llvm::Expected<std::optional<std::string>> find(llvm::StringRef Path, llvm::StringRef Current);

private:
  struct Record {
    State *Stored;
    const Replacement *Last;
  };

  llvm::Error loadFoldersAbove(llvm::StringRef Path);
  llvm::Error loadFolder(llvm::StringRef Folder);

  std::string Top;
  llvm::StringMap<State> States; ///< By folder.
  llvm::StringMap<llvm::SmallVector<Record, 1>> ByPath;
  /// For files that have been renamed since.
  llvm::StringMap<Record> ByDigest;
};

} // namespace hipshift

#endif
