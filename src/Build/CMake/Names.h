// The names that CMake and its CUDA modules define, from mappings/build/cmake-names.tsv.

#ifndef HIPSHIFT_BUILD_CMAKE_NAMES_H
#define HIPSHIFT_BUILD_CMAKE_NAMES_H

#include "hipshift/Mappings/Mappings.h"

namespace hipshift::cmake {

enum class BuildNameKind : uint8_t {
  Variable,
  Compiler,   ///< A variable that holds nvcc.
  Folder,     ///< A variable that holds a folder of the toolkit.
  FlagString, ///< A variable that holds nvcc's flags, between blanks.
  FlagList,   ///< The same, as a list.
  Property,
  Command,
  HipCommand, ///< A command of FindHIP.
  Package,
  Target,
  Flag, ///< A flag that no program but nvcc has.
};

enum class BuildAction : uint8_t { Keep, Rename, Differs, Drop, Unsupported };

struct BuildName {
  llvm::StringRef Name; ///< A final `*` matches any text.
  BuildNameKind Kind = BuildNameKind::Variable;
  BuildAction Action = BuildAction::Keep;
  llvm::StringRef Target;
  /// What a variable or property holds under HIP, as CMake text, where the port has no other name.
  llvm::StringRef Value;
  llvm::StringRef Note;

  /// The new name for one that this row matches.
  std::string targetFor(llvm::StringRef Matched) const;
};

llvm::ArrayRef<BuildName> buildNames();
const BuildName *findBuildName(llvm::StringRef Name, BuildNameKind Kind);
/// A row of any of the kinds that are variables.
const BuildName *findVariable(llvm::StringRef Name);

/// The library that one of FindCUDA's variables holds, as `CUDA_CUBLAS_LIBRARIES` does.
const Library *libraryOfVariable(llvm::StringRef Name, const Mappings &Tables);

/// Does this word end a COMMAND of add_custom_command, add_custom_target or execute_process?
bool isCustomCommandKeyword(llvm::StringRef Word);

} // namespace hipshift::cmake

#endif
