#include "HiddenScopes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace hipshift {

/// For a macro of an installed library, whose body is out of sight.
static int stepByName(StringRef Word) {
  if (!Word.contains("NAMESPACE"))
    return 0;
  return Word.contains("BEGIN") || Word.contains("OPEN")  ? 1
         : Word.contains("END") || Word.contains("CLOSE") ? -1
                                                          : 0;
}

/// A bracket whose partner is elsewhere. An opening one counts only if it is a namespace's, since
/// the arms of an `#if` may each open the same function.
static int stepOfBracket(const ScannedFile &Scan, uint32_t Index) {
  if (Scan.Tokens[Index].Kind != TokenKind::Punctuation || Scan.partner(Index) != None)
    return 0;
  if (!Scan.is(Index, "{"))
    return Scan.is(Index, "}") ? -1 : 0;
  uint32_t Before = Index - 1;
  while (!Scan.is(Before, "namespace") &&
         (Scan.isWord(Before) || Scan.is(Before, "::") || Scan.is(Before, "##")))
    --Before;
  return Scan.is(Before, "namespace") ? 1 : 0;
}

HiddenScopes::HiddenScopes(const Project &Code) : Code(Code) {
  for (const Source &In : Code.Sources)
    for (const Macro &Defined : In.Scan.Macros)
      Bodies[In.Scan.text(Defined.Name)].emplace_back(&In.Scan, Defined.Body);
}

int HiddenScopes::stepOfBody(const ScannedFile &Scan, TokenRange Body) {
  int Sum = 0;
  for (uint32_t Index = Body.First; Index < Body.End; ++Index)
    Sum += Scan.isWord(Index) ? stepOfWord(Scan.text(Index)) : stepOfBracket(Scan, Index);
  return Sum;
}

int HiddenScopes::stepOfWord(StringRef Word) {
  const auto Defined = Bodies.find(Word);
  if (Defined == Bodies.end())
    return stepByName(Word);
  // The entry also stops a macro that names itself.
  if (const auto [Known, IsNew] = ByWord.try_emplace(Word, 0); !IsNew)
    return Known->second;
  int Widest = 0;
  for (const auto &[Scan, Body] : Defined->second)
    if (const int Step = stepOfBody(*Scan, Body); std::abs(Step) > std::abs(Widest))
      Widest = Step;
  return ByWord[Word] = Widest;
}

const HiddenScopes::Steps &HiddenScopes::stepsOf(const Source &In) {
  const auto [Known, IsNew] = ByFile.try_emplace(In.id());
  if (!IsNew)
    return Known->second;
  const ScannedFile &Scan = In.Scan;
  Steps Found;
  for (uint32_t Index : Scan.findWords([&](StringRef Word) { return stepOfWord(Word) != 0; }))
    if (Scan.Tokens[Index].Directive == None)
      Found[Index] = stepOfWord(Scan.text(Index));
  // In a file with scopes of its own, what stays open is only a bracket that two arms both have.
  const bool IsFragment = Scan.Scopes.empty();
  for (uint32_t Index : seq(Scan.size()))
    if (const int Step = stepOfBracket(Scan, Index);
        (Step < 0 || (Step > 0 && IsFragment)) && Scan.Tokens[Index].Directive == None)
      Found[Index] = Step;
  for (auto [Line, Own] : zip(Scan.Includes, In.Included))
    if (Own != NoFile && Code[Own].Scan.Scopes.empty())
      if (const int Sum = sum_of(make_second_range(stepsOf(Code[Own]))))
        Found[Scan.Directives[Line.Directive].Tokens.First] = Sum;
  return Known->second = std::move(Found);
}

bool HiddenScopes::surround(const Source &In, uint32_t Token) {
  int Depth = 0;
  for (const auto [Index, Step] : stepsOf(In))
    if (Index < Token)
      Depth = std::max(0, Depth + Step);
  return Depth > 0;
}

} // namespace hipshift
