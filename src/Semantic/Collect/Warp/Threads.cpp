#include "Threads.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hipshift::warp {
namespace {

constexpr unsigned MaxExpressionDepth = 12;

std::optional<int64_t> apply(BinaryOperatorKind Operator, int64_t Left, int64_t Right) {
  auto A = static_cast<uint64_t>(Left);
  auto B = static_cast<uint64_t>(Right);
  switch (Operator) {
  case BO_Add:
    return A + B;
  case BO_Sub:
    return A - B;
  case BO_Mul:
    return A * B;
  case BO_Div:
    return Right > 0 ? std::optional(Left / Right) : std::nullopt;
  case BO_Rem:
    return Right > 0 ? std::optional(Left % Right) : std::nullopt;
  case BO_Shl:
    return A << B % 64;
  case BO_Shr:
    return A >> B % 64;
  case BO_And:
    return A & B;
  case BO_Or:
    return A | B;
  case BO_Xor:
    return A ^ B;
  case BO_LAnd:
    return Left != 0 && Right != 0;
  case BO_LOr:
    return Left != 0 || Right != 0;
  case BO_EQ:
    return Left == Right;
  case BO_NE:
    return Left != Right;
  case BO_LT:
    return Left < Right;
  case BO_LE:
    return Left <= Right;
  case BO_GT:
    return Left > Right;
  case BO_GE:
    return Left >= Right;
  default:
    return std::nullopt;
  }
}

/// How many threads a cooperative group of this type has at most.
unsigned groupSize(QualType Type) {
  const CXXRecordDecl *Group =
      Type->isPointerType() ? Type->getPointeeCXXRecordDecl() : Type->getAsCXXRecordDecl();
  if (!Group)
    return MaxThreads;
  if (const auto *Tile = dyn_cast<ClassTemplateSpecializationDecl>(Group)) {
    llvm::ArrayRef<TemplateArgument> Arguments = Tile->getTemplateArgs().asArray();
    if (!Arguments.empty() && Arguments.front().getKind() == TemplateArgument::Integral)
      return std::clamp<uint64_t>(Arguments.front().getAsIntegral().getLimitedValue(), 1,
                                  MaxThreads);
  }
  return Group->getName() == "coalesced_group" ? WarpLanes : MaxThreads;
}

} // namespace

std::optional<BlockShape> shapeOf(Values &Sources, Value Size) {
  Size = Sources.resolve(Size);
  // A launch that an earlier draft has spread still asks for the same block.
  if (const auto *Call = dyn_cast<CallExpr>(Size.Node);
      Call && calleeName(*Call) == "block" && isSupportCode(*Call->getDirectCallee()))
    return shapeOf(Sources, Size.with(Call->getArg(0)));
  const auto *Built = dyn_cast<CXXConstructExpr>(Size.Node);
  if (Built && Built->getNumArgs() == 1 && Built->getConstructor()->isCopyOrMoveConstructor() &&
      !isa<DeclRefExpr>(Sources.resolve(Size.with(Built->getArg(0))).Node) &&
      Sources.resolve(Size.with(Built->getArg(0))).Node != Built)
    return shapeOf(Sources, Size.with(Built->getArg(0)));
  BlockShape Shape{1, 1, 1};
  if (Built && Built->getNumArgs() != Shape.size())
    return std::nullopt;
  for (unsigned Axis = 0; Axis < (Built ? Shape.size() : 1); ++Axis) {
    int64_t Extent = Sources.constant(Built ? Size.with(Built->getArg(Axis)) : Size).value_or(0);
    if (Extent < 1 || Extent > MaxThreads)
      return std::nullopt;
    Shape[Axis] = Extent;
  }
  return threadsOf(Shape) <= MaxThreads ? std::optional(Shape) : std::nullopt;
}

llvm::BitVector Block::passing(const Guard *Innermost) {
  if (!Innermost)
    return llvm::BitVector(threadsOf(Shape), true);
  if (auto Known = Passing.find(Innermost); Known != Passing.end())
    return Known->second;
  llvm::BitVector Threads = passing(Innermost->Outer);
  Threads &= passing(*Innermost);
  return Passing[Innermost] = Threads;
}

