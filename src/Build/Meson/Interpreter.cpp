#include "Interpreter.h"
#include "hipshift/Core/Findings.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::meson {
namespace {

constexpr size_t MostWork = 20'000'000;
constexpr size_t CostOfExpression = 20;
constexpr size_t MostItems = 200'000;
constexpr size_t MostBytes = 1 << 20;
constexpr unsigned MostDepth = 64;
constexpr size_t MostSamples = 24;

void note(const Value &Result, Seen &Own) {
  Own.Contents |= Result.Contents;
  Own.MayBeEmpty |= Result.isEmptyList();
  if (Own.Samples.size() < MostSamples &&
      none_of(Own.Samples, [&](const Value &Old) { return Old.equals(Result); }))
    Own.Samples.push_back(Result);
}

} // namespace

bool isMesonFile(const File &Candidate) {
  return Candidate.Kind == FileKind::OtherBuild && !Candidate.IsTemplate &&
         is_contained({"meson.build", "meson.options", "meson_options.txt"},
                      sys::path::filename(Candidate.Path));
}

Workspace::Workspace(const FileSet &Files, const Mappings &Tables)
    : Files(Files), Tables(Tables), Machine(Files) {
  for (const File &Candidate : Files)
    if (isMesonFile(Candidate))
      Parsed.try_emplace(Candidate.Id, Candidate);
}

const Syntax *Workspace::find(StringRef Folder, StringRef Name) const {
  const File *Found = Machine.find(joinPaths(Folder, Name));
  return Found && Parsed.count(Found->Id) ? &Parsed.at(Found->Id) : nullptr;
}

const Syntax *Workspace::optionsIn(StringRef Folder) const {
  const Syntax *Newer = find(Folder, "meson.options");
  return Newer ? Newer : find(Folder, "meson_options.txt");
}

const Seen &Survey::of(const Node *Expression) const {
  static const Seen Never;
  auto Found = Values.find(Expression);
  return Found == Values.end() ? Never : Found->second;
}

std::set<std::string> Survey::wordsOf(const Node *Expression) const {
  std::set<std::string> All;
  for (const Value &Sample : of(Expression).Samples)
    for (std::string &Word : Sample.words())
      All.insert(std::move(Word));
  return All;
}

Evaluation evaluate(const Workspace &Tree, const Request &Asked, Survey *Notes) {
  Session Shared{Tree, Asked, Notes};
  Interpreter(Shared, Asked.Folder).run();
  for (Unit &Source : Shared.Result.Units)
    append_range(Source.Flags.Defines, Shared.HeaderMacros);
  return std::move(Shared.Result);
}

Value Interpreter::Arguments::from(size_t Index) const {
  return Value::list(ArrayRef(Positional).drop_front(std::min(Index, Positional.size())));
}

bool Interpreter::Arguments::isRequired(bool ByDefault) const {
  const Value *Required = Named.find("required");
  return Required ? Required->isTrue() || Required->Text == "enabled" : ByDefault;
}

Value Interpreter::run() {
  for (StringRef Name : {"meson", "host_machine", "build_machine", "target_machine"})
    Vars[Name.str()] = {Type::Object, Name == "meson" ? "meson" : "machine"};
  Vars["true"] = Value::boolean(true);
  Vars["false"] = Value::boolean(false);
  if (const Syntax *Declared = Tree.optionsIn(Root)) {
    if (Shared.Notes)
      Shared.Notes->Projects[Root].insert(Declared->Source.Id);
    execute(Declared->root());
  }
  enter(Root, {});
  return newStore(std::move(Vars));
}

void Interpreter::giveUp(Span Where, const Twine &What) {
  Shared.GaveUp = true;
  Shared.Result.Steps.addLimit({Where, What.str()});
}

void Interpreter::enter(StringRef Other, Span Where) {
  const Syntax *Text = Tree.find(Other);
  if (!Text || !Entered.insert(Other.str()).second)
    return;
  SaveAndRestore Deeper(Shared.Depth, Shared.Depth + 1);
  if (Shared.Depth > MostDepth)
    return giveUp(Where, "folders nest more than " + Twine(MostDepth) + " deep");
  if (Shared.Notes)
    Shared.Notes->Projects[Root].insert(Text->Source.Id);
  SaveAndRestore Inside(Folder, Other.str());
  execute(Text->root());
  State = Flow::Next;
  Entered.erase(Folder);
}

