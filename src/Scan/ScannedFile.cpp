#include "hipshift/Scan/ScannedFile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

StringRef ScannedFile::text(TokenRange Range) const {
  if (Range.empty())
    return {};
  Span Where = span(Range);
  return StringRef(Source->Text).slice(Where.Begin, Where.End);
}

ArrayRef<uint32_t> ScannedFile::find(StringRef Word) const {
  auto Found = Words.find(Word);
  return Found == Words.end() ? ArrayRef<uint32_t>() : Found->second;
}

std::vector<uint32_t> ScannedFile::findWords(function_ref<bool(StringRef)> Wanted) const {
  std::vector<uint32_t> Found;
  for (const auto &[Word, Places] : Words)
    if (Wanted(Word))
      append_range(Found, Places);
  llvm::sort(Found);
  return Found;
}

std::vector<uint32_t> ScannedFile::findAny(ArrayRef<StringRef> Wanted) const {
  std::vector<uint32_t> Found;
  for (StringRef Word : Wanted)
    append_range(Found, find(Word));
  llvm::sort(Found);
  return Found;
}

bool ScannedFile::mentions(ArrayRef<StringRef> Wanted) const {
  return any_of(Wanted, [&](StringRef Word) { return Words.contains(Word); });
}

uint32_t ScannedFile::next(uint32_t Index) const {
  if (Index >= size())
    return None;
  uint32_t Own = Tokens[Index].Directive;
  uint32_t Next = Index + 1;
  while (Own == None && Next < size() && Tokens[Next].Directive != None)
    Next = Directives[Tokens[Next].Directive].Tokens.End;
  return Next < size() && Tokens[Next].Directive == Own ? Next : None;
}

uint32_t ScannedFile::previous(uint32_t Index) const {
  if (Index >= size())
    return None;
  uint32_t Own = Tokens[Index].Directive;
  uint32_t Previous = Index - 1;
  while (Own == None && Previous < size() && Tokens[Previous].Directive != None)
    Previous = Directives[Tokens[Previous].Directive].Tokens.First - 1;
  return Previous < size() && Tokens[Previous].Directive == Own ? Previous : None;
}

uint32_t ScannedFile::tokenAt(uint32_t Offset) const {
  return partition_point(Tokens, [&](const Token &T) { return T.End <= Offset; }) - Tokens.begin();
}

TokenRange ScannedFile::tokensIn(Span Where) const {
  uint32_t End =
      partition_point(Tokens, [&](const Token &T) { return T.Begin < Where.End; }) - Tokens.begin();
  return {std::min(tokenAt(Where.Begin), End), End};
}

uint32_t ScannedFile::armAt(uint32_t Offset) const {
  uint32_t Index = partition_point(Arms, [&](const Arm &A) { return A.Body.Begin <= Offset; }) -
                   Arms.begin() - 1;
  while (Index != None && Offset >= Arms[Index].Body.End)
    Index = Arms[Index].Parent;
  return Index;
}

uint32_t ScannedFile::conditionAt(uint32_t Offset) const {
  uint32_t Index = armAt(Offset);
  return Index != None && Arms[Index].IsIncludeGuard ? None : Index;
}

uint32_t ScannedFile::scopeAt(uint32_t Index) const {
  uint32_t Found = partition_point(Scopes, [&](const Scope &S) { return S.Body.First <= Index; }) -
                   Scopes.begin() - 1;
  while (Found != None && !Scopes[Found].Body.contains(Index))
    Found = Scopes[Found].Parent;
  return Found;
}

const Scope *ScannedFile::functionAt(uint32_t Index) const {
  const Scope *Outermost = nullptr;
  for (uint32_t Each = scopeAt(Index); Each != None; Each = Scopes[Each].Parent)
    if (Scopes[Each].Kind == ScopeKind::Function)
      Outermost = &Scopes[Each];
  return Outermost;
}

const Macro *ScannedFile::macroAt(uint32_t Index) const {
  if (Index >= size() || Tokens[Index].Directive == None)
    return nullptr;
  uint32_t Own = Tokens[Index].Directive;
  auto Found = partition_point(Macros, [&](const Macro &M) { return M.Directive < Own; });
  return Found != Macros.end() && Found->Directive == Own ? &*Found : nullptr;
}

bool ScannedFile::inCode(uint32_t Index) const {
  if (Index >= size())
    return false;
  const Macro *Around = macroAt(Index);
  return Around ? Around->Body.contains(Index) : Tokens[Index].Directive == None;
}

} // namespace hipshift
