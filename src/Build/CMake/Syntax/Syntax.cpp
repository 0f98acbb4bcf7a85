#include "Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

constexpr StringLiteral Blanks = " \t\r\n";
constexpr size_t None = StringRef::npos;

/// The length of the `[==[` that Text starts with, or 0.
size_t bracketOpening(StringRef Text) {
  if (!Text.starts_with("["))
    return 0;
  size_t End = Text.find_first_not_of('=', 1);
  return End != None && Text[End] == '[' ? End + 1 : 0;
}

size_t bracketLength(StringRef Text) {
  size_t Opening = bracketOpening(Text);
  size_t Close = Text.find("]" + std::string(Opening - 2, '=') + "]", Opening);
  return Close == None ? None : Close + Opening;
}

size_t quotedLength(StringRef Text) {
  for (size_t I = 1; I < Text.size(); ++I) {
    if (Text[I] == '"')
      return I + 1;
    if (Text[I] == '\\')
      ++I;
  }
  return None;
}

/// CMake still takes `-DA="b c"` and `$(VARIABLE)` as parts of an unquoted argument.
size_t legacyPartLength(StringRef Text) {
  if (Text.starts_with("$(")) {
    size_t Close = Text.find_if_not([](char C) { return isAlnum(C) || C == '_'; }, 2);
    return Close != None && Text[Close] == ')' ? Close + 1 : 1;
  }
  size_t Length = quotedLength(Text);
  return Length != None && Text.take_front(Length).find_first_of("\r\n()#") == None ? Length : 0;
}

size_t unquotedLength(StringRef Text) {
  size_t I = 0;
  while (I < Text.size() && !StringRef(" \t\r\n()#").contains(Text[I])) {
    size_t Step = Text[I] == '\\' ? 2 : 1;
    if (Text[I] == '"' || Text.substr(I).starts_with("$("))
      Step = legacyPartLength(Text.substr(I));
    if (!Step)
      break;
    I += Step;
  }
  return std::min(I, Text.size());
}

std::pair<TokenKind, size_t> nextToken(StringRef Text) {
  auto Closed = [&](TokenKind Kind, size_t Length, size_t Before = 0) {
    return Length == None ? std::pair(TokenKind::Unclosed, Text.size())
                          : std::pair(Kind, Before + Length);
  };
  if (Blanks.contains(Text[0]))
    return {TokenKind::Space, std::min(Text.find_first_not_of(Blanks), Text.size())};
  if (Text[0] == '(' || Text[0] == ')')
    return {Text[0] == '(' ? TokenKind::Open : TokenKind::Close, 1};
  if (Text[0] == '#' && bracketOpening(Text.drop_front()))
    return Closed(TokenKind::Comment, bracketLength(Text.drop_front()), 1);
  if (Text[0] == '#')
    return {TokenKind::Comment, Text.substr(0, Text.find('\n')).rtrim('\r').size()};
  if (Text[0] == '"')
    return Closed(TokenKind::Quoted, quotedLength(Text));
  if (bracketOpening(Text))
    return Closed(TokenKind::Bracket, bracketLength(Text));
  return {TokenKind::Unquoted, unquotedLength(Text)};
}

std::vector<Token> tokenize(const File &Source) {
  std::vector<Token> Tokens;
  uint32_t Offset = Source.contentStart();
  if (Offset)
    Tokens.push_back({TokenKind::Space, {Source.Id, 0, Offset}});
  while (Offset < Source.Text.size()) {
    auto [Kind, Length] = nextToken(StringRef(Source.Text).substr(Offset));
    Tokens.push_back({Kind, {Source.Id, Offset, static_cast<uint32_t>(Offset + Length)}});
    Offset += Length;
  }
  return Tokens;
}

class Parser {
public:
  explicit Parser(Script &Result) : Result(Result), Rest(Result.Tokens) {}

  std::optional<SyntaxError> run() {
    for (skipBlanks(); !Rest.empty(); skipBlanks())
      if (std::optional<SyntaxError> Error = parseCommand())
        return Error;
    return matchBlocks();
  }

private:
  StringRef text(Span Where) const {
    return StringRef(Result.Source->Text).slice(Where.Begin, Where.End);
  }

  void skipBlanks() {
    Rest = Rest.drop_while([](Token Each) {
      return Each.Kind == TokenKind::Space || Each.Kind == TokenKind::Comment;
    });
  }

  Token take() { return Rest.consume_front(); }

  Argument argument(Token From) const {
    uint32_t Margin = From.Kind == TokenKind::Quoted    ? 1
                      : From.Kind == TokenKind::Bracket ? bracketOpening(text(From.Where))
                                                        : 0;
    Span Content{From.Where.File, From.Where.Begin + Margin, From.Where.End - Margin};
    return {From.Kind, From.Where, Content, text(Content)};
  }

