#include "hipshift/Core/Fact.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

void FactSet::add(std::vector<Fact> New) {
  if (New.empty())
    return;
  auto Before = [](const Fact &A, const Fact &B) { return A.key() < B.key(); };
  llvm::sort(New, Before);
  std::vector<Fact> Old = std::exchange(Facts, {});
  Facts.reserve(Old.size() + New.size());
  std::merge(std::make_move_iterator(Old.begin()), std::make_move_iterator(Old.end()),
             std::make_move_iterator(New.begin()), std::make_move_iterator(New.end()),
             std::back_inserter(Facts), Before);
  Facts.erase(llvm::unique(Facts, [](const Fact &A, const Fact &B) { return A.key() == B.key(); }),
              Facts.end());
}

void FactSet::forgetParses(ArrayRef<FileId> Units) {
  erase_if(Facts, [&](const Fact &F) {
    return describesLatestParse(F.Kind) && llvm::binary_search(Units, F.Unit);
  });
}

ArrayRef<Fact> FactSet::of(FactKind Kind) const {
  ArrayRef<Fact> All = Facts;
  return {partition_point(All, [&](const Fact &F) { return F.Kind < Kind; }),
          partition_point(All, [&](const Fact &F) { return F.Kind <= Kind; })};
}

ArrayRef<Fact> FactSet::within(FactKind Kind, Span Where) const {
  ArrayRef<Fact> All = of(Kind);
  return {partition_point(All, [&](const Fact &F) { return F.Where < Where.start(); }),
          partition_point(All, [&](const Fact &F) { return F.Where < Where.finish(); })};
}

ArrayRef<Fact> FactSet::at(FactKind Kind, Span Where) const {
  return within(Kind, {Where.File, Where.Begin, Where.Begin + 1});
}

std::vector<ArrayRef<Fact>> FactSet::byPlace(FactKind Kind) const {
  std::vector<ArrayRef<Fact>> Runs;
  for (ArrayRef<Fact> Rest = of(Kind); !Rest.empty(); Rest = Rest.drop_front(Runs.back().size()))
    Runs.push_back(at(Kind, Rest.front().Where));
  return Runs;
}

} // namespace hipshift
