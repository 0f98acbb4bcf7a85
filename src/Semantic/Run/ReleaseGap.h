// How the runtime header of an older ROCm differs from the newest one's, found by preprocessing
// both. With it, a parse can tell that the older release would show nothing new.

#ifndef HIPSHIFT_SEMANTIC_RELEASEGAP_H
#define HIPSHIFT_SEMANTIC_RELEASEGAP_H

#include "Overlay.h"
#include "Toolchain.h"

namespace hipshift {

struct ReleaseGap {
  /// A header that the newest runtime brings in. Its path has no `..`.
  struct Header {
    std::string Path;
    bool InOlder = false;
    std::vector<std::string> Includes;
    void transfer(Wire &Bytes) { Bytes(Path, InOlder, Includes); }
  };

  /// The two include folders, each with a final `/`.
  std::string NewerFolder;
  std::string OlderFolder;
  /// These are sorted.
  std::vector<Header> Headers;
  std::vector<std::string> OlderNames; ///< What only the older declares in a namespace.
  /// The macros that only the older defines, the names of HIP's that it lacks, and the functions
  /// of which it has more overloads.
  std::vector<std::string> ChangedWords;

  const Header *findHeader(llvm::StringRef Path) const;
  void transfer(Wire &Bytes) { Bytes(NewerFolder, OlderFolder, Headers, OlderNames, ChangedWords); }
};

/// One for each release but the newest, and what they were made from.
struct ReleaseGaps {
  std::vector<ReleaseGap> ToOlder;
  std::vector<Observation> Seen;
  void transfer(Wire &Bytes) { Bytes(ToOlder, Seen); }
};

/// Runs Clang in this process. Absent if the headers could not be read.
std::optional<ReleaseGaps> findReleaseGaps(const Toolchain &Tools, const Draft &Text);

} // namespace hipshift

#endif
