#include "hipshift/Link/Link.h"
#include "Programs.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

/// A use of a device symbol that its unit does not define.
struct Crossing {
  const SymbolNeeded *Need = nullptr;
  const SymbolDefined *Definition = nullptr; ///< Null if it is not in the tree.
  size_t Number = 0;                         ///< In the order in which they are found.
};

StringRef describe(SymbolKind Kind) {
  switch (Kind) {
  case SymbolKind::Host:
    return "host symbol";
  case SymbolKind::Kernel:
    return "kernel";
  case SymbolKind::DeviceFunction:
    return "device function";
  case SymbolKind::SharedFunction:
    return "host and device function";
  case SymbolKind::DeviceVariable:
    return "device variable";
  }
  llvm_unreachable("a kind of symbol with no description");
}

std::string describe(const SymbolFact &Symbol) {
  return (describe(Symbol.Kind) + " '" + Symbol.Name + "'").str();
}

class Linker {
public:
  Linker(const LinkInputs &In, Findings &Out) : In(In), Out(Out), Symbols(In.Facts) {
    Result.Calls = findCalls(In, Symbols);
    Targets = targetsOf(In, Result.Calls);
    for (const Target &Built : Targets)
      if (Built.AsksForRdc)
        Relocatable.insert(Built.Sources.begin(), Built.Sources.end());
  }

  LinkResult run() && {
    std::vector<Program> Programs = programsOf(In, Targets, Result.Calls, Symbols);
    for (const Program &Linked : Programs)
      resolve(Linked);
    Relocatable.insert(Result.NeedsRdc.begin(), Result.NeedsRdc.end());
    for (const Target &Built : Targets)
      explain(Built);
    for (const Program &Linked : Programs)
      if (Linked.IsReal)
        reportDuplicates(Linked);
    for (const LateHostUse &Variable : In.Facts.of<LateHostUse>())
      if (Relocatable.count(Variable.Unit))
        addHostUse(Variable);
    return std::move(Result);
  }

private:
  /// Follows the needs that the program's code reaches, from function to function across units.
  void resolve(const Program &Linked) {
    // A unit, which of its needs are reached, and whether they surely are.
    using Root = std::tuple<FileId, NeedCondition, StringRef, bool>;
    std::set<Root> Seen;
    std::vector<Root> Pending;
    for (FileId Unit : Linked.Units) {
      Pending.emplace_back(Unit, NeedCondition::Always, "", true);
      Pending.emplace_back(Unit, NeedCondition::Perhaps, "", false);
      // Users of a library may call any of its device functions.
      if (!Linked.IsReal)
        for (const SymbolDefined *Definition : Symbols.definitionsIn(Unit))
          if (Definition->Kind == SymbolKind::DeviceFunction)
            Pending.emplace_back(Unit, NeedCondition::IfCalled, Definition->Name, false);
    }
    while (!Pending.empty()) {
      auto [Unit, When, Caller, Sure] = Pending.back();
      Pending.pop_back();
      if (!Seen.emplace(Unit, When, Caller, Sure).second)
        continue;
      for (const SymbolNeeded *Need : Symbols.needsOf(Unit, When, Caller))
        if (const SymbolDefined *Found = resolve(Linked, *Need, Sure); Found && Need->OnDevice)
          Pending.emplace_back(Found->Unit, NeedCondition::IfCalled, Found->Name, Sure);
    }
  }

  const SymbolDefined *resolve(const Program &Linked, const SymbolNeeded &Need, bool Sure) {
    Definitions Own = Symbols.definitionsOf(Need, Linked.Units);
    const SymbolDefined *Found = Own.empty() ? nullptr : Own.front();
    // To a host compiler, a device variable is an ordinary one.
    SymbolKind Kind = Found ? Found->Kind : Need.Kind;
    bool OfDevice = Need.OnDevice || Kind == SymbolKind::DeviceVariable;
    if ((!OfDevice && Kind != SymbolKind::Kernel) ||
        isIn(NameGroup::DeviceLibrarySymbol, Need.Name))
      return nullptr;
    if (!Found && Linked.Complete && Sure && settleMissing(Linked, Need))
      return nullptr;
    if (!Found && !Symbols.definitionsOf(Need).empty())
      Found = Symbols.definitionsOf(Need).front();
    if (OfDevice && (Found || (Sure && !Linked.Complete))) {
      Crossing New{&Need, Found, Crossings++};
      if (In.HipUnits.count(Need.Unit)) {
        Result.NeedsRdc.insert(Need.Unit);
        FirstUses.try_emplace(Need.Unit, New);
      }
      if (Found) {
        Result.NeedsRdc.insert(Found->Unit);
        FirstOffers.try_emplace(Found->Unit, New);
      }
    }
    return Found;
  }

