#include "Interpreter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::python {
namespace {

Value truthValue(std::optional<bool> Truth) { return Truth ? Value::number(*Truth) : Value(); }

std::optional<bool> contains(const Value &Whole, const Value &Part) {
  if (Whole.isKnownText() && Part.isKnownText())
    return Whole.text().contains(Part.text());
  std::optional<bool> Found = false;
  for (const Value &Item : Whole.elements()) {
    std::optional<int> Order = compare(Item, Part);
    if (Order == 0)
      return true;
    if (!Order)
      Found.reset();
  }
  return Found;
}

Value comparison(StringRef Operator, const Value &Left, const Value &Right) {
  if (Operator.ends_with("in")) {
    std::optional<bool> Found = contains(Right, Left);
    return Found ? Value::number(*Found == (Operator == "in")) : Value();
  }
  std::optional<int> Order = compare(Left, Right);
  return Order ? Value::number(StringSwitch<bool>(Operator)
                                   .Cases({"==", "is"}, Order == 0)
                                   .Cases({"!=", "is not"}, Order != 0)
                                   .Case("<", Order < 0)
                                   .Case("<=", Order <= 0)
                                   .Case(">", Order > 0)
                                   .Default(Order >= 0))
               : Value();
}

bool compares(StringRef Operator) {
  return is_contained({"==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"}, Operator);
}

Value arithmetic(StringRef Operator, int64_t Left, int64_t Right) {
  std::optional<int64_t> Result;
  bool IsSmall = Right >= 0 && Right < 63;
  if (Operator == "+")
    Result = checkedAdd(Left, Right);
  else if (Operator == "-")
    Result = checkedSub(Left, Right);
  else if (Operator == "*")
    Result = checkedMul(Left, Right);
  else if ((Operator == "//" || Operator == "%") && Left >= 0 && Right > 0)
    Result = Operator == "%" ? Left % Right : Left / Right;
  else if (Operator == "<<" && IsSmall)
    Result = checkedMul(Left, int64_t{1} << Right);
  else if (Operator == "**" && IsSmall)
    for (Result = 1; Result && Right > 0; --Right)
      Result = checkedMul(*Result, Left);
  return Result ? Value::number(*Result) : Value();
}

} // namespace

Value Interpreter::lookUp(StringRef Name, Scope &Names) {
  for (Scope *Next = &Names; Next; Next = Next->Outer)
    if (auto Found = Next->Names.find(Name); Found != Next->Names.end())
      return Found->second;
  return external(Name);
}

Value Interpreter::literals(const Node &String, Scope &Names) {
  Text Made;
  for (const Node &Literal : String.Parts) {
    bool HasFields = Literal.Name.contains_insensitive('f');
    decode(
        Literal,
        [&](char Byte, StringRef Spelling) {
          Made.Bytes += Byte;
          Made.Origins.push_back({placeOf(*Names.In, Spelling), Literal.Name, HasFields});
        },
        [&](const Node &Field) {
          Value Filled = evaluate(Field[0], Names);
          Made.append((Field.Name.empty() || Field.Name == ":d" ? Filled : Value()).spelled());
        });
  }
  return string(std::move(Made));
}

Value Interpreter::display(const Node &Expression, Scope &Names) {
  Value Made = list({}, Expression.is(Kind::Dict) ? Value::Dict : Value::List);
  for (const Node &Part : Expression.Parts) {
    bool Spreads = Part.is(Kind::Spread);
    Value First = evaluate(Spreads || Part.is(Kind::Pair) ? Part[0] : Part, Names);
    if (Made.What == Value::Dict && Part.is(Kind::Pair))
      setEntry(Made, First, evaluate(Part[1], Names));
    else
      collectionMethod(Made,
                       Made.What == Value::Dict ? "update"
                       : Spreads                ? "extend"
                                                : "append",
                       {{First}, {}});
  }
  return Made;
}

void Interpreter::comprehend(const Node &Expression, size_t Clause, Scope &Names,
                             const Value &Into) {
  SaveAndRestore Keep(Depth, Depth + 1);
  if (!spend())
    return;
  const Node &Item = Expression[0];
  if (Clause == Expression.Parts.size() && Item.is(Kind::Pair)) {
    Value Key = evaluate(Item[0], Names);
    setEntry(Into, Key, evaluate(Item[1], Names));
  } else if (Clause == Expression.Parts.size()) {
    Value Next = evaluate(Item, Names);
    Into.Items->push_back(Next);
  } else if (const Node &Own = Expression[Clause]; Own.is(Kind::Loop)) {
    for (const Value &Next : evaluate(Own[1], Names).elements()) {
      assign(Own[0], Next, Names);
      comprehend(Expression, Clause + 1, Names, Into);
    }
  } else if (evaluate(Own, Names).truth() != false) {
    comprehend(Expression, Clause + 1, Names, Into);
  }
}

