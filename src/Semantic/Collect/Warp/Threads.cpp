#include "Threads.h"
#include "clang/AST/DeclTemplate.h"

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
  const auto *Built = dyn_cast<CXXConstructExpr>(Size.Node);
  if (Built && Built->getNumArgs() == 1 && Built->getConstructor()->isCopyOrMoveConstructor()) {
    Size = Sources.resolve(Size.with(Built->getArg(0)));
    Built = dyn_cast<CXXConstructExpr>(Size.Node);
  }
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

bool anyTogether(const llvm::BitVector &Threads, unsigned Width) {
  return llvm::any_of(Threads.set_bits(), [&](unsigned Thread) {
    int Next = Threads.find_next(Thread);
    return Next >= 0 && Next / Width == Thread / Width;
  });
}

bool anyTogether(const llvm::BitVector &First, const llvm::BitVector &Second, unsigned Width) {
  return llvm::any_of(First.set_bits(), [&](unsigned Thread) {
    unsigned Start = Thread / Width * Width;
    return Second.find_first_in(Start, std::min<unsigned>(Start + Width, Second.size())) >= 0;
  });
}

llvm::BitVector Block::passing(const Guard *Innermost) {
  llvm::BitVector Threads(threadsOf(Shape), true);
  for (const Guard *Current = Innermost; Current; Current = Current->Outer)
    Threads &= passing(Current->Condition, Current->Holds, 0);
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
    return computeCall(*Call);
  return std::nullopt;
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

Block::Column Block::computeCall(const CallExpr &Call) {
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

} // namespace hipshift::warp
