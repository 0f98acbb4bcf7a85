#include "Values.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace hipshift::warp {
namespace {

constexpr unsigned MaxCallDepth = 12;
constexpr unsigned MaxSteps = 64;

/// An operator's object comes before the arguments of its parameters.
unsigned firstArgument(const CallExpr &Call) {
  return isa<CXXOperatorCallExpr>(Call) && objectOf(Call) ? 1 : 0;
}

/// The variable that an assignment to Target changes, wholly or in a member.
const VarDecl *ownerOf(const Expr *Target) {
  const auto *Member = dyn_cast<MemberExpr>(bare(Target));
  return Member && !Member->isArrow() ? ownerOf(Member->getBase()) : localVariable(Target);
}

/// Reports each variable that Node sets, with its new value where there is one.
void forEachDefinition(const Stmt *Node,
                       llvm::function_ref<void(const VarDecl *, const Expr *)> Found) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Declaration : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration); Variable && Variable->hasInit())
        Found(Variable, Variable->getInit());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(Node)) {
    if (Binary->isAssignmentOp())
      Found(ownerOf(Binary->getLHS()),
            Binary->getOpcode() == BO_Assign && localVariable(Binary->getLHS()) ? Binary->getRHS()
                                                                                : nullptr);
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(Node)) {
    if (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf)
      Found(ownerOf(Unary->getSubExpr()), nullptr);
  } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
    // What a failed exchange writes back matters only to a lock-free loop, which is told apart
    // by what it expects.
    if (calleeName(*Call).starts_with("compare_exchange"))
      return;
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
        Operator && Operator->isAssignmentOp())
      Found(ownerOf(Call->getArg(0)), nullptr);
    for (const Expr *Argument : llvm::drop_begin(Call->arguments(), firstArgument(*Call)))
      if (Argument->isLValue() && !Argument->getType().isConstQualified())
        Found(localVariable(Argument), nullptr);
  }
}

} // namespace

void forEachNode(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Visit) {
  // Not recursive, because generated code can nest an expression thousands deep.
  llvm::SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *Node = Pending.pop_back_val();
    if (!Node || !Visit(Node))
      continue;
    size_t First = Pending.size();
    llvm::append_range(Pending, Node->children());
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

bool anyNode(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Matches) {
  bool Found = false;
  forEachNode(Root, [&](const Stmt *Node) {
    Found = Found || Matches(Node);
    return !Found;
  });
  return Found;
}

bool contains(const Stmt *Root, const Stmt *Node) {
  return anyNode(Root, [&](const Stmt *Other) { return Other == Node; });
}

const Expr *bare(const Expr *Node) {
  for (const Expr *Last = nullptr; Node != Last;) {
    Last = Node;
    Node = Node->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
      Node = Default->getExpr();
    else if (const auto *List = dyn_cast<InitListExpr>(Node); List && List->getNumInits() == 1)
      Node = List->getInit(0);
  }
  return Node;
}

llvm::StringRef calleeName(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() ? Callee->getName().ltrim('_') : "";
}

const Expr *objectOf(const CallExpr &Call) {
  if (isa<CXXOperatorCallExpr>(Call))
    return isa_and_nonnull<CXXMethodDecl>(Call.getDirectCallee()) ? Call.getArg(0) : nullptr;
  const auto *Member = dyn_cast<MemberExpr>(bare(Call.getCallee()));
  return Member ? Member->getBase() : nullptr;
}

const VarDecl *localVariable(const Expr *Node) {
  const auto *Reference = dyn_cast<DeclRefExpr>(bare(Node));
  const auto *Variable = Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  bool Own = Variable && Variable->hasLocalStorage() && !Variable->getType()->isReferenceType();
  return Own ? Variable : nullptr;
}

llvm::StringRef builtinVariable(const Stmt *Node) {
  const auto *Reference = dyn_cast<DeclRefExpr>(Node);
  if (!Reference || !Reference->getDecl()->getIdentifier())
    return "";
  llvm::StringRef Name = Reference->getDecl()->getName();
  return llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, Name) ? Name : "";
}

llvm::StringRef builtinOf(const MSPropertyRefExpr &Member) {
  const Expr *Base = bare(Member.getBaseExpr());
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(Base); Opaque && Opaque->getSourceExpr())
    Base = bare(Opaque->getSourceExpr());
  return builtinVariable(Base);
}

bool isSupportCode(const Decl &Declaration) {
  for (const DeclContext *Scope = Declaration.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope); Space && Space->getName() == "hipshift")
      return true;
  return false;
}

bool Values::isProjectCode(const Decl &Declaration) const {
  return !Declaration.isImplicit() &&
         !Context.getSourceManager().isInSystemHeader(Declaration.getLocation()) &&
         !isSupportCode(Declaration);
}

const FunctionDecl *Values::ownDefinition(const FunctionDecl *Function) const {
  const FunctionDecl *Defined = nullptr;
  return Function && isProjectCode(*Function) && Function->hasBody(Defined) ? Defined : nullptr;
}

