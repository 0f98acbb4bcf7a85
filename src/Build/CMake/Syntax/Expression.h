// Generator expressions: `$<...>`.

#ifndef HIPSHIFT_BUILD_CMAKE_EXPRESSION_H
#define HIPSHIFT_BUILD_CMAKE_EXPRESSION_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace hipshift::cmake {

/// The length of the expression that Text starts with, or npos if it is not closed.
size_t expressionLength(llvm::StringRef Text);

/// Evaluates the expressions in Text for one language and no build type. `$<TARGET_OBJECTS:NAME>`
/// becomes `objects:NAME`. Those that it does not know are empty, and clear Known.
std::string evaluateExpressions(llvm::StringRef Text, llvm::StringRef Language, bool &Known);

} // namespace hipshift::cmake

#endif
