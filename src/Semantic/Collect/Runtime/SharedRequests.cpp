// Finds where host code gives the runtime an amount of dynamic shared memory, and for which kernel,
// and where it compares an amount with the device's.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/Constants.h"
#include "hipshift/Core/Facts/SharedMemory.h"
#include "hipshift/Mappings/Table.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace hipshift {
namespace {

/// A row of mappings/shared-memory.tsv.
struct Taker {
  std::optional<SharedPurpose> Purpose; ///< Absent for a name of the device's limit.
  StringRef Kernel;
  StringRef Size;
};

llvm::StringMap<Taker> readTakers() {
  llvm::StringMap<Taker> Takers;
  readEmbeddedTable("mappings/shared-memory.tsv", {"name", "purpose", "kernel", "size"},
                    [&](Cells Row) {
                      Takers[Row[0]] = {llvm::StringSwitch<std::optional<SharedPurpose>>(Row[1])
                                            .Case("launch", SharedPurpose::Launch)
                                            .Case("opt-in", SharedPurpose::OptIn)
                                            .Case("query", SharedPurpose::Query)
                                            .Case("limit", std::nullopt),
                                        Row[2], Row[3]};
                    });
  return Takers;
}

/// Counted from 0. Past every argument if the cell is empty.
unsigned argumentIn(StringRef Cell) {
  unsigned Number = 0;
  return Cell.getAsInteger(10, Number) ? UINT_MAX : Number - 1;
}

bool isNamed(const NamedDecl *D, StringRef Name) {
  return D && D->getIdentifier() && D->getName() == Name;
}

const Expr *withoutAddress(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode()))
    return withoutAddress(Unary->getSubExpr());
  return E;
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *E) override {
    const KernelName Kernel = kernelOf(E->getCallee());
    const CallExpr *Config = E->getConfig();
    if (!Config || Config->getNumArgs() < 3)
      return true;
    // The chevrons of a launch that the draft writes as a macro are HIP's.
    const Span Chevrons = Unit.spelled(Config->getRParenLoc());
    add(E, SharedPurpose::Launch, Kernel, Config->getArg(2), SizePlace::Chevrons,
        Chevrons.valid() ? Chevrons : Unit.used(E->getBeginLoc()), 2);
    return true;
  }

  bool VisitCallExpr(CallExpr *E) override {
    const Taker *Row = takerOf(E->getDirectCallee());
    if (E->getNumArgs() == 3 && namesLimit(E->getArg(1)))
      if (const ValueDecl *Result = declOf(withoutAddress(E->getArg(0))))
        LimitVariables.insert(Result);
    if (!Row)
      return true;
    std::optional<KernelName> Kernel;
    if (argumentIn(Row->Kernel) < E->getNumArgs())
      Kernel = kernelOf(E->getArg(argumentIn(Row->Kernel)));
    const unsigned Size = argumentIn(Row->Size);
    if (Size < E->getNumArgs() && (Row->Purpose != SharedPurpose::OptIn || setsSharedSize(E)))
      add(E, *Row->Purpose, Kernel, E->getArg(Size), SizePlace::Argument,
          written(E->getCallee()->getExprLoc()), Size);
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *E) override {
    if (const FieldDecl *Field = assignedField(E))
      addField(Field, E->getRHS(), E->getOperatorLoc());
    if (E->isRelationalOp()) {
      const bool LeftNeedsMore = E->getOpcode() == BO_GT || E->getOpcode() == BO_LE;
      addLimitTest(E->getLHS(), E->getRHS(), LeftNeedsMore);
      addLimitTest(E->getRHS(), E->getLHS(), !LeftNeedsMore);
    }
    return true;
  }

  bool VisitInitListExpr(InitListExpr *E) override {
    for (const auto &[Field, Value] : fieldsOf(E))
      addField(Field, Value, E->getLBraceLoc());
    return true;
  }

  /// A call is visited before its operands, so it has claimed those that name its kernel.
  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    if (!Claimed.contains(E))
      if (const FunctionDecl *Kernel = kernelNamedBy(E))
        Unit.add<KernelPointer>(Unit.used(E->getLocation()), nameOf(Kernel));
    return true;
  }

