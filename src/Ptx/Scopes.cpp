#include "Scopes.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::ptx {

std::vector<StringRef> identifiersOf(StringRef Text) {
  const auto IsPart = [](char C) { return isAlnum(C) || C == '_'; };
  std::vector<StringRef> Names;
  while (!(Text = Text.drop_until(IsPart)).empty()) {
    const StringRef Word = Text.take_while(IsPart);
    if (!isDigit(Word.front()))
      Names.push_back(Word);
    Text = Text.drop_front(Word.size());
  }
  return Names;
}

Scopes::Scopes(const Statement &Asm) : All(2), Registers(Asm.Outer) {
  for (const Operand &Each : Asm.Operands)
    for (StringRef Name : identifiersOf(Each.Expression))
      Taken.insert(Name);
  for (unsigned Index = 0; Index < Registers.size(); ++Index) {
    Register &Earlier = Registers[Index];
    Earlier.Outer = true;
    Earlier.Open = false;
    All.front().Registers[Earlier.Name] = Index;
    Taken.insert(Earlier.Variable);
  }
}

void Scopes::enter() {
  All.push_back({Current});
  Current = All.size() - 1;
}

void Scopes::leave() {
  if (Current > 1)
    Current = All[Current].Parent;
}

/// The prefix keeps the name apart from the user's macros, and from what macro arguments hold.
std::string Scopes::variableFor(StringRef Name) {
  std::string Stem = "ptx_";
  for (char C : Name)
    if (isAlnum(C) || (C == '_' && Stem.back() != '_'))
      Stem += C;
  std::string Variable = Stem;
  for (unsigned Count = 2; !Taken.insert(Variable).second; ++Count)
    Variable = Stem + "v" + utostr(Count);
  return Variable;
}

bool Scopes::declareRegister(StringRef Name, const Type &Holds) {
  if (!All[Current].Registers.try_emplace(Name, Registers.size()).second)
    return false;
  Registers.push_back({Name.str(), &Holds, variableFor(Name)});
  return true;
}

bool Scopes::declareLabel(StringRef Name) {
  return All[Current].Labels.try_emplace(Name, variableFor(Name)).second;
}

std::optional<unsigned> Scopes::findRegister(StringRef Name) const {
  for (unsigned At = Current;; At = All[At].Parent) {
    if (const auto Found = All[At].Registers.find(Name); Found != All[At].Registers.end())
      return Found->second;
    if (At == 0)
      return std::nullopt;
  }
}

StringRef Scopes::findLabel(StringRef Name, unsigned Scope) const {
  for (unsigned At = Scope; At != 0; At = All[At].Parent)
    if (const auto Found = All[At].Labels.find(Name); Found != All[At].Labels.end())
      return Found->second;
  return {};
}

std::vector<Register> Scopes::finish(bool OnlyDeclares) {
  for (unsigned At = Current; At > (OnlyDeclares ? 0 : 1); At = All[At].Parent)
    for (const auto &Entry : All[At].Registers)
      Registers[Entry.second].Open = true;
  return std::move(Registers);
}

} // namespace hipshift::ptx
