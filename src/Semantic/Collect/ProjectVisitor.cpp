#include "CollectContext.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclObjC.h"
#include "clang/AST/DeclOpenACC.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hipshift {

ProjectWalker::ProjectWalker(CollectContext &Unit) : Unit(Unit) {
  ShouldVisitTemplateInstantiations = true;
}

void ProjectWalker::walk() {
  // Asking for all declarations would load the whole precompiled header.
  for (Decl *Declaration : Unit.context().getTranslationUnitDecl()->noload_decls())
    TraverseDecl(Declaration);
}

bool ProjectWalker::TraverseDecl(Decl *D) {
  if (!D || !Unit.inProject(D->getLocation()))
    return true;
  const auto *Own = dyn_cast<FunctionDecl>(D);
  llvm::SaveAndRestore Around(Function, Own ? Own : Function);
  return DynamicRecursiveASTVisitor::TraverseDecl(D);
}

/// Clang's visitor leaves out the instantiations of a generic lambda.
bool ProjectWalker::TraverseLambdaExpr(LambdaExpr *Lambda) {
  if (!DynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda))
    return false;
  const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator();
  return !Generic || llvm::all_of(Generic->specializations(), [&](FunctionDecl *Made) {
    return TraverseStmt(Made->getBody());
  });
}

namespace {

/// What a walk visits, in its order. Each node has its kind beside it, so that a visitor with no
/// use for that kind does not touch the node's memory.
class ProjectNodes : ProjectWalker {
public:
  enum class Family : uint8_t { Statement, Declaration, Type };
  struct Node {
    void *Pointer;
    void *TypeData;
    const FunctionDecl *Function;
    Family In;
    unsigned Kind;
  };

  explicit ProjectNodes(CollectContext &Unit) : ProjectWalker(Unit) { walk(); }

  std::vector<Node> All;

private:
  bool VisitStmt(Stmt *S) override { return add(S, Family::Statement, S->getStmtClass()); }
  bool VisitDecl(Decl *D) override { return add(D, Family::Declaration, D->getKind()); }
  bool VisitTypeLoc(TypeLoc Type) override {
    return add(Type.getType().getAsOpaquePtr(), Family::Type, Type.getTypeLocClass(),
               Type.getOpaqueData());
  }
  bool add(void *Pointer, Family In, unsigned Kind, void *TypeData = nullptr) {
    All.push_back({Pointer, TypeData, Function, In, Kind});
    return true;
  }
};

bool visit(DynamicRecursiveASTVisitor &Visitor, Stmt *S, Stmt::StmtClass Kind) {
  switch (Kind) {
#define ABSTRACT_STMT(Name)
#define STMT(Name, Base)                                                                           \
  case Stmt::Name##Class:                                                                          \
    return Visitor.WalkUpFrom##Name(static_cast<Name *>(S));
#include "clang/AST/StmtNodes.inc"
  case Stmt::NoStmtClass:
    break;
  }
  return true;
}

bool visit(DynamicRecursiveASTVisitor &Visitor, Decl *D, Decl::Kind Kind) {
  switch (Kind) {
#define ABSTRACT_DECL(Name)
#define DECL(Name, Base)                                                                           \
  case Decl::Name:                                                                                 \
    return Visitor.WalkUpFrom##Name##Decl(static_cast<Name##Decl *>(D));
#include "clang/AST/DeclNodes.inc"
  }
  return true;
}

bool visit(DynamicRecursiveASTVisitor &Visitor, TypeLoc Type, TypeLoc::TypeLocClass Kind) {
  switch (Kind) {
#define ABSTRACT_TYPELOC(Name, Base)
#define TYPELOC(Name, Base)                                                                        \
  case TypeLoc::Name:                                                                              \
    return Visitor.WalkUpFrom##Name##TypeLoc(Type.castAs<Name##TypeLoc>());
#include "clang/AST/TypeLocNodes.def"
  }
  return true;
}

bool visit(DynamicRecursiveASTVisitor &Visitor, const ProjectNodes::Node &Node) {
  switch (Node.In) {
  case ProjectNodes::Family::Statement:
    return visit(Visitor, static_cast<Stmt *>(Node.Pointer), Stmt::StmtClass(Node.Kind));
  case ProjectNodes::Family::Declaration:
    return visit(Visitor, static_cast<Decl *>(Node.Pointer), Decl::Kind(Node.Kind));
  case ProjectNodes::Family::Type:
    return visit(Visitor, TypeLoc(QualType::getFromOpaquePtr(Node.Pointer), Node.TypeData),
                 TypeLoc::TypeLocClass(Node.Kind));
  }
  llvm_unreachable("every family has a case");
}

} // namespace

void ProjectVisitor::run() {
  for (const ProjectNodes::Node &Node : Unit.shared<ProjectNodes>().All) {
    Function = Node.Function;
    if (!visit(*this, Node))
      break;
  }
  Function = nullptr;
}

} // namespace hipshift
