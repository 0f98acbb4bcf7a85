// Makes each condition on CUDA's compiler, pass, version and include-guard macros take the arm
// that CUDA 13 takes for sm_80.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Mappings/Table.h"
#include "hipshift/Scan/Condition.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr StringLiteral AnyHipPass = "__HIPCC__";

bool mayBeGuard(StringRef Word) { return Word.starts_with("CU") || Word.starts_with("__"); }

bool definesSpace(const ScannedFile &Scan, const Macro &Defined) {
  return containsAny(Scan, Defined.Body,
                     {"__device__", "__global__", "__shared__", "__constant__"}) &&
         !containsAny(Scan, Defined.Body, {"{", ";"});
}

class GuardPorter {
public:
  GuardPorter(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {
    for (const Source &In : Context.Code.Sources)
      for (const Macro &Defined : In.Scan.Macros) {
        uint32_t Offset = In.Scan.Tokens[Defined.Name].Begin;
        StringRef Name = In.Scan.text(Defined.Name);
        if (In.regionAt(Offset) == Region::HipOnly || Context.Tables.findIncludeGuard(Name))
          OwnMacros.insert(Name);
      }
  }

  void port(const Source &In) {
    const ScannedFile &Scan = In.Scan;
    for (uint32_t Index : Scan.findWords(mayBeGuard))
      if (const GuardRow *Guard = cudaGuardAt(In, Index); Guard && Scan.inCode(Index))
        portTest(In, Index, *Guard, Guard->Presence);
    for (uint32_t Arm = 0; Arm < Scan.Arms.size(); ++Arm)
      if (Scan.Arms[Arm].First == Arm && !In.KnowsHip[Arm])
        portChain(In, Arm);
  }

private:
  const GuardRow *cudaGuardAt(const Source &In, uint32_t Index) const {
    StringRef Word = In.Scan.text(Index);
    const GuardRow *Guard = mayBeGuard(Word) ? findGuard(Word) : nullptr;
    if (!Guard || !Guard->isCudas() || OwnMacros.contains(Word))
      return nullptr;
    // CUDA does not define it either unless its header is included, which libraries' headers do.
    bool Defined =
        Guard->Library.empty() || !In.InBuiltUnit || any_of(In.Visible, [&](const Library *Known) {
          return Known->Name == Guard->Library || (!Known->Implicit && Word.contains("CUDA"));
        });
    return Defined ? Guard : nullptr;
  }

  void portChain(const Source &In, uint32_t First) {
    const ScannedFile &Scan = In.Scan;
    if (holdsOnly(Scan, First, {DirectiveKind::Pragma}))
      return;
    StringRef Forced;
    for (uint32_t Arm = First; Arm != None; Arm = Scan.Arms[Arm].Next) {
      if (overrule(In, Arm))
        continue;
      TokenRange Condition = Scan.Directives[Scan.Arms[Arm].Directive].operands();
      for (uint32_t Index = Condition.First; Index < Condition.End; ++Index) {
        if (const GuardRow *Guard = cudaGuardAt(In, Index)) {
          if (Guard->Role == GuardRole::Pass && Forced.empty())
            Forced = portQualifiers(In, First) ? StringRef(AnyHipPass) : Guard->Presence;
          portTest(In, Index, *Guard, Guard->Role == GuardRole::Pass ? Forced : Guard->Presence);
        } else if (const IncludeGuard *Hips = Context.Tables.findIncludeGuard(Scan.text(Index));
                   Hips && !Hips->Target.empty() && !OwnMacros.contains(Scan.text(Index))) {
          Out.change(Rule::Guard, ChangeKind::Rename,
                     {Edit::replace(Scan.span(Index), Hips->Target)});
        }
      }
    }
  }

  static Span bodyOfChain(const ScannedFile &Scan, uint32_t First) {
    Span Whole = Scan.Arms[First].Body;
    for (uint32_t Arm = First; Arm != None; Arm = Scan.Arms[Arm].Next)
      Whole.End = Scan.Arms[Arm].Body.End;
    return Whole;
  }

  /// Does the chain hold some directives of these kinds, conditionals aside, and nothing else?
  static bool holdsOnly(const ScannedFile &Scan, uint32_t First, ArrayRef<DirectiveKind> Kinds) {
    TokenRange Body = Scan.tokensIn(bodyOfChain(Scan, First));
    for (uint32_t Index = Body.First; Index < Body.End; ++Index) {
      uint32_t Line = Scan.Tokens[Index].Directive;
      DirectiveKind Kind = Line == None ? DirectiveKind::Other : Scan.Directives[Line].Kind;
      if (!is_contained(Kinds, Kind) && (Kind < DirectiveKind::If || Kind > DirectiveKind::Endif))
        return false;
    }
    return !Body.empty();
  }

  /// Clang checks device code in the host pass too, so qualifiers must be the same in both.
  /// Returns whether the chain should test for the compiler instead of the pass.
  bool portQualifiers(const Source &In, uint32_t First) {
    const ScannedFile &Scan = In.Scan;
    Span Whole = bodyOfChain(Scan, First);
    TokenRange Body = Scan.tokensIn(Whole);
    if (!Body.empty() && Body.size() <= 3 && containsAny(Scan, Body, {"__device__"}) &&
        containsAny(Scan, Body, {"__host__"}))
      return true;
    std::map<StringRef, const Macro *> Qualifiers;
    StringSet<> All;
    for (const Macro &Defined : Scan.Macros) {
      if (!Whole.contains(Scan.span(Defined.Name)))
        continue;
      All.insert(Scan.text(Defined.Name));
      if (definesSpace(Scan, Defined))
        Qualifiers.try_emplace(Scan.text(Defined.Name), &Defined);
    }
    if (Qualifiers.empty())
      return false;
    if (Qualifiers.size() == All.size() &&
        holdsOnly(Scan, First, {DirectiveKind::Define, DirectiveKind::Undef}) &&
        all_of(Qualifiers, [&](const auto &Qualifier) {
          return containsAny(Scan, Qualifier.second->Body, {"__host__"});
        }))
      return true;
    redefineQualifiers(In, Whole, Qualifiers);
    return false;
  }

  /// For a chain that also does other things, or whose arms each name one side.
  void redefineQualifiers(const Source &In, Span Chain,
                          const std::map<StringRef, const Macro *> &Qualifiers) {
    const ScannedFile &Scan = In.Scan;
    std::string End = In.file().lineEnd().str();
    std::string Text;
    for (const auto &[Name, Defined] : Qualifiers) {
      if (Defined->TakesArguments ||
          containsAny(Scan, Defined->Body, {"__shared__", "__constant__"}))
        continue;
      bool BothSides = containsAny(Scan, Defined->Body, {"__host__", "__global__"});
      Text += ("#undef " + Name + End + "#define " + Name + (BothSides ? " " : " __host__ ") +
               Scan.text(Defined->Body) + End)
                  .str();
    }
    uint32_t After = nextLineStart(In.file().Text, Chain.End);
    if (!Text.empty())
      Out.change(
          Rule::Guard, ChangeKind::Portable,
          {Edit::insert(In.id(), After, "#ifdef " + AnyHipPass + End + Text + "#endif" + End)});
  }

  /// Rewrites a condition so that HIP never takes an arm that gave way, or always takes its
  /// fallback.
  bool overrule(const Source &In, uint32_t Index) {
    const ScannedFile &Scan = In.Scan;
    const Arm &Own = Scan.Arms[Index];
    bool Skipped = false;
    bool Preferred = false;
    for (const ArmGivesWay &Yielding :
         Context.Facts.within<ArmGivesWay>(bodyOfChain(Scan, Own.First))) {
      Skipped |= Yielding.Where == Own.Body && Own.Body < Yielding.Fallback;
      Preferred |= Yielding.Fallback == Own.Body && Own.Body < Yielding.Where;
    }
    const Directive &Line = Scan.Directives[Own.Directive];
    if (!(Skipped || Preferred) || Line.operands().empty())
      return false;
    std::string Hip =
        (Skipped ? "!defined(" + AnyHipPass + ") && " : "defined(" + AnyHipPass + ") || ").str();
    Span Condition = Scan.span(Line.operands());
    Change &Made = Out.change(Rule::Guard, ChangeKind::Portable, {});
    std::string Opening = spellOutDefined(Scan, Line, Made);
    Made.Edits.push_back(Edit::before(Condition, Hip + (Opening.empty() ? "(" : Opening)));
    Made.Edits.push_back(Edit::after(Condition, ")"));
    return true;
  }

  /// Turns `#ifdef` into `#if`, and returns what must then open its operand.
  static std::string spellOutDefined(const ScannedFile &Scan, const Directive &Line, Change &Made) {
    StringRef Name = Scan.text(Line.Tokens.First + 1);
    if (!Name.consume_back("def"))
      return {};
    bool Negated = Name.consume_back("n");
    Made.Edits.push_back(Edit::replace(Scan.span(Line.Tokens.First + 1), Name));
    return Negated ? "!defined(" : "defined(";
  }

  void portTest(const Source &In, uint32_t Index, const GuardRow &Guard, StringRef Presence) {
    const ScannedFile &Scan = In.Scan;
    auto IsLogic = [&](uint32_t Other) {
      return is_contained({"", "if", "elif", "&&", "||", "!"}, Scan.text(Other));
    };
    bool AsTruth =
        !Scan.inCode(Index) && IsLogic(Scan.previous(Index)) && IsLogic(Scan.next(Index));
    if (Context.Options.KeepCuda && !Guard.Library.empty()) {
      Out.change(Rule::Guard, ChangeKind::Rename, {Edit::replace(Scan.span(Index), Guard.Value)})
          .needs("hipshift/version.h");
    } else if (!testsPresence(Scan, Index) && !AsTruth && !Guard.Value.empty()) {
      Out.change(Rule::Guard, ChangeKind::Portable, {Edit::replace(Scan.span(Index), Guard.Value)})
          .needs("hipshift/version.h");
    } else if (Context.Options.KeepCuda) {
      widen(Scan, Index, Presence);
    } else {
      Out.change(Rule::Guard, ChangeKind::Rename, {Edit::replace(Scan.span(Index), Presence)});
    }
  }

  /// Makes a test of CUDA's macro hold for HIP's too.
  void widen(const ScannedFile &Scan, uint32_t Index, StringRef Presence) {
    std::string Other = (" || defined(" + Presence + ")").str();
    Change &Made = Out.change(Rule::Guard, ChangeKind::Portable, {});
    TokenRange Test{Index, Index + 1};
    std::string Opening;
    if (Scan.is(Index - 2, "#"))
      Opening = spellOutDefined(Scan, Scan.Directives[Scan.Tokens[Index].Directive], Made);
    else if (Scan.is(Index - 1, "defined"))
      --Test.First;
    else if (testsPresence(Scan, Index))
      Test = {Index - 2, Index + 2};
    Span Where = Scan.span(Test);
    bool Alone = Scan.is(Test.First - 2, "#") && Scan.next(Test.End - 1) == None;
    bool Negated = StringRef(Opening).starts_with("!");
    Made.Edits.push_back(Edit::before(Where, Negated ? "!(defined(" : Alone ? Opening : "("));
    Made.Edits.push_back(
        Edit::after(Where, (Opening.empty() ? "" : ")") + Other + (Negated || !Alone ? ")" : "")));
  }

  const RuleContext &Context;
  Findings &Out;
  /// Macros that the project's HIP code defines, and CUDA's include guards that it defines itself.
  StringSet<> OwnMacros;
};

} // namespace

void portGuards(const RuleContext &Context, Findings &Out) {
  GuardPorter Porter(Context, Out);
  for (const Source &In : Context.Code.Sources)
    Porter.port(In);
}

} // namespace hipshift
