#include "PassQueue.h"

using namespace llvm;

namespace hipshift {

void PassQueue::add(Pass Own, const Preambles::Layer &Top) {
  Own.Allowed.Layers = std::min(Own.Allowed.Layers, Top.height());
  const Preambles::Layer &Used = Top.atHeight(Own.Allowed.Layers);
  std::vector<std::string> Arguments = Context.Tools.sharedArguments(Own.Job->What);
  append_range(Arguments, Toolchain::ownArguments(*Own.Job));
  Group &Alike =
      Groups[{-static_cast<int>(Used.height()), &Used, Own.Job->MayPostpone, std::move(Arguments)}];
  Alike.Top = &Used;
  Alike.Passes.push_back(std::move(Own));
  Alike.IsSorted = false;
  ++Size;
}

void PassQueue::sort(Group &Alike) {
  StringSet<> Precompiled = Alike.Top->usableHeaders();
  for (Pass &Own : Alike.Passes)
    if (Own.Allowed.Includes && Own.Leading.empty())
      Own.Leading = Includes.of(*Own.Job, Precompiled);
  auto ByOperand = [](const LeadingInclude &A, const LeadingInclude &B) {
    return A.Operand < B.Operand;
  };
  llvm::sort(Alike.Passes, [&](const Pass &A, const Pass &B) {
    if (A.Leading.empty() || B.Leading.empty())
      return std::pair(!A.Leading.empty(), A.Job->Size) >
             std::pair(!B.Leading.empty(), B.Job->Size);
    return std::lexicographical_compare(A.Leading.begin(), A.Leading.end(), B.Leading.begin(),
                                        B.Leading.end(), ByOperand);
  });
  Alike.IsSorted = true;
}

std::optional<PassQueue::Batch> PassQueue::take() {
  auto Ready = find_if(Groups, [](const auto &Entry) { return !Entry.second.Top->Building; });
  if (Ready == Groups.end())
    return std::nullopt;
  Group &Alike = Ready->second;
  if (!Alike.IsSorted)
    sort(Alike);
  // Batches get smaller towards the end, so that all workers finish together.
  const std::vector<LeadingInclude> &First = Alike.Passes.front().Leading;
  auto SharesWithFirst = [&](const Pass &Other) {
    return !First.empty() && !Other.Leading.empty() &&
           Other.Leading.front().Operand == First.front().Operand;
  };
  size_t Sharers = ArrayRef(Alike.Passes).take_while(SharesWithFirst).size();
  size_t Count = std::clamp<size_t>(Sharers, 1, divideCeil(Size, Workers));
  auto End = Alike.Passes.begin() + static_cast<ptrdiff_t>(Count);
  Batch Next{Alike.Top->usable(),
             {std::make_move_iterator(Alike.Passes.begin()), std::make_move_iterator(End)}};
  Alike.Passes.erase(Alike.Passes.begin(), End);
  Size -= Count;
  if (Alike.Passes.empty())
    Groups.erase(Ready);
  return Next;
}

} // namespace hipshift
