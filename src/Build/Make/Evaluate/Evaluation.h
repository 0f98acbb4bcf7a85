// What `make` would run for one Makefile, found without running anything.

#ifndef HIPSHIFT_BUILD_MAKE_EVALUATION_H
#define HIPSHIFT_BUILD_MAKE_EVALUATION_H

#include "Build/Make/Syntax/Words.h"
#include "Tree.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Build/SideSteps.h"

namespace hipshift::make {

/// The file that a ported Makefile includes, from the top of the port.
constexpr llvm::StringLiteral SupportMakefile = "hipshift/hip.mk";
/// The macro by which a check knows that a host compile got HIP's flags.
constexpr llvm::StringLiteral PlatformMacro = "__HIP_PLATFORM_AMD__";

/// How a command came to be run.
enum class Written : uint8_t {
  InRecipe,
  InTemplate, ///< By text that `$(eval)` or a variable supplied. Its place is the use of that.
  BuiltIn,    ///< By one of Make's own rules. It has no place.
};

/// One run of a compiler, an archiver, a program of NVIDIA's, or an unknown one that compiles CUDA.
struct Invocation {
  std::string Name;
  Program Tool = Program::Unknown;
  CompileCommand Line; ///< Paths are resolved.
  std::vector<std::string> Arguments;
  std::vector<Unit> Units;
  std::vector<size_t> Inputs; ///< The earlier invocations that made what it reads.
  std::vector<std::string> ToolkitLibraries;
  Span Where;
  Written How = Written::InRecipe;
  FileId Entry = NoFile; ///< The Makefile that this `make` was started with.
  std::string Target;    ///< Whose recipe ran it, or ran the make that did.
  bool InDefaultGoal = false;
  bool InputsAreKnown = true;
};

/// Words for make's command line: `NAME=VALUE`, or a goal in place of the default one.
using Settings = std::vector<std::string>;

/// The sources that a build copies, links or fills in, by the paths of what it makes of them.
using Copies = std::map<std::string, FileId>;

struct Evaluation {
  FileId Entry = NoFile;
  Settings Given;
  /// For the default goal first, then for every other target, sub-makes included.
  std::vector<Invocation> Invocations;
  std::set<FileId> Makefiles; ///< With those that only a skipped arm includes.
  std::set<FileId> Included;
  bool MissesAnInclude = false;
  bool RunsUnknownPrograms = false; ///< For the default goal.
  /// What each variable may hold, whichever arms are taken.
  std::map<std::string, std::set<std::string>, std::less<>> Values;
  std::vector<std::pair<Span, bool>> Decisions; ///< Of conditionals, in order.
  std::vector<Span> Stops;                      ///< The `$(error)` calls that are reached.
  std::set<llvm::StringRef> BuiltInRecipes;
  Copies Copied;
  SideSteps Steps;

  /// Visits the invocations that made Index's inputs, however indirectly, and Index itself.
  void forEachContributor(size_t Index, llvm::function_ref<void(const Invocation &)> Visit) const;
};

Evaluation evaluate(const Tree &Project, const Mappings &Tables, FileId Entry, Settings Given);

/// Evaluates every Makefile that no other includes or runs, with the settings that switch its
/// CUDA code on.
std::vector<Evaluation> evaluateAll(const Tree &Project, const Mappings &Tables);

/// Describes a command whose words are fully expanded. Absent if it runs no program of interest.
std::optional<Invocation> describeCommand(const Tree &Project, const Mappings &Tables,
                                          llvm::StringRef Folder, const Command &Expanded,
                                          const Copies &Copied = {});

struct CommandUse {
  Span Where;
  bool InDefaultGoal = true;
  bool IsProbe = false;    ///< `$(shell)` runs it.
  bool IsCaptured = false; ///< What it prints goes to a file or a pipe.
};

/// Notes the sources that a command copies or writes, the script that it runs, and what it fetches.
void noteSideCommand(const Tree &Project, llvm::StringRef Folder, const Command &Expanded,
                     CommandUse Use, Evaluation &Out);

} // namespace hipshift::make

#endif
