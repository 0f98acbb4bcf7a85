#include "SymbolTable.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

SymbolTable::SymbolTable(const FactSet &Facts) {
  for (const Fact &Each : Facts.of(FactKind::SymbolNeeded))
    Needs[Each.Unit].push_back(&Each);
  for (const Fact &Each : Facts.of(FactKind::SymbolDefined)) {
    Defines[Each.Unit].push_back(&Each);
    ByName[{Each.OnDevice, Each.Name}].push_back(&Each);
  }
  for (const Fact &Each : Facts.of(FactKind::Compiled))
    Known.insert(Each.Unit);
  for (FactKind Fault : {FactKind::MissingInclude, FactKind::CompilerError})
    for (const Fact &Each : Facts.of(Fault))
      Known.erase(Each.Unit);
}

const FactList &SymbolTable::definitionsOf(const Fact &Symbol) const {
  return lookUp(ByName, {Symbol.OnDevice, Symbol.Name});
}

FactList SymbolTable::definitionsOf(const Fact &Symbol, const UnitSet &Among) const {
  FactList Found = definitionsOf(Symbol);
  erase_if(Found, [&](const Fact *Each) { return !Among.count(Each->Unit); });
  return Found;
}

} // namespace hipshift
