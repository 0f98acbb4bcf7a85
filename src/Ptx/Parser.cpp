#include "Lexer.h"
#include "Scopes.h"
#include "hipshift/Ptx/Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace hipshift::ptx {
namespace {

constexpr unsigned MostRegisters = 4096;

std::optional<Value> readNumber(StringRef Text) {
  uint64_t Bits = 0;
  if (Text.size() == 10 && Text.starts_with_insensitive("0f") &&
      !Text.drop_front(2).getAsInteger(16, Bits))
    return Value{Value::Single, Bits};
  if (Text.size() == 18 && Text.starts_with_insensitive("0d") &&
      !Text.drop_front(2).getAsInteger(16, Bits))
    return Value{Value::Double, Bits};
  if (!Text.rtrim("U").getAsInteger(0, Bits))
    return Value{Value::Integer, Bits, Text.rtrim("U").str()};
  double Real = 0;
  if (Text.find_first_of(".eE") != StringRef::npos && !Text.getAsDouble(Real))
    return Value{Value::Double, bit_cast<uint64_t>(Real)};
  return std::nullopt;
}

Value negated(Value Number) {
  if (Number.Is == Value::Integer)
    return {Value::Integer, 0 - Number.Number};
  Number.Number ^= uint64_t(1) << (Number.Is == Value::Single ? 31 : 63);
  return Number;
}

bool isBinaryOperator(const Token &Next) {
  return Next.Is == Token::Symbol &&
         is_contained({"+", "-", "*", "/", "&", "|", "^", "<<", ">>"}, Next.Text);
}

/// A step that fails sets Problem and returns false or nothing.
class Parser {
public:
  explicit Parser(const Statement &Asm) : Asm(Asm), Tokens(lex(Asm.Template)), Names(Asm) {}

  Expected<Program> run() {
    while (peek().Is != Token::End)
      if (!parseItem())
        return createStringError(Problem);
    for (size_t Index = 0; Index < Result.Instructions.size(); ++Index)
      resolveLabels(Result.Instructions[Index], ScopeOf[Index]);
    Result.Registers = Names.finish(Result.Instructions.empty());
    return std::move(Result);
  }

private:
  const Token &peek(size_t Ahead = 0) const {
    return Tokens[std::min(At + Ahead, Tokens.size() - 1)];
  }

  const Token &next() {
    const Token &Taken = peek();
    At += Taken.Is != Token::End;
    return Taken;
  }

  bool accept(StringRef Symbol) { return peek().is(Symbol) && next().is(Symbol); }

  bool fail(const Twine &Why) {
    Problem = Why.str();
    return false;
  }

  bool unexpected() {
    if (peek().Is == Token::End)
      return fail("the text ends in the middle of an instruction");
    return fail("'" + peek().Text + "' is not understood here");
  }

  bool expect(StringRef Symbol) { return accept(Symbol) || unexpected(); }

  void skipPastSemicolon() {
    while (peek().Is != Token::End && !next().is(";"))
      continue;
  }

  void add(Instruction Next) {
    Result.Instructions.push_back(std::move(Next));
    ScopeOf.push_back(Names.current());
  }

  bool parseItem() {
    if (accept("{"))
      Names.enter();
    else if (accept("}"))
      Names.leave();
    else if (peek().Text == ".pragma")
      skipPastSemicolon();
    else if (peek().Is == Token::Word && peek().Text.starts_with("."))
      return parseDeclaration();
    else if (peek().Is == Token::Word && peek(1).is(":"))
      return parseLabel();
    else if (!accept(";"))
      return parseInstruction();
    return true;
  }

  bool parseLabel() {
    const StringRef Name = next().Text;
    next();
    if (!Names.declareLabel(Name))
      return fail("the label '" + Name + "' is defined twice");
    Instruction Label;
    Label.Label = Names.findLabel(Name, Names.current()).str();
    add(std::move(Label));
    return true;
  }

