// Gives calls of min and max the overloads that they have under nvcc.
//
// Where a parse shows the types, only the calls whose result would change are edited. Elsewhere
// every call is that surely means CUDA's function, since hipshift::min is right for every type.

#include "Rules/Engine/Coverage.h"
#include "Rules/Text/Sight.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {
namespace {

void qualify(Span Where, StringRef Name, Findings &Out) {
  Out.change(Rule::MinMax, ChangeKind::Portable, {Edit::replace(Where, "hipshift::" + Name)})
      .needs("hipshift/minmax.h");
}

/// The name of a class or a namespace. Empty if it has none, and for other scopes.
StringRef nameOfScope(const ScannedFile &Scan, const Scope &Around) {
  if (Around.Kind != ScopeKind::Class && Around.Kind != ScopeKind::Namespace)
    return {};
  StringRef Name;
  bool AfterKey = false;
  for (uint32_t Index = Around.Head.First; Index < Around.Head.End; ++Index) {
    if (uint32_t Close = templateClose(Scan, Index); Close != None)
      Index = Close;
    else if (is_contained({"class", "struct", "union", "namespace"}, Scan.text(Index)))
      AfterKey = true;
    else if (AfterKey && Scan.is(Index, ":"))
      break;
    else if (AfterKey && Scan.isWord(Index) && !Scan.is(Index, "final"))
      Name = Scan.text(Index);
  }
  return Name;
}

/// Is the comma between arguments or values, and not between declarators or member initialisers?
bool separatesValues(const ScannedFile &Scan, uint32_t Comma) {
  for (uint32_t Index = Scan.previous(Comma); Index != None && !Scan.is(Index, ";");
       Index = Scan.previous(Index)) {
    if (Scan.is(Index, "<<<"))
      return true;
    if (Scan.partner(Index) < Index)
      Index = Scan.partner(Index);
    else if (Scan.partner(Index) != None)
      return !Scan.is(Index, "{") ||
             (Scan.functionAt(Index) && !Scan.is(Scan.previous(Index), ")"));
  }
  return false;
}

/// Does this unqualified word declare a function, a variable or a macro, or initialise a member?
bool declares(const ScannedFile &Scan, uint32_t Word) {
  const uint32_t Before = Scan.previous(Word);
  const Macro *Around = Scan.macroAt(Word);
  if (isDeclared(Scan, Word) || (Around && Around->Name == Word) ||
      templateOpen(Scan, Before) != None)
    return true;
  if (Scan.is(Before, ","))
    return !separatesValues(Scan, Before);
  return !Around && !Scan.functionAt(Word) && is_contained({":", "*", "&"}, Scan.text(Before));
}

/// Tells, from tokens alone, the calls of one of the two names that can only mean CUDA's function.
class CallFinder {
public:
  CallFinder(const RuleContext &Context, StringRef Name) : Context(Context), Name(Name) {
    SeesOwn = filesThatSee(Context.Code, [&](const Source &In) { return readDeclarations(In); });
    addDerivedClasses();
    StringSet<> Namespaces;
    for (const Source &In : Context.Code.Sources)
      for (const Scope &Around : In.Scan.Scopes)
        if (Around.Kind == ScopeKind::Namespace)
          Namespaces.insert(nameOfScope(In.Scan, Around));
    Namespaces.erase("std");
    SeesOwn.insert_range(filesThatOpen([&](StringRef Space) { return Owners.contains(Space); }));
    SeesLibraries = filesThatOpen([&](StringRef Space) { return !Namespaces.contains(Space); });
  }

