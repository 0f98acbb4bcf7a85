#include "CollectContext.h"
#include "Semantic/Run/Overlay.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hipshift {

FileId CollectContext::fileOf(FileID Id) const {
  if (Id.isInvalid() || sources().isLoadedFileID(Id))
    return NoFile;
  auto [Entry, IsNew] = Known.try_emplace(Id, NoFile);
  if (IsNew)
    if (std::optional<StringRef> Text = sources().getBufferDataOrNone(Id))
      Entry->second = Files.fileAt(Text->begin());
  return Entry->second;
}

bool CollectContext::inProject(SourceLocation Where) const {
  return Where.isValid() && !sources().isLoadedSourceLocation(Where) &&
         fileOf(sources().getFileID(sources().getExpansionLoc(Where))) != NoFile;
}

Span CollectContext::between(SourceLocation Begin, SourceLocation End) const {
  auto [BeginFile, BeginOffset] = sources().getDecomposedLoc(Begin);
  auto [EndFile, EndOffset] = sources().getDecomposedLoc(End);
  FileId Own = fileOf(BeginFile);
  if (Own == NoFile || BeginFile != EndFile || BeginOffset > EndOffset)
    return {};
  return {Own, BeginOffset, EndOffset};
}

/// The places from which a token was brought here, from the innermost outwards: where it is
/// written, then each macro use that it starts or ends. Uses whose other tokens it would drag
/// along are not among them.
static SmallVector<SourceLocation> writings(const SourceManager &Sources,
                                            const LangOptions &Language, SourceLocation Token,
                                            bool AtEnd) {
  if (Token.isFileID())
    return {Token};
  SmallVector<SourceLocation> Places =
      writings(Sources, Language, Sources.getImmediateSpellingLoc(Token), AtEnd);
  SourceLocation Outer;
  auto Length = static_cast<SourceLocation::IntTy>(
      Lexer::MeasureTokenLength(Sources.getSpellingLoc(Token), Sources, Language));
  if (AtEnd ? Sources.isAtEndOfImmediateMacroExpansion(Token.getLocWithOffset(Length), &Outer)
            : Sources.isAtStartOfImmediateMacroExpansion(Token, &Outer))
    llvm::append_range(Places, writings(Sources, Language, Outer, AtEnd));
  return Places;
}

/// Are two places of one file both in code, or both in one macro's definition?
static bool inOneRun(const SourceManager &Sources, SourceLocation Begin, SourceLocation End) {
  auto [Id, First] = Sources.getDecomposedLoc(Begin);
  StringRef Text = Sources.getBufferData(Id);
  auto DirectiveAt = [&](uint32_t Offset) {
    uint32_t Start = lineStart(Text, Offset);
    while (Start > 0 && Text.take_front(Start - 1).rtrim('\r').ends_with("\\"))
      Start = lineStart(Text, Start - 1);
    return Text.substr(Start).ltrim(" \t").starts_with("#") ? Start : UINT32_MAX;
  };
  return Begin == End || DirectiveAt(First) == DirectiveAt(Sources.getFileOffset(End));
}

/// Do two tokens come from different arguments of a macro, which may be used inside another's?
static bool spansArguments(const SourceManager &Sources, SourceLocation Begin, SourceLocation End) {
  if (!Sources.isMacroArgExpansion(Begin) || !Sources.isMacroArgExpansion(End))
    return false;
  return Sources.getImmediateExpansionRange(Begin).getBegin() !=
             Sources.getImmediateExpansionRange(End).getBegin() ||
         spansArguments(Sources, Sources.getImmediateSpellingLoc(Begin),
                        Sources.getImmediateSpellingLoc(End));
}

Span CollectContext::spelled(SourceRange Tokens) const {
  if (Tokens.isInvalid())
    return {};
  const LangOptions &Language = Compiler.getLangOpts();
  SmallVector<SourceLocation> Ends = writings(sources(), Language, Tokens.getEnd(), true);
  for (SourceLocation Begin : writings(sources(), Language, Tokens.getBegin(), false))
    for (SourceLocation Last : Ends) {
      Span Found = between(Begin, Last);
      if (!Found.valid() || !inOneRun(sources(), Begin, Last))
        continue;
      // Two arguments of a macro are in one run of text, but what is between them is not theirs.
      if (Begin != Last && Begin == sources().getSpellingLoc(Tokens.getBegin()) &&
          spansArguments(sources(), Tokens.getBegin(), Tokens.getEnd()))
        continue;
      Found.End += Lexer::MeasureTokenLength(Last, sources(), Language);
      return Found;
    }
  return {};
}

Span CollectContext::used(SourceLocation Token) const {
  return Token.isValid() ? spelled(sources().getExpansionLoc(Token)) : Span();
}

} // namespace hipshift
