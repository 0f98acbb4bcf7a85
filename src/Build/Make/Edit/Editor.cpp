// Ports the Makefiles in three steps: their words, then whatever their commands still lack, and
// last a check of the result.

#include "Build/HipCc.h"
#include "Build/Make/Make.h"
#include "Build/Make/Scripts.h"
#include "Build/OtherBuilds.h"
#include "Build/ShortForm.h"
#include "Check.h"
#include "Needs.h"
#include "Patch.h"
#include "ShortCompiler.h"
#include "WordEdits.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
using namespace make;
namespace {

bool mentionsCuda(StringRef Text) {
  return Text.contains_insensitive("cuda") || Text.contains_insensitive("nvcc") ||
         Text.contains(".cu");
}

/// Only Microsoft's make has directives that start with `!`.
bool isForNmake(const File &Makefile) {
  return any_of(split(Makefile.Text, '\n'), [](StringRef Line) {
    return Line.starts_with_insensitive("!if") || Line.starts_with_insensitive("!include");
  });
}

bool compilesForGpu(const Evaluation &Run) {
  return any_of(Run.Invocations, [](const Invocation &Each) {
    return takesNvccFlags(Each.Tool) || !Each.ToolkitLibraries.empty();
  });
}

/// Is it a flag for another machine, in an arm that this one does not take?
bool isNeverPassed(const Family &Group, StringRef Flag) {
  bool RunsNvcc = false;
  for (const Evaluation *Run : Group.Runs)
    for (const Invocation &Each : Run->Invocations) {
      RunsNvcc |= takesNvccFlags(Each.Tool);
      if (any_of(Each.Arguments, [&](StringRef Word) { return Word.contains(Flag); }))
        return false;
    }
  return RunsNvcc && Flag.find_first_of("$\"'\\") == StringRef::npos;
}

/// A name as the target of a rule.
std::string escapedTarget(StringRef Name) {
  std::string Result;
  for (char Next : Name)
    Result += (Next == '$'                        ? "$"
               : StringRef(" #:%").contains(Next) ? "\\"
                                                  : "") +
              std::string(1, Next);
  return Result;
}

class Porter {
public:
  Porter(const BuildContext &Context, const Tree &Project, ArrayRef<Evaluation> Runs, Findings &Out)
      : Context(Context), Out(Out), Project(Project), Runs(Runs),
        Switch(Context.Options.KeepCuda ? Context.Options.Switch : "") {}

  /// Returns whether anything was edited.
  bool port() {
    reportSyntaxErrors();
    bool HasGpuRun = any_of(Runs, compilesForGpu);
    Families = Family::group(Project, Context.Tables, Runs);
    for (const Family &Group : Families)
      addWordEdits(Group);
    for (const Evaluation &Run : Runs) {
      Edits.Included.insert(Run.Included.begin(), Run.Included.end());
      // Beside a CUDA build, one for other compilers is not the port's business.
      if (compilesForGpu(Run) || (!HasGpuRun && Context.Model.Units.empty()))
        reportPrograms(Run.Invocations, Out);
    }
    forEachPortedRun(Edits.changes(Project, ""), [&](const Evaluation &, const Evaluation &Ported) {
      for (size_t Index : seq(Ported.Invocations.size()))
        supply(Ported.Invocations[Index], lacksOf(Context, Ported, Index));
    });
    std::vector<Change> Changes = Edits.changes(Project, Switch);
    forEachPortedRun(Changes, [&](const Evaluation &Original, const Evaluation &Ported) {
      checkPort(Context, Original, Ported, Out);
    });
    append_range(Out.Changes, Changes);
    Written = std::move(Changes);
    return !Edits.empty();
  }

  /// Adds the short hip-cc, if that does all that the ported Makefiles can ask of it.
  bool addShortCompiler() const {
    if (Out.NewFiles.count(joinPaths(SupportFolder, "hip-cc")) ||
        !mayBeShort(Context, "hip-settings.sh"))
      return false;
    Rewrite Edited = applyChanges(Context.Files, Written);
    Tree Ported(Context.Files, &Edited);
    std::vector<Evaluation> PortedRuns;
    for (const Evaluation &Run : Runs)
      PortedRuns.push_back(evaluate(Ported, Context.Tables, Run.Entry, settingsFor(Run)));
    return make::addShortCompiler(Context, Ported, PortedRuns, Out);
  }

