// Finds the statements that rules change, and lays out those that they add.

#ifndef HIPSHIFT_RULES_STATEMENTS_H
#define HIPSHIFT_RULES_STATEMENTS_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

class MacroText;

/// Is the token in a function whose head says that only the device runs it? With Macros, the head
/// may say so through the project's macros.
bool isInDeviceFunction(const ScannedFile &Scan, uint32_t Index, const MacroText *Macros = nullptr);

/// Is it in a function whose head says that the device runs it, whether or not the host does?
bool isInFunctionForDevice(const ScannedFile &Scan, uint32_t Index);

/// The body of the macro around a token, or else the outermost function with its head. Empty if
/// there is neither.
TokenRange definitionAround(const ScannedFile &Scan, uint32_t Index);

/// Does any class of the project have a member of this name?
bool declaresMember(const Project &Code, llvm::StringRef Name);

/// The first token of the `A<T>::B::name` that ends at Name, or None.
uint32_t qualifiedStart(const ScannedFile &Scan, uint32_t Name);

/// The declaration around a token, without its semicolon.
TokenRange declarationAround(const ScannedFile &Scan, uint32_t Index);

/// Adds Statement to the block that Bracket closes: on a line of its own if the bracket has one,
/// indented like the block's first statement.
Edit lastStatement(const ScannedFile &Scan, Span Bracket, llvm::StringRef Statement);

/// Adds Statement after an opening brace, in the same way. Of several, the lowest Rank is first.
Edit firstStatement(const ScannedFile &Scan, Span Brace, llvm::StringRef Statement, int Rank);

/// Makes whole statements part of one that starts with Opening and ends with Closing and a
/// semicolon. Those get lines of their own if the statements have theirs.
llvm::SmallVector<Edit> encloseStatements(const ScannedFile &Scan, Span Statements,
                                          llvm::StringRef Opening, llvm::StringRef Closing);

/// A directive on a line of its own at Offset, which has only blanks or code beside it.
Edit directiveAt(const File &In, uint32_t Offset, const llvm::Twine &Directive);

} // namespace hipshift

#endif
