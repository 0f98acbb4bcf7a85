#include "SymbolTable.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

SymbolTable::SymbolTable(const FactSet &Facts) {
  for (const Fact &Each : Facts.of(FactKind::SymbolNeeded)) {
    Needs[Each.Unit].push_back(&Each);
    NeedsByUser[{Each.Unit, Each.Values.front()}].push_back(&Each);
  }
  for (const Fact &Each : Facts.of(FactKind::SymbolDefined)) {
    Defines[Each.Unit].push_back(&Each);
    ByName[{Each.OnDevice, Each.Name}].push_back(&Each);
    ByNameAndUnit[{Each.OnDevice, Each.Name, Each.Unit}].push_back(&Each);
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
  const FactList &All = definitionsOf(Symbol);
  FactList Found;
  // Many small programs may each define the name, or one large program may define it once.
  if (All.size() <= Among.size()) {
    copy_if(All, std::back_inserter(Found),
            [&](const Fact *Each) { return Among.count(Each->Unit); });
    return Found;
  }
  for (FileId Unit : Among)
    append_range(Found, lookUp(ByNameAndUnit, {Symbol.OnDevice, Symbol.Name, Unit}));
  llvm::sort(Found); // They are all in one array, whose order the other way keeps too.
  return Found;
}

} // namespace hipshift
