// Follows a CMake script without running anything: variables, conditions, loops and functions.
//
// It runs only the project's files, and takes the machine for a 64-bit Linux with GCC. What it
// cannot know is empty. It always ends, because it has a budget of commands and of text.

#ifndef HIPSHIFT_BUILD_CMAKE_INTERPRETER_H
#define HIPSHIFT_BUILD_CMAKE_INTERPRETER_H

#include "Build/CMake/Syntax/Syntax.h"
#include "Build/Packages.h"
#include "Build/PathIndex.h"
#include "hipshift/Build/SideSteps.h"
#include "hipshift/Mappings/Mappings.h"
#include "llvm/ADT/StringMap.h"
#include <functional>
#include <set>

namespace hipshift::cmake {

using List = std::vector<std::string>;
using Values = llvm::ArrayRef<std::string>;

List splitList(llvm::StringRef Text);
std::string joinList(Values Items);
/// Is this one of CMake's false constants?
bool isOff(llvm::StringRef Value);
/// Gives the groups of the first match. A pattern that is malformed matches nothing.
bool matchRegex(llvm::StringRef Pattern, llvm::StringRef Text,
                llvm::SmallVectorImpl<llvm::StringRef> &Groups);

/// A value that the user could give a variable on the command line.
struct Setting {
  std::string Name;
  std::string Value;
  Span Where;
  Span Default = {}; ///< The argument that holds its default, if there is one.
};

/// A tree with its CMake files parsed.
struct Workspace {
  Workspace(const FileSet &Files, const Mappings &Tables)
      : Files(Files), Tables(Tables), All(parseAll(Files)), Paths(Files), Installed(Files) {}

  const FileSet &Files;
  const Mappings &Tables;
  Scripts All;
  PathIndex Paths;
  InstalledPackages Installed;
};

class Interpreter {
public:
  /// Receives each command that the interpreter does not handle, with its expanded arguments.
  using Handler = std::function<void(const Command &, Values)>;

  Interpreter(const Workspace &Tree, Handler Unknown);

  /// Runs the script at an absolute path, if the project has one there.
  bool include(llvm::StringRef Path);
  /// Runs a folder's CMakeLists.txt in a scope of its own, and calls AtEnd before that closes.
  void enterFolder(llvm::StringRef Source, llvm::StringRef Binary,
                   llvm::function_ref<void()> AtEnd);

  const std::string *lookup(llvm::StringRef Name) const;
  std::string get(llvm::StringRef Name) const;
  void set(llvm::StringRef Name, llvm::StringRef Value);
  void append(llvm::StringRef Name, llvm::StringRef Separator, llvm::StringRef Value);
  void setCache(llvm::StringRef Name, llvm::StringRef Value) { Cache[Name] = Value.str(); }

  /// Path as seen from the current source folder.
  std::string absolute(llvm::StringRef Path) const;
  const File *fileAt(llvm::StringRef Absolute) const;
  bool exists(llvm::StringRef Absolute) const;
  /// The project's files that match an absolute pattern, sorted.
  List glob(llvm::StringRef Pattern, bool Recurse) const;

  std::function<bool(llvm::StringRef)> IsTarget;
  /// For the paths that are not the project's.
  std::function<bool(llvm::StringRef, Span Where)> IsInstalled;
  std::set<FileId> Reached;
  /// Options, and the values that conditions looked for and did not find.
  std::vector<Setting> Choices;
  /// The cache variables that a user may set. A switch has the value that it lacks now.
  std::vector<Setting> Options;
  /// Some argument of the command that is being handled named a variable with no value.
  bool MissedVariable = false;
  /// Gets the limits that the script meets.
  SideSteps *Steps = nullptr;
  bool inFunction() const { return FunctionDepth > 0; }
  bool exhausted() const { return Budget <= 0; }

private:
  enum class Flow : uint8_t { Next, Break, Continue, Return };
  struct Routine {
    const Script *Owner = nullptr;
    size_t Index = 0;
    List Parameters;
  };
  struct Operand {
    std::string Text;
    bool Quoted = false;
  };
  class Condition;

  void giveUp(const llvm::Twine &What, bool IsSerious = true);
  Flow run(const Script &Body, size_t Begin, size_t End);
  Flow runBlock(const Script &Body, size_t Index);
  Flow runLoop(const Script &Body, size_t Index);
  Flow runCommand(const Command &Call);
  Flow call(const Routine &Called, Values Args);
  List loopItems(Values Args) const;
  bool holds(const Command &Test);

  std::string expand(llvm::StringRef Text);
  std::string expandReference(llvm::StringRef &Text, unsigned Nesting);
  std::vector<Operand> operands(const Command &Call);
  List arguments(const Command &Call);

  // Values.cpp: the commands that only compute.
  bool compute(const Command &Call, Values Args);
  void assign(const Command &Call, Values Args);
  void declareOption(const Command &Call, Values Args);
  void computeList(Values Args);
  void computeString(Values Args);
  void computeGlob(Values Args);
  void computePath(Values Args);
  void parseArguments(Values Args);

  const Workspace &Tree;
  const FileSet &Files;
  Handler Unknown;
  std::vector<llvm::StringMap<std::optional<std::string>>> Scopes;
  llvm::StringMap<std::string> Cache;
  llvm::StringMap<Routine> Routines;
  /// The arguments of the macro that is running, which stand only for `${NAME}`.
  llvm::StringMap<std::string> MacroArguments;
  int64_t Budget = 20'000'000;
  Span Running; ///< The name of the latest command.
  unsigned Depth = 0;
  unsigned FunctionDepth = 0;
};

} // namespace hipshift::cmake

#endif
