#include "Entry.h"
#include "Kernels.h"

using namespace clang;

namespace hipshift::warp {

Route Entry::routeTo(const Stmt &At, const Frame *In) const {
  while (In->Caller && In->Caller->Caller)
    In = In->Caller;
  const Span Use = Unit.used(In->Site ? In->Site->getExprLoc() : At.getBeginLoc());
  const bool Elsewhere = Use.valid() && Use != Unit.spelled(At.getBeginLoc());
  return {Function.getQualifiedNameAsString(), nameOfKernel(Unit, Function), isKernel(),
          CalledHere && !isKernel(), Elsewhere ? std::optional(Use) : std::nullopt};
}

void Entry::addDependence(const Stmt &At, const Frame *In, Rendezvous Kind, Crowd Nearest,
                          llvm::StringRef Callee) {
  if (Nearest == Crowd::One)
    return;
  NeedsSpreading |= Nearest == Crowd::Warps;
  const Span Spelled = Unit.spelled(At.getBeginLoc());
  Unit.add<Dependence>(Spelled.valid() ? Spelled : Unit.used(At.getBeginLoc()), routeTo(At, In),
                       Kind, Nearest, Callee);
}

} // namespace hipshift::warp