llvm::BitVector Block::passing(const Guard &Own) {
  if (!isa<SwitchStmt>(Own.Branch))
    return passing(Own.Condition, Own.Holds, 0);
  llvm::BitVector Threads(threadsOf(Shape), true);
  const Column Results = compute(Own.Condition, 0);
  if (Results && !llvm::all_equal(*Results))
    for (auto [Thread, Result] : llvm::enumerate(*Results))
      Threads[Thread] = llvm::is_contained(Own.Cases, Result) == Own.Holds;
  return Threads;
}

llvm::BitVector Block::passing(Value Condition, bool Holds, unsigned Depth) {
  llvm::BitVector Threads(threadsOf(Shape), true);
  if (Depth == MaxExpressionDepth)
    return Threads;
  Condition = Sources.resolve(Condition);
  if (const auto *Not = dyn_cast<UnaryOperator>(Condition.Node); Not && Not->getOpcode() == UO_LNot)
    return passing(Condition.with(Not->getSubExpr()), !Holds, Depth + 1);
  if (const auto *Both = dyn_cast<BinaryOperator>(Condition.Node); Both && Both->isLogicalOp()) {
    Threads = passing(Condition.with(Both->getLHS()), Holds, Depth + 1);
    llvm::BitVector Right = passing(Condition.with(Both->getRHS()), Holds, Depth + 1);
    return (Both->getOpcode() == BO_LAnd) == Holds ? Threads &= Right : Threads |= Right;
  }
  Column Results = compute(Condition, 0);
  // What is the same for the whole of this block may differ in another.
  if (!Results || (llvm::all_equal(*Results) && !Sources.constant(Condition)))
    return Threads;
  for (auto [Thread, Result] : llvm::enumerate(*Results))
    Threads[Thread] = (Result != 0) == Holds;
  return Threads;
}

Block::Column Block::fill(llvm::function_ref<int64_t(unsigned)> Of) const {
  std::vector<int64_t> Results(threadsOf(Shape));
  for (auto [Thread, Result] : llvm::enumerate(Results))
    Result = Of(Thread);
  return Results;
}

Block::Column Block::compute(Value Start, unsigned Depth) {
  if (Depth == MaxExpressionDepth)
    return std::nullopt;
  Value At = Sources.resolve(Start);
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(At.Node)) {
    const auto *Member = dyn_cast<MSPropertyRefExpr>(bare(Property->getSyntacticForm()));
    return Member ? computeBuiltin(*Member) : std::nullopt;
  }
  if (std::optional<int64_t> Constant = Sources.constant(At))
    return fill([&](unsigned) { return *Constant; });
  if (const auto *Binary = dyn_cast<BinaryOperator>(At.Node))
    return computeBinary(*Binary, At, Depth);
  if (const auto *Call = dyn_cast<CallExpr>(At.Node))
    return computeCall(*Call, At, Depth);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(At.Node))
    return computeChoice(*Choice, At, Depth);
  if (Assumed == Unknowns::AreOne && localVariable(At.Node)) {
    llvm::SaveAndRestore Exactly(Assumed, Unknowns::Fail);
    if (variation(At) == Crowd::One)
      return fill([](unsigned) { return 1; });
  }
  return std::nullopt;
}

Block::Column Block::computeChoice(const ConditionalOperator &Choice, Value At, unsigned Depth) {
  Column Results = compute(At.with(Choice.getCond()), Depth + 1);
  const Column Then = Results ? compute(At.with(Choice.getTrueExpr()), Depth + 1) : std::nullopt;
  const Column Else = Then ? compute(At.with(Choice.getFalseExpr()), Depth + 1) : std::nullopt;
  if (!Else)
    return std::nullopt;
  for (auto [Thread, Result] : llvm::enumerate(*Results))
    Result = (Result != 0 ? *Then : *Else)[Thread];
  return Results;
}

Block::Column Block::computeBinary(const BinaryOperator &Binary, Value At, unsigned Depth) {
  Column Left = compute(At.with(Binary.getLHS()), Depth + 1);
  Column Right = compute(At.with(Binary.getRHS()), Depth + 1);
  if (Binary.isEqualityOp() && !Left)
    std::swap(Left, Right);
  if (Binary.isEqualityOp() && Left && !Right)
    Right = fill([First = Left->front()](unsigned) { return First; });
  if (!Left || !Right)
    return std::nullopt;
  for (auto [Result, Other] : llvm::zip_equal(*Left, *Right)) {
    std::optional<int64_t> Applied = apply(Binary.getOpcode(), Result, Other);
    if (!Applied)
      return std::nullopt;
    Result = *Applied;
  }
  return Left;
}

