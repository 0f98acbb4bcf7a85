#include "AsmLayout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

bool startsBlockStatement(const ScannedFile &Scan, uint32_t Index) {
  const Macro *Around = Scan.macroAt(Index);
  return (Around && Around->Body.First == Index) ||
         is_contained({";", "{", "}"}, Scan.text(Scan.previous(Index)));
}

/// Adds the lines of Text in a form that no kind of comment is ended or continued by.
static void addCommentLines(StringRef Text, std::vector<std::string> &Lines) {
  for (StringRef Line : split(Text, '\n')) {
    std::string Safe;
    for (char C : Line.trim().rtrim("\\ \t")) {
      if ((C == '/' && StringRef(Safe).ends_with("*")) ||
          (C == '*' && StringRef(Safe).ends_with("/")))
        Safe += ' ';
      Safe += static_cast<unsigned char>(C) < ' ' ? ' ' : C;
    }
    if (!Safe.empty())
      Lines.push_back(std::move(Safe));
  }
}

/// The PTX, and then the comments that stood between the statement's tokens.
static std::vector<std::string> commentLines(const ScannedFile &Scan, const AsmStatement &Found,
                                             StringRef Original) {
  std::vector<std::string> Lines;
  addCommentLines(Original, Lines);
  for (uint32_t Index = Found.Tokens.First + 1; Index < Found.Tokens.End; ++Index) {
    StringRef Gap = StringRef(Scan.Source->Text)
                        .slice(Scan.Tokens[Index - 1].End, Scan.Tokens[Index].Begin)
                        .trim(" \t\r\n\\");
    if (Gap.consume_front("/*"))
      Gap.consume_back("*/");
    addCommentLines(Gap.ltrim('/'), Lines);
  }
  return Lines;
}

namespace {

class Writer {
public:
  Writer(const ScannedFile &Scan, uint32_t First, ArrayRef<Span> Operands)
      : InMacro(Scan.macroAt(First) != nullptr), Operands(Operands) {
    const StringRef Text = Scan.Source->Text;
    const StringRef Before =
        Text.slice(lineStart(Text, Scan.Tokens[First].Begin), Scan.Tokens[First].Begin);
    const StringRef Indent = Before.take_while([](char C) { return C == ' ' || C == '\t'; });
    StartsLine = Indent.size() == Before.size();
    Break = ((InMacro ? " \\" : "") + Scan.Source->lineEnd() + Indent).str();
  }

  /// A comment that shares its line, or that is in a macro, needs an end.
  void comment(ArrayRef<std::string> Lines, bool CodeFollows) {
    const bool Closed = InMacro || !StartsLine || !CodeFollows;
    text(Closed ? "/* PTX: " : "// PTX: ");
    text(join(Lines, StartsLine ? Break + (Closed ? "        " : "//      ") : " "));
    text(Closed ? " */" : "");
    if (CodeFollows)
      text(StartsLine ? Break : " ");
  }

  void text(StringRef Text) { Pieces.back().Text += Text; }
  void newLine() { text(Break); }

  void code(StringRef Line) {
    ptx::splitAtOperands(Line, [&](StringRef Text, std::optional<unsigned> Operand) {
      text(Text);
      if (Operand) {
        Pieces.back().Quote = Operands[*Operand];
        Pieces.emplace_back();
      }
    });
  }

  void block(ArrayRef<std::string> Lines) {
    text("{");
    for (const std::string &Line : Lines) {
      newLine();
      code("  " + Line);
    }
    newLine();
    text("}");
  }

  ArrayRef<Piece> pieces() const { return Pieces; }

private:
  const bool InMacro;
  const ArrayRef<Span> Operands;
  bool StartsLine = false;
  std::string Break;
  std::vector<Piece> Pieces{1};
};

} // namespace

Edit layOut(const ScannedFile &Scan, const AsmStatement &Found, StringRef Original,
            const ptx::Translation &New, ArrayRef<Span> Operands) {
  TokenRange Replaced = Found.Tokens;
  // Without its semicolon, as at the end of a macro, the result must take one that comes later.
  const bool HasSemicolon =
      Scan.next(Replaced.End - 1) == Replaced.End && Scan.is(Replaced.End, ";");
  Replaced.End += HasSemicolon;
  const bool MayBeNothing = HasSemicolon && startsBlockStatement(Scan, Replaced.First);
  const bool HasBody = !New.Lines.empty() || !MayBeNothing;

  Writer Out(Scan, Replaced.First, Operands);
  Out.comment(commentLines(Scan, Found, Original), HasBody || !New.Declarations.empty());
  Out.text(join(New.Declarations, " "));
  if (HasBody && !New.Declarations.empty())
    Out.newLine();
  // A lone `if` would take the `else` that follows the statement.
  if (New.Lines.size() == 1 && !StringRef(New.Lines.front()).starts_with("if ")) {
    Out.code(StringRef(New.Lines.front()).drop_back(HasSemicolon ? 0 : 1));
  } else if (HasBody) {
    Out.text(HasSemicolon ? "" : "do ");
    Out.block(New.Lines);
    Out.text(HasSemicolon ? "" : " while (0)");
  }
  return Edit::replace(Scan.span(Replaced), Out.pieces());
}

Edit layOutInArms(const ScannedFile &Scan, const AsmArms &Arms, ArrayRef<Edit> Edits) {
  const StringRef Text = Scan.Source->Text;
  const std::string Break = Scan.Source->lineEnd().str();
  Span Where = Edits.front().Where;
  const StringRef Before = Text.slice(lineStart(Text, Where.Begin), Where.Begin);
  const StringRef Indent = Before.take_while([](char C) { return C == ' ' || C == '\t'; });
  std::vector<Piece> Pieces;
  if (Indent.size() == Before.size())
    Where.Begin -= Indent.size();
  else
    Pieces.push_back({Break});
  for (const auto [Own, Made] : zip(Arms.All, Edits)) {
    Pieces.push_back(Own.Opener ? Piece{"", Own.Opener->Lines} : Piece{"#else" + Break});
    Pieces.push_back({Indent.str()});
    append_range(Pieces, Made.Pieces);
    Pieces.push_back({Break});
  }
  Pieces.push_back({"", Scan.span(Arms.Closer->Tokens)});
  if (!Text.slice(Where.End, nextLineStart(Text, Where.End)).trim().empty())
    Pieces.push_back({Break});
  return Edit::replace(Where, Pieces);
}

} // namespace hipshift
