// Answers the rules' questions about names: whose they are, and what they are applied to.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace hipshift {
namespace {

StringRef wordOf(DeclarationName Name) {
  const IdentifierInfo *Word = Name.getAsIdentifierInfo();
  return Word ? Word->getName() : "";
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitNamedDecl(NamedDecl *D) override {
    const auto *Member = dyn_cast<CXXMethodDecl>(D);
    bool NamedForClass = isa<CXXConstructorDecl>(D);
    return D->isImplicit() || use(NamedForClass ? Member->getParent() : D, D->getLocation());
  }
  bool VisitDeclRefExpr(DeclRefExpr *E) override { return use(E->getDecl(), E->getLocation()); }
  bool VisitTagTypeLoc(TagTypeLoc Type) override { return use(Type.getDecl(), Type.getNameLoc()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return use(Type.getDecl(), Type.getNameLoc());
  }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc Type) override {
    return use(Type.getDecl(), Type.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Type) override {
    return use(Type.getTypePtr()->getTemplateName().getAsTemplateDecl(), Type.getTemplateNameLoc());
  }

  bool VisitCXXConstructorDecl(CXXConstructorDecl *Constructor) override {
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (Init->isWritten() && Init->isAnyMemberInitializer())
        use(Init->getAnyMember(), Init->getMemberLocation());
    return true;
  }

  /// Before instantiation a call has only candidates. They decide if all are the project's.
  bool VisitOverloadExpr(OverloadExpr *E) override {
    bool AllOwn = all_of(E->decls(), [&](NamedDecl *D) { return isOwn(D->getUnderlyingDecl()); });
    return E->getNumDecls() == 0 || !AllOwn || use(*E->decls_begin(), E->getNameLoc());
  }

  bool VisitMemberExpr(MemberExpr *E) override {
    const ValueDecl *Member = E->getMemberDecl();
    if (Unit.Job.Watched.Members.count(wordOf(Member->getDeclName())))
      if (const auto *Record = dyn_cast<RecordDecl>(Member->getDeclContext()))
        Unit.add<MemberAccess>(Unit.spelled(E->getMemberLoc()), Member->getName(),
                               isOwn(Member) ? std::nullopt
                                             : std::optional(nameOfRecord(*Record).str()),
                               Unit.spelled(E->getSourceRange()));
    return use(Member, E->getMemberLoc());
  }

  bool VisitCallExpr(CallExpr *E) override {
    return call(E->getCallee(), {E->getArgs(), E->getNumArgs()});
  }

  /// A call that found no overload keeps its callee and arguments here.
  bool VisitRecoveryExpr(RecoveryExpr *E) override {
    ArrayRef<Expr *> Parts = E->subExpressions();
    return Parts.empty() || call(Parts.front(), Parts.drop_front());
  }

private:
  bool isOwn(const Decl *D) const { return Unit.inProject(D->getCanonicalDecl()->getLocation()); }

  bool use(const NamedDecl *D, SourceLocation Where) {
    StringRef Name = D ? wordOf(D->getDeclName()) : "";
    if (!Unit.Job.Watched.Names.count(Name))
      return true;
    bool Global = D->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
                  !isa<ParmVarDecl>(D) && !D->isTemplateParameter();
    if (isOwn(D))
      Unit.add<OwnName>(Unit.spelled(Where), Name, Global);
    else
      Unit.add<ToolkitName>(Unit.spelled(Where), Name);
    return true;
  }

  bool call(const Expr *Callee, ArrayRef<Expr *> Arguments) {
    DeclarationNameInfo Name;
    if (const auto *Direct = dyn_cast<DeclRefExpr>(Callee->IgnoreParenImpCasts()))
      Name = Direct->getNameInfo();
    else if (const auto *Open = dyn_cast<OverloadExpr>(Callee->IgnoreParenImpCasts()))
      Name = Open->getNameInfo();
    if (!Unit.Job.Watched.Callees.count(wordOf(Name.getName())))
      return true;
    std::vector<std::string> Types;
    for (const Expr *Argument : Arguments) {
      QualType Type = Argument->IgnoreParenImpCasts()->getType();
      if (Type->isArrayType())
        Type = Unit.context().getArrayDecayedType(Type);
      Types.push_back(Type->isDependentType() ? ""
                                              : Type.getCanonicalType().getAsString(
                                                    Unit.context().getPrintingPolicy()));
    }
    Unit.add<ArgumentTypes>(Unit.spelled(Name.getLoc()), wordOf(Name.getName()), Types);
    return true;
  }
};

} // namespace

void collectWatchedNames(CollectContext &Unit) { Collector(Unit).run(); }

} // namespace hipshift
