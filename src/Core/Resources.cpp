#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace hipshift {

ArrayRef<Resource> resourcesUnder(StringRef Prefix) {
  ArrayRef<Resource> All = allResources();
  const auto *First = partition_point(All, [&](const Resource &R) { return R.Path < Prefix; });
  return ArrayRef(First, All.end()).take_while([&](const Resource &R) {
    return StringRef(R.Path).starts_with(Prefix);
  });
}

std::optional<StringRef> findResource(StringRef Path) {
  ArrayRef<Resource> Found = resourcesUnder(Path);
  if (Found.empty() || Found.front().Path != Path)
    return std::nullopt;
  return Found.front().text();
}

StringRef resource(StringRef Path) {
  if (std::optional<StringRef> Text = findResource(Path))
    return *Text;
  reportFatalInternalError("hipshift was built without " + Path);
}

StringRef toolVersion() { return HIPSHIFT_VERSION; }

} // namespace hipshift
