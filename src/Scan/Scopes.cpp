#include "Structure.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

using Brackets = SmallVector<uint32_t, 16>;

void pairBracket(ScannedFile &Scan, uint32_t Index, Brackets &Open) {
  if (Scan.Tokens[Index].Kind != TokenKind::Punctuation)
    return;
  char Bracket = Scan.text(Index).front();
  if (StringRef("([{").contains(Bracket)) {
    Open.push_back(Index);
    return;
  }
  size_t Closing = StringRef(")]}").find(Bracket);
  if (Closing == StringRef::npos)
    return;
  // A curly bracket also closes what was left open inside it.
  while (Bracket == '}' && !Open.empty() && !Scan.is(Open.back(), "{"))
    Open.pop_back();
  if (Open.empty() || Scan.text(Open.back()).front() != "([{"[Closing])
    return;
  Scan.Tokens[Index].Partner = Open.back();
  Scan.Tokens[Open.pop_back_val()].Partner = Index;
}

/// Each arm of a chain starts with the brackets that were open before the chain.
void pairBrackets(ScannedFile &Scan) {
  Brackets Open;
  std::vector<Brackets> BeforeChain;
  for (uint32_t Index = 0; Index < Scan.size();) {
    if (Scan.Tokens[Index].Directive == None) {
      pairBracket(Scan, Index++, Open);
      continue;
    }
    const Directive &Line = Scan.Directives[Scan.Tokens[Index].Directive];
    for (Brackets Own; Index < Line.Tokens.End; ++Index)
      pairBracket(Scan, Index, Own);
    if (Line.Kind == DirectiveKind::If)
      BeforeChain.push_back(Open);
    else if (BeforeChain.empty())
      continue;
    else if (Line.Kind == DirectiveKind::Elif || Line.Kind == DirectiveKind::Else)
      Open = BeforeChain.back();
    else if (Line.Kind == DirectiveKind::Endif)
      BeforeChain.pop_back();
  }
}

TokenRange headOf(const ScannedFile &Scan, uint32_t Bracket) {
  constexpr unsigned LongestHead = 400;
  uint32_t First = Bracket;
  for (unsigned Steps = 0; Steps < LongestHead; ++Steps) {
    uint32_t Before = Scan.previous(First);
    StringRef Text = Scan.text(Before);
    // In `T() : a{1}, b{2} {` the head goes on past the initialisers.
    bool Initialiser = Text == "}" && (Scan.is(First, ",") || First == Bracket) &&
                       Scan.isWord(Scan.previous(Scan.partner(Before)));
    if (Initialiser || Text == ")" || Text == "]")
      Before = Scan.partner(Before);
    else if (Text == ";" || Text == "{" || Text == "}" || Text == "(")
      break;
    if (Before >= First)
      break;
    First = Before;
  }
  return {First, Bracket};
}

bool isAttribute(StringRef Word) {
  return is_contained({"__attribute__", "alignas", "__align__", "__declspec", "decltype"}, Word);
}

ScopeKind kindOf(const ScannedFile &Scan, TokenRange Head, ScopeKind Around) {
  if (Around == ScopeKind::Function || Around == ScopeKind::Block)
    return ScopeKind::Block;
  uint32_t Last = Scan.previous(Head.End);
  if (Last != None && Scan.Tokens[Last].Kind == TokenKind::String)
    return ScopeKind::Linkage;
  ScopeKind Kind = ScopeKind::Block;
  for (uint32_t Index = Head.First; Index < Head.End; Index = Scan.next(Index)) {
    StringRef Text = Scan.text(Index);
    if (Text == "namespace")
      return ScopeKind::Namespace;
    if (Text == "enum") {
      Kind = ScopeKind::Enum;
    } else if (Kind != ScopeKind::Enum && is_contained({"struct", "class", "union"}, Text)) {
      Kind = ScopeKind::Class;
    } else if (Text == "(" && Scan.partner(Index) != None) {
      if (!isAttribute(Scan.text(Scan.previous(Index))))
        Kind = ScopeKind::Function;
      Index = Scan.partner(Index);
    }
  }
  return Scan.is(Last, "=") ? ScopeKind::Block : Kind;
}

} // namespace

void readScopes(ScannedFile &Scan) {
  pairBrackets(Scan);
  uint32_t Current = None;
  for (uint32_t Index = 0; Index < Scan.size(); ++Index) {
    const Token &Each = Scan.Tokens[Index];
    if (Each.Partner == None || Each.Directive != None || !Scan.is(Index, "{"))
      continue;
    while (Current != None && !Scan.Scopes[Current].Body.contains(Index))
      Current = Scan.Scopes[Current].Parent;
    TokenRange Head = headOf(Scan, Index);
    ScopeKind Around = Current == None ? ScopeKind::Namespace : Scan.Scopes[Current].Kind;
    Scan.Scopes.push_back({kindOf(Scan, Head, Around), Current, Head, {Index + 1, Each.Partner}});
    Current = Scan.Scopes.size() - 1;
  }
}

} // namespace hipshift