void Interpreter::execute(const Node &Statement) {
  if (Statement.Is == Form::If)
    return branch(Statement);
  if (Statement.Is == Form::Foreach)
    return loop(Statement);
  if (Statement.Is == Form::Jump && !takesAllArms())
    State = Statement.Text == "break" ? Flow::Break : Flow::Continue;
  if (Statement.Is != Form::Block && Statement.Is != Form::Jump) {
    evaluate(Statement);
    return;
  }
  for (const Node *Next : Statement.Parts)
    if (State == Flow::Next && !Shared.GaveUp)
      execute(*Next);
}

void Interpreter::branch(const Node &If) {
  std::vector<const Node *> Blocks;
  for (size_t Index = 0; Index < If.Parts.size(); Index += 2) {
    bool IsElse = Index + 1 == If.Parts.size();
    Value Condition = IsElse ? Value::boolean(true) : evaluate(*If.Parts[Index]);
    if (takesAllArms())
      Blocks.push_back(If.Parts[Index + !IsElse]);
    else if (Condition.Contents & Disabler)
      return;
    else if (Condition.isTrue())
      return execute(*If.Parts[Index + !IsElse]);
  }
  if (Shared.Asked.Runs == Arms::LastToFirst)
    std::reverse(Blocks.begin(), Blocks.end());
  for (const Node *Block : Blocks)
    execute(*Block);
}

void Interpreter::loop(const Node &Foreach) {
  size_t Names = Foreach.Parts.size() - 2;
  Value Whole = evaluate(*Foreach.Parts[Names]);
  std::vector<Value> Items = Whole.items();
  if (Items.empty() && takesAllArms())
    Items.assign(Names, Whole.Contents & AnyPath ? Value::unknownText() : Value());
  for (size_t First = 0; First + Names <= Items.size() && !Shared.GaveUp; First += Names) {
    for (size_t Index = 0; Index < Names; ++Index) {
      Value &Own = Vars[Foreach.Parts[Index]->Text] = Items[First + Index];
      classify(Own);
    }
    Shared.Work += CostOfExpression;
    execute(*Foreach.Parts.back());
    if (State == Flow::Done || std::exchange(State, Flow::Next) == Flow::Break)
      return;
  }
}

void Interpreter::classify(Value &Made) const {
  if (Made.Is == Type::String || Made.Is == Type::File) {
    StringRef Path = Made.Text;
    bool IsGpu = Path.ends_with(".cu") || any_of(Shared.Asked.Promoted, [&](StringRef Promoted) {
                   return Promoted ==
                          (Made.Is == Type::File ? Path.str() : make::Tree::resolve(Folder, Path));
                 });
    if (!(Made.Contents & (GpuSource | OtherPath)))
      Made.Contents |= (IsGpu ? GpuSource : OtherPath) | (Made.Is == Type::String ? Relative : 0);
  } else if (Made.Is == Type::Generated) {
    Made.Contents |= Product;
  } else if (Made.Is != Type::List && Made.Is != Type::Dictionary) {
    Made.Contents &= AnyPath | Relative | Disabler;
    Made.Contents = Made.Is == Type::Unknown && Made.Contents ? Made.Contents : Product;
  } else if (Made.Is == Type::List &&
             any_of(Made.items(), [](const Value &Item) { return !Item.Contents; })) {
    std::vector<Value> Items = Made.items();
    for (Value &Item : Items)
      classify(Item);
    uint8_t Known = Made.Contents;
    Made = Value::list(std::move(Items));
    Made.Contents |= Known;
  }
}

Value Interpreter::evaluate(const Node &Expression) {
  if (Shared.GaveUp)
    return {};
  Value Result = compute(Expression);
  Shared.Work += CostOfExpression + Result.Text.size() / CostOfExpression;
  if (Expression.Is != Form::Name) {
    Shared.Work += Result.items().size();
    classify(Result);
  }
  if (Shared.Work > MostWork)
    giveUp(Expression.Where, "the build runs about a million expressions");
  else if (Result.Weight > MostItems || Result.Height > MostDepth || Result.Text.size() > MostBytes)
    giveUp(Expression.Where, "this value is too large, or nests too deep");
  if (Shared.GaveUp)
    return {};
  if (!Result.Origin)
    Result.Origin = &Expression;
  if (Shared.Notes)
    note(Result, Shared.Notes->Values[&Expression]);
  return Result;
}

