// Puts a port on disk: into a folder of its own, or over its sources.
//
// Only files whose content changes are touched. A file that hipshift did not write is never
// replaced or deleted, in-place sources aside, and no hand edit is lost. The manifest names each
// write before it is made, so the next run finishes one that was cut short. The caller holds the
// folder's lock.

#ifndef HIPSHIFT_STORE_UPDATE_H
#define HIPSHIFT_STORE_UPDATE_H

#include "hipshift/Core/Port.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace hipshift {

struct UpdateOptions {
  std::string Folder;
  bool DryRun = false;
  std::vector<std::string> Architectures = {}; ///< Recorded for `verify`.
  /// The paths that this run knows nothing new about. What an earlier run wrote there stays.
  std::function<bool(llvm::StringRef)> IsHeld = [](llvm::StringRef) { return false; };
  /// Looks in version control for the text that a copied or ported file once had, by its digest.
  std::function<llvm::Expected<std::optional<std::string>>(llvm::StringRef Path,
                                                           llvm::StringRef Digest)>
      FindOldText = {};
  /// In place: the CUDA text that each output was made from, where that is not the file on disk.
  std::map<std::string, std::string> Origins = {};
  /// In place: files that earlier runs added. Those that are not among the outputs are removed.
  std::vector<std::string> Added = {};
};

/// What was done or, in a dry run, would be.
struct Update {
  std::vector<std::string> Written; ///< The merged files among them.
  std::vector<std::string> Removed;
  unsigned Merged = 0;
  unsigned Unchanged = 0;
  std::vector<Diagnostic> Diagnostics; ///< About files on disk, by path.
};

/// These fail if the state cannot be used. Trouble with one file is a diagnostic.
llvm::Expected<Update> updateFolder(const Port &Made, const UpdateOptions &Options);
llvm::Expected<Update> updateInPlace(const Port &Made, const UpdateOptions &Options);
/// Completes an in-place run or undo that was cut short. Call it before reading the sources.
llvm::Expected<Update> finishInPlace(llvm::StringRef Folder);
/// Takes back the last in-place run, and keeps the edits made since. The original of a file that
/// cannot be restored now stays recorded.
llvm::Expected<Update> undoInPlace(llvm::StringRef Folder);
/// The same for one file, whichever run changed it last. Nothing, if none of this folder's did.
llvm::Expected<std::optional<Update>> undoFile(llvm::StringRef Folder, llvm::StringRef Path);

} // namespace hipshift

#endif