Value Interpreter::operate(StringRef Operator, const Value &Left, const Value &Right) {
  auto EitherIs = [&](Value::Type What) { return Left.What == What || Right.What == What; };
  if (compares(Operator))
    return spend(Right.Items ? Right.Items->size() : 0) ? comparison(Operator, Left, Right)
                                                        : Value();
  if (Left.What == Value::Number && Right.What == Value::Number)
    return arithmetic(Operator, Left.Integer, Right.Integer);
  if (Operator == "/" && (Left.isText() || Right.isText()))
    return joinPath({Left, Right}, Value::Path);
  if (Operator == "%" && Left.isText())
    return formatWithPercent(*Left.Chars, Right);
  if (Operator == "+" && EitherIs(Value::List)) {
    Value Made = list(Left.elements());
    collectionMethod(Made, "extend", {{Right}, {}});
    return Made;
  }
  if (Operator != "+" || !EitherIs(Value::String))
    return {};
  Text Made = Left.spelled();
  Made.append(Right.spelled());
  return string(std::move(Made));
}

Value Interpreter::chain(const Node &Expression, Scope &Names) {
  Value Left = evaluate(Expression[0], Names);
  for (size_t Index = 1; Index < Expression.Parts.size(); Index += 2) {
    StringRef Operator = Expression[Index].Name;
    bool IsLogic = Operator == "and" || Operator == "or";
    if (IsLogic && Left.truth() == (Operator == "or"))
      return Left;
    Value Right = evaluate(Expression[Index + 1], Names);
    if (!IsLogic)
      Left = Index > 1 && compares(Operator) ? Value() : operate(Operator, Left, Right);
    else
      Left = Left.truth() || Right.truth() == (Operator == "or") ? Right : Value();
  }
  return Left;
}

Value Interpreter::member(const Value &Object, StringRef Name) {
  if (Object.What == Value::External && Object.text() == SupportFolder)
    for (const HelperName &Row : helperNames())
      if (Row.Member == Name)
        return external(Row.Name);
  if (Object.What == Value::External)
    return external(Object.text() + "." + Name);
  if (Object.What == Value::Path)
    return pathFunction(Name, Object, {});
  if (Object.What != Value::Object)
    return {};
  if (auto Found = Object.Names->Names.find(Name); Found != Object.Names->Names.end())
    return Found->second;
  // The scope outside an instance is its class.
  if (Object.Code || !Object.Names->Outer || !Object.Names->Outer->Names.count(Name))
    return {};
  Value Shared = Object.Names->Outer->Names[Name];
  if (Shared.What == Value::Function && Shared.Code->Parts.front().Name == "self")
    Shared.Items = list({Object}).Items;
  return Shared;
}

Value Interpreter::subscript(const Node &Expression, Scope &Names) {
  Value Object = evaluate(Expression[0], Names);
  auto Size = static_cast<int64_t>(Object.What == Value::List ? Object.Items->size()
                                                              : Object.text().size());
  auto Place = [&](const Node &Bound, int64_t Default) -> std::optional<int64_t> {
    Value Given = Bound.is(Kind::Absent) ? Value::number(Default) : evaluate(Bound, Names);
    if (Given.What != Value::Number)
      return std::nullopt;
    return std::clamp<int64_t>(Given.Integer + (Given.Integer < 0 ? Size : 0), 0, Size);
  };
  if (const Node &Slice = Expression[1]; Slice.is(Kind::Slice)) {
    std::optional<int64_t> Begin = Place(Slice[0], 0), End = Place(Slice[1], Size);
    if (!Begin || !End || Begin > End || Slice.Parts.size() > 2)
      return {};
    if (Object.What == Value::List && static_cast<size_t>(*End) <= Object.Items->size())
      return list({Object.Items->begin() + *Begin, Object.Items->begin() + *End});
    return Object.isKnownText() ? string(Object.text().slice(*Begin, *End)) : Value();
  }
  if (Object.What == Value::List) {
    std::optional<int64_t> Index = Place(Expression[1], 0);
    return Index && static_cast<size_t>(*Index) < Object.Items->size() ? (*Object.Items)[*Index]
                                                                       : Value();
  }
  Value Key = evaluate(Expression[1], Names);
  if (Object.What == Value::External && Object.text() == "os.environ")
    return callExternal("os.getenv", {{Key, Value()}, {}}, {});
  Value *Found = Object.entry(Key);
  return Found ? *Found : Value();
}

