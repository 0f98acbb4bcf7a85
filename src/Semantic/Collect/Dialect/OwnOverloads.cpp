// Finds the project's functions and operators that HIP also declares, and the uses of an operator
// where HIP's is chosen over the project's. CUDA has no operators on vectors, so in the original
// every such use meant the project's.

#include "ElementWise.h"
#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace hipshift {
namespace {

bool takeSameTypes(const FunctionDecl &One, const FunctionDecl &Other) {
  return llvm::equal(One.parameters(), Other.parameters(), [](ParmVarDecl *A, ParmVarDecl *B) {
    return bareType(A->getType()) == bareType(B->getType());
  });
}

/// Is it global, or in a namespace that a global using-directive opens?
bool competesWithGlobals(const FunctionDecl &F) {
  const DeclContext *Home = F.getDeclContext()->getRedeclContext();
  const DeclContext *Global = F.getTranslationUnitDecl();
  return Global->InEnclosingNamespaceSetOf(Home) ||
         any_of(Global->using_directives(), [&](const UsingDirectiveDecl *Using) {
           return Using->getNominatedNamespace()->Equals(Home);
         });
}

bool hasGlobalTwin(const FunctionDecl &F) {
  // A bare prototype may be meant for the toolkit's own function.
  bool MayBeToolkits =
      !F.isDefined() && !F.isOverloadedOperator() && !F.getName().starts_with("atomic");
  if (F.isExternC() || MayBeToolkits)
    return false;
  auto IsTwin = [&](const FunctionDecl *Other) {
    return isHips(*Other) && takeSameTypes(F, *Other) && F.isTemplated() == Other->isTemplated() &&
           ((runsOnDevice(F) && runsOnDevice(*Other)) || (runsOnHost(F) && runsOnHost(*Other)));
  };
  for (const NamedDecl *Found : F.getTranslationUnitDecl()->lookup(F.getDeclName()))
    if (const FunctionDecl *Other = Found->getAsFunction();
        Other && any_of(Other->redecls(), IsTwin))
      return F.isOverloadedOperator() || competesWithGlobals(F);
  return false;
}

/// HIP's classes declare these as members or friends that are no templates, so a call cannot tell
/// them from the project's. Its other operators are templates, which give way.
bool hasTwinInClass(const FunctionDecl &F) {
  OverloadedOperatorKind Kind = F.getOverloadedOperator();
  if (Kind == OO_None || F.isTemplated())
    return false;
  QualType Operand = bareType(F.getParamDecl(0)->getType());
  bool Uniform = F.getNumParams() == 1 || bareType(F.getParamDecl(1)->getType()) == Operand;
  if (asVector(Operand))
    return Kind == OO_PlusPlus || Kind == OO_MinusMinus ||
           (Uniform && F.getNumParams() == 2 &&
            llvm::is_contained(
                {OO_Star, OO_Slash, OO_PlusEqual, OO_MinusEqual, OO_StarEqual, OO_SlashEqual},
                Kind));
  // Half has all of its operators, or, if they are switched off, none.
  const CXXRecordDecl *Class = Operand->getAsCXXRecordDecl();
  return Uniform && Class && isHips(*Class) && Class->getName().starts_with("__half") &&
         !Class->lookup(F.getASTContext().DeclarationNames.getCXXOperatorName(OO_PlusEqual))
              .empty();
}

/// A `__device__` function wins a tie with HIP's, unless it is declared just as HIP's friend is.
bool winsAnyway(const FunctionDecl &F) {
  return !runsOnHost(F) && asVector(F.getParamDecl(0)->getType()) &&
         !(F.getNumParams() == 2 && !F.getParamDecl(0)->getType()->isReferenceType() &&
           F.getParamDecl(1)->getType()->isReferenceType());
}

std::optional<Vector> vectorParameter(const FunctionDecl &F) {
  for (const ParmVarDecl *Parameter : F.parameters())
    if (std::optional<Vector> Type = asVector(Parameter->getType()))
      return Type;
  return std::nullopt;
}

/// May HIP's operator take its place, and may it become a template?
bool canGiveWay(const FunctionDecl &F) {
  std::optional<Vector> Type = vectorParameter(F);
  return Type && F.isOverloadedOperator() && F.isFirstDecl() && F.doesThisDeclarationHaveABody() &&
         (F.isInlined() || !F.isExternallyVisible()) && !F.isConstexpr() &&
         !F.isInExternCContext() && !F.getFriendObjectKind() && isElementWise(F, *Type);
}

/// HIP's `!=` and orderings of pairs, and its `<=` and `>=` of half, are not CUDA's.
void checkHalfComparison(CollectContext &Unit, const CXXOperatorCallExpr &Use,
                         const FunctionDecl &Chosen) {
  if (!Use.isComparisonOp() || Use.getOperator() == OO_EqualEqual || Chosen.getNumParams() == 0)
    return;
  const CXXRecordDecl *Class = bareType(Chosen.getParamDecl(0)->getType())->getAsCXXRecordDecl();
  StringRef Name = Class ? Class->getName() : "";
  bool OfPairs = isIn(NameGroup::HalfPair, Name);
  bool OrEqual = Use.getOperator() == OO_LessEqual || Use.getOperator() == OO_GreaterEqual;
  if (OfPairs || (Name == "__half" && OrEqual))
    Unit.add<HalfComparison>(Unit.spelled(Use.getOperatorLoc()), OfPairs);
}

bool isDerivedVector(const Expr *Operand) {
  const CXXRecordDecl *Class = Operand->getType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         any_of(Class->bases(),
                [](const CXXBaseSpecifier &Base) { return asVector(Base.getType()); });
}

bool dependedOnParameter(const Expr *Operand) {
  const QualType Type = Operand->getType();
  return !Type->isArithmeticType() &&
         (Type->getAs<SubstTemplateTypeParmType>() || Type->getContainedAutoType() ||
          isa_and_nonnull<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl()));
}

