// Parses a draft of the port as HIP, and returns facts about the original text.
//
// Each parse runs in a worker process with a time limit, so a crash or a hang in Clang costs one
// check's facts. Precompiled headers and cached results only save time: the facts are the same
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

/// What is checked when no GPU is named.
constexpr llvm::StringLiteral DefaultGpu = "gfx90a";

struct ParserOptions {
  std::string RocmPath;    ///< The one ROCm to parse with. Empty for those beside the executable.
  unsigned Rocm = 0;       ///< The major number of the one release among those. 0 for all.
  std::string CacheFolder; ///< Empty for no cache and no precompiled headers.
  std::string TraceParts;  ///< Where workers leave their parts of a time trace.
  unsigned Jobs = 0;
  unsigned Seconds = 120;
};

/// The port so far. Files that are not in it are read from disk.
struct Draft {
  const FileSet &Files;
  const Rewrite &Edited;
  /// Files that exist only in the port or its build, by absolute path.
  std::map<std::string, std::string> Generated;
  /// Where the port was built, if it was. What the build wrote there stands at the same place in
  /// the project.
  std::string BuiltIn = {};
};

enum class Side : uint8_t { Host, Device };

/// What one run of Clang checks. Other flags, another GPU or another release are one more of these.
struct Check {
  FileId File = NoFile;
  Language Lang = Language::Cxx;
  CompileFlags Flags; ///< Its folders are absolute.
  std::string Gpu;
  unsigned Rocm = 0; ///< One of the parser's releases.
  Side Pass = Side::Host;
  /// Those of its include folders that hold an installed package whose headers are precompiled.
  std::vector<std::string> PackageFolders = {};
};

struct ParseJob {
  Check What;
  uint16_t Variant = 0; ///< Which of its unit's variants this is.
  /// Searched after the system's, in this order: the project's, and those of the draft.
  std::vector<std::string> InferredFolders;
  std::vector<std::string> LateFolders;
  /// The layers of library headers that are worth precompiling for it.
  std::set<llvm::StringRef> Layers;
  /// Its other headers that are worth it if several jobs include them.
  std::set<llvm::StringRef> CostlyHeaders;
  /// The parse may leave out the bodies of library templates, if it says so.
  bool MayPostpone = false;
  Watch Watched;
  /// The size and a hash of the draft of the files that it is expected to read.
  size_t Size = 0;
  uint64_t Digest = 0;
};

struct ParseResult {
  FactSet Facts;
  std::set<std::string> Generated; ///< Those of the draft that it read.
  std::string Failure;             ///< Why there are no facts, if there are none.
  bool MachineFailed = false;      ///< The cause is not in the project, as with a lack of memory.
  /// For a parse with the newest release: the text uses something that an older one has otherwise.
  bool OlderRocmMayDiffer = false;
  bool Postponed = false; ///< It left out bodies of library templates, so it is no full check.
};

class Parser {
public:
  /// Fails if HIP's or Clang's headers are not where they should be.
  static llvm::Expected<Parser> create(ParserOptions Options);
  Parser(Parser &&) noexcept;
  ~Parser();

  /// The major numbers of the ROCm releases that checks may name, the newest first.
  std::vector<unsigned> releases() const;

  /// One result for each job.
  std::vector<ParseResult> parse(const Draft &Text, llvm::ArrayRef<ParseJob> Jobs,
                                 const std::function<void(size_t Done, size_t Total)> &Progress);

private:
  struct State;
  explicit Parser(std::unique_ptr<State> Data);
  std::unique_ptr<State> Data;
};

} // namespace hipshift

#endif
