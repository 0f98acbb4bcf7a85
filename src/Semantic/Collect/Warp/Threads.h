// Which threads of a block take a branch, found by computing its condition for each of them.
//
// The block is the first of its grid. A condition that cannot be computed lets every thread
// through, except that an equality with an unknown value is taken to pick one value.

#ifndef HIPSHIFT_SEMANTIC_WARP_THREADS_H
#define HIPSHIFT_SEMANTIC_WARP_THREADS_H

#include "Values.h"
#include "hipshift/Core/Facts/Warp.h"
#include "llvm/ADT/BitVector.h"
#include <array>
#include <vector>

namespace hipshift::warp {

constexpr unsigned WarpLanes = 32;
constexpr unsigned WavefrontLanes = 64;
constexpr unsigned MaxThreads = 1024;

using BlockShape = std::array<unsigned, 3>;
inline unsigned threadsOf(const BlockShape &Shape) { return Shape[0] * Shape[1] * Shape[2]; }

/// What stands in for the block of a kernel whose launches do not tell.
constexpr BlockShape GuessedLine{MaxThreads, 1, 1};
constexpr BlockShape GuessedRows{WarpLanes, MaxThreads / WarpLanes, 1};

/// The block that a launch asks for, if it is constant.
std::optional<BlockShape> shapeOf(Values &Sources, Value Size);

/// The threads for which Condition is Holds, among those that the outer guards let through.
struct Guard {
  const Guard *Outer;
  Value Condition;
  bool Holds;
  const clang::Stmt *Branch;
  /// For a switch, the condition is whether its value is one of these.
  llvm::SmallVector<int64_t, 2> Cases;
};

/// The guard of the first path at which the second takes another arm. Null if there is none.
const Guard *forkOf(const Guard *First, const Guard *Second);

Crowd crowdOf(const llvm::BitVector &Threads);
/// How near a thread of one set is to another thread of the other. With a Limit of Warps, two
/// threads of one warp do not count.
Crowd nearestOf(const llvm::BitVector &First, const llvm::BitVector &Second, Crowd Limit);
/// Whether two threads of one run of Width lanes, one from each set, have the same value.
bool anyShare(const llvm::BitVector &First, llvm::ArrayRef<int64_t> FirstValues,
              const llvm::BitVector &Second, llvm::ArrayRef<int64_t> SecondValues, unsigned Width);

/// How near two threads are of which each takes only one of two paths.
struct Parting {
  Crowd Nearest = Crowd::One;
  bool Certain = false; ///< The conditions were computed. Otherwise they only may differ so.
};

/// What becomes of a value that is the same for all threads but cannot be computed.
enum class Unknowns : uint8_t { Fail, AreOne };

class Block {
public:
  /// A value for each thread.
  using Column = std::optional<std::vector<int64_t>>;

  Block(Values &Sources, BlockShape Shape) : Sources(Sources), Shape(Shape) {}

  /// The guards must outlive the block.
  llvm::BitVector passing(const Guard *Innermost);
  Parting parting(const Guard *First, const Guard *Second);
  /// How near two threads may be for which the value differs.
  Crowd variation(Value Start);
  /// Where in its variable or array each thread's address lies, in bytes.
  Column offsets(Value Address, Unknowns Treatment);

private:
  llvm::BitVector passing(const Guard &Own);
  llvm::BitVector passing(Value Condition, bool Holds, unsigned Depth);
  Crowd variation(const clang::Stmt *Root, const Frame *In, llvm::DenseSet<const void *> &Seen);
  Crowd variationOfVariable(const clang::VarDecl &Variable, const Frame *In,
                            llvm::DenseSet<const void *> &Seen);
  Column offsetsAt(Value Address, unsigned Depth);
  Column compute(Value Start, unsigned Depth);
  Column computeBinary(const clang::BinaryOperator &Binary, Value At, unsigned Depth);
  Column computeChoice(const clang::ConditionalOperator &Choice, Value At, unsigned Depth);
  Column computeBuiltin(const clang::MSPropertyRefExpr &Member);
  Column computeCall(const clang::CallExpr &Call, Value At, unsigned Depth);
  Column fill(llvm::function_ref<int64_t(unsigned Thread)> Of) const;

  Values &Sources;
  BlockShape Shape;
  Unknowns Assumed = Unknowns::Fail;
  llvm::DenseMap<const Guard *, llvm::BitVector> Passing;
  std::map<std::tuple<const clang::Expr *, const Frame *, Unknowns>, Crowd> Variations;
};

} // namespace hipshift::warp

#endif