const FunctionDecl *Values::definitionOf(const Expr &Site) const {
  if (const auto *Built = dyn_cast<CXXConstructExpr>(&Site))
    return ownDefinition(Built->getConstructor());
  const auto *Call = dyn_cast<CallExpr>(&Site);
  return Call && !isa<CUDAKernelCallExpr>(Call) ? ownDefinition(Call->getDirectCallee()) : nullptr;
}

const Frame *Values::enter(const Expr &Site, const Frame *From) {
  return enter(definitionOf(Site), &Site, From);
}

const Frame *Values::enterDestructor(const VarDecl &Object, const Frame *From) {
  const CXXRecordDecl *Class = Object.getType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition()
             ? enter(ownDefinition(Class->getDestructor()), nullptr, From)
             : nullptr;
}

const Frame *Values::enter(const FunctionDecl *Callee, const Expr *Site, const Frame *From) {
  if (!Callee || From->Depth == MaxCallDepth)
    return nullptr;
  for (const Frame *Outer = From; Outer; Outer = Outer->Caller)
    if (Outer->Function == Callee)
      return nullptr;
  return &Frames.emplace_back(Frame{Callee, Site, From, From->Depth + 1});
}

std::optional<Value> Values::argumentFor(const ParmVarDecl &Parameter, const Frame *In) {
  while (In && In->Function != Parameter.getDeclContext())
    In = In->Caller;
  if (!In || !In->Site)
    return std::nullopt;
  llvm::ArrayRef<const Expr *> Arguments;
  if (const auto *Call = dyn_cast<CallExpr>(In->Site))
    Arguments =
        llvm::ArrayRef(Call->getArgs(), Call->getNumArgs()).drop_front(firstArgument(*Call));
  else if (const auto *Built = dyn_cast<CXXConstructExpr>(In->Site))
    Arguments = {Built->getArgs(), Built->getNumArgs()};
  if (Parameter.getFunctionScopeIndex() >= Arguments.size())
    return std::nullopt;
  return Value{Arguments[Parameter.getFunctionScopeIndex()], In->Caller};
}

llvm::ArrayRef<Definition> Values::definitions(const VarDecl &Variable) {
  const auto *Function = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  if (!Function || !Variable.hasLocalStorage())
    return {};
  auto [Entry, New] = Definitions.try_emplace(Function);
  DefinitionMap &Map = Entry->second;
  if (New)
    forEachNode(Function->getBody(), [&](const Stmt *Node) {
      forEachDefinition(Node, [&](const VarDecl *Set, const Expr *Source) {
        if (Set)
          Map[Set].push_back({Node, Source});
      });
      return true;
    });
  auto Found = Map.find(&Variable);
  return Found == Map.end() ? llvm::ArrayRef<Definition>() : llvm::ArrayRef(Found->second);
}

std::optional<Value> Values::step(Value Current) {
  if (isa<CXXThisExpr>(Current.Node)) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Current.In->Site);
    const Expr *Object = Call ? objectOf(*Call) : nullptr;
    return Object ? std::optional(Value{Object, Current.In->Caller}) : std::nullopt;
  }
  if (const auto *Call = dyn_cast<CallExpr>(Current.Node)) {
    const FunctionDecl *Callee = definitionOf(*Call);
    const auto *Body = Callee ? dyn_cast_or_null<CompoundStmt>(Callee->getBody()) : nullptr;
    const auto *Return = Body ? dyn_cast_or_null<ReturnStmt>(Body->body_front()) : nullptr;
    const Frame *Inner = Return && Return->getRetValue() ? enter(*Call, Current.In) : nullptr;
    return Inner ? std::optional(Value{Return->getRetValue(), Inner}) : std::nullopt;
  }
  const auto *Reference = dyn_cast<DeclRefExpr>(Current.Node);
  const auto *Variable = Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  if (!Variable)
    return std::nullopt;
  llvm::ArrayRef<Definition> Sets = definitions(*Variable);
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
    return Sets.empty() ? argumentFor(*Parameter, Current.In) : std::nullopt;
  if (Sets.size() == 1 && Sets.front().Source)
    return Current.with(Sets.front().Source);
  return std::nullopt;
}

Value Values::resolve(Value Start) {
  for (unsigned Steps = 0; Steps < MaxSteps; ++Steps) {
    std::optional<Value> Next = step(Start.with(bare(Start.Node)));
    if (!Next)
      break;
    Start = *Next;
  }
  return Start.with(bare(Start.Node));
}

std::optional<int64_t> Values::constant(Value Start) {
  const Expr *Node = resolve(Start).Node;
  auto [Known, IsNew] = Constants.try_emplace(Node);
  if (Expr::EvalResult Result; IsNew && !Node->isValueDependent() && !Node->containsErrors() &&
                               Node->EvaluateAsInt(Result, Context))
    Known->second = Result.Val.getInt().extOrTrunc(64).getSExtValue();
  return Known->second;
}

std::optional<int64_t> Values::sizeOfPointee(QualType Pointer) const {
  if (!Pointer->isPointerType() || Pointer->containsErrors())
    return std::nullopt;
  const std::optional<CharUnits> Size =
      Context.getTypeSizeInCharsIfKnown(Pointer->getPointeeType());
  return Size ? std::optional(Size->getQuantity()) : std::nullopt;
}

} // namespace hipshift::warp