  bool parseDeclaration() {
    std::string Directive;
    while (peek().Is == Token::Word && peek().Text.starts_with("."))
      Directive += next().Text;
    StringRef TypeName = Directive;
    const Type *Holds = TypeName.consume_front(".reg.") ? findType(TypeName) : nullptr;
    if (!Holds)
      return fail("'" + Directive + "' is not ported; only scalar registers may be declared");
    // A register holds bits; only an instruction reads them as 16-bit floats.
    if (Holds->Class == Type::Half)
      Holds = integerType(Holds->Bits);
    do {
      if (!parseDeclarator(*Holds))
        return false;
    } while (accept(","));
    return expect(";");
  }

  /// `name`, or `name<3>` for name0, name1 and name2.
  bool parseDeclarator(const Type &Holds) {
    if (peek().Is != Token::Word || peek().Text.contains('.'))
      return unexpected();
    const std::string Stem = next().Text.str();
    if (!accept("<"))
      return declare(Stem, Holds);
    unsigned Count = 0;
    if (peek().Text.getAsInteger(0, Count))
      return unexpected();
    next();
    for (unsigned Index = 0; Index < Count; ++Index)
      if (!declare(Stem + utostr(Index), Holds))
        return false;
    return expect(">");
  }

  bool declare(StringRef Name, const Type &Holds) {
    if (++RegisterCount > MostRegisters)
      return fail("it declares more than " + Twine(MostRegisters) + " registers");
    return Names.declareRegister(Name, Holds) ||
           fail("the register '" + Name + "' is declared twice");
  }

  /// A problem in the arguments stays with the instruction, whose name says more than it does.
  bool parseInstruction() {
    Instruction Next;
    if (accept("@") && !parseValue(Next.Guard.emplace()))
      return false;
    if (peek().Is != Token::Word)
      return unexpected();
    Next.Name = next().Text.str();
    while (peek().Is == Token::Word && peek().Text.starts_with("."))
      Next.Name += next().Text;
    if (!parseArguments(Next)) {
      Next.Problem = Problem;
      skipPastSemicolon();
    }
    add(std::move(Next));
    return true;
  }

  bool parseArguments(Instruction &Into) {
    if (accept(";"))
      return true;
    do {
      if (!parseArgument(Into.Arguments.emplace_back()))
        return false;
    } while (accept(","));
    return expect(";");
  }

  bool parseArgument(Argument &Into) {
    if (accept("{")) {
      Into.Is = Argument::Vector;
      do {
        if (!parseValue(Into.Values.emplace_back()))
          return false;
      } while (accept(","));
      return expect("}");
    }
    const bool IsAddress = accept("[");
    if (!parseValue(Into.Values.emplace_back()))
      return false;
    if (IsAddress) {
      Into.Is = Argument::Address;
      if ((accept("+") || peek().is("-")) && !parseConstant(Into.Values.emplace_back()))
        return false;
      return expect("]");
    }
    if (!accept("|"))
      return true;
    Into.Is = Argument::Pair;
    return parseValue(Into.Values.emplace_back());
  }

  /// The index of the operand that a token names, and the rest of the token.
  std::optional<std::pair<unsigned, StringRef>> findOperand(const Token &Reference) const {
    StringRef Rest = Reference.Text;
    unsigned Index = 0;
    if (Reference.Is != Token::Operand)
      return std::nullopt;
    if (Rest.consume_front("[")) {
      const StringRef Label = Rest.split(']').first;
      Index = find_if(Asm.Operands, [&](const Operand &Each) { return Each.Label == Label; }) -
              Asm.Operands.begin();
      Rest = Rest.split(']').second;
    } else if (Rest.consumeInteger(10, Index)) {
      return std::nullopt;
    }
    if (Index >= Asm.Operands.size() || !(Rest.empty() || Rest.consume_front(".")))
      return std::nullopt;
    return std::pair(Index, Rest);
  }

