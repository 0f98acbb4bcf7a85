#include "hipshift/Core/Resources.h"
#include "hipshift/Rules/Engine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// Name is relative to the support folder.
static void addWithIncludes(const std::string &Name, Findings &Out) {
  std::optional<StringRef> Text = findResource("support/" + Name);
  if (!Text ||
      !Out.NewFiles.try_emplace(joinPaths(SupportFolder, Name), GeneratedFile{Text->str()}).second)
    return;
  for (StringRef Line : split(*Text, '\n'))
    if (Line.consume_front("#include \""))
      addWithIncludes(joinPaths(sys::path::parent_path(Name), Line.split('"').first), Out);
}

void addSupportHeaders(const std::set<std::string> &Headers, Findings &Out) {
  for (StringRef Header : Headers)
    if (Header.consume_front(SupportFolder) && Header.consume_front("/"))
      addWithIncludes(Header.str(), Out);
}

} // namespace hipshift
