#include "Value.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace hipshift::meson {
namespace {

/// Text stops growing here, and the interpreter then refuses it.
constexpr size_t LongestText = size_t{2} << 20;

void flatten(const Value &Whole, std::vector<Value> &Out) {
  if (Whole.Is != Type::List)
    return Out.push_back(Whole);
  for (const Value &Item : Whole.items())
    flatten(Item, Out);
}

template <typename T> bool compare(StringRef Operator, const T &Left, const T &Right) {
  return StringSwitch<bool>(Operator)
      .Case("<", Left < Right)
      .Case("<=", Left <= Right)
      .Case(">", Left > Right)
      .Case(">=", Left >= Right)
      .Case("!=", Left != Right)
      .Default(Left == Right);
}

bool satisfies(StringRef Version, StringRef Wanted) {
  StringRef Operator = Wanted.take_while([](char C) { return StringRef("<>=!").contains(C); });
  VersionTuple Own, Other;
  return !Own.tryParse(Version.trim()) && !Other.tryParse(Wanted.substr(Operator.size()).trim()) &&
         compare(Operator, Own, Other);
}

bool holdsItem(const Value &Whole, const Value &Item) {
  if (Whole.Is == Type::Dictionary)
    return Whole.find(Item.Text);
  if (Whole.Is == Type::String)
    return StringRef(Whole.Text).contains(Item.Text);
  return any_of(Whole.items(), [&](const Value &Own) { return Own.equals(Item); });
}

Value calculate(StringRef Operator, int64_t Left, int64_t Right) {
  auto A = static_cast<uint64_t>(Left), B = static_cast<uint64_t>(Right);
  if (Operator == "/" || Operator == "%")
    return Right > 0 ? Value::integer(Operator == "/" ? Left / Right : Left % Right) : Value();
  return Value::integer(static_cast<int64_t>(Operator == "+"   ? A + B
                                             : Operator == "-" ? A - B
                                                               : A * B));
}

Value splitText(StringRef Text, ArrayRef<Value> Arguments) {
  SmallVector<StringRef> Pieces;
  if (Arguments.empty() || Arguments[0].Text.empty())
    SplitString(Text, Pieces);
  else
    Text.split(Pieces, Arguments[0].Text);
  std::vector<Value> Items;
  transform(Pieces, std::back_inserter(Items), Value::string);
  return Value::list(std::move(Items));
}

Value joined(ArrayRef<std::string> Pieces, StringRef Between) {
  std::string Text;
  for (size_t Index = 0; Index < Pieces.size() && Text.size() < LongestText; ++Index)
    Text += (Index ? Between : "").str() + Pieces[Index];
  return Value::string(Text);
}

Value callStringMethod(StringRef Self, StringRef Name, ArrayRef<Value> Arguments) {
  StringRef First = Arguments.empty() ? "" : StringRef(Arguments[0].Text);
  if (Name == "format")
    return formatted(Self, [&](StringRef Place) {
      size_t Index = 0;
      return to_integer(Place, Index, 10) && Index < Arguments.size() ? &Arguments[Index] : nullptr;
    });
  if (any_of(Arguments, [](const Value &Given) { return Given.Is == Type::Unknown; }))
    return Value::unknownText();
  if (Name == "split" || Name == "splitlines")
    return Name == "split" ? splitText(Self, Arguments)
                           : splitText(Self.rtrim(), Value::string("\n"));
  if (Name == "join")
    return joined(Value::list(Arguments).words(), Self);
  if (Name == "replace" && Arguments.size() == 2)
    return joined(splitText(Self, Arguments).words(), Arguments[1].Text);
  if (Name == "substring") {
    auto Place = [&](size_t Index, size_t Otherwise) {
      int64_t Given = Index < Arguments.size() ? Arguments[Index].Number : int64_t(Otherwise);
      return size_t(Given < 0 ? std::max<int64_t>(0, Given + int64_t(Self.size())) : Given);
    };
    return Value::string(Self.slice(Place(0, 0), Place(1, Self.size())));
  }
  if (int64_t Number = 0; Name == "to_int")
    return to_integer(Self.trim(), Number, 10) ? Value::integer(Number) : Value();
  if (Name == "underscorify") {
    std::string Plain = Self.str();
    std::replace_if(Plain.begin(), Plain.end(), [](char C) { return !isAlnum(C); }, '_');
    return Value::string(Plain);
  }
  return StringSwitch<Value>(Name)
      .Case("strip", Value::string(First.empty() ? Self.trim() : Self.trim(First)))
      .Case("to_upper", Value::string(Self.upper()))
      .Case("to_lower", Value::string(Self.lower()))
      .Case("contains", Value::boolean(Self.contains(First)))
      .Case("startswith", Value::boolean(Self.starts_with(First)))
      .Case("endswith", Value::boolean(Self.ends_with(First)))
      .Case("version_compare", Value::boolean(satisfies(Self, First)))
      .Default({});
}

Value callFeatureMethod(const Value &Self, StringRef Name, bool Condition) {
  if (Name == "enabled" || Name == "disabled" || Name == "auto")
    return Value::boolean(Self.Text == Name);
  if (Name == "allowed")
    return Value::boolean(Self.Text != "disabled");
  if (Self.Text != "auto" || Condition == (Name == "require"))
    return Self;
  return {Type::Feature, Name.starts_with("enable") ? "enabled" : "disabled"};
}

} // namespace

