// Answers the questions that Makefiles put to the shell, without running one.
//
// A command that is not known here fails and prints nothing, as a probe for an optional package
// does where the package is missing.

#include "Build/Make/Syntax/Words.h"
#include "Tree.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using namespace llvm;

namespace hipshift::make {
namespace {

/// What a command printed. Absent if it failed.
using Answer = std::optional<std::string>;
using Arguments = ArrayRef<std::string>;

Answer truth(bool Holds) { return Holds ? Answer("") : std::nullopt; }

bool compare(StringRef Left, StringRef Operator, StringRef Right) {
  double A = 0, B = 0;
  bool Numbers = to_float(Left, A) && to_float(Right, B);
  return StringSwitch<bool>(Operator)
      .Cases({"=", "==", "-eq"}, Left == Right)
      .Cases({"!=", "-ne"}, Left != Right)
      .Cases({"-ge", ">="}, Numbers && A >= B)
      .Cases({"-gt", ">"}, Numbers && A > B)
      .Cases({"-le", "<="}, Numbers && A <= B)
      .Cases({"-lt", "<"}, Numbers && A < B)
      .Default(false);
}

/// `tr`, as Makefiles use it: to change the case of a name, or to delete characters.
std::string translate(StringRef Text, Arguments Sets) {
  if (Sets.size() != 2)
    return Text.str();
  if (Sets[0] == "-d" && !StringRef(Sets[1]).contains('\\') && !StringRef(Sets[1]).contains('[')) {
    std::string Left = Text.str();
    erase_if(Left, [&](char Next) { return StringRef(Sets[1]).contains(Next); });
    return Left;
  }
  StringRef To = StringRef(Sets[1]).trim("[:]");
  return To == "lower" || To == "a-z"   ? Text.lower()
         : To == "upper" || To == "A-Z" ? Text.upper()
                                        : Text.str();
}

class Shell {
public:
  Shell(const Tree &Project, StringRef Folder) : Project(Project), Folder(Folder) {}

  std::string run(StringRef Script) {
    SmallVector<std::string> Printed;
    Answer Last;
    bool Skips = false;
    for (const Command &Next : splitCommands(Script, Reader::Shell)) {
      if (Next.Before == "|") { // A filter is taken to keep the part of the text that matters.
        if (!Skips && !Printed.empty() && Next.Words.back().Text == "-q")
          Printed.back().clear();
        if (!Skips && !Printed.empty() && Next.Words.front().Text == "tr")
          Printed.back() = translate(Printed.back(), Next.texts(1));
        continue;
      }
      Skips = skips(Next, Last.has_value());
      if (Skips)
        continue;
      Last = runCommand(Next);
      if (Last && !Last->empty())
        Printed.push_back(*Last);
    }
    return join(Printed, " ");
  }

private:
  bool skips(const Command &Next, bool Succeeded) {
    StringRef First = Next.Words.front().Text;
    if (First == "then")
      InSkippedArm = !Succeeded;
    else if (First == "else")
      InSkippedArm = !InSkippedArm;
    else if (First == "fi")
      InSkippedArm = false;
    return InSkippedArm || (Next.Before == "&&" && !Succeeded) ||
           (Next.Before == "||" && Succeeded);
  }

  Answer runCommand(const Command &Next) {
    std::vector<std::string> Words;
    for (const std::string &Each : Next.texts(programIndex(Next.Words)))
      Words.push_back(Project.substitute(Folder, Each));
    if (Answer Flags = Project.installed().ask(Words))
      return Flags;
    return Words.empty() ? Answer("") : runProgram(Words.front(), ArrayRef(Words).drop_front());
  }

