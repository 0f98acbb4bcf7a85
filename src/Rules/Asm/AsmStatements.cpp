#include "AsmStatements.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace hipshift {

static bool isKeyword(StringRef Word) { return is_contained({"asm", "__asm", "__asm__"}, Word); }

/// Does the macro stand for `asm volatile`, or for `asm volatile(__VA_ARGS__)`?
static bool spellsKeyword(const MacroText::Definition &Defined) {
  const ScannedFile &Scan = *Defined.Scan;
  TokenRange Body = Defined.Defined->Body;
  if (Body.empty() || !isKeyword(Scan.text(Body.First)))
    return false;
  while (!Body.empty() && Scan.isWord(Body.First))
    ++Body.First;
  if (!Defined.Defined->TakesArguments)
    return Body.empty();
  return Body.size() == 3 && Scan.is(Body.First + 1, "__VA_ARGS__") &&
         Defined.Defined->Parameters.size() <= 1;
}

/// Splits at the colons outside brackets. In `:::` the lexer sees `::` and `:`.
static SmallVector<TokenRange, 4> splitAtColons(const ScannedFile &Scan, TokenRange Inside) {
  SmallVector<TokenRange, 4> Sections{Inside};
  for (uint32_t Index = Inside.First; Index < Inside.End; ++Index) {
    if (const uint32_t Partner = Scan.partner(Index); Partner != None && Partner > Index) {
      Index = Partner;
    } else if (Scan.is(Index, ":") || Scan.is(Index, "::")) {
      Sections.back().End = Index;
      Sections.append(Scan.text(Index).size() - 1, {Index, Index});
      Sections.push_back({Index + 1, Inside.End});
    }
  }
  return Sections;
}

/// Reads `[label] "constraint"(expression)`.
static std::optional<AsmOperand> readOperand(const ScannedFile &Scan, TokenRange Tokens) {
  AsmOperand Result;
  if (Scan.is(Tokens.First, "[") && Scan.partner(Tokens.First) == Tokens.First + 2) {
    Result.Label = Scan.text(Tokens.First + 1);
    Tokens.First += 3;
  }
  const uint32_t Open = Scan.is(Tokens.End - 1, ")") ? Scan.partner(Tokens.End - 1) : None;
  if (Tokens.empty() || Open == None || Open <= Tokens.First || Open + 2 >= Tokens.End)
    return std::nullopt;
  Result.Constraint = {Tokens.First, Open};
  Result.Expression = {Open + 1, Tokens.End - 1};
  return Result;
}

/// nvcc does without the comma between two operands.
static SmallVector<TokenRange, 4> splitOperands(const ScannedFile &Scan, TokenRange Section) {
  SmallVector<TokenRange, 4> Operands;
  for (TokenRange Rest : splitAtCommas(Scan, Section, /*KnowsTemplates=*/false)) {
    for (uint32_t Index = Rest.First; Index < Rest.End; ++Index) {
      if (!Scan.is(Index, "(") || Scan.partner(Index) >= Rest.End - 1)
        continue;
      Index = Scan.partner(Index);
      if (Scan.Tokens[Index + 1].Kind == TokenKind::String)
        Operands.push_back({std::exchange(Rest.First, Index + 1), Index + 1});
    }
    Operands.push_back(Rest);
  }
  return Operands;
}

static AsmStatement readStatement(const ScannedFile &Scan, uint32_t Keyword, uint32_t Open) {
  const TokenRange Inside{Open + 1, Scan.partner(Open)};
  const SmallVector<TokenRange, 4> Sections = splitAtColons(Scan, Inside);
  AsmStatement Result{{Keyword, Inside.End + 1}, Sections.front(), {}};
  for (uint32_t Index = Keyword; Index < Inside.End; ++Index)
    Result.Readable &= Scan.Tokens[Index].Directive == Scan.Tokens[Keyword].Directive ||
                       Result.Template.contains(Index);
  for (TokenRange Section : ArrayRef(Sections).drop_front().take_front(2)) {
    if (Section.empty() || !Result.Readable)
      continue;
    for (TokenRange Value : splitOperands(Scan, Section))
      if (std::optional<AsmOperand> Operand = readOperand(Scan, Value))
        Result.Operands.push_back(*Operand);
      else
        Result.Readable = false;
  }
  return Result;
}

std::vector<AsmStatement> findAsmStatements(const ScannedFile &Scan, const MacroText &Macros) {
  std::vector<AsmStatement> Statements;
  uint32_t Unread = 0;
  for (uint32_t Index : Scan.findWords([&](StringRef Word) {
         return isKeyword(Word) || any_of(Macros.definitionsOf(Word), spellsKeyword);
       })) {
    if (Index < Unread)
      continue;
    const Macro *Around = Scan.macroAt(Index);
    if (!Scan.inCode(Index) || (Around && spellsKeyword({&Scan, Around})))
      continue;
    uint32_t Open = Scan.next(Index);
    while (Scan.isWord(Open))
      Open = Scan.next(Open);
    if (!Scan.is(Open, "(") || Scan.partner(Open) == None)
      continue;
    Statements.push_back(readStatement(Scan, Index, Open));
    Unread = Scan.partner(Open);
  }
  return Statements;
}

bool isRepeatable(const ScannedFile &Scan, TokenRange Expression) {
  const Macro *Around = Scan.macroAt(Expression.First);
  for (uint32_t Index = Expression.First; Index < Expression.End; ++Index) {
    const StringRef Text = Scan.text(Index);
    if (Text.ends_with("_cast") && templateClose(Scan, Index + 1) != None) {
      Index = templateClose(Scan, Index + 1) + 1;
      continue;
    }
    const bool Assigns = Text.ends_with("=") && !is_contained({"==", "!=", "<=", ">="}, Text);
    const bool Calls =
        Text == "(" && Index > Expression.First &&
        (Scan.isWord(Index - 1) || Scan.is(Index - 1, ">") || Scan.is(Index - 1, "]"));
    const bool IsParameter =
        Around && (is_contained(Around->Parameters, Text) || Text == "__VA_ARGS__");
    if (Assigns || Calls || IsParameter || Text == "++" || Text == "--")
      return false;
  }
  return true;
}

} // namespace hipshift