  /// Without relocatable device code, nvcc takes `extern __device__ T x;` for a static definition.
  bool defineStatically(const SymbolNeeded &Need) {
    Span First = Need.DeclarationStart;
    if (Need.Kind != SymbolKind::DeviceVariable || Relocatable.count(Need.Unit) ||
        In.GeneratesBuild || !First.valid() || In.Files.text(First) != "extern" ||
        !Symbols.definitionsOf(Need).empty())
      return false;
    Out.change(Rule::ExternDeviceVariable, ChangeKind::Portable, Edit::replace(First, "static"));
    Out.warning(Rule::ExternDeviceVariable, Need.Declared,
                describe(Need) +
                    " is defined nowhere, so each file now has its own, as under nvcc");
    return true;
  }

  /// Deals with a symbol that no unit of a complete program defines. False if that is no fault.
  bool settleMissing(const Program &Linked, const SymbolNeeded &Need) {
    Definitions InShared = Symbols.definitionsOf(Need, Linked.Shared);
    if (!Need.OnDevice && (!InShared.empty() || !Linked.IsExecutable))
      return false;
    if (defineStatically(Need))
      return true;
    Span Declared = Need.Declared.valid() ? Need.Declared : Need.Where;
    const Definitions &Elsewhere = Symbols.definitionsOf(Need);
    std::string Message = describe(Need);
    if (!InShared.empty())
      Message += " is defined in a shared library, and device code cannot be linked across one; "
                 "make that library static, or define it in a header";
    else if (!Elsewhere.empty())
      Message += " is defined in '" + In.Files[Elsewhere.front()->Unit].DisplayPath + "', which '" +
                 Linked.Name + "' does not link; add that file to it";
    else
      Message += " is used but defined nowhere; define it in one source of '" + Linked.Name + "'";
    // The build may add that file under a condition that was misread.
    bool Certain = !InShared.empty() || Elsewhere.empty();
    auto [Entry, IsNew] = Reported.try_emplace({Need.Name, Declared}, Out.Diagnostics.size());
    if (IsNew) {
      Diagnostic &New = Out.error(Rule::UndefinedDeviceSymbol, Declared, Message);
      New.Level = Certain ? Severity::Error : Severity::Warning;
      for (const SymbolDefined *Definition : InShared.empty() ? Elsewhere : InShared)
        New.note(Definition->Where, "it is defined here");
    }
    addNote(Out.Diagnostics[Entry->second], Need.Where, "it is used here");
    return Certain;
  }

  static void addNote(Diagnostic &To, Span Where, const std::string &Text) {
    if (none_of(To.Notes,
                [&](const Note &Old) { return Old.Where == Where && Old.Message == Text; }))
      To.note(Where, Text);
  }

  /// A use in the target's own code, or else a use of what it defines.
  const Crossing *reasonFor(const Target &Built) const {
    const Crossing *First = nullptr;
    for (const std::map<FileId, Crossing> *ByUnit : {&FirstUses, &FirstOffers}) {
      for (FileId Unit : Built.Sources)
        if (auto Found = ByUnit->find(Unit);
            Found != ByUnit->end() && (!First || Found->second.Number < First->Number))
          First = &Found->second;
      if (First)
        break;
    }
    return First;
  }

  void explain(const Target &Built) {
    const Crossing *Reason = reasonFor(Built);
    if (!Reason && !Built.AsksForRdc)
      return;
    Relocatable.insert(Built.Sources.begin(), Built.Sources.end());
    DeviceLink &Link = Result.DeviceLinks.emplace_back();
    Link.Target = Built.Name;
    Link.AskedByBuild = Built.AsksForRdc;
    if (!Reason)
      return;
    Link.Symbol = Reason->Need->Name;
    Link.Use = Reason->Need->Where;
    Link.Definition = Reason->Definition ? Reason->Definition->Where : Reason->Need->Declared;
  }

