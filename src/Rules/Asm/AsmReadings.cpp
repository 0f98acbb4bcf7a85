#include "AsmReadings.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {
namespace {

/// Past this many combinations of arms or of definitions, the text counts as unknown.
constexpr size_t MostCombinations = 64;

using Stretches = std::vector<TokenRange>;

bool isNumber(const MacroText::Words &Argument) {
  return !Argument.empty() && all_of(Argument, [](const MacroText::Word &Token) {
    const StringRef Text = Token.Text;
    uint64_t Value = 0;
    return !Text.getAsInteger(0, Value) || Text.find_first_not_of("()+-*") == StringRef::npos;
  });
}

class Reader {
public:
  Reader(const ScannedFile &Scan, const AsmStatement &Found, const MacroText &Macros)
      : Scan(Scan), Found(Found), Macros(Macros), Around(Scan.macroAt(Found.Tokens.First)) {}

  Readings run() {
    Result.Complete = Found.Readable;
    std::vector<MacroText::Arguments> Uses = uses();
    const std::vector<uint32_t> Numeric = numericParameters(Uses);
    for (const AsmOperand &Operand : Found.Operands)
      Result.Places.push_back(Scan.span(Operand.Expression));
    for (auto [Number, Index] : enumerate(Numeric)) {
      Result.Places.push_back(Scan.span(Index));
      for (MacroText::Arguments &Use : Uses)
        Use[Scan.text(Index)] = {{"%" + utostr(Found.Operands.size() + Number)}};
    }
    const std::vector<Stretches> Templates = throughArms(Found.Template);
    const Stretches Parts = keyParts(Numeric);
    StringSet<> Keys;
    for (const MacroText::Arguments &Use : Uses)
      for (const MacroText::Arguments &Given : withDefinitions(Use))
        for (const Stretches &Template : Templates)
          if (Reading Next = read(Template, Parts, Numeric, Given); Keys.insert(Next.Key).second)
            Result.All.push_back(std::move(Next));
    for (TokenRange Part : Parts)
      Result.KeyParts.push_back(Scan.span(Part));
    return std::move(Result);
  }

private:
  std::vector<MacroText::Arguments> uses() {
    const auto UsesParameters = [&](TokenRange Range) {
      return Around && containsAny(Scan, Range, Around->Parameters);
    };
    if (UsesParameters(Found.Template) || any_of(Found.Operands, [&](const AsmOperand &Operand) {
          return UsesParameters(Operand.Constraint);
        })) {
      if (auto Uses = Macros.usesOf({&Scan, Around}); Uses && !Uses->empty())
        return std::move(*Uses);
      Result.Complete = false;
    }
    return std::vector<MacroText::Arguments>(1);
  }

  /// The stringified parameters that are integers in every use, as `#bits` may be. Each becomes a
  /// constant operand, so that one translation serves them all.
  std::vector<uint32_t> numericParameters(ArrayRef<MacroText::Arguments> Uses) const {
    std::vector<uint32_t> Parameters;
    for (uint32_t Index = Found.Template.First + 1; Index < Found.Template.End; ++Index) {
      const auto Numeric = [&](const MacroText::Arguments &Use) {
        return isNumber(Use.lookup(Scan.text(Index)));
      };
      // After a letter or a dot it is part of a name, as in `"add.u" #bits`.
      const StringRef Before = Scan.text(Index - 2).drop_back();
      const bool InName =
          !Before.empty() && (isAlnum(Before.back()) || StringRef("._%").contains(Before.back()));
      if (Scan.is(Index - 1, "#") && !InName && all_of(Uses, Numeric))
        Parameters.push_back(Index);
    }
    return Parameters;
  }

  /// Use, once for each choice among the definitions of the plain macros that the statement's
  /// template and constraints name.
  std::vector<MacroText::Arguments> withDefinitions(const MacroText::Arguments &Use) const {
    std::vector<MacroText::Arguments> Choices{Use};
    auto Tokens = to_vector(seq(Found.Template.First, Found.Template.End));
    for (const AsmOperand &Operand : Found.Operands)
      append_range(Tokens, seq(Operand.Constraint.First, Operand.Constraint.End));
    for (uint32_t Index : Tokens) {
      const StringRef Name = Scan.text(Index);
      const ArrayRef<MacroText::Definition> All = Macros.definitionsOf(Name);
      if (All.size() < 2 || !Scan.inCode(Index) || Choices.front().contains(Name) ||
          All.size() * Choices.size() > MostCombinations ||
          any_of(All, [](MacroText::Definition One) { return One.Defined->TakesArguments; }))
        continue;
      for (const MacroText::Arguments &Earlier : std::exchange(Choices, {}))
        for (const MacroText::Definition Defined : All)
          Choices.emplace_back(Earlier)[Name] = MacroText::bodyOf(Defined);
    }
    return Choices;
  }

