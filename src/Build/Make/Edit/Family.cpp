#include "Family.h"
#include "Build/Make/Evaluate/Variables.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::make {

std::vector<Family> Family::group(const Tree &Project, const Mappings &Tables,
                                  ArrayRef<Evaluation> Runs) {
  IntEqClasses Related(Runs.size());
  std::map<FileId, size_t> FirstReader;
  for (auto [Index, Run] : enumerate(Runs))
    for (FileId Id : Run.Makefiles)
      Related.join(FirstReader.emplace(Id, Index).first->second, Index);
  Related.compress();
  std::vector<std::vector<const Evaluation *>> Groups(Related.getNumClasses());
  for (auto [Index, Run] : enumerate(Runs))
    Groups[Related[Index]].push_back(&Run);
  std::vector<Family> Families;
  Families.reserve(Groups.size());
  for (std::vector<const Evaluation *> &Members : Groups)
    Families.emplace_back(Project, Tables, std::move(Members));
  return Families;
}

Family::Family(const Tree &Project, const Mappings &Tables, std::vector<const Evaluation *> Members)
    : Runs(std::move(Members)), Tables(&Tables) {
  for (const Evaluation *Run : Runs) {
    IsClosed &= !Run->MissesAnInclude && !Run->Invocations.empty();
    for (const auto &[Name, Possible] : Run->Values)
      Values.Table[Name].insert(Possible.begin(), Possible.end());
    for (FileId Id : Run->Makefiles)
      if (Project.makefiles().at(Id).Error)
        IsClosed = false;
      else
        Makefiles.insert(Id);
  }
  for (FileId Id : Makefiles) {
    for (const Statement &Next : Project.makefiles().at(Id).Statements) {
      addSites(Next, Next, 0);
      addMentions(Next);
    }
  }
  for (const Site &Each : Sites) {
    if (Each.Kind == Site::Recipe)
      follow(Each.Text, ToShell);
    if (Each.Kind == Site::Test)
      Consulted.insert(Each.Text); // As after `ifdef`.
    bool Prints = Each.Text.starts_with("$(info ") || Each.Text.starts_with("$(warning ");
    forAllReferences(Each.Text, [&](const Reference &Ref) {
      if (Each.Kind != Site::Recipe && !Prints)
        Consulted.insert(Ref.name());
      if (Ref.Function == "shell")
        follow(Ref.Arguments.front(), {false, false, true});
    });
  }
  for (const Evaluation *Run : Runs)
    for (StringRef Recipe : Run->BuiltInRecipes)
      follow(Recipe, ToShell);
  while (!Pending.empty()) {
    StringRef Name = Pending.back();
    Pending.pop_back();
    for (StringRef Value : Assigned[Name])
      follow(Value, Destinations[Name]);
  }
}

void Family::addSites(const Statement &Next, const Statement &Owner, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  auto AddNested = [&](StringRef Text) {
    for (const Statement &Inner : Depth < MaxDepth ? parse(Text).Statements : Syntax().Statements)
      addSites(Inner, Owner, Depth + 1);
  };
  auto Add = [&](Site::Role Kind, StringRef Text, StringRef Name = {}) {
    if (!Text.empty())
      Sites.push_back({Kind, Text, &Owner, Name});
    if (Kind == Site::Value)
      Assigned[Name].push_back(Text);
    forAllReferences(Text, [&](const Reference &Ref) {
      if (Ref.Function == "eval" && !soleReference(trimBlanks(Ref.Arguments.front())))
        AddNested(Ref.Arguments.front());
    });
  };
  if (Next.Kind == StatementKind::Assignment)
    return Add(Site::Value, Next.Value, Next.Name);
  if (Next.Kind == StatementKind::Define) {
    // A template holds rules or assignments. Any other body is text for a recipe.
    bool IsTemplate = any_of(parse(Next.Value).Statements, [](const Statement &Inner) {
      return Inner.Kind == StatementKind::Assignment ||
             (Inner.Kind == StatementKind::Rule && !Inner.Targets.contains(" -") &&
              !Inner.Targets.contains('"') && !Inner.Targets.contains("echo"));
    });
    return IsTemplate ? AddNested(Next.Value) : Add(Site::Value, Next.Value, Next.Name);
  }
  bool IsTest = Next.Kind == StatementKind::If || Next.Kind == StatementKind::Else;
  Add(IsTest ? Site::Test : Site::Other, Next.Value);
  Add(Site::Recipe, Next.Recipe);
}

