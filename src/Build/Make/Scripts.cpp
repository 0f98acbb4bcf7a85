#include "Scripts.h"
#include "Build/Autotools/Package.h"
#include "Build/Make/Edit/Check.h"
#include "Build/Make/Edit/CommandEditor.h"
#include "Build/Make/Edit/Needs.h"
#include "Build/Make/Syntax/ShellLoops.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/CudaSigns.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr StringLiteral Compiler = "$HIPSHIFT_CC";
constexpr Spellings Unquoted{"\"$HIPSHIFT_CC\"", "$(\"$HIPSHIFT_CC\" --print-host-flags)",
                             "$(\"$HIPSHIFT_CC\" --print-libraries)",
                             "$(\"$HIPSHIFT_CC\" --print-rocm-path)", ""};
constexpr Spellings InQuotes{Compiler, Unquoted.HostFlags, Unquoted.Libraries, Unquoted.Rocm, ""};

struct Assignment {
  StringRef Name;
  StringRef Value; ///< Inside any quotes or parentheses around all of it.
  char Quote = 0;
};

/// The assignments of a command that does nothing else.
std::vector<Assignment> assignmentsIn(const Command &Line) {
  std::vector<Assignment> Found;
  for (const Word &Each : Line.Words) {
    size_t Size = assignedNameSize(Each.Raw);
    if (Size == 0 &&
        !is_contained({"export", "local", "readonly", "declare", "then", "else", "do"}, Each.Raw))
      return {};
    if (Size == 0)
      continue;
    Assignment New{Each.Raw.take_front(Size).rtrim("+="), Each.Raw.substr(Size)};
    for (char Quote : {'"', '\''})
      if (!New.Quote && New.Value.size() > 1 && New.Value.front() == Quote &&
          New.Value.back() == Quote)
        New = {New.Name, New.Value.drop_front().drop_back(), Quote};
    Found.push_back(New);
  }
  return Found;
}

/// The script's commands, without the labels of `case`, which look like commands.
std::vector<Command> commandsIn(const File &Script) {
  static const Regex Label(
      R"((^|[[:space:]]in|;;)[[:space:]]*([^[:space:]();|]+ *\| *)*[^[:space:]();|]+ *\)$)");
  std::vector<Command> Commands = splitCommands(Script.Text, Reader::Shell);
  StringRef Text = Script.Text;
  erase_if(Commands, [&](const Command &Line) {
    size_t Begin = Line.text().begin() - Text.begin();
    size_t Next = Text.find_first_of(");\n", Begin);
    return Line.Words.size() == 1 && Text.substr(Next).starts_with(")") &&
           Label.match(Text.slice(lineStart(Text, Begin), Next + 1));
  });
  return Commands;
}

bool mayCompile(const File &Script) {
  StringRef Text = Script.Text;
  return Script.Kind == FileKind::ShellScript && !autotools::isGeneratedScript(Script) &&
         (Text.contains_insensitive("nvcc") || Text.contains("-lcu") ||
          Text.contains("HIPSHIFT_CC"));
}

std::string withoutQuotes(StringRef Text) {
  std::string Result = Text.str();
  erase(Result, '"');
  return Result;
}

/// Notes an assignment. The values that the variable had are kept if Accumulates.
void note(const Assignment &Next, PossibleValues &Values, bool Accumulates) {
  constexpr size_t LongestValue = 1 << 16;
  bool FindsNvcc = any_of(substitutedCommands(Next.Value), [](StringRef Inner) {
    return (Inner.starts_with("which ") || Inner.starts_with("command -v ")) &&
           Inner.contains(" nvcc");
  });
  std::vector<std::string> New = Values.of(FindsNvcc ? "nvcc" : withoutQuotes(Next.Value));
  std::set<std::string> &Known = Values.Table[Next.Name.str()];
  if (!Accumulates)
    Known.clear();
  for (const std::string &Value : New)
    Known.insert(Value.substr(0, LongestValue));
}

/// A script that only installs the toolkit, or asks for its version, does not.
bool compiles(const FileSet &Files, const File &Script, const Evaluation &Run) {
  return (mayCompile(Script) && programNamed(Script.Path) == Program::Wrapper) ||
         any_of(Run.Invocations, [&](const Invocation &Call) {
           StringRef Text = Files.text(Call.Where);
           return !Call.ToolkitLibraries.empty() ||
                  (takesNvccFlags(Call.Tool) && !Text.contains("--version") &&
                   !Text.ends_with("-V"));
         });
}

