// What one configuration of a CMake project declares: its folders, targets and sources.

#ifndef HIPSHIFT_BUILD_CMAKE_CONFIGURATION_H
#define HIPSHIFT_BUILD_CMAKE_CONFIGURATION_H

#include "Build/Probes.h"
#include "Interpreter.h"
#include "hipshift/Build/TemplateValues.h"
#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Project/BuildModel.h"
#include <deque>

namespace hipshift::cmake {

/// Stands for the build folder in paths.
constexpr llvm::StringLiteral BuildRoot = "/hipshift-build";
/// Every port's CMake files start from this one.
constexpr llvm::StringLiteral EntryModule = "hipshift/Hipshift.cmake";

/// By CMake's names. Paths are absolute, and generator expressions are not yet evaluated.
using Properties = std::map<std::string, List, std::less<>>;

struct Folder {
  std::string Source;
  std::string Binary;
  Properties Props; ///< With the flag variables, as they are at its end.
};

struct DeclaredTarget {
  std::string Name;
  std::optional<TargetKind> Kind; ///< Absent for an interface library.
  Span Where;
  size_t Home = 0; ///< Index of its folder.
  Properties Props;
  bool Complete = true;
};

struct Configuration {
  std::deque<Folder> Folders;
  std::deque<DeclaredTarget> Targets;
  std::map<std::string, size_t, std::less<>> TargetsByName; ///< Aliases too.
  std::map<std::string, Properties> Sources;
  /// The template of each configured file.
  std::map<std::string, FileId> Configured;
  TemplateValues Templates;
  /// The words after the compiler in each custom command that runs nvcc.
  std::vector<List> NvccCommands;

  /// The include folders of the installed packages that it found. Every source gets them last, as
  /// the targets that packages import have any names.
  List PackageFolders;
  SideSteps Steps;
  /// The files that it writes CUDA code to, with the commands that do.
  std::map<std::string, Span> WrittenCuda;
  /// The custom targets that nothing is known to need, with their commands and arguments.
  std::map<std::string, std::pair<const Command *, List>> CustomTargets;

  std::set<FileId> Reached;
  std::vector<Setting> Choices;
  std::vector<Setting> Options;
  /// The custom targets that are not in the default build, and the words of the other custom steps.
  std::set<std::string> IdleTargets;
  std::set<std::string> CustomWords;
  /// The commands that look for the toolkit before C or C++ is enabled.
  std::set<Span> EarlySearches;
  /// By command, the toolkit's names that it looks for without spelling them.
  std::map<Span, std::set<std::string>> ComputedNames;
  std::set<std::string> ComputedTargets; ///< As by `CUDA::${name}`.
  std::set<Span> AsOnNvidia;             ///< The questions that get the answer of NVIDIA's machine.
  std::set<Span> NvidiaProbes; ///< Those that the two vendors' machines answer differently.
  unsigned Stops = 0;          ///< The fatal messages that it reached.
  bool UsesCuda = false;
  bool UsesHip = false;
  /// The top folder enables CUDA or HIP as a language, so all folders have it.
  bool EnabledAtTop = false;

  DeclaredTarget *target(llvm::StringRef Name);
  Vendor machineAt(Span Question) const {
    return AsOnNvidia.count(Question) ? Vendor::Nvidia : Vendor::Amd;
  }
};

/// Reads the project whose top CMakeLists.txt is Top, with these settings in the cache.
Configuration configure(const Workspace &Tree, const File &Top, llvm::ArrayRef<Setting> Settings,
                        std::set<Span> AsOnNvidia = {});

/// Handles a command that declares a target or sets properties, in the folder at index Home.
void declare(const Command &Call, Values Args, Interpreter &State, size_t Home, Configuration &Out);

/// Handles a command that looks for an installed package or its headers.
void search(const Command &Call, Values Args, const Workspace &Tree, Interpreter &State,
            Configuration &Out);

/// Handles a command that asks about the toolkit.
void ask(const Command &Call, Values Args, const Workspace &Tree, Interpreter &State,
         Configuration &Out);

/// Handles a command that makes or downloads sources, or runs a script.
void readSideCommand(const Command &Call, Values Args, Interpreter &State, Configuration &Out);
/// Once all targets are declared, notes in Out.Steps the written CUDA code that they compile.
void findWrittenSources(Configuration &Out);

/// Adds the configuration's units and targets to Model.
void describe(const Configuration &Declared, const FileSet &Files, const Mappings &Tables,
              BuildModel &Model);

/// If this C++ compiler is a script that runs nvcc, the macros and other flags that it adds.
std::optional<List> wrapperFlags(llvm::StringRef Compiler, const FileSet &Files);

} // namespace hipshift::cmake

#endif