void Family::addMentions(const Statement &Next) {
  auto Note = [&](StringRef Name) { Mentions[trimBlanks(Name)].push_back(Name); };
  for (StringRef Part : {Next.Targets, Next.Name, Next.Value, Next.Recipe})
    forAllReferences(Part, [&](const Reference &Ref) {
      if (Ref.isVariable() || is_contained({"call", "origin", "value", "flavor"}, Ref.Function))
        Note(Ref.Arguments.front());
      IsClosed &= !Ref.name().contains('$');
    });
  if (Next.Export)
    Note(Next.Name);
  if (Next.Keyword.ends_with("def") || Next.Kind == StatementKind::Directive)
    for_each(splitWords(Next.Value), Note);
  IsClosed &=
      !(Next.Keyword == "export" && Next.Value.empty()) && Next.Targets != ".EXPORT_ALL_VARIABLES";
}

ArrayRef<StringRef> Family::passedArguments(const Reference &Call) {
  ArrayRef<StringRef> All = Call.Arguments;
  if (is_contained({"strip", "sort", "or", "firstword", "lastword"}, Call.Function))
    return All;
  if (is_contained({"if", "filter", "filter-out"}, Call.Function))
    return All.drop_front();
  return Call.Function == "foreach" && All.size() == 3 ? All.take_back() : ArrayRef<StringRef>();
}

void Family::follow(StringRef Text, Destination Outer) {
  for (const Command &Line : splitCommands(Text, Reader::Make)) {
    ArrayRef<Word> Words = Line.Words;
    size_t Index = Values.programIndex(Words);
    if (Index < Words.size() && programNamed(Words[Index].Text) == Program::Printer)
      continue;
    Destination To = Values.destinationOf(Words, Outer);
    for (const NvccOption &Option : translateNvccFlags(Line.texts(), *Tables)) {
      for (size_t At : seq(Option.First, Option.First + Option.Count)) {
        Destination Own = Option.Flag && Words[At].Text[0] != '@' ? Elsewhere : To;
        // `make NAME=$(NAME)` hands a variable on, to be used as any other.
        Own.Runs = To.Runs && (At <= Index || assignedNameSize(Words[At].Raw) > 0);
        Own.LibraryNames |= Option.has(FlagRole::Library);
        follow(Words[At], Own);
      }
    }
  }
}

void Family::follow(const Word &Each, Destination To) {
  std::optional<Reference> Sole = soleReference(Each.Raw.ltrim("@+-"));
  if (!Sole)
    To = {false, true, To.Runs, false, To.LibraryNames};
  forEachReference(Each.Raw, [&](const Reference &Ref) {
    if (Ref.isVariable() || Ref.Function == "call")
      mark(trimBlanks(Ref.Arguments.front()), To);
    ArrayRef<StringRef> Passed = passedArguments(Ref);
    Destination Inner = Elsewhere;
    Inner.LibraryNames = Ref.Text.contains("-l");
    for (const StringRef &Argument : Ref.Arguments)
      if (Ref.Function != "shell" && (!Ref.isVariable() || Argument.contains('$')))
        follow(Argument, !Passed.empty() && &Argument >= Passed.begin() ? To : Inner);
  });
}

void Family::mark(StringRef Name, Destination To) {
  Destination &Known = Destinations[Name];
  Destination Joined{Known.Nvcc || To.Nvcc, Known.Other || To.Other, Known.Runs || To.Runs, false,
                     Known.LibraryNames || To.LibraryNames};
  auto Key = [](Destination D) { return std::tuple(D.Nvcc, D.Other, D.Runs, D.LibraryNames); };
  if (Key(Joined) != Key(Known))
    Pending.push_back(Name);
  Known = Joined;
}

bool Family::isOnlyShown(const Site &Each) const {
  return Each.Kind == Site::Value && IsClosed && !Each.Owner->Export && Mentions.count(Each.Name) &&
         !Consulted.count(Each.Name) && !Destinations.count(Each.Name);
}

Destination Family::destinationOf(const Site &Each) const {
  if (Each.Kind != Site::Value)
    return Each.Kind == Site::Recipe ? ToShell : Elsewhere;
  auto Found = Destinations.find(Each.Name);
  Destination To = Found == Destinations.end() ? Destination() : Found->second;
  // A variable that nothing here reads may be run by Make's own rules or by another Makefile.
  To.Runs |= !Mentions.count(Each.Name) || Each.Name.contains_insensitive("nvcc") ||
             Each.Owner->Export || Each.Owner->Operator == "!=";
  return To;
}

} // namespace hipshift::make
