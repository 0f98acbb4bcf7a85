// The symbol facts of all units, by name and by unit.

#ifndef HIPSHIFT_LINK_SYMBOLTABLE_H
#define HIPSHIFT_LINK_SYMBOLTABLE_H

#include "hipshift/Core/FactSet.h"
#include "hipshift/Core/Facts/Link.h"
#include <map>
#include <set>

namespace hipshift {

using UnitSet = std::set<FileId>;
using Definitions = std::vector<const SymbolDefined *>;
using SymbolNeeds = std::vector<const SymbolNeeded *>;

class SymbolTable {
public:
  explicit SymbolTable(const FactSet &Facts);

  const SymbolNeeds &needsOf(FileId Unit) const { return lookUp(Needs, Unit); }
  /// Those that the unit has under one condition. Caller is as in SymbolNeeded.
  const SymbolNeeds &needsOf(FileId Unit, NeedCondition When, llvm::StringRef Caller) const {
    return lookUp(NeedsByCondition, {Unit, When, Caller});
  }
  const Definitions &definitionsIn(FileId Unit) const { return lookUp(Defines, Unit); }
  /// The definitions of the symbol that a fact names, for the same side, in the whole tree.
  const Definitions &definitionsOf(const SymbolFact &Symbol) const;
  /// The same, in these units.
  Definitions definitionsOf(const SymbolFact &Symbol, const UnitSet &Among) const;
  /// Was the unit parsed without an error, so that all its symbols are here, and does
  /// every variant of it need the same?
  bool isKnown(FileId Unit) const { return Known.count(Unit); }

  /// Does only some of the ways in which its unit is compiled make this definition?
  bool isInSomeVariants(const SymbolDefined &Definition) const {
    return Partial.count(&Definition);
  }

private:
  template <typename Key, typename List>
  static const List &lookUp(const std::map<Key, List> &Index, const Key &Wanted) {
    static const List Empty;
    auto Found = Index.find(Wanted);
    return Found == Index.end() ? Empty : Found->second;
  }

  std::map<FileId, SymbolNeeds> Needs;
  std::map<std::tuple<FileId, NeedCondition, llvm::StringRef>, SymbolNeeds> NeedsByCondition;
  std::map<FileId, Definitions> Defines;
  std::map<std::pair<bool, llvm::StringRef>, Definitions> ByName;
  std::map<std::tuple<bool, llvm::StringRef, FileId>, Definitions> ByNameAndUnit;
  UnitSet Known;
  std::set<const SymbolDefined *> Partial;
};

} // namespace hipshift

#endif