  std::optional<SyntaxError> parseCommand() {
    Token Name = take();
    StringRef Spelling = text(Name.Where);
    if (Result.Source->IsTemplate && (Spelling.starts_with("@") || Spelling.starts_with("${")))
      return std::nullopt;
    skipBlanks();
    bool IsName = Name.Kind == TokenKind::Unquoted && !isDigit(Spelling[0]) &&
                  all_of(Spelling, [](char C) { return isAlnum(C) || C == '_' || C == '@'; });
    if (!IsName || Rest.empty() || take().Kind != TokenKind::Open)
      return SyntaxError{Name.Where.start(), "expected a command"};
    Command New{Spelling.lower(), Name.Where, Name.Where, {}};
    unsigned Depth = 1;
    for (skipBlanks(); !Rest.empty(); skipBlanks()) {
      Token Next = take();
      if (Next.Kind == TokenKind::Unclosed)
        return SyntaxError{Next.Where.start(), "this quote or bracket is never closed"};
      Depth += (Next.Kind == TokenKind::Open) - (Next.Kind == TokenKind::Close);
      if (!Depth) {
        New.Where.End = Next.Where.End;
        Result.Commands.push_back(std::move(New));
        return std::nullopt;
      }
      New.Args.push_back(argument(Next));
    }
    return SyntaxError{Name.Where, "this command has no closing parenthesis"};
  }

  std::optional<SyntaxError> matchBlocks() {
    std::vector<Command> &Commands = Result.Commands;
    std::vector<std::vector<size_t>> Open;
    for (auto [Index, Each] : enumerate(Commands)) {
      if (Each.opensBlock()) {
        Open.push_back({Index});
        continue;
      }
      if (!Each.isBlockClause())
        continue;
      StringRef Opener = Each.Name;
      bool Ends = Opener.consume_front("end");
      if (Open.empty() || Commands[Open.back().front()].Name != (Ends ? Opener : "if"))
        return SyntaxError{Each.NameSpan, "'" + Each.Name + "' belongs to no open block"};
      Commands[Open.back().back()].Next = Index;
      Open.back().push_back(Index);
      if (Ends) {
        for (size_t Clause : Open.back())
          Commands[Clause].End = Index;
        Open.pop_back();
      }
    }
    if (!Open.empty())
      return SyntaxError{Commands[Open.back().front()].NameSpan, "this block is never ended"};
    return std::nullopt;
  }

  Script &Result;
  ArrayRef<Token> Rest;
};

bool isBlockName(StringRef Name) {
  return is_contained({"if", "foreach", "while", "function", "macro", "block"}, Name);
}

} // namespace

Span Argument::spanOf(StringRef Part) const {
  auto Begin = static_cast<uint32_t>(Content.Begin + (Part.begin() - Text.begin()));
  return {Content.File, Begin, static_cast<uint32_t>(Begin + Part.size())};
}

bool Command::opensBlock() const { return isBlockName(Name); }

bool Command::isBlockClause() const {
  StringRef Rest = Name;
  Rest.consume_front("end");
  return isBlockName(Rest) || Name == "else" || Name == "elseif";
}

StringRef Command::text(size_t Index) const { return Index < Args.size() ? Args[Index].Text : ""; }

size_t Command::find(StringRef Text) const {
  return find_if(Args, [&](const Argument &Each) { return Each.Text == Text; }) - Args.begin();
}

Script parse(const File &Source) {
  Script Result{&Source, tokenize(Source), {}, {}};
  Result.Error = Parser(Result).run();
  if (Result.Error)
    Result.Commands.clear();
  return Result;
}

Scripts parseAll(const FileSet &Files) {
  Scripts All;
  for (const File &Each : Files)
    if (Each.Kind == FileKind::CMake)
      All.emplace(Each.Id, parse(Each));
  return All;
}

std::string print(const Script &Parsed) {
  std::string Text;
  for (Token Each : Parsed.Tokens)
    Text.append(Parsed.Source->Text, Each.Where.Begin, Each.Where.size());
  return Text;
}

std::vector<StringRef> referencesIn(StringRef Text) {
  std::vector<StringRef> Names;
  for (size_t At = Text.find("${"); At != None; At = Text.find("${", At + 2)) {
    size_t End = Text.find_first_of("${}", At + 2);
    if (End != None && Text[End] == '}')
      Names.push_back(Text.slice(At + 2, End));
  }
  return Names;
}

std::string escape(StringRef Text) {
  std::string Escaped;
  for (char C : Text) {
    if (StringRef("\\\"$;").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

std::string quote(StringRef Text) {
  bool Plain = !Text.empty() && all_of(Text, [](char C) {
    return isAlnum(C) || StringRef("_-+./=:,*").contains(C);
  });
  return Plain ? Text.str() : '"' + escape(Text) + '"';
}

} // namespace hipshift::cmake
