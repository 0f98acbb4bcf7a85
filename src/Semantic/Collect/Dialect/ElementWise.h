// Proves that one of the project's operators on vectors computes what HIP's does.

#ifndef HIPSHIFT_SEMANTIC_ELEMENTWISE_H
#define HIPSHIFT_SEMANTIC_ELEMENTWISE_H

#include "Semantic/Collect/HipLibrary.h"

namespace hipshift {

/// Does the operator apply its own symbol to each element of Type, and do nothing else? False
/// where that cannot be shown. It may be a template's pattern.
bool isElementWise(const clang::FunctionDecl &Operator, const Vector &Type);

} // namespace hipshift

#endif
