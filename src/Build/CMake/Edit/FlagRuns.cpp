#include "FlagRuns.h"
#include "Build/CMake/Names.h"
#include "Build/CMake/Syntax/Expression.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// The length of the `$<CONDITION:` that Text starts with, or 0.
size_t conditionLength(StringRef Text) {
  if (Text.starts_with("$<BUILD_INTERFACE:") || Text.starts_with("$<DEVICE_LINK:"))
    return Text.find(':') + 1;
  size_t Inner = Text.starts_with("$<$<") ? expressionLength(Text.drop_front(2)) : StringRef::npos;
  return Inner != StringRef::npos && Text.substr(2 + Inner).starts_with(":") ? Inner + 3 : 0;
}

Reach reachUnder(StringRef Condition, Reach Outer) {
  if (Outer != Reach::AnyCompiler)
    return Outer;
  if (Condition.starts_with("$<DEVICE_LINK"))
    return Reach::Nvcc;
  if (!Condition.contains("_LANG") || Condition.contains("$<NOT:$<COMPILE_LANG"))
    return Outer;
  if (!Condition.contains("CUDA") || Condition.contains("CUDA,Clang>"))
    return Condition.contains("${") ? Outer : Reach::OtherCompilers;
  return Condition.contains("CXX,") || Condition.contains(",CXX") || Condition.contains(":CXX>")
             ? Outer
             : Reach::Nvcc;
}

std::string withoutQuotes(StringRef Word) {
  for (StringRef Mark : {"\\\"", "\"", "'"}) {
    size_t Open = Word.find(Mark);
    if (Open != StringRef::npos && Word.ends_with(Mark) && Word.count(Mark) == 2 &&
        (Open == 0 || (Word[Open - 1] == '=' && !Word.starts_with("-D"))))
      return (Word.take_front(Open) + Word.drop_front(Open + Mark.size()).drop_back(Mark.size()))
          .str();
  }
  return Word.str();
}

class RunLexer {
public:
  RunLexer(const Command &Call, const FlagRun &Place, std::vector<FlagRun> &Runs)
      : Call(Call), Open{Place}, Runs(Runs) {}

  void lex(size_t First, size_t Last) {
    for (size_t Index = First; Index < std::min(Last, Call.Args.size()); ++Index)
      if (Call.Args[Index].Kind != TokenKind::Bracket)
        lexArgument(Index);
    endRun();
  }

private:
  void endRun() {
    if (!Open.back().Words.empty())
      Runs.push_back(Open.back());
    Open.back().Words.clear();
  }

  void openCondition(StringRef Condition) {
    endRun();
    FlagRun Inner = Open.back();
    Inner.For = reachUnder(Condition, Inner.For);
    if (Condition.contains("_LANG") && !Inner.ReachesCompiler) {
      Inner.Style = FlagStyle::Options;
      Inner.ReachesCompiler = true;
    }
    Open.push_back(std::move(Inner));
  }

  /// Is the argument the value of the flag before it, blanks and all?
  bool isWholeValue(size_t Index) const {
    StringRef Previous = Index ? Call.text(Index - 1) : "";
    return (Previous.starts_with("-X") || Previous.ends_with("-options")) &&
           Previous.find_first_of("= ") == StringRef::npos;
  }

  size_t wordLength(StringRef Text, bool Spaced) const {
    bool Quoted = false;
    size_t I = 0;
    while (I < Text.size()) {
      StringRef Rest = Text.substr(I);
      if (!Quoted && (Rest[0] == ';' || (Rest[0] == '>' && Open.size() > 1) ||
                      (Spaced && (isSpace(Rest[0]) || startsWithLineBreak(Rest)))))
        break;
      Quoted ^= Rest[0] == '"' || Rest[0] == '\'' || Rest.starts_with("\\\"");
      I += Rest.starts_with("$<") ? std::min(expressionLength(Rest), Rest.size())
           : Rest[0] == '\\'      ? 2
                                  : 1;
    }
    return std::min(I, Text.size());
  }

  static bool startsWithLineBreak(StringRef Text) {
    return Text.starts_with("\\\n") || Text.starts_with("\\\r");
  }

  void lexArgument(size_t Index) {
    StringRef Text = Call.text(Index);
    bool Shell = false;
    for (size_t I = 0; I < Text.size();) {
      StringRef Rest = Text.substr(I);
      FlagStyle Style = Open.back().Style;
      bool Spaced = Shell || Style == FlagStyle::String ||
                    (Style != FlagStyle::Options && Text.contains(' ') && !isWholeValue(Index));
      size_t Length = conditionLength(Rest);
      if (Length) {
        openCondition(Rest.take_front(Length));
      } else if (Rest.starts_with("SHELL:")) {
        Shell = true;
        Length = strlen("SHELL:");
      } else if (Length = wordLength(Rest, Spaced); Length) {
        Open.back().Words.push_back(
            {Index, I, I + Length, withoutQuotes(Rest.take_front(Length)), Spaced});
      } else if (Rest[0] == '>' || Rest[0] == ';') {
        Shell = false;
        if (Rest[0] == '>') {
          endRun();
          Open.pop_back();
        }
      }
      I += std::max<size_t>(Length, 1);
    }
  }

