#include "Postponer.h"
#include "hipshift/Mappings/Dialect.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace hipshift {

void Postponer::consider(FunctionDecl &Function) {
  // The rules look into device code, and the parse itself needs the bodies of the other two kinds.
  if (Function.hasAttr<CUDADeviceAttr>() || Function.isConstexpr() ||
      Function.getReturnType()->getContainedDeducedType() || Function.isDefined())
    return;
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(Function.getLocation());
  auto [Known, IsNew] = IsLibrary.try_emplace(Sources.getFileID(Where), false);
  if (StringRef Name = Sources.getFilename(Where); IsNew && Name.consume_front(RocmHeaders)) {
    const SystemHeaderRow *Row = findSystemHeader((Name.split('/').first + "/*").str());
    Known->second = Row && !Row->Layer.empty();
  }
  if (!Known->second)
    return;
  // Clang takes such a function as defined, so it neither instantiates it nor misses its body.
  Function.setHasSkippedBody(true);
  Postponed.push_back(&Function);
}

bool Postponer::finish() {
  for (FunctionDecl *Function : Postponed)
    Function->setHasSkippedBody(false);
  return !Postponed.empty();
}

} // namespace hipshift
