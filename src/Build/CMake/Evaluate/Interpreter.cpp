#include "Interpreter.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

constexpr unsigned MaxDepth = 200;
constexpr size_t MaxValueBytes = 1 << 20;
constexpr int MaxIterations = 2000;
/// What a command takes from the budget, which otherwise counts each 8 bytes of expanded text.
constexpr int CommandCost = 40;

} // namespace

List splitList(StringRef Text) {
  SmallVector<StringRef> Items;
  Text.split(Items, ';', -1, /*KeepEmpty=*/false);
  return {Items.begin(), Items.end()};
}

std::string joinList(Values Items) { return join(Items, ";"); }

bool isOff(StringRef Value) {
  return Value.ends_with("NOTFOUND") ||
         is_contained<StringRef>({"", "0", "OFF", "NO", "FALSE", "N", "IGNORE"}, Value.upper());
}

bool matchRegex(StringRef Pattern, StringRef Text, SmallVectorImpl<StringRef> &Groups) {
  return Regex(Pattern).match(Text, &Groups);
}

Interpreter::Interpreter(const Workspace &Tree, Handler Unknown)
    : Tree(Tree), Files(Tree.Files), Unknown(std::move(Unknown)), Scopes(1) {}

void Interpreter::giveUp(const Twine &What, bool IsSerious) {
  if (Steps)
    Steps->addLimit({Running, What.str(), IsSerious});
}

const std::string *Interpreter::lookup(StringRef Name) const {
  for (const auto &Scope : reverse(Scopes)) {
    auto Found = Scope.find(Name);
    if (Found == Scope.end())
      continue;
    if (Found->second)
      return &*Found->second;
    break;
  }
  auto Found = Cache.find(Name);
  return Found == Cache.end() ? nullptr : &Found->second;
}

std::string Interpreter::get(StringRef Name) const {
  const std::string *Value = lookup(Name);
  return Value ? *Value : "";
}

void Interpreter::set(StringRef Name, StringRef Value) {
  bool TooLong = Value.size() >= MaxValueBytes;
  if (TooLong)
    giveUp("'" + Name + "' grows past " + Twine(MaxValueBytes >> 20) + " MiB");
  Scopes.back()[Name] = TooLong ? "" : Value.str();
}

void Interpreter::append(StringRef Name, StringRef Separator, StringRef Value) {
  if (auto Own = Scopes.back().find(Name); Own == Scopes.back().end() || !Own->second)
    set(Name, get(Name));
  std::string &Text = *Scopes.back()[Name];
  if (!Value.empty())
    Text += ((Text.empty() ? "" : Separator) + Value).str();
  if (Text.size() >= MaxValueBytes)
    set(Name, std::string(Text));
}

std::string Interpreter::absolute(StringRef Path) const {
  return joinPaths(get("CMAKE_CURRENT_SOURCE_DIR"), Path);
}

const File *Interpreter::fileAt(StringRef Absolute) const {
  std::optional<std::string> Path = Files.relativePath(joinPaths("", Absolute));
  return Path ? Files.find(*Path) : nullptr;
}

bool Interpreter::exists(StringRef Absolute) const {
  std::optional<std::string> Path = Files.relativePath(joinPaths("", Absolute));
  return Path && (Path->empty() || Files.find(*Path) || !Tree.Paths.under(*Path).empty());
}

List Interpreter::glob(StringRef Pattern, bool Recurse) const {
  std::optional<std::string> Inside = Files.relativePath(joinPaths("", Pattern));
  if (!Inside)
    return {};
  SmallVector<StringRef> Wanted;
  StringRef(*Inside).split(Wanted, '/');
  std::vector<GlobPattern> Parts;
  for (StringRef Part : Wanted) {
    std::optional<GlobPattern> Compiled = expectedToOptional(GlobPattern::create(Part));
    if (!Compiled)
      return {}; // As in CMake, a malformed pattern matches nothing.
    Parts.push_back(std::move(*Compiled));
  }
  std::set<std::string> Found;
  StringRef Fixed = StringRef(*Inside).take_front(Inside->find_first_of("*?[\\"));
  for (const File &Each :
       make_pointee_range(Tree.Paths.under(Fixed.take_front(Fixed.rfind('/') + 1)))) {
    SmallVector<StringRef> Names;
    StringRef(Each.Path).split(Names, '/');
    size_t Last = Parts.size() - 1;
    if (Names.size() <= Last ||
        !all_of(seq(Last), [&](size_t I) { return Parts[I].match(Names[I]); }))
      continue;
    StringRef Name = Recurse ? Names.back() : Names[Last];
    if (Parts.back().match(Name))
      Found.insert(Files.absolutePath(StringRef(Each.Path.data(), Name.end() - Each.Path.data())));
  }
  return {Found.begin(), Found.end()};
}

