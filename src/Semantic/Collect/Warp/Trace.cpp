#include "Trace.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// Bounds the work on a kernel whose helpers call each other many times over.
constexpr unsigned MaxCallsWalked = 2000;

/// Whether control never passes beyond Node.
bool leaves(const Stmt *Node) {
  if (const auto *Compound = dyn_cast_or_null<CompoundStmt>(Node))
    return leaves(Compound->body_back());
  if (const auto *Label = dyn_cast_or_null<SwitchCase>(Node))
    return leaves(Label->getSubStmt());
  return isa_and_nonnull<ReturnStmt, ContinueStmt, BreakStmt>(Node);
}

/// The guard of the statements that these labels of the switch lead to.
Guard guardOfCases(Values &Sources, const SwitchStmt &Switch,
                   llvm::ArrayRef<const SwitchCase *> Labels, const Frame *In) {
  const bool ByDefault = llvm::any_of(Labels, llvm::IsaPred<DefaultStmt>);
  Guard Result{nullptr, {Switch.getCond(), In}, !ByDefault, &Switch, {}};
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (const auto *Case = dyn_cast<CaseStmt>(Label);
        Case && llvm::is_contained(Labels, Label) != ByDefault)
      if (std::optional<int64_t> Number = Sources.constant({Case->getLHS(), In}))
        Result.Cases.push_back(*Number);
  return Result;
}

} // namespace

Trace::Trace(Values &Sources, Summaries &Contents, const FunctionDecl &Function)
    : Sources(Sources), Contents(Contents), Top{&Function}, Whole(Contents.of(Function)) {
  visit(Function.getBody(), {&Top});
}

void Trace::visit(const Stmt *Root, Path Here) {
  forEachNode(Root, [&](const Stmt *Node) {
    if (std::optional<Loop> Parts = asLoop(Node)) {
      visitLoop(*Node, *Parts, Here);
    } else if (const auto *Block = dyn_cast<CompoundStmt>(Node)) {
      visitSequence(*Block, Here, nullptr);
    } else if (const auto *Branch = dyn_cast<IfStmt>(Node); Branch && Branch->getCond()) {
      visit(Branch->getInit(), Here);
      visit(Branch->getConditionVariableDeclStmt(), Here);
      visitArms(*Branch, Branch->getCond(), Branch->getThen(), Branch->getElse(), Here);
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Node)) {
      visitArms(*Choice, Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr(), Here);
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node);
               Switch && isa_and_nonnull<CompoundStmt>(Switch->getBody())) {
      visit(Switch->getCond(), Here);
      visitSequence(*cast<CompoundStmt>(Switch->getBody()), Here, Switch);
    } else if (isa<CallExpr, CXXConstructExpr>(Node) || assignedBy(Node)) {
      // Its operands come first, as when it runs.
      for (const Stmt *Operand : Node->children())
        visit(Operand, Here);
      visitOperation(*Node, Here);
    } else {
      visitOperation(*Node, Here);
      return !isa<LambdaExpr>(Node);
    }
    return false;
  });
}

void Trace::visitSequence(const CompoundStmt &Block, Path Here, const SwitchStmt *Switch) {
  const Path Outside = Here;
  llvm::SmallVector<const SwitchCase *> Labels;
  llvm::SmallVector<const VarDecl *> Objects;
  for (auto [Index, Statement] : llvm::enumerate(Block.body())) {
    if (Switch && isa<SwitchCase>(Statement)) {
      for (const auto *Label = cast<SwitchCase>(Statement); Label;
           Label = dyn_cast_or_null<SwitchCase>(Label->getSubStmt()))
        Labels.push_back(Label);
      Here = guarded(Outside, guardOfCases(Sources, *Switch, Labels, Here.In));
    }
    Here.At = &Positions.emplace_back(
        Position{Outside.At, &Block, static_cast<unsigned>(Index), Here.In});
    visit(Statement, Here);
    if (leaves(Statement))
      Labels.clear();
    if (const auto *Declarations = dyn_cast<DeclStmt>(Statement))
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Object = dyn_cast<VarDecl>(Declared); Object && Object->hasLocalStorage())
          Objects.push_back(Object);
    const auto *Branch = dyn_cast<IfStmt>(Statement);
    if (Branch && Branch->getCond() && leaves(Branch->getThen()) != leaves(Branch->getElse()))
      Here = guarded(
          Here, {nullptr, {Branch->getCond(), Here.In}, leaves(Branch->getElse()), Branch, {}});
  }
  for (const VarDecl *Object : llvm::reverse(Objects))
    visitCallee(Sources.enterDestructor(*Object, Here.In), Here);
}