class ScriptEditor {
public:
  ScriptEditor(const BuildContext &Context, const File &Script)
      : Context(Context), Script(Script), Commands(commandsIn(Script)) {
    Rules.KeepCuda = Context.Options.KeepCuda;
    Rules.Files = &Context.Files;
    Rules.KeepFlags = !Rules.KeepCuda && StringRef(Script.Text).contains(Compiler);
    for (const Command &Line : Commands) {
      for (const Assignment &Each : assignmentsIn(Line))
        note(Each, Values, /*Accumulates=*/true);
      if (size_t Index = programIndex(Line.Words); Index < Line.Words.size())
        Programs.insert(Line.Words[Index].Text);
    }
  }

  void edit(const Evaluation &Run) {
    // By the end of the command, which a loop may run several times.
    std::set<std::pair<uint32_t, std::string>> Written;
    for (const Command &Line : Commands) {
      size_t Known = Changes.Edits.size();
      editCommand(Line, Unquoted, ToShell, 0);
      for (const TextEdit &New : ArrayRef(Changes.Edits).drop_front(Known))
        Written.emplace(locate(Line.text()).End, New.New);
    }
    editHereDocuments();
    for (auto [Index, Each] : enumerate(Run.Invocations)) {
      Lacks Missing = lacksOf(Context, Run, Index);
      StringRef Text = Context.Files.text(Each.Where);
      auto Lacking = [&, End = Each.Where.End](StringRef Words) {
        return !Text.contains(Words) && Written.emplace(End, Words).second;
      };
      if (Missing.HostFlags && Lacking(Unquoted.HostFlags))
        Changes.Edits.push_back({Text.take_back(0), (" " + Unquoted.HostFlags).str()});
      if (Missing.Rdc && Lacking("-fgpu-rdc"))
        Changes.Edits.push_back({Text.take_back(0), " -fgpu-rdc"});
      if (Missing.HipCompiler && Lacking(Unquoted.Compiler))
        Changes.Edits.push_back({Text.take_front(0), (Unquoted.Compiler + " -ccbin ").str()});
    }
  }

  /// A question about NVIDIA's hardware has the level OfQueries.
  bool write(Findings &Out, Severity OfQueries = Severity::Warning) const {
    for (const Remark &Each : Changes.Remarks)
      if (Each.Id != Rule::ToolkitProbe || Each.Where.contains("nvidia"))
        Out.error(Each.Id, locate(Each.Where), Each.Message).Level =
            Each.Id == Rule::ToolkitProbe ? OfQueries : Each.Level;
    if (Changes.Edits.empty())
      return false;
    Change &Group = Out.change(Rule::Script, ChangeKind::Portable, {});
    for (const TextEdit &Each : Changes.Edits) {
      Span Where = locate(Each.Old);
      std::string New = Rules.KeepCuda ? switched(Each) : Each.New;
      if (InSingleQuotes.count(Each.Old.begin()) && StringRef(New).contains('$'))
        New = "'\"" + New + "\"'";
      Group.Edits.push_back(Each.Old.empty() ? Edit::insert(Script.Id, Where.Begin, New)
                                             : Edit::replace(Where, New));
    }
    if (!StringRef(Script.Text).contains("HIPSHIFT_CC="))
      Group.Edits.push_back(Edit::after({Script.Id, 0, top()}, prelude()));
    return true;
  }

private:
  Span locate(StringRef Part) const {
    auto Begin = static_cast<uint32_t>(Part.begin() - Script.Text.data());
    return {Script.Id, Begin, static_cast<uint32_t>(Begin + Part.size())};
  }

  /// After the opening comments, where batch systems look for their directives.
  uint32_t top() const { return lineStart(Script.Text, locate(Commands.front().text()).Begin); }

  std::string prelude() const {
    std::string End = Script.lineEnd().str();
    std::string Find = "HIPSHIFT_CC=${HIPSHIFT_CC:-$(dirname \"$(readlink -f "
                       "\"${BASH_SOURCE:-$0}\")\")/" +
                       pathFrom(sys::path::parent_path(Script.Path), "hipshift/hip-cc") + "}";
    if (!Rules.KeepCuda)
      return Find + End;
    return "case ${" + Context.Options.Switch + ":-} in" + End +
           "  1 | ON | On | on | YES | Yes | yes | TRUE | True | true) " + Find + " ;;" + End +
           "  *) HIPSHIFT_CC= ;;" + End + "esac" + End;
  }