bool Interpreter::include(StringRef Path) {
  const File *Source = fileAt(Path);
  auto Found = Source ? Tree.All.find(Source->Id) : Tree.All.end();
  if (Found == Tree.All.end())
    return false;
  Reached.insert(Source->Id);
  std::string Outer = get("CMAKE_CURRENT_LIST_FILE");
  auto Enter = [&](StringRef Script) {
    set("CMAKE_CURRENT_LIST_FILE", Script);
    set("CMAKE_CURRENT_LIST_DIR", sys::path::parent_path(Script));
  };
  SaveAndRestore NoMacro(MacroArguments, StringMap<std::string>());
  Enter(Files.absolutePath(Source->Path));
  run(Found->second, 0, Found->second.Commands.size());
  Enter(Outer);
  return true;
}

void Interpreter::enterFolder(StringRef Source, StringRef Binary, function_ref<void()> AtEnd) {
  SaveAndRestore AtFileScope(FunctionDepth, 0U);
  Scopes.emplace_back();
  set("CMAKE_CURRENT_SOURCE_DIR", Source);
  set("CMAKE_CURRENT_BINARY_DIR", Binary);
  include(joinPaths(Source, "CMakeLists.txt"));
  AtEnd();
  Scopes.pop_back();
}

/// Text starts after `${`, and is left after the matching `}`.
std::string Interpreter::expandReference(StringRef &Text, unsigned Nesting) {
  std::string Name;
  while (!Text.empty() && !Text.consume_front("}")) {
    if (Nesting < MaxDepth && Text.consume_front("${")) {
      Name += expandReference(Text, Nesting + 1);
    } else {
      Name += Text.front();
      Text = Text.drop_front();
    }
  }
  if (auto Found = MacroArguments.find(Name); Found != MacroArguments.end())
    return Found->second;
  MissedVariable |= !lookup(Name);
  return get(Name);
}

std::string Interpreter::expand(StringRef Text) {
  std::string Result;
  while (!Text.empty() && Result.size() < MaxValueBytes) {
    if (Text.consume_front("${") || Text.consume_front("$CACHE{")) {
      Result += expandReference(Text, 0);
    } else if (Text.consume_front("$ENV{")) {
      bool IsToolkit = isToolkitVariable(Text.split('}').first);
      expandReference(Text, 0);
      Result += IsToolkit ? UsualToolkitRoot : "";
      MissedVariable = true;
    } else if (Text.size() > 1 && Text[0] == '\\') {
      if (Text[1] != '\n')
        Result += Text[1] == 'n' ? '\n' : Text[1] == 't' ? '\t' : Text[1];
      Text = Text.drop_front(2);
    } else {
      Result += Text.front();
      Text = Text.drop_front();
    }
  }
  Budget -= Result.size() / 8;
  if (Result.size() < MaxValueBytes)
    return Result;
  giveUp("an argument grows past " + Twine(MaxValueBytes >> 20) + " MiB");
  return "";
}

std::vector<Interpreter::Operand> Interpreter::operands(const Command &Call) {
  MissedVariable = false;
  std::vector<Operand> Result;
  for (const Argument &Each : Call.Args) {
    if (Each.Kind == TokenKind::Bracket)
      Result.push_back({Each.Text.str(), true});
    else if (Each.Kind == TokenKind::Quoted)
      Result.push_back({expand(Each.Text), true});
    else
      for (std::string &Item : splitList(expand(Each.Text)))
        Result.push_back({std::move(Item), false});
  }
  return Result;
}

List Interpreter::arguments(const Command &Call) {
  List Result;
  for (Operand &Each : operands(Call))
    Result.push_back(std::move(Each.Text));
  return Result;
}

Interpreter::Flow Interpreter::run(const Script &Body, size_t Begin, size_t End) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth) {
    giveUp("calls and blocks nest more than " + Twine(MaxDepth) + " deep");
    Budget = 0;
  }
  for (size_t Index = Begin; Index < End; ++Index) {
    Budget -= CommandCost;
    if (exhausted())
      break;
    const Command &Call = Body.Commands[Index];
    Running = Call.NameSpan;
    Flow Result = Call.opensBlock() ? runBlock(Body, Index) : runCommand(Call);
    if (Result != Flow::Next && !exhausted())
      return Result;
    if (Call.opensBlock())
      Index = Call.End;
  }
  if (exhausted())
    giveUp("the project runs too many commands, or expands too much text");
  return exhausted() ? Flow::Return : Flow::Next;
}

