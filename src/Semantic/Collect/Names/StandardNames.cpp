// Before ROCm 7, HIP's runtime header includes <thread>. Under `using namespace std`, what that
// declares is ambiguous with the project's globals, which no parse with a later ROCm shows.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Mappings/Table.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  explicit Collector(CollectContext &Unit) : ProjectVisitor(Unit) {
    ShouldVisitTemplateInstantiations = false;
    readEmbeddedTable("mappings/thread-header.tsv", {"name"},
                      [&](Cells Row) { Rivals.insert(Row[0]); });
  }

  bool VisitUsingDirectiveDecl(UsingDirectiveDecl *D) override {
    OpensStd |= D->getNominatedNamespace() && D->getNominatedNamespace()->isStdNamespace();
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    return E->hasQualifier() || use(*E->getDecl(), E->getLocation());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return Type.getQualifierLoc() || use(*Type.getDecl(), Type.getNameLoc());
  }
  bool VisitTagTypeLoc(TagTypeLoc Type) override {
    return Type.getQualifierLoc() || Type.isDefinition() || use(*Type.getDecl(), Type.getNameLoc());
  }

private:
  bool use(const NamedDecl &D, SourceLocation Where) {
    // Inside its own class, a name finds that class first.
    bool InOwnClass = Function && Function->getDeclContext() == dyn_cast<DeclContext>(&D);
    if (OpensStd && D.getIdentifier() && Rivals.contains(D.getName()) && !InOwnClass &&
        !isa<ParmVarDecl>(D) && !D.isTemplateParameter() && Where != D.getLocation() &&
        D.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        Unit.inProject(D.getLocation()))
      Unit.add<AmbiguousGlobal>(Unit.spelled(Where).start());
    return true;
  }

  llvm::StringSet<> Rivals;
  bool OpensStd = false;
};

} // namespace

void collectStandardNames(CollectContext &Unit) {
  if (Unit.isHip())
    Collector(Unit).run();
}

} // namespace hipshift
