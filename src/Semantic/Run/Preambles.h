// Finds the layers of precompiled headers that passes need in the cache, and has the rest built.

#ifndef HIPSHIFT_SEMANTIC_PREAMBLES_H
#define HIPSHIFT_SEMANTIC_PREAMBLES_H

#include "Freshness.h"
#include "Preamble.h"
#include "Toolchain.h"
#include "Workers.h"

namespace hipshift {

class Preambles {
public:
  struct Layer {
    const Layer *Below = nullptr;
    Preamble Made;
    std::optional<size_t> Building; ///< The task that makes it, until that is done.

    /// It and those under it, from the lowest up and as far as they could be built.
    llvm::SmallVector<const Preamble *> usable() const;
  };

  Preambles(const Toolchain &Tools, const Cache &Store) : Tools(Tools), Store(Store) {}

  /// The top layer for a pass, which may be empty. Adds a task for each that is not yet built.
  const Layer &request(const ParseJob &Job, Freshness &Fresh, std::vector<Task> &Tasks);
  bool builtAny() const { return BuiltAny; }

private:
  const Layer &stack(const Layer &Below, llvm::ArrayRef<std::string> Arguments,
                     const std::string &Text, const std::string &Key, Freshness &Fresh,
                     std::vector<Task> &Tasks);

  const Toolchain &Tools;
  const Cache &Store;
  const Layer Ground{};
  std::map<std::string, Layer> ByKey;
  bool BuiltAny = false;
};

} // namespace hipshift

#endif