  Answer runProgram(StringRef Path, Arguments Given) {
    StringRef Name = sys::path::filename(Path);
    StringRef Last = Given.empty() ? StringRef() : StringRef(Given.back());
    if (takesNvccFlags(programNamed(Name)))
      return which(Path) ? Answer("13") : std::nullopt; // Builds ask it for its release.
    if (Name == "echo" || Name == "printf")
      return join(Given.drop_while([](StringRef Word) { return Word == "-n"; }), " ");
    if (Name == "which" || Name == "command" || Name == "type")
      return which(Last);
    if (Name == "test" || Name == "[" || Name == "[[")
      return truth(test(Given.drop_back(Name != "test" && !Given.empty())));
    if (Name == "expr" && Given.size() == 3)
      return compare(Given[0], Given[1], Given[2]) ? "1" : "0";
    if (Name == "cd")
      Folder = Tree::resolve(Folder, Last);
    if (Name == "ls" || Name == "find")
      return Name == "ls" ? list(Given) : find(Given);
    StringRef Parent = sys::path::parent_path(Last.rtrim('/'));
    return StringSwitch<Answer>(Name)
        .Cases({"cd", "true", "fi"}, "")
        .Case("uname", Last == "-m" || Last == "-p" ? "x86_64" : "Linux")
        .Case("arch", "x86_64")
        .Case("pwd", Tree::absolute(Folder, ""))
        .Case("dirname", Parent.empty() ? "." : Parent.str())
        .Case("basename", sys::path::filename(Last).str())
        .Cases({"readlink", "realpath"}, Tree::absolute(Folder, Last))
        .Default(std::nullopt);
  }

  Answer which(StringRef Name) const {
    if (Name.contains('/'))
      return Project.exists(Tree::resolve(Folder, Name)) ? Answer(Name.str()) : std::nullopt;
    Program Kind = programNamed(Name);
    if (Project.hasToolkit() && (Kind == Program::Nvcc || Kind == Program::GpuQuery))
      return (UsualToolkitRoot + "/bin/" + Name).str();
    return is_contained({"gcc", "g++", "cc", "c++"}, Name) ? Answer(Name.str()) : std::nullopt;
  }

  bool test(Arguments Given) const {
    if (!Given.empty() && Given.front() == "!")
      return !test(Given.drop_front());
    if (Given.size() == 3)
      return compare(Given[0], Given[1], Given[2]);
    if (Given.size() != 2)
      return Given.size() == 1 && !Given[0].empty();
    if (Given[0] == "-z" || Given[0] == "-n")
      return Given[1].empty() == (Given[0] == "-z");
    return !Given[1].empty() && Project.exists(Tree::resolve(Folder, Given[1]));
  }

  Answer list(Arguments Given) const {
    std::vector<std::string> Found;
    for (StringRef Pattern : Given)
      if (!Pattern.starts_with("-"))
        append_range(Found, Project.glob(Folder, Pattern));
    return Found.empty() ? std::nullopt : Answer(join(Found, " "));
  }

  /// Only `find FOLDER... -name PATTERN [-o -name PATTERN]...`.
  Answer find(Arguments Given) const {
    std::vector<std::string> Patterns, Found;
    for (size_t Index = 0; Index + 1 < Given.size(); ++Index)
      if (Given[Index] == "-name" || Given[Index] == "-iname")
        Patterns.push_back(Given[Index + 1]);
    Given = Given.drop_while([](StringRef Word) { return Word == "-L"; });
    for (StringRef Start : Given.take_until([](StringRef Word) { return Word.starts_with("-"); })) {
      std::string Prefix = Tree::resolve(Folder, Start);
      if (sys::path::is_absolute(Prefix) && Project.exists(Prefix) && !Patterns.empty())
        Found.push_back(joinPaths(Start, Patterns.front())); // A toolkit has all of its files.
      Prefix += Prefix.empty() ? "" : "/";
      for (const File &Each : make_pointee_range(Project.index().under(Prefix))) {
        std::string Name = sys::path::filename(Each.Path).str();
        auto Matches = [&](const std::string &Pattern) {
          return fnmatch(Pattern.c_str(), Name.c_str(), 0) == 0;
        };
        if (any_of(Patterns, Matches))
          Found.push_back((Start.rtrim('/') + "/" + Each.Path.substr(Prefix.size())).str());
      }
    }
    return join(Found, " ");
  }

  const Tree &Project;
  std::string Folder;
  bool InSkippedArm = false;
};

} // namespace

std::string Tree::substitute(StringRef Folder, StringRef Text) const {
  std::string Result;
  for (StringRef Inner : substitutedCommands(Text)) {
    size_t Opener = Inner.begin()[-1] == '`' ? 1 : 2;
    Result += Text.take_front(Inner.begin() - Text.begin() - Opener);
    Result += answer(Folder, Inner);
    Text = Text.substr(Inner.end() - Text.begin() + 1);
  }
  return Result + Text.str();
}

std::string Tree::answer(StringRef Folder, StringRef Script) const {
  constexpr size_t MostSubstitutions = 32; // They nest by recursion.
  return Script.count("$(") > MostSubstitutions ? "" : Shell(*this, Folder).run(Script);
}

} // namespace hipshift::make