  /// The tokens that Range leaves, for each way through the conditional directives in it.
  std::vector<Stretches> throughArms(TokenRange Range) {
    uint32_t Opening = Range.First;
    while (Opening < Range.End && (Around || Scan.Tokens[Opening].Directive == None))
      ++Opening;
    if (Opening == Range.End)
      return {{Range}};
    Result.HasDirectives = true;
    const auto *First = find_if(ArrayRef(Scan.Arms), [&](const Arm &Candidate) {
      return Candidate.Directive == Scan.Tokens[Opening].Directive;
    });
    if (Scan.Directives[Scan.Tokens[Opening].Directive].Kind != DirectiveKind::If)
      return unknown({Range.First, Opening});

    std::vector<Stretches> Inner;
    const Arm *Last = nullptr;
    for (uint32_t Index = First->First; Index != None; Index = Last->Next) {
      Last = &Scan.Arms[Index];
      if (Last->Closer == None || Scan.Directives[Last->Closer].Tokens.End > Range.End)
        return unknown({Range.First, Opening});
      append_range(Inner, throughArms({Scan.Directives[Last->Directive].Tokens.End,
                                       Scan.Directives[Last->Closer].Tokens.First}));
    }
    if (Scan.Directives[Last->Directive].Kind != DirectiveKind::Else)
      Inner.emplace_back();
    std::vector<Stretches> Ways;
    for (const Stretches &Rest : throughArms({Scan.Directives[Last->Closer].Tokens.End, Range.End}))
      for (const Stretches &Middle : Inner) {
        Stretches &Way = Ways.emplace_back(Stretches{{Range.First, Opening}});
        append_range(Way, Middle);
        append_range(Way, Rest);
      }
    return Ways.size() > MostCombinations ? unknown({Range.First, Opening}) : Ways;
  }

  std::vector<Stretches> unknown(TokenRange Known) {
    Result.Complete = false;
    return {{Known}};
  }

  /// Each stringified parameter, macro or parameter that stands among the literals, once. With
  /// directives, the first part is the whole template.
  Stretches keyParts(ArrayRef<uint32_t> Numeric) const {
    Stretches Parts;
    const auto AddFrom = [&](TokenRange Range) {
      for (uint32_t Index = Range.First; Index < Range.End; ++Index) {
        if (Scan.Tokens[Index].Kind == TokenKind::String)
          continue;
        const uint32_t First = Index;
        Index += Scan.is(Index, "#");
        while (Scan.is(Index + 1, "##"))
          Index += 2;
        if (Index + 1 < Range.End && Scan.is(Index + 1, "(") && Scan.partner(Index + 1) != None)
          Index = Scan.partner(Index + 1);
        const TokenRange Part{First, std::min(Index + 1, Range.End)};
        if (!is_contained(Numeric, Index) &&
            none_of(Parts, [&](TokenRange Other) { return Scan.text(Other) == Scan.text(Part); }))
          Parts.push_back(Part);
      }
    };
    if (Result.HasDirectives)
      Parts.push_back(Found.Template);
    else
      AddFrom(Found.Template);
    for (const AsmOperand &Operand : Found.Operands)
      AddFrom(Operand.Constraint);
    return Parts;
  }

  std::string spell(TokenRange Range, const MacroText::Arguments &Given) {
    MacroText::Result Spelled = Macros.stringOf(Scan, Range, Given);
    Result.Complete &= Spelled.Complete;
    return std::move(Spelled.Text);
  }

  Reading read(const Stretches &Template, ArrayRef<TokenRange> Parts, ArrayRef<uint32_t> Numeric,
               const MacroText::Arguments &Given) {
    Reading Read;
    for (TokenRange Stretch : concat<const TokenRange>(Found.TemplateStart, Template))
      Read.Asm.Template += spell(Stretch, Given);
    for (const AsmOperand &Operand : Found.Operands)
      Read.Asm.Operands.push_back({spell(Operand.Constraint, Given),
                                   Scan.text(Operand.Expression).str(), Operand.Label.str(),
                                   isRepeatable(Scan, Operand.Expression)});
    for (uint32_t Index : Numeric)
      Read.Asm.Operands.push_back({"n", Scan.text(Index).str()});
    std::vector<std::string> Key;
    for (TokenRange Part : Parts)
      Key.push_back(Result.HasDirectives && Key.empty() ? Read.Asm.Template : spell(Part, Given));
    Read.Key = join(Key, " ");
    return Read;
  }

  const ScannedFile &Scan;
  const AsmStatement &Found;
  const MacroText &Macros;
  const Macro *const Around;
  Readings Result;
};

/// A translation for one constraint is also compiled where a use of the macro has another.
void markVaryingOperands(std::vector<Reading> &All) {
  for (size_t Index = 0; Index < All.front().Asm.Operands.size(); ++Index) {
    const StringRef First = All.front().Asm.Operands[Index].letters();
    const bool Varies = any_of(
        All, [&](const Reading &Read) { return Read.Asm.Operands[Index].letters() != First; });
    for (Reading &Read : All)
      Read.Asm.Operands[Index].OfAnyType = Varies;
  }
}

} // namespace

Readings readingsOf(const ScannedFile &Scan, const AsmStatement &Found, const MacroText &Macros) {
  Readings Result = Reader(Scan, Found, Macros).run();
  markVaryingOperands(Result.All);
  return Result;
}

} // namespace hipshift