  /// Text that means the old words to the CUDA build, and the new ones to the HIP build.
  static std::string switched(const TextEdit &Each) {
    StringRef New = Each.New;
    std::string Choice = ("${HIPSHIFT_CC:-" + withoutQuotes(Each.Old) + "}");
    if (New == Unquoted.Compiler || New == Compiler)
      return New == Compiler ? Choice : '"' + Choice + '"';
    StringRef Spaced = Each.Old.empty() ? New : Each.Old;
    return (Spaced.take_front(Spaced.size() - Spaced.ltrim().size()) +
            "$(if [ \"$HIPSHIFT_CC\" ]; then echo " + New.trim() + "; else echo " +
            trimBlanks(Each.Old) + "; fi)" + Spaced.substr(Spaced.rtrim().size()))
        .str();
  }

  void editCommand(const Command &Line, const Spellings &Names, Destination To, unsigned Depth) {
    constexpr unsigned MaxDepth = 8;
    if (Depth > MaxDepth || (Rules.KeepCuda && Line.text().contains("HIPSHIFT_CC")))
      return;
    size_t Known = Changes.Edits.size();
    std::vector<Assignment> Assignments = assignmentsIn(Line);
    for (const Assignment &Each : Assignments)
      editValue(Each, Depth);
    if (!Assignments.empty())
      return;
    if (size_t Index = programIndex(Line.Words);
        Depth == 0 && Index + 2 == Line.Words.size() &&
        programNamed(Line.Words[Index].Text) == Program::Printer && writesFile(Line))
      if (StringRef Raw = Line.Words.back().Raw; Raw.starts_with("\"") || Raw.starts_with("'"))
        return editSetting(Raw.drop_front().drop_back(), Raw.front());
    CommandEditor(Context.Tables, Values, Rules, Names, Changes).edit(Line, To);
    for (const Word &Each : Line.Words) {
      if (any_of(ArrayRef(Changes.Edits).drop_front(Known),
                 [&](const TextEdit &Done) { return isInside(Each.Raw, Done.Old); }))
        continue;
      for (StringRef Inner : substitutedCommands(Each.Raw))
        editText(Inner, Unquoted, ToShell, Depth + 1);
      // As in `${NVCC:-nvcc}`.
      std::optional<VariableUse> Use = leadingVariable(Each.Raw.trim('"'), Reader::Shell);
      if (Use && !Use->Default.empty())
        editText(Use->Default, InQuotes, To, Depth + 1);
    }
  }

  bool writesFile(const Command &Line) const {
    StringRef After = StringRef(Script.Text).substr(locate(Line.text()).End).ltrim(" \t");
    return After.starts_with(">") && !After.starts_with(">&");
  }

  /// A line that a configure script writes for a Makefile, as `NVCC = $cuda/bin/nvcc`.
  void editSetting(StringRef Line, char Quote) {
    static const Regex Setting("^(export +)?([A-Za-z_][A-Za-z0-9_]*) *[:+?]?= *([^\r]+)");
    if (SmallVector<StringRef> Parts; Setting.match(Line, &Parts))
      editValue({Parts[2], Parts[3], Quote}, 0);
  }

  /// Those that go to a file, and in which the shell expands what the edits write.
  void editHereDocuments() {
    static const Regex Opening("^[^#]*<<-? *([A-Za-z_]+)");
    StringRef Marker;
    for (StringRef Line : split(Script.Text, '\n')) {
      SmallVector<StringRef> Parts;
      if (Marker.empty())
        Marker = Line.contains('>') && Opening.match(Line, &Parts) ? Parts[1] : "";
      else if (Line.trim() == Marker)
        Marker = {};
      else
        editSetting(Line, '"');
    }
  }

  void editText(StringRef Text, const Spellings &Names, Destination To, unsigned Depth) {
    for (const Command &Line : splitCommands(Text, Reader::Shell))
      editCommand(Line, Names, To, Depth);
  }

  void editValue(const Assignment &Each, unsigned Depth) {
    size_t Known = Changes.Edits.size();
    bool IsRun = any_of(Programs, [&](StringRef Name) { return Name.contains(Each.Name); });
    bool NamesCompiler = Each.Name.contains_insensitive("nvcc") || Each.Name.ends_with("CC") ||
                         Each.Name.ends_with("CXX") || Each.Name.contains_insensitive("compiler");
    editText(Each.Value, InQuotes, {false, true, IsRun || NamesCompiler}, Depth + 1);
    for (const TextEdit &New : ArrayRef(Changes.Edits).drop_front(Known))
      if (Each.Quote == '\'')
        InSingleQuotes.insert(New.Old.begin());
  }

