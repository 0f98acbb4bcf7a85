// nvcc takes `this->Size` in a constant expression if Size is a static constant. Clang does not, so
// the class is named instead, which means the same for any data member.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

static bool declaresConstant(const Source &In, StringRef Name) {
  const ScannedFile &Scan = In.Scan;
  return any_of(Scan.find(Name), [&](uint32_t Index) {
    const uint32_t Around = Scan.scopeAt(Index);
    if (Around == None || Scan.Scopes[Around].Kind != ScopeKind::Class)
      return Around != None && Scan.Scopes[Around].Kind == ScopeKind::Enum;
    return is_contained({"=", "{"}, Scan.text(Index + 1)) &&
           containsAny(Scan, declarationAround(Scan, Index), {"static"});
  });
}

static bool needsConstant(const ScannedFile &Scan, uint32_t This) {
  const TokenRange Statement = declarationAround(Scan, This);
  bool AfterColon = false;
  for (uint32_t Index = This; Index-- > Statement.First;) {
    const StringRef Text = Scan.text(Index);
    AfterColon |= Text == ":";
    if ((Text == "case" && !AfterColon) || Text == "static_assert" || Text == "__shared__" ||
        (Text == "constexpr" && (!Scan.is(Index + 1, "(") || Scan.partner(Index + 1) > This)))
      return true;
    if (Text == "<" && Scan.isWord(Index - 1))
      if (const uint32_t Close = templateClose(Scan, Index); Close != None && Close > This)
        return true;
  }
  return false;
}

/// The name that the class has inside the method around a token. Empty if the tokens do not show
/// it.
static StringRef classAround(const ScannedFile &Scan, uint32_t Index) {
  for (uint32_t At = Scan.scopeAt(Index); At != None; At = Scan.Scopes[At].Parent) {
    const Scope &Own = Scan.Scopes[At];
    for (uint32_t Next = Own.Head.First; Next < Own.Head.End; ++Next) {
      const uint32_t Last = Scan.is(Next + 1, "<") ? templateClose(Scan, Next + 1) : Next;
      if (!Scan.isWord(Next) || Last == None)
        continue;
      if (Own.Kind == ScopeKind::Class && !Scan.is(Next, "final") &&
          (Scan.is(Last + 1, ":") || Scan.is(Last + 1, "final") || Last + 1 == Own.Head.End))
        return Scan.text(Next);
      if (Own.Kind == ScopeKind::Function && Scan.is(Last + 1, "::") &&
          (Scan.is(Last + 3, "(") || Scan.is(Last + 2, "operator") || Scan.is(Last + 2, "~")))
        return Scan.text(Next);
      Next =
          Scan.is(Last + 1, "(") && Scan.partner(Last + 1) != None ? Scan.partner(Last + 1) : Last;
    }
    if (Own.Kind == ScopeKind::Class)
      break;
  }
  return {};
}

void nameConstantsByClass(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources) {
    const ScannedFile &Scan = In.Scan;
    for (const uint32_t This : In.InHipUnit ? Scan.find("this") : ArrayRef<uint32_t>()) {
      if (!Scan.is(This + 1, "->") || !Scan.isWord(This + 2) || Scan.is(This + 3, "(") ||
          Scan.macroAt(This) || !needsConstant(Scan, This) ||
          none_of(Context.Code.Sources, [&](const Source &Other) {
            return declaresConstant(Other, Scan.text(This + 2));
          }))
        continue;
      if (const StringRef Class = classAround(Scan, This); !Class.empty())
        Out.change(Rule::DependentName, ChangeKind::Portable,
                   {Edit::replace(Scan.span({This, This + 2}), Class + "::")});
    }
  }
}

} // namespace hipshift
