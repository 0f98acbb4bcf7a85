#include "Togetherness.h"
#include "Values.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace hipshift::warp {
namespace {

constexpr unsigned MaxCallDepth = 4;

/// The name of the variable that Place is, or is a member of.
const DeclRefExpr *nameOfOwner(const Expr *Place) {
  Place = Place->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return Member->isArrow() || Member->getMemberDecl()->getType()->isReferenceType()
               ? nullptr
               : nameOfOwner(Member->getBase());
  return dyn_cast<DeclRefExpr>(Place);
}

/// What decides whether the other children of a statement run.
std::optional<const Expr *> conditionOf(const Stmt &Node) {
  return llvm::TypeSwitch<const Stmt *, std::optional<const Expr *>>(&Node)
      .Case<IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt, CXXForRangeStmt,
            AbstractConditionalOperator>([](const auto *Branch) { return Branch->getCond(); })
      .Case([](const BinaryOperator *Both) {
        return Both->isLogicalOp() ? std::optional(Both->getLHS()) : std::nullopt;
      })
      .Default(std::nullopt);
}

} // namespace

Togetherness::Togetherness(const FunctionDecl &Start, unsigned Depth)
    : Context(Start.getASTContext()), Depth(Depth) {
  Reached.insert(&Start);
  for (size_t Before = 0; Before != findings();) {
    Before = findings();
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      Current = Reached[Next];
      SomeReturned = false;
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Current))
        for (const CXXCtorInitializer *Member : Constructor->inits())
          walk(Member->getInit(), CalledApart.contains(Current));
      walk(Current->getBody(), CalledApart.contains(Current));
    }
  }
}

size_t Togetherness::findings() const {
  return Reached.size() + CalledApart.size() + Differing.size() + LeftEarly.size();
}

void Togetherness::walk(const Stmt *Node, bool Apart) {
  if (!Node || isa<UnaryExprOrTypeTraitExpr, PseudoObjectExpr>(Node))
    return;
  Apart |= SomeReturned;
  IsUnderstood &= !isa<GotoStmt, IndirectGotoStmt, RecoveryExpr>(Node);
  if (const std::optional<const Expr *> Condition = conditionOf(*Node))
    return walkBranch(*Node, *Condition, Apart);
  noteChange(*Node, Apart);
  const auto *Lambda = dyn_cast<LambdaExpr>(Node);
  // A lambda's body is walked where it is called, and shows what it does to a captured variable.
  for (const Expr *Captured :
       Lambda ? ArrayRef(Lambda->capture_init_begin(), Lambda->capture_init_end())
              : ArrayRef<Expr *>())
    PlainUses.insert(Captured);
  for (const Stmt *Child : Node->children())
    if (!Lambda || Child != Lambda->getBody())
      walk(Child, Apart);
  if (const auto *Call = dyn_cast<CallExpr>(Node))
    noteCall(Call->getDirectCallee(), argumentsOf(*Call), Apart);
  else if (const auto *Built = dyn_cast<CXXConstructExpr>(Node))
    noteCall(Built->getConstructor(), {Built->getArgs(), Built->getNumArgs()}, Apart);
  else if (isa<BreakStmt, ContinueStmt, ReturnStmt>(Node))
    noteJump(*Node, Apart);
}

void Togetherness::walkBranch(const Stmt &Branch, const Expr *Condition, bool Apart) {
  const bool CanBeLeft = !isa<IfStmt, Expr>(Branch);
  Apart |= LeftEarly.contains(&Branch) || (Condition && differs(Condition));
  if (CanBeLeft)
    Around.push_back(&Branch);
  for (const Stmt *Child : Branch.children())
    walk(Child, Apart);
  if (CanBeLeft)
    Around.pop_back();
}

void Togetherness::noteJump(const Stmt &Jump, bool Apart) {
  const auto *Return = dyn_cast<ReturnStmt>(&Jump);
  if (Return && Return->getRetValue() && (Apart || differs(Return->getRetValue())))
    Differing.insert(Current);
  if (!Apart)
    return;
  SomeReturned |= Return != nullptr;
  for (const Stmt *Left : llvm::reverse(Around)) {
    LeftEarly.insert(Left);
    if (isa<BreakStmt>(Jump) || (isa<ContinueStmt>(Jump) && !isa<SwitchStmt>(Left)))
      break;
  }
}