  /// The definitions that a link would take together with this one, and reject.
  Definitions rivalsOf(const SymbolDefined &Symbol, const Program &Linked) const {
    // The device link takes every member of an archive; the host's takes those that it needs.
    Definitions Rivals =
        Symbols.definitionsOf(Symbol, Symbol.OnDevice ? Linked.Units : Linked.Objects);
    bool OnlyWithRdc = Symbol.OnDevice || Symbol.Kind == SymbolKind::DeviceVariable;
    erase_if(Rivals, [&](const SymbolDefined *Definition) {
      return !Definition->Strong || Symbols.isInSomeVariants(*Definition) ||
             Definition->Kind == SymbolKind::Host ||
             (OnlyWithRdc && !Relocatable.count(Definition->Unit));
    });
    return Rivals;
  }

  void reportDuplicates(const Program &Linked) {
    for (FileId Unit : Linked.Units)
      for (const SymbolDefined *Symbol : Symbols.definitionsIn(Unit)) {
        if (Symbol->Kind == SymbolKind::Host)
          continue;
        Definitions Rivals = rivalsOf(*Symbol, Linked);
        if (Rivals.size() > 1 && Rivals.front() == Symbol &&
            Reported.try_emplace({Symbol->Name, Symbol->Where}, Out.Diagnostics.size()).second)
          reportDuplicate(Rivals, Linked);
      }
  }

  void reportDuplicate(const Definitions &Rivals, const Program &Linked) {
    const SymbolDefined &First = *Rivals.front();
    bool OnePlace = all_of(
        Rivals, [&](const SymbolDefined *Definition) { return Definition->Where == First.Where; });
    StringRef Cure = !OnePlace ? "keep one definition, or make each 'static'"
                     : First.Kind == SymbolKind::DeviceVariable
                         ? "declare it 'extern' here and define it in one source"
                     : First.Kind == SymbolKind::Kernel
                         ? "make it 'static', or move its body to one source"
                         : "make it 'inline', or move its body to one source";
    Diagnostic &New = Out.error(Rule::DuplicateDeviceSymbol, First.Where,
                                describe(First) + " is defined " + Twine(Rivals.size()) +
                                    " times in '" + Linked.Name + "'; " + Cure);
    for (const SymbolDefined *Definition : Rivals)
      if (Definition->Where.File != Definition->Unit)
        New.note(Definition->Where,
                 "'" + In.Files[Definition->Unit].DisplayPath + "' includes this definition");
      else if (Definition != &First)
        New.note(Definition->Where, "it is also defined here");
  }

  void addHostUse(const LateHostUse &Variable) {
    const File &Source = In.Files[Variable.Where.File];
    StringRef Text = Source.Text;
    uint32_t At = Variable.Where.End;
    StringRef Rest = Text.slice(At, nextLineStart(Text, At)).rtrim("\r\n");
    if (Rest.ltrim().starts_with("//") && !Rest.ends_with("\\"))
      At += Rest.size();
    StringRef Indent = Text.substr(lineStart(Text, Variable.Where.Begin)).take_while([](char C) {
      return C == ' ' || C == '\t';
    });
    std::string Break = (Source.lineEnd() + Indent).str();
    Out.change(Rule::StaticDeviceVariable, ChangeKind::Portable,
               Edit::insert(Source.Id, At,
                            Break + "// Clang's device link needs host code to name it first." +
                                Break + (Variable.InUnnamedNamespace ? "[[maybe_unused]] " : "") +
                                "inline void hipshift_link_" + Variable.Name + "() { (void)&" +
                                Variable.Name + "; }"));
  }

  const LinkInputs &In;
  Findings &Out;
  SymbolTable Symbols;
  LinkResult Result;
  std::vector<Target> Targets;
  /// For each unit, the first crossing that starts there, and the first that ends there.
  std::map<FileId, Crossing> FirstUses, FirstOffers;
  size_t Crossings = 0;
  UnitSet Relocatable; ///< The units that are compiled with -fgpu-rdc.
  /// The index of the diagnostic about a symbol at a place.
  std::map<std::pair<StringRef, Span>, size_t> Reported;
};

} // namespace

LinkResult analyseLinks(const LinkInputs &In, Findings &Out) { return Linker(In, Out).run(); }

} // namespace hipshift
