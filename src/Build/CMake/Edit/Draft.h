// A command as it is being edited. Passes change its words, and printing keeps the layout and the
// comments between those that are left.

#ifndef HIPSHIFT_BUILD_CMAKE_DRAFT_H
#define HIPSHIFT_BUILD_CMAKE_DRAFT_H

#include "Build/CMake/Syntax/Syntax.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/RuleIds.h"

namespace hipshift::cmake {

struct DraftArgument {
  std::string Text; ///< As it is written. Unless it is quoted, it may be several arguments.
  bool Quoted = false;
  bool Removed = false;
};

struct Draft {
  Draft(const Script &Owner, const Command &Original);

  const Script &Owner;
  const Command &Original;
  std::string Name;
  std::vector<DraftArgument> Args;
  bool Removed = false;
  /// Commands that follow it, or stand in its place if it is removed.
  std::vector<std::string> After;
  /// The new text is right for CUDA too.
  bool ForBoth = false;
  /// The CUDA names in the new text, which the module must define.
  std::set<std::string> Aliases;

  void replaceBy(std::string Command);
  void removeArguments(size_t First, size_t Last);
  /// Are there no arguments left in [First, Last)?
  bool noneLeft(size_t First, size_t Last) const;
  std::string print() const;
  /// Adds its commands, with their names in lower case.
  void printAll(std::vector<std::string> &Commands) const;
  bool changed() const;
};

/// The blanks before the command, if it is the first on its line.
llvm::StringRef indentOf(const Script &Owner, const Command &Call);

/// Turns a script's drafts into changes. A block whose every command is removed goes with them.
void applyDrafts(std::vector<Draft> &Drafts, Findings &Out);

/// The same, but each new command stands in one arm of `if(Switch)` and the old one in the other.
void applyDraftsUnder(llvm::StringRef Switch, const std::vector<Draft> &Drafts, Findings &Out);

/// The rule of the changes to CMake files.
constexpr Rule EditRule = Rule::CmakeEdit;

} // namespace hipshift::cmake

#endif