  const Command &Call;
  std::vector<FlagRun> Open; ///< One for each condition that is open.
  std::vector<FlagRun> &Runs;
};

void lexProperties(const Command &Call, std::vector<FlagRun> &Runs) {
  bool OfSources = Call.Name == "set_source_files_properties" || Call.text(0) == "SOURCE";
  bool Cuda =
      OfSources && (Call.has("CUDA") || Call.text(Call.Name == "set_property").ends_with(".cu"));
  bool Pairs = Call.Name != "set_property";
  for (size_t Index = 0; Index < Call.Args.size(); ++Index) {
    StringRef Property = Call.text(Index);
    Property.consume_front("INTERFACE_");
    if (!is_contained({"COMPILE_OPTIONS", "COMPILE_FLAGS", "LINK_OPTIONS", "LINK_FLAGS"}, Property))
      continue;
    FlagStyle Style = Property.ends_with("FLAGS") ? FlagStyle::String
                      : OfSources                 ? FlagStyle::Words
                                                  : FlagStyle::Options;
    RunLexer(Call, {{}, Style, Cuda ? Reach::Nvcc : Reach::AnyCompiler, true, Pairs}, Runs)
        .lex(Index + 1, Pairs ? Index + 2 : Call.Args.size());
  }
}

} // namespace

std::vector<std::string> FlagRun::texts() const {
  std::vector<std::string> Texts;
  Texts.reserve(Words.size());
  for (const FlagWord &Each : Words)
    Texts.push_back(Each.Text);
  return Texts;
}

FlagVariable flagVariable(StringRef Name, const NameUses &Known) {
  if (findBuildName(Name, BuildNameKind::FlagString))
    return {FlagStyle::String, true};
  if (findBuildName(Name, BuildNameKind::FlagList))
    return {FlagStyle::Words, true};
  if (Name.starts_with("CMAKE_") && Name.contains("_FLAGS"))
    return {FlagStyle::String, false};
  auto Found = Known.Flags.find(Name);
  return Found == Known.Flags.end() ? FlagVariable() : Found->second;
}

bool namesNvcc(StringRef Text) {
  return Text == "nvcc" || Text.ends_with("/nvcc") ||
         (Text.consume_front("${") && Text.consume_back("}") &&
          findBuildName(Text, BuildNameKind::Compiler));
}

size_t endOfCommand(const Command &Call, size_t Index) {
  while (Index < Call.Args.size() && !isCustomCommandKeyword(Call.text(Index)) &&
         Call.text(Index) != "&&")
    ++Index;
  return Index;
}

std::vector<FlagRun> flagRunsIn(const Command &Call, const NameUses &Known) {
  std::vector<FlagRun> Runs;
  StringRef Name = Call.Name;
  size_t Count = Call.Args.size();
  const FlagRun NvccWords{{}, FlagStyle::Words, Reach::Nvcc};
  if (std::optional<Assignment> Made = assignmentIn(Call); Made && Made->Literal) {
    StringRef Variable = Call.text(Made->Variable);
    FlagVariable Flags = flagVariable(Variable, Known);
    RunLexer(Call,
             {{},
              Flags.Style,
              Flags.ForNvcc ? Reach::Nvcc : Reach::AnyCompiler,
              Flags.Style != FlagStyle::Unknown || Known.Flags.count(Variable)},
             Runs)
        .lex(Made->First, Made->Last);
  } else if (is_contained({"target_compile_options", "target_link_options", "add_compile_options",
                           "add_link_options", "add_definitions"},
                          Name)) {
    RunLexer(Call, {{}, FlagStyle::Options}, Runs).lex(Name.starts_with("target_"), Count);
  } else if (Name.starts_with("set_") && Name.contains("propert")) {
    lexProperties(Call, Runs);
  } else if (findBuildName(Name, BuildNameKind::Command) && !Known.Routines.count(Name)) {
    RunLexer(Call, NvccWords, Runs).lex(Call.find("OPTIONS") + 1, Count);
  } else if (Name.starts_with("add_custom_")) {
    for (size_t Index = 1; Index < Count; ++Index)
      if (Call.text(Index - 1) == "COMMAND" && namesNvcc(Call.text(Index)))
        RunLexer(Call, NvccWords, Runs).lex(Index + 1, endOfCommand(Call, Index));
  }
  return Runs;
}

} // namespace hipshift::cmake
