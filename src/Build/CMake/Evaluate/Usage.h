// What a target gets from the libraries that it links: CMake's usage requirements.
//
// In a long chain of libraries every target reaches most others, so each library's share is worked
// out once.

#ifndef HIPSHIFT_BUILD_CMAKE_USAGE_H
#define HIPSHIFT_BUILD_CMAKE_USAGE_H

#include "Configuration.h"

namespace hipshift::cmake {

Values valuesOf(const Properties &Props, llvm::StringRef Name);
/// The items that remain of a list's generator expressions, for a source of that language.
List evaluated(Values Items, llvm::StringRef Language);

/// The libraries whose requirements reach a target.
struct Dependencies {
  std::vector<size_t> Targets; ///< By their indices in the configuration, the nearest first.
  List Foreign;                ///< The names that are no targets.
};

class Usage {
public:
  Usage(const Configuration &Declared, const FileSet &Files);

  Dependencies dependenciesOf(const DeclaredTarget &Of) const;
  /// A property of the target, with what its folder and libraries add.
  List gather(const DeclaredTarget &Of, const Dependencies &Used, llvm::StringRef Property) const;

private:
  Dependencies named(Values Names) const;
  bool isMissingFolder(llvm::StringRef Path) const;

  const Configuration &Declared;
  const FileSet &Files;
  std::vector<Dependencies> Passed; ///< What each target has in its interface.
  /// For each property, what each target passes on. Empty if none does.
  llvm::StringMap<std::vector<List>> Interfaces;
};

} // namespace hipshift::cmake

#endif
