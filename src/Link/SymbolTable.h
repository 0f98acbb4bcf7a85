// The symbol facts of all units, by name and by unit.

#ifndef HIPSHIFT_LINK_SYMBOLTABLE_H
#define HIPSHIFT_LINK_SYMBOLTABLE_H

#include "hipshift/Core/Fact.h"
#include <map>

namespace hipshift {

using UnitSet = std::set<FileId>;
using FactList = std::vector<const Fact *>;

class SymbolTable {
public:
  explicit SymbolTable(const FactSet &Facts);

  const FactList &needsOf(FileId Unit) const { return lookUp(Needs, Unit); }
  /// Those that one function or initialiser of the unit has.
  const FactList &needsOf(FileId Unit, llvm::StringRef User) const {
    return lookUp(NeedsByUser, {Unit, User});
  }
  const FactList &definitionsIn(FileId Unit) const { return lookUp(Defines, Unit); }
  /// The definitions of the symbol that a fact names, for the same side, in the whole tree.
  const FactList &definitionsOf(const Fact &Symbol) const;
  /// The same, in these units.
  FactList definitionsOf(const Fact &Symbol, const UnitSet &Among) const;
  /// Was the unit parsed without an error, so that all its symbols are here?
  bool isKnown(FileId Unit) const { return Known.count(Unit); }

private:
  template <typename Key>
  const FactList &lookUp(const std::map<Key, FactList> &Index, const Key &Wanted) const {
    auto Found = Index.find(Wanted);
    return Found == Index.end() ? None : Found->second;
  }

  std::map<FileId, FactList> Needs;
  std::map<std::pair<FileId, llvm::StringRef>, FactList> NeedsByUser;
  std::map<FileId, FactList> Defines;
  std::map<std::pair<bool, llvm::StringRef>, FactList> ByName;
  std::map<std::tuple<bool, llvm::StringRef, FileId>, FactList> ByNameAndUnit;
  UnitSet Known;
  FactList None;
};

} // namespace hipshift

#endif