  bool isCudas(const Source &In, TokenRange Callee) const {
    const ScannedFile &Scan = In.Scan;
    const uint32_t Word = Callee.End - 1;
    if (SeesOwn.contains(In.id()) || (Callee.size() == 1 && mayBeHidden(Scan, Word)))
      return false;
    // Host code may mean std::min, or whatever a host compiler has in sight.
    return isInDeviceFunction(Scan, Word) ||
           (!SeesLibraries.contains(In.id()) &&
            (!In.InHostUnit || isInFunctionForDevice(Scan, Word)));
  }

private:
  /// Notes the scopes that declare the name. Returns whether the file makes it a global or a macro.
  bool readDeclarations(const Source &In) {
    const ScannedFile &Scan = In.Scan;
    bool Global = false;
    for (uint32_t Word : Scan.find(Name)) {
      const Macro *InMacro = Scan.macroAt(Word);
      bool Declared =
          Scan.is(Word + 1, "(") && globalName(Scan, Word).size() == 1 &&
          (InMacro || (Scan.inCode(Word) && definitionAround(Scan, Word).empty()) ||
           (!Scan.functionAt(Word) && !is_contained({":", ","}, Scan.text(Word - 1)))) &&
          declares(Scan, Word);
      bool Imported = Scan.is(Word + 1, ";") && !Scan.functionAt(Word) &&
                      Scan.is(declarationAround(Scan, Word).First, "using");
      if (!(Declared || Imported || (InMacro && InMacro->Name == Word)) ||
          !Context.Covered.mayBeCompiled(In, Scan.Tokens[Word].Begin))
        continue;
      StringRef Owner;
      for (uint32_t At = InMacro ? None : Scan.scopeAt(Word); At != None && Owner.empty();
           At = Scan.Scopes[At].Parent)
        Owner = nameOfScope(Scan, Scan.Scopes[At]);
      if (Owner.empty())
        Global = true;
      else
        Owners.insert(Owner);
    }
    return Global;
  }

  void addDerivedClasses() {
    for (size_t Known = 0; Known != Owners.size();) {
      Known = Owners.size();
      for (const Source &In : Context.Code.Sources)
        for (const Scope &Around : In.Scan.Scopes)
          if (Around.Kind == ScopeKind::Class && namesOwner(In.Scan, Around.Head))
            Owners.insert(nameOfScope(In.Scan, Around));
    }
  }

  /// The files that can see a using-directive for such a namespace.
  DenseSet<FileId> filesThatOpen(function_ref<bool(StringRef)> Matches) const {
    return filesThatSee(Context.Code, [&](const Source &In) {
      return any_of(In.Scan.find("namespace"), [&](uint32_t Index) {
        return In.Scan.is(Index - 1, "using") &&
               Matches(In.Scan.text(declarationAround(In.Scan, Index).End - 1));
      });
    });
  }

  /// With Qualifying, only where a `::` follows, as in the head of a method defined outside.
  bool namesOwner(const ScannedFile &Scan, TokenRange Head, bool Qualifying = false) const {
    for (uint32_t Index = Head.First; Index < Head.End; ++Index) {
      if (!Owners.contains(Scan.text(Index)))
        continue;
      const uint32_t Close = templateClose(Scan, Index + 1);
      if (!Qualifying || Scan.is((Close == None ? Index : Close) + 1, "::"))
        return true;
    }
    return false;
  }

  /// May a local, a member or a function of a namespace hide the global function here?
  bool mayBeHidden(const ScannedFile &Scan, uint32_t Word) const {
    const TokenRange Definition = definitionAround(Scan, Word);
    auto IsLocal = [&](uint32_t Other) {
      return Scan.is(Other + 1, ";")
                 ? Scan.is(declarationAround(Scan, Other).First, "using") || isDeclared(Scan, Other)
                 : globalName(Scan, Other).size() == 1 &&
                       (isDeclared(Scan, Other) ||
                        (Scan.is(Other + 1, "(") && declares(Scan, Other)));
    };
    ArrayRef<uint32_t> All = Scan.find(Name);
    if (declares(Scan, Word) ||
        std::any_of(lower_bound(All, Definition.First), lower_bound(All, Definition.End), IsLocal))
      return true;
    if (const Macro *Around = Scan.macroAt(Word))
      return !Owners.empty() || is_contained(Around->Parameters, Name);
    for (uint32_t At = Scan.scopeAt(Word); At != None; At = Scan.Scopes[At].Parent) {
      const Scope &Around = Scan.Scopes[At];
      if (Around.Kind != ScopeKind::Block &&
          namesOwner(Scan, Around.Head, /*Qualifying=*/Around.Kind == ScopeKind::Function))
        return true;
    }
    // In a constructor's initialisers, the call is still outside the body.
    return !Scan.functionAt(Word) && namesOwner(Scan, Definition, /*Qualifying=*/true);
  }

