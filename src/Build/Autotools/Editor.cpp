#include "Editor.h"
#include "Build/Make/Edit/Check.h"
#include "Build/Make/Edit/Needs.h"
#include "M4.h"
#include "Words.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::autotools {
namespace {

class PackageEditor {
public:
  PackageEditor(const BuildContext &Context, const Package &Own, ScriptNeeds &Needs, Findings &Out)
      : Context(Context), Own(Own), Needs(Needs), Out(Out), KeepsCuda(Context.Options.KeepCuda) {}

  void run(const Evaluation &Default) {
    if (Own.Source)
      editSource(*Own.Source);
    if (Own.Script)
      editScript(*Own.Script);
    for (const File *Macros : Own.Macros)
      if (speaksOfCuda(*Macros) && StringRef(Macros->Text).contains("AC_"))
        editShellText(*Macros, Macros->Text);
    for (const File *Makefile : concat<const File *const>(Own.Templates, Own.Companions))
      editMakefile(*Makefile);
    for (const make::Evaluation &Run : Default.Runs) {
      make::reportPrograms(Run.Invocations, Out);
      for (size_t Index = 0; Index < Run.Invocations.size(); ++Index)
        supply(Run.Invocations[Index], make::lacksOf(Context, Run, Index));
    }
    // Hand-written Makefiles are not filled in, so they learn the values from those that are.
    for (const File *Template : Own.Templates)
      for (const std::string &Name : ForCompanions)
        if (!StringRef(Template->Path).ends_with(".pc.in"))
          add(Edit::insert(Template->Id, Template->contentStart(),
                           Twine(Name) + " = @" + Name + "@" + Template->lineEnd()));
    Needs.Variables.merge(toolkitVariables(Own));
  }

private:
  void add(const Edit &New) { Out.change(Rule::Autotools, ChangeKind::Portable, New); }

  /// Start and Finish are where configure begins its tests, and where it writes their results.
  void addHooks(const File &Script, size_t Start, size_t Finish) {
    if (StringRef(Script.Text).contains("hipshift_finish"))
      return;
    if (Start == StringRef::npos || Finish == StringRef::npos || Finish < Start) {
      Out.error(Rule::UnportedCommand, {Script.Id, 0, 0},
                &Script == Own.Script ? "an Autoconf older than 2.64 made this script, and it is "
                                        "not ported; make it again with autoreconf"
                                      : "AC_INIT and AC_OUTPUT are not both at the top level of "
                                        "this file, so it is not ported; move them there");
      return;
    }
    StringRef End = Script.lineEnd();
    add(Edit::insert(Script.Id, static_cast<uint32_t>(Start),
                     End + "# The tests for CUDA find ROCm." + End + "hipshift_folder=$srcdir/" +
                         pathFrom(Own.Folder, SupportFolder) + End +
                         ". \"$hipshift_folder/configure.sh\"" + End));
    add(Edit::insert(Script.Id, static_cast<uint32_t>(Finish), "hipshift_finish" + End));
  }

  void editSource(const File &Source) {
    size_t Start = StringRef::npos, Finish = StringRef::npos;
    for (const M4Piece &Piece : parseM4(Source.Text).Pieces) {
      Span Where = placeOf(Source, Piece.Text);
      if (Piece.Macro == "AC_INIT" && Start == StringRef::npos)
        Start = nextLineStart(Source.Text, Where.End);
      else if (Piece.Macro == "AC_OUTPUT")
        Finish = Where.Begin;
    }
    addHooks(Source, Start, Finish);
    editShellText(Source, Source.Text);
  }

  void editScript(const File &Script) {
    StringRef Text = Script.Text;
    size_t Start = Text.find("## Main body of script. ##");
    for (int Line = 0; Line < 2 && Start != StringRef::npos; ++Line)
      Start = nextLineStart(Text, static_cast<uint32_t>(Start));
    size_t Finish = Text.rfind("cat >confcache <<");
    addHooks(Script, Start, Finish);
    editShellText(Script, Text.slice(Start, Finish));
  }

  /// The texts of --help, which is printed before any variable is set.
  static std::vector<Span> helpIn(const File &In) {
    constexpr size_t LongestCall = 8192;
    std::vector<Span> Help;
    StringRef Text = In.Text;
    for (size_t At = 0; (At = Text.find("AC_ARG_", At)) != StringRef::npos; ++At)
      if (M4Piece Call = parseM4(Text.substr(At, LongestCall)).Pieces.front();
          Call.Arguments.size() > 1)
        Help.push_back(placeOf(In, Call.Arguments[1]));
    return Help;
  }

