#include "Values.h"
#include "Build/Make/Evaluate/Tree.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::make {

static StringRef leadingName(StringRef Text) {
  return Text.take_while([](char Next) { return isAlnum(Next) || Next == '_'; });
}

std::optional<VariableUse> leadingVariable(StringRef Text, Reader By) {
  if (By == Reader::Shell && !Text.starts_with("${")) {
    StringRef Name = Text.starts_with("$") ? leadingName(Text.substr(1)) : "";
    return Name.empty() ? std::nullopt
                        : std::optional(VariableUse{Text.take_front(Name.size() + 1), Name, {}});
  }
  std::optional<Reference> Found = leadingReference(Text);
  if (!Found || !Found->isVariable() || Found->Text.size() == 2)
    return std::nullopt;
  if (By == Reader::Make)
    return Found->Arguments.size() == 1 ? std::optional(VariableUse{Found->Text, Found->name(), {}})
                                        : std::nullopt;
  StringRef Body = Found->Text.drop_front(2).drop_back();
  StringRef Name = leadingName(Body);
  StringRef Default = Body.substr(Name.size());
  if (!Default.empty() && !Default.consume_front(":-") && !Default.consume_front(":=") &&
      !Default.consume_front("-"))
    return std::nullopt;
  return VariableUse{Found->Text, Name, Default};
}

std::vector<std::string> PossibleValues::of(StringRef Text) const {
  constexpr size_t MostValues = 32;
  std::vector<std::string> Values(1);
  while (!Text.empty()) {
    std::optional<VariableUse> Use = leadingVariable(Text, By);
    StringRef Taken = Use ? Use->Text : Text.take_front(Text.find('$', 1));
    Text = Text.drop_front(Taken.size());
    std::set<std::string> Parts{(Use ? Use->Default : Taken).str()};
    if (Use && isToolkitRoot(Use->Name))
      Parts = {UsualToolkitRoot.str()};
    else if (auto Found = Use ? Table.find(Use->Name) : Table.end(); Found != Table.end())
      Parts = {Found->second.begin(),
               std::next(Found->second.begin(), std::min(Found->second.size(), MostValues))};
    else if (Use && Use->Name == "NVCC")
      Parts = {"nvcc"};
    for (const std::string &Start : std::exchange(Values, {}))
      for (const std::string &Part : Parts)
        if (Values.size() < MostValues)
          Values.push_back(Start + Part);
  }
  return Values;
}

bool PossibleValues::mayRun(const Word &Name, function_ref<bool(Program)> Wanted) const {
  return any_of(of(StringRef(Name.Text).ltrim("@+-")), [&](const std::string &Value) {
    // As in `which nvcc`, in backquotes.
    std::vector<StringRef> Inner = substitutedCommands(Value);
    if (Inner.size() == 1 && Inner[0].size() + 3 >= Value.size() && Inner[0].starts_with("which "))
      return Wanted(programNamed(Inner[0].rsplit(' ').second));
    std::vector<Command> Commands = splitCommands(Value, Reader::Shell);
    if (Commands.empty())
      return false;
    ArrayRef<Word> Words = Commands.back().Words;
    size_t Index = make::programIndex(Words);
    return Index < Words.size() && Wanted(programNamed(Words[Index].Text));
  });
}

bool PossibleValues::mayCompile(const Word &Name) const {
  return mayRun(Name, [](Program Kind) {
    return takesNvccFlags(Kind) || Kind == Program::Host || Kind == Program::Hipcc;
  });
}

size_t PossibleValues::programIndex(ArrayRef<Word> Words) const {
  size_t First = make::programIndex(Words);
  for (size_t Index = First; Index < Words.size(); ++Index) {
    if (mayCompile(Words[Index]))
      return Index;
    if (!StringRef(Words[Index].Text).ltrim("@+").starts_with("$"))
      break;
  }
  return First;
}

Destination PossibleValues::destinationOf(ArrayRef<Word> Words, Destination Outer) const {
  size_t Index = programIndex(Words);
  if (Index == Words.size() || Outer.Searched || !mayCompile(Words[Index]))
    return Outer;
  return {mayRun(Words[Index], takesNvccFlags),
          mayRun(Words[Index], [](Program Kind) { return !takesNvccFlags(Kind); }), Outer.Runs};
}

bool PossibleValues::isToolkitRoot(StringRef Name) const {
  auto Found = Table.find(Name);
  if (Found == Table.end())
    return isToolkitVariable(Name) && Name != "CUDA";
  // Such a name may also be that of a switch, or of the project's own folder of CUDA sources.
  return isToolkitVariable(Name) && none_of(Found->second, [](StringRef Value) {
           return Value.starts_with(ProjectRoot) || (!Value.empty() && !Value.starts_with("/"));
         });
}

std::optional<std::string> PossibleValues::toolkitPartOf(StringRef Path) const {
  std::optional<std::string> Agreed;
  for (StringRef Value : of(Path)) {
    if (Value.empty())
      continue;
    std::optional<std::string> Part = Value.contains(' ') ? std::nullopt : toolkitPart(Value);
    if (!Part || (Agreed && *Part != *Agreed && rocmPart(*Part) != rocmPart(*Agreed)))
      return std::nullopt;
    Agreed = std::move(Part);
  }
  return Agreed;
}

} // namespace hipshift::make
