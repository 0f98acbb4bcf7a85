#include "Variables.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr unsigned MaxDepth = 64;
constexpr int64_t CostOfReference = 64;
constexpr size_t MaxValueSize = size_t{1} << 20;

using Strings = std::vector<std::string>;

/// Maps each word, and leaves out those that become empty.
std::string mapWords(StringRef Text, function_ref<std::string(StringRef)> Map) {
  std::string Result;
  for (StringRef Word : splitWords(Text))
    if (std::string New = Map(Word); !New.empty() && Result.size() < MaxValueSize)
      Result += (Result.empty() ? "" : " ") + New;
  return Result;
}

std::string substitutePattern(StringRef From, StringRef To, StringRef Text) {
  return mapWords(Text, [&](StringRef Word) {
    std::optional<StringRef> Stem = matchStem(From, Word);
    return Stem ? withStem(To, *Stem) : Word.str();
  });
}

std::string substitute(StringRef From, StringRef To, StringRef Text) {
  std::string Result;
  for (size_t At;
       !From.empty() && Result.size() < MaxValueSize && (At = Text.find(From)) != StringRef::npos;
       Text = Text.substr(At + From.size()))
    Result += (Text.take_front(At) + To).str();
  return Result + Text.str();
}

/// The words from First to Last, counted from 1.
std::string wordRange(StringRef First, StringRef Last, StringRef Text) {
  WordList Words = splitWords(Text);
  size_t From = 0, To = 0;
  if (!to_integer(First.trim(), From) || !to_integer(Last.trim(), To) || From == 0 ||
      From > std::min(To, Words.size()))
    return "";
  return join(ArrayRef(Words).take_front(To).drop_front(From - 1), " ");
}

std::optional<std::string> callOnNames(StringRef Function, StringRef Text) {
  if (!is_contained({"dir", "notdir", "basename", "suffix"}, Function))
    return std::nullopt;
  return mapWords(Text, [&](StringRef Word) {
    size_t Name = Word.rfind('/') + 1;
    size_t Dot = Word.substr(Name).contains('.') ? Word.rfind('.') : Word.size();
    if (Function == "dir")
      return Name == 0 ? std::string("./") : Word.take_front(Name).str();
    if (Function == "basename")
      return Word.take_front(Dot).str();
    return Word.substr(Function == "notdir" ? Name : Dot).str();
  });
}

/// The functions whose result depends on their arguments alone. Given has at least three.
std::string callOnText(StringRef Function, ArrayRef<std::string> Given) {
  StringRef First = Given[0];
  WordList Words = splitWords(First);
  if (Function == "subst")
    return substitute(First, Given[1], Given[2]);
  if (Function == "patsubst")
    return substitutePattern(First.trim(), StringRef(Given[1]).trim(), Given[2]);
  if (Function == "findstring")
    return StringRef(Given[1]).contains(First) ? First.str() : "";
  if (Function == "filter" || Function == "filter-out")
    return mapWords(Given[1], [&](StringRef Word) {
      bool Listed = any_of(Words, [&](StringRef Pattern) { return matchStem(Pattern, Word); });
      return Listed == (Function == "filter") ? Word.str() : "";
    });
  if (Function == "addprefix" || Function == "addsuffix")
    return mapWords(Given[1], [&](StringRef Word) {
      return (Function == "addprefix" ? First + Word : Word + First).str();
    });
  if (Function == "word" || Function == "wordlist")
    return Function == "word" ? wordRange(First, First, Given[1])
                              : wordRange(First, Given[1], Given[2]);
  if (Function == "words")
    return std::to_string(Words.size());
  if (Function == "firstword" || Function == "lastword")
    return Words.empty() ? "" : (Function == "firstword" ? Words.front() : Words.back()).str();
  if (Function == "sort") {
    llvm::sort(Words);
    Words.erase(llvm::unique(Words), Words.end());
  }
  if (Function == "sort" || Function == "strip")
    return join(Words, " ");
  return callOnNames(Function, First).value_or("");
}

} // namespace

WordList splitWords(StringRef Text) {
  WordList Words;
  SplitString(Text, Words);
  return Words;
}

std::optional<StringRef> matchStem(StringRef Pattern, StringRef Word) {
  auto [Prefix, Suffix] = Pattern.split('%');
  if (!Word.consume_front(Prefix) || !Word.consume_back(Suffix))
    return std::nullopt;
  return Pattern.contains('%') || Word.empty() ? std::optional(Word) : std::nullopt;
}