/// For the expressions that do not evaluate all their parts.
Value Interpreter::choose(const Node &Expression) {
  Value First = evaluate(*Expression.Parts[0]);
  if (Expression.Is == Form::Binary) {
    bool Decides = First.isTrue() == (Expression.Text == "or");
    Value Second = Decides && !takesAllArms() ? Value() : evaluate(*Expression.Parts[1]);
    return Value::boolean((Decides ? First : Second).isTrue());
  }
  if (!takesAllArms())
    return evaluate(*Expression.Parts[First.isTrue() ? 1 : 2]);
  Value Then = evaluate(*Expression.Parts[1]);
  Value Else = evaluate(*Expression.Parts[2]);
  return Shared.Asked.Runs == Arms::FirstToLast ? Else : Then;
}

Interpreter::Arguments Interpreter::argumentsOf(const Node &Call) {
  std::vector<Value> Positional, Named;
  for (const Node *Part : ArrayRef(Call.Parts).drop_front(Call.Is == Form::Method)) {
    if (Part->Is != Form::Pair) {
      Positional.push_back(evaluate(*Part));
      continue;
    }
    Value Key = Call.Is == Form::Dictionary ? evaluate(*Part->Parts[0]) : Value::string(Part->Text);
    Value Given = evaluate(*Part->Parts[1]);
    Key.Contents = 0;
    if (Key.Text == "kwargs" && Given.Is == Type::Dictionary)
      append_range(Named, Given.items());
    else
      append_values(Named, Key, Given);
  }
  return {Call, std::move(Positional), Value::of(Type::Dictionary, std::move(Named))};
}

Value Interpreter::compute(const Node &Expression) {
  ArrayRef<const Node *> Parts = Expression.Parts;
  auto Find = [&](StringRef Name) -> const Value * {
    auto Found = Vars.find(Name);
    return Found == Vars.end() ? nullptr : &Found->second;
  };
  switch (Expression.Is) {
  case Form::Name:
    return Find(Expression.Text) ? *Find(Expression.Text) : Value();
  case Form::Number: {
    int64_t Number = 0;
    return to_integer(Expression.Text, Number) ? Value::integer(Number) : Value();
  }
  case Form::String:
    return Value::string(Expression.Text);
  case Form::FormatString:
    return formatted(Expression.Text, Find);
  case Form::Array:
    return Value::list(argumentsOf(Expression).Positional);
  case Form::Dictionary:
    return argumentsOf(Expression).Named;
  case Form::Brackets:
    return evaluate(*Parts[0]);
  case Form::Unary: {
    Value Operand = evaluate(*Parts[0]);
    return Expression.Text == "not" ? Value::boolean(!Operand.isTrue())
                                    : applyOperator("-", Value::integer(0), Operand);
  }
  case Form::Assignment: {
    Value New = evaluate(*Parts[1]);
    Value &Own = Vars[Parts[0]->Text];
    Own = Expression.Text == "=" ? New : applyOperator("+", Own, New);
    classify(Own);
    return Own;
  }
  case Form::Call:
  case Form::Method: {
    Value Self = Expression.Is == Form::Method ? evaluate(*Parts[0]) : Value();
    Arguments Given = argumentsOf(Expression);
    Shared.Work += Given.from(0).Weight + Given.Named.Weight;
    if (((Self.Contents | Given.from(0).Contents | Given.Named.Contents) & Disabler) &&
        !takesAllArms() && Expression.Text != "is_disabler")
      return Expression.Text == "found" ? Value::boolean(false)
                                        : Value{Type::Unknown, "", 0, nullptr, nullptr, Disabler};
    return Expression.Is == Form::Call ? call(Given) : callMethod(Self, Given);
  }
  default:
    break;
  }
  if (Expression.Is == Form::Ternary || Expression.Text == "and" || Expression.Text == "or")
    return choose(Expression);
  Value Left = evaluate(*Parts[0]);
  Value Right = evaluate(*Parts[1]);
  Value Result = Expression.Is == Form::Index ? indexed(Left, Right)
                                              : applyOperator(Expression.Text, Left, Right);
  if (Expression.Is == Form::Binary)
    Result.Contents |= (Left.Contents | Right.Contents) & AnyPath;
  return Result;
}

} // namespace hipshift::meson
