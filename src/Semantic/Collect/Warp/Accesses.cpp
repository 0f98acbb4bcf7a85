#include "Accesses.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// Bounds the work on code whose helpers call each other many times over.
constexpr unsigned MaxCallsFollowed = 2000;
constexpr unsigned MaxAddressDepth = 32;

/// Operation is the name of an atomic in any of its families: CUDA's, C++'s or the compiler's.
std::optional<AccessKind> kindOfAtomic(llvm::StringRef Operation) {
  Operation.consume_front("fetch_");
  return llvm::StringSwitch<std::optional<AccessKind>>(Operation.lower())
      .StartsWith("cas", AccessKind::Compare)
      .StartsWith("compare_exchange", AccessKind::Compare)
      .StartsWith("exch", AccessKind::Swap)
      .StartsWith("or", AccessKind::Swap)
      .StartsWith("test_and_set", AccessKind::Swap)
      .Case("wait", AccessKind::Await)
      .StartsWith("load", AccessKind::Poll)
      .StartsWith("test", AccessKind::Poll)
      .StartsWith("store", AccessKind::Store)
      .StartsWith("clear", AccessKind::Store)
      .StartsWith("and", AccessKind::Store)
      .StartsWith("add", AccessKind::Count)
      .StartsWith("sub", AccessKind::Count)
      .StartsWith("inc", AccessKind::Count)
      .StartsWith("dec", AccessKind::Count)
      .StartsWith("xor", AccessKind::Count)
      .StartsWith("min", AccessKind::Count)
      .StartsWith("max", AccessKind::Count)
      .Default(std::nullopt);
}

std::optional<Access> atomicAccess(Values &Sources, llvm::StringRef Operation, Value At,
                                   const Expr *Address, llvm::ArrayRef<const Expr *> Operands) {
  std::optional<AccessKind> Kind = kindOfAtomic(Operation);
  if (!Kind)
    return std::nullopt;
  const Expr *Operand = Operands.empty() ? nullptr : Operands.front();
  bool Zero = Operand && Sources.constant(At.with(Operand)) == 0;
  bool Adds = Operation.contains_insensitive("add") || Operation.ends_with_insensitive("or");
  bool PutsBack = *Kind == AccessKind::Compare && Operands.size() > 1 &&
                  Expr::isSameComparisonOperand(Operand, Operands[1]);
  if ((Zero && Adds) || PutsBack)
    Kind = AccessKind::Poll;
  return Access{*Kind, At, At.with(Address), Operand, Operands.size() > 1 ? Operands[1] : nullptr};
}

bool isObjectOf(const Expr *Object, llvm::StringRef PartOfName) {
  QualType Type = bare(Object)->getType();
  const CXXRecordDecl *Class =
      Type->isPointerType() ? Type->getPointeeCXXRecordDecl() : Type->getAsCXXRecordDecl();
  return Class && Class->getName().contains_insensitive(PartOfName);
}

std::optional<Access> callAccess(Values &Sources, const CallExpr &Call, const Frame *In) {
  Value At{&Call, In};
  llvm::StringRef Name = calleeName(Call);
  llvm::ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  if (const Expr *Object = objectOf(Call)) {
    if (isObjectOf(Object, "semaphore") && Call.getDirectCallee() &&
        isSupportCode(*Call.getDirectCallee())) {
      if (Name == "release")
        return Access{AccessKind::Store, At, At.with(Object)};
      return Access{Name == "acquire" ? AccessKind::Acquire : AccessKind::Swap, At,
                    At.with(Object)};
    }
    if (!isObjectOf(Object, "atomic"))
      return std::nullopt;
    if (isa_and_nonnull<CXXConversionDecl>(Call.getDirectCallee()))
      return Access{AccessKind::Poll, At, At.with(Object)};
    if (isa<CXXOperatorCallExpr>(Call))
      return Access{AccessKind::Count, At, At.with(Object)};
    return atomicAccess(Sources, Name, At, Object, Arguments);
  }
  if (Arguments.empty())
    return std::nullopt;
  // The cache hints, and what inline PTX has become.
  if (Name == "ldcv" || Name == "ldcg" || Name == "ld_volatile")
    return Access{AccessKind::Poll, At, At.with(Arguments.front())};
  if (Name == "stwt" || Name == "stcg" || Name == "st_volatile")
    return Access{AccessKind::Store, At, At.with(Arguments.front())};
  if (!Name.consume_front("atomic"))
    return std::nullopt;
  return atomicAccess(Sources, Name.ltrim('_'), At, Arguments.front(), Arguments.drop_front());
}

