#include "Shell.h"
#include "Build/Make/Syntax/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <fnmatch.h>

using namespace llvm;

namespace hipshift::autotools {
namespace {

constexpr size_t MostWork = size_t{32} << 20;
constexpr size_t CostOfCommand = 64;
constexpr unsigned MostDepth = 150;

bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

/// The length of the quotation, the substitution, the escape or the character that starts Text.
size_t partSize(StringRef Text, unsigned Depth = 0) {
  size_t At = Text.starts_with("$(") || Text.starts_with("${") ? 2 : 1;
  size_t Kind = At == 1 && StringRef("({").contains(Text[0]) && (Depth == 0 || Text[0] == '{')
                    ? StringRef::npos
                    : StringRef("({\"'`").find(Text[At - 1]);
  if (Kind == StringRef::npos || Depth > MostDepth)
    return std::min<size_t>(Text[0] == '\\' ? 2 : 1, Text.size());
  char Close = ")}\"'`"[Kind];
  while (At < Text.size() && Text[At] != Close) {
    bool Nests =
        Close != '\'' && (Text[At] == '\\' ||
                          (Close != '`' && (Close != '"' || StringRef("$`").contains(Text[At]))));
    At += Nests ? partSize(Text.substr(At), Depth + 1) : 1;
  }
  return std::min(At + 1, Text.size());
}

/// Words and operators. Comments, redirections and the text of here-documents are left out.
std::vector<StringRef> tokensOf(StringRef Text) {
  std::vector<StringRef> Tokens, Documents;
  StringRef Redirection;
  while (!(Text = Text.ltrim(" \t\r")).empty()) {
    size_t Size = 0;
    if (Text.consume_front("\\\n") || Text.consume_front("\\\r\n"))
      continue;
    if (Text[0] == '#') {
      Text = Text.substr(Text.find('\n'));
    } else if (StringRef Rest = Text.drop_while(isDigit);
               Rest.starts_with("<") || Rest.starts_with(">")) {
      Text = Rest.ltrim("<>&-");
      Redirection = Rest.drop_back(Text.size());
    } else if (StringRef("\n;&|()").contains(Text[0])) {
      Size = Text.size() > 1 && Text[1] == Text[0] && StringRef(";&|").contains(Text[0]) ? 2 : 1;
      Tokens.push_back(Text.take_front(Size));
      Text = Text.drop_front(Size);
      Redirection = "";
      for (StringRef End :
           Tokens.back() == "\n" ? std::exchange(Documents, {}) : std::vector<StringRef>())
        for (StringRef Line; !Text.empty() && Line.trim() != End;)
          std::tie(Line, Text) = Text.split('\n');
    } else {
      while (Size < Text.size() && !StringRef(" \t\r\n;&|()<>").contains(Text[Size]))
        Size += partSize(Text.substr(Size));
      if (Redirection == "<<" || Redirection == "<<-")
        Documents.push_back(Text.take_front(Size).trim("\\'\""));
      else if (Redirection.empty())
        Tokens.push_back(Text.take_front(Size));
      Redirection = "";
      Text = Text.drop_front(Size);
    }
  }
  return Tokens;
}

std::string withoutMatch(StringRef Text, StringRef Operator, const std::string &Pattern) {
  constexpr size_t LongestText = 4096;
  for (size_t Step = 0; Step <= Text.size() && Text.size() < LongestText; ++Step) {
    size_t Size = Operator.size() == 2 ? Text.size() - Step : Step;
    bool AtFront = Operator[0] == '#';
    if (fnmatch(Pattern.c_str(),
                (AtFront ? Text.take_front(Size) : Text.take_back(Size)).str().c_str(), 0) == 0)
      return (AtFront ? Text.drop_front(Size) : Text.drop_back(Size)).str();
  }
  return Text.str();
}

/// It parses as it goes. Where Live is false, it only finds the end of a construct.
class Follower {
public:
  Follower(ShellVariables &Variables, ProgramRunner Run) : Variables(Variables), Run(Run) {}

  void script(StringRef Text) {
    Work += Text.size();
    std::vector<StringRef> Own = tokensOf(Text);
    SaveAndRestore Inside(Rest, ArrayRef(Own));
    while (list(true), !atEnd())
      Rest = Rest.drop_front();
  }

  bool gaveUp() const { return Work > MostWork; }

private:
  bool atEnd() const { return Rest.empty() || gaveUp(); }
  bool at(StringRef Token) const { return !atEnd() && Rest.front() == Token; }
  bool atWord() const { return !atEnd() && !StringRef("\n;&|()").contains(Rest.front()[0]); }
  bool accept(StringRef Token) {
    bool Found = at(Token);
    Rest = Rest.drop_front(Found);
    return Found;
  }
  void skipSeparators() {
    while (accept("\n") || accept(";") || accept("&"))
      continue;
  }

