// Hands out the passes over one draft in batches, and takes back those that must be tried again.

#ifndef HIPSHIFT_SEMANTIC_PASSQUEUE_H
#define HIPSHIFT_SEMANTIC_PASSQUEUE_H

#include "Batch.h"
#include "Preambles.h"

namespace hipshift {

class PassQueue {
public:
  struct Batch {
    llvm::SmallVector<const Preamble *> Layers;
    std::vector<Pass> Passes;
  };

  PassQueue(const PassContext &Context, size_t Workers)
      : Context(Context), Workers(Workers), Includes(Context.Tools, Context.Text) {}

  /// Own has no leading includes yet. They depend on which layers could be built, so take() lists
  /// them.
  void add(Pass Own, const Preambles::Layer &Top);
  /// Absent if no pass is left whose precompiled headers are built.
  std::optional<Batch> take();

private:
  /// Passes that one session can serve.
  struct Group {
    const Preambles::Layer *Top = nullptr;
    std::vector<Pass> Passes;
    bool IsSorted = false;
  };
  /// The layers, whether templates may be postponed, and the flags. Passes with most layers cost
  /// most, and go first, so that no core is left alone with one at the end.
  using Key = std::tuple<int, const Preambles::Layer *, bool, std::vector<std::string>>;

  void sort(Group &Alike);

  const PassContext &Context;
  size_t Workers;
  LeadingIncludes Includes;
  std::map<Key, Group> Groups;
  size_t Size = 0;
};

} // namespace hipshift

#endif