  std::vector<PortedBuild> builds() const {
    std::vector<PortedBuild> All;
    bool HasGpuRun = any_of(Runs, compilesForGpu);
    for (const Evaluation &Run : Runs) {
      StringRef Path = Context.Files[Run.Entry].Path;
      StringRef Name = sys::path::filename(Path);
      bool IsUsual = Name.equals_insensitive("makefile") || Name == "GNUmakefile";
      bool Builds = HasGpuRun ? compilesForGpu(Run) : any_of(Run.Invocations, [](auto &Each) {
        return Each.Tool == Program::Hipcc || !Each.Units.empty();
      });
      // What fills in a template is not known, so no command would be right for one.
      if (!Builds || (!IsUsual && !All.empty()) || Context.Files[Run.Entry].IsTemplate)
        continue;
      PortedBuild &New = All.emplace_back(
          PortedBuild{sys::path::parent_path(Path).str(), Run.Makefiles, {{"make"}}});
      for (const Invocation &Each : Run.Invocations)
        for (const Unit &Source : Each.Units)
          New.Inputs.insert(Source.File);
      std::vector<std::string> &Words = New.Run.front();
      if (Path != Name)
        Words.insert(Words.end(), {"-C", New.Folder});
      if (!IsUsual)
        Words.insert(Words.end(), {"-f", Name.str()});
      append_range(Words, settingsFor(Run));
    }
    return All;
  }

private:
  Settings settingsFor(const Evaluation &Run) const {
    Settings Given = Run.Given;
    if (!Switch.empty())
      Given.push_back(Switch + "=ON");
    return Given;
  }

  void reportSyntaxErrors() {
    for (const auto &[Id, Text] : Project.makefiles()) {
      const File &Broken = Context.Files[Id];
      // Trees carry Makefiles for other makes and platforms, which nobody is asked to mend.
      if (!Text.Error || Broken.IsTemplate ||
          (!mentionsCuda(Broken.Text) && Broken.Path != "Makefile"))
        continue;
      if (isForNmake(Broken) && any_of(Runs, compilesForGpu))
        reportOtherPlatform(Broken, Out);
      else
        Out.error(Rule::MakeSyntax, Project.locate(Text.Error->Where),
                  Text.Error->Message + "; the file is copied unchanged");
    }
  }

  void addWordEdits(const Family &Group) {
    // SYCL and OpenMP builds name the toolkit too, as one of their own back ends.
    bool RunsNvcc = any_of(Group.Sites,
                           [](const Site &Each) { return Each.Text.contains_insensitive("nvcc"); });
    if (!RunsNvcc && any_of(Group.Sites, [](const Site &Each) {
          return Each.Text.contains("-fsycl") || Each.Text.contains("-fopenmp-targets");
        }))
      return;
    WordEdits Own = editWords(Context, Project, Group);
    append_range(Edits.Edits, Own.Edits);
    for (const Remark &Each : Own.Remarks)
      Out.error(Each.Id, Project.locate(Each.Where), Each.Message).Level =
          Each.Id == Rule::NvccFlag && isNeverPassed(Group, Each.Where) ? Severity::Warning
                                                                        : Each.Level;
    for (const Evaluation *Run : Group.Runs)
      if (!Own.Defaults.empty() && Group.Makefiles.count(Run->Entry))
        Edits.Opening[Run->Entry] = Own.Defaults;
  }

  void forEachPortedRun(ArrayRef<Change> Changes,
                        function_ref<void(const Evaluation &, const Evaluation &)> Visit) const {
    Rewrite Edited = applyChanges(Context.Files, Changes);
    Tree Ported(Context.Files, &Edited);
    for (const Evaluation &Run : Runs)
      if (!Run.Invocations.empty())
        Visit(Run, evaluate(Ported, Context.Tables, Run.Entry, settingsFor(Run)));
  }

  void insertOnce(Span Where, const Twine &Text) {
    TextEdit New{Context.Files.text(Where), Text.str()};
    if (Inserted.emplace(Where, New.New).second)
      Edits.Edits.push_back(std::move(New));
  }

  /// The word of a recipe that names its compiler. If that is a variable which other goals set to
  /// another kind of program, such as `mex`, it is the values that are compilers.
  std::vector<StringRef> placesOfHostCompiler(const Word &Name, FileId Entry) const {
    StringRef Text = Name.Raw.ltrim("@+-");
    std::optional<Reference> Variable = soleReference(Text);
    auto IsHost = [](Program Kind) { return Kind == Program::Host; };
    auto IsOther = [&](Program Kind) { return !IsHost(Kind) && !takesNvccFlags(Kind); };
    // A sub-make has a variable of its own.
    auto IsRead = [&](StringRef Value) {
      FileId Holder = Project.locate(Value).File;
      return Holder == Entry || Edits.Included.count(Holder);
    };
    std::vector<StringRef> Values;
    for (const Family &Group : Families)
      if (Variable && Group.Makefiles.count(Entry) && Group.Values.mayRun(Name, IsOther))
        for (const Site &Each : Group.Sites)
          if (Each.Kind == Site::Value && Each.Name == Variable->name() && IsRead(Each.Text) &&
              Group.Values.mayRun({Each.Text, Each.Text.str()}, IsHost))
            Values.push_back(trimBlanks(Each.Text));
    return Values.empty() ? std::vector{Text} : Values;
  }