Value Value::unknownText() {
  Value Result;
  Result.Contents = AnyPath | Relative;
  return Result;
}

Value Value::of(Type Is, std::vector<Value> Items, StringRef Text, int64_t Number) {
  Value Result{Is, Text.str(), Number};
  for (const Value &Item : Items) {
    Result.Contents |= Item.Contents;
    Result.Weight += Item.Weight;
    Result.Height = std::max(Result.Height, Item.Height + 1);
  }
  Result.Shared = std::make_shared<const std::vector<Value>>(std::move(Items));
  return Result;
}

bool Value::isEmptyList() const {
  return Is == Type::List && all_of(items(), std::mem_fn(&Value::isEmptyList));
}

const Value *Value::find(StringRef Key) const {
  ArrayRef<Value> All = items();
  for (; All.size() >= 2; All = All.drop_back(2))
    if (All[All.size() - 2].Text == Key)
      return &All.back();
  return nullptr;
}

Value Value::at(StringRef Key) const {
  const Value *Found = find(Key);
  return Found ? *Found : Value{Type::List};
}

std::vector<Value> Value::flattened() const {
  std::vector<Value> All;
  flatten(*this, All);
  return All;
}

std::vector<std::string> Value::words() const {
  std::vector<std::string> All;
  for (const Value &Item : flattened())
    if (Item.Is == Type::String || Item.Is == Type::File || Item.Is == Type::Program)
      All.push_back(Item.Text);
  return All;
}

std::optional<std::string> Value::printed() const {
  if (Is == Type::Boolean)
    return Number ? "true" : "false";
  if (Is == Type::Integer)
    return itostr(Number);
  return Is == Type::String || Is == Type::File ? std::optional(Text) : std::nullopt;
}

bool Value::equals(const Value &Other) const {
  return Is == Other.Is && Text == Other.Text && Number == Other.Number &&
         (Shared == Other.Shared ||
          std::equal(items().begin(), items().end(), Other.items().begin(), Other.items().end(),
                     std::mem_fn(&Value::equals)));
}

