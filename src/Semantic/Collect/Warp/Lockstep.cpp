// Finds the places where threads that share a wavefront depend on each other.
//
// It traces each kernel, and each device function that another unit may call, and hands the trace
// to the checks that Entry.h lists.

#include "Entry.h"
#include "Kernels.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace hipshift {
namespace warp {
namespace {

/// Lists the unit's device code, and the functions that it calls.
class DeviceFunctions : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  llvm::SetVector<const FunctionDecl *> Defined;
  llvm::DenseSet<const FunctionDecl *> Called;

  bool VisitFunctionDecl(FunctionDecl *Declared) override {
    const auto *Device = Declared->getAttr<CUDADeviceAttr>();
    bool OnDevice = Declared->hasAttr<CUDAGlobalAttr>() || (Device && !Device->isImplicit());
    if (OnDevice && Declared->doesThisDeclarationHaveABody() && Declared->getBody() &&
        !Declared->isDependentContext() && !isSupportCode(*Declared))
      Defined.insert(Declared);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }

  bool VisitCallExpr(CallExpr *Call) override { return call(Call->getDirectCallee()); }

  bool VisitCXXConstructExpr(CXXConstructExpr *Built) override {
    return call(Built->getConstructor()) &&
           call(Built->getConstructor()->getParent()->getDestructor());
  }

private:
  bool call(const FunctionDecl *Callee) {
    if (Callee && Function && !Function->isDependentContext())
      Called.insert(Callee->getCanonicalDecl());
    return true;
  }
};

/// The largest block of each kernel that this unit launches. Absent if one is not constant.
using LaunchedShapes = llvm::DenseMap<const FunctionDecl *, std::optional<BlockShape>>;

LaunchedShapes shapesOf(llvm::ArrayRef<NamedKernel> Uses) {
  LaunchedShapes Shapes;
  for (const NamedKernel &Use : Uses) {
    if (Use.Role == KernelRole::Occupancy)
      continue;
    std::optional<BlockShape> &Largest =
        Shapes.try_emplace(Use.Kernel->getCanonicalDecl(), Use.Block).first->second;
    if (Largest && (!Use.Block || threadsOf(*Use.Block) > threadsOf(*Largest)))
      Largest = Use.Block;
  }
  return Shapes;
}

void check(Entry &Start) {
  checkSpins(Start);
  checkSplitMeetings(Start);
  checkExchanges(Start);
  for (const Event &Step : Start.Steps.events())
    if (Step.Kind == EventKind::CallsOut)
      Start.Unit.add<CrowdAtCall>(Start.Unit.used(Step.call().getExprLoc()),
                                  Step.call().getDirectCallee()->getQualifiedNameAsString(),
                                  crowdOf(Start.Threads.passing(Step.Passed)));
    else if (Step.Kind == EventKind::Meets && isNamedBarrier(Step.call()))
      Start.Unit.add<NamedBarrierUser>(Start.Unit.spelled(Start.Function.getBody()->getBeginLoc()),
                                       Start.routeTo(*Step.Node, Step.In));
}

void checkDeviceCode(CollectContext &Unit, Values &Sources, const LaunchedShapes &Shapes) {
  DeviceFunctions Code(Unit);
  Code.run();
  Summaries Contents(Sources);
  std::vector<Span> Spread;
  for (const FunctionDecl *Function : Code.Defined) {
    const bool CalledHere = Code.Called.contains(Function->getCanonicalDecl());
    const bool Exported = Unit.context().GetGVALinkageForFunction(Function) == GVA_StrongExternal;
    if (!(Function->hasAttr<CUDAGlobalAttr>() || Exported || (!CalledHere && Function->isUsed())) ||
        !Contents.of(*Function).isSuspect())
      continue;
    const std::optional<BlockShape> Launched = Shapes.lookup(Function->getCanonicalDecl());
    llvm::SmallVector<BlockShape, 2> Guesses{Launched.value_or(GuessedLine)};
    if (!Launched && Contents.of(*Function).UsesRows)
      Guesses.push_back(GuessedRows);
    for (const BlockShape &Shape : Guesses) {
      Entry Start(Unit, Sources, Contents, *Function, Shape, CalledHere);
      check(Start);
      if (Start.NeedsSpreading && Start.isKernel())
        Spread.push_back(nameOfKernel(Unit, *Function));
    }
  }
  // The instantiations of a template share its text, and may share its launches.
  for (const FunctionDecl *Function : Code.Defined)
    if (!Spread.empty() && Function->hasAttr<CUDAGlobalAttr>() &&
        llvm::is_contained(Spread, nameOfKernel(Unit, *Function)))
      describeLayout(Unit, *Function);
}

} // namespace
} // namespace warp

void collectLockstep(CollectContext &Unit) {
  warp::Values Sources(Unit.context());
  const std::vector<warp::NamedKernel> Uses = warp::findKernelUses(Unit, Sources);
  if (Unit.OnDevice)
    return warp::checkDeviceCode(Unit, Sources, warp::shapesOf(Uses));
  for (const warp::NamedKernel &Use : Uses)
    warp::describeUse(Unit, Use);
}

} // namespace hipshift
