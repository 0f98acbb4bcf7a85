// Chooses the Makefiles and the settings to evaluate, and describes the commands that they run.

#include "Evaluation.h"
#include "Build/Probes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr size_t MostTrials = 24;

/// `ar rcs OUTPUT INPUT...`
CompileCommand readArchiveCommand(ArrayRef<std::string> Words) {
  CompileCommand Line;
  for (StringRef Word : Words.drop_front(!Words.empty()))
    if (Line.Output.empty() && !Word.starts_with("-"))
      Line.Output = Word;
    else if (!Word.starts_with("-"))
      Line.Inputs.push_back({Word.str(), std::nullopt});
  return Line;
}

void resolvePaths(const Tree &Project, StringRef Folder, CompileCommand &Line) {
  for (std::string &Path :
       concat<std::string>(Line.Flags.IncludeFolders, Line.Flags.ForcedIncludes))
    Path = Tree::resolve("", Path);
  for (CompileCommand::Input &Input : std::exchange(Line.Inputs, {})) {
    std::vector<std::string> Matches = Project.glob(Folder, Input.Path);
    for (const std::string &Path : Matches.empty() ? std::vector{Input.Path} : Matches)
      Line.Inputs.push_back({Tree::resolve(Folder, Path), Input.Lang});
  }
  auto Source = find_if(Line.Inputs, [](const CompileCommand::Input &Each) { return Each.Lang; });
  if (Line.Output.empty() && !Line.Links && Source != Line.Inputs.end())
    Line.Output = (sys::path::stem(Source->Path) + ".o").str();
  Line.Output = Tree::resolve(Folder, Line.Output.empty() ? "a.out" : Line.Output);
}

/// The include folders that a compiler such as mpicxx adds, whether it is run or nvcc runs it.
std::vector<std::string> foldersOfWrapper(const Tree &Project, const Mappings &Tables,
                                          StringRef Name, ArrayRef<std::string> Words) {
  std::string Compiler = Name.str();
  if (takesNvccFlags(programNamed(Name)))
    for (const NvccOption &Option : translateNvccFlags(Words, Tables))
      if (Option.has(FlagRole::Compiler))
        Compiler = Option.Value;
  return Project.installed().foldersFrom({Compiler, "-show"}).value_or(std::vector<std::string>());
}

bool compilesCuda(ArrayRef<std::string> Words) {
  return any_of(Words, [](StringRef Word) { return Word.ends_with(".cu"); }) &&
         any_of(Words,
                [](StringRef Word) {
                  return Word == "-dc" || Word.starts_with("-arch") ||
                         Word.starts_with("-gencode") || Word.starts_with("-O") ||
                         Word.ends_with(".o");
                }) &&
         any_of(Words, [](StringRef Word) { return Word == "-c" || Word == "-o"; });
}

/// The number of words before the compiler, in a command by which libtool or a script runs it.
size_t sizeOfWrapper(ArrayRef<std::string> Words) {
  bool IsLibtool =
      any_of(Words.take_front(2), [](StringRef Word) { return Word.ends_with("libtool"); });
  bool IsScript = programNamed(Words.front()) == Program::Unknown && is_contained(Words, "-c") &&
                  any_of(Words, [](StringRef Word) { return Word.ends_with(".lo"); });
  const std::string *Compiler = find_if(Words, [&](StringRef Word) {
    return !Word.starts_with("-") && (takesNvccFlags(programNamed(Word)) ||
                                      (IsLibtool && programNamed(Word) == Program::Host));
  });
  return (IsLibtool || IsScript) && Compiler != Words.end() ? Compiler - Words.begin() : 0;
}

/// The language in which a tool compiles a file whose name, or `-x`, says Named.
Language languageFor(StringRef Name, Program Tool, Language Named) {
  if (Named == Language::Cxx && (Tool == Program::Wrapper || Tool == Program::Hipcc))
    return Language::Hip;
  return Named == Language::C && Tool == Program::Host && Name.contains("++") ? Language::Cxx
                                                                              : Named;
}