std::string withStem(StringRef Pattern, StringRef Stem) {
  auto [Prefix, Suffix] = Pattern.split('%');
  return Pattern.contains('%') ? (Prefix + Stem + Suffix).str() : Pattern.str();
}

Variables::Variables(const Tree &Project, StringRef Folder) : Project(Project), Folder(Folder) {
  std::string Here = Tree::absolute(Folder, "");
  const std::pair<StringRef, StringRef> Defaults[] = {
      {"AR", "ar"},
      {"ARFLAGS", "rv"},
      {"CC", "cc"},
      {"CXX", "g++"},
      {"MAKE", "make"},
      {"CURDIR", Here},
      {"PWD", Here},
      {"COMPILE.c", "$(CC) $(CFLAGS) $(CPPFLAGS) -c"},
      {"COMPILE.cc", "$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c"},
      {"COMPILE.cpp", "$(COMPILE.cc)"},
      {"LINK.c", "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS)"},
      {"LINK.cc", "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS)"},
      {"LINK.cpp", "$(LINK.cc)"},
      {"LINK.o", "$(CC) $(LDFLAGS)"},
      {"OUTPUT_OPTION", "-o $@"}};
  for (auto [Name, Value] : Defaults)
    Table[Name.str()] = {Value.str(), true, Origin::Default};
}

std::string Variables::expand(StringRef Text) {
  std::string Result;
  while (!Text.empty() && Result.size() < MaxValueSize) {
    StringRef Plain = Text.take_front(Text.find_first_of("$\\"));
    Result += Plain;
    Text = Text.drop_front(Plain.size());
    if (Text.consume_front("$$")) {
      Result += '$';
    } else if (Text.consume_front("\\\n") || Text.consume_front("\\\r\n")) {
      Result += ' ';
    } else if (std::optional<Reference> Ref = leadingReference(Text)) {
      Result += expand(*Ref);
      Text = Text.drop_front(Ref->Text.size());
    } else {
      Result += Text.take_front();
      Text = Text.substr(1);
    }
  }
  Budget -= static_cast<int64_t>(Result.size());
  return bounded(std::move(Result));
}

std::string Variables::bounded(std::string Value) const {
  if (Value.size() < MaxValueSize)
    return Value;
  if (OnLimit)
    OnLimit("a value grows past " + Twine(MaxValueSize >> 20) + " MiB", true);
  return "";
}

std::string Variables::runShell(StringRef Script) const {
  if (OnShell)
    OnShell(Script);
  return Project.answer(Folder, Script);
}

std::string Variables::expand(const Reference &Ref) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  Budget -= CostOfReference;
  if (OnLimit && Budget < 0)
    OnLimit("the Makefile expands too much text", true);
  else if (OnLimit && Depth > MaxDepth)
    OnLimit("references nest more than " + Twine(MaxDepth) + " deep", false);
  if (Depth > MaxDepth || Budget < 0)
    return "";
  if (std::optional<std::string> Result = callControl(Ref))
    return *Result;
  Strings Arguments;
  for (StringRef Argument : Ref.Arguments)
    Arguments.push_back(expand(Argument));
  if (!Ref.isVariable())
    return call(Ref.Function, Arguments);
  std::string Value = valueOf(Arguments[0]);
  if (Arguments.size() == 1)
    return Value;
  std::string Any = StringRef(Arguments[1]).contains('%') ? "" : "%";
  return substitutePattern(Any + Arguments[1], Any + Arguments[2], Value);
}

std::string Variables::valueOf(StringRef Name) {
  if (auto Found = Table.find(Name); Found != Table.end()) {
    Variable Copy = Found->second; // Expanding it may assign to it.
    if (!Copy.Recursive)
      return Copy.Value;
    if (!Expanding.insert(Name.str()).second) // Make stops at a variable that needs itself.
      return "";
    std::string Value = expand(Copy.Value);
    Expanding.erase(Name.str());
    return Value;
  }
  if (Name.size() == 2 && StringRef("@<^*").contains(Name[0]) && StringRef("DF").contains(Name[1]))
    return *callOnNames(Name[1] == 'D' ? "dir" : "notdir", valueOf(Name.take_front()));
  // What a build does not set, its users' environment does. A bare CUDA is as often a switch.
  if (Project.hasToolkit() && Name == "NVCC")
    return "nvcc";
  return Project.hasToolkit() && isToolkitVariable(Name) && Name != "CUDA" ? UsualToolkitRoot.str()
                                                                           : "";
}