  const BuildContext &Context;
  const File &Script;
  std::vector<Command> Commands;
  std::set<StringRef> Programs; ///< The words that are run.
  PossibleValues Values{Reader::Shell};
  CommandEditor::Policy Rules;
  TextChanges Changes;
  std::set<const char *> InSingleQuotes; ///< Where those edits start.
};

} // namespace

std::vector<Invocation> readScript(const Tree &Project, const Mappings &Tables,
                                   const File &Script) {
  std::vector<Invocation> Found;
  if (!mayCompile(Script))
    return Found;
  PossibleValues Values(Reader::Shell);
  StringRef Start = sys::path::parent_path(Script.Path);
  std::string Folder = Start.str();
  std::vector<Command> Lines = commandsIn(Script);
  auto ItemsOf = [&](StringRef Words) {
    return globbedWords(Project, Folder, Project.substitute(Folder, Values.of(Words).front()));
  };
  auto Read = [&](size_t At, StringRef Filled) {
    const Command &Line = Lines[At];
    for (const Assignment &Each : assignmentsIn(Line))
      note(Each, Values, /*Accumulates=*/false);
    Values.Table["HIPSHIFT_CC"] = {"hip-cc"};
    std::string Expanded = Values.of(Filled).front();
    for (const Command &Next : splitCommands(Expanded, Reader::Shell)) {
      std::vector<std::string> Words = Next.texts(programIndex(Next.Words));
      if (Words.size() == 2 && Words[0] == "cd")
        if (std::string Other = changeFolder(Project, Start, Folder, Words[1]);
            Project.exists(Other))
          Folder = Other;
      std::optional<Invocation> New = describeCommand(Project, Tables, Folder, Next);
      if (New && New->Units.empty()) // Scripts are as often started at the top of the project.
        New = describeCommand(Project, Tables, "", Next);
      if (!New)
        continue;
      StringRef Text = Line.text();
      if (size_t Index = programIndex(Line.Words); Index < Line.Words.size())
        Text = between(Line.Words[Index].Raw.begin(), Text.end());
      auto Begin = static_cast<uint32_t>(Text.begin() - Script.Text.data());
      New->Where = {Script.Id, Begin, static_cast<uint32_t>(Begin + Text.size())};
      Found.push_back(std::move(*New));
    }
  };
  LoopUnroller(Lines, ItemsOf, Read).run();
  return Found;
}

bool portScripts(const BuildContext &Context, Findings &Out) {
  if (none_of(Context.Files, mayCompile))
    return false;
  Tree Project(Context.Files);
  bool Edited = false;
  for (const File &Script : Context.Files) {
    Evaluation Run;
    Run.Invocations = readScript(Project, Context.Tables, Script);
    if (!compiles(Context.Files, Script, Run))
      continue;
    ScriptEditor Editor(Context, Script);
    Editor.edit(Run);
    Edited |= Editor.write(Out);
    reportPrograms(Run.Invocations, Out);
  }
  return Edited;
}

bool portProbe(const BuildContext &Context, const File &Script, Findings &Out) {
  if (Script.Kind != FileKind::ShellScript ||
      !findInScript(Script.Text, "nvcc|/cuda|CUDA_|nvidia-smi"))
    return false;
  Evaluation Run;
  Run.Invocations = readScript(Tree(Context.Files), Context.Tables, Script);
  if (compiles(Context.Files, Script, Run))
    return false;
  ScriptEditor Editor(Context, Script);
  Editor.edit(Run);
  return Editor.write(Out, Severity::Error);
}

bool takesCompilerName(const FileSet &Files, StringRef Word) {
  StringRef Name = Word.substr(Word.find_last_of("/)}@") + 1);
  if (!Word.contains('/') && classifyName(Name).Kind != FileKind::ShellScript &&
      !classifyName(Name).IsScript)
    return false;
  return any_of(Files, [&](const File &Script) {
    return (Script.Kind == FileKind::ShellScript || Script.Kind == FileKind::Other) &&
           sys::path::filename(Script.Path) == Name &&
           !findInScript(Script.Text, R"re((==| =|!=| eq) *["']?nvcc|^[^(=]*nvcc["'*]*[|)])re");
  });
}

} // namespace hipshift::make
