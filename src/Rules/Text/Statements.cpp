#include "Statements.h"
#include "MacroText.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace hipshift {

bool isInDeviceFunction(const ScannedFile &Scan, uint32_t Index, const MacroText *Macros) {
  const Scope *Function = Scan.macroAt(Index) ? nullptr : Scan.functionAt(Index);
  auto IsMarked = [&](ArrayRef<StringRef> Words) {
    auto Spells = [&](MacroText::Definition Defined) {
      return containsAny(*Defined.Scan, Defined.Defined->Body, Words);
    };
    return containsAny(Scan, Function->Head, Words) ||
           (Macros && any_of(seq(Function->Head.First, Function->Head.End), [&](uint32_t Word) {
              return any_of(Macros->definitionsOf(Scan.text(Word)), Spells);
            }));
  };
  return Function && IsMarked({"__device__", "__global__"}) && !IsMarked({"__host__"});
}

bool isInFunctionForDevice(const ScannedFile &Scan, uint32_t Index) {
  const Scope *Function = Scan.macroAt(Index) ? nullptr : Scan.functionAt(Index);
  return Function && containsAny(Scan, Function->Head, {"__device__", "__global__"});
}

TokenRange definitionAround(const ScannedFile &Scan, uint32_t Index) {
  if (const Macro *Around = Scan.macroAt(Index))
    return Around->Body;
  const Scope *Function = Scan.functionAt(Index);
  if (!Function) {
    auto Next =
        partition_point(Scan.Scopes, [&](const Scope &Other) { return Other.Body.First <= Index; });
    if (Next == Scan.Scopes.end() || Next->Kind != ScopeKind::Function ||
        !Next->Head.contains(Index))
      return {};
    Function = &*Next;
  }
  return {Function->Head.First, Function->Body.End};
}

bool declaresMember(const Project &Code, StringRef Name) {
  return any_of(Code.Sources, [&](const Source &In) {
    return any_of(In.Scan.find(Name), [&](uint32_t Index) {
      uint32_t Around = In.Scan.scopeAt(Index);
      return Around != None && In.Scan.Scopes[Around].Kind == ScopeKind::Class &&
             isDeclared(In.Scan, Index);
    });
  });
}

static bool endsStatement(const ScannedFile &Scan, uint32_t Index) {
  const Macro *Around = Scan.macroAt(Index);
  return Index == None || is_contained({";", "{", "}"}, Scan.text(Index)) ||
         (Around && !Around->Body.contains(Index));
}

TokenRange declarationAround(const ScannedFile &Scan, uint32_t Index) {
  TokenRange Whole{Index, Index + 1};
  while (!endsStatement(Scan, Scan.previous(Whole.First)) &&
         Scan.previous(Whole.First) == Whole.First - 1)
    --Whole.First;
  while (!endsStatement(Scan, Scan.next(Whole.End - 1)) && Scan.next(Whole.End - 1) == Whole.End)
    ++Whole.End;
  return Whole;
}

Edit lastStatement(const ScannedFile &Scan, Span Bracket, StringRef Statement) {
  StringRef Text = Scan.Source->Text;
  uint32_t Index = Scan.tokenAt(Bracket.Begin);
  uint32_t Line = lineStart(Text, Bracket.Begin);
  if (!Text.slice(Line, Bracket.Begin).trim().empty() || Scan.macroAt(Index) ||
      Scan.partner(Index) == None)
    return Edit::insert(Bracket.File, Bracket.Begin, Statement + " ");
  uint32_t First = Scan.Tokens[Scan.next(Scan.partner(Index))].Begin;
  StringRef Indent =
      Text.substr(lineStart(Text, First)).take_while([](char C) { return C == ' ' || C == '\t'; });
  return Edit::insert(Bracket.File, Line, Indent + Statement + Scan.Source->lineEnd());
}

} // namespace hipshift
