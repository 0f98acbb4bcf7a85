// Leaves the bodies of the host algorithms and kernels of Thrust and its like uninstantiated.
//
// One call of `thrust::sort` costs more than the rest of most units. A draft's facts seldom need
// it, so only the settled text pays for it.

#ifndef HIPSHIFT_SEMANTIC_POSTPONER_H
#define HIPSHIFT_SEMANTIC_POSTPONER_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace hipshift {

class Postponer {
public:
  /// RocmHeaders is the include folder, with a final `/`.
  explicit Postponer(std::string RocmHeaders) : RocmHeaders(std::move(RocmHeaders)) {}

  /// Clang has just queued this function for instantiation.
  void consider(clang::FunctionDecl &Function);
  /// Makes them plain declarations again, for the collectors. Returns whether there were any.
  bool finish();

private:
  std::string RocmHeaders;
  llvm::DenseMap<clang::FileID, bool> IsLibrary;
  std::vector<clang::FunctionDecl *> Postponed;
};

} // namespace hipshift

#endif