Value Interpreter::call(const Node &Expression, Scope &Names) {
  const Node &Callee = Expression[0];
  bool IsMethod = Callee.is(Kind::Attribute);
  Value Object = evaluate(IsMethod ? Callee[0] : Callee, Names);
  Arguments Given;
  for (const Node &Part : drop_begin(Expression.Parts)) {
    bool IsPlain = !Part.is(Kind::Keyword) && !Part.is(Kind::Spread);
    Value Next = evaluate(IsPlain ? Part : Part[0], Names);
    if (IsPlain)
      Given.Positional.push_back(Next);
    else if (Part.is(Kind::Keyword))
      Given.Named[Part.Name] = Next;
    else if (Part.Name == "*")
      append_range(Given.Positional, Next.elements());
    else if (Next.What == Value::Dict)
      for (size_t Index = 0; Index < Next.Items->size(); Index += 2)
        Given.Named[(*Next.Items)[Index].text()] = (*Next.Items)[Index + 1];
  }
  Span Where = placeOf(*Names.In, Callee.Text);
  if (IsMethod && Callee.Name == "spawn")
    noteCommand(Given.get(0), Where);
  if (IsMethod && Object.What != Value::External && Object.What != Value::Object)
    return callMethod(Object, Callee.Name, Given);
  Value Function = IsMethod ? member(Object, Callee.Name) : Object;
  if (Function.What == Value::External)
    return callExternal(Function.text(), Given, Where);
  if (Function.What == Value::Function)
    return invoke(Function, std::move(Given));
  if (Function.What != Value::Object || !Function.Code)
    return {};
  Value Instance = object(Function.Names->In, Function.Names);
  if (Value Start = member(Instance, "__init__"); Start.What == Value::Function)
    invoke(Start, std::move(Given));
  return Instance;
}

Value Interpreter::evaluate(const Node &Expression, Scope &Names) {
  SaveAndRestore Keep(Depth, Depth + 1);
  if (!spend())
    return {};
  switch (Expression.What) {
  case Kind::Name:
    return lookUp(Expression.Name, Names);
  case Kind::Number: {
    int64_t Integer = 0;
    // Other numbers matter only for how they are spelled in a macro.
    if (Expression.Text.getAsInteger(0, Integer))
      return Expression.Text == "..." ? Value() : string(Expression.Text, Value::External);
    return Value::number(Integer);
  }
  case Kind::String:
    return literals(Expression, Names);
  case Kind::Tuple:
  case Kind::List:
  case Kind::Dict:
    return display(Expression, Names);
  case Kind::Comprehension: {
    Value Made = list({}, Expression[0].is(Kind::Pair) ? Value::Dict : Value::List);
    comprehend(Expression, 1, *object(Names.In, &Names).Names, Made);
    return Made;
  }
  case Kind::Call:
    return call(Expression, Names);
  case Kind::Attribute:
    return member(evaluate(Expression[0], Names), Expression.Name);
  case Kind::Subscript:
    return subscript(Expression, Names);
  case Kind::Unary: {
    Value Operand = Expression.Parts.empty() ? Value() : evaluate(Expression[0], Names);
    if (Expression.Name == "not")
      return truthValue(Operand.truth() ? std::optional(!*Operand.truth()) : std::nullopt);
    return Expression.Name == "-" ? operate("-", Value::number(0), Operand) : Value();
  }
  case Kind::Chain:
    return chain(Expression, Names);
  case Kind::Choice:
    return evaluate(Expression[evaluate(Expression[1], Names).truth() == false ? 2 : 0], Names);
  case Kind::Binding: {
    Value New = evaluate(Expression[1], Names);
    assign(Expression[0], New, Names);
    return New;
  }
  case Kind::Lambda:
    return {Value::Function, 0, nullptr, nullptr, &Names, &Expression};
  default:
    return {};
  }
}

} // namespace hipshift::python
