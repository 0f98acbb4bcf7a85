#include "Commands.h"

namespace hipshift {

llvm::Expected<Settings> loadSettings(const Request &Asked, llvm::StringRef, bool) {
  return Asked.Given;
}

} // namespace hipshift
