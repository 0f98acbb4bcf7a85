// Precompiled system headers that many units share.
//
// A preamble holds more than any one unit includes, and holds it from the unit's first line on. So
// each parse that uses one is audited, and is repeated without it if the difference could have
// mattered: the unit used something that it had not included, or defined a macro that the headers
// would have seen.

#ifndef HIPSHIFT_SEMANTIC_PREAMBLE_H
#define HIPSHIFT_SEMANTIC_PREAMBLE_H

#include "Cache.h"

namespace hipshift {

struct Preamble {
  FileStamp Compiled;
  std::vector<FileStamp> Headers;
  std::vector<std::vector<uint32_t>> Includes; ///< For each header, those that it includes.
  std::vector<uint32_t> Forced;                ///< Those that Clang includes by itself.
  std::vector<uint64_t> Words;                 ///< The sorted hashes of all their identifiers.

  void transfer(Wire &Bytes) { Bytes(Compiled, Headers, Includes, Forced, Words); }
};

/// Compiles Text into the file Output. Absent if Clang rejects it.
std::optional<Preamble> buildPreamble(std::vector<std::string> Arguments, llvm::StringRef Text,
                                      const std::string &Output);

} // namespace hipshift

#endif
