#include "Meetings.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// The parts of a name, as the support headers and hipCUB spell them.
constexpr llvm::StringLiteral Collectives[] = {"shfl",    "ballot", "match_",     "reduce",
                                               "Shuffle", "_scan",  "_partition", "MatchAny"};

/// Whether objects of the class let threads wait for each other. A thread's own pipeline does not.
bool isSharedBarrier(const CXXRecordDecl &Class) {
  if (Class.getName() != "pipeline")
    return Class.getName().contains_insensitive("barrier") || Class.getName() == "latch";
  return !Class.field_empty() && isa<ClassTemplateSpecializationDecl>(Class);
}

} // namespace

std::optional<Meeting> meetingOf(const Values &Sources, const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || Sources.isProjectCode(*Callee))
    return std::nullopt;
  if (isBlockBarrier(Call))
    return Meeting::Block;
  const llvm::StringRef Name = calleeName(*Call);
  const auto *Class = dyn_cast<CXXRecordDecl>(Callee->getDeclContext());
  if (Class && (Class->getName().starts_with("Block") || Class->getName().starts_with("Warp")) &&
      llvm::isUpper(Name.front()))
    return Class->getName().starts_with("Block") ? Meeting::Fence : Meeting::Warp;
  if (!isSupportCode(*Callee))
    return std::nullopt;
  if (Class ? isSharedBarrier(*Class) : Name.contains("barrier"))
    return isIn(Class ? NameGroup::BarrierWait : NameGroup::BarrierWaitFunction, Name)
               ? Meeting::Wait
               : Meeting::Arrival;
  if (Name == "syncwarp" || Name == "sync")
    return Meeting::Fence;
  const bool Collects = llvm::any_of(Collectives, [&](llvm::StringRef Part) {
    return Name.contains(Part) && Name != "tiled_partition";
  });
  return Collects || takesMask(*Call) || Name == "any" || Name == "all"
             ? std::optional(Meeting::Warp)
             : std::nullopt;
}

bool isBlockBarrier(const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  if (!Call)
    return false;
  llvm::StringRef Name = calleeName(*Call);
  if (Name != "sync")
    return Name.starts_with("syncthreads") || Name == "barrier_sync";
  const Expr *Group = Call->getNumArgs() == 1 ? Call->getArg(0) : objectOf(*Call);
  const CXXRecordDecl *Class = Group ? bare(Group)->getType()->getAsCXXRecordDecl() : nullptr;
  return Class && (Class->getName() == "thread_block" || Class->getName() == "grid_group");
}

bool isNamedBarrier(const CallExpr &Call) {
  return !objectOf(Call) &&
         (calleeName(Call) == "barrier_sync_count" || calleeName(Call) == "barrier_arrive") &&
         isSupportCode(*Call.getDirectCallee());
}

bool takesMask(const CallExpr &Call) {
  const llvm::StringRef Name = calleeName(Call);
  return (Name == "syncwarp" || Name.ends_with("_sync")) && !isBlockBarrier(&Call) &&
         !objectOf(Call) && Call.getNumArgs() != 0 && isSupportCode(*Call.getDirectCallee());
}

bool isAgreed(Values &Sources, Value Start) {
  const auto *Call = dyn_cast<CallExpr>(Sources.resolve(Start).Node);
  llvm::StringRef Name = Call ? calleeName(*Call) : "";
  Name.consume_back("_sync");
  return llvm::is_contained({"shfl", "any", "all", "ballot"}, Name) &&
         !Sources.isProjectCode(*Call->getDirectCallee());
}

} // namespace hipshift::warp