std::optional<Access> builtinAccess(Values &Sources, const AtomicExpr &Atomic, const Frame *In) {
  llvm::StringRef Name = Atomic.getOpAsString().split("atomic_").second;
  llvm::SmallVector<const Expr *, 1> Operands;
  if (!Name.starts_with("load"))
    Operands.push_back(Atomic.getVal1());
  return atomicAccess(Sources, Name, {&Atomic, In}, Atomic.getPtr(), Operands);
}

/// The expression that holds or points to what Node does.
const Expr *holderOf(const Expr *Node) {
  if (const auto *Member = dyn_cast<MemberExpr>(Node))
    return Member->getBase();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node))
    return Element->getBase();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
    return Unary->getSubExpr();
  if (const auto *Sum = dyn_cast<BinaryOperator>(Node))
    return Sum->getRHS()->getType()->isPointerType() ? Sum->getRHS() : Sum->getLHS();
  if (const auto *Wrapper = dyn_cast<CXXConstructExpr>(Node))
    return Wrapper->getNumArgs() != 0 ? Wrapper->getArg(0) : nullptr;
  const auto *Call = dyn_cast<CallExpr>(Node);
  if (!Call)
    return nullptr;
  const Expr *Object = objectOf(*Call);
  return Object || Call->getNumArgs() == 0 ? Object : Call->getArg(0);
}

void collect(Values &Sources, const Stmt *Root, const Frame *In, std::vector<Access> &Found,
             unsigned &Calls) {
  forEachNode(Root, [&](const Stmt *Node) {
    if (std::optional<Access> Own = accessOf(Sources, Node, In))
      Found.push_back(*Own);
    else if (const auto *Call = dyn_cast<CallExpr>(Node); Call && Calls < MaxCallsFollowed)
      if (const Frame *Inner = Sources.enter(*Call, In))
        collect(Sources, Inner->Function->getBody(), Inner, Found, ++Calls);
    return !isa<LambdaExpr>(Node);
  });
}

} // namespace

std::optional<Access> accessOf(Values &Sources, const Stmt *Node, const Frame *In) {
  if (const auto *Call = dyn_cast<CallExpr>(Node))
    return callAccess(Sources, *Call, In);
  if (const auto *Atomic = dyn_cast<AtomicExpr>(Node))
    return builtinAccess(Sources, *Atomic, In);
  if (const Expr *Target = assignedBy(Node); Target && !localVariable(Target))
    return Access{AccessKind::Store, {cast<Expr>(Node), In}, {Target, In}};
  const auto *Load = dyn_cast<ImplicitCastExpr>(Node);
  if (Load && Load->getCastKind() == CK_LValueToRValue &&
      Load->getSubExpr()->getType().isVolatileQualified() && !localVariable(Load))
    return Access{AccessKind::Poll, {Load, In}, {Load->getSubExpr(), In}};
  return std::nullopt;
}

std::vector<Access> accessesIn(Values &Sources, const Stmt *Root, const Frame *In) {
  std::vector<Access> Found;
  unsigned Calls = 0;
  collect(Sources, Root, In, Found, Calls);
  return Found;
}

Place placeOf(Values &Sources, Value Address) {
  Place Result;
  for (unsigned Depth = 0; Address.Node && Depth < MaxAddressDepth; ++Depth) {
    Address = Sources.resolve(Address);
    const ValueDecl *Named = nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(Address.Node))
      Named = Member->getMemberDecl();
    else if (const auto *Reference = dyn_cast<DeclRefExpr>(Address.Node))
      Named = Reference->getDecl();
    if (Named && !Result.Name)
      Result.Name = Named->getCanonicalDecl();
    Result.Shared = Named && Named->hasAttr<CUDASharedAttr>();
    Address.Node = holderOf(Address.Node);
  }
  return Result;
}

bool writesTo(Values &Sources, llvm::ArrayRef<Access> Accesses, const Decl *Name) {
  return llvm::any_of(Accesses, [&](const Access &Other) {
    return Other.writes() && placeOf(Sources, Other.Address).Name == Name;
  });
}

const Expr *assignedBy(const Stmt *Node) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node); Binary && Binary->isAssignmentOp())
    return Binary->getLHS();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node); Unary && Unary->isIncrementDecrementOp())
    return Unary->getSubExpr();
  return nullptr;
}

} // namespace hipshift::warp
