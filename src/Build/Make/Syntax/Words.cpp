#include "Words.h"
#include "hipshift/Build/MakeSyntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::make {
namespace {

/// The length of the `$(...)`, `${...}` or backquoted text that Text starts with, or zero.
size_t substitutionSize(StringRef Text, Reader By) {
  if (Text.starts_with("`"))
    return Text.take_front(Text.find('`', 1)).size() + (Text.find('`', 1) != StringRef::npos);
  if (!Text.starts_with("$"))
    return 0;
  if (By == Reader::Shell && !Text.starts_with("$(") && !Text.starts_with("${"))
    return 0;
  if (std::optional<Reference> Found = leadingReference(Text))
    return Found->Text.size();
  if (Text.starts_with("$$")) // Templates write `$$<`, which is no redirection.
    return Text.starts_with("$$<") ? 3 : 2;
  return Text.starts_with("$(") || Text.starts_with("${") ? Text.size() : 0;
}

class Splitter {
public:
  Splitter(StringRef Text, Reader By) : Rest(Text), By(By) {}

  std::vector<Command> split() {
    while (skipBlanks(), !Rest.empty()) {
      if (Rest.front() == '#') {
        Rest = Rest.substr(Rest.find('\n'));
      } else if (StringRef Next = Rest.drop_while(isDigit);
                 Next.starts_with("<") || Next.starts_with(">") || Rest.starts_with("&>")) {
        skipRedirection();
      } else if (StringRef(";&|()\n").contains(Rest.front())) {
        takeOperator();
      } else {
        addWord(takeWord());
      }
    }
    return std::move(Commands);
  }

private:
  bool takeContinuation() { return Rest.consume_front("\\\n") || Rest.consume_front("\\\r\n"); }

  void skipBlanks() {
    do
      Rest = Rest.ltrim(" \t\r");
    while (takeContinuation());
  }

  void addWord(Word New) {
    if (!InCommand && (New.Raw == "{" || New.Raw == "}"))
      return;
    if (!std::exchange(InCommand, true))
      Commands.push_back({{}, Operator});
    Commands.back().Words.push_back(std::move(New));
  }

  void takeOperator() {
    StringRef Found = Rest.take_front(Rest.starts_with("&&") || Rest.starts_with("||") ? 2 : 1);
    Rest = Rest.drop_front(Found.size());
    if (std::exchange(InCommand, false) || (Found != "(" && Found != "\n"))
      Operator = Found;
    if (Found != "\n")
      return;
    for (const std::string &Marker : std::exchange(HereDocuments, {})) {
      StringRef Line;
      do
        std::tie(Line, Rest) = Rest.split('\n');
      while (!Rest.empty() && Line.trim() != Marker);
    }
  }

  void skipRedirection() {
    Rest = Rest.drop_while(isDigit);
    bool IsHereDocument = Rest.starts_with("<<") && !Rest.starts_with("<<<");
    Rest = Rest.ltrim("<>&-");
    skipBlanks();
    Word Operand = takeWord();
    if (IsHereDocument && !Operand.Text.empty() && !isDigit(Operand.Text.front()))
      HereDocuments.push_back(std::move(Operand.Text));
  }

  Word takeWord() {
    Word Result{Rest, {}};
    auto Copy = [&](size_t Size) {
      Result.Text += Rest.take_front(Size);
      Rest = Rest.substr(Size);
    };
    char Quote = 0;
    while (!Rest.empty()) {
      char Next = Rest.front();
      bool Continues = Rest.starts_with("\\\n") || Rest.starts_with("\\\r\n");
      if (!Quote && (Continues || StringRef(" \t\r\n;&|()<>").contains(Next)))
        break;
      bool Expands = Quote != '\'' || (By == Reader::Make && Next == '$');
      if (size_t Size = Expands ? substitutionSize(Rest, By) : 0) {
        Copy(Size);
      } else if (takeContinuation()) {
        Result.Text += ' ';
      } else if (Quote ? Next == Quote : Next == '"' || Next == '\'') {
        Quote = Quote ? 0 : Next;
        Rest = Rest.drop_front();
      } else {
        if (Next == '\\' && Quote != '\'' && Rest.size() > 1 &&
            (!Quote || StringRef("\"\\$`").contains(Rest[1])))
          Rest = Rest.drop_front();
        Copy(1);
      }
    }
    Result.Raw = Result.Raw.drop_back(Rest.size());
    return Result;
  }

  StringRef Rest;
  Reader By;
  std::vector<Command> Commands;
  std::vector<std::string> HereDocuments;
  StringRef Operator;
  bool InCommand = false;
};

} // namespace

StringRef Command::text() const {
  return {Words.front().Raw.begin(), size_t(Words.back().Raw.end() - Words.front().Raw.begin())};
}

std::vector<std::string> Command::texts(size_t From) const {
  std::vector<std::string> Texts;
  for (size_t Index = From; Index < Words.size(); ++Index)
    Texts.push_back(Words[Index].Text);
  return Texts;
}

std::vector<Command> splitCommands(StringRef Text, Reader By) { return Splitter(Text, By).split(); }

std::vector<StringRef> substitutedCommands(StringRef Raw) {
  std::vector<StringRef> Found;
  while (!Raw.empty()) {
    StringRef Next = Raw.take_front(std::max<size_t>(1, substitutionSize(Raw, Reader::Shell)));
    Raw = Raw.drop_front(Next.size());
    if ((Next.consume_front("$(") && Next.consume_back(")")) ||
        (Next.consume_front("`") && Next.consume_back("`")))
      Found.push_back(Next);
  }
  return Found;
}

size_t assignedNameSize(StringRef Word) {
  StringRef Rest = Word.drop_while([](char Next) { return isAlnum(Next) || Next == '_'; });
  if (Rest.size() == Word.size() || !(Rest.consume_front("=") || Rest.consume_front("+=")))
    return 0;
  return Word.size() - Rest.size();
}

size_t programIndex(ArrayRef<Word> Words) {
  size_t Index = 0;
  for (; Index < Words.size(); ++Index) {
    StringRef Text = StringRef(Words[Index].Text).ltrim("@+-");
    bool Asks = Text == "command" && Index + 1 < Words.size() && Words[Index + 1].Text == "-v";
    if (Asks ||
        !(Text.empty() || assignedNameSize(Text) || programNamed(Text) == Program::Launcher))
      break;
  }
  return Index;
}

} // namespace hipshift::make