/// Null unless a class of the project's has just one.
const CXXConversionDecl *conversionToNumber(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || asVector(Type))
    return nullptr;
  SmallVector<const CXXConversionDecl *> Found;
  for (const NamedDecl *Member : Class->getVisibleConversionFunctions())
    if (const auto *Conversion = dyn_cast<CXXConversionDecl>(Member);
        Conversion && !Conversion->isExplicit() && !isHips(*Conversion) &&
        bareType(Conversion->getConversionType())->isArithmeticType())
      Found.push_back(Conversion);
  return Found.size() == 1 ? Found.front() : nullptr;
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (isa<CXXMethodDecl>(F) || F->isTemplateInstantiation() || F->getNumParams() == 0 ||
        !(F->isOverloadedOperator() || F->getIdentifier()))
      return true;
    if (F->isOverloadedOperator())
      Operators.push_back(F);
    bool Clashes = (hasTwinInClass(*F) && !winsAnyway(*F)) || hasGlobalTwin(*F);
    // A macro that declares one that clashes may declare others, which an edit to it also changes.
    bool Bystander = F->getLocation().isMacroID() && F->isOverloadedOperator();
    if (!F->hasAttr<EnableIfAttr>() && (Clashes || (Bystander && !F->isTemplated())))
      Unit.add<OwnOverload>(Unit.spelled({F->getInnerLocStart(), F->getLocation()}), Clashes,
                            canGiveWay(*F));
    return true;
  }

  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr *E) override {
    const FunctionDecl *Chosen = E->getDirectCallee();
    if (Chosen && E->getOperator() != OO_Equal && !E->containsErrors() && isHips(*Chosen) &&
        any_of(E->arguments(), [](const Expr *Argument) { return asVector(Argument->getType()); }))
      Uses.push_back({E, Function});
    if (Chosen && isHips(*Chosen))
      checkHalfComparison(Unit, *E, *Chosen);
    return true;
  }

  bool VisitRecoveryExpr(RecoveryExpr *E) override {
    if (!E->subExpressions().empty() && !isa<InitListExpr>(E->subExpressions().back()))
      if (std::optional<Vector> Type = asVector(E->subExpressions().front()->getType()))
        Failed.push_back(*Type);
    // With such a class on both sides, HIP's operators are ambiguous.
    if (ArrayRef<Expr *> Sides = E->subExpressions();
        Sides.size() == 2 && all_of(Sides, isDerivedVector))
      if (std::optional<Token> Between =
              Lexer::findNextToken(Unit.sources().getSpellingLoc(Sides[0]->getEndLoc()),
                                   Unit.sources(), Unit.Compiler.getLangOpts());
          Between && getBinOpPrecedence(Between->getKind(), true, true) > prec::Conditional)
        restoreConversions(Sides, Between->getLocation(),
                           tok::getPunctuatorSpelling(Between->getKind()), Function);
    return true;
  }

  /// Overload resolution may instantiate templates, so it waits until the traversal has ended.
  void finish() {
    for (auto [Use, Around] : Uses)
      if (const FunctionDecl *Own = ownChoice(*Use, Around))
        compare(*Use, *Own, Around);
      else if (!Use->isAssignmentOp())
        restoreConversions(operandsOf(*Use), Use->getOperatorLoc(),
                           getOperatorSpelling(Use->getOperator()), Around);
    // Only Clang can be told to prefer the project's operator.
    auto IsAmbiguous = [&](const FunctionDecl *F) {
      return hasTwinInClass(*F) && vectorParameter(*F) && !canGiveWay(*F) &&
             llvm::is_contained(Failed, *vectorParameter(*F));
    };
    if (!Unit.isHip() && llvm::any_of(Operators, IsAmbiguous))
      Unit.add<NeedsHipCompiler>({Unit.Job.What.File, 0, 0});
  }

