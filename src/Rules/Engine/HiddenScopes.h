// The namespaces that a file's own brackets do not show, since a macro or an included file opens
// them, as `BEGIN_LIB_NAMESPACE` does.

#ifndef HIPSHIFT_RULES_HIDDENSCOPES_H
#define HIPSHIFT_RULES_HIDDENSCOPES_H

#include "hipshift/Project/Project.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace hipshift {

class HiddenScopes {
public:
  explicit HiddenScopes(const Project &Code);

  bool surround(const Source &In, uint32_t Token);

private:
  /// Each token that opens (above 0) or closes (below 0) such scopes, with their number.
  using Steps = std::map<uint32_t, int>;

  const Steps &stepsOf(const Source &In);
  int stepOfWord(llvm::StringRef Word);
  int stepOfBody(const ScannedFile &Scan, TokenRange Body);

  const Project &Code;
  llvm::StringMap<llvm::SmallVector<std::pair<const ScannedFile *, TokenRange>, 1>> Bodies;
  llvm::StringMap<int> ByWord;
  std::map<FileId, Steps> ByFile;
};

} // namespace hipshift

#endif