Interpreter::Flow Interpreter::runBlock(const Script &Body, size_t Index) {
  const Command &Opener = Body.Commands[Index];
  if (Opener.Name == "foreach" || Opener.Name == "while")
    return runLoop(Body, Index);
  if (Opener.Name == "block")
    return run(Body, Index + 1, Opener.End);
  if (Opener.Name != "if") {
    List Names = arguments(Opener);
    if (!Names.empty())
      Routines[StringRef(Names[0]).lower()] = {&Body, Index, {Names.begin() + 1, Names.end()}};
    return Flow::Next;
  }
  for (size_t Clause = Index; Clause != Opener.End; Clause = Body.Commands[Clause].Next)
    if (Body.Commands[Clause].Name == "else" || holds(Body.Commands[Clause]))
      return run(Body, Clause + 1, Body.Commands[Clause].Next);
  return Flow::Next;
}

List Interpreter::loopItems(Values Args) const {
  List Items;
  if (Args.size() > 1 && Args[0] == "RANGE") {
    auto Number = [&](size_t Index, int Default) {
      int Value = 0;
      return Index < Args.size() && to_integer(Args[Index], Value, 10) ? Value : Default;
    };
    int64_t Value = Args.size() > 2 ? Number(1, 0) : 0;
    int Stop = Number(Args.size() > 2 ? 2 : 1, -1);
    for (; Value <= Stop && Items.size() <= MaxIterations; Value += Number(3, 1))
      Items.push_back(std::to_string(Value));
    return Items;
  }
  if (Args.empty() || Args[0] != "IN")
    return Args;
  bool Lists = false;
  for (const std::string &Each : Args.drop_front()) {
    if (Each == "LISTS" || Each == "ITEMS" || Each == "ZIP_LISTS")
      Lists = Each != "ITEMS";
    else if (Lists)
      append_range(Items, splitList(get(Each)));
    else
      Items.push_back(Each);
  }
  return Items;
}

Interpreter::Flow Interpreter::runLoop(const Script &Body, size_t Index) {
  const Command &Opener = Body.Commands[Index];
  bool Counted = Opener.Name == "foreach";
  List Args = arguments(Opener);
  List Items = Counted && !Args.empty() ? loopItems(Values(Args).drop_front()) : List();
  for (size_t Round = 0; Counted ? Round < Items.size() : holds(Opener); ++Round) {
    if (Round == MaxIterations && (!Counted || Args[1] == "RANGE")) {
      Running = Opener.NameSpan;
      giveUp("this loop runs more than " + Twine(MaxIterations) + " times", /*IsSerious=*/false);
      break;
    }
    if (Counted)
      set(Args[0], Items[Round]);
    Budget -= CommandCost;
    Flow Result = exhausted() ? Flow::Return : run(Body, Index + 1, Opener.End);
    if (Result == Flow::Return)
      return Result;
    if (Result == Flow::Break)
      break;
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::call(const Routine &Called, Values Args) {
  StringMap<std::string> Bound;
  for (auto [Index, Name] : enumerate(Called.Parameters))
    Bound[Name] = Index < Args.size() ? Args[Index] : "";
  for (auto [Index, Value] : enumerate(Args))
    Bound["ARGV" + std::to_string(Index)] = Value;
  Bound["ARGC"] = std::to_string(Args.size());
  Bound["ARGV"] = joinList(Args);
  Bound["ARGN"] = joinList(Args.drop_front(std::min(Args.size(), Called.Parameters.size())));
  const Command &Definition = Called.Owner->Commands[Called.Index];
  bool IsMacro = Definition.Name == "macro";
  SaveAndRestore Arguments(MacroArguments, IsMacro ? Bound : StringMap<std::string>());
  if (IsMacro)
    return run(*Called.Owner, Called.Index + 1, Definition.End);
  SaveAndRestore Inside(FunctionDepth, FunctionDepth + 1);
  Scopes.emplace_back();
  for (const auto &Each : Bound)
    set(Each.first(), Each.second);
  set("CMAKE_CURRENT_FUNCTION_LIST_DIR",
      sys::path::parent_path(Files.absolutePath(Called.Owner->Source->Path)));
  run(*Called.Owner, Called.Index + 1, Definition.End);
  Scopes.pop_back();
  return Flow::Next;
}

Interpreter::Flow Interpreter::runCommand(const Command &Call) {
  if (Call.Name == "break" || Call.Name == "continue")
    return Call.Name == "break" ? Flow::Break : Flow::Continue;
  if (Call.Name == "return")
    return Flow::Return;
  List Args = arguments(Call);
  if (auto Found = Routines.find(Call.Name); Found != Routines.end())
    return call(Routine(Found->second), Args); // A copy, as the routine may redefine itself.
  if (!compute(Call, Args))
    Unknown(Call, Args);
  return Flow::Next;
}

} // namespace hipshift::cmake