void Togetherness::noteCall(const FunctionDecl *Callee, ArrayRef<const Expr *> Arguments,
                            bool Apart) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  IsUnderstood &= Callee && !(Method && Method->isVirtual());
  const FunctionDecl *Defined = Callee ? Callee->getDefinition() : nullptr;
  if (!Defined)
    return;
  Reached.insert(Defined);
  if (Apart)
    CalledApart.insert(Defined);
  for (const auto &[Parameter, Argument] : llvm::zip(Defined->parameters(), Arguments))
    if (differs(Argument))
      Differing.insert(Parameter);
}

void Togetherness::noteChange(const Stmt &Node, bool Apart) {
  const auto Assign = [&](const Expr *Target, const Expr *Value) {
    const DeclRefExpr *Name = nameOfOwner(Target);
    PlainUses.insert(Name);
    if (Name && (Apart || (Value && differs(Value))))
      Differing.insert(Name->getDecl());
  };
  if (const auto *Declared = dyn_cast<DeclStmt>(&Node)) {
    for (const Decl *Member : Declared->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Member);
          Variable && Variable->hasInit() && differs(Variable->getInit()))
        Differing.insert(Variable);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
    if (Binary->isAssignmentOp())
      Assign(Binary->getLHS(), Binary->getRHS());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&Node)) {
    if (Unary->isIncrementDecrementOp())
      Assign(Unary->getSubExpr(), nullptr);
  } else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Node)) {
    if (Cast->getCastKind() == CK_LValueToRValue || Cast->getType().isConstQualified())
      PlainUses.insert(nameOfOwner(Cast->getSubExpr()));
  } else if (const auto *Name = dyn_cast<DeclRefExpr>(&Node)) {
    if (isa<VarDecl>(Name->getDecl()) && !PlainUses.contains(Name) &&
        !Name->getType().isConstQualified())
      Differing.insert(Name->getDecl());
  }
}

bool Togetherness::differs(const Expr *Value) {
  Value = Value->IgnoreParenCasts();
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(Value)) {
    const auto *Member = dyn_cast<MSPropertyRefExpr>(bare(Property->getSyntacticForm()));
    return !Member || builtinOf(*Member).empty() || builtinOf(*Member) == "threadIdx";
  }
  if (Value->isInstantiationDependent())
    return true;
  if (Value->isEvaluatable(Context))
    return false;
  if (const DeclRefExpr *Name = nameOfOwner(Value)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return !Variable || !localVariable(Name) || Variable->isInitCapture() ||
           Differing.contains(Variable);
  }
  if (const auto *Call = dyn_cast<CallExpr>(Value))
    return resultDiffers(*Call);
  const auto *Unary = dyn_cast<UnaryOperator>(Value);
  if (!isa<BinaryOperator, ConditionalOperator>(Value) && !(Unary && Unary->isArithmeticOp()) &&
      !(Unary && Unary->isIncrementDecrementOp()))
    return true;
  return llvm::any_of(Value->children(),
                      [&](const Stmt *Operand) { return differs(cast<Expr>(Operand)); });
}

/// The callee is looked at by itself, so that its other calls do not spoil the answer for this one.
bool Togetherness::resultDiffers(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const FunctionDecl *Defined = Callee ? Callee->getDefinition() : nullptr;
  if (!Defined || objectOf(Call) || Depth == MaxCallDepth ||
      llvm::any_of(Call.arguments(), [&](const Expr *Argument) { return differs(Argument); }))
    return true;
  if (!ResultsDiffer.contains(Defined)) {
    const Togetherness Alone(*Defined, Depth + 1);
    ResultsDiffer[Defined] = !Alone.IsUnderstood || Alone.Differing.contains(Defined);
  }
  return ResultsDiffer[Defined];
}

} // namespace hipshift::warp
