#include "hipshift/Scan/Syntax.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

static bool opensBracket(const ScannedFile &Scan, uint32_t Index) {
  return Scan.partner(Index) != None && Scan.partner(Index) > Index;
}

static bool isRunOf(StringRef Text, char Each) {
  return !Text.empty() && Text.find_first_not_of(Each) == StringRef::npos;
}

uint32_t templateClose(const ScannedFile &Scan, uint32_t Open) {
  constexpr uint32_t LongestList = 256;
  if (!Scan.is(Open, "<") || !Scan.isWord(Scan.previous(Open)))
    return None;
  size_t Depth = 1;
  for (uint32_t Index = Scan.next(Open); Index - Open < LongestList && Index != None;
       Index = Scan.next(Index)) {
    StringRef Text = Scan.text(Index);
    if (opensBracket(Scan, Index)) {
      Index = Scan.partner(Index);
    } else if (Text == "<" && Scan.isWord(Index - 1)) {
      ++Depth;
    } else if (isRunOf(Text, '>')) {
      if (Text.size() >= Depth)
        return Index;
      Depth -= Text.size();
    } else if (is_contained({";", ")", "]", "}", "||", "?"}, Text)) {
      break;
    }
  }
  return None;
}

SmallVector<TokenRange, 4> splitAtCommas(const ScannedFile &Scan, TokenRange Range,
                                         bool KnowsTemplates) {
  SmallVector<TokenRange, 4> Parts;
  if (Range.empty())
    return Parts;
  uint32_t First = Range.First;
  for (uint32_t Index = First; Index < Range.End; ++Index) {
    if (opensBracket(Scan, Index) && (KnowsTemplates || Scan.is(Index, "("))) {
      Index = Scan.partner(Index);
    } else if (Scan.is(Index, ",")) {
      Parts.push_back({First, Index});
      First = Index + 1;
    } else if (uint32_t Close = KnowsTemplates ? templateClose(Scan, Index) : None;
               Close < Range.End) {
      // An operand after the `>` shows `a < b, c > d` to be two comparisons.
      if (Close + 1 == Range.End ||
          (!Scan.isWord(Close + 1) && Scan.Tokens[Close + 1].Kind != TokenKind::Number))
        Index = Close;
    }
  }
  Parts.push_back({First, Range.End});
  return Parts;
}

std::optional<Call> callAfter(const ScannedFile &Scan, uint32_t Callee) {
  uint32_t Open = Scan.next(Callee);
  if (uint32_t Close = templateClose(Scan, Open); Close != None)
    Open = Scan.next(Close);
  if (!Scan.is(Open, "(") || Scan.partner(Open) == None)
    return std::nullopt;
  TokenRange Inside{Open + 1, Scan.partner(Open)};
  for (uint32_t Index = Inside.First; Index < Inside.End; ++Index)
    if (Scan.Tokens[Index].Directive != Scan.Tokens[Open].Directive ||
        Scan.is(Index, "__VA_ARGS__"))
      return std::nullopt;
  Call Result{Open, Inside.End, splitAtCommas(Scan, Inside)};
  if (any_of(Result.Arguments, [](TokenRange Argument) { return Argument.empty(); }))
    return std::nullopt;
  return Result;
}

/// The tokens from First on that together spell three of Bracket.
static std::optional<TokenRange> triple(const ScannedFile &Scan, uint32_t First, char Bracket) {
  size_t Count = 0;
  uint32_t End = First;
  while (Count < 3 && isRunOf(Scan.text(End), Bracket))
    Count += Scan.text(End++).size();
  return Count == 3 ? std::optional(TokenRange{First, End}) : std::nullopt;
}

std::vector<Launch> findLaunches(const ScannedFile &Scan) {
  std::vector<Launch> Launches;
  for (uint32_t Index = 1; Index < Scan.size(); ++Index) {
    if (Scan.Source->Text[Scan.Tokens[Index].Begin] != '<')
      continue;
    std::optional<TokenRange> Opening = triple(Scan, Index, '<');
    if (!Opening || Scan.is(Index - 1, "operator") || !Scan.inCode(Index))
      continue;
    for (uint32_t Next = Scan.next(Opening->End - 1); Next != None && !Scan.is(Next, ";");
         Next = Scan.next(opensBracket(Scan, Next) ? Scan.partner(Next) : Next)) {
      std::optional<TokenRange> Closing = triple(Scan, Next, '>');
      if (Closing && !isRunOf(Scan.text(Closing->End), '>')) {
        Launches.push_back({*Opening, *Closing});
        Index = Next;
        break;
      }
    }
  }
  return Launches;
}

