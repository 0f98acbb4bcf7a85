#include "Freshness.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

std::string storeObservations(const Cache &Store, std::vector<Observation> Seen) {
  std::string Bytes = Wire::write(std::move(Seen));
  std::string Key = Cache::key(Bytes);
  Store.store(Key, Bytes);
  return Key;
}

const Observation &Freshness::look(StringRef Path) {
  auto [Known, IsNew] = Now.try_emplace(Path);
  if (IsNew)
    Known->second = Files.observe(Path, /*WithText=*/false);
  return Known->second;
}

bool Freshness::holds(const Observation &Then) {
  const Observation &Own = look(Then.Path);
  if (Then.Found < Observation::Present || Own.Found < Observation::Present)
    return Then.Found == Own.Found;
  if ((Then.File == NoFile) != (Own.File == NoFile) || Then.Generated != Own.Generated)
    return false;
  if (Then.Found == Observation::Present || (Then.Stamp != 0 && Then.Stamp == Own.Stamp))
    return true;
  if (Own.Found != Observation::Text)
    Now[Then.Path] = Files.observe(Then.Path, /*WithText=*/true);
  return Own.Found == Observation::Text && Own.Digest == Then.Digest;
}

bool Freshness::allHold(ArrayRef<Observation> Then) {
  return all_of(Then, [&](const Observation &Answer) { return holds(Answer); });
}

bool Freshness::allHold(ArrayRef<std::string> Keys) {
  return all_of(Keys, [&](const std::string &Key) {
    auto [Known, IsNew] = Lists.try_emplace(Key, false);
    if (IsNew)
      if (auto Then = Wire::read<std::vector<Observation>>(Store.load(Key).value_or("")))
        Known->second = allHold(*Then);
    return Known->second;
  });
}

} // namespace hipshift
