// What `meson setup` would make of one project, found without running anything.

#ifndef HIPSHIFT_BUILD_MESON_EVALUATION_H
#define HIPSHIFT_BUILD_MESON_EVALUATION_H

#include "Build/Make/Evaluate/Tree.h"
#include "Build/Probes.h"
#include "Value.h"
#include "hipshift/Build/SideSteps.h"

namespace hipshift::meson {

/// The Meson files of a tree.
class Workspace {
public:
  Workspace(const FileSet &Files, const Mappings &Tables);

  const Syntax *find(llvm::StringRef Folder, llvm::StringRef Name = "meson.build") const;
  const Syntax *optionsIn(llvm::StringRef Folder) const;

  const FileSet &Files;
  const Mappings &Tables;
  make::Tree Machine;
  std::map<FileId, Syntax> Parsed;
};

bool isMesonFile(const File &Candidate);
bool isTargetFunction(llvm::StringRef Name);

/// Values of the project's options, as after `-D`.
using Settings = std::map<std::string, std::string>;

/// Editors must see the code that no setting reaches, so they have every arm run, in both orders.
enum class Arms : uint8_t { Taken, FirstToLast, LastToFirst };

struct Request {
  std::string Folder;
  Settings Given = {};
  Vendor Machine = Vendor::Amd;
  Arms Runs = Arms::Taken;
  /// The C++ files that only HIP's compiler can compile.
  std::vector<std::string> Promoted = {};
};

/// What an expression was seen to be, in any evaluation.
struct Seen {
  std::vector<Value> Samples; ///< The first few that differ.
  uint8_t Contents = 0;
  bool MayBeEmpty = false;
};

/// The same for a call that declares targets.
struct SeenTarget {
  std::set<FileId> GpuSources;
  bool HasGpuCode = false;
  bool HasNamesakes = false;  ///< Two of those sources have one name.
  std::vector<Value> Headers; ///< Those among its sources that the build makes.
};

struct Survey {
  std::map<const Node *, Seen> Values;
  std::map<const Node *, SeenTarget> Targets;
  /// The files of each project, by its folder.
  std::map<std::string, std::set<FileId>> Projects;

  const Seen &of(const Node *Expression) const;
  /// The words of all its samples.
  std::set<std::string> wordsOf(const Node *Expression) const;
};

struct Evaluation {
  std::vector<Unit> Units;
  std::vector<Target> Targets;
  std::vector<ConfiguredFile> Configured;
  /// Each other value that an option of the project can have, as a name and a value.
  std::vector<std::pair<std::string, std::string>> Choices;
  bool UsesToolkit = false;
  size_t Stops = 0; ///< The calls of `error` that are reached.
  Span NvidiaProbe; ///< The first question that the vendors' machines answer differently.
  SideSteps Steps;
};

/// Adds what it sees to Notes, unless that is null.
Evaluation evaluate(const Workspace &Tree, const Request &Asked, Survey *Notes);

} // namespace hipshift::meson

#endif
