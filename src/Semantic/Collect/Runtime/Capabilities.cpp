// Finds the conditions that depend on a GPU's compute capability, and writes each as a formula.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace hipshift {
namespace {

using Formula = std::vector<FormulaTerm>;

bool usesCapability(const Formula &Terms) {
  return llvm::any_of(Terms, [](const FormulaTerm &Term) {
    return Term.Kind == TermKind::Major || Term.Kind == TermKind::Minor;
  });
}

/// The variable, field or function whose value an expression is.
const Decl *sourceOf(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Call->getDirectCallee() ? Call->getDirectCallee()->getCanonicalDecl() : nullptr;
  const Decl *Named = isa<DeclRefExpr, MemberExpr>(E) ? E->getReferencedDeclOfCallee() : nullptr;
  return Named ? Named->getCanonicalDecl() : nullptr;
}

StringRef nameOf(const Decl *D) {
  const auto *Named = dyn_cast_or_null<NamedDecl>(D);
  return Named && Named->getIdentifier() ? Named->getName() : "";
}

/// Notes what each variable, field and function may hold or return.
class Definitions : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  llvm::DenseMap<const Decl *, llvm::SmallVector<const Expr *, 1>> Values;
  llvm::DenseMap<const Decl *, TermKind> Parts; ///< Those that hold `major` or `minor`.

  bool VisitVarDecl(VarDecl *D) override { return define(D, D->getInit()); }
  bool VisitReturnStmt(ReturnStmt *S) override { return define(Function, S->getRetValue()); }
  bool VisitBinaryOperator(BinaryOperator *E) override {
    return E->getOpcode() != BO_Assign || define(sourceOf(E->getLHS()), E->getRHS());
  }

  bool VisitMemberExpr(MemberExpr *E) override {
    const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
    if ((nameOf(Field) == "major" || nameOf(Field) == "minor") &&
        nameOf(Field->getParent()).starts_with("hipDeviceProp"))
      Parts[Field->getCanonicalDecl()] =
          Field->getName() == "major" ? TermKind::Major : TermKind::Minor;
    return true;
  }

  /// The attribute queries, also through the project's wrappers, name the attribute after the
  /// place.
  bool VisitCallExpr(CallExpr *E) override {
    if (E->getNumArgs() < 2)
      return true;
    StringRef Attribute = nameOf(sourceOf(E->getArg(1)));
    if (Attribute.consume_front("hipDeviceAttributeComputeCapability")) {
      receive(E->getArg(0), Attribute == "Major" ? TermKind::Major : TermKind::Minor);
    } else if (nameOf(E->getDirectCallee()) == "hipDeviceComputeCapability") {
      receive(E->getArg(0), TermKind::Major);
      receive(E->getArg(1), TermKind::Minor);
    }
    return true;
  }

private:
  bool define(const Decl *D, const Expr *Value) {
    if (D && Value && !Value->getType().isNull() && !Value->isInstantiationDependent() &&
        Value->getType()->isArithmeticType())
      Values[D->getCanonicalDecl()].push_back(Value);
    return true;
  }

  void receive(const Expr *Pointer, TermKind Part) {
    const auto *Address = dyn_cast<UnaryOperator>(Pointer->IgnoreParenCasts());
    if (const Decl *Target = Address && Address->getOpcode() == UO_AddrOf
                                 ? sourceOf(Address->getSubExpr())
                                 : nullptr)
      Parts[Target] = Part;
  }
};

bool launches(const Stmt *S) {
  return S && (isa<CUDAKernelCallExpr>(S) || llvm::any_of(S->children(), launches));
}

/// Does the statement end in leaving, with no result of other work?
bool leaves(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return !Block->body_empty() && leaves(Block->body_back());
  if (const auto *Return = dyn_cast<ReturnStmt>(S))
    return !Return->getRetValue() || !isa<CallExpr>(Return->getRetValue()->IgnoreParenCasts());
  const auto *E = dyn_cast<Expr>(S);
  if (!E)
    return isa<ContinueStmt>(S);
  const auto *Call = dyn_cast<CallExpr>(E->IgnoreImplicit());
  return isa<CXXThrowExpr>(E->IgnoreImplicit()) ||
         (Call && Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn());
}

class Collector : public ProjectVisitor {
public:
  Collector(CollectContext &Unit, const Definitions &Known) : ProjectVisitor(Unit), Known(Known) {}

  bool VisitIfStmt(IfStmt *S) override {
    const bool Refuses = !S->getElse() && leaves(S->getThen()) && !launches(S->getThen());
    return condition(S->getCond(), Refuses);
  }

  bool VisitBinaryOperator(BinaryOperator *E) override { return condition(E, /*Refuses=*/false); }

