#include "Database.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr unsigned MaxDepth = 16;
constexpr size_t MostReadings = 2000;

std::vector<std::string> namesIn(StringRef Text) {
  std::vector<std::string> Names;
  for (StringRef Word : splitWords(Text)) {
    while (Word.size() > 2 && Word.consume_front("./"))
      Word = Word.ltrim('/');
    Names.push_back(Word.str());
  }
  return Names;
}

/// Turns `.cu.o:` into `%.o: %.cu`, and `.cu:` into `%: %.cu`.
void rewriteSuffixRule(MakeRule &Old) {
  StringRef Name = Old.Targets.front();
  if (Old.Targets.size() != 1 || !Name.consume_front(".") || Name.contains('/') ||
      Name.count('.') > 1 || (!Name.contains('.') && !is_contained({"cu", "c", "cc", "cpp"}, Name)))
    return;
  auto [From, To] = Name.split('.');
  Old.Prerequisites = {("%." + From).str()};
  Old.Targets = {To.empty() ? "%" : ("%." + To).str()};
}

} // namespace

Database::Database(const Tree &Project, StringRef Folder, Evaluation &Result)
    : Vars(Project, Folder), Project(Project), Folder(Folder), Result(Result) {
  Vars.OnEval = [this](StringRef Text) { addExpansion(Text); };
  Vars.OnError = [this] { this->Result.Stops.push_back(Cause); };
  Vars.OnLimit = [this](const Twine &What, bool IsSerious) {
    this->Result.Steps.addLimit({Cause, What.str(), IsSerious});
  };
  Vars.OnShell = [this](StringRef Script) {
    for (const Command &Next : splitCommands(Script, Reader::Shell))
      noteSideCommand(this->Project, this->Folder, Next, {Cause, true, true, true}, this->Result);
  };
}

void Database::read(FileId Makefile, StringRef Name) {
  auto Found = Project.makefiles().find(Makefile);
  if (Read.size() > MostReadings)
    Vars.OnLimit("more than " + Twine(MostReadings) + " files are included", true);
  if (Found == Project.makefiles().end() || Read.size() > MostReadings ||
      !Reading.insert(Makefile).second)
    return;
  Read.push_back(Makefile);
  Result.Makefiles.insert(Makefile);
  Vars.assign("MAKEFILE_LIST", "+=", Name, Origin::Makefile);
  read(Found->second);
  Reading.erase(Makefile);
}

void Database::read(const Syntax &Text) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth)
    Vars.OnLimit("includes and $(eval) nest more than " + Twine(MaxDepth) + " deep", true);
  if (Text.Error || Depth > MaxDepth)
    return;
  enum class Arm : uint8_t { Taken, Awaited, Passed };
  SmallVector<Arm> Arms;
  for (const Statement &Next : Text.Statements) {
    if (Span Where = Project.locate(Next.Value.empty() ? Next.Text : Next.Value); Where.valid())
      Cause = Where;
    bool Live = Arms.empty() || Arms.back() == Arm::Taken;
    if (Next.Kind == StatementKind::If)
      Arms.push_back(!Live ? Arm::Passed : decide(Next) ? Arm::Taken : Arm::Awaited);
    else if (Next.Kind == StatementKind::Endif)
      Arms.pop_back();
    else if (Next.Kind == StatementKind::Else && Arms.back() != Arm::Awaited)
      Arms.back() = Arm::Passed;
    else if (Next.Kind == StatementKind::Else)
      Arms.back() = Next.Keyword.empty() || decide(Next) ? Arm::Taken : Arm::Awaited;
    else if (Live)
      execute(Next);
  }
}

bool Database::decide(const Statement &Test) {
  bool Holds;
  if (Test.Keyword.ends_with("def")) {
    std::string Name = Vars.expand(Test.Value);
    auto Found = Vars.Table.find(Name);
    Holds = !(Found == Vars.Table.end() ? Vars.valueOf(Name) : Found->second.Value).empty();
  } else {
    auto [Left, Right] = *comparedOperands(Test.Value);
    Holds = StringRef(Vars.expand(Left)).trim() == StringRef(Vars.expand(Right)).trim();
  }
  Holds ^= Test.Keyword.starts_with("ifn");
  Result.Decisions.emplace_back(Cause, Holds);
  return Holds;
}

void Database::execute(const Statement &Next) {
  switch (Next.Kind) {
  case StatementKind::Assignment:
  case StatementKind::Define:
    return assign(Next);
  case StatementKind::Rule:
    return addRule(Next);
  case StatementKind::Recipe:
    if (OpenRule)
      OpenRule->Recipe.push_back({Next.Recipe, Cause});
    return;
  case StatementKind::Include:
    return include(Next);
  case StatementKind::Directive:
    return applyDirective(Next);
  case StatementKind::Expression:
    if (std::string Text = Vars.expand(Next.Value); StringRef(Text).contains(':'))
      addExpansion(Text);
    return;
  default:
    return;
  }
}

