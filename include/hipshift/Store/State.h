// What a port remembers between runs, in its `.hipshift` folder. docs/state.md has the format.
//
// The manifest names texts by digest, and a text is on disk before any manifest names it. Neither
// holds a time or an absolute path, so equal ports have equal states.

#ifndef HIPSHIFT_STORE_STATE_H
#define HIPSHIFT_STORE_STATE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hipshift {

constexpr llvm::StringLiteral StateFolder = ".hipshift";
constexpr int StateFormat = 1;

std::string digestOf(llvm::StringRef Text);

enum class EntryKind : uint8_t { File, Link, Folder };

/// What hipshift last generated at one path, before any merge.
struct Entry {
  EntryKind Kind = EntryKind::File;
  std::string Digest;
  unsigned Mode = 0644;

  bool sameContent(const Entry &Other) const {
    return Kind == Other.Kind && Digest == Other.Digest;
  }
};

/// A write that a run was about to make. If the file has the Written digest, it was made.
struct PendingWrite {
  Entry Generated;
  std::string Written;
};

/// One file of an in-place run. Before is empty if the run created it.
struct Replacement {
  std::string Path;
  std::string Before;
  std::string After;
  unsigned Mode = 0644;
};

/// How far the last in-place run has come.
enum class Phase : uint8_t { Finished, Applying, Undoing };

struct BuildRecord {
  std::vector<std::string> Architectures;
  std::vector<std::vector<std::string>> Commands;
};

struct Manifest {
  BuildRecord Build;
  std::map<std::string, Entry> Files;
  std::map<std::string, PendingWrite> Pending;
  std::vector<std::vector<Replacement>> Runs; ///< In-place runs, the oldest first.
  Phase LastRun = Phase::Finished;
};

std::string printManifest(const Manifest &Data);
/// Every path in the result stays inside the port. An error's message starts with a verb.
llvm::Expected<Manifest> parseManifest(llvm::StringRef Text);

class State {
public:
  /// A folder with no state has an empty one. Nothing is written until save().
  static llvm::Expected<State> open(llvm::StringRef PortFolder);

  Manifest Data;

  /// Keeps a text for as long as the manifest names its digest.
  llvm::Error keep(llvm::StringRef Text);
  llvm::Expected<std::optional<llvm::StringRef>> text(const std::string &Digest);

  /// The folder for unfinished files. It lasts from the first save() to finish().
  std::string staging() const { return Folder + "/staging"; }
  /// Would finish() change anything on disk?
  bool isDirty() const;
  llvm::Error save();
  /// Saves, and drops all that is no longer needed: the whole folder, if nothing is.
  llvm::Error finish();

private:
  llvm::Error loadTexts();
  llvm::Error saveTexts();
  llvm::Error damaged(llvm::StringRef File, const llvm::Twine &Cause) const;

  std::string Folder;
  std::string Saved; ///< The manifest as it is on disk.
  std::optional<std::map<std::string, std::string>> Texts;
  bool TextsChanged = false;
  bool Prepared = false;
};

} // namespace hipshift

#endif
