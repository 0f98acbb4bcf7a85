// Parses a draft of the port as HIP, and returns facts about the original text.
//
// Each parse runs in a worker process with a time limit, so a crash or a hang in Clang costs one
// unit's facts. Precompiled headers and cached results only save time: the facts are the same
// without them.

#ifndef HIPSHIFT_SEMANTIC_PARSER_H
#define HIPSHIFT_SEMANTIC_PARSER_H

#include "hipshift/Core/FactSet.h"
#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/Watch.h"
#include "hipshift/Project/BuildModel.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <memory>

namespace hipshift {

struct ParserOptions {
  std::string RocmPath; ///< Empty for the headers beside the executable.
  std::string Architecture = "gfx90a";
  std::string CacheFolder; ///< Empty for no cache and no precompiled headers.
  unsigned Jobs = 0;
  unsigned Seconds = 120;
};

/// The port so far. Files that are not in it are read from disk.
struct Draft {
  const FileSet &Files;
  const Rewrite &Edited;
  /// Files that exist only in the port or its build, by absolute path.
  std::map<std::string, std::string> Generated;
};

struct ParseJob {
  Unit What;                            ///< Its folders are absolute.
  std::vector<std::string> LateFolders; ///< Searched after the system's.
  /// The layers of library headers that are worth precompiling for it.
  std::set<llvm::StringRef> Layers;
  Watch Watched;
  /// The size and a hash of the draft of the files that it is expected to read.
  size_t Size = 0;
  uint64_t Digest = 0;
};

struct ParseResult {
  FactSet Facts;
  std::set<std::string> Generated; ///< Those of the draft that it read.
  std::string Failure;             ///< Why there are no facts, if there are none.
};

class Parser {
public:
  /// Fails if HIP's or Clang's headers are not where they should be.
  static llvm::Expected<Parser> create(ParserOptions Options);
  Parser(Parser &&) noexcept;
  ~Parser();

  /// One result for each job. A HIP unit is parsed for the host and for the device.
  std::vector<ParseResult> parse(const Draft &Text, llvm::ArrayRef<ParseJob> Jobs,
                                 const std::function<void(size_t Done, size_t Total)> &Progress);

private:
  struct State;
  explicit Parser(std::unique_ptr<State> Data);
  std::unique_ptr<State> Data;
};

} // namespace hipshift

#endif