Value applyOperator(StringRef Operator, const Value &Left, const Value &Right) {
  if (Operator == "+" && (Left.Is == Type::List || Left.Is == Type::Dictionary)) {
    std::vector<Value> Items = Left.items();
    append_range(Items, Right.Is == Left.Is ? Right.items() : ArrayRef(Right));
    return Value::of(Left.Is, std::move(Items));
  }
  if (Left.Is == Type::Unknown && Operator == "+" && Right.Is == Type::List)
    return Value::list({Left, Right});
  bool IsArithmetic = StringRef("+-*/%").contains(Operator);
  if (Left.Is == Type::Unknown || Right.Is == Type::Unknown)
    return IsArithmetic && ((Left.Contents | Right.Contents) & Relative) ? Value::unknownText()
                                                                         : Value();
  if (Operator.ends_with("in"))
    return Value::boolean(holdsItem(Right, Left) == (Operator == "in"));
  if (Operator == "==" || Operator == "!=")
    return Value::boolean(Left.equals(Right) == (Operator == "=="));
  if (Left.Is == Type::Integer)
    return IsArithmetic ? calculate(Operator, Left.Number, Right.Number)
                        : Value::boolean(compare(Operator, Left.Number, Right.Number));
  if (Operator == "/")
    return Value::string(StringRef(Right.Text).starts_with("/") || Left.Text.empty()
                             ? Right.Text
                             : StringRef(Left.Text).rtrim('/').str() + "/" + Right.Text);
  return Operator == "+" ? Value::string(Left.Text + Right.Text)
                         : Value::boolean(compare(Operator, Left.Text, Right.Text));
}

Value indexed(const Value &Whole, const Value &Key) {
  if (Whole.Is == Type::Dictionary)
    return Whole.find(Key.Text) ? *Whole.find(Key.Text) : Value();
  auto Size =
      static_cast<int64_t>(Whole.Is == Type::String ? Whole.Text.size() : Whole.items().size());
  int64_t Index = Key.Number < 0 ? Key.Number + Size : Key.Number;
  if (Key.Is != Type::Integer || Index < 0 || Index >= Size)
    return Whole.Contents & AnyPath ? Value::unknownText() : Value();
  if (Whole.Is == Type::String)
    return Value::string(StringRef(Whole.Text).substr(Index, 1));
  return Whole.Is == Type::Generated ? Value::of(Type::Generated, {Whole.items()[Index]})
                                     : Whole.items()[Index];
}

Value callPlainMethod(const Value &Self, StringRef Name, ArrayRef<Value> Arguments) {
  Value First = Arguments.empty() ? Value() : Arguments[0];
  if (Self.Is == Type::String)
    return callStringMethod(Self.Text, Name, Arguments);
  if (Self.Is == Type::Feature)
    return callFeatureMethod(Self, Name, First.isTrue());
  if (Self.Is == Type::Unknown)
    return Self.Contents & AnyPath ? Value::unknownText() : Value();
  if (Name == "to_int")
    return Value::integer(Self.Number);
  if (Name == "to_string")
    return Arguments.size() == 2 ? Arguments[!Self.Number]
                                 : Value::string(Self.printed().value_or(""));
  if (Name == "length")
    return Value::integer(static_cast<int64_t>(Self.items().size()));
  if (Name == "contains" || Name == "has_key")
    return Value::boolean(holdsItem(Self, First));
  if (Name == "flatten")
    return Value::list(Self.flattened());
  if (Name == "keys" || Name == "values") {
    std::vector<Value> Half;
    for (size_t Index = Name == "values"; Index < Self.items().size(); Index += 2)
      Half.push_back(Self.items()[Index]);
    return Value::list(std::move(Half));
  }
  Value Found = Name == "get" ? indexed(Self, First) : Value();
  return Found.Is == Type::Unknown && Arguments.size() == 2 ? Arguments[1] : Found;
}

Value formatted(StringRef Text, function_ref<const Value *(StringRef)> Find) {
  std::string Result;
  while (Text.contains('@') && Result.size() < LongestText) {
    auto [Before, Rest] = Text.split('@');
    Result += Before;
    const Value *Found = Rest.contains('@') ? Find(Rest.split('@').first) : nullptr;
    if (Found && !Found->printed())
      return Value::unknownText();
    Result += Found ? Found->printed().value_or("") : "@";
    Text = Found ? Rest.split('@').second : Rest;
  }
  return Value::string(Result + Text.str());
}

} // namespace hipshift::meson
