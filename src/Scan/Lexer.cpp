#include "clang/Lex/Lexer.h"
#include "Structure.h"
#include "clang/Basic/LangOptions.h"

using namespace llvm;

namespace hipshift {

static clang::LangOptions dialect() {
  clang::LangOptions Options;
  Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = Options.CPlusPlus17 = true;
  Options.CUDA = Options.LineComment = Options.RawStringLiterals = Options.DollarIdents = true;
  return Options;
}

static TokenKind kindOf(clang::tok::TokenKind Kind) {
  if (Kind == clang::tok::raw_identifier)
    return TokenKind::Word;
  if (Kind == clang::tok::numeric_constant)
    return TokenKind::Number;
  if (clang::tok::isStringLiteral(Kind))
    return TokenKind::String;
  return clang::tok::isLiteral(Kind) ? TokenKind::Character : TokenKind::Punctuation;
}

/// Clang counts the line splices before a token as part of it.
static uint32_t skipSplices(StringRef Text, uint32_t Begin, uint32_t End) {
  while (Text[Begin] == '\\') {
    size_t Break = Text.find_first_not_of(" \t\r", Begin + 1);
    if (Break >= End - 1 || Text[Break] != '\n')
      break;
    Begin = Break + 1;
  }
  return Begin;
}

ScannedFile scanFile(const File &Source) {
  ScannedFile Scan;
  Scan.Source = &Source;
  StringRef Text = Source.Text;
  Scan.Tokens.reserve(Text.size() / 6);

  static const clang::LangOptions Options = dialect();
  clang::Lexer Lexer({}, Options, Text.begin(), Text.begin(), Text.end());
  Lexer.SetCommentRetentionState(true);
  uint32_t Open = None;
  bool StartsLine = true;
  for (clang::Token Raw; Lexer.LexFromRawLexer(Raw), Raw.isNot(clang::tok::eof);) {
    uint32_t End = Lexer.getCurrentBufferOffset();
    uint32_t Begin = skipSplices(Text, End - Raw.getLength(), End);
    if (Raw.isAtStartOfLine()) {
      StartsLine = true;
      Open = None;
    }
    if (Raw.is(clang::tok::comment)) {
      if (Text.slice(Begin, End).contains("hipshift:"))
        Scan.Markers.push_back({Source.Id, Begin, End});
    } else {
      if (std::exchange(StartsLine, false) && Raw.is(clang::tok::hash)) {
        Open = Scan.Directives.size();
        uint32_t Line = std::max(lineStart(Text, Begin), Source.contentStart());
        bool Indented = Text.slice(Line, Begin).trim().empty();
        Scan.Directives.push_back({{}, {Scan.size(), 0}, {Source.Id, Indented ? Line : Begin, 0}});
      }
      if (Raw.is(clang::tok::raw_identifier))
        Scan.Words[Text.slice(Begin, End)].push_back(Scan.size());
      Scan.Tokens.push_back({Begin, End, Open, None, kindOf(Raw.getKind())});
    }
    if (Open != None) {
      Directive &Current = Scan.Directives[Open];
      Current.Tokens.End = Scan.size();
      if (End >= Current.Lines.End)
        Current.Lines.End = nextLineStart(Text, End);
    }
  }
  readDirectives(Scan);
  readScopes(Scan);
  return Scan;
}

} // namespace hipshift
