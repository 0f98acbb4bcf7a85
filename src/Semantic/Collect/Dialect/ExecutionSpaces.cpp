// nvcc merges the execution spaces of a function's declarations. Clang takes declarations that
// differ for overloads, which it rejects or, worse, accepts. This finds what each one lacks.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hipshift {
namespace {

enum Space : unsigned { Host = 1, Device = 2, Global = 4 };

template <typename Attribute> bool spells(const FunctionDecl &F) {
  return any_of(F.specific_attrs<Attribute>(),
                [](const Attribute *A) { return !A->isImplicit() && !A->isInherited(); });
}

unsigned spacesOf(const FunctionDecl &F) {
  return (spells<CUDAHostAttr>(F) ? Host : 0U) | (spells<CUDADeviceAttr>(F) ? Device : 0U) |
         (spells<CUDAGlobalAttr>(F) ? Global : 0U);
}

class Collector : public ProjectWalker {
public:
  explicit Collector(CollectContext &Unit) : ProjectWalker(Unit) {
    ShouldVisitTemplateInstantiations = false;
  }

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (!F->isImplicit())
      ByName[{F->getDeclContext()->getRedeclContext()->getPrimaryContext(), F->getDeclName()}]
          .push_back(F);
    return true;
  }

  void report() {
    for (const auto &[Name, All] : ByName)
      for (const FunctionDecl *Candidate : All)
        compare(*Candidate, All);
  }

private:
  bool sameFunction(const FunctionDecl &A, const FunctionDecl &B) const {
    const FunctionTemplateDecl *First = A.getDescribedFunctionTemplate();
    const FunctionTemplateDecl *Second = B.getDescribedFunctionTemplate();
    if (First && Second &&
        First->getTemplateParameters()->size() != Second->getTemplateParameters()->size())
      return false;
    return !First == !Second && !A.isFunctionTemplateSpecialization() &&
           !B.isFunctionTemplateSpecialization() &&
           Unit.context().hasSameFunctionTypeIgnoringExceptionSpec(A.getType(), B.getType());
  }

  void compare(const FunctionDecl &Own, ArrayRef<const FunctionDecl *> All) {
    unsigned Merged = spacesOf(Own);
    unsigned Bodies = 0;
    bool Split = false;
    for (const FunctionDecl *Other : All) {
      if (sameFunction(Own, *Other)) {
        Merged |= spacesOf(*Other);
        Bodies += Other->doesThisDeclarationHaveABody();
        Split |= Other->isInvalidDecl() || isa<CXXDestructorDecl>(Own) ||
                 Other->getCanonicalDecl() != Own.getCanonicalDecl();
      }
    }
    // Two bodies are overloads on purpose, written for Clang.
    unsigned Missing = (Merged & Global ? Global : Merged) & ~spacesOf(Own);
    if (!Split || Bodies > 1 || Missing == 0 || Merged == Host)
      return;
    Unit.add<MissingSpace>(startOf(Own), (Missing & Host) != 0, (Missing & Device) != 0,
                           (Missing & Global) != 0);
  }

  /// Before the declaration's specifiers, in the macro that holds its parameters if one does.
  Span startOf(const FunctionDecl &F) const {
    FunctionTypeLoc Type = F.getFunctionTypeLoc();
    Span Whole = Unit.spelled({F.getInnerLocStart(), Type ? Type.getRParenLoc() : F.getLocation()});
    return Whole.valid() ? Whole.start() : Unit.spelled(F.getInnerLocStart()).start();
  }

  llvm::MapVector<std::pair<const DeclContext *, DeclarationName>,
                  SmallVector<const FunctionDecl *, 2>>
      ByName;
};

} // namespace

void collectExecutionSpaces(CollectContext &Unit) {
  if (!Unit.isHip())
    return;
  Collector Found(Unit);
  Found.walk();
  Found.report();
}

} // namespace hipshift
