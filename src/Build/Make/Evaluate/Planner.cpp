// The second phase of `make`: finds the rule for each target, and expands its recipe.

#include "Build/Make/Syntax/ShellLoops.h"
#include "Database.h"
#include "RuleChooser.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include <fnmatch.h>

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr unsigned MaxDepth = 200;
constexpr size_t MostSubMakes = 20'000;
/// Of the targets of one Makefile that are visited again, for goals that set variables.
constexpr size_t MostRevisits = 500;

/// One start of `make`.
struct Request {
  std::string Folder;
  std::string Makefile; ///< Empty for the usual names.
  Settings Given;
  Names Goals;
  std::map<std::string, std::string> Environment;
  bool InDefaultGoal = true;
  unsigned Depth = 0;
  std::string OuterTarget = {}; ///< For a sub-make, the target of the first make that led to it.
};

/// What all starts for one Makefile share.
struct Session {
  const Tree &Project;
  const Mappings &Tables;
  Evaluation &Result;
  std::set<std::string> Started;
  /// For each Makefile and folder, the settings with which all its targets are visited.
  std::map<std::string, Settings> Explored;
  std::map<std::string, std::vector<size_t>> Makers;  ///< By the path that they write.
  std::map<std::string, std::vector<size_t>> Linkers; ///< By that path's stem, as `libNAME`.
};

void start(Session &Shared, const Request &Asked);

class Planner {
public:
  Planner(Session &Shared, const Request &Asked, FileId Entry, Database &Data)
      : Shared(Shared), Asked(Asked), Entry(Entry), Data(Data), Vars(Data.Vars),
        Rules(Shared.Project, Asked.Folder, Data, Shared.Result.Copied),
        InDefaultGoal(Asked.InDefaultGoal), Depth(Asked.Depth) {
    for (const TargetVariable &Each : Data.TargetVariables)
      OwnVariables[StringRef(Each.Target).contains('%') ? "%" : Each.Target].push_back(&Each);
  }

  void buildGoals() {
    for (const std::string &Goal : Asked.Goals.empty() ? Names{defaultGoal()} : Asked.Goals)
      build(Goal);
  }

  void buildOtherTargets() {
    InDefaultGoal = false;
    Vars.OnShell = nullptr;
    // A goal's variables reach its prerequisites, whose commands then differ from goal to goal.
    if (!Asked.Goals.empty() && !Data.TargetVariables.empty())
      buildAfresh(defaultGoal());
    for (const std::string &Target : make_first_range(Rules.explicitRules())) {
      if (StringRef(Target).starts_with(".") && !StringRef(Target).contains('/'))
        continue;
      if (!Built.count(Target) && !OwnVariables[Target].empty() && Revisits < MostRevisits)
        buildAfresh(Target);
      build(Target);
    }
  }

private:
  std::string defaultGoal() const {
    std::string Named = StringRef(Vars.valueOf(".DEFAULT_GOAL")).trim().str();
    return Named.empty() ? Data.FirstTarget : Named;
  }

  void buildAfresh(const std::string &Goal) {
    std::set<std::string> Before = std::exchange(Built, {});
    build(Goal);
    for (const std::string &Target : std::exchange(Built, std::move(Before)))
      Revisits += !Built.insert(Target).second;
  }

  std::string outerTarget() const {
    return Asked.OuterTarget.empty() ? Vars.valueOf("@") : Asked.OuterTarget;
  }

