// CMake's syntax, without loss.
//
// The tokens of a script cover every byte of its file once and in order, whatever the bytes are, so
// printing them gives the file back. Commands are a view of those tokens. A script with a syntax
// error has all its tokens and no commands.

#ifndef HIPSHIFT_BUILD_CMAKE_SYNTAX_H
#define HIPSHIFT_BUILD_CMAKE_SYNTAX_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hipshift::cmake {

enum class TokenKind : uint8_t { Space, Comment, Open, Close, Unquoted, Quoted, Bracket, Unclosed };

struct Token {
  TokenKind Kind = TokenKind::Space;
  Span Where;
};

/// An argument of a command. Parentheses inside a command are arguments too, as they are to CMake.
struct Argument {
  TokenKind Kind = TokenKind::Unquoted;
  Span Where;
  Span Content;         ///< Without quotes or brackets.
  llvm::StringRef Text; ///< Of Content, with escapes and references as they are written.

  /// The place of Part, which is a view into Text.
  Span spanOf(llvm::StringRef Part) const;
};

struct Command {
  std::string Name; ///< In lower case.
  Span NameSpan;
  Span Where; ///< From the name to the closing parenthesis.
  std::vector<Argument> Args;
  /// If it opens or continues a block, the index of the next clause and of the one that ends it.
  size_t Next = 0;
  size_t End = 0;

  bool opensBlock() const;
  bool isBlockClause() const;
  /// The text of an argument; empty if there are not that many.
  llvm::StringRef text(size_t Index) const;
  /// The index of the first argument with this text, or the number of arguments.
  size_t find(llvm::StringRef Text) const;
  bool has(llvm::StringRef Text) const { return find(Text) < Args.size(); }
};

struct SyntaxError {
  Span Where;
  std::string Message;
};

struct Script {
  const File *Source = nullptr;
  std::vector<Token> Tokens;
  std::vector<Command> Commands;
  std::optional<SyntaxError> Error;
};

using Scripts = std::map<FileId, Script>;

/// In a template, an `@NAME@` may stand where a command could.
Script parse(const File &Source);
Scripts parseAll(const FileSet &Files);
std::string print(const Script &Parsed);

/// The names in the `${NAME}` references of Text, as views into it. Computed names are left out.
std::vector<llvm::StringRef> referencesIn(llvm::StringRef Text);

/// Text written so that it stays text between double quotes.
std::string escape(llvm::StringRef Text);
/// Text as one argument, in quotes if it needs them.
std::string quote(llvm::StringRef Text);

} // namespace hipshift::cmake

#endif