  bool isConstantOperand(const Token &Reference) const {
    const auto Found = findOperand(Reference);
    return Found && Found->second.empty() && Asm.Operands[Found->first].isConstant();
  }

  bool parseValue(Value &Into) {
    const bool Negated = accept("!");
    if (peek().Is == Token::Operand && !isConstantOperand(peek())) {
      const auto Found = findOperand(peek());
      if (!Found)
        return fail("'%" + peek().Text + "' is not one of the statement's operands");
      next();
      Into = {Value::AsmOperand, Found->first, {}, Found->second.str()};
    } else if (peek().Is == Token::Word && peek().Text != "WARP_SZ") {
      Into = valueNamed(next().Text);
    } else if (!parseConstant(Into)) {
      return false;
    }
    Into.Negated = Negated;
    return true;
  }

  /// A name that is nothing else may be a label that comes later.
  Value valueNamed(StringRef Name) const {
    const auto [Stem, Part] = Name.split('.');
    if (const std::optional<unsigned> Index = Names.findRegister(Stem))
      return {Value::Local, *Index, {}, Part.str()};
    if (Name == "_")
      return {Value::Sink};
    return {Name.starts_with("%") ? Value::Special : Value::Label, 0, Name.str()};
  }

  void resolveLabels(Instruction &Each, unsigned Scope) const {
    for (Argument &Given : Each.Arguments)
      for (Value &Part : Given.Values) {
        if (Part.Is != Value::Label)
          continue;
        const StringRef Variable = Names.findLabel(Part.Text, Scope);
        if (Variable.empty() && Each.Problem.empty())
          Each.Problem = "the statement does not declare '" + Part.Text + "'";
        Part.Text = Variable.str();
      }
  }

  bool parseConstant(Value &Into) {
    const bool Minus = peek().is("-");
    if (peek(Minus).Is == Token::Number && !isBinaryOperator(peek(Minus + 1))) {
      accept("-");
      const std::optional<Value> Number = readNumber(peek().Text);
      if (!Number)
        return unexpected();
      next();
      Into = Minus ? negated(*Number) : *Number;
      return true;
    }
    Into = {Value::Expression};
    if (isConstantOperand(peek()) && !isBinaryOperator(peek(1))) {
      Into.Text = "$" + utostr(findOperand(next())->first);
      return true;
    }
    return parseExpression(Into.Text);
  }

  /// Copies an expression of 64-bit integers, whose operators bind as those of C++ do.
  bool parseExpression(std::string &Text) {
    for (unsigned Depth = 0;; Text += (" " + next().Text + " ").str()) {
      for (; peek().is("(") || peek().is("-") || peek().is("~"); Text += next().Text) {
        Depth += peek().is("(");
        if (StringRef(Text).ends_with("-"))
          Text += ' ';
      }
      if (!parseTerm(Text))
        return false;
      for (; Depth > 0 && accept(")"); --Depth)
        Text += ')';
      if (!isBinaryOperator(peek()))
        return Depth == 0 || unexpected();
    }
  }

  bool parseTerm(std::string &Text) {
    const std::optional<Value> Number =
        peek().Is == Token::Number ? readNumber(peek().Text) : std::nullopt;
    if (Number && Number->Is == Value::Integer)
      Text += Number->Text + (peek().Text.ends_with("U") ? "ull" : "ll");
    else if (isConstantOperand(peek()))
      Text += "int64_t($" + utostr(findOperand(peek())->first) + ")";
    else if (peek().Text == "WARP_SZ")
      Text += "32";
    else
      return unexpected();
    next();
    return true;
  }

  const Statement &Asm;
  const std::vector<Token> Tokens;
  size_t At = 0;
  Scopes Names;
  unsigned RegisterCount = 0;
  Program Result;
  std::vector<unsigned> ScopeOf; ///< For each instruction.
  std::string Problem;
};

} // namespace

Expected<Program> parse(const Statement &Asm) { return Parser(Asm).run(); }

} // namespace hipshift::ptx
