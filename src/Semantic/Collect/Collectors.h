// The collectors of facts. Each is in a file of its own, and asks one kind of question.

#ifndef HIPSHIFT_SEMANTIC_COLLECTORS_H
#define HIPSHIFT_SEMANTIC_COLLECTORS_H

#include <memory>

namespace clang {
class DiagnosticConsumer;
class PPCallbacks;
} // namespace clang

namespace hipshift {

class Parse;

/// These two listen while Clang runs.
std::unique_ptr<clang::PPCallbacks> watchPreprocessor(Parse &Unit);
std::unique_ptr<clang::DiagnosticConsumer> watchDiagnostics(Parse &Unit);

/// Runs every collector of Collectors.def on the finished AST.
void collectFromAst(Parse &Unit);

} // namespace hipshift

#endif