/// The settings that a Makefile's conditionals test for, those that name the GPU first.
std::vector<std::string> testedSettings(const Tree &Project, const Evaluation &Plain) {
  std::vector<std::string> Found;
  auto Add = [&](StringRef Name, StringRef Value) {
    std::string Setting = (Name + "=" + Value).str();
    if (!Name.empty() && !Value.empty() && !StringRef(Setting).contains('$') &&
        !is_contained(Found, Setting))
      Found.push_back(std::move(Setting));
  };
  for (FileId Id : Plain.Makefiles) {
    const Syntax &Text = Project.makefiles().at(Id);
    for (const Statement &Test : Text.Error ? ArrayRef<Statement>() : ArrayRef(Text.Statements)) {
      if (Test.Keyword == "ifdef" || Test.Keyword == "ifndef")
        Add(Test.Value, "1");
      if (Test.Keyword != "ifeq" && Test.Keyword != "ifneq")
        continue;
      auto [Left, Right] = *comparedOperands(Test.Value);
      StringRef Literal = (Left.contains('$') ? Right : Left).trim('"');
      forAllReferences(Test.Value, [&](const Reference &Ref) {
        for (StringRef Value : {Literal, StringRef(Literal == "1" ? "0" : "1")})
          Add(Ref.name(), Value);
      });
    }
  }
  auto Rank = [](StringRef Setting) {
    return std::tuple(!namesGpu(Setting), Setting.size(), Setting);
  };
  llvm::sort(Found, [&](StringRef A, StringRef B) { return Rank(A) < Rank(B); });
  Found.resize(std::min(Found.size(), MostTrials));
  return Found;
}

/// 2 if the default goal uses CUDA, 1 if another target does.
int cudaUse(const Evaluation &Run) {
  int Most = 0;
  for (const Invocation &Each : Run.Invocations)
    if ((takesNvccFlags(Each.Tool) && !Each.Units.empty()) || !Each.ToolkitLibraries.empty())
      Most = std::max(Most, Each.InDefaultGoal ? 2 : 1);
  return Run.Stops.empty() ? Most : std::min(Most, 1);
}

/// The targets that link GPU programs, for a Makefile whose default goal only prints help or builds
/// for the CPU. Of those that make the same file, the first stands for all.
Settings goalsOfPrograms(const Evaluation &Run) {
  constexpr size_t MostGoals = 8;
  std::map<std::pair<FileId, uint32_t>, const Invocation *> Links;
  for (size_t Index = 0; Index < Run.Invocations.size(); ++Index) {
    const Invocation &Each = Run.Invocations[Index];
    bool HasGpuCode = false;
    Run.forEachContributor(Index, [&](const Invocation &Part) {
      HasGpuCode |= takesNvccFlags(Part.Tool) && !Part.Units.empty();
    });
    // Such targets run the program, or copy it elsewhere.
    bool OnlyBuilds =
        none_of(ArrayRef<StringRef>{"run", "test", "check", "install", "bench", "prof"},
                [&](StringRef Verb) { return StringRef(Each.Target).starts_with(Verb); });
    if (HasGpuCode && OnlyBuilds && Each.Line.Links && !Each.Line.DeviceLinkOnly &&
        !Each.Target.empty() && Each.Target.find_first_of("=$%") == std::string::npos)
      Links.try_emplace({Each.Where.File, Each.Where.Begin}, &Each);
  }
  Settings Goals;
  std::set<StringRef> Made;
  for (const Invocation *Link : make_second_range(Links))
    if (Made.insert(Link->Line.Output).second && !is_contained(Goals, Link->Target))
      Goals.push_back(Link->Target);
  Goals.resize(std::min(Goals.size(), MostGoals));
  return Goals;
}

/// Is the default goal only one object, which another target links? So it is where the rule for the
/// GPU's object comes before `all`.
bool makesOneObject(const Evaluation &Run) {
  bool OtherLinks = false;
  for (size_t Index = 0; Index < Run.Invocations.size(); ++Index) {
    const Invocation &Link = Run.Invocations[Index];
    if (!Link.Line.Links || Link.Line.DeviceLinkOnly)
      continue;
    if (Link.InDefaultGoal)
      return false;
    Run.forEachContributor(Index,
                           [&](const Invocation &Part) { OtherLinks |= Part.InDefaultGoal; });
  }
  return OtherLinks && count_if(Run.Invocations, std::mem_fn(&Invocation::InDefaultGoal)) == 1;
}

Evaluation evaluateWithCuda(const Tree &Project, const Mappings &Tables, FileId Entry) {
  Evaluation Best = evaluate(Project, Tables, Entry, {});
  bool MentionsCuda = any_of(Best.Makefiles, [&](FileId Id) {
    StringRef Text = Project.files()[Id].Text;
    return Text.contains_insensitive("nvcc") ||
           (Text.contains("-lcu") && !Text.contains("-fsycl")) || Text.contains("HIPSHIFT_");
  });
  if (!MentionsCuda)
    return Best;
  for (const std::string &Setting : testedSettings(Project, Best)) {
    if (cudaUse(Best) == 2)
      break;
    // A stop that only a variable's own default leads to comes from a question that was not
    // answered.
    if (StringRef Name = StringRef(Setting).split('=').first;
        !Best.Stops.empty() && Best.Values.count(Name) && !namesGpu(Setting) &&
        any_of(Best.Invocations, [](const Invocation &Command) {
          return Command.InDefaultGoal && takesNvccFlags(Command.Tool);
        }))
      continue;
    Evaluation Trial = evaluate(Project, Tables, Entry, {Setting});
    if (cudaUse(Trial) > cudaUse(Best))
      Best = std::move(Trial);
  }
  if (cudaUse(Best) == 2 && !makesOneObject(Best))
    return Best;
  // The usual goal also takes the steps that a program's own rule leaves out, such as `mkdir`.
  for (const Settings &Goals : {Settings{"all"}, goalsOfPrograms(Best)}) {
    Settings Given = Best.Given;
    append_range(Given, Goals);
    if (Goals.empty())
      continue;
    if (Evaluation Trial = evaluate(Project, Tables, Entry, Given);
        cudaUse(Trial) == 2 && !makesOneObject(Trial))
      return Trial;
  }
  return Best;
}

} // namespace