private:
  const Taker *takerOf(const NamedDecl *D) const {
    const auto Found = D && D->getIdentifier() ? Takers.find(D->getName()) : Takers.end();
    return Found == Takers.end() || Unit.inProject(D->getLocation()) ? nullptr : &Found->second;
  }

  static const ValueDecl *declOf(const Expr *E) {
    E = E->IgnoreParenCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return Member->getMemberDecl();
    const auto *Use = dyn_cast<DeclRefExpr>(E);
    return Use ? Use->getDecl() : nullptr;
  }

  /// Is this a property or an attribute that gives the device's limit?
  bool namesLimit(const Expr *E) const {
    const Taker *Row = takerOf(declOf(E));
    return Row && !Row->Purpose;
  }

  void addLimitTest(const Expr *Limit, const Expr *Amount, bool NeedsMore) {
    Limit = Limit->IgnoreParenCasts();
    if (!declOf(Limit))
      return;
    const Expr *Value = constants().initialiserOf(Limit);
    if (namesLimit(Value ? Value : Limit) || LimitVariables.contains(declOf(Limit)))
      if (const std::optional<uint64_t> Bytes = constants().valueOf(Amount))
        Unit.add<SharedLimitTest>(Unit.spelled(Limit->getSourceRange()), *Bytes, NeedsMore);
  }

  /// Under --keep-cuda a name is a macro of a generated header, whose use is in the project.
  Span written(SourceLocation Name) const {
    while (!Unit.spelled(Name).valid() && Name.isMacroID())
      Name = Unit.sources().getImmediateMacroCallerLoc(Name);
    return Unit.spelled(Name);
  }

  static bool setsSharedSize(const CallExpr *E) {
    const auto *Attribute = dyn_cast<DeclRefExpr>(E->getArg(1)->IgnoreParenCasts());
    return Attribute && isNamed(Attribute->getDecl(), "hipFuncAttributeMaxDynamicSharedMemorySize");
  }

  static const FunctionDecl *kernelNamedBy(const Expr *E) {
    const auto *Use = dyn_cast<DeclRefExpr>(E);
    return Use && Use->getDecl()->hasAttr<CUDAGlobalAttr>() ? Use->getDecl()->getAsFunction()
                                                            : nullptr;
  }

  KernelName nameOf(const FunctionDecl *Kernel) const {
    KernelName Result{Kernel->getQualifiedNameAsString(), std::nullopt,
                      Kernel->getType().getCanonicalType().getAsString()};
    if (const Stmt *Body = Kernel->getBody())
      if (const Span Brace = Unit.spelled(Body->getBeginLoc()); Brace.valid())
        Result.Body = Brace;
    return Result;
  }

  KernelName kernelOf(const Expr *E) {
    E = withoutAddress(E);
    Claimed.insert(E);
    if (const Expr *Value = constants().initialiserOf(E))
      E = withoutAddress(Value);
    if (const FunctionDecl *Kernel = kernelNamedBy(E))
      return nameOf(Kernel);
    const QualType Type =
        E->getType()->isPointerType() ? E->getType()->getPointeeType() : E->getType();
    return {{}, std::nullopt, Type->isFunctionType() ? Type.getCanonicalType().getAsString() : ""};
  }

  static const FieldDecl *assignedField(const Stmt *S) {
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    const auto *Member = Assignment && Assignment->getOpcode() == BO_Assign
                             ? dyn_cast<MemberExpr>(Assignment->getLHS()->IgnoreParens())
                             : nullptr;
    return Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  }

  SmallVector<std::pair<const FieldDecl *, const Expr *>> fieldsOf(const InitListExpr *E) const {
    SmallVector<std::pair<const FieldDecl *, const Expr *>> Fields;
    E = E->isSemanticForm() ? E : E->getSemanticForm();
    const RecordDecl *Record = E->getType().isNull() ? nullptr : E->getType()->getAsRecordDecl();
    if (takerOf(Record))
      for (auto [Field, Value] : llvm::zip(Record->fields(), E->inits()))
        if (Value && !isa<ImplicitValueInitExpr>(Value))
          Fields.emplace_back(Field, Value);
    return Fields;
  }

  /// The kernels that a function gives to structs of this row, or starts with them.
  void findKernels(const Stmt *S, const Taker &Row, std::vector<KernelName> &Kernels) {
    if (!S)
      return;
    if (const FieldDecl *Field = assignedField(S);
        isNamed(Field, Row.Kernel) && takerOf(Field->getParent()) == &Row)
      Kernels.push_back(kernelOf(cast<BinaryOperator>(S)->getRHS()));
    if (const auto *List = dyn_cast<InitListExpr>(S))
      for (const auto &[Field, Value] : fieldsOf(List))
        if (isNamed(Field, Row.Kernel))
          Kernels.push_back(kernelOf(Value));
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && Row.Kernel.empty())
      if (const Taker *Starts = takerOf(Call->getDirectCallee()); Starts && Starts->Size.empty())
        Kernels.push_back(kernelOf(Call->getArg(argumentIn(Starts->Kernel))));
    for (const Stmt *Child : S->children())
      findKernels(Child, Row, Kernels);
  }

  /// Punctuation is the equals sign or the brace that gives the field its value.
  void addField(const FieldDecl *Field, const Expr *Value, SourceLocation Punctuation) {
    const Taker *Row = takerOf(Field->getParent());
    if (!Row || !isNamed(Field, Row->Size))
      return;
    std::vector<KernelName> Kernels;
    findKernels(Function ? Function->getBody() : nullptr, *Row, Kernels);
    if (Kernels.empty())
      Kernels.emplace_back();
    const SourceRange Written =
        Unit.sources().getExpansionRange(Value->getSourceRange()).getAsRange();
    for (const KernelName &Kernel : Kernels)
      add(Value, *Row->Purpose, Kernel, Value, SizePlace::Expression,
          Punctuation.isFileID() ? Unit.spelled(Written) : Span(), 0);
  }

  /// Is this a size that an earlier draft has wrapped?
  static bool isPorted(const Expr *Size) {
    const auto *Call = dyn_cast<CallExpr>(Size->IgnoreParenCasts());
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Callee && isNamed(dyn_cast<NamespaceDecl>(Callee->getDeclContext()), "hipshift");
  }

  /// A size depends on a macro's arguments, so the request belongs to the macro's use.
  void add(const Expr *Request, SharedPurpose Purpose, const std::optional<KernelName> &Kernel,
           const Expr *Size, SizePlace Place, Span Anchor, unsigned Argument) {
    if (Function && Function->isDependentContext())
      return;
    const std::optional<uint64_t> Bytes = constants().valueOf(Size);
    if (Bytes != 0 && !isPorted(Size) && !Request->isInstantiationDependent())
      Unit.add<SharedRequest>(Unit.used(Request->getBeginLoc()), Purpose, Kernel, Bytes, Place,
                              Anchor.valid() ? std::optional(Anchor) : std::nullopt, Argument);
  }

  const Constants &constants() {
    if (!Cached || CachedFor != Function)
      Cached.emplace(Unit.context(), Function ? Function->getBody() : nullptr);
    CachedFor = Function;
    return *Cached;
  }

  const llvm::StringMap<Taker> Takers = readTakers();
  llvm::DenseSet<const Expr *> Claimed;
  llvm::DenseSet<const Decl *> LimitVariables; ///< Those that an attribute was read into.
  std::optional<Constants> Cached;
  const FunctionDecl *CachedFor = nullptr;
};

} // namespace

void collectSharedRequests(CollectContext &Unit) {
  if (!Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
