#include "hipshift/Core/Diagnostic.h"
#include "llvm/ADT/STLExtras.h"

namespace hipshift {

void sortDiagnostics(std::vector<Diagnostic> &Diagnostics) {
  auto Key = [](const Diagnostic &D) {
    return std::tie(D.Where.File, D.Where.Begin, D.Path, D.Id, D.Message);
  };
  llvm::sort(Diagnostics, [&](const auto &A, const auto &B) { return Key(A) < Key(B); });
  auto Same = [&](const Diagnostic &A, const Diagnostic &B) { return Key(A) == Key(B); };
  Diagnostics.erase(llvm::unique(Diagnostics, Same), Diagnostics.end());
}

} // namespace hipshift
