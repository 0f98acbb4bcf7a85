#include "Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace hipshift::python {

const Token &Parser::take() {
  const Token &Taken = peek();
  ++Next;
  if (!Taken.Text.empty())
    LastEnd = Taken.Text.end();
  return Taken;
}

void Parser::expect(StringRef Text) {
  if (!accept(Text))
    fail("'" + Text + "' is missing here");
}

void Parser::fail(const Twine &Message) {
  if (!Failed)
    Failed = Failure{peek().Text.begin(), Message.str()};
}

void Parser::descend() {
  if (++Depth > 2 * MostNesting)
    fail("the file nests too deep");
}

Node Parser::start(Kind What, StringRef Name) const {
  return {What, peek().Text.take_front(0), Name, {}};
}

Node Parser::around(Kind What, Node First) {
  Node Made{What, First.Text, {}, {}};
  Made.Parts.push_back(std::move(First));
  return Made;
}

Node Parser::finish(Node Made) const {
  Made.Text = {Made.Text.begin(), static_cast<size_t>(std::max(LastEnd - Made.Text.begin(), 0L))};
  return Made;
}

Tree parse(StringRef Text) {
  std::optional<Failure> Failed;
  Tree Made{{Kind::Block, Text, {}, {}}, {}};
  Parser(Text, /*InBrackets=*/false, 0, Failed).statements(Made.Top);
  if (Failed) {
    Made.Top.Parts.clear();
    Made.Error = {static_cast<uint32_t>(Failed->Where - Text.begin()), Failed->Message};
  }
  return Made;
}

std::string print(const Node &Top) {
  std::string Text;
  StringRef Rest = Top.Text;
  for (const Node &Part : Top.Parts) {
    StringRef Gap = Rest.take_front(Part.Text.begin() - Rest.begin());
    Text += Gap.str() + print(Part);
    Rest = Rest.substr(Gap.size() + Part.Text.size());
  }
  return Text + Rest.str();
}

void walk(const Node &Top, function_ref<bool(const Node &)> Visit) {
  if (Visit(Top))
    for (const Node &Part : Top.Parts)
      walk(Part, Visit);
}

/// Takes the escape that Rest starts with, and gives its value.
static std::string takeEscape(StringRef &Rest) {
  if (Rest.consume_front("\\\r\n") || Rest.consume_front("\\\n"))
    return "";
  char Letter = Rest.size() > 1 ? Rest[1] : ' ';
  if (size_t Known = StringRef("\\'\"abfnrtv").find(Letter); Known != StringRef::npos) {
    Rest = Rest.drop_front(2);
    return {"\\'\"\a\b\f\n\r\t\v"[Known]};
  }
  size_t HexDigits = Letter == 'x' ? 2 : Letter == 'u' ? 4 : Letter == 'U' ? 8 : 0;
  StringRef Digits =
      HexDigits ? Rest.substr(2, HexDigits)
                : Rest.substr(1, 3).take_while([](char C) { return C >= '0' && C <= '7'; });
  unsigned Code = 0;
  char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char *End = Bytes;
  if (Digits.getAsInteger(HexDigits ? 16 : 8, Code) || !ConvertCodePointToUTF8(Code, End)) {
    Rest = Rest.drop_front();
    return "\\";
  }
  Rest = Rest.drop_front(Digits.end() - Rest.begin());
  return {Bytes, End};
}

void decode(const Node &Literal, function_ref<void(char, StringRef)> Visit,
            function_ref<void(const Node &)> Fill) {
  StringRef Quote = Literal.Name.drop_while(isAlpha);
  StringRef Rest = Literal.Text.drop_front(Literal.Name.size()).drop_back(Quote.size());
  bool IsRaw = Literal.Name.contains_insensitive('r');
  bool HasFields = Literal.Name.find_first_of("fFtT") != StringRef::npos;
  auto Field = Literal.Parts.begin();
  while (!Rest.empty()) {
    StringRef Before = Rest;
    std::string Value(1, Rest[0]);
    if (Field != Literal.Parts.end() && Field->Text.begin() == Rest.begin()) {
      Rest = Rest.drop_front(Field->Text.size());
      Fill(*Field++);
      continue;
    }
    if (Rest[0] == '\\' && !IsRaw)
      Value = takeEscape(Rest);
    else if (Rest.consume_front("\r\n"))
      Value = "\n";
    else if (!HasFields || (!Rest.consume_front("{{") && !Rest.consume_front("}}")))
      Rest = Rest.drop_front();
    for (char Byte : Value)
      Visit(Byte, Before.drop_back(Rest.size()));
  }
}

std::string quote(StringRef Text) {
  std::string Quoted = "\"";
  while (!Text.empty()) {
    char C = Text[0];
    const auto *Next = reinterpret_cast<const UTF8 *>(Text.begin());
    UTF32 Code = 0;
    // Python names a byte that is not UTF-8 by a lone surrogate.
    if (convertUTF8Sequence(&Next, Text.bytes_end(), &Code, strictConversion) != conversionOK) {
      Code = 0xDC00 + Text.bytes_begin()[0];
      Next = Text.bytes_begin() + 1;
    }
    Text = Text.drop_front(Next - Text.bytes_begin());
    if (C == '\n')
      Quoted += "\\n";
    else if (C == '"' || C == '\\')
      Quoted += {'\\', C};
    else
      Quoted += isPrint(C) ? std::string(1, C) : "\\U" + utohexstr(Code, /*LowerCase=*/true, 8);
  }
  return Quoted + "\"";
}

} // namespace hipshift::python