void Database::assign(const Statement &Next) {
  std::string Name = Vars.expand(Next.Name);
  if (Next.Export)
    Exported.insert(Name);
  Origin From = Next.Override ? Origin::Override : Origin::Makefile;
  if (Next.Targets.empty())
    return Vars.assign(Name, Next.Operator, Next.Value, From);
  std::string Value = Next.Operator.starts_with(":") ? Vars.expand(Next.Value) : Next.Value.str();
  for (std::string &Target : namesIn(Vars.expand(Next.Targets)))
    TargetVariables.push_back({std::move(Target), Name, Next.Operator, Value, From});
}

void Database::addRule(const Statement &Next) {
  MakeRule New;
  New.Targets = namesIn(Vars.expand(Next.Targets));
  std::string Expanded = Vars.expand(Next.Value);
  OpenRule = nullptr;
  if (New.Targets.empty())
    return;
  StringRef Needs = Expanded;
  if (Needs.contains(':')) {
    New.StaticPattern = join(namesIn(Needs.split(':').first), "");
    Needs = Needs.split(':').second;
  }
  for (std::string &Name : namesIn(Needs.split('|').first)) {
    bool IsWild = Name.find_first_of("*?") != std::string::npos;
    append_range(New.Prerequisites, IsWild ? Project.glob(Folder, Name) : std::vector{Name});
  }
  New.OrderOnly = namesIn(Needs.split('|').second);
  if (!Next.Recipe.empty())
    New.Recipe.push_back({Next.Recipe, Cause});
  rewriteSuffixRule(New);
  StringRef First = New.Targets.front();
  if (FirstTarget.empty() && !New.isPattern() && (!First.starts_with(".") || First.contains('/')))
    FirstTarget = First;
  OpenRule = &Rules.emplace_back(std::move(New));
}

void Database::addExpansion(StringRef Text) { read(parse(Expansions.emplace_back(Text))); }

void Database::applyDirective(const Statement &Next) {
  std::string Expanded = Vars.expand(Next.Value);
  WordList Words;
  SplitString(Expanded, Words, " \t:");
  ExportsAll |= Next.Keyword == "export" && Next.Value.empty();
  for (auto [Index, Word] : enumerate(Words)) {
    if (Next.Keyword == "export")
      Exported.insert(Word.str());
    else if (Next.Keyword == "undefine")
      Vars.Table.erase(Word.str());
    else if (Next.Keyword == "vpath" && Index > 0)
      SearchPaths.emplace_back(Words.front(), Word);
  }
}

std::vector<std::pair<FileId, std::string>> Database::includedBy(const Statement &Next) {
  std::vector<std::pair<FileId, std::string>> Found;
  for (const std::string &Pattern : namesIn(Vars.expand(Next.Value))) {
    if (StringRef(Pattern).ends_with(SupportMakefile))
      continue;
    size_t Before = Found.size();
    for (std::string &Name : Project.glob(Folder, Pattern)) {
      const File *Included = Project.find(Tree::resolve(Folder, Name));
      if (Included && Project.makefiles().count(Included->Id)) {
        Result.Included.insert(Included->Id);
        Found.emplace_back(Included->Id, std::move(Name));
      }
    }
    Result.MissesAnInclude |= Found.size() == Before && !StringRef(Pattern).ends_with(".d");
  }
  return Found;
}

void Database::include(const Statement &Next) {
  if (Next.Value.ends_with(SupportMakefile)) {
    std::string Compiler = (ProjectRoot + "/hipshift/hip-cc").str();
    Vars.assign("HIPSHIFT_CC", "=", Compiler, Origin::Makefile);
    Vars.assign("HIPSHIFT_CC_FOUND", "=", Compiler, Origin::Makefile);
    Vars.assign("HIPSHIFT_CPPFLAGS", "=", ("-D" + PlatformMacro).str(), Origin::Makefile);
    Vars.assign("HIPSHIFT_LIBS", "=", "-lamdhip64", Origin::Makefile);
    Vars.assign("HIP_ARCHITECTURES", "=", "gfx90a", Origin::Makefile);
    Vars.assign("ROCM_PATH", "?=", RocmRoot, Origin::Makefile);
  }
  for (auto &[Included, Name] : includedBy(Next))
    read(Included, Name);
}

void Database::notePossibleValues() {
  Vars.OnEval = nullptr;
  Vars.OnError = nullptr;
  SaveAndRestore NothingRuns(Vars.OnShell, std::function<void(StringRef)>());
  auto Note = [&](StringRef Name, StringRef Value) {
    Result.Values[Name.str()].insert(Value.trim().str());
  };
  for (const std::string &Name : to_vector_of<std::string>(make_first_range(Vars.Table)))
    Note(Name, Vars.valueOf(Name));
  std::set<FileId> Seen;
  while (!Read.empty()) {
    FileId Id = Read.back();
    Read.pop_back();
    Result.Makefiles.insert(Id);
    if (!Seen.insert(Id).second || Project.makefiles().at(Id).Error)
      continue;
    for (const Statement &Next : Project.makefiles().at(Id).Statements) {
      if (Next.Kind == StatementKind::Include)
        append_range(Read, make_first_range(includedBy(Next)));
      // The final value of a variable that extends itself would be extended twice.
      if (Next.Kind == StatementKind::Assignment &&
          !Next.Value.contains(("(" + Next.Name).str() + ")"))
        Note(Next.Name, Vars.expand(Next.Value));
    }
  }
}

} // namespace hipshift::make
