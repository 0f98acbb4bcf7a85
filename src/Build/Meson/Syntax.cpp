#include "Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::meson {
namespace {

/// Readers and editors follow the tree by recursion.
constexpr unsigned MostNesting = 100;
constexpr unsigned MostHeight = 600;

enum class Lexeme : uint8_t { Word, Number, String, Sign, LineEnd, End };

bool isKeyword(StringRef Word) {
  return is_contained({"if", "elif", "else", "endif", "foreach", "endforeach", "and", "or", "not",
                       "in", "continue", "break"},
                      Word);
}

std::string unescaped(StringRef Text) {
  std::string Value;
  for (size_t At = 0; At < Text.size(); ++At) {
    size_t Known = Text[At] == '\\' && At + 1 < Text.size() ? StringRef("\\'ntr").find(Text[At + 1])
                                                            : StringRef::npos;
    Value += Known == StringRef::npos ? Text[At] : "\\'\n\t\r"[Known];
    At += Known != StringRef::npos;
  }
  return Value;
}

class Parser {
public:
  Parser(const File &Source, std::deque<Node> &Nodes, std::optional<SyntaxError> &Error)
      : Source(Source), Text(Source.Text), Nodes(Nodes), Error(Error),
        Token(Text.substr(Source.contentStart(), 0)) {}

  std::vector<const Node *> run() {
    advance();
    std::vector<const Node *> All = statements();
    if (Kind != Lexeme::End)
      fail("'" + Token + "' is not expected here");
    return Error ? std::vector<const Node *>() : All;
  }

private:
  uint32_t begin() const { return static_cast<uint32_t>(Token.begin() - Text.begin()); }

  void fail(const Twine &Message) { failAt(begin(), Message); }

  void failAt(uint32_t Offset, const Twine &Message) {
    if (!Error)
      Error = {{Source.Id, Offset, Offset}, Message.str()};
    Kind = Lexeme::End;
  }

  /// The length of the string that Rest starts with, or npos if it does not end.
  static size_t stringSize(StringRef Rest) {
    if (Rest.starts_with("'''")) {
      size_t Close = Rest.find("'''", 3);
      return Close == StringRef::npos ? Close : Close + 3;
    }
    for (size_t At = 1; At < Rest.size(); At += Rest[At] == '\\' ? 2 : 1)
      if (Rest[At] == '\'')
        return At + 1;
    return StringRef::npos;
  }

  void advance() {
    if (Error)
      return;
    Done = begin() + Token.size();
    StringRef Rest = Text.substr(Done);
    for (size_t Before = 0; std::exchange(Before, Rest.size()) != Rest.size();) {
      Rest = Rest.ltrim(Open > 0 ? " \t\r\n" : " \t\r");
      if (Rest.starts_with("#"))
        Rest = Rest.substr(Rest.find('\n'));
      else if (Rest.starts_with("\\") && Rest.substr(1).ltrim(" \t\r").starts_with("\n"))
        Rest = Rest.substr(Rest.find('\n') + 1);
    }
    size_t Size = Rest.take_while([](char C) { return isAlnum(C) || C == '_'; }).size();
    Token = Rest.take_front(Size);
    if (Rest.empty() || Rest[0] == '\n') {
      Kind = Rest.empty() ? Lexeme::End : Lexeme::LineEnd;
      Token = Rest.take_front(1);
    } else if (Rest[0] == '\'' || Rest.starts_with("f'")) {
      Kind = Lexeme::String;
      size_t Quoted = stringSize(Rest.substr(Size));
      if (Quoted == StringRef::npos)
        return fail("this string does not end");
      Token = Rest.take_front(Size + Quoted);
    } else if (Size > 0) {
      Kind = isDigit(Rest[0]) ? Lexeme::Number : Lexeme::Word;
    } else if (StringRef("()[]{},.+-*%/:=<>?").contains(Rest[0]) || Rest.starts_with("!=")) {
      Kind = Lexeme::Sign;
      Token =
          Rest.take_front(StringRef("+=!<>").contains(Rest[0]) && Rest.substr(1, 1) == "=" ? 2 : 1);
      Open += StringRef("([{").contains(Rest[0]);
      Open -= Open > 0 && StringRef(")]}").contains(Rest[0]);
    } else {
      fail(Rest[0] == '"' ? "strings take single quotes" : "Meson has no such character");
    }
  }

  bool at(StringRef Spelling) const { return Kind != Lexeme::End && Token == Spelling; }