  void list(bool Live) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    Work += Depth > MostDepth ? MostWork : 0;
    while (skipSeparators(), !atEnd() && !is_contained({"then", "elif", "else", "fi", "do", "done",
                                                        "esac", "}", ")", ";;"},
                                                       Rest.front())) {
      size_t Before = Rest.size();
      pipeline(Live && !Jumps);
      while (at("&&") || at("||")) {
        bool Runs = Succeeded == (Rest.consume_front() == "&&");
        skipSeparators();
        pipeline(Live && Runs && !Jumps);
      }
      Rest = Rest.drop_front(Rest.size() == Before);
    }
  }

  void pipeline(bool Live) {
    bool Negates = accept("!");
    std::string Earlier = std::exchange(Stream, {});
    do
      command(Live);
    while (accept("|"));
    Stream = Captures ? std::move(Earlier) + Stream : "";
    Succeeded ^= Live && Negates;
  }

  void command(bool Live) {
    Work += CostOfCommand;
    if (accept("if")) {
      conditional(Live);
    } else if (accept("case")) {
      choice(Live);
    } else if (accept("for")) {
      loop(Live);
    } else if (accept("while") || accept("until")) { // One round stands for all.
      SaveAndRestore Inside(Loops, Loops + 1);
      list(Live);
      accept("do");
      list(Live && Succeeded);
      accept("done");
      Jumps &= !Live;
    } else if (accept("{") || accept("(")) {
      list(Live);
      std::ignore = accept("}") || accept(")");
    } else if (Rest.size() > 2 && Rest[1] == "(" && Rest[2] == ")") { // Functions are not followed.
      Rest = Rest.drop_front(3);
      skipSeparators();
      if (accept("{"))
        list(false);
      accept("}");
    } else {
      simpleCommand(Live);
    }
  }

  void conditional(bool Live) {
    bool Awaits = Live;
    do {
      list(Awaits);
      bool Taken = Awaits && Succeeded;
      accept("then");
      list(Taken);
      Awaits &= !Taken;
    } while (accept("elif"));
    Succeeded |= Awaits;
    if (accept("else"))
      list(Awaits);
    accept("fi");
  }

  void choice(bool Live) {
    std::string Subject = atWord() ? text(Rest.consume_front(), Live) : "";
    skipSeparators();
    accept("in");
    while (skipSeparators(), atWord() || at("(")) {
      if (accept("esac"))
        return;
      bool Taken = false;
      for (accept("("); atWord(); accept("|"))
        Taken |= fnmatch(text(Rest.consume_front(), Live).c_str(), Subject.c_str(), 0) == 0;
      if (!accept(")"))
        return;
      list(Live && Taken);
      Live &= !Taken;
      accept(";;");
    }
  }

  void loop(bool Live) {
    std::string Name = atWord() ? Rest.consume_front().str() : "";
    std::vector<std::string> Items;
    for (bool HasItems = accept("in"); HasItems && atWord();)
      expand(Rest.consume_front(), Live, /*Splits=*/true, Items);
    skipSeparators();
    accept("do");
    ArrayRef<StringRef> Body = Rest;
    SaveAndRestore Inside(Loops, Loops + 1);
    if (!Live || Items.empty())
      list(false);
    for (size_t Index = 0; Live && Index < Items.size() && !gaveUp(); ++Index) {
      Rest = Body;
      Variables[Name] = Items[Index];
      list(true);
      if (std::exchange(Jumps, false) && Breaks)
        break;
    }
    accept("done");
  }

  void simpleCommand(bool Live) {
    std::vector<std::string> Words;
    bool Substituted = false;
    while (atWord()) {
      StringRef Raw = Rest.consume_front();
      size_t Name = Words.empty() || Words[0] == "export" ? make::assignedNameSize(Raw) : 0;
      if (Live && Name > 0) {
        std::string New = text(Raw.substr(Name), true);
        std::string &Own = Variables[Raw.take_front(Name).rtrim("+=").str()];
        Own = (Raw[Name - 2] == '+' ? Own : "") + New;
        Substituted |= Raw.contains("$(") || Raw.contains('`');
      } else if (Live) {
        expand(Raw, true, /*Splits=*/true, Words);
      }
    }
    if (!Live)
      return;
    if (Words.empty()) {
      Succeeded |= !Substituted;
    } else if (Words[0] == "eval") {
      script(join(drop_begin(Words), " "));
    } else if (Words[0] == "unset") {
      for (const std::string &Name : Words)
        Variables.erase(Name);
    } else if (Words[0] == "break" || Words[0] == "continue") {
      Jumps = Loops > 0;
      Breaks = Words[0] == "break";
    } else {
      Succeeded = Run(Words, Stream);
    }
  }

