// The links that a build makes, each as the units that go into it.

#ifndef HIPSHIFT_LINK_PROGRAMS_H
#define HIPSHIFT_LINK_PROGRAMS_H

#include "SymbolTable.h"
#include "hipshift/Link/Link.h"

namespace hipshift {

/// An executable, a shared library, or units of which it is not known where they end up.
struct Program {
  std::string Name;
  UnitSet Objects; ///< Linked whether or not anything needs them.
  UnitSet Units;   ///< Those, and the members of its static libraries.
  UnitSet Shared;  ///< The units of its shared libraries, whose device code it cannot reach.
  bool IsExecutable = false;
  bool IsReal = false;   ///< False for units that are only guessed to belong together.
  bool Complete = false; ///< Nothing else is linked, and every unit's symbols are known.
};

/// For each unit, the others that define what it uses; of several that would do, the nearest.
std::map<FileId, UnitSet> findCalls(const LinkInputs &In, const SymbolTable &Symbols);

/// The build's own targets, or those that the port will give a tree with no build.
std::vector<Target> targetsOf(const LinkInputs &In, const std::map<FileId, UnitSet> &Calls);

/// Every unit is in at least one.
std::vector<Program> programsOf(const LinkInputs &In, llvm::ArrayRef<Target> Targets,
                                const std::map<FileId, UnitSet> &Calls, const SymbolTable &Symbols);

} // namespace hipshift

#endif