  bool accept(StringRef Spelling) {
    if (!at(Spelling))
      return false;
    advance();
    return true;
  }

  /// At the end of the file, the fault is best shown where the construct began.
  void expect(StringRef Spelling, uint32_t Opened) {
    if (Kind == Lexeme::End)
      failAt(Opened, "this has no '" + Spelling + "'");
    else if (!accept(Spelling))
      fail("'" + Spelling + "' is expected here");
  }

  const Node *make(Form Is, uint32_t Begin, StringRef Name, std::vector<const Node *> Parts = {}) {
    Node &New = Nodes.emplace_back(
        Node{Is, {Source.Id, Begin, std::max(Begin, Done)}, Name.str(), std::move(Parts)});
    for (const Node *Part : New.Parts) {
      const_cast<Node *>(Part)->Parent = &New;
      New.Height = std::max(New.Height, Part->Height + 1);
    }
    if (New.Height > MostHeight)
      failAt(Begin, "this has more than " + Twine(MostHeight) + " operators in a row");
    return &New;
  }

  bool isTooDeep() {
    if (Depth > MostNesting)
      fail("this nests more than " + Twine(MostNesting) + " deep");
    return Depth > MostNesting;
  }

  std::vector<const Node *> statements() {
    std::vector<const Node *> All;
    while (Kind != Lexeme::End && !at("elif") && !at("else") && !at("endif") && !at("endforeach")) {
      if (Kind == Lexeme::LineEnd) {
        advance();
        continue;
      }
      All.push_back(statement());
      if (Kind != Lexeme::LineEnd && Kind != Lexeme::End && !Token.starts_with("end"))
        fail("the line should end here");
    }
    return All;
  }

  const Node *block() {
    SaveAndRestore Deeper(Depth, Depth + 1);
    uint32_t Begin = Done;
    return make(Form::Block, Begin, "", isTooDeep() ? std::vector<const Node *>() : statements());
  }

  const Node *statement() {
    uint32_t Begin = begin();
    StringRef First = Token;
    std::vector<const Node *> Parts;
    if (accept("continue") || accept("break"))
      return make(Form::Jump, Begin, First);
    if (accept("if")) {
      do {
        Parts.push_back(expression());
        Parts.push_back(block());
      } while (accept("elif"));
      if (accept("else"))
        Parts.push_back(block());
      expect("endif", Begin);
      return make(Form::If, Begin, "", Parts);
    }
    if (!accept("foreach"))
      return expression();
    do
      Parts.push_back(name());
    while (Parts.size() < 2 && accept(","));
    expect(":", Begin);
    Parts.push_back(expression());
    Parts.push_back(block());
    expect("endforeach", Begin);
    return make(Form::Foreach, Begin, "", Parts);
  }

  const Node *name() {
    uint32_t Begin = begin();
    StringRef Spelling = Token;
    if (Kind != Lexeme::Word || isKeyword(Token))
      fail("a name or a value is expected here");
    advance();
    return make(Form::Name, Begin, Spelling);
  }

  const Node *expression() {
    SaveAndRestore Deeper(Depth, Depth + 1);
    uint32_t Begin = begin();
    if (isTooDeep())
      return name();
    const Node *Left = binary(0);
    if (StringRef Sign = Token; at("=") || at("+=")) {
      if (Left->Is != Form::Name)
        fail("only a variable can be assigned to");
      advance();
      const Node *Value = expression();
      return make(Form::Assignment, Begin, Sign, {Left, Value});
    }
    if (!accept("?"))
      return Left;
    const Node *Then = expression();
    expect(":", Begin);
    const Node *Else = expression();
    return make(Form::Ternary, Begin, "", {Left, Then, Else});
  }

  const Node *binary(size_t Level) {
    static const std::vector<std::vector<StringRef>> Levels = {
        {"or"},
        {"and"},
        {"==", "!=", "<", "<=", ">", ">=", "in", "not"},
        {"+", "-"},
        {"*", "/", "%"}};
    if (Level == Levels.size())
      return unary();
    uint32_t Begin = begin();
    const Node *Left = binary(Level + 1);
    while (Kind != Lexeme::End && is_contained(Levels[Level], Token)) {
      StringRef Sign = Token;
      advance();
      if (Sign == "not")
        expect("in", Begin);
      const Node *Right = binary(Level + 1);
      Left = make(Form::Binary, Begin, Sign == "not" ? "not in" : Sign, {Left, Right});
    }
    return Left;
  }