  std::string text(StringRef Raw, bool Live) {
    std::vector<std::string> Words;
    expand(Raw, Live, /*Splits=*/false, Words);
    return join(Words, "");
  }

  std::string output(StringRef Script) {
    SaveAndRestore Own(Stream, std::string());
    SaveAndRestore Capturing(Captures, true);
    script(Script);
    return StringRef(Stream).rtrim('\n').str();
  }

  /// For what is between the braces of `${...}`.
  std::string parameter(StringRef Inner) {
    std::string Name = Inner.take_while(isNameCharacter).str();
    Inner = Inner.substr(Name.size());
    auto Found = Variables.find(Name);
    std::string Value = Found == Variables.end() ? "" : Found->second;
    bool IsSet = Inner.consume_front(":") ? !Value.empty() : Found != Variables.end();
    if (Inner.consume_front("+"))
      return IsSet ? text(Inner, true) : "";
    if (!IsSet && Inner.consume_front("="))
      return Variables[Name] = text(Inner, true);
    if (!IsSet && Inner.consume_front("-"))
      return text(Inner, true);
    if (StringRef Operator = Inner.take_while([](char C) { return C == '#' || C == '%'; });
        !Operator.empty())
      return withoutMatch(Value, Operator, text(Inner.substr(Operator.size()), true));
    return Value;
  }

  /// Takes the substitution that Raw starts with, if it does.
  std::optional<std::string> substitution(StringRef &Raw) {
    if (Raw.consume_front("$?"))
      return Succeeded ? "0" : "1";
    StringRef Part = Raw.take_front(partSize(Raw));
    if (Part == "$")
      Part = Raw.take_front(1 + Raw.substr(1).take_while(isNameCharacter).size());
    if (Part.size() < 2 || (Part[0] != '$' && Part[0] != '`'))
      return std::nullopt;
    Raw = Raw.drop_front(Part.size());
    if (Part.consume_front("`") || Part.consume_front("$("))
      return output(Part.drop_back(!Part.empty()));
    return parameter(Part.consume_front("${") ? Part.drop_back(!Part.empty()) : Part.substr(1));
  }

  void expand(StringRef Raw, bool Live, bool Splits, std::vector<std::string> &Words) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    Work += Depth > MostDepth ? MostWork : 0;
    bool InQuotes = false, InWord = false;
    auto Add = [&](StringRef Text) {
      if (!std::exchange(InWord, true))
        Words.emplace_back();
      Words.back() += Text;
      Work += Text.size();
    };
    while (Live && !Raw.empty() && !gaveUp()) {
      if (std::optional<std::string> Value =
              Raw[0] == '$' || Raw[0] == '`' ? substitution(Raw) : std::nullopt) {
        std::string Blanks = Variables.count("IFS") ? Variables["IFS"] : "";
        for (char Next : *Value)
          if (Splits && !InQuotes && StringRef(Blanks.empty() ? " \t\n" : Blanks).contains(Next))
            InWord = false;
          else
            Add({&Next, 1});
      } else if (Raw.consume_front("\"")) {
        InQuotes = !InQuotes;
        Add("");
      } else if (!InQuotes && Raw.consume_front("'")) {
        Add(Raw.split('\'').first);
        Raw = Raw.split('\'').second;
      } else if (!Raw.consume_front("\\\n")) {
        bool Escapes =
            Raw[0] == '\\' && Raw.size() > 1 && (!InQuotes || StringRef("\"\\$`").contains(Raw[1]));
        Add(Raw.substr(Escapes, 1));
        Raw = Raw.substr(1 + Escapes);
      }
    }
  }

  ShellVariables &Variables;
  ProgramRunner Run;
  ArrayRef<StringRef> Rest;
  std::string Stream;
  bool Captures = false;
  bool Succeeded = true;
  bool Jumps = false; ///< The rest of this round of a loop is skipped.
  bool Breaks = false;
  size_t Work = 0;
  unsigned Depth = 0;
  unsigned Loops = 0;
};

} // namespace

bool followShell(StringRef Script, ShellVariables &Variables, ProgramRunner Run) {
  Follower Shell(Variables, Run);
  Shell.script(Script);
  return !Shell.gaveUp();
}

} // namespace hipshift::autotools
