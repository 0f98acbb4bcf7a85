#include "Summaries.h"
#include "Spins.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetOperations.h"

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

llvm::StringRef meetingOf(const Stmt *Node) {
  if (isBlockBarrier(Node))
    return "syncthreads";
  const auto *Call = dyn_cast<CallExpr>(Node);
  llvm::StringRef Name = Call && !objectOf(*Call) ? calleeName(*Call) : "";
  if (Name != "syncwarp" && !Name.ends_with("_sync"))
    return "";
  const auto *Space = dyn_cast<NamespaceDecl>(Call->getDirectCallee()->getDeclContext());
  return Space && Space->getName() == "hipshift" && Call->getNumArgs() != 0 ? Name : "";
}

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
  std::vector<const IfStmt *> Branches;
  forEachNode(Root, [&](const Stmt *Node) {
    if (llvm::StringRef Meeting = meetingOf(Node); !Meeting.empty())
      Result.Meetings.insert(Meeting);
    if (std::optional<Access> Own = accessOf(Sources, Node, In))
      Result.Watches |= Own->Kind != AccessKind::Store && Own->Kind != AccessKind::Count;
    if (const auto *Branch = dyn_cast<IfStmt>(Node); Branch && Branch->getElse())
      Branches.push_back(Branch);
    Loops = Loops || asLoop(Node);
    Result.UsesRows |= readsRow(Node);
    Result.Suspect |= foreignCallee(Node) != nullptr || isBarrierWait(Sources, Node);
    const auto *Call = dyn_cast<CallExpr>(Node);
    if (const FunctionDecl *Callee = Call ? Sources.definitionOf(*Call) : nullptr) {
      const Summary &Inner = of(*Callee);
      Result.Meetings.insert(Inner.Meetings.begin(), Inner.Meetings.end());
      Result.Watches |= Inner.Watches;
      Result.UsesRows |= Inner.UsesRows;
      Result.Suspect |= Inner.Suspect;
    }
    return true;
  });
  Result.Suspect = Result.Suspect || (Loops && Result.Watches) ||
                   (!Result.Meetings.empty() && llvm::any_of(Branches, [&](const IfStmt *Branch) {
                     return !inBothArms(*Branch).empty();
                   }));
  return Result;
}

std::set<llvm::StringRef> Summaries::meetingsIn(const Stmt *Root) {
  std::set<llvm::StringRef> Meetings;
  forEachNode(Root, [&](const Stmt *Node) {
    if (llvm::StringRef Meeting = meetingOf(Node); !Meeting.empty())
      Meetings.insert(Meeting);
    const auto *Call = dyn_cast<CallExpr>(Node);
    if (const FunctionDecl *Callee = Call ? Sources.definitionOf(*Call) : nullptr)
      Meetings.insert(of(*Callee).Meetings.begin(), of(*Callee).Meetings.end());
    return true;
  });
  return Meetings;
}

std::set<llvm::StringRef> Summaries::inBothArms(const IfStmt &Branch) {
  if (!Branch.getElse() || Branch.isConstexpr())
    return {};
  std::set<llvm::StringRef> First = meetingsIn(Branch.getThen());
  return First.empty() ? First : llvm::set_intersection(First, meetingsIn(Branch.getElse()));
}

const FunctionDecl *Summaries::foreignCallee(const Stmt *Node) const {
  const auto *Call = dyn_cast<CallExpr>(Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  bool Foreign = Callee && Callee->hasAttr<CUDADeviceAttr>() && !Callee->isDefined() &&
                 Sources.isProjectCode(*Callee);
  return Foreign ? Callee : nullptr;
}

} // namespace hipshift::warp
