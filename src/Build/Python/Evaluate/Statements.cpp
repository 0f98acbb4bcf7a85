#include "Interpreter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::python {

Value BuildCall::get(StringRef Name) const {
  auto Found = Given->Names.find(Name);
  return Found == Given->Names.end() ? Value::none() : Found->second;
}

Interpreter::Interpreter(Modules &Project, const File &Script) : Project(Project), Script(Script) {
  load(Script);
  // Others may call what the script only defines. Callers mostly follow their callees, and know
  // the arguments, so they go first.
  Spent /= 2;
  while (!Defined.empty()) {
    Value Function = Defined.back();
    Defined.pop_back();
    if (!Invoked.count(Function.Code))
      invoke(Function, {});
  }
}

std::vector<FileId> Interpreter::modules() const {
  auto Ids = make_first_range(Loaded);
  return {Ids.begin(), Ids.end()};
}

bool Interpreter::spend(size_t Work) {
  constexpr size_t MostWork = 1000000;
  constexpr unsigned MostDepth = 400;
  Spent += Work;
  return Spent < MostWork && Depth < MostDepth;
}

Value Interpreter::string(Text Chars, Value::Type What) {
  if (!spend(Chars.Bytes.size() / 4))
    return {};
  return {What, 0, &Texts.emplace_back(std::move(Chars))};
}

Value Interpreter::string(const Twine &Chars, Value::Type What) {
  return string(Text(Chars.str()), What);
}

Value Interpreter::list(std::vector<Value> Items, Value::Type What) {
  spend(Items.size());
  return {What, 0, nullptr, &Lists.emplace_back(std::move(Items))};
}

Value Interpreter::external(const Twine &Name) {
  Value Known = constant(Name.str());
  return Known.What == Value::Unknown ? string(Name, Value::External) : Known;
}

Value Interpreter::object(const File *In, Scope *Outer) {
  return {Value::Object, 0, nullptr, nullptr, &Scopes.emplace_back(Scope{In, Outer, {}})};
}

Value Interpreter::load(const File &Module) {
  auto [Known, IsNew] = Loaded.try_emplace(Module.Id);
  if (!IsNew)
    return Known->second;
  Known->second = object(&Module, nullptr);
  Frame Top{Known->second.Names, {}};
  Top.Names->Names["__file__"] = string(Project.files().absolutePath(Module.Path));
  Top.Names->Names["__name__"] = string(&Module == &Script ? "__main__" : "module");
  run(Project.treeOf(Module).Top, Top);
  return Known->second;
}

Value Interpreter::importModule(StringRef Name, const File &From) {
  // A folder of the project may have the name of the library that it is for.
  bool IsLibrary = is_contained({"torch", "setuptools", "os"}, Name.split('.').first);
  const File *Own = IsLibrary ? nullptr : Project.find(Name, From);
  return Own ? load(*Own) : external(Name);
}

void Interpreter::import(const Node &Statement, Scope &Names) {
  const File &From = *Names.In;
  for (const Node &Alias : Statement.Parts) {
    StringRef As = Alias.Parts.empty() ? Alias.Name.split('.').first : Alias[0].Name;
    if (Statement.Name.empty()) {
      Names.Names[As] = importModule(Alias.Parts.empty() ? As : Alias.Name, From);
      continue;
    }
    Value Module = importModule(Statement.Name, From);
    std::string Inner =
        (Statement.Name + (Statement.Name.ends_with(".") ? "" : ".") + Alias.Name).str();
    if (As == "*" && Module.What == Value::Object)
      Names.Names.insert(Module.Names->Names.begin(), Module.Names->Names.end());
    else if (As == "*" && Statement.Name == TorchBuilder)
      for (StringRef Name : {"CppExtension", "CUDAExtension", "load", "load_inline"})
        Names.Names[Name] = member(Module, Name);
    else if (Module.What == Value::Object && Module.Names->Names.count(Alias.Name))
      Names.Names[As] = member(Module, Alias.Name);
    else
      Names.Names[As] = importModule(Inner, From);
  }
}

void Interpreter::setEntry(const Value &Dict, Value Key, Value New) {
  if (!spend(Dict.Items->size() / 8))
    return;
  if (Value *Old = Dict.entry(Key))
    *Old = New;
  else
    append_values(*Dict.Items, Key, New);
}

void Interpreter::assign(const Node &Target, Value New, Scope &Names) {
  if (Target.is(Kind::Name)) {
    Names.Names[Target.Name] = New;
  } else if (Target.is(Kind::Attribute)) {
    if (Value Owner = evaluate(Target[0], Names); Owner.What == Value::Object)
      Owner.Names->Names[Target.Name] = New;
  } else if (Target.is(Kind::Subscript)) {
    if (Value Owner = evaluate(Target[0], Names); Owner.What == Value::Dict)
      setEntry(Owner, evaluate(Target[1], Names), New);
  } else {
    bool Fits = New.What == Value::List && New.Items->size() == Target.Parts.size();
    for (auto [Index, Part] : enumerate(Target.Parts))
      assign(Part, Fits ? (*New.Items)[Index] : Value(), Names);
  }
}

