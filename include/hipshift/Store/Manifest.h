// The records that a port keeps between runs, and their text. docs/state.md has the format.
//
// They name texts by digest, and hold no time and no absolute path.

#ifndef HIPSHIFT_STORE_MANIFEST_H
#define HIPSHIFT_STORE_MANIFEST_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace hipshift {

constexpr int StateFormat = 2;

std::string digestOf(llvm::StringRef Text);
/// The same for a file of any size.
llvm::Expected<std::string> digestOfFile(llvm::StringRef Path);

enum class EntryKind : uint8_t { File, Link, Folder };

/// A version of a file that a later run replaced, and that git may put back.
struct EarlierVersion {
  std::string OnDisk;
  std::string Generated; ///< Differs from OnDisk if the file had hand edits.

  bool operator==(const EarlierVersion &Other) const {
    return OnDisk == Other.OnDisk && Generated == Other.Generated;
  }
};

/// What hipshift last generated at one path, before any merge.
struct Entry {
  EntryKind Kind = EntryKind::File;
  std::string Digest;
  unsigned Mode = 0644;
  bool HasBase = false; ///< The state holds its text. It never does for a file that is only copied.
  bool IsLocal = false; ///< Git ignores its source, so this record is not committed either.
  std::vector<EarlierVersion> Earlier = {}; ///< The oldest first.

  bool sameContent(const Entry &Other) const {
    return Kind == Other.Kind && Digest == Other.Digest;
  }
};

/// A write that a run was about to make. If the file has the Written digest, it was made.
struct PendingWrite {
  Entry Generated;
  std::string Written;
};

/// One file of an in-place run. Before is empty if the run created it, and After if it removed it.
struct Replacement {
  std::string Path;
  std::string Before;
  std::string After;
  unsigned Mode = 0644;
  /// The CUDA text that After is the port of. For an added file, After without hand edits.
  std::string Origin = {};
  bool IsAdded = false; ///< It is hipshift's own file, not the project's.
};

/// How far the last in-place run has come.
enum class Phase : uint8_t { Finished, Applying, Undoing };

struct BuildRecord {
  std::vector<std::string> Architectures;
  std::vector<std::vector<std::string>> Commands;
};

struct Manifest {
  int Format = StateFormat; ///< In which it was read.
  BuildRecord Build;
  std::map<std::string, Entry> Files;
  std::map<std::string, PendingWrite> Pending;
  std::vector<std::vector<Replacement>> Runs; ///< In-place runs, the oldest first.
  Phase LastRun = Phase::Finished;
};

/// The format and the build.
std::string printHeading(const Manifest &Data);
/// The local files, or else the others. A file that has a base is listed without its digest.
std::string printFiles(const Manifest &Data, bool Local);
/// Pending writes and in-place runs. Empty if there are none.
std::string printJournal(const Manifest &Data);

/// These add to Data. Every path that they read stays inside the port, and an error's message
/// starts with a verb. In format 1, the heading holds everything.
llvm::Error parseHeading(llvm::StringRef Text, Manifest &Data);
llvm::Error parseFiles(llvm::StringRef Text, bool Local, Manifest &Data);
llvm::Error parseJournal(llvm::StringRef Text, Manifest &Data);

} // namespace hipshift

#endif
