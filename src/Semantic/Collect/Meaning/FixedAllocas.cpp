// Finds the calls of `alloca` in device code whose size is known, and where an array could stand
// for each.

#include "DeviceCode.h"
#include "Semantic/Collect/Constants.h"
#include "hipshift/Core/Facts/Stack.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hipshift {
namespace {

/// The declarations that an expression names.
struct NamedDeclarations : ConstDynamicRecursiveASTVisitor {
  SmallVector<const Decl *> Found;

  bool VisitDeclRefExpr(const DeclRefExpr *E) override { return add(E->getFoundDecl()); }
  bool VisitTypedefType(const TypedefType *T) override { return add(T->getDecl()); }
  bool VisitTagType(const TagType *T) override { return add(T->getDecl()); }

  bool add(const Decl *D) {
    Found.push_back(D);
    return true;
  }
};

} // namespace

/// The earliest token of Body's outermost block after which Size means what it does in the call.
static SourceLocation placeFor(const Expr &Size, const CompoundStmt &Body,
                               const SourceManager &Sources) {
  const auto IsBefore = [&](SourceLocation A, SourceLocation B) {
    return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(A),
                                             Sources.getExpansionLoc(B));
  };
  NamedDeclarations Names;
  Names.TraverseStmt(&Size);
  SourceLocation Place = Body.getLBracLoc();
  for (const Decl *Named : Names.Found) {
    if (Named->getLocation().isInvalid() || IsBefore(Named->getLocation(), Place) ||
        IsBefore(Size.getBeginLoc(), Named->getLocation()))
      continue;
    const auto *Holder = find_if(Body.body(), [&](const Stmt *S) {
      return !IsBefore(S->getEndLoc(), Named->getLocation());
    });
    if (Holder == Body.body_end() || !isa<DeclStmt>(*Holder) ||
        !IsBefore((*Holder)->getEndLoc(), Size.getBeginLoc()))
      return {};
    Place = (*Holder)->getEndLoc();
  }
  return Place;
}

/// The text outside any macro's body that stands for all of E. `alloca` is itself a macro.
static Span writtenAt(const Expr &E, const CollectContext &Unit) {
  const CharSourceRange Text =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(E.getSourceRange()), Unit.sources(),
                               Unit.Compiler.getLangOpts());
  return Text.isValid() ? Unit.between(Text.getBegin(), Text.getEnd()) : Span();
}

static void addCall(const CallExpr &Call, const CompoundStmt &Body, CollectContext &Unit) {
  const Expr &Size = *Call.getArg(0);
  if (Size.isValueDependent())
    return;
  const std::optional<uint64_t> Bytes = Constants(Unit.context(), &Body).valueOf(&Size);
  if (!Bytes)
    return;
  const Span Whole = writtenAt(Call, Unit), Length = writtenAt(Size, Unit);
  if (Whole.File == NoFile || Length.File != Whole.File || Length.Begin <= Whole.Begin ||
      Length.End >= Whole.End || !Body.getLBracLoc().isFileID())
    return;
  std::optional<Span> After;
  if (const SourceLocation Place = placeFor(Size, Body, Unit.sources());
      Place.isValid() && Place.isFileID() && Size.isCXX11ConstantExpr(Unit.context()))
    After = Unit.used(Place);
  Unit.add<FixedAlloca>(Whole, *Bytes, Length, Unit.used(Body.getLBracLoc()), After);
}

void collectFixedAllocas(CollectContext &Unit) {
  const DeviceCode Code(Unit);
  for (const FunctionDecl *Function : Code.functions())
    if (const auto *Body = dyn_cast_or_null<CompoundStmt>(Function->getBody()))
      forEachEvaluated(Body, [&](const Stmt &S) {
        if (const auto *Call = dyn_cast<CallExpr>(&S);
            Call && Call->getNumArgs() == 1 &&
            llvm::is_contained({Builtin::BIalloca, Builtin::BI__builtin_alloca},
                               Call->getBuiltinCallee()))
          addCall(*Call, *Body, Unit);
      });
}

} // namespace hipshift