  void supply(const Invocation &Each, Lacks Missing) {
    // The port's warning flags must come after the project's own.
    Missing.HostFlags |=
        Each.Tool == Program::Host && Each.How == Written::InRecipe &&
        Each.Line.Flags.WarningsAreErrors && is_contained(Each.Line.Flags.Defines, PlatformMacro) &&
        any_of(Context.HostFlags, [](StringRef F) { return F.starts_with("-W"); }) &&
        !Context.Files.text(Each.Where).contains(MakeSpellings.HostFlags);
    if (!Missing.any())
      return;
    if (Each.How != Written::InRecipe)
      return supplyThroughVariables(Each, Missing);
    StringRef Text = Context.Files.text(Each.Where);
    std::vector<Command> Spelled = splitCommands(Text, Reader::Make);
    if (Missing.HipCompiler && !Spelled.empty()) {
      ArrayRef<Word> Words = Spelled.front().Words;
      const Word &Name = Words[std::min(programIndex(Words), Words.size() - 1)];
      for (StringRef Host : placesOfHostCompiler(Name, Each.Entry))
        insertOnce(Project.locate(Host).start(), MakeSpellings.Compiler + " -ccbin ");
    }
    if (Missing.Rdc)
      insertOnce(Each.Where.finish(), " -fgpu-rdc");
    if (Missing.HostFlags)
      insertOnce(Each.Where.finish(), " " + MakeSpellings.HostFlags);
    if (Missing.Runtime)
      insertOnce(Each.Where.finish(), " " + MakeSpellings.Libraries);
  }

  /// For commands that have no text of their own. The check reports it if this does not reach them.
  void supplyThroughVariables(const Invocation &Each, Lacks Missing) {
    if (Project.makefiles().at(Each.Entry).Error)
      return;
    std::set<std::string> &Lines = Edits.Closing[Each.Entry];
    bool IsC =
        Each.Units.empty() ? Each.How == Written::BuiltIn : Each.Units[0].Lang == Language::C;
    std::string Compiler = IsC ? "CC" : "CXX";
    StringRef Folder = sys::path::parent_path(Context.Files[Each.Entry].Path);
    std::string Own = escapedTarget(pathFrom(Folder, Each.Line.Output)) + ": private override ";
    if (Missing.HostFlags)
      Lines.insert("override " + (Each.How == Written::BuiltIn ? "CPPFLAGS" : Compiler) +
                   " += " + MakeSpellings.HostFlags.str());
    if (Missing.Runtime)
      Lines.insert("override LDLIBS += " + MakeSpellings.Libraries.str());
    if (Missing.HipCompiler || Missing.Rdc)
      Lines.insert(Own + Compiler +
                   " := " + (Missing.HipCompiler ? MakeSpellings.Compiler.str() + " -ccbin " : "") +
                   "$(" + Compiler + ")" + (Missing.Rdc ? " -fgpu-rdc" : ""));
  }

  const BuildContext &Context;
  Findings &Out;
  const Tree &Project;
  ArrayRef<Evaluation> Runs;
  std::string Switch;
  std::vector<Family> Families;
  Patch Edits;
  std::vector<Change> Written;
  std::set<std::pair<Span, std::string>> Inserted;
};

} // namespace

std::vector<PortedBuild> make::portMake(const BuildContext &Context, const Tree &Project,
                                        ArrayRef<Evaluation> Runs, Findings &Out) {
  Porter Makefiles(Context, Project, Runs, Out);
  bool Edited = Makefiles.port();
  auto IsCalledBy = [&](FileKind Kind) {
    return any_of(Context.Files, [&](const File &Each) {
      return Each.Kind == Kind && (StringRef(Each.Text).contains(SupportMakefile) ||
                                   StringRef(Each.Text).contains("hipshift/hip-cc"));
    });
  };
  // What a script hands to the compiler cannot be foreseen.
  bool ByScripts = portScripts(Context, Out) || IsCalledBy(FileKind::ShellScript);
  if (Edited || ByScripts || IsCalledBy(FileKind::Makefile)) {
    addHipMk(Context.Options, Out);
    if (ByScripts || !Makefiles.addShortCompiler())
      addHipCc(Context, Out);
  }
  return Makefiles.builds();
}

} // namespace hipshift