void Evaluation::forEachContributor(size_t Index,
                                    function_ref<void(const Invocation &)> Visit) const {
  // Inputs come before what reads them, so one pass from the back meets each once.
  for (std::set<size_t, std::greater<>> Pending{Index}; !Pending.empty();) {
    const Invocation &Next = Invocations[Pending.extract(Pending.begin()).value()];
    Visit(Next);
    Pending.insert(Next.Inputs.begin(), Next.Inputs.end());
  }
}

std::optional<Invocation> describeCommand(const Tree &Project, const Mappings &Tables,
                                          StringRef Folder, const Command &Expanded,
                                          const Copies &Copied) {
  std::vector<std::string> All = Expanded.texts(programIndex(Expanded.Words));
  if (All.empty())
    return std::nullopt;
  All.erase(All.begin(), All.begin() + static_cast<ptrdiff_t>(sizeOfWrapper(All)));
  StringRef Name = StringRef(All.front()).ltrim("@+-");
  ArrayRef<std::string> Words = ArrayRef(All).drop_front();
  Invocation New;
  New.Name = Name;
  New.Arguments = Words;
  New.Tool = programNamed(Name);
  if (New.Tool == Program::Nvidia || (New.Tool == Program::Unknown && compilesCuda(All) &&
                                      !Project.find(Tree::resolve(Folder, Name))))
    return New;
  if (New.Tool == Program::Archiver)
    New.Line = readArchiveCommand(Words);
  else if (takesNvccFlags(New.Tool))
    New.Line = readCompileCommand(Words, FlagDialect::Nvcc, Folder, Tables);
  else if (New.Tool == Program::Host || New.Tool == Program::Hipcc)
    New.Line = readCompileCommand(Words, FlagDialect::Gcc, Folder, Tables);
  else
    return std::nullopt;
  for (StringRef Word : Words)
    if (Word.consume_front("-l") && Tables.findLinkedLibrary(Word) &&
        !is_contained(Tables.findLinkedLibrary(Word)->Libs, Word))
      New.ToolkitLibraries.push_back(Word.str());
  resolvePaths(Project, Folder, New.Line);
  append_range(New.Line.Flags.IncludeFolders, foldersOfWrapper(Project, Tables, Name, Words));
  for (const CompileCommand::Input &Input : New.Line.Inputs) {
    auto Copy = Copied.find(Input.Path);
    const File *Source =
        Copy == Copied.end() ? Project.find(Input.Path) : &Project.files()[Copy->second];
    if (Source && Source->isCode() && Input.Lang)
      New.Units.push_back({Source->Id, languageFor(Name, New.Tool, *Input.Lang), New.Line.Flags});
  }
  for_each(New.Units, raiseStandard);
  return New;
}

std::vector<Evaluation> evaluateAll(const Tree &Project, const Mappings &Tables) {
  // Files that `make` finds by itself come first, the outer before the inner.
  std::vector<std::tuple<bool, size_t, FileId>> Order;
  for (const auto &[Id, Text] : Project.makefiles()) {
    StringRef Path = Project.files()[Id].Path;
    bool IsUsual = is_contained({"Makefile", "makefile", "GNUmakefile"}, sys::path::filename(Path));
    Order.emplace_back(!IsUsual, Path.count('/'), Id);
  }
  llvm::sort(Order);
  std::vector<Evaluation> Runs;
  std::set<FileId> Covered, Included;
  for (auto [Unusual, Depth, Id] : Order) {
    if (Covered.count(Id))
      continue;
    Evaluation Run = evaluateWithCuda(Project, Tables, Id);
    Included.insert(Run.Included.begin(), Run.Included.end());
    Covered.insert(Run.Makefiles.begin(), Run.Makefiles.end());
    Runs.push_back(std::move(Run));
  }
  // A file that turns out to be a part of another, and not of itself, is no start.
  erase_if(Runs, [&](const Evaluation &Run) {
    return Included.count(Run.Entry) && !Run.Included.count(Run.Entry);
  });
  return Runs;
}

} // namespace hipshift::make