std::optional<std::string> Variables::callControl(const Reference &Ref) {
  ArrayRef<StringRef> Given = Ref.Arguments;
  std::string Result;
  if (Ref.Function == "if") {
    size_t Arm = StringRef(expand(Given[0])).trim().empty() ? 2 : 1;
    return Arm < Given.size() ? expand(Given[Arm]) : "";
  }
  if (Ref.Function == "and" || Ref.Function == "or") {
    for (StringRef Argument : Given) {
      Result = StringRef(expand(Argument)).trim().str();
      if (Result.empty() == (Ref.Function == "and"))
        break;
    }
    return Result;
  }
  if (Ref.Function != "foreach" || Given.size() != 3)
    return std::nullopt;
  std::string Name = expand(trimBlanks(Given[0]));
  return mapWords(expand(Given[1]), [&](StringRef Word) {
    Scope Loop(*this);
    Loop.bind(Name, Word);
    return Budget < 0 ? "" : expand(Given[2]);
  });
}

std::optional<std::string> Variables::describeVariable(StringRef Function, StringRef Name) const {
  if (!is_contained({"origin", "flavor", "value"}, Function))
    return std::nullopt;
  auto Found = Table.find(Name);
  if (Found == Table.end())
    return Function == "value" ? "" : "undefined";
  const Variable &Own = Found->second;
  if (Function == "origin")
    return std::array{"default", "environment", "file", "command line", "override"}[int(Own.From)];
  return Function == "value" ? Own.Value : Own.Recursive ? "recursive" : "simple";
}

std::string Variables::call(StringRef Function, ArrayRef<std::string> Arguments) {
  StringRef First = StringRef(Arguments[0]).trim();
  if (Function == "call") {
    constexpr size_t UsualMostArguments = 9; // Those of an outer call must not show through.
    Scope Parameters(*this);
    for (size_t Index = 1; Index < std::max(Arguments.size(), UsualMostArguments); ++Index)
      Parameters.bind(std::to_string(Index), Index < Arguments.size() ? Arguments[Index] : "");
    auto Found = Table.find(First); // A function may call itself.
    return Found == Table.end() ? "" : expand(std::string(Found->second.Value));
  }
  if (Function == "eval" && OnEval)
    OnEval(Arguments[0]);
  if (Function == "error" && OnError)
    OnError();
  if (Function == "shell")
    return runShell(First);
  if (Function == "wildcard")
    return mapWords(First, [&](StringRef Word) { return join(Project.glob(Folder, Word), " "); });
  if (Function == "abspath" || Function == "realpath")
    return mapWords(First, [&](StringRef Word) {
      bool Known = Function == "abspath" || Project.exists(Tree::resolve(Folder, Word));
      return Known ? Tree::absolute(Folder, Word) : "";
    });
  if (std::optional<std::string> Result = describeVariable(Function, First))
    return *Result;
  Strings Padded(Arguments.begin(), Arguments.end());
  Padded.resize(3);
  return callOnText(Function, Padded);
}

void Variables::assign(StringRef Name, StringRef Operator, StringRef Value, Origin From) {
  auto Found = Table.find(Name);
  bool Defined = Found != Table.end();
  if (Defined && (Operator == "?=" || Found->second.From > From))
    return;
  Variable New{{}, Operator != "!=" && !Operator.starts_with(":"), From};
  if (Operator == "+=" && Defined) {
    New.Recursive = Found->second.Recursive;
    New.Value = Found->second.Value + " ";
  }
  std::string Added = New.Recursive ? Value.str() : expand(Value);
  New.Value += Operator == "!=" ? runShell(Added) : Added;
  New.Value = bounded(std::move(New.Value));
  // Builds cut the toolkit's folder out of nvcc's path with any text tool.
  if (Project.hasToolkit() && isToolkitVariable(Name) && Value.contains("shell") &&
      Value.contains_insensitive("nvcc"))
    New.Value = UsualToolkitRoot;
  Table[Name.str()] = std::move(New);
}

void Variables::Scope::save(StringRef Name) {
  auto Found = Owner.Table.find(Name);
  Saved.emplace_back(Name,
                     Found == Owner.Table.end() ? std::nullopt : std::optional(Found->second));
}

void Variables::Scope::bind(StringRef Name, StringRef Value) {
  save(Name);
  Owner.Table[Name.str()] = {Value.str(), false, Origin::Override};
}

Variables::Scope::~Scope() {
  for (auto &[Name, Old] : reverse(Saved)) {
    if (Old)
      Owner.Table[Name] = std::move(*Old);
    else
      Owner.Table.erase(Name);
  }
}

} // namespace hipshift::make
