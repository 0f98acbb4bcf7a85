// What a CUDA toolkit on this machine declares, as far as the project includes its headers.
//
// It may only add diagnostics: the port's bytes never depend on an installed CUDA.

#ifndef HIPSHIFT_PROJECT_TOOLKIT_H
#define HIPSHIFT_PROJECT_TOOLKIT_H

#include "hipshift/Project/Project.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace hipshift {

struct Toolkit {
  llvm::StringSet<> Headers;          ///< As the project's includes spell them.
  llvm::StringMap<std::string> Names; ///< With a header that declares each.
};

/// Fails if Root is no toolkit, or if a header of it cannot be read.
llvm::Expected<Toolkit> readToolkit(llvm::StringRef Root, const Project &Code);

} // namespace hipshift

#endif
