// Runs every rule on the project and the facts known so far.
//
// A run is a pure function of those two, so the driver repeats it as parses of the drafts add
// facts, until the text no longer changes.

#ifndef HIPSHIFT_RULES_ENGINE_H
#define HIPSHIFT_RULES_ENGINE_H

#include "hipshift/Core/FactSet.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/Watch.h"
#include "hipshift/Project/Project.h"
#include <memory>

namespace hipshift {

/// Under KeepCuda, the folder of the headers that stand in for CUDA's.
constexpr llvm::StringLiteral AliasFolder = "hipshift/cuda";
/// Under KeepCuda, the header that lets a file with HIP's names build for NVIDIA.
constexpr llvm::StringLiteral HipNamesHeader = "hipshift/hip_names.h";

struct Toolkit;

struct RuleOptions {
  std::vector<std::string> Architectures; ///< Never empty.
  llvm::VersionTuple Rocm;                ///< Empty if the port is for every release.
  bool KeepCuda = false;
  bool LaunchByMacro = false; ///< Launches are written as `hipLaunchKernelGGL`.
  bool OnlyPrograms = false;  ///< The whole build is ported, and it makes no library.
  bool SeesAllFiles = true;   ///< No other run ports files that are linked with these.
  bool ForHiprtc = false;     ///< The text is compiled at run time.
  bool EditUntyped = true;    ///< Text that no parse types gets the edits that suit every type.
  std::set<std::string> WithHipNames = {}; ///< Paths of files that do not keep CUDA's names.
  const Toolkit *Cuda = nullptr;           ///< If the user named one.
};

/// How far Clang has got.
enum class Stage : uint8_t {
  Lexical, ///< There will be no parse, so rules make their best guess.
  Draft,   ///< A parse follows, so rules leave what it will decide.
  Parsed,
};

/// What the ported text of one file uses.
struct FileUses {
  Watch Questions;
  std::map<const Library *, unsigned> Sites;
  LibrarySet Libraries;          ///< Those used by text that is compiled.
  std::set<std::string> Headers; ///< The HIP and support headers that it now includes.
};

struct RuleResult {
  Findings Found;
  std::map<FileId, FileUses> Uses;
  /// An ArmGivesWay for each arm whose errors another arm could avoid. They take effect once they
  /// are merged into the facts.
  FactSet ArmFallbacks;
  unsigned UncheckedArms = 0;
  unsigned UntypedPlaces = 0;
};

class RuleEngine {
public:
  /// All four must outlive the engine.
  RuleEngine(const FileSet &Files, const Mappings &Tables, const Project &Code,
             const RuleOptions &Options);
  ~RuleEngine();

  RuleResult run(const FactSet &Facts, Stage Now) const;

private:
  struct State;
  std::unique_ptr<State> Data;
};

/// What a header includes, itself or through others.
struct SupportReach {
  std::set<llvm::StringRef> Own; ///< The names of support headers, with its own.
  std::set<llvm::StringRef> Outside;
};
/// Empty unless Header is a support header, such as `hipshift/warp.h`.
const SupportReach &reachOfSupportHeader(llvm::StringRef Header);

/// Adds the support headers that Headers names, and those that they include, to Out's new files.
void addSupportHeaders(const std::set<std::string> &Headers, Findings &Out);

} // namespace hipshift

#endif
