// One source as the raw lexer sees it: every token of every `#if` arm, with no macro expanded.
//
// Tokens, directives and arms are named by their index. Any bytes scan: a file that is cut off or
// unbalanced only has brackets without a partner.

#ifndef HIPSHIFT_SCAN_SCANNEDFILE_H
#define HIPSHIFT_SCAN_SCANNEDFILE_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace hipshift {

/// The index of no token, directive, arm or scope.
constexpr uint32_t None = UINT32_MAX;

/// Keywords are words too.
enum class TokenKind : uint8_t { Word, Number, String, Character, Punctuation };

struct Token {
  uint32_t Begin = 0;
  uint32_t End = 0;
  uint32_t Directive = None; ///< The directive that it is part of.
  uint32_t Partner = None;   ///< For a round, square or curly bracket, the other one.
  TokenKind Kind = TokenKind::Punctuation;
};

/// The tokens [First, End).
struct TokenRange {
  uint32_t First = 0;
  uint32_t End = 0;

  bool empty() const { return First >= End; }
  uint32_t size() const { return End - First; }
  bool contains(uint32_t Index) const { return First <= Index && Index < End; }
};

enum class DirectiveKind : uint8_t {
  Include,
  Define,
  Undef,
  If, ///< Also `#ifdef` and `#ifndef`.
  Elif,
  Else,
  Endif,
  Pragma,
  Error,
  Other
};

struct Directive {
  DirectiveKind Kind = DirectiveKind::Other;
  TokenRange Tokens; ///< From the `#` on.
  Span Lines;        ///< Its whole lines, with the last line end.

  TokenRange operands() const { return {std::min(Tokens.First + 2, Tokens.End), Tokens.End}; }
};

struct Include {
  uint32_t Directive = None;
  llvm::StringRef Name;
  Span Where; ///< The name, without its quotes or brackets.
  bool Angled = false;
};

struct Macro {
  uint32_t Directive = None;
  uint32_t Name = None; ///< A token.
  bool TakesArguments = false;
  llvm::SmallVector<llvm::StringRef, 2> Parameters;
  TokenRange Body;
};

/// The text between one conditional directive and the next of its chain.
struct Arm {
  uint32_t Directive = None; ///< The one that opens it.
  uint32_t Closer = None;    ///< The one that ends it.
  uint32_t Parent = None;
  uint32_t First = None; ///< The first arm of its chain.
  uint32_t Next = None;
  Span Body;
  bool IsIncludeGuard = false;
};

enum class ScopeKind : uint8_t { Namespace, Linkage, Class, Enum, Function, Block };

/// A pair of curly brackets outside directives, told apart by the tokens before it.
struct Scope {
  ScopeKind Kind = ScopeKind::Block;
  uint32_t Parent = None;
  TokenRange Head; ///< From the start of the declaration or statement to the `{`.
  TokenRange Body; ///< Between the brackets.
};

struct ScannedFile {
  const File *Source = nullptr;
  std::vector<Token> Tokens;
  std::vector<Directive> Directives;
  std::vector<Include> Includes;
  std::vector<Macro> Macros;
  std::vector<Arm> Arms;     ///< In the order in which they open.
  std::vector<Scope> Scopes; ///< Likewise.
  std::vector<Span> Markers; ///< The comments that hold `hipshift:`.
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<uint32_t, 2>> Words; ///< And their tokens.

  FileId id() const { return Source->Id; }
  uint32_t size() const { return Tokens.size(); }

  /// Empty for an index out of range, so that neighbours can be looked at freely.
  llvm::StringRef text(uint32_t Index) const {
    return Index < size() ? llvm::StringRef(Source->Text.data() + Tokens[Index].Begin,
                                            Tokens[Index].End - Tokens[Index].Begin)
                          : llvm::StringRef();
  }
  bool is(uint32_t Index, llvm::StringRef Text) const { return text(Index) == Text; }
  bool isWord(uint32_t Index) const {
    return Index < size() && Tokens[Index].Kind == TokenKind::Word;
  }
  uint32_t partner(uint32_t Index) const { return Index < size() ? Tokens[Index].Partner : None; }
  Span span(uint32_t Index) const { return {id(), Tokens[Index].Begin, Tokens[Index].End}; }
  /// Range must not be empty.
  Span span(TokenRange Range) const {
    return {id(), Tokens[Range.First].Begin, Tokens[Range.End - 1].End};
  }
  llvm::StringRef text(TokenRange Range) const;

  /// The tokens that spell Word, in order.
  llvm::ArrayRef<uint32_t> find(llvm::StringRef Word) const;
  /// The word tokens with such a spelling, in order. Each spelling is asked about once.
  std::vector<uint32_t> findWords(llvm::function_ref<bool(llvm::StringRef)> Wanted) const;
  std::vector<uint32_t> findAny(llvm::ArrayRef<llvm::StringRef> Wanted) const;
  bool mentions(llvm::ArrayRef<llvm::StringRef> Wanted) const;

  /// The neighbours of a token in its own directive, or, for one in code, past any directives.
  uint32_t next(uint32_t Index) const;
  uint32_t previous(uint32_t Index) const;

  /// The first token that ends after Offset, or size().
  uint32_t tokenAt(uint32_t Offset) const;
  TokenRange tokensIn(Span Where) const;
  /// The innermost arm whose body holds Offset.
  uint32_t armAt(uint32_t Offset) const;
  /// The same, but None if that is the file's include guard.
  uint32_t conditionAt(uint32_t Offset) const;
  /// The innermost scope around a token.
  uint32_t scopeAt(uint32_t Index) const;
  /// The outermost function body around a token.
  const Scope *functionAt(uint32_t Index) const;
  /// The macro whose definition holds a token.
  const Macro *macroAt(uint32_t Index) const;
  /// Is the token in code or in a macro's body, and not in another directive?
  bool inCode(uint32_t Index) const;
};

/// Source must outlive the result.
ScannedFile scanFile(const File &Source);

} // namespace hipshift

#endif
