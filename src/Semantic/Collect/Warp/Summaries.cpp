#include "Summaries.h"
#include "Meetings.h"
#include "Spins.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace hipshift::warp {
namespace {

bool readsRow(const Stmt *Node) {
  const auto *Property = dyn_cast<PseudoObjectExpr>(Node);
  const auto *Member =
      Property ? dyn_cast<MSPropertyRefExpr>(bare(Property->getSyntacticForm())) : nullptr;
  return Member && Member->getPropertyDecl()->getName() != "x" && builtinOf(*Member) == "threadIdx";
}

} // namespace

const Summary &Summaries::of(const FunctionDecl &Function) {
  // A recursive call finds the empty entry.
  auto [Entry, New] = Known.try_emplace(&Function);
  const Frame Alone{&Function};
  if (New)
    Entry->second = of(Function.getBody(), &Alone);
  return Entry->second;
}

Summary Summaries::of(const Stmt *Root, const Frame *In) {
  Summary Result;
  bool Loops = false;
  forEachNode(Root, [&](const Stmt *Node) {
    Result.Meets |= meetingOf(Sources, Node).has_value();
    if (std::optional<Access> Own = accessOf(Sources, Node, In)) {
      Result.Watches |= Own->Kind != AccessKind::Store && Own->Kind != AccessKind::Count;
      Result.Spins |= Own->Kind == AccessKind::Acquire || Own->Kind == AccessKind::Await;
    }
    Loops = Loops || asLoop(Node);
    const auto *Use = dyn_cast<DeclRefExpr>(Node);
    Result.UsesShared |= Use && Use->getDecl()->hasAttr<CUDASharedAttr>();
    Result.UsesRows |= readsRow(Node);
    Result.CallsOut |= foreignCallee(Node) != nullptr;
    const auto *Site = dyn_cast<Expr>(Node);
    if (const FunctionDecl *Callee = Site ? Sources.definitionOf(*Site) : nullptr) {
      const Summary &Inner = of(*Callee);
      for (bool Summary::*Trait : {&Summary::Meets, &Summary::Watches, &Summary::Spins,
                                   &Summary::UsesShared, &Summary::UsesRows, &Summary::CallsOut})
        Result.*Trait |= Inner.*Trait;
    }
    return true;
  });
  Result.Spins |= Loops && Result.Watches;
  return Result;
}

const FunctionDecl *Summaries::foreignCallee(const Stmt *Node) const {
  const auto *Call = dyn_cast<CallExpr>(Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  bool Foreign = Callee && Callee->hasAttr<CUDADeviceAttr>() && !Callee->isDefined() &&
                 Sources.isProjectCode(*Callee);
  return Foreign ? Callee : nullptr;
}

} // namespace hipshift::warp
