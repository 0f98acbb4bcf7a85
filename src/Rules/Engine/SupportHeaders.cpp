#include "hipshift/Core/Resources.h"
#include "hipshift/Rules/Engine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace hipshift {

static void follow(StringRef Name, SupportReach &Found) {
  std::optional<StringRef> Text = findResource(("support/" + Name).str());
  if (!Text || !Found.Own.insert(Name).second)
    return;
  for (StringRef Line : split(*Text, '\n'))
    if (Line.consume_front("#include \""))
      follow(Line.split('"').first, Found);
    else if (Line.consume_front("#include <"))
      Found.Outside.insert(Line.split('>').first);
}

const SupportReach &reachOfSupportHeader(StringRef Header) {
  static StringMap<SupportReach> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Header);
  if (StringRef Name = Entry->getKey();
      IsNew && Name.consume_front(SupportFolder) && Name.consume_front("/"))
    follow(Name, Entry->second);
  return Entry->second;
}

void addSupportHeaders(const std::set<std::string> &Headers, Findings &Out) {
  for (StringRef Header : Headers)
    for (StringRef Name : reachOfSupportHeader(Header).Own)
      Out.NewFiles.try_emplace(joinPaths(SupportFolder, Name),
                               GeneratedFile{resource(("support/" + Name).str()).str()});
}

} // namespace hipshift