  const RuleContext &Context;
  StringRef Name;
  StringSet<> Owners; ///< The classes and namespaces in which the name is the project's.
  DenseSet<FileId> SeesOwn;
  DenseSet<FileId> SeesLibraries; ///< A namespace from outside the project is open there.
};

/// Is this arithmetic on plain numbers, and on variables that its function declares as `int`?
bool isPlainInt(const ScannedFile &Scan, TokenRange Value) {
  const TokenRange Definition = definitionAround(Scan, Value.First);
  auto IsInt = [&](uint32_t Word) {
    ArrayRef<uint32_t> All = Scan.find(Scan.text(Word));
    SmallVector<uint32_t> Declarations;
    std::copy_if(lower_bound(All, Definition.First), lower_bound(All, Definition.End),
                 std::back_inserter(Declarations),
                 [&](uint32_t Other) { return declares(Scan, Other); });
    // One in an inner block may have ended, and leave the name to a member or a global.
    auto IsInSight = [&](uint32_t Declared) {
      if (Declared > Word || !Scan.functionAt(Declared))
        return Declared < Word;
      if (!Scan.is(Declared - 2, "("))
        return Scan.Scopes[Scan.scopeAt(Declared)].Body.contains(Word);
      const uint32_t Close = Scan.partner(Declared - 2);
      return Close != None && Word < (Scan.is(Close + 1, "{") ? Scan.partner(Close + 1) : Close);
    };
    return any_of(Declarations, IsInSight) && all_of(Declarations, [&](uint32_t Declared) {
             return Scan.is(Declared - 1, "int") &&
                    is_contained({"(", ",", ";", "{", "}"},
                                 Scan.text(Declared - (Scan.is(Declared - 2, "const") ? 3 : 2))) &&
                    is_contained({"=", ",", ";", ")"}, Scan.text(Declared + 1));
           });
  };
  for (uint32_t Index = Value.First; Index < Value.End; ++Index) {
    StringRef Text = Scan.text(Index);
    bool IsNumber = Text.size() < strlen("2147483648") && all_of(Text, isDigit);
    if (!IsNumber && !is_contained({"+", "-", "*", "/", "%", "(", ")"}, Text) &&
        (!Scan.isWord(Index) || Scan.macroAt(Index) || !IsInt(Index)))
      return false;
  }
  return true;
}

void portUntypedCalls(const RuleContext &Context, StringRef Name, Findings &Out) {
  std::optional<CallFinder> Finder;
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Word : In.Scan.find(Name)) {
      const ScannedFile &Scan = In.Scan;
      const TokenRange Callee = globalName(Scan, Word);
      if (Callee.empty() || !Scan.is(Word + 1, "(") || !Scan.inCode(Word) || !isCudaCode(In) ||
          !Context.isUntyped(Scan.span(Word)) ||
          !Context.Covered.mayBeCompiled(In, Scan.Tokens[Word].Begin))
        continue;
      std::optional<Call> Made = callAfter(Scan, Word);
      if (!Made || Made->Arguments.size() != 2 ||
          (isPlainInt(Scan, Made->Arguments[0]) && isPlainInt(Scan, Made->Arguments[1])))
        continue;
      if (!Finder)
        Finder.emplace(Context, Name);
      if (Finder->isCudas(In, Callee))
        qualify(Scan.span(Callee), Name, Out);
    }
}

} // namespace

void portMinMax(const RuleContext &Context, Findings &Out) {
  for (const MinMaxCall &Call : Context.Facts.of<MinMaxCall>())
    qualify(Call.Where, Call.Name, Out);
  for (const RealSubscript &Rejected : Context.Facts.of<RealSubscript>()) {
    const ScannedFile &Scan = Context.scan(Rejected.Where.File);
    TokenRange Subscript = Scan.tokensIn(Rejected.Where);
    for (uint32_t Index = Subscript.First; Index < Subscript.End; ++Index)
      if (isIn(NameGroup::MinMax, Scan.text(Index)) && Scan.is(Index + 1, "(") &&
          globalName(Scan, Index).size() == 1)
        qualify(Scan.span(Index), Scan.text(Index), Out);
  }
  for (StringRef Name : namesIn(NameGroup::MinMax))
    portUntypedCalls(Context, Name, Out);
}

} // namespace hipshift