  void editShellText(const File &In, StringRef Text) {
    std::vector<Span> Help = helpIn(In);
    forEachWord(Text, [&](StringRef Word, StringRef Before, StringRef After) {
      if (Word.contains_insensitive("cu") || Word.contains_insensitive("nv") ||
          Word.contains("nccl"))
        Needs.Words.insert(Word.str());
      StringRef Root = rootInScript(Word, Before, After);
      if (Root.empty() || any_of(Help, [&](Span Own) { return Own.contains(placeOf(In, Root)); }))
        return;
      std::string New =
          KeepsCuda ? "${HIPSHIFT_TOOLKIT:-" + Root.str() + "}" : "${HIPSHIFT_TOOLKIT}";
      bool InSingleQuotes =
          Before.count('\'') % 2 && Before.count('"') % 2 == 0 && After.contains('\'');
      add(Edit::replace(placeOf(In, Root), InSingleQuotes ? "'\"" + New + "\"'" : New));
    });
  }

  /// The reference to one of configure.sh's variables, as this file must spell it.
  std::string reference(const File &In, const std::string &Name) {
    if (!is_contained(Own.Companions, &In))
      return "@" + Name + "@";
    ForCompanions.insert(Name);
    return "$(" + Name + ")";
  }

  /// Under `--keep-cuda`, a variable of its own stands for Old. Otherwise Words and Name do.
  void replaceWord(const File &In, StringRef Old, const std::string &Words,
                   const std::string &Name) {
    std::string Between = Words.empty() || Name.empty() ? "" : " ";
    if (!KeepsCuda)
      return add(Edit::replace(placeOf(In, Old),
                               Words + Between + (Name.empty() ? "" : reference(In, Name))));
    std::string Variable = "HIPSHIFT_" + Old.ltrim("-/").str();
    std::replace_if(Variable.begin(), Variable.end(), [](char C) { return !isAlnum(C); }, '_');
    Needs.Switched[Variable] = {Old.str(), Words.empty() && Name.empty()
                                               ? ""
                                               : Words + Between + "$" +
                                                     (Name.empty() ? "HIPSHIFT_LIBS" : Name)};
    add(Edit::replace(placeOf(In, Old), reference(In, Variable)));
  }

  void editMakefile(const File &In) {
    forEachWord(In.Text, [&](StringRef Word, StringRef Before, StringRef After) {
      if (Before.ltrim(" \t@").starts_with("#") || Before.contains("echo "))
        return;
      const Library *Linked =
          Word.starts_with("-l") ? Context.Tables.findLinkedLibrary(Word.substr(2)) : nullptr;
      StringRef Program = Before.trim().empty() || Before.trim() == "@" ? Word.ltrim("-+") : Word;
      if (StringRef Root = toolkitRootIn(Word, Before, After); !Root.empty()) {
        replaceWord(In, Root, "", "HIPSHIFT_TOOLKIT");
      } else if (Linked && !is_contained(Linked->Libs, Word.substr(2))) {
        bool IsRuntime = is_contained(Linked->Libs, "amdhip64");
        bool HasRuntime = Before.contains("-lcudart") || After.contains("-lcudart");
        std::string Words =
            IsRuntime || Linked->Libs.empty() ? "" : "-l" + join(Linked->Libs, " -l");
        bool NeedsFolder = IsRuntime ? !After.contains("-lcudart") || KeepsCuda
                                     : !Words.empty() && (!HasRuntime || KeepsCuda);
        replaceWord(In, Word, Words, NeedsFolder ? "HIPSHIFT_LIBS" : "");
      } else if ((Program == "nvcc" || Program == "/usr/bin/nvcc") && !isNamePart(Before, After)) {
        replaceWord(In, Program, "", "HIPSHIFT_CC");
      } else if (make::programNamed(Word) == make::Program::GpuQuery) {
        Out.error(Rule::ToolkitProbe, placeOf(In, Word),
                  "this asks for NVIDIA's hardware, and finds none on an AMD machine; " +
                      make::adviceFor(Word))
            .Level = Before.contains("shell") ? Severity::Error : Severity::Warning;
      }
    });
  }