Block::Column Block::computeBuiltin(const MSPropertyRefExpr &Member) {
  llvm::StringRef Variable = builtinOf(Member);
  size_t Axis = llvm::StringRef("xyz").find(Member.getPropertyDecl()->getName());
  if (Variable.empty() || Variable == "gridDim" || Axis == llvm::StringRef::npos)
    return std::nullopt;
  const BlockShape Strides{1, Shape[0], Shape[0] * Shape[1]};
  return fill([&](unsigned Thread) -> int64_t {
    if (Variable == "threadIdx")
      return Thread / Strides[Axis] % Shape[Axis];
    return Variable == "blockDim" ? Shape[Axis] : 0;
  });
}

Block::Column Block::computeCall(const CallExpr &Call, Value At, unsigned Depth) {
  // Kernels broadcast their warp's number, so that the compiler knows the lanes to agree on it.
  if (calleeName(Call) == "shfl_sync" && Call.getNumArgs() > 2) {
    const Column Own = compute(At.with(Call.getArg(1)), Depth + 1);
    if (!Own || Sources.constant(At.with(Call.getArg(2))) != 0)
      return std::nullopt;
    return fill([&](unsigned Thread) { return (*Own)[Thread - Thread % WarpLanes]; });
  }
  const Expr *Object = objectOf(Call);
  if (!Object && Call.getNumArgs() == 1)
    Object = Call.getArg(0);
  std::string Name = calleeName(Call).lower();
  llvm::erase(Name, '_');
  if (llvm::StringRef(Name).ends_with("laneid"))
    return fill([](unsigned Thread) { return Thread % WarpLanes; });
  if (llvm::StringRef(Name).ends_with("warpid"))
    return fill([](unsigned Thread) { return Thread / WarpLanes; });
  if (!Object)
    return std::nullopt;
  // ROCm 7's warpSize is an object that converts to int.
  if (const auto *Named = dyn_cast<DeclRefExpr>(bare(Object));
      Named && Named->getDecl()->getNameAsString() == "warpSize")
    return fill([](unsigned) { return WarpLanes; });
  unsigned Size = groupSize(bare(Object)->getType());
  if (Name == "threadrank")
    return fill([&](unsigned Thread) { return Thread % Size; });
  if (Name == "metagrouprank")
    return fill([&](unsigned Thread) { return Thread / Size; });
  return std::nullopt;
}

Block::Column Block::offsets(Value Address, Unknowns Treatment) {
  llvm::SaveAndRestore Treating(Assumed, Treatment);
  return offsetsAt(Address, 0);
}

Block::Column Block::offsetsAt(Value Address, unsigned Depth) {
  if (Depth == MaxExpressionDepth)
    return std::nullopt;
  const Value At = Sources.resolve(Address);
  if (const auto *Use = dyn_cast<DeclRefExpr>(At.Node)) {
    const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
    return Variable && Sources.definitions(*Variable).empty() ? fill([](unsigned) { return 0; })
                                                              : std::nullopt;
  }
  // Places tell members apart, so a member may lie where its object does.
  if (const auto *Member = dyn_cast<MemberExpr>(At.Node))
    return offsetsAt(At.with(Member->getBase()), Depth + 1);
  if (const auto *Unary = dyn_cast<UnaryOperator>(At.Node))
    return Unary->isIncrementDecrementOp() ? std::nullopt
                                           : offsetsAt(At.with(Unary->getSubExpr()), Depth + 1);
  const auto *Element = dyn_cast<ArraySubscriptExpr>(At.Node);
  const auto *Sum = dyn_cast<BinaryOperator>(At.Node);
  if (!Element && !(Sum && Sum->isAdditiveOp()))
    return std::nullopt;
  const Expr *Base = Element ? Element->getBase() : Sum->getLHS();
  const std::optional<int64_t> Size = Sources.sizeOfPointee(Base->getType());
  Column Results = Size ? offsetsAt(At.with(Base), Depth + 1) : std::nullopt;
  const Column Indices =
      Results ? compute(At.with(Element ? Element->getIdx() : Sum->getRHS()), 0) : std::nullopt;
  if (!Indices)
    return std::nullopt;
  for (auto [Result, Index] : llvm::zip_equal(*Results, *Indices))
    Result = *apply(Sum ? Sum->getOpcode() : BO_Add, Result, *apply(BO_Mul, Index, *Size));
  return Results;
}

} // namespace hipshift::warp
