#include "SymbolTable.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Errors.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

SymbolTable::SymbolTable(const FactSet &Facts) {
  std::map<FileId, std::set<uint16_t>> Variants;
  for (const CompiledText &Taken : Facts.of<CompiledText>())
    Variants[Taken.Unit].insert(Taken.Variant);
  Known.insert(make_first_range(Variants).begin(), make_first_range(Variants).end());
  using SymbolInUnit = std::tuple<bool, StringRef, FileId>;
  std::map<SymbolInUnit, std::set<uint16_t>> Needing;
  std::map<SymbolInUnit, std::set<uint16_t>> Defining;
  for (const SymbolNeeded &Need : Facts.of<SymbolNeeded>()) {
    Needs[Need.Unit].push_back(&Need);
    NeedsByCondition[{Need.Unit, Need.When, Need.Caller}].push_back(&Need);
    if (Variants[Need.Unit].size() > 1 && Need.Kind != SymbolKind::Host)
      Needing[{Need.OnDevice, Need.Name, Need.Unit}].insert(Need.Variant);
  }
  // A unit defines a symbol once, however many of its checks found that.
  for (const SymbolDefined &Definition : Facts.of<SymbolDefined>()) {
    SymbolInUnit Key{Definition.OnDevice, Definition.Name, Definition.Unit};
    if (Variants[Definition.Unit].size() > 1)
      Defining[Key].insert(Definition.Variant);
    if (!ByNameAndUnit.try_emplace(Key, Definitions{&Definition}).second)
      continue;
    Defines[Definition.Unit].push_back(&Definition);
    ByName[{Definition.OnDevice, Definition.Name}].push_back(&Definition);
  }
  // Which variant a program links is not known, so what only some have proves no fault.
  for (const auto &[Key, Some] : Needing)
    if (Some.size() < Variants[std::get<FileId>(Key)].size())
      Known.erase(std::get<FileId>(Key));
  for (const auto &[Key, Some] : Defining)
    if (Some.size() < Variants[std::get<FileId>(Key)].size())
      Partial.insert(ByNameAndUnit[Key].front());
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