void Interpreter::runAssign(const Node &Statement, Scope &Names) {
  Value New = evaluate(Statement.Parts.back(), Names);
  if (Statement.Name != "=") {
    Value Old = evaluate(Statement[0], Names);
    if (Old.What == Value::List && Statement.Name == "+=")
      return void(collectionMethod(Old, "extend", {{New}, {}}));
    New = operate(Statement.Name.drop_back(), Old, New);
  }
  for (const Node &Target : drop_end(Statement.Parts))
    assign(Target, New, Names);
}

Interpreter::Flow Interpreter::runIf(const Node &Statement, Frame &Now) {
  std::vector<const Node *> Possible;
  bool OneIsTaken = false;
  for (size_t From = 0; From < Statement.Parts.size() && !OneIsTaken; From += 2) {
    bool IsElse = From + 1 == Statement.Parts.size();
    std::optional<bool> Taken = IsElse ? true : evaluate(Statement[From], *Now.Names).truth();
    if (Taken != false)
      Possible.push_back(&Statement[IsElse ? From : From + 1]);
    OneIsTaken = Taken == true;
  }
  Flow Weakest = OneIsTaken ? Flow::Returns : Flow::Goes;
  for (const Node *Arm : reverse(Possible))
    Weakest = std::min(Weakest, run(*Arm, Now));
  return Weakest;
}

Interpreter::Flow Interpreter::runFor(const Node &Statement, Frame &Now) {
  for (const Value &Item : evaluate(Statement[1], *Now.Names).elements()) {
    assign(Statement[0], Item, *Now.Names);
    if (Flow End = run(Statement[2], Now); End >= Flow::Breaks)
      return End == Flow::Returns && Item.What != Value::Unknown ? End : Flow::Goes;
  }
  return Statement.Parts.size() > 3 ? run(Statement[3], Now) : Flow::Goes;
}

Interpreter::Flow Interpreter::run(const Node &Statement, Frame &Now) {
  SaveAndRestore Keep(Depth, Depth + 1);
  if (!spend())
    return Flow::Returns;
  Scope &Names = *Now.Names;
  switch (Statement.What) {
  case Kind::Block:
  case Kind::Try:
  case Kind::With:
    for (const Node &Part : Statement.Parts)
      if (Flow End = run(Part, Now); End != Flow::Goes)
        return End;
    break;
  case Kind::Handler: {
    // It often builds what failed to import, but must not undo what did not fail.
    Frame Aside{object(Names.In, &Names).Names, {}};
    run(Statement.Parts.back(), Aside);
    break;
  }
  case Kind::Compound:
    for (const Node &Part : reverse(Statement.Parts))
      run(Part, Now);
    break;
  case Kind::Pair:
    assign(Statement[1], evaluate(Statement[0], Names), Names);
    break;
  case Kind::Assign:
    runAssign(Statement, Names);
    break;
  case Kind::If:
    return runIf(Statement, Now);
  case Kind::For:
    return runFor(Statement, Now);
  case Kind::Import:
    import(Statement, Names);
    break;
  case Kind::Function:
    Names.Names[Statement.Name] = {Value::Function, 0, nullptr, nullptr, &Names, &Statement};
    if (Names.In == &Script)
      Defined.push_back(Names.Names[Statement.Name]);
    break;
  case Kind::Class: {
    Value Class = object(Names.In, &Names);
    Class.Code = &Statement;
    Frame Body{Class.Names, {}};
    run(Statement.Parts.back(), Body);
    Names.Names[Statement.Name] = Class;
    break;
  }
  case Kind::Simple:
    if (Statement.Name == "return") {
      Value Result = Statement.Parts.empty() ? Value::none() : evaluate(Statement[0], Names);
      // Of several results that are possible, the one that says most.
      if (Result.What > Value::None || Now.Result.What == Value::Unknown)
        Now.Result = Result;
      return Flow::Returns;
    }
    return Statement.Name == "break"      ? Flow::Breaks
           : Statement.Name == "continue" ? Flow::Continues
                                          : Flow::Goes;
  default:
    evaluate(Statement, Names);
  }
  return Flow::Goes;
}

Value Interpreter::invoke(const Value &Function, Arguments Given) {
  const Node &Code = *Function.Code;
  Invoked.insert(&Code);
  if (Function.Items)
    Given.Positional.insert(Given.Positional.begin(), Function.Items->front());
  Frame Call{object(Function.Names->In, Function.Names).Names, {}};
  ArrayRef<Value> Rest = Given.Positional;
  for (const Node &Parameter : Code.Parts) {
    StringRef Name = Parameter.Name;
    if (!Parameter.is(Kind::Parameter) || Name == "/")
      continue;
    Value &Own = Call.Names->Names[Name.ltrim("* ")];
    if (Name.starts_with("**")) {
      Own = list({}, Value::Dict);
      for (const auto &[Key, Argument] : Given.Named)
        setEntry(Own, string(Key), Argument);
    } else if (Name.starts_with("*")) {
      Own = list(std::exchange(Rest, {}));
    } else if (!Rest.empty()) {
      Own = Rest.consume_front();
    } else if (auto Named = Given.Named.extract(Name)) {
      Own = Named.mapped();
    } else {
      Own = evaluate(Parameter[1], *Function.Names);
    }
  }
  if (Code.is(Kind::Lambda))
    return evaluate(Code.Parts.back(), *Call.Names);
  run(Code.Parts.back(), Call);
  return Call.Result;
}

} // namespace hipshift::python
