// What the editor knows of all the tree's CMake files before it changes any.
//
// It holds for every arm and every call, because variables are followed by name alone: whatever is
// ever put in a variable may reach wherever that variable is used.

#ifndef HIPSHIFT_BUILD_CMAKE_NAMEUSES_H
#define HIPSHIFT_BUILD_CMAKE_NAMEUSES_H

#include "Build/CMake/Syntax/Syntax.h"
#include "hipshift/Mappings/Mappings.h"
#include <set>

namespace hipshift::cmake {

using NameSet = std::set<std::string, std::less<>>;

/// How the flags in a place are told apart.
enum class FlagStyle : uint8_t {
  String,  ///< By blanks, as in CMAKE_CUDA_FLAGS.
  Options, ///< As list items, of which repeats are dropped unless `SHELL:` joins them.
  Words,   ///< As list items, which reach a command line as they are.
  Unknown,
};

struct FlagVariable {
  FlagStyle Style = FlagStyle::Unknown;
  bool ForNvcc = false; ///< Otherwise it may reach any compiler.
};

/// A command that gives a variable a value.
struct Assignment {
  size_t Variable = 0; ///< Indices of arguments.
  size_t First = 0;
  size_t Last = 0;
  /// The arguments [First, Last) are the value, or are added to it. Otherwise it is computed.
  bool Literal = false;
};

std::optional<Assignment> assignmentIn(const Command &Call);

struct NameUses {
  NameSet Assigned;
  NameSet Tested;   ///< The variables and other words in conditions.
  NameSet Routines; ///< The project's functions and macros, in lower case.
  NameSet Targets;
  /// Variables that a template other than a CMake file reads, so that they must keep their names.
  NameSet Pinned;
  /// Variables whose values end up as a language, among link items, or that hold toolkit folders.
  NameSet Languages;
  NameSet LinkItems;
  NameSet ToolkitFolders;
  NameSet GpuQueries; ///< Variables that hold a program such as nvidia-smi.
  /// The routines that take a language, each with its keyword or the number of its parameter.
  std::set<std::pair<std::string, std::string>> LanguageArguments;
  std::map<std::string, FlagVariable, std::less<>> Flags;
  /// ROCm's packages for the libraries that the CMakeLists.txt files in and below each folder name.
  std::map<llvm::StringRef, NameSet> PackagesBelow;
  /// Those that other CMake files name, which may be included anywhere.
  NameSet PackagesAnywhere;
  /// The files that look for the toolkit.
  std::set<const Script *> Finders;

  bool takesLanguage(const Command &Call, size_t Index) const;
};

/// A copy of one of CMake's own modules, which a port no longer uses.
bool isVendoredModule(const File &Each);

NameUses findNameUses(llvm::ArrayRef<const Script *> Scripts, const FileSet &Files,
                      const Mappings &Tables);

} // namespace hipshift::cmake

#endif
