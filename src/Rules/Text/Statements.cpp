#include "Statements.h"
#include "MacroText.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace hipshift {

bool isInDeviceFunction(const ScannedFile &Scan, uint32_t Index, const MacroText *Macros) {
  const Scope *Function = Scan.macroAt(Index) ? nullptr : Scan.functionAt(Index);
  auto IsMarked = [&](ArrayRef<StringRef> Words) {
    auto Spells = [&](MacroText::Definition Defined) {
      return containsAny(*Defined.Scan, Defined.Defined->Body, Words);
    };
    return containsAny(Scan, Function->Head, Words) ||
           (Macros && any_of(seq(Function->Head.First, Function->Head.End), [&](uint32_t Word) {
              return any_of(Macros->definitionsOf(Scan.text(Word)), Spells);
            }));
  };
  return Function && IsMarked({"__device__", "__global__"}) && !IsMarked({"__host__"});
}

bool isInFunctionForDevice(const ScannedFile &Scan, uint32_t Index) {
  const Scope *Function = Scan.macroAt(Index) ? nullptr : Scan.functionAt(Index);
  return Function && containsAny(Scan, Function->Head, {"__device__", "__global__"});
}

TokenRange definitionAround(const ScannedFile &Scan, uint32_t Index) {
  if (const Macro *Around = Scan.macroAt(Index))
    return Around->Body;
  const Scope *Function = Scan.functionAt(Index);
  if (!Function) {
    auto Next =
        partition_point(Scan.Scopes, [&](const Scope &Other) { return Other.Body.First <= Index; });
    if (Next == Scan.Scopes.end() || Next->Kind != ScopeKind::Function ||
        !Next->Head.contains(Index))
      return {};
    Function = &*Next;
  }
  return {Function->Head.First, Function->Body.End};
}

bool declaresMember(const Project &Code, StringRef Name) {
  return any_of(Code.Sources, [&](const Source &In) {
    return any_of(In.Scan.find(Name), [&](uint32_t Index) {
      uint32_t Around = In.Scan.scopeAt(Index);
      return Around != None && In.Scan.Scopes[Around].Kind == ScopeKind::Class &&
             isDeclared(In.Scan, Index);
    });
  });
}

static bool endsStatement(const ScannedFile &Scan, uint32_t Index) {
  const Macro *Around = Scan.macroAt(Index);
  return Index == None || is_contained({";", "{", "}"}, Scan.text(Index)) ||
         (Around && !Around->Body.contains(Index));
}

TokenRange declarationAround(const ScannedFile &Scan, uint32_t Index) {
  TokenRange Whole{Index, Index + 1};
  while (!endsStatement(Scan, Scan.previous(Whole.First)) &&
         Scan.previous(Whole.First) == Whole.First - 1)
    --Whole.First;
  while (!endsStatement(Scan, Scan.next(Whole.End - 1)) && Scan.next(Whole.End - 1) == Whole.End)
    ++Whole.End;
  return Whole;
}

uint32_t qualifiedStart(const ScannedFile &Scan, uint32_t Name) {
  const uint32_t Earliest = declarationAround(Scan, Name).First;
  while (Scan.is(Name - 1, "::") && Name >= Earliest + 2) {
    const uint32_t Last = Name - 2;
    for (Name = Last; !Scan.isWord(Last) && templateClose(Scan, Name + 1) != Last; --Name)
      if (Name == Earliest)
        return None;
  }
  return Name;
}

static StringRef indentAt(StringRef Text, uint32_t Offset) {
  return Text.substr(lineStart(Text, Offset)).take_while([](char C) {
    return C == ' ' || C == '\t';
  });
}

/// Whether the token is the first of its line, and in no macro's definition.
static bool startsLine(const ScannedFile &Scan, uint32_t Index) {
  const StringRef Text = Scan.Source->Text;
  const uint32_t Begin = Scan.Tokens[Index].Begin;
  return !Scan.macroAt(Index) && Text.slice(lineStart(Text, Begin), Begin).trim().empty();
}

/// What separates new text from other text that is laid out like this token.
static std::string spaceBefore(const ScannedFile &Scan, uint32_t Index) {
  if (!startsLine(Scan, Index))
    return " ";
  return (Scan.Source->lineEnd() + indentAt(Scan.Source->Text, Scan.Tokens[Index].Begin)).str();
}

Edit lastStatement(const ScannedFile &Scan, Span Bracket, StringRef Statement) {
  StringRef Text = Scan.Source->Text;
  uint32_t Index = Scan.tokenAt(Bracket.Begin);
  uint32_t Line = lineStart(Text, Bracket.Begin);
  if (!startsLine(Scan, Index) || Scan.partner(Index) == None)
    return Edit::insert(Bracket.File, Bracket.Begin, Statement + " ");
  uint32_t First = Scan.Tokens[Scan.next(Scan.partner(Index))].Begin;
  return Edit::insert(Bracket.File, Line,
                      indentAt(Text, First) + Statement + Scan.Source->lineEnd());
}

Edit firstStatement(const ScannedFile &Scan, Span Brace, StringRef Statement, int Rank) {
  const uint32_t Open = Scan.tokenAt(Brace.Begin);
  const uint32_t First = Scan.macroAt(Open) ? None : Scan.next(Open);
  Edit Added = Edit::after(Brace, (First == None ? " " : spaceBefore(Scan, First)) + Statement);
  Added.Order += Rank;
  return Added;
}

SmallVector<Edit> encloseStatements(const ScannedFile &Scan, Span Statements, StringRef Opening,
                                    StringRef Closing) {
  const TokenRange Tokens = Scan.tokensIn(Statements);
  const std::string Space = spaceBefore(Scan, Tokens.First);
  const StringRef Last = Scan.text(Tokens.End - 1);
  const bool IsEnded = Last == ";" || Last == "}";
  // The semicolon of the last statement, which may follow a macro's use, then ends the whole.
  const Macro *Around = Scan.macroAt(Tokens.First);
  const bool Borrows = Last != ";" && (Scan.is(Tokens.End, ";") ||
                                       (Around && Around->Body.End == Tokens.End && !IsEnded));
  return {Edit::before(Statements, Opening + Space),
          Edit::after(Statements,
                      (Borrows || !IsEnded ? ";" : "") + Space + Closing + (Borrows ? "" : ";"))};
}

Edit directiveAt(const File &In, uint32_t Offset, const Twine &Directive) {
  const StringRef Text = In.Text;
  const uint32_t Start = lineStart(Text, Offset), Next = nextLineStart(Text, Offset);
  if (Text.slice(Start, Offset).trim().empty())
    return Edit::insert(In.Id, Start, Directive + In.lineEnd());
  if (Text.slice(Offset, Next).trim().empty() && Text[Next - 1] == '\n')
    return Edit::insert(In.Id, Next, Directive + In.lineEnd());
  return Edit::insert(In.Id, Offset, In.lineEnd() + Directive + In.lineEnd());
}

} // namespace hipshift
