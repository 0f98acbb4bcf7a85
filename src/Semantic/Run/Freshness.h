// Decides whether what a cached result was made from is still there, and nothing that it missed.
//
// Only content counts: a file that was copied, touched or restored from an archive is the same
// file.

#ifndef HIPSHIFT_SEMANTIC_FRESHNESS_H
#define HIPSHIFT_SEMANTIC_FRESHNESS_H

#include "Cache.h"
#include "Overlay.h"
#include "llvm/ADT/StringMap.h"

namespace hipshift {

/// Stores a list that many results rest on, and returns its key.
std::string storeObservations(const Cache &Store, std::vector<Observation> Seen);

/// For one draft. It looks at each path once.
class Freshness {
public:
  Freshness(const Draft &Text, const Cache &Store) : Text(Text), Store(Store), Files(Text) {}

  const Draft &draft() const { return Text; }
  const Observation &look(llvm::StringRef Path);
  bool holds(const Observation &Then);
  bool allHold(llvm::ArrayRef<Observation> Then);
  /// For the lists that are stored under these keys. One that is gone does not hold.
  bool allHold(llvm::ArrayRef<std::string> Keys);

private:
  const Draft &Text;
  const Cache &Store;
  Overlay Files;
  llvm::StringMap<Observation> Now;
  llvm::StringMap<bool> Lists;
};

} // namespace hipshift

#endif