  void build(const std::string &Target) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > MaxDepth)
      Shared.Result.Steps.addLimit(
          {Data.Cause, "targets depend on each other more than " + utostr(MaxDepth) + " deep",
           false});
    if (Depth > MaxDepth || !Built.insert(Target).second)
      return;
    Variables::Scope Own(Vars);
    // As in Make, those for a pattern come before the target's own.
    for (const TargetVariable *Each :
         concat<const TargetVariable *>(OwnVariables["%"], OwnVariables[Target])) {
      if (matchStem(Each->Target, Target)) {
        Own.save(Each->Name);
        Vars.assign(Each->Name, Each->Operator, Each->Value, Each->From);
      }
    }
    Names OrderOnly, Found;
    Choice Chosen = Rules.choose(Target, OrderOnly);
    for (const std::string &Needed : concat<std::string>(OrderOnly, Chosen.Prerequisites))
      build(Needed);
    if (!Chosen.Maker)
      return;
    std::set<std::string> Seen;
    for (const std::string &Needed : Chosen.Prerequisites)
      if (Seen.insert(Needed).second)
        Found.push_back(Rules.search(Needed).value_or(Needed));
    Own.bind("@", Target);
    Own.bind("*", Chosen.Stem);
    Own.bind("<", Found.empty() ? "" : Found.front());
    for (StringRef Name : {"^", "+", "?"})
      Own.bind(Name, join(Found, " "));
    for (const RecipeLine &Line : Chosen.Maker->Recipe)
      runLine(Line);
    noteFilledTemplate(Tree::resolve(Asked.Folder, Target), Found);
  }

  /// A source that a rule makes of a template is taken to be that template, filled in.
  void noteFilledTemplate(const std::string &Target, ArrayRef<std::string> Prerequisites) {
    if (classifyName(Target).Kind > FileKind::Header || Shared.Project.exists(Target))
      return;
    for (const std::string &Name : Prerequisites)
      if (const File *Source = Shared.Project.find(Tree::resolve(Asked.Folder, Name));
          Source && Source->isCode() && Source->IsTemplate)
        Shared.Result.Copied.try_emplace(Target, Source->Id);
  }

  void runLine(const RecipeLine &Line) {
    std::string Folder = Asked.Folder;
    if (!Line.Cause.valid())
      Shared.Result.BuiltInRecipes.insert(Line.Text);
    else
      Data.Cause = Line.Cause;
    std::deque<std::string> Texts;
    std::vector<Command> Steps;
    std::vector<std::pair<Span, Written>> Places;
    for (const Command &Spelled : splitCommands(Line.Text, Reader::Make)) {
      Span Where = Shared.Project.locate(Spelled.text());
      size_t Before = Steps.size();
      append_range(Steps,
                   splitCommands(Texts.emplace_back(Vars.expand(Spelled.text())), Reader::Shell));
      Places.resize(Steps.size(), {Where.valid() ? Where : Line.Cause,
                                   Line.Cause.valid() ? Written::InTemplate : Written::BuiltIn});
      // Words that are added to the recipe reach only the last of its commands.
      if (Where.valid() && Steps.size() > Before)
        Places.back().second = Written::InRecipe;
    }
    bool IsCaptured = Line.Text.contains('|') || Line.Text.contains(" >");
    auto ItemsOf = [&](StringRef Words) {
      return globbedWords(Shared.Project, Folder, Shared.Project.substitute(Folder, Words));
    };
    auto Run = [&](size_t Index, StringRef Text) {
      std::string Expanded = Shared.Project.substitute(Folder, Text);
      for (const Command &Next : splitCommands(Expanded, Reader::Shell)) {
        noteSideCommand(Shared.Project, Folder, Next,
                        {Places[Index].first, InDefaultGoal, false, IsCaptured}, Shared.Result);
        run(Next, Folder, Places[Index].first, Places[Index].second);
      }
    };
    LoopUnroller(Steps, ItemsOf, Run).run();
  }

  void run(const Command &Next, std::string &Folder, Span Where, Written How) {
    Names Words = Next.texts(programIndex(Next.Words));
    if (Words.size() == 2 && StringRef(Words[0]).ltrim("@+-") == "cd")
      Folder = changeFolder(Shared.Project, Asked.Folder, Folder, Words[1]);
    if (!Words.empty() && programNamed(StringRef(Words[0]).ltrim("@+-")) == Program::Make)
      return startSubMake(ArrayRef(Words).drop_front(), Folder);
    Shared.Result.RunsUnknownPrograms |=
        InDefaultGoal && !Words.empty() &&
        is_contained({Program::Unknown, Program::Filter},
                     programNamed(StringRef(Words[0]).ltrim("@+-")));
    // nvcc also reads flags from its environment.
    const std::string Added = Vars.expand("$(NVCC_PREPEND_FLAGS) $(NVCC_APPEND_FLAGS)");
    Command Whole = Next;
    if (!Words.empty() && takesNvccFlags(programNamed(StringRef(Words[0]).ltrim("@+-"))))
      for (const Command &More : splitCommands(Added, Reader::Shell))
        append_range(Whole.Words, More.Words);
    std::optional<Invocation> New =
        describeCommand(Shared.Project, Shared.Tables, Folder, Whole, Shared.Result.Copied);
    if (!New)
      return;
    New->Where = Where;
    New->How = How;
    New->Entry = Entry;
    New->Target = outerTarget();
    New->InDefaultGoal = InDefaultGoal;
    record(std::move(*New));
  }

  /// The invocations that made the files that a path or a pattern names.
  std::vector<size_t> makersOf(const std::string &Pattern) const {
    std::string Fixed = Pattern.substr(0, Pattern.find_first_of("*?"));
    std::vector<size_t> Found;
    for (auto Next = Shared.Makers.lower_bound(Fixed);
         Next != Shared.Makers.end() && StringRef(Next->first).starts_with(Fixed); ++Next) {
      if (Fixed == Pattern)
        return Next->first == Pattern ? Next->second : Found;
      if (fnmatch(Pattern.c_str(), Next->first.c_str(), FNM_PATHNAME) == 0)
        append_range(Found, Next->second);
    }
    return Found;
  }

  void record(Invocation New) {
    std::vector<Invocation> &All = Shared.Result.Invocations;
    for (const CompileCommand::Input &Input : New.Line.Inputs) {
      std::vector<size_t> Makers = makersOf(Input.Path);
      append_range(New.Inputs, Makers);
      New.InputsAreKnown &=
          Input.Lang ? Shared.Project.find(Input.Path) != nullptr : !Makers.empty();
    }
    for (const std::string &Name : New.Line.Libraries)
      append_range(New.Inputs, Shared.Linkers["lib" + Name]);
    if (New.Line.Links)
      Shared.Linkers[sys::path::stem(New.Line.Output).str()].push_back(All.size());
    if (New.Tool != Program::Archiver)
      Shared.Makers.erase(New.Line.Output);
    Shared.Makers[New.Line.Output].push_back(All.size());
    All.push_back(std::move(New));
  }

  void startSubMake(ArrayRef<std::string> Words, StringRef Folder) {
    Request Sub{Folder.str(), {}, Asked.Given, {}, Asked.Environment, InDefaultGoal, Depth + 10};
    Sub.OuterTarget = outerTarget();
    while (!Words.empty()) {
      StringRef Given = Words.consume_front();
      StringRef Word = Given;
      // Flags with no value may share a dash with the one that has, as in `-sC`.
      if (Word.starts_with("-") && !Word.starts_with("--"))
        Word = Word.drop_front().ltrim("Bikrsw");
      bool IsShort = Word != Given && !Word.empty();
      auto Takes = [&](StringRef Short, StringRef Long) {
        if (!Word.consume_front(IsShort ? Short : Long))
          return false;
        Word.consume_front("=");
        Word = Word.empty() && !Words.empty() ? StringRef(Words.consume_front()) : Word;
        return true;
      };
      if (Takes("C", "--directory"))
        Sub.Folder = Tree::resolve(Sub.Folder, Word);
      else if (Takes("f", "--file") || Takes("f", "--makefile"))
        Sub.Makefile = Word;
      else if (!Given.starts_with("-") && !all_of(Word, isDigit))
        (Word.contains('=') ? Sub.Given : Sub.Goals).push_back(Word.str());
    }
    for (const std::string &Name : to_vector_of<std::string>(make_first_range(Vars.Table)))
      if (Name != "MAKEFILE_LIST" && Name.size() > 1 &&
          (Data.Exported.count(Name) ||
           (Data.ExportsAll && Vars.Table[Name].From != Origin::Default)))
        Sub.Environment[Name] = Vars.valueOf(Name);
    if (!Vars.isExhausted())
      start(Shared, Sub);
  }

  Session &Shared;
  const Request &Asked;
  FileId Entry;
  Database &Data;
  Variables &Vars;
  RuleChooser Rules;
  std::map<std::string, std::vector<const TargetVariable *>> OwnVariables; ///< `%` for patterns.
  std::set<std::string> Built;
  size_t Revisits = 0;
  bool InDefaultGoal;
  unsigned Depth;
};

