#include "Answers.h"
#include "TrialPrograms.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

StringRef valueAfter(Values Args, StringRef Keyword) {
  Values Rest = Args.drop_until([&](StringRef Word) { return Word == Keyword; });
  return Rest.size() > 1 ? StringRef(Rest[1]) : "";
}

const File *fileNamed(StringRef Path, const FileSet &Files) {
  auto Found = find_if(Files, [&](const File &Own) {
    return sys::path::filename(Own.Path) == sys::path::filename(Path);
  });
  return Found == Files.end() ? nullptr : &*Found;
}

/// Empty unless it is a file of the toolkit that tells a version.
SmallVector<StringRef> linesOf(StringRef Path, const FileSet &Files) {
  SmallVector<StringRef> Lines = versionLinesOf(Path);
  if (!Lines.empty() && !toolkitPart(Path) && fileNamed(Path, Files))
    Lines.clear();
  return Lines;
}

class Answerer {
public:
  Answerer(Values Args, const Script &Owner, const Workspace &Tree, Vendor Machine)
      : Args(Args), Owner(Owner), Tree(Tree), Machine(Machine) {}

  std::optional<Answer> answer(StringRef Command) const {
    if (Command.starts_with("check_include_file") && Args.size() > 1)
      return check(splitList(Args[0]), Args[1]);
    if (Command == "check_function_exists" && Args.size() == 2)
      return check(Args[0], Args[1]);
    if (Command == "check_library_exists" && Args.size() > 2)
      return check(Args.take_front(2), Args.back());
    if (Command.starts_with("check_") && Command.ends_with("_symbol_exists") && Args.size() == 3)
      return checkSymbol();
    if (Command.starts_with("check_") && Command.contains("source_"))
      return checkSource(Command);
    if (Command == "try_compile" || Command == "try_run")
      return tryProgram(Command == "try_run");
    if (Command == "pkg_check_modules" || Command == "pkg_search_module")
      return askPkgConfig(Command == "pkg_check_modules");
    if (Command == "file" && Args.size() > 2 && (Args[0] == "READ" || Args[0] == "STRINGS"))
      return readFile();
    return std::nullopt;
  }

private:
  static Answer outcome(StringRef Variable, Probed Result) {
    return {{{Variable.str(), Result.Found ? "TRUE" : "FALSE"}}, {}, Result.IsNvidiaOnly};
  }

  std::optional<Answer> check(Values Names, StringRef Variable) const {
    std::optional<Probed> All;
    for (const std::string &Name : Names)
      if (std::optional<Probed> Own = probeName(Name, Tree.Tables, Machine))
        All = Probed{Own->Found && (!All || All->Found),
                     Own->IsNvidiaOnly || (All && All->IsNvidiaOnly)};
    return All ? std::optional(outcome(Variable, *All)) : std::nullopt;
  }

  std::optional<Answer> readFile() const {
    SmallVector<StringRef> Lines = linesOf(Args[1], Tree.Files), Groups;
    if (Lines.empty())
      return std::nullopt;
    if (StringRef Pattern = valueAfter(Args, "REGEX"); referencesIn(Pattern).empty())
      erase_if(Lines, [&](StringRef Line) {
        return !Pattern.empty() && !matchRegex(unescaped(Pattern), Line, Groups);
      });
    return Answer{{{Args[2], join(Lines, Args[0] == "READ" ? "\n" : ";")}}};
  }

  std::optional<Answer> checkSymbol() const {
    List Names = splitList(Args[1]);
    if (!check(Names, Args[2]) || StringRef(Args[0]).contains('$'))
      return std::nullopt;
    // What no table knows is in no header of the toolkit's either.
    if (!Tree.Tables.findName(Args[0]) && !Tree.Tables.findPrefix(Args[0]))
      return outcome(Args[2], {});
    Names.push_back(Args[0]);
    return check(Names, Args[2]);
  }

  std::optional<Answer> checkSource(StringRef Command) const {
    size_t Code = Command.starts_with("check_source_");
    if (Args.size() < Code + 2 || !referencesIn(Args[Code]).empty())
      return std::nullopt;
    TrialProgram Trial(Args[Code], Tree.Tables);
    if (!Trial.UsesToolkit && Args[0] != "CUDA" && !Command.starts_with("check_cuda_"))
      return std::nullopt;
    return outcome(Args[Code + 1],
                   {Trial.IsPortable || Machine == Vendor::Nvidia, !Trial.IsPortable});
  }

  /// The text of a source in the tree, or of one that the script writes.
  std::string textOfSource(StringRef Path) const {
    if (const File *Own = fileNamed(Path, Tree.Files))
      return Own->Text;
    std::string Text;
    for (const Command &Call : Owner.Commands)
      if (Call.Name == "file" && (Call.text(0) == "WRITE" || Call.text(0) == "APPEND") &&
          sys::path::filename(Call.text(1)) == sys::path::filename(Path))
        for (const Argument &Part : drop_begin(Call.Args, 2))
          Text += Part.Kind == TokenKind::Bracket ? Part.Text.str() : unescaped(Part.Text);
    return Text;
  }

