// Finds the layers of precompiled headers that passes need in the cache, and has the rest built.

#ifndef HIPSHIFT_SEMANTIC_PREAMBLES_H
#define HIPSHIFT_SEMANTIC_PREAMBLES_H

#include "Freshness.h"
#include "Preamble.h"
#include "Toolchain.h"
#include "Workers.h"
#include "llvm/ADT/StringSet.h"
#include <list>

namespace hipshift {

class Preambles {
public:
  struct Layer {
    const Layer *Below = nullptr;
    std::vector<std::string> Headers; ///< The names that it includes, in order.
    Preamble Made;
    bool Building = false;

    /// How many layers it stands for, with those under it.
    unsigned height() const { return Below ? Below->height() + 1 : 0; }
    const Layer &atHeight(unsigned Wanted) const {
      return Wanted < height() ? Below->atHeight(Wanted) : *this;
    }
    /// It and those under it, from the lowest up and as far as they could be built.
    llvm::SmallVector<const Preamble *> usable() const;
    llvm::StringSet<> usableHeaders() const;
  };

  Preambles(const Toolchain &Tools, const Cache &Store) : Tools(Tools), Store(Store) {}

  /// The top layer for each job, which may be empty. Those that are not yet built become tasks.
  std::vector<const Layer *> request(llvm::ArrayRef<const ParseJob *> Jobs, Freshness &Fresh);
  /// For a job that can use nothing under Top because of the header at the path Culprit: layers
  /// without the headers that lead to that one. Null until enough jobs have asked to pay for them.
  const Layer *requestWithout(const Layer &Top, llvm::StringRef Culprit, const ParseJob &Job,
                              Freshness &Fresh);
  /// One that can start now.
  std::optional<Task> takeTask();
  bool builtAny() const { return BuiltAny; }

private:
  const Layer &stack(const Layer &Below, std::vector<std::string> Headers, const Check &What,
                     Freshness &Fresh);
  std::string build(const Layer &Own, const std::string &Key, const Check &What,
                    const Draft &Text) const;

  const Toolchain &Tools;
  const Cache &Store;
  const Layer Ground{};
  std::map<std::string, Layer> ByKey;
  /// For each stack of fixed layers: the costly headers that a job has included on top of it, and
  /// those that a second has, which make one more layer.
  std::set<std::pair<const Layer *, llvm::StringRef>> Wanted;
  std::map<const Layer *, std::set<llvm::StringRef>> Chosen;
  std::map<std::pair<const Layer *, std::vector<std::string>>, unsigned> Demands;
  std::list<std::pair<const Layer *, Task>> Unbuilt;
  bool BuiltAny = false;
};

} // namespace hipshift

#endif