void start(Session &Shared, const Request &Asked) {
  const File *Entry = nullptr;
  std::string Name;
  for (const std::string &Each : Asked.Makefile.empty()
                                     ? Names{"GNUmakefile", "makefile", "Makefile"}
                                     : Names{Asked.Makefile})
    if (!Entry)
      Entry = Shared.Project.find(Tree::resolve(Asked.Folder, Name = Each));
  if (Entry && Shared.Started.size() > MostSubMakes)
    Shared.Result.Steps.addLimit(
        {{Entry->Id, 0, 0}, "make is started more than " + utostr(MostSubMakes) + " times"});
  if (!Entry || Asked.Depth > MaxDepth || Shared.Started.size() > MostSubMakes)
    return;
  // Only the first start visits every target. If each did, the targets that run make again with
  // other settings would multiply at each level.
  std::string Place = join_items('\n', Entry->Path, Asked.Folder);
  auto [Explored, IsFirst] = Shared.Explored.try_emplace(Place, Asked.Given);
  std::string Key = join_items('\n', Place, join(Asked.Given, " "), join(Asked.Goals, " "),
                               Asked.InDefaultGoal ? "default" : "");
  if (!Shared.Started.insert(Key).second ||
      (!IsFirst && !Asked.InDefaultGoal && Explored->second == Asked.Given))
    return;
  Database Data(Shared.Project, Asked.Folder, Shared.Result);
  for (const auto &[Exported, Value] : Asked.Environment)
    Data.Vars.Table[Exported] = {Value, false, Origin::Environment};
  for (StringRef Setting : Asked.Given)
    Data.Vars.assign(Setting.split('=').first, "=", Setting.split('=').second, Origin::CommandLine);
  Data.Vars.assign("MAKECMDGOALS", "=", join(Asked.Goals, " "), Origin::Default);
  if (!Asked.InDefaultGoal)
    Data.Vars.OnShell = nullptr;
  Data.read(Entry->Id, Name);
  Data.notePossibleValues();
  Planner Plan(Shared, Asked, Entry->Id, Data);
  Plan.buildGoals();
  if (IsFirst)
    Plan.buildOtherTargets();
}

} // namespace

Evaluation evaluate(const Tree &Project, const Mappings &Tables, FileId Entry, Settings Given) {
  Evaluation Result;
  Result.Entry = Entry;
  Result.Given = std::move(Given);
  StringRef Path = Project.files()[Entry].Path;
  Session Shared{Project, Tables, Result, {}, {}, {}, {}};
  Request First{sys::path::parent_path(Path).str(), sys::path::filename(Path).str(), {}, {}, {}};
  for (const std::string &Word : Result.Given)
    (StringRef(Word).contains('=') ? First.Given : First.Goals).push_back(Word);
  start(Shared, First);
  return Result;
}

} // namespace hipshift::make