  static std::string unescaped(StringRef Text) {
    std::string Plain;
    for (; !Text.empty(); Text = Text.drop_front()) {
      bool IsEscape = Text.size() > 1 && Text.consume_front("\\");
      Plain += IsEscape && Text.front() == 'n' ? '\n' : Text.front();
    }
    return Plain;
  }

  std::optional<Answer> tryProgram(bool Runs) const {
    std::string Text;
    bool IsCuda = false;
    for (StringRef Path : Args.drop_front(std::min<size_t>(Args.size(), 1 + Runs))) {
      IsCuda |= Path.ends_with(".cu");
      if (sys::path::extension(Path).starts_with(".c") && !Path.starts_with("-"))
        Text += textOfSource(Path);
    }
    TrialProgram Trial(Text, Tree.Tables);
    if (!IsCuda && !Trial.UsesToolkit)
      return std::nullopt;
    bool Builds = Trial.IsPortable || Machine == Vendor::Nvidia;
    Answer Result = outcome(Args[Runs], {Builds, !Trial.IsPortable});
    if (!Runs)
      return Result;
    StringRef Output = valueAfter(Args, "RUN_OUTPUT_VARIABLE");
    Output = Output.empty() ? valueAfter(Args, "RUN_OUTPUT_STDOUT_VARIABLE") : Output;
    std::optional<std::string> Printed = Output.empty() ? "" : Trial.printed();
    Result.IsGuess = true;
    Result.IsNvidiaOnly |= !Printed;
    bool Ran = Builds && (Printed || Machine == Vendor::Nvidia);
    Result.Variables.emplace_back(Args[0], Ran ? Trial.status() : "FAILED_TO_RUN");
    if (!Output.empty())
      Result.Variables.emplace_back(Output, Ran ? Printed.value_or("") : "");
    return Result;
  }

  /// The port links the libraries that the sources call, so the answer needs to name none.
  std::optional<Answer> askPkgConfig(bool NeedsAll) const {
    List Modules;
    bool AsksForOthers = false;
    for (StringRef Word : Args.drop_front(!Args.empty()))
      if (std::optional<StringRef> Module = toolkitModule(Word, Tree.Tables))
        Modules.push_back(Module->str());
      else
        AsksForOthers |= Word.upper() != Word;
    if (Modules.empty() || (AsksForOthers && NeedsAll))
      return std::nullopt;
    std::optional<Answer> Result = check(Modules, Args[0] + "_FOUND");
    if (!Result || isOff(Result->Variables.front().second))
      return Result;
    Result->Variables.emplace_back(Args[0] + "_VERSION", ToolkitVersion);
    if (is_contained(Args, "IMPORTED_TARGET"))
      Result->Target = "PkgConfig::" + Args[0];
    return Result;
  }

  Values Args;
  const Script &Owner;
  const Workspace &Tree;
  Vendor Machine;
};

} // namespace

std::optional<Answer> answerOf(StringRef Command, Values Args, const Script &Owner,
                               const Workspace &Tree, Vendor Machine) {
  return Answerer(Args, Owner, Tree, Machine).answer(Command);
}

std::optional<Probed> probeName(StringRef Name, const Mappings &Tables, Vendor Machine) {
  if (ownerOfHeader(Tables, Name))
    return probeHeader(Tables, Machine, Name);
  if (StringRef Stem = Name.split(".so").first.split(".a").first; toolkitLibrary(Tables, Stem))
    return probeLibrary(Tables, Machine, Stem);
  if (ownerOfFunction(Tables, Name))
    return probeFunction(Tables, Machine, Name);
  return std::nullopt;
}

std::optional<Probed> probePath(StringRef Path, const Workspace &Tree, Vendor Machine) {
  StringRef Name = sys::path::filename(Path);
  std::optional<std::string> Part = toolkitPart(Path);
  if ((Part && (Part->empty() || rocmPart(*Part))) || !linesOf(Path, Tree.Files).empty())
    return Probed{true};
  if (!Path.contains('/') || (!Part && fileNamed(Path, Tree.Files)))
    return std::nullopt;
  if (Name == "nvcc")
    return Probed{true};
  return Name.contains('.') ? probeName(Name, Tree.Tables, Machine) : std::nullopt;
}

std::optional<StringRef> toolkitModule(StringRef Argument, const Mappings &Tables) {
  StringRef Name = Argument.take_front(Argument.find_first_of("<>= "));
  if (size_t Version = Name.find("-$"); Version != StringRef::npos)
    Name = Name.take_front(Version);
  return toolkitLibrary(Tables, Name) ? std::optional(Name) : std::nullopt;
}

} // namespace hipshift::cmake