  bool VisitSwitchStmt(SwitchStmt *S) override {
    const Formula Chooser = formulaOf(S->getCond(), 0);
    for (const SwitchCase *Label = S->getSwitchCaseList(); Label && usesCapability(Chooser);
         Label = Label->getNextSwitchCase())
      if (const auto *Case = dyn_cast<CaseStmt>(Label))
        add(S->getCond(), joined(Chooser, formulaOf(Case->getLHS(), 0), "=="));
    return true;
  }

private:
  /// Statements are visited from the outside in, so the first to be seen is the whole condition.
  bool condition(const Expr *E, bool Refuses) {
    const auto *Test = E ? dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts()) : nullptr;
    if (!Test || !(Test->isComparisonOp() || Test->isLogicalOp()) || Parts.contains(Test))
      return true;
    markParts(Test);
    if (comparesCapability(Test))
      add(Test, formulaOf(Test, 0), Refuses);
    return true;
  }

  void markParts(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    Parts.insert(E);
    if (const auto *Logical = dyn_cast<BinaryOperator>(E); Logical && Logical->isLogicalOp()) {
      markParts(Logical->getLHS());
      markParts(Logical->getRHS());
    } else if (const auto *Not = dyn_cast<UnaryOperator>(E)) {
      markParts(Not->getSubExpr());
    }
  }

  /// A flag that holds an earlier comparison is that comparison's business.
  bool comparesCapability(const Expr *E) const {
    E = E->IgnoreParenImpCasts();
    if (const auto *Not = dyn_cast<UnaryOperator>(E))
      return comparesCapability(Not->getSubExpr());
    const auto *Test = dyn_cast<BinaryOperator>(E);
    if (Test && Test->isLogicalOp())
      return comparesCapability(Test->getLHS()) || comparesCapability(Test->getRHS());
    return Test && usesCapability(formulaOf(Test, 0));
  }

  void add(const Expr *E, Formula Terms, bool Refuses = false) {
    const Span Spelled = Unit.spelled(E->getSourceRange());
    Unit.add<CapabilityTest>(Spelled.valid() ? Spelled : Unit.used(E->getExprLoc()),
                             std::move(Terms), Refuses);
  }

  static Formula joined(Formula Left, const Formula &Right, StringRef Operator) {
    llvm::append_range(Left, Right);
    Left.push_back({TermKind::Operator, Operator.str()});
    return Left;
  }

  Formula formulaOf(const Expr *E, unsigned Depth) const {
    constexpr unsigned Deepest = 16;
    if (!E || E->isInstantiationDependent() || E->containsErrors() || E->getType().isNull() ||
        !E->getType()->isArithmeticType() || Depth > Deepest)
      return {FormulaTerm{TermKind::Unknown}};
    E = E->IgnoreParenCasts();
    if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      const bool Whole = Binary->getOpcode() == BO_Div && Binary->getType()->isIntegerType();
      return joined(formulaOf(Binary->getLHS(), Depth + 1), formulaOf(Binary->getRHS(), Depth + 1),
                    Whole ? "div" : Binary->getOpcodeStr());
    }
    if (const auto *Not = dyn_cast<UnaryOperator>(E); Not && Not->getOpcode() == UO_LNot)
      return joined(formulaOf(Not->getSubExpr(), Depth + 1), {{TermKind::Number, "0"}}, "==");
    if (Expr::EvalResult Constant; E->EvaluateAsRValue(Constant, Unit.context()) &&
                                   (Constant.Val.isInt() || Constant.Val.isFloat()))
      return {{TermKind::Number, Constant.Val.getAsString(Unit.context(), Unit.context().IntTy)}};
    return formulaOf(sourceOf(E), Depth);
  }

  /// Each step through a variable counts for much, so that cycles end soon.
  Formula formulaOf(const Decl *Source, unsigned Depth) const {
    if (const auto Part = Known.Parts.find(Source); Part != Known.Parts.end())
      return {FormulaTerm{Part->second}};
    if (const auto Found = Known.Values.find(Source); Found != Known.Values.end())
      for (const Expr *Value : ArrayRef(Found->second).take_back(4))
        if (Formula Terms = formulaOf(Value, Depth + 4); usesCapability(Terms))
          return Terms;
    return {FormulaTerm{TermKind::Unknown}};
  }

  const Definitions &Known;
  llvm::DenseSet<const Expr *> Parts;
};

} // namespace

void collectCapabilityTests(CollectContext &Unit) {
  if (Unit.OnDevice)
    return;
  Definitions Known(Unit);
  Known.run();
  if (!Known.Parts.empty())
    Collector(Unit, Known).run();
}

} // namespace hipshift