/// Can this word end the type of a declaration?
static bool endsType(const ScannedFile &Scan, uint32_t Index) {
  if (!Scan.isWord(Index))
    return false;
  const Macro *Around = Scan.macroAt(Index);
  return !(Around && Around->Name == Index) &&
         !is_contained({"return",    "else",      "case",    "new",      "delete",   "throw",
                        "goto",      "do",        "sizeof",  "using",    "typename", "typedef",
                        "namespace", "operator",  "and",     "or",       "not",      "public",
                        "private",   "protected", "virtual", "template", "extern",   "static",
                        "inline",    "friend",    "struct",  "class",    "union",    "enum",
                        "co_return"},
                       Scan.text(Index));
}

static bool startsStatement(const ScannedFile &Scan, uint32_t Index) {
  uint32_t Before = Scan.previous(Index);
  return Before == None || is_contained({";", "{", "}"}, Scan.text(Before)) ||
         endsType(Scan, Before);
}

/// In `int a = 1, b;`, is the comma at Index one of the declaration's?
static bool continuesDeclaration(const ScannedFile &Scan, uint32_t Index) {
  constexpr unsigned LongestDeclaration = 100;
  bool Declares = false;
  size_t Angles = 0;
  for (unsigned Steps = 0; Steps < LongestDeclaration; ++Steps) {
    Index = Scan.previous(Index);
    if (Index == None || opensBracket(Scan, Index) || Scan.is(Index, ";") || Scan.is(Index, "}") ||
        !Scan.inCode(Index))
      break;
    // In `table<unsigned char, 1, name>`, the commas are between arguments.
    if (Scan.is(Index, "<") && (!Declares || Angles-- == 0))
      return false;
    if (Declares && (Scan.is(Index, ">") || Scan.is(Index, ">>")))
      Angles += Scan.text(Index).size();
    if (Scan.partner(Index) != None)
      Index = Scan.partner(Index);
    else
      Declares |= Scan.isWord(Index) && endsType(Scan, Scan.previous(Index));
  }
  return Declares;
}

/// Does the statement that holds this token start with `typedef`?
static bool inTypedef(const ScannedFile &Scan, uint32_t Index) {
  while (Index != None && !is_contained({";", "{", "}", "typedef"}, Scan.text(Index)))
    Index = Scan.previous(Index);
  return Scan.is(Index, "typedef");
}

bool isDeclared(const ScannedFile &Scan, uint32_t Index) {
  uint32_t Before = Scan.previous(Index);
  StringRef Previous = Scan.text(Before);
  StringRef Next = Scan.text(Scan.next(Index));
  if (is_contained({"struct", "class", "union", "enum", "namespace"}, Previous))
    return (Next == "{" || Next == ":" || Next == "final");
  if (Previous == "using")
    return Next == "=";
  if (!is_contained({"=", ";", ",", ")", "(", "[", "{", ":", ">", "}"}, Next))
    return false;
  if (uint32_t Around = Scan.scopeAt(Index);
      Around != None && Scan.Scopes[Around].Kind == ScopeKind::Enum)
    return Previous == "{" || Previous == ",";
  if (Previous == "}")
    return Next == ";";
  if (Previous == ">" || Previous == ">>")
    return Next == ";" && inTypedef(Scan, Index);
  if (Previous == ",")
    return Next != "(" && Next != ")" && continuesDeclaration(Scan, Before);
  // `const T` names a type, and `int const x` a variable.
  bool Pointer = false;
  for (; is_contained({"*", "&", "const", "volatile", "__restrict__"}, Scan.text(Before));
       Before = Scan.previous(Before))
    Pointer |= !Scan.isWord(Before);
  return endsType(Scan, Before) && (!Pointer || startsStatement(Scan, Before));
}

uint32_t postfixStart(const ScannedFile &Scan, uint32_t Last) {
  uint32_t First = Last;
  while (First != None) {
    bool Bracketed = Scan.is(First, ")") || Scan.is(First, "]");
    if (Bracketed)
      First = Scan.partner(First);
    uint32_t Before = Scan.previous(First);
    StringRef Text = Scan.text(Before);
    if (Bracketed && (endsType(Scan, Before) || Text == "]"))
      First = Before;
    else if (Text == "." || Text == "->" || (Text == "::" && Scan.isWord(Before - 1)))
      First = Scan.previous(Before);
    else
      break;
  }
  return First;
}

bool containsAny(const ScannedFile &Scan, TokenRange Range, ArrayRef<StringRef> Words) {
  for (uint32_t Index = Range.First; Index < Range.End; ++Index)
    if (is_contained(Words, Scan.text(Index)))
      return true;
  return false;
}

Span withLayout(const File &In, Span Where) {
  StringRef Text = In.Text;
  uint32_t Begin = std::max(lineStart(Text, Where.Begin), In.contentStart());
  uint32_t End = nextLineStart(Text, Where.End);
  if (Text.slice(Begin, Where.Begin).trim().empty() && Text.slice(Where.End, End).trim().empty())
    return {Where.File, Begin, End};
  Where.End = std::min(Text.find_first_not_of(" \t", Where.End), Text.size());
  return Where;
}

} // namespace hipshift
