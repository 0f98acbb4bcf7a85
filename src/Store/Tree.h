// A port's folder, seen without following any link inside it.

#ifndef HIPSHIFT_STORE_TREE_H
#define HIPSHIFT_STORE_TREE_H

#include "hipshift/Store/Disk.h"
#include "hipshift/Store/State.h"
#include "hipshift/Store/Update.h"
#include "llvm/ADT/StringSet.h"

namespace hipshift {

/// A file, link or folder to write.
struct Content {
  Entry Is;
  llvm::StringRef Text;    ///< For a link, what it points to.
  std::string CopyOf = {}; ///< If not empty, the file that has the bytes, in place of Text.

  static Content of(EntryKind Kind, llvm::StringRef Text, unsigned Mode) {
    return {{Kind, digestOf(Text), Mode}, Text};
  }
};

/// A file's text, unless it is binary or too large to merge.
llvm::Expected<std::optional<std::string>> readMergeable(llvm::StringRef Path);

/// Adds what it does, and what goes wrong, to an Update.
class Tree {
public:
  Tree(llvm::StringRef Folder, bool DryRun) : Folder(Folder), DryRun(DryRun) {}

  Update Done;

  /// What is at a path, if anything. Fails if a link or a file stands where a folder should.
  llvm::Expected<std::optional<Entry>> look(llvm::StringRef Path);
  /// These report their failure, and return whether they succeeded.
  bool write(llvm::StringRef Path, const Content &New, WriteOptions How);
  bool remove(llvm::StringRef Path);

  void report(Severity Level, Rule Id, llvm::StringRef Path, const llvm::Twine &Message);
  void reportCannotWrite(llvm::StringRef Path, llvm::Error Cause);
  void reportForeign(llvm::StringRef Path);
  /// Reports a conflict that a merge left in the file, and returns whether there is one.
  bool reportConflict(llvm::StringRef Path, llvm::StringRef Text);
  std::string full(llvm::StringRef Path) const;

private:
  std::string Folder;
  bool DryRun;
  llvm::StringSet<> RealFolders;
  llvm::StringSet<> Gone; ///< What a dry run has only pretended to remove.
};

} // namespace hipshift

#endif
