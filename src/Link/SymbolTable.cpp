#include "SymbolTable.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Errors.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

SymbolTable::SymbolTable(const FactSet &Facts) {
  for (const SymbolNeeded &Need : Facts.of<SymbolNeeded>()) {
    Needs[Need.Unit].push_back(&Need);
    NeedsByCondition[{Need.Unit, Need.When, Need.Caller}].push_back(&Need);
  }
  for (const SymbolDefined &Definition : Facts.of<SymbolDefined>()) {
    Defines[Definition.Unit].push_back(&Definition);
    ByName[{Definition.OnDevice, Definition.Name}].push_back(&Definition);
    ByNameAndUnit[{Definition.OnDevice, Definition.Name, Definition.Unit}].push_back(&Definition);
  }
  for (const CompiledText &Taken : Facts.of<CompiledText>())
    Known.insert(Taken.Unit);
  for (const MissingInclude &Missing : Facts.of<MissingInclude>())
    Known.erase(Missing.Unit);
  for (const CompilerError &Error : Facts.of<CompilerError>())
    Known.erase(Error.Unit);
}

const Definitions &SymbolTable::definitionsOf(const SymbolFact &Symbol) const {
  return lookUp(ByName, {Symbol.OnDevice, Symbol.Name});
}

Definitions SymbolTable::definitionsOf(const SymbolFact &Symbol, const UnitSet &Among) const {
  const Definitions &All = definitionsOf(Symbol);
  Definitions Found;
  // Many small programs may each define the name, or one large program may define it once.
  if (All.size() <= Among.size()) {
    copy_if(All, std::back_inserter(Found),
            [&](const SymbolDefined *Definition) { return Among.count(Definition->Unit); });
    return Found;
  }
  for (FileId Unit : Among)
    append_range(Found, lookUp(ByNameAndUnit, {Symbol.OnDevice, Symbol.Name, Unit}));
  llvm::sort(Found); // They are all in one array, whose order the other way keeps too.
  return Found;
}

} // namespace hipshift