  const Node *unary() {
    uint32_t Begin = begin();
    StringRef Sign = Token;
    if (!accept("not") && !accept("-"))
      return postfix();
    const Node *Operand = postfix();
    return make(Form::Unary, Begin, Sign, {Operand});
  }

  std::vector<const Node *> items(StringRef Close, uint32_t Opened, std::vector<const Node *> All) {
    while (Kind != Lexeme::End && !at(Close)) {
      const Node *Item = expression();
      if (Close != "]" && accept(":")) {
        const Node *Value = expression();
        Item = make(Form::Pair, Item->Where.Begin, Item->Text, {Item, Value});
      }
      if (Close == "}" && Item->Is != Form::Pair)
        fail("a dictionary holds only pairs");
      All.push_back(Item);
      if (!accept(","))
        break;
    }
    expect(Close, Opened);
    return All;
  }

  const Node *postfix() {
    uint32_t Begin = begin();
    const Node *Left = primary();
    while (true) {
      if (accept(".")) {
        std::string Method = name()->Text;
        expect("(", Begin);
        Left = make(Form::Method, Begin, Method, items(")", Begin, {Left}));
      } else if (accept("[")) {
        const Node *Key = expression();
        expect("]", Begin);
        Left = make(Form::Index, Begin, "", {Left, Key});
      } else {
        return Left;
      }
    }
  }

  const Node *primary() {
    uint32_t Begin = begin();
    StringRef Spelling = Token;
    if (Kind == Lexeme::Number) {
      advance();
      return make(Form::Number, Begin, Spelling);
    }
    if (Kind == Lexeme::String) {
      advance();
      Form Is = Spelling.consume_front("f") ? Form::FormatString : Form::String;
      if (Spelling.starts_with("'''"))
        return make(Is, Begin, Spelling.drop_front(3).drop_back(3));
      return make(Is, Begin, unescaped(Spelling.drop_front().drop_back()));
    }
    if (accept("["))
      return make(Form::Array, Begin, "", items("]", Begin, {}));
    if (accept("{"))
      return make(Form::Dictionary, Begin, "", items("}", Begin, {}));
    if (accept("(")) {
      const Node *Inner = expression();
      expect(")", Begin);
      return make(Form::Brackets, Begin, "", {Inner});
    }
    const Node *Named = name();
    return accept("(") ? make(Form::Call, Begin, Named->Text, items(")", Begin, {})) : Named;
  }

  const File &Source;
  StringRef Text;
  std::deque<Node> &Nodes;
  std::optional<SyntaxError> &Error;
  StringRef Token;
  Lexeme Kind = Lexeme::End;
  uint32_t Done = 0; ///< The end of the token before.
  unsigned Open = 0;
  unsigned Depth = 0;
};

void printNode(const Node &Whole, StringRef Text, std::string &Out) {
  uint32_t Done = Whole.Where.Begin;
  for (const Node *Part : Whole.Parts) {
    Out += Text.slice(Done, Part->Where.Begin);
    printNode(*Part, Text, Out);
    Done = Part->Where.End;
  }
  Out += Text.slice(Done, Whole.Where.End);
}

} // namespace

ArrayRef<const Node *> Node::positional() const {
  return ArrayRef(Parts).drop_front(Is == Form::Method).take_while([](const Node *Part) {
    return Part->Is != Form::Pair;
  });
}

const Node *Node::keyword(StringRef Name) const {
  for (const Node *Part : Parts)
    if (Part->Is == Form::Pair && Part->Text == Name)
      return Part->Parts[1];
  return nullptr;
}

void Node::walk(function_ref<void(const Node &)> Visit) const {
  Visit(*this);
  for (const Node *Part : Parts)
    Part->walk(Visit);
}

Syntax::Syntax(const File &Source) : Source(Source) {
  std::vector<const Node *> Statements = Parser(Source, Nodes, Error).run();
  Span Whole{Source.Id, 0, static_cast<uint32_t>(Source.Text.size())};
  Node &Root = Nodes.emplace_back(Node{Form::Block, Whole, "", std::move(Statements)});
  for (const Node *Part : Root.Parts)
    const_cast<Node *>(Part)->Parent = &Root;
}

std::string Syntax::print() const {
  std::string Text;
  printNode(root(), Source.Text, Text);
  return Text;
}

std::string quoted(StringRef Text) {
  std::string Literal = "'";
  for (char Next : Text) {
    if (Next == '\\' || Next == '\'' || Next == '\n')
      Literal += '\\';
    Literal += Next == '\n' ? 'n' : Next;
  }
  return Literal + "'";
}

} // namespace hipshift::meson