void Trace::visitArms(const Stmt &Branch, const Expr *Condition, const Stmt *Then, const Stmt *Else,
                      Path Here) {
  visit(Condition, Here);
  visit(Then, guarded(Here, {nullptr, {Condition, Here.In}, true, &Branch, {}}));
  if (Else)
    visit(Else, guarded(Here, {nullptr, {Condition, Here.In}, false, &Branch, {}}));
}

void Trace::visitLoop(const Stmt &Node, const Loop &Parts, Path Here) {
  if (!Here.InSpin && Whole.Spins && Contents.of(Parts.Whole, Here.In).Watches)
    if (std::optional<Spin> Found = asSpin(Sources, Parts, Here.In)) {
      Event &Added = add(EventKind::Spins, Node, Here);
      Added.Wait = *Found;
      Added.Target = Found->Watched;
      Added.Address = Found->Address;
      Here.InSpin = !Found->Releases || Found->Exclusive;
    }
  LoopRun &Run = Loops.emplace_back(LoopRun{Events.size()});
  Here.Around = &Run;
  for (const Stmt *Part : Parts.Whole->children())
    visit(Part, Here);
  Run.End = Events.size();
}

void Trace::visitOperation(const Stmt &Node, Path Here) {
  if (std::optional<Meeting> Met = meetingOf(Sources, &Node)) {
    add(EventKind::Meets, Node, Here).Met = *Met;
    return;
  }
  if (Contents.foreignCallee(&Node))
    add(EventKind::CallsOut, Node, Here);
  if (const auto *Site = dyn_cast<Expr>(&Node))
    visitCallee(Sources.enter(*Site, Here.In), Here);
  if (Here.InSpin || !(Whole.Spins || Whole.UsesShared))
    return;
  auto AddAccess = [&](EventKind Kind, Value Address) -> Event & {
    Event &Added = add(Kind, Node, Here);
    Added.Address = Address;
    Added.Target = placeOf(Sources, Address);
    return Added;
  };
  const auto *Load = dyn_cast<ImplicitCastExpr>(&Node);
  if (std::optional<Access> Own = accessOf(Sources, &Node, Here.In)) {
    if (Own->Kind == AccessKind::Acquire || Own->Kind == AccessKind::Await) {
      Event &Added = AddAccess(EventKind::Spins, Own->Address);
      Added.Wait.Exclusive = Own->Kind == AccessKind::Acquire;
      Added.Wait.Conditions = {Own->Operation};
    } else if (Own->writes()) {
      AddAccess(EventKind::Writes, Own->Address);
    }
  } else if (Whole.UsesShared && Load && Load->getCastKind() == CK_LValueToRValue &&
             !localVariable(Load) && placeOf(Sources, {Load, Here.In}).Shared) {
    AddAccess(EventKind::ReadsShared, {Load->getSubExpr(), Here.In});
  }
}

void Trace::visitCallee(const Frame *Inner, Path Here) {
  if (!Inner)
    return;
  const bool Matters = Whole.Spins || Whole.UsesShared || Contents.of(*Inner->Function).isSuspect();
  if (!Matters || ++CallsWalked > MaxCallsWalked)
    return;
  Here.In = Inner;
  visit(Inner->Function->getBody(), Here);
}

Trace::Path Trace::guarded(Path Here, Guard New) {
  New.Outer = Here.Passed;
  Here.Passed = &Guards.emplace_back(std::move(New));
  return Here;
}

Event &Trace::add(EventKind Kind, const Stmt &Node, const Path &Here) {
  return Events.emplace_back(Event{Kind, &Node, Here.In, Here.Passed, Here.At, Here.Around});
}

} // namespace hipshift::warp
