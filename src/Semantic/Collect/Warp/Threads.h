// Which threads of a block take a branch, found by computing its condition for each of them.
//
// The block is the first of its grid. A condition that cannot be computed lets every thread
// through, except that an equality with an unknown value is taken to pick one value.

#ifndef HIPSHIFT_SEMANTIC_WARP_THREADS_H
#define HIPSHIFT_SEMANTIC_WARP_THREADS_H

#include "Values.h"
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
  const clang::Stmt *OtherArm = nullptr; ///< What the remaining threads run instead.
  bool AfterExit = false; ///< The branch is over, and the remaining threads left in it.
};

/// Whether some run of Width lanes has two of the threads.
bool anyTogether(const llvm::BitVector &Threads, unsigned Width);
/// Whether some run of Width lanes has a thread of each set.
bool anyTogether(const llvm::BitVector &First, const llvm::BitVector &Second, unsigned Width);

class Block {
public:
  Block(Values &Sources, BlockShape Shape) : Sources(Sources), Shape(Shape) {}

  llvm::BitVector passing(const Guard *Innermost);

private:
  /// A value for each thread.
  using Column = std::optional<std::vector<int64_t>>;

  llvm::BitVector passing(Value Condition, bool Holds, unsigned Depth);
  Column compute(Value Start, unsigned Depth);
  Column computeBinary(const clang::BinaryOperator &Binary, Value At, unsigned Depth);
  Column computeBuiltin(const clang::MSPropertyRefExpr &Member);
  Column computeCall(const clang::CallExpr &Call);
  Column fill(llvm::function_ref<int64_t(unsigned Thread)> Of) const;

  Values &Sources;
  BlockShape Shape;
};

} // namespace hipshift::warp

#endif