  /// Is `nvcc` the name of a variable or a target here, or the end of a path that one starts?
  static bool isNamePart(StringRef Before, StringRef After) {
    return Before.empty() || Before.ends_with("$(") || Before.ends_with("${") ||
           Before.ends_with(")") || (Before.ends_with("@") && After.starts_with("@")) ||
           After.ltrim(" ?+:").starts_with("=");
  }

  void supply(const make::Invocation &Command, make::Lacks Missing) {
    Missing.Rdc = false; // The stand-in for nvcc adds it.
    Needs.HasLinkStep |= Missing.HipCompiler && Command.Line.Links;
    if (!Missing.any())
      return;
    if (StringRef(Command.Name).starts_with(ConfiguredCompiler)) {
      Needs.WrapsCompilers = true;
      return;
    }
    Span Where = Command.Where.valid() ? Command.Where : Span{Command.Entry, 0, 0};
    const File &In = Context.Files[Where.File];
    std::vector<make::Command> Spelled =
        make::splitCommands(Context.Files.text(Where), make::Reader::Make);
    if (Command.How != make::Written::InRecipe || Spelled.empty() ||
        (isAutomakeFile(In) && Context.Files.find(In.Path.substr(0, In.Path.size() - 2) + "in"))) {
      Out.error(Rule::UnportedCommand, Where,
                "the command that makes '" + Command.Line.Output +
                    "' lacks HIP's flags; run the compiler that configure chose, as @CXX@");
      return;
    }
    ArrayRef<make::Word> Words = Spelled.front().Words;
    StringRef Name = Words[std::min(make::programIndex(Words), Words.size() - 1)].Raw;
    if (!Name.contains("HIPSHIFT_HOST"))
      add(Edit::insert(
          In.Id,
          placeOf(In, Name.count('@') == 2 ? Name : Name.substr(Name.find_first_not_of("@+-")))
              .Begin,
          reference(In, "HIPSHIFT_HOST") + " "));
  }

  const BuildContext &Context;
  const Package &Own;
  ScriptNeeds &Needs;
  Findings &Out;
  bool KeepsCuda;
  std::set<std::string> ForCompanions;
};

/// The `if` of an Automake file that has no `endif`, or the line that has no `if`.
std::optional<StringRef> unbalancedLine(StringRef Text) {
  SmallVector<StringRef> Open;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Keyword = Line.take_while(isAlpha);
    if (!Line.substr(Keyword.size(), 1).trim().empty())
      continue;
    if (Keyword == "if")
      Open.push_back(Line);
    else if ((Keyword == "else" || Keyword == "endif") && Open.empty())
      return Line;
    else if (Keyword == "endif")
      Open.pop_back();
  }
  return Open.empty() ? std::nullopt : std::optional(Open.back());
}

} // namespace

bool checkSyntax(const Package &Own, const Evaluation &Default, Findings &Out) {
  size_t Known = Out.Diagnostics.size();
  auto Report = [&](const File &Broken, StringRef Where, const Twine &Message) {
    Out.error(Rule::BuildSyntax, placeOf(Broken, Where),
              Message + "; the file is copied unchanged");
  };
  for (const File *Part : Own.files()) {
    bool IsM4 = Part == Own.Source || (is_contained(Own.Macros, Part) && speaksOfCuda(*Part));
    if (std::optional<StringRef> Open = IsM4 && !StringRef(Part->Text).contains("changequote")
                                            ? parseM4(Part->Text).Unclosed
                                            : std::nullopt)
      Report(*Part, *Open,
             *Open == "[" ? "this quotation does not end"
                          : "the arguments of this macro do not end");
    if (std::optional<StringRef> Line =
            isAutomakeFile(*Part) ? unbalancedLine(Part->Text) : std::nullopt)
      Report(*Part, *Line, Line->starts_with("if") ? "this has no 'endif'" : "this has no 'if'");
    if (auto Found = Default.SyntaxErrors.find(Part->Id);
        Found != Default.SyntaxErrors.end() && !isAutomakeFile(*Part) &&
        Part->Kind == FileKind::Makefile && speaksOfCuda(*Part))
      Report(*Part, StringRef(Part->Text).substr(Found->second.first.Begin, 0),
             Found->second.second);
  }
  return Out.Diagnostics.size() == Known;
}

void portPackage(const BuildContext &Context, const Package &Own, const Evaluation &Default,
                 ScriptNeeds &Needs, Findings &Out) {
  PackageEditor(Context, Own, Needs, Out).run(Default);
}

} // namespace hipshift::autotools
