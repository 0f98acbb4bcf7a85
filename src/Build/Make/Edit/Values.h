// What a word of a Makefile or script may stand for, whichever way its conditions go.

#ifndef HIPSHIFT_BUILD_MAKE_VALUES_H
#define HIPSHIFT_BUILD_MAKE_VALUES_H

#include "Build/Make/Syntax/Words.h"
#include <map>
#include <optional>
#include <set>

namespace hipshift::make {

/// `$(NAME)` or `${NAME}`, and in a script `$NAME` or `${NAME:-DEFAULT}`.
struct VariableUse {
  llvm::StringRef Text;
  llvm::StringRef Name;
  llvm::StringRef Default;
};

std::optional<VariableUse> leadingVariable(llvm::StringRef Text, Reader By);

/// Where the words end up.
struct Destination {
  bool Nvcc = false;     ///< Among nvcc's flags.
  bool Other = false;    ///< Anywhere else: with a host compiler, or inside another word.
  bool Runs = false;     ///< The first word is run as a program.
  bool Searched = false; ///< Each word is looked for as a file.
  bool LibraryNames = false;

  bool onlyNvcc() const { return Nvcc && !Other; }
};

constexpr Destination ToShell{false, true, true};
constexpr Destination Elsewhere{false, true};

class PossibleValues {
public:
  explicit PossibleValues(Reader By) : By(By) {}

  /// What Text may expand to. References to anything but a variable stay as they are.
  std::vector<std::string> of(llvm::StringRef Text) const;
  bool mayRun(const Word &Name, llvm::function_ref<bool(Program)> Wanted) const;
  /// The index of the word that names the program, after those that may vanish or only launch it.
  size_t programIndex(llvm::ArrayRef<Word> Words) const;

  /// Where a command's words go: to the compiler that it names, or else where Outer says.
  Destination destinationOf(llvm::ArrayRef<Word> Words, Destination Outer) const;
  bool mayCompile(const Word &Name) const;

  /// Does this variable hold the toolkit's folder?
  bool isToolkitRoot(llvm::StringRef Name) const;
  /// The part of the toolkit that a path names, if it is inside whatever its variables hold.
  std::optional<std::string> toolkitPartOf(llvm::StringRef Path) const;

  Reader By;
  std::map<std::string, std::set<std::string>, std::less<>> Table;
};

} // namespace hipshift::make

#endif
