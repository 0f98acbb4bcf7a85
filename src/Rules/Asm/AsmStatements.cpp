#include "AsmStatements.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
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

/// Reads the text between a statement's parentheses, which is in several stretches.
static AsmStatement readStretches(const ScannedFile &Scan, TokenRange Tokens,
                                  ArrayRef<TokenRange> Stretches) {
  AsmStatement Result{Tokens, {}, {}};
  const auto IsLiteral = [&](uint32_t At) { return Scan.Tokens[At].Kind == TokenKind::String; };
  const auto IsInDirective = [&](uint32_t At) { return Scan.Tokens[At].Directive != None; };
  const auto Read = [&](size_t Section, TokenRange Part) {
    if (Section == 0) {
      const TokenRange Earlier = std::exchange(Result.Template, Part);
      Result.TemplateStart.push_back(Earlier);
      Result.Readable &= all_of(seq(Earlier.First, Earlier.End), IsLiteral);
      return;
    }
    for (const TokenRange Value : splitOperands(Scan, Part))
      if (const std::optional<AsmOperand> Operand = readOperand(Scan, Value))
        Result.Operands.push_back(*Operand);
      else
        Result.Readable &= Value.empty();
  };
  size_t Colons = 0;
  for (const TokenRange Stretch : Stretches) {
    Result.Readable &= none_of(seq(Stretch.First, Stretch.End), IsInDirective);
    const SmallVector<TokenRange, 4> Parts = splitAtColons(Scan, Stretch);
    for (const auto [Number, Part] : enumerate(Parts))
      if (!Part.empty() && Colons + Number < 3)
        Read(Colons + Number, Part);
    Colons += Parts.size() - 1;
  }
  Result.Readable &= !Result.Template.empty();
  return Result;
}

std::optional<AsmArms> splitAtArms(const ScannedFile &Scan, const AsmStatement &Found) {
  const TokenRange Inside{Found.Template.First, Found.Tokens.End - 1};
  const auto TokensOf = [&](uint32_t Line) { return Scan.Directives[Line].Tokens; };
  const auto First = find_if(Scan.Arms, [&](const Arm &Candidate) {
    return Inside.contains(TokensOf(Candidate.Directive).First);
  });
  if (First == Scan.Arms.end() || Scan.Directives[First->Directive].Kind != DirectiveKind::If)
    return std::nullopt;
  SmallVector<const Arm *> Chain{&*First};
  while (Chain.back()->Next != None)
    Chain.push_back(&Scan.Arms[Chain.back()->Next]);
  const Arm &Last = *Chain.back();
  if (Last.Closer == None || TokensOf(Last.Closer).End > Inside.End)
    return std::nullopt;

  const TokenRange Head{Inside.First, TokensOf(First->Directive).First};
  const TokenRange Tail{TokensOf(Last.Closer).End, Inside.End};
  AsmArms Arms{{}, &Scan.Directives[Last.Closer]};
  for (const Arm *Own : Chain) {
    const TokenRange Body{TokensOf(Own->Directive).End, TokensOf(Own->Closer).First};
    Arms.All.push_back(
        {&Scan.Directives[Own->Directive], readStretches(Scan, Found.Tokens, {Head, Body, Tail})});
  }
  if (Scan.Directives[Last.Directive].Kind != DirectiveKind::Else)
    Arms.All.push_back({nullptr, readStretches(Scan, Found.Tokens, {Head, Tail})});
  if (any_of(Arms.All, [](const AsmArm &Own) { return !Own.Statement.Readable; }))
    return std::nullopt;
  return Arms;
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
