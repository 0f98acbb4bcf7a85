// Finds the extent of the calls that Clang refuses in functions for both sides.

#include "hipshift/Core/Facts/HostCalls.h"
#include "Semantic/Collect/HipLibrary.h"
#include "Semantic/Collect/Meaning/DeviceCode.h"
#include "Semantic/Collect/Warp/Values.h"

using namespace clang;

namespace hipshift {

/// Does evaluating Node always reach a refused name? Clang may have kept only its operands.
static bool reachesRefused(const CollectContext &Unit, const Expr &Node) {
  const Span Whole = spelledAtUse(Unit, Node);
  return Whole.valid() && !Unit.Facts.within<RefusedHostName>(Whole).empty() &&
         !warp::anyNode(&Node, [](const Stmt *Part) {
           const auto *Binary = dyn_cast<BinaryOperator>(Part);
           return isa<AbstractConditionalOperator, LambdaExpr, StmtExpr>(Part) ||
                  (Binary && Binary->isLogicalOp());
         });
}

/// Only the outermost, as in `std::cout << a << b`.
static void addHostCalls(CollectContext &Unit, const Stmt *Node) {
  if (!Node || isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(Node))
    return;
  // The call of a conversion has no text of its own.
  const auto *Call = dyn_cast<CallExpr>(Node);
  if ((isa<RecoveryExpr>(Node) ||
       (Call && !isa_and_nonnull<CXXConversionDecl>(Call->getDirectCallee()))) &&
      reachesRefused(Unit, *cast<Expr>(Node)))
    return Unit.add<LibraryHostCall>(spelledAtUse(Unit, *cast<Expr>(Node)));
  for (const Stmt *Child : Node->children())
    addHostCalls(Unit, Child);
}

void collectHostCalls(CollectContext &Unit) {
  if (!Unit.OnDevice || Unit.Facts.of<RefusedHostName>().empty())
    return;
  for (const FunctionDecl *Function : Unit.shared<DeviceCode>().functions())
    if (runsOnHost(*Function))
      addHostCalls(Unit, Function->getBody());
}

} // namespace hipshift
