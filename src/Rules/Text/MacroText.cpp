#include "MacroText.h"
#include "Literals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

using Words = MacroText::Words;

// Past these limits text is left unexpanded, and so counts as unknown.
constexpr unsigned DeepestMacro = 6;
constexpr size_t MostWords = 4096;

static Words wordsIn(const ScannedFile &Scan, TokenRange Range) {
  Words Result;
  for (uint32_t Index = Range.First; Index < Range.End; ++Index)
    Result.push_back({Scan.text(Index).str(), Index > Range.First && Scan.Tokens[Index - 1].End <
                                                                         Scan.Tokens[Index].Begin});
  return Result;
}

static std::string stringified(const Words &Argument) {
  std::string Text = "\"";
  for (const MacroText::Word &Token : Argument) {
    if (Token.Spaced && &Token != &Argument.front())
      Text += ' ';
    for (char C : Token.Text)
      (C == '"' || C == '\\' ? Text += '\\' : Text) += C;
  }
  return Text + '"';
}

/// Reads the arguments that open at Text[At], and moves At to their last parenthesis.
static std::optional<MacroText::Arguments> takeArguments(const Macro &Called, const Words &Text,
                                                         size_t &At) {
  if (At >= Text.size() || Text[At].Text != "(" || Called.Parameters.empty())
    return std::nullopt;
  MacroText::Arguments Given{{Called.Parameters.front(), {}}};
  size_t Number = 0;
  int Depth = 0;
  for (size_t Next = At + 1; Next < Text.size(); ++Next) {
    const std::string &Own = Text[Next].Text;
    Depth += (Own == "(") - (Own == ")");
    if (Depth < 0) {
      At = Next;
      return Given;
    }
    if (Depth == 0 && Own == "," && Number + 1 < Called.Parameters.size())
      Given.try_emplace(Called.Parameters[++Number]);
    else
      Given[Called.Parameters[Number]].push_back(Text[Next]);
  }
  return std::nullopt;
}

MacroText::MacroText(const Project &Code) : Code(Code) {
  for (const Source &In : Code.Sources)
    for (const Macro &Defined : In.Scan.Macros)
      if (In.regionAt(In.Scan.Tokens[Defined.Name].Begin) != Region::NvidiaOnly)
        Definitions[In.Scan.text(Defined.Name)].push_back({&In.Scan, &Defined});
}

ArrayRef<MacroText::Definition> MacroText::definitionsOf(StringRef Name) const {
  const auto Found = Definitions.find(Name);
  if (Found == Definitions.end())
    return {};
  return Found->second;
}

Words MacroText::bodyOf(Definition Defined) {
  return wordsIn(*Defined.Scan, Defined.Defined->Body);
}

std::optional<MacroText::Definition> MacroText::onlyDefinitionOf(StringRef Name) const {
  const ArrayRef<Definition> All = definitionsOf(Name);
  const auto TextOf = [](Definition Defined) {
    return stringified(wordsIn(*Defined.Scan, {Defined.Defined->Name, Defined.Defined->Body.End}));
  };
  if (All.empty() || any_of(All.drop_front(), [&](Definition Defined) {
        return TextOf(Defined) != TextOf(All.front());
      }))
    return std::nullopt;
  return All.front();
}

Words MacroText::substitute(const Words &Body, const Arguments &Given, unsigned Depth) const {
  Words Result;
  for (size_t At = 0; At < Body.size(); ++At) {
    if (Body[At].Text == "##")
      continue;
    const bool Quoted =
        Body[At].Text == "#" && At + 1 < Body.size() && Given.contains(Body[At + 1].Text);
    const bool Pasted = At > 0 && Body[At - 1].Text == "##" && !Result.empty();
    Words Own{Body[At]};
    if (Quoted)
      Own.front().Text = stringified(Given.at(Body[++At].Text));
    else if (const auto Found = Given.find(Body[At].Text); Found != Given.end())
      Own = Pasted || (At + 1 < Body.size() && Body[At + 1].Text == "##")
                ? Found->second
                : expand(Found->second, Depth + 1);
    if (Own.empty())
      continue;
    Own.front().Spaced = Body[At].Spaced;
    if (Pasted)
      Result.back().Text += Own.front().Text;
    Result.insert(Result.end(), Own.begin() + Pasted, Own.end());
  }
  return Result;
}

Words MacroText::expand(const Words &Text, unsigned Depth) const {
  if (Depth > DeepestMacro)
    return Text;
  Words Result;
  for (size_t At = 0; At < Text.size(); ++At) {
    const std::optional<Definition> Used =
        Result.size() < MostWords ? onlyDefinitionOf(Text[At].Text) : std::nullopt;
    size_t Last = At + (Used && Used->Defined->TakesArguments);
    const std::optional<Arguments> Given =
        Last > At ? takeArguments(*Used->Defined, Text, Last) : Arguments();
    if (!Used || !Given) {
      Result.push_back(Text[At]);
      continue;
    }
    Words Own =
        expand(substitute(wordsIn(*Used->Scan, Used->Defined->Body), *Given, Depth), Depth + 1);
    if (!Own.empty())
      Own.front().Spaced = Text[At].Spaced;
    append_range(Result, Own);
    At = Last;
  }
  return Result;
}

MacroText::Result MacroText::stringOf(const ScannedFile &Scan, TokenRange Range,
                                      const Arguments &Given) const {
  Result Found;
  for (const Word &Token : expand(substitute(wordsIn(Scan, Range), Given, 0), 0)) {
    const std::optional<std::string> Text = valueOfLiteral(Token.Text);
    Found.Text += Text.value_or("");
    Found.Complete &= Text.has_value();
  }
  return Found;
}

/// A use in another macro's body is as many uses as that macro has.
bool MacroText::addUses(Definition Used, const ScannedFile &Scan, uint32_t Name, unsigned Depth,
                        std::vector<Arguments> &Uses) const {
  const uint32_t Close = Scan.is(Name + 1, "(") ? Scan.partner(Name + 1) : None;
  if (Close == None)
    return false;
  const TokenRange Call{Name + 1, Close + 1};
  const Macro *Around = Scan.macroAt(Name);
  std::optional<std::vector<Arguments>> Outer = std::vector<Arguments>(1);
  if (Around && containsAny(Scan, Call, Around->Parameters))
    Outer = usesOf({&Scan, Around}, Depth + 1);
  for (const Arguments &Passed : Outer.value_or(std::vector<Arguments>())) {
    size_t At = 0;
    std::optional<Arguments> Given =
        takeArguments(*Used.Defined, substitute(wordsIn(Scan, Call), Passed, 0), At);
    if (!Given || Uses.size() > MostWords)
      return false;
    Uses.push_back(std::move(*Given));
  }
  return Outer.has_value();
}

std::optional<std::vector<MacroText::Arguments>> MacroText::usesOf(Definition Used,
                                                                   unsigned Depth) const {
  if (Depth > DeepestMacro)
    return std::nullopt;
  const StringRef Name = Used.Scan->text(Used.Defined->Name);
  std::vector<Arguments> Uses;
  for (const Source &In : Code.Sources)
    for (uint32_t Index : In.Scan.find(Name))
      if (In.Scan.inCode(Index) && !addUses(Used, In.Scan, Index, Depth, Uses))
        return std::nullopt;
  return Uses;
}

} // namespace hipshift
