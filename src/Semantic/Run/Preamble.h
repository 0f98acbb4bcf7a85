// Precompiled system headers that many units share.
//
// A preamble holds more than any one unit includes, and holds it from the unit's first line on. So
// each parse that uses one is audited, and is repeated with less if the difference could have
// mattered: the unit used something that it had not included, or defined a macro that the headers
// would have seen.

#ifndef HIPSHIFT_SEMANTIC_PREAMBLE_H
#define HIPSHIFT_SEMANTIC_PREAMBLE_H

#include "Overlay.h"

namespace hipshift {

/// One layer. It lists the headers and words of those below it too, and their headers first.
struct Preamble {
  struct Header {
    std::string Path;
    uint64_t Inode = 0; ///< As it is in this run. It tells a header under any of its names.
    void transfer(Wire &Bytes) { Bytes(Path, Inode); }
  };

  Observation Compiled; ///< It has no path if Clang rejected the headers.
  std::string Below;    ///< The compiled file that it rests on, if any.
  /// The cache's keys of what it and each layer below were made from.
  std::vector<std::string> Sources;
  std::vector<Header> Headers;
  std::vector<std::vector<uint32_t>> Includes; ///< For each header, those that it includes.
  std::vector<uint32_t> Forced;                ///< Those that Clang includes by itself.
  /// Sorted hashes: of all their identifiers, and of those that their macros expand to.
  std::vector<uint64_t> Words;
  std::vector<uint64_t> MacroWords;

  bool usable() const { return !Compiled.Path.empty(); }
  void transfer(Wire &Bytes) {
    Bytes(Compiled, Below, Sources, Headers, Includes, Forced, Words, MacroWords);
  }
};

/// Compiles Text into the file Output, on top of Below unless that is empty. Absent if the fault is
/// not in the headers, as when the disk is full.
std::optional<Preamble> buildPreamble(std::vector<std::string> Arguments, llvm::StringRef Text,
                                      Preamble Below, const std::string &Output,
                                      const llvm::IntrusiveRefCntPtr<Overlay> &Files);

} // namespace hipshift

#endif
