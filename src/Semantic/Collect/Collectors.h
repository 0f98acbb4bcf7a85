// The collectors of facts. Each is in a file of its own, and asks one kind of question.

#ifndef HIPSHIFT_SEMANTIC_COLLECTORS_H
#define HIPSHIFT_SEMANTIC_COLLECTORS_H

#include <memory>

namespace clang {
class DiagnosticConsumer;
class PPCallbacks;
} // namespace clang

namespace hipshift {

class CollectContext;

/// These two listen while Clang runs.
std::unique_ptr<clang::PPCallbacks> watchPreprocessor(CollectContext &Unit);
std::unique_ptr<clang::DiagnosticConsumer> watchDiagnostics(CollectContext &Unit);

/// Runs every collector of Rules.def on the finished AST.
void collectFromAst(CollectContext &Unit);

} // namespace hipshift

#endif
