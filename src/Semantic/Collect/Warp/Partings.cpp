// How near each other threads are that take different paths, or that have different values.

#include "Accesses.h"
#include "Meetings.h"
#include "Threads.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// Whether Related holds for a thread of First and another of Second in its run of Width lanes.
bool anyPair(const llvm::BitVector &First, const llvm::BitVector &Second, unsigned Width,
             llvm::function_ref<bool(unsigned, unsigned)> Related) {
  for (unsigned Thread : First.set_bits()) {
    const unsigned Start = Thread / Width * Width;
    for (unsigned Other = Start; Other < std::min<unsigned>(Start + Width, Second.size()); ++Other)
      if (Other != Thread && Second[Other] && Related(Thread, Other))
        return true;
  }
  return false;
}

Crowd variationOf(llvm::ArrayRef<int64_t> Results) {
  Crowd Nearest = Crowd::One;
  if (llvm::all_equal(Results))
    return Nearest;
  for (size_t Thread = 1; Thread < Results.size(); ++Thread)
    if (Thread % WavefrontLanes != 0 && Results[Thread] != Results[Thread - 1])
      Nearest = std::max(Nearest, Thread % WarpLanes == 0 ? Crowd::Warps : Crowd::Lanes);
  return Nearest;
}

} // namespace

const Guard *forkOf(const Guard *First, const Guard *Second) {
  for (; First; First = First->Outer)
    for (const Guard *Other = Second; Other; Other = Other->Outer)
      if (Other->Branch == First->Branch && Other->Condition.In == First->Condition.In &&
          (Other->Holds != First->Holds || Other->Cases != First->Cases))
        return First;
  return nullptr;
}

Crowd crowdOf(const llvm::BitVector &Threads) { return nearestOf(Threads, Threads, Crowd::Lanes); }

Crowd nearestOf(const llvm::BitVector &First, const llvm::BitVector &Second, Crowd Limit) {
  if (Limit == Crowd::Lanes &&
      anyPair(First, Second, WarpLanes, [](unsigned, unsigned) { return true; }))
    return Crowd::Lanes;
  auto InOtherWarp = [](unsigned Thread, unsigned Other) {
    return Thread / WarpLanes != Other / WarpLanes;
  };
  return Limit != Crowd::One && anyPair(First, Second, WavefrontLanes, InOtherWarp) ? Crowd::Warps
                                                                                    : Crowd::One;
}

bool anyShare(const llvm::BitVector &First, llvm::ArrayRef<int64_t> FirstValues,
              const llvm::BitVector &Second, llvm::ArrayRef<int64_t> SecondValues, unsigned Width) {
  // A sorted run keeps this quick, which matters where every kernel with shared memory is checked.
  llvm::SmallVector<std::pair<int64_t, unsigned>, WavefrontLanes> Run;
  for (unsigned Start = 0; Start < First.size(); Start += Width) {
    const unsigned End = std::min<unsigned>(Start + Width, First.size());
    Run.clear();
    for (unsigned Thread = Start; Thread < End; ++Thread)
      if (Second[Thread])
        Run.emplace_back(SecondValues[Thread], Thread);
    llvm::sort(Run);
    for (unsigned Thread = Start; Thread < End; ++Thread)
      for (const auto *Other = llvm::lower_bound(Run, std::pair(FirstValues[Thread], 0U));
           First[Thread] && Other != Run.end() && Other->first == FirstValues[Thread]; ++Other)
        if (Other->second != Thread)
          return true;
  }
  return false;
}

Parting Block::parting(const Guard *First, const Guard *Second) {
  llvm::BitVector OnlyFirst = passing(First);
  llvm::BitVector OnlySecond = passing(Second);
  const bool Overlap = OnlyFirst.anyCommon(OnlySecond);
  OnlyFirst.reset(passing(Second));
  OnlySecond.reset(passing(First));
  const Crowd Known = nearestOf(OnlyFirst, OnlySecond, Crowd::Lanes);
  const Guard *Fork = forkOf(First, Second);
  if (!Fork || !Overlap)
    return {Known, true};
  // Sets that overlap across a branch show that its condition could not be computed.
  return {std::min(variation(Fork->Condition),
                   nearestOf(passing(First), passing(Second), Crowd::Lanes)),
          false};
}

Crowd Block::variation(Value Start) {
  const std::tuple Key(Start.Node, Start.In, Assumed);
  if (auto Known = Variations.find(Key); Known != Variations.end())
    return Known->second;
  llvm::DenseSet<const void *> Seen;
  const Crowd Nearest = variation(Start.Node, Start.In, Seen);
  return Variations[Key] = Nearest;
}

Crowd Block::variation(const Stmt *Root, const Frame *In, llvm::DenseSet<const void *> &Seen) {
  Crowd Nearest = Crowd::One;
  forEachNode(Root, [&](const Stmt *Node) {
    const auto *Part = dyn_cast<Expr>(Node);
    if (!Part || Nearest == Crowd::Lanes)
      return Nearest != Crowd::Lanes;
    // An equality computes even if one side is unknown, so its sides are looked at apart.
    const auto *Test = dyn_cast<BinaryOperator>(Sources.resolve({Part, In}).Node);
    const bool IsEquality = Test && (Test->isEqualityOp() || Test->isLogicalOp());
    if (const Column Results = IsEquality ? std::nullopt : compute({Part, In}, 0)) {
      Nearest = std::max(Nearest, variationOf(*Results));
      return false;
    }
    if (isa<CallExpr>(Part) && isAgreed(Sources, {Part, In})) {
      Nearest = std::max(Nearest, Crowd::Warps);
      return false;
    }
    if (const auto *Use = dyn_cast<DeclRefExpr>(Part); Use && isa<VarDecl>(Use->getDecl()))
      Nearest = std::max(Nearest, variationOfVariable(*cast<VarDecl>(Use->getDecl()), In, Seen));
    else if (std::optional<Access> Own = accessOf(Sources, Part, In);
             Own && Own->Kind == AccessKind::Count)
      Nearest = Crowd::Lanes;
    else if (const Frame *Inner = Seen.insert(Part).second ? Sources.enter(*Part, In) : nullptr)
      Nearest = std::max(Nearest, variation(Inner->Function->getBody(), Inner, Seen));
    return true;
  });
  return Nearest;
}

Crowd Block::variationOfVariable(const VarDecl &Variable, const Frame *In,
                                 llvm::DenseSet<const void *> &Seen) {
  if (!Seen.insert(&Variable).second)
    return Crowd::One;
  const llvm::ArrayRef<Definition> Sets = Sources.definitions(Variable);
  // `if (lane == 0) tile = draw(); tile = __shfl_sync(mask, tile, 0);`
  if (!Sets.empty() && Sets.back().Source && isAgreed(Sources, {Sets.back().Source, In}))
    return Crowd::Warps;
  Crowd Nearest = Crowd::One;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable))
    if (std::optional<Value> Argument = Values::argumentFor(*Parameter, In))
      Nearest = variation(Argument->Node, Argument->In, Seen);
  for (const Definition &Set : Sets)
    Nearest = std::max(Nearest, variation(Set.Source ? Set.Source : Set.At, In, Seen));
  return Nearest;
}

} // namespace hipshift::warp