private:
  static SmallVector<Expr *, 2> operandsOf(CXXOperatorCallExpr &Use) {
    SmallVector<Expr *, 2> Operands;
    for (Expr *Argument : Use.arguments())
      Operands.push_back(Argument->IgnoreUnlessSpelledInSource());
    return Operands;
  }

  /// The operator that the use would mean if there were only the project's.
  const FunctionDecl *ownChoice(CXXOperatorCallExpr &Use, const FunctionDecl *Around) const {
    Sema &Semantics = Unit.Compiler.getSema();
    Sema::ContextRAII Inside(Semantics,
                             Around ? const_cast<FunctionDecl *>(Around) : Semantics.CurContext);
    Sema::SFINAETrap Quiet(Semantics);
    UnresolvedSet<8> Candidates;
    for (FunctionDecl *Candidate : Operators)
      if (Candidate->getOverloadedOperator() == Use.getOperator() && !Candidate->isInvalidDecl() &&
          !Candidate->getLexicalDeclContext()->isDependentContext())
        Candidates.addDecl(Candidate->getDescribedFunctionTemplate()
                               ? static_cast<NamedDecl *>(Candidate->getDescribedFunctionTemplate())
                               : Candidate);
    OverloadCandidateSet Set(Use.getOperatorLoc(), OverloadCandidateSet::CSK_Operator);
    SmallVector<Expr *, 2> Operands = operandsOf(Use);
    Semantics.AddFunctionCandidates(Candidates, Operands, Set);
    OverloadCandidateSet::iterator Best;
    return Set.BestViableFunction(Semantics, Use.getOperatorLoc(), Best) == OR_Success
               ? Best->Function
               : nullptr;
  }

  /// A class that derives from a vector and converts to a number had that number's operators.
  void restoreConversions(ArrayRef<Expr *> Operands, SourceLocation Operator, StringRef Symbol,
                          const FunctionDecl *Around) {
    std::vector<OperandCast> Casts;
    Span Own;
    for (const Expr *Operand : Operands) {
      if (Operand->getType()->isArithmeticType())
        continue;
      const CXXConversionDecl *Conversion = conversionToNumber(Operand->getType());
      if (!Conversion)
        return;
      Own = Unit.spelled(Conversion->getLocation());
      Casts.push_back({Unit.spelled(Operand->getSourceRange()),
                       bareType(Conversion->getConversionType())
                           .getAsString(Unit.context().getPrintingPolicy())});
    }
    // A cast in a template would hold for every instantiation, so there the types must be fixed.
    if (Around && Around->isTemplateInstantiation() && any_of(Operands, dependedOnParameter))
      Casts.clear();
    if (Own.valid())
      Unit.add<DisplacedOperator>(Unit.spelled(Operator), Symbol, Own, Casts);
  }

  /// An operand that matches its parameter exactly makes the project's operator win. In a template
  /// a cast would hold for every instantiation, which may be wrong.
  void compare(CXXOperatorCallExpr &Use, const FunctionDecl &Own, const FunctionDecl *Around) {
    std::optional<Vector> Type = vectorParameter(Own);
    const FunctionDecl *Pattern =
        Own.getPrimaryTemplate() ? Own.getPrimaryTemplate()->getTemplatedDecl() : &Own;
    SmallVector<Expr *, 2> Operands = operandsOf(Use);
    auto SuitsHips = [&](const Expr *Argument) {
      return asVector(Argument->getType()) == Type || Argument->getType()->isArithmeticType();
    };
    if (Type && all_of(Operands, SuitsHips) && isElementWise(*Pattern, *Type))
      return;
    bool InTemplate = Pattern != &Own || (Around && Around->isTemplateInstantiation());
    Unit.add<DisplacedOperator>(
        Unit.spelled(Use.getOperatorLoc()), getOperatorSpelling(Use.getOperator()),
        Unit.spelled(Own.getLocation()),
        InTemplate ? std::vector<OperandCast>() : castsToMatch(Operands, Own));
  }

  std::vector<OperandCast> castsToMatch(ArrayRef<Expr *> Operands, const FunctionDecl &Own) const {
    std::vector<OperandCast> Casts;
    for (auto [Operand, Parameter] : zip(Operands, Own.parameters()))
      if (QualType Wanted = bareType(Parameter->getType()); bareType(Operand->getType()) != Wanted)
        Casts.push_back({Unit.spelled(Operand->getSourceRange()),
                         asVector(Wanted)
                             ? asVector(Wanted)->name()
                             : Wanted.getAsString(Unit.context().getPrintingPolicy())});
    return Casts;
  }

  std::vector<FunctionDecl *> Operators;
  std::vector<std::pair<CXXOperatorCallExpr *, const FunctionDecl *>> Uses;
  /// The vector types of the first operands of the expressions that Clang rejected.
  std::vector<Vector> Failed;
};

} // namespace

void collectOwnOverloads(CollectContext &Unit) {
  if (Unit.Job.What.Lang == Language::C)
    return;
  Collector Found(Unit);
  Found.run();
  Found.finish();
}

} // namespace hipshift
